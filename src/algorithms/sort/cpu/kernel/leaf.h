/* One thread sorts items that fit in its cache, from any store to the target. Bare items are sorted as their codes.
 * Others are held in the room, and fetched from there in the order of numbers that have their indices. */
#ifndef LW_ALGORITHMS_SORT_CPU_KERNEL_LEAF_H
#define LW_ALGORITHMS_SORT_CPU_KERNEL_LEAF_H

#include "algorithms/sort/cpu/kernel/bins.h"

typedef lw_code lw_codes __attribute__((vector_size(LW_VECTOR_BYTES)));

/* Each item counts those that go before it, without a branch. */
LW_STEP void lw_sort_few(lw_env *restrict env, lw_u32 store, lw_u64 begin, lw_u64 count) {
    enum { LANES = sizeof(lw_codes) / sizeof(lw_code) };
    lw_key keys[LW_RANKED_ITEMS];
    lw_value values[LW_RANKED_ITEMS];
    lw_code codes[LW_RANKED_ITEMS] = {0}, ranks[LW_RANKED_ITEMS];
    for (lw_u64 k = 0; k < count; k++) {
        LW_KEEP_SCALAR();
        keys[k] = lw_load_key(env, store, begin + k);
        codes[k] = lw_code_of(env, keys[k]);
        LW_WITH_VALUES(values[k] = lw_load_value(env, store, begin + k);)
    }
    lw_codes places;
    for (lw_u32 k = 0; k < LANES; k++) places[k] = k;
    for (lw_u64 first = 0; first < count; first += LANES, places += LANES) {
        lw_codes own, before = {0}, other_place = {0};
        __builtin_memcpy(&own, codes + first, sizeof own);
        for (lw_u64 other = 0; other < count; other++, other_place += 1)
            before -= (lw_codes)((codes[other] < own) | ((codes[other] == own) & (other_place < places)));
        __builtin_memcpy(ranks + first, &before, sizeof before);
    }
    for (lw_u64 k = 0; k < count; k++) {
        LW_KEEP_SCALAR();
        lw_store_key(env, lw_target(env), begin + ranks[k], keys[k]);
        LW_WITH_VALUES(lw_store_value(env, lw_target(env), begin + ranks[k], values[k]);)
    }
}

#if LW_IS_BARE
/* Returns no bounds if there is a twin. */
LW_DEVICE lw_bounds lw_get_codes(lw_env *restrict env, lw_u32 store, lw_range items, lw_number *restrict codes) {
    lw_bounds bounds = LW_NO_BOUNDS;
    lw_number has_twin = 0;
    for (lw_u64 i = items.begin; i < items.end; i++) {
        const lw_key key = lw_load_key(env, store, i);
        has_twin |= lw_is_twin(key);
        lw_widen(&bounds, codes[i - items.begin] = lw_code_of(env, key));
    }
    return has_twin ? LW_NO_BOUNDS : bounds;
}

/* Does nothing, and returns false, if there is a twin. */
LW_DEVICE lw_bool lw_sort_bare(lw_env *restrict env, const lw_bench *bench, lw_u32 store, lw_range items) {
    const lw_bounds bounds = lw_get_codes(env, store, items, bench->numbers);
    if (bounds.least > bounds.greatest) return false;
    const lw_number *sorted = lw_sort_numbers(env, bench, items.end - items.begin, bounds);
    for (lw_u64 i = items.begin, count; i < items.end; i += count, sorted += count) {
        lw_key keys[LW_BATCH];
        count = lw_batch_size(env, LW_HOME, i, items.end);
        for (lw_u64 k = 0; k < count; k++) keys[k] = lw_key_of(env, sorted[k]);
        lw_put(env, lw_target(env), i, keys, 0, count, lw_streams_from(env, store));
    }
    return true;
}
#endif

enum { LW_NUMBER_BITS = 8 * LW_NUMBER_BYTES };

LW_DEVICE lw_bool lw_has_ties(const lw_number *order, lw_u64 count, lw_number mask) {
    lw_number has_ties = 0;
    for (lw_u64 k = 1; k < count; k++) has_ties |= (order[k] ^ order[k - 1]) <= mask;
    return has_ties;
}

// NOLINTBEGIN(misc-no-recursion): one level deep, since the dropped bits fit in a number
static void lw_settle_ties(const lw_env *env, lw_bench bench, const lw_key *keys, lw_number *order, lw_u32 count);

/* Sorts held keys: the first `count`, or those whose indices the bench's numbers have. Where a number has no room for
 * a whole code, it has the leading bits of those that vary. */
