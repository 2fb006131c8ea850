/* Kernels for test_launch.c. */
#include <lanework/device.h>

LW_KERNEL void numbers(LW_GLOBAL lw_u32 *out) {
    LW_GLOBAL lw_u32 *own = out + 16 * (lw_block() * lw_threads() + lw_thread());
    for (int axis = 0; axis < 3; axis++) {
        own[axis] = lw_thread_index(axis);
        own[3 + axis] = lw_block_index(axis);
        own[6 + axis] = lw_block_size(axis);
        own[9 + axis] = lw_grid_size(axis);
    }
    own[12] = lw_lane();
    own[13] = lw_warp();
    own[14] = lw_warp_lanes();
    own[15] = (lw_u32)lw_blocks();
}

/* Reads the next thread's number through two arrays of dynamic shared memory. */
LW_KERNEL void next_number(LW_LOCAL lw_u8 *tags, LW_LOCAL double *numbers_seen, lw_u32 spacing, LW_GLOBAL double *out) {
    const lw_u32 t = lw_thread(), next = (t + 1) % lw_threads();
    tags[t] = (lw_u8)t;
    numbers_seen[t * spacing] = t;
    lw_sync();
    out[t] = tags[next] == next ? numbers_seen[next * spacing] : -1;
}

LW_KERNEL void tally(LW_GLOBAL int *totals) {
    LW_SHARED int total;
    if (lw_thread() == 0) total = (int)lw_block();
    lw_sync();
    lw_atomic_add(&total, 1);
    lw_sync();
    if (lw_thread() == 0) totals[lw_block()] = total;
}

LW_KERNEL void count(LW_GLOBAL lw_i64 *wide, LW_GLOBAL lw_u32 *narrow, LW_GLOBAL float *single,
                     LW_GLOBAL double *twice) {
    LW_SHARED int arrivals;
    const lw_u32 id = (lw_u32)lw_block() * lw_threads() + lw_thread();
    if (lw_thread() == 0) arrivals = 0;
    lw_sync();
    const int place = lw_atomic_add(&arrivals, 1);
    lw_atomic_add(&wide[0], (lw_i64)place << 32);
    lw_atomic_min(&wide[1], -(lw_i64)id);
    lw_atomic_max(&wide[2], (lw_i64)id - 5);
    lw_atomic_add(&wide[3], lw_atomic_exchange(&wide[4], 1));
    lw_atomic_or(&narrow[0], 1U << id % 20);
    lw_atomic_and(&narrow[1], ~(1U << id % 20));
    lw_atomic_xor(&narrow[2], id + 1);
    if (lw_atomic_compare_exchange(&narrow[3], 0, 9) == 0) lw_atomic_add(&narrow[4], 1);
    lw_atomic_add(single, 0.5F);
    lw_atomic_add(twice, 0.25);
}

/* The first warp waits for the last thread, which signals only if it is told to. */
LW_KERNEL void poll(LW_GLOBAL int *flag, int signals) {
    if (lw_thread() == lw_threads() - 1 && signals) {
        lw_fence();
        lw_atomic_exchange(flag, 1);
    }
    if (lw_thread() == 0) {
        while (!(signals == 2 ? lw_atomic_add(flag, 0) : lw_atomic_load(flag))) continue;

        flag[1] = 7;
    }
}

LW_KERNEL void misbehave(LW_GLOBAL int *out, int how) {
    LW_SHARED int slots[64];
    const int t = (int)lw_thread();
    if (how == 0 && t != 5) lw_sync();
    if (how == 1 && t < 9) lw_sync();
    if (how == 1 && t >= 9) lw_sync();
    if (how == 2 && t != 3) out[t] = lw_shuffle_down(t, 1, 8);
    if (how == 3) out[t] = lw_shuffle(t, 0, 3 * how);
    if (how == 4) {
        slots[t] = t;
        out[t] = slots[(t + 1) % 64];
    }
}
