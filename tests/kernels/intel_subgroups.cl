/* Kernels for test_intel_subgroups.c, as they would be written for an Intel GPU with sub-groups of SIZE. */
#include <lanework/intel_subgroups.h>

#if defined(cl_khr_fp16)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#define KERNEL __kernel __attribute__((intel_reqd_sub_group_size(SIZE))) void

/* Each thread has a slot of 128 bytes in each array, and four in `out`. */
#define SHUFFLES(type)                                                                                               \
    KERNEL shuffle_##type(const __global uchar *first, const __global uchar *second, const __global uint4 *operands, \
                          __global uchar *out) {                                                                     \
        const uint t = get_local_id(1) * get_local_size(0) + get_local_id(0);                                        \
        const type a = *(const __global type *)(first + 128 * t), b = *(const __global type *)(second + 128 * t);    \
        *(__global type *)(out + 512 * t) = intel_sub_group_shuffle(a, operands[t].x);                               \
        *(__global type *)(out + 512 * t + 128) = intel_sub_group_shuffle_xor(a, operands[t].y);                     \
        *(__global type *)(out + 512 * t + 256) = intel_sub_group_shuffle_up(a, b, operands[t].z);                   \
        *(__global type *)(out + 512 * t + 384) = intel_sub_group_shuffle_down(a, b, operands[t].w);                 \
    }
TYPES

KERNEL numbers(__global uint8 *out) {
    __local uint seen[256];
    const uint t = get_local_id(0), lane = get_sub_group_local_id();
    seen[t] = t;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[t] = (uint8)(lane, get_sub_group_id(), get_sub_group_size(), get_max_sub_group_size(), get_num_sub_groups(),
                     sub_group_broadcast(t, 1), !!sub_group_any(t == SIZE) + 2 * !!sub_group_all(t < SIZE + 2),
                     seen[t - lane]);
}

/* Odd lanes shuffle among themselves while the even ones wait at the barrier. Then all lanes take loops of their own
 * lengths, and must meet again. */
KERNEL diverge(__global uint *values) {
    const uint t = get_local_id(0);
    uint value = values[t];
    if (t % 2) value = intel_sub_group_shuffle_xor(value, 2);
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (uint k = values[t] % 7; k; k--) value += values[k];
    if (values[t] % 3 == 0) value += values[t / 2];
    value = intel_sub_group_shuffle_xor(value, 1);
    if (values[t] % 3 == 0) value ^= values[t / 3];
    barrier(CLK_GLOBAL_MEM_FENCE);
    values[t] = value;
}
