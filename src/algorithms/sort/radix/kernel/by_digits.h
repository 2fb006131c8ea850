/* The sure way to sort a leaf, whatever its keys: a stable pass for each digit that varies, from the lowest. Only the
 * items' places move. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_BY_DIGITS_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_BY_DIGITS_H

#include "algorithms/sort/radix/kernel/bench.h"

#define LW_EITHER(a, b) ((a) | (b))

/* Passes take turns with the two orders. */
LW_DEVICE void lw_order_by_digit(LW_LOCAL lw_bench *bench, lw_u32 count, lw_u32 turn, lw_bool is_of_segment,
                                 lw_u32 shift) {
    const LW_LOCAL lw_u16 *places = bench->room.digits.orders[turn] + lw_warp() * LW_WARP_SIZE * LW_ITEMS + lw_lane();
    lw_u32 ranks[LW_ITEMS];
    if (is_of_segment)
        LW_EACH_ITEM_(LW_ITEMS) ranks[lw_k_] = lw_segment_start(bench, places[lw_k_ * LW_WARP_SIZE]) >> shift;
    else
        LW_EACH_ITEM_(LW_ITEMS)
            ranks[lw_k_] = (lw_u32)(bench->room.digits.codes[places[lw_k_ * LW_WARP_SIZE]] >> shift);
    lw_block_radix_rank(ranks, ranks, count, &bench->room.digits.ranking);
    LW_EACH_ITEM_(LW_ITEMS) bench->room.digits.orders[!turn][ranks[lw_k_]] = places[lw_k_ * LW_WARP_SIZE];
    lw_sync();
}

LW_DEVICE lw_u32 lw_order_by_bits(LW_LOCAL lw_bench *bench, lw_u32 count, lw_u32 turn, lw_code code_bits) {
    lw_u32 segment_bits = LW_IS_BUNDLE && bench->longest < count ? LW_LEAF - 1 : 0;
    for (; lw_agreed(code_bits || segment_bits); turn = !turn) {
        const lw_bool is_of_segment = LW_IS_BUNDLE && !code_bits;
        const lw_u32 shift = lw_lowest_bit(is_of_segment ? segment_bits : code_bits);
        lw_order_by_digit(bench, count, turn, is_of_segment, shift);
        if (is_of_segment) segment_bits &= ~(lw_lane_bits(LW_LEAF_DIGIT_BITS) << shift);
        code_bits &= ~(lw_lane_bits(LW_LEAF_DIGIT_BITS) << shift);
    }
    return turn;
}

LW_DEVICE lw_bool lw_is_ordered(LW_LOCAL lw_bench *bench, const LW_LOCAL lw_u16 *order, lw_u32 count) {
    lw_bool has_inversion = false;
    LW_EACH_SHARE(k, count - 1) {
        const lw_bool falls = bench->room.digits.codes[order[k + 1]] < bench->room.digits.codes[order[k]];
        has_inversion |= falls && lw_segment_start(bench, k + 1) != k + 1;
    }
    if (has_inversion) (void)lw_atomic_or(&bench->is_unsorted, 1U);
    lw_sync();
    return lw_agreed(!bench->is_unsorted);
}

/* Finds the place that each striped result comes from. Among few distinct wide keys, the top digits mostly decide. */
LW_DEVICE void lw_sort_by_digits(lw_env *env, LW_LOCAL lw_bench *bench, lw_stretch leaf, lw_extent extent,
                                 lw_u32 *sources) {
    const lw_code base = extent.least & ~(lw_code)lw_lane_bits(lw_bit_length((extent.greatest - extent.least) | 1));
    lw_code codes[LW_ITEMS], varying = 0;
    (void)lw_load_codes(env, leaf, 0, codes, LW_ITEMS);
    lw_sync();
    LW_EACH_ITEM_(LW_ITEMS) {
        bench->room.digits.codes[LW_STRIPED_PLACE] = codes[lw_k_] - base;
        bench->room.digits.orders[0][LW_STRIPED_PLACE] = (lw_u16)LW_STRIPED_PLACE;
        varying |= (codes[lw_k_] - base) ^ (extent.least - base);
    }
    varying = lw_warp_reduce(varying, LW_EITHER, LW_WARP_SIZE);
    if (lw_lane() == 0) bench->extents[lw_warp()].least = varying;
    if (lw_thread() == 0) bench->is_unsorted = false;
    lw_sync();
    for (lw_u32 warp = 0; warp < LW_WARPS; warp++) varying |= bench->extents[warp].least;

    lw_u32 turn = 0;
    const lw_bool guesses = lw_agreed(lw_count_bits(varying) > LW_UNGUESSED_BITS);
    LW_NO_UNROLL
    for (lw_u32 attempt = !guesses; attempt < 2; attempt++) {
        const lw_u32 skipped = attempt ? 0 : lw_bit_length(varying) - (LW_CODE_WIDTH > 32 ? 3 : 2) * LW_LEAF_DIGIT_BITS;
        turn = lw_order_by_bits(bench, leaf.count, turn, varying >> skipped << skipped);
        if (attempt || lw_is_ordered(bench, bench->room.digits.orders[turn], leaf.count)) break;
    }
    LW_EACH_ITEM_(LW_ITEMS) sources[lw_k_] = bench->room.digits.orders[turn][LW_STRIPED_PLACE];
}

#endif
