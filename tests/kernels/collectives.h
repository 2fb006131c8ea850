/* Kernels for test_collectives.c. It hides all but the one that it launches, or OpenCL would compile each of them. */
#include <lanework/device.h>

#if !defined(LW_DECLARED_span)
typedef struct {
    lw_i32 first;
    lw_u16 count, inits;
} span;
#endif

#if !defined(THREADS)
#define THREADS 150
#define ITEMS 3
#endif

enum { TILE = THREADS * ITEMS };

/* A span is a run of items, after some copies of `init`. Any operands but two neighbours, in order, are a fault. */
LW_DEVICE span join(span a, span b, int *faults) {
    const lw_bool is_init = a.inits == 1 && a.count == 0;
    *faults +=
        (b.first < 0) | (b.count == 0) | (b.inits != 0) | (a.first < 0) | (!is_init & (a.first + a.count != b.first));
    a.first = b.first - a.count;
    a.count += b.count;
    return a;
}
#define JOIN(a, b) join(a, b, &faults)
#define SAME_FIFTH(a, b) (JOIN(a, b).first / 5 == (b).first / 5)

LW_DEVICE span flag(lw_bool is_set) {
    const span result = {is_set, 0, 0};
    return result;
}

#if !defined(ONLY) || defined(ONLY_warp_forms)
/* Every form, each with `count` results. The lanes of `some` past `valid` hold no item. */
LW_KERNEL void warp_forms(const LW_GLOBAL span *all, const LW_GLOBAL span *some, const LW_GLOBAL lw_u8 *heads,
                          LW_GLOBAL span *out, LW_GLOBAL int *all_faults, lw_u32 count, lw_u32 width, lw_u32 valid) {
    const lw_u32 i = (lw_u32)lw_block() * lw_threads() + lw_thread();
    const span own = all[i], partial = some[i], init = {0, 0, 1};
    const lw_u8 is_head = heads[i];
    int faults = 0;
    out[i] = lw_warp_reduce(own, JOIN, width);
    out[i + count] = lw_warp_inclusive_scan(own, JOIN, width);
    out[i + 2 * count] = lw_warp_exclusive_scan(own, init, JOIN, width);
    out[i + 3 * count] = lw_warp_segmented_reduce(own, is_head, JOIN, width);
    out[i + 4 * count] = lw_warp_segmented_inclusive_scan(own, is_head, JOIN, width);
    out[i + 5 * count] = lw_warp_segmented_exclusive_scan(own, is_head, init, JOIN, width);
    out[i + 6 * count] = flag(lw_warp_head_flag(own, SAME_FIFTH, width));
    out[i + 7 * count] = lw_warp_adjacent_difference(own, JOIN, width);
    out[i + 8 * count] = lw_warp_reduce_first(partial, JOIN, width, valid);
    out[i + 9 * count] = lw_warp_inclusive_scan_first(partial, JOIN, width, valid);
    out[i + 10 * count] = lw_warp_exclusive_scan_first(partial, init, JOIN, width, valid);
    all_faults[i] = faults;
}
#endif

#if !defined(ONLY) || defined(ONLY_block_forms)
/* Every form on a tile for each block. A carry with a count is set; each thread's are kept after its items. */
LW_KERNEL void block_forms(const LW_GLOBAL span *input, const LW_GLOBAL lw_u8 *given_heads,
                           const LW_GLOBAL span *carries, const LW_GLOBAL lw_i64 *valids, LW_GLOBAL span *out,
                           LW_GLOBAL int *all_faults) {
    LW_SHARED LW_SCAN_STORAGE(span, THREADS) storage;
    const lw_u32 thread = (lw_u32)lw_block() * THREADS + lw_thread();
    const lw_i64 valid = valids[lw_block()];
    const span init = {0, 0, 1};
    LW_CARRY(span) carry;
    span items[ITEMS];
    lw_u8 heads[ITEMS];
    int faults = 0;
    lw_load_blocked(given_heads + lw_block() * TILE, heads, LW_FULL_TILE);
    out += thread * 8 * (ITEMS + 1);
#define KEEP(call)                                                   \
    lw_load_blocked(input + lw_block() * TILE, items, LW_FULL_TILE); \
    carry.value = carries[lw_block()];                               \
    carry.is_set = carry.value.count != 0;                           \
    call;                                                            \
    LW_EACH_ITEM_(ITEMS) out[lw_k_] = items[lw_k_];                  \
    out[ITEMS] = carry.is_set ? carry.value : flag(false);           \
    out += ITEMS + 1;                                                \
    lw_sync()
    KEEP(lw_block_reduce_items(items, JOIN, valid, &carry, &storage));
    KEEP(lw_block_inclusive_scan_items(items, JOIN, valid, &carry, &storage));
    KEEP(lw_block_exclusive_scan_items(items, init, JOIN, valid, &carry, &storage));
    KEEP(lw_block_segmented_reduce_items(items, heads, JOIN, valid, &carry, &storage));
    KEEP(lw_block_segmented_inclusive_scan_items(items, heads, JOIN, valid, &carry, &storage));
    KEEP(lw_block_segmented_exclusive_scan_items(items, heads, init, JOIN, valid, &carry, &storage));
    KEEP(lw_block_head_flag_items(items, heads, SAME_FIFTH, valid, &carry, &storage);
         LW_EACH_ITEM_(ITEMS) items[lw_k_] = flag(heads[lw_k_]));
    KEEP(lw_block_adjacent_difference_items(items, JOIN, valid, &carry, &storage));
    all_faults[thread] = faults;
}
#endif