LW_DEVICE lw_number *lw_order_keys(const lw_env *restrict env, const lw_bench *bench, const lw_key *restrict keys,
                                   lw_u32 count, lw_bool takes_first) {
    lw_number *const numbers = bench->numbers;
    const lw_u32 index_bits = bench->index_bits;
    const lw_number mask = lw_lane_bits(index_bits);
    lw_bounds bounds = LW_NO_BOUNDS;
    for (lw_u64 k = 0; k < count; k++) lw_widen(&bounds, lw_code_of(env, keys[takes_first ? k : numbers[k] & mask]));
    const lw_u32 needed = lw_width_of(bounds.greatest - bounds.least) + index_bits;
    const lw_u32 dropped =
        LW_CODE_BITS + LW_MOST_INDEX_BITS > LW_NUMBER_BITS && needed > LW_NUMBER_BITS ? needed - LW_NUMBER_BITS : 0;
    for (lw_u64 k = 0; k < count; k++) {
        const lw_number index = takes_first ? k : numbers[k] & mask;
        numbers[k] = (lw_code_of(env, keys[index]) - bounds.least) >> dropped << index_bits | index;
    }
    lw_number *order = lw_sort_numbers(
        env, bench, count, (lw_bounds){0, (bounds.greatest - bounds.least) >> dropped << index_bits | mask});
    if (dropped && lw_has_ties(order, count, mask)) lw_settle_ties(env, *bench, keys, order, count);
    return order;
}

/* Sorts some of `order` again, and puts back the neighbours that the network overwrites. */
LW_DEVICE void lw_reorder(const lw_env *env, const lw_bench *bench, const lw_key *keys, lw_number *order,
                          lw_u32 count) {
    enum { MARGIN = LW_NETWORK_MARGIN / sizeof(lw_number) };
    lw_number before[MARGIN], after[MARGIN];
    __builtin_memcpy(before, order - MARGIN, sizeof before);
    __builtin_memcpy(after, order + count, sizeof after);
    __builtin_memmove(order, lw_order_keys(env, bench, keys, count, false), count * sizeof *order);
    __builtin_memcpy(order - MARGIN, before, sizeof before);
    __builtin_memcpy(order + count, after, sizeof after);
}

/* Orders the numbers that agree but for their indices. */
LW_STEP void lw_settle_ties(const lw_env *env, lw_bench bench, const lw_key *keys, lw_number *order, lw_u32 count) {
    const lw_number mask = lw_lane_bits(bench.index_bits);
    if (order == bench.binned) bench.binned = bench.numbers;
    for (lw_u32 begin = 0, end; begin < count; begin = end) {
        lw_bool falls = false;
        for (end = begin + 1; end < count && (order[end] ^ order[begin]) <= mask; end++)
            falls |= lw_code_of(env, keys[order[end] & mask]) < lw_code_of(env, keys[order[end - 1] & mask]);
        bench.numbers = order + begin;
        if (falls) lw_reorder(env, &bench, keys, bench.numbers, end - begin);
    }
}
// NOLINTEND(misc-no-recursion)

LW_DEVICE void lw_sort_held(lw_env *env, lw_u32 room, lw_bench *bench, lw_u32 store, lw_range items) {
    lw_key *const held_keys = lw_array_in(env, room, LW_HELD_KEYS_ARRAY);
    lw_value *const held_values = lw_array_in(env, room, LW_HELD_VALUES_ARRAY);
    lw_get(env, store, items.begin, held_keys, held_values, items.end - items.begin);
    bench->index_bits = lw_width_of(items.end - items.begin - 1);
    const lw_number mask = lw_lane_bits(bench->index_bits);
    const lw_number *order = lw_order_keys(env, bench, held_keys, items.end - items.begin, true);
    for (lw_u64 i = items.begin, count; i < items.end; i += count, order += count) {
        lw_key keys[LW_BATCH];
        lw_value values[LW_BATCH];
        count = lw_batch_size(env, LW_HOME, i, items.end);
        for (lw_u64 k = 0; k < count; k++) {
            keys[k] = held_keys[order[k] & mask];
            LW_WITH_VALUES(values[k] = held_values[order[k] & mask];)
        }
        lw_put(env, lw_target(env), i, keys, values, count, lw_streams_from(env, store));
    }
}

LW_STEP void lw_sort_many(lw_env *restrict env, lw_u32 room, lw_u32 store, lw_range items) {
    lw_bench bench = lw_bench_in(env, room);
    bench.next_store = store;
    bench.next = (lw_range){items.end, min(2 * items.end - items.begin, lw_item_count(env))};
#if LW_IS_BARE
    if (lw_sort_bare(env, &bench, store, items)) return;
#endif
    lw_sort_held(env, room, &bench, store, items);
}

LW_DEVICE void lw_sort_leaf(lw_env *env, lw_u32 room, lw_u32 store, lw_range items) {
    if (items.end - items.begin > LW_RANKED_ITEMS)
        lw_sort_many(env, room, store, items);
    else if (items.end > items.begin)
        lw_sort_few(env, store, items.begin, items.end - items.begin);
}

#endif