LW_DEVICE int latest(int a, int b) { return b ? b : a; }

#if !defined(ONLY) || defined(ONLY_single_values)
/* The forms for one value, with the ready-made operators, on 50 threads. `uses` counts evaluations. */
LW_KERNEL void single_values(LW_GLOBAL int *out) {
    LW_SHARED LW_SCAN_STORAGE(int, 50) storage;
    const int t = (int)lw_thread();
    int uses[4] = {0};
#define ONCE(k, argument) (uses[k]++, argument)
#define ROW(value)  \
    out[t] = value; \
    out += 50;      \
    lw_sync()
    ROW(lw_block_reduce(t + 1, lw_op_add, &storage));
    ROW(lw_block_inclusive_scan(t % 9 == 4 ? t : 0, latest, &storage));
    ROW(lw_block_exclusive_scan(t + 1, 100, lw_op_add, &storage));
    ROW(lw_block_segmented_reduce(t, t % 20 == 0, lw_op_max, &storage));
    ROW(lw_block_segmented_inclusive_scan(t, t % 20 == 0, lw_op_min, &storage));
    ROW(lw_block_segmented_exclusive_scan(ONCE(0, 1), ONCE(1, t % 20 == 0), ONCE(2, 7), lw_op_add, ONCE(3, &storage)));
    ROW(lw_block_head_flag(t / 3, lw_op_equal, &storage));
    ROW(lw_block_adjacent_difference(t * t + 5, lw_op_difference, &storage));
    ROW(lw_warp_reduce(-3 - t, lw_op_max, LW_WARP_SIZE));
    ROW((int)lw_warp_reduce_first(ONCE(0, 90U - t), lw_op_min, ONCE(1, LW_WARP_SIZE), ONCE(2, 2)));
    ROW(lw_warp_exclusive_scan(lw_warp_reduce(ONCE(0, 1), lw_op_add, 2), ONCE(1, 7), lw_op_add, ONCE(2, 4)));
    ROW(1000 * uses[0] + 100 * uses[1] + 10 * uses[2] + uses[3]);
#if !defined(WARPS_DEPEND)
    out[t] = t / 8 == 1 ? lw_warp_reduce(t, lw_op_add, 8) : t;
#endif
}
#endif

#if !defined(ONLY) || defined(ONLY_running)
/* The running maximum of `count` items, and the running sum of their signs, by one block of 64 threads. */
LW_KERNEL void running(const LW_GLOBAL float *input, LW_GLOBAL lw_i64 *sums, LW_GLOBAL float *maxima, lw_i64 count) {
    LW_SHARED union {
        LW_EXCHANGE_STORAGE(float, 64, 2) load;
        LW_SCAN_STORAGE(lw_i64, 64) sum;
    } storage;
    LW_SHARED LW_SCAN_STORAGE(float, 64) maximum_storage;
    LW_CARRY(lw_i64) sum = {0};
    LW_CARRY(float) maximum = {0};
    lw_i64 first = 0;
    do {
        float items[2] = {0};
        lw_load_transposed(input + first, items, count - first, &storage.load);
        lw_i64 signs[2] = {items[0] < 0 ? -1 : 1, items[1] < 0 ? -1 : 1};
        lw_block_inclusive_scan_items(items, lw_op_max, count - first, &maximum, &maximum_storage);
        lw_block_inclusive_scan_items(signs, lw_op_add, count - first, &sum, &storage.sum);
        lw_store_blocked(items, maxima + first, count - first);
        lw_store_blocked(signs, sums + first, count - first);
        lw_sync();
    } while ((first += 128) < count);
}
#endif
