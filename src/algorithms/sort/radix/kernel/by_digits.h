/* The sure way to sort a leaf, whatever its keys: a stable pass for each digit that varies, from the lowest. Only
 * tokens move. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_BY_DIGITS_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_BY_DIGITS_H

#include "algorithms/sort/radix/kernel/bench.h"
#include "algorithms/sort/radix/kernel/scale.h"

/* Passes take turns with the two orders. */
LW_DEVICE void lw_order_by_digit(const lw_env *env, LW_LOCAL lw_bench *bench, lw_code base, lw_u32 count, lw_u32 turn,
                                 lw_bool is_of_segment, lw_u32 shift) {
    const LW_LOCAL lw_token *tokens = bench->room.digits.orders[turn] + lw_first_own();
    lw_u32 ranks[LW_ITEMS];
    if (is_of_segment)
        LW_EACH_ITEM_(LW_ITEMS) ranks[lw_k_] = lw_segment_start(bench, tokens[lw_k_ * LW_WARP_SIZE], 0) >> shift;
    else
        LW_EACH_ITEM_(LW_ITEMS)
            ranks[lw_k_] =
                (lw_u32)((lw_code)(lw_code_of_token(env, bench, tokens[lw_k_ * LW_WARP_SIZE]) - base) >> shift);
    lw_block_radix_rank(ranks, ranks, count, &bench->room.digits.ranking);
    LW_EACH_ITEM_(LW_ITEMS) bench->room.digits.orders[!turn][ranks[lw_k_]] = tokens[lw_k_ * LW_WARP_SIZE];
    lw_sync();
}

LW_DEVICE lw_u32 lw_order_by_bits(const lw_env *env, LW_LOCAL lw_bench *bench, lw_code base, lw_u32 count, lw_u32 turn,
                                  lw_code code_bits) {
    lw_u32 segment_bits = LW_IS_BUNDLE && bench->longest < count ? LW_TILE - 1 : 0;
    for (; lw_agreed(code_bits || segment_bits); turn = !turn) {
        const lw_bool is_of_segment = LW_IS_BUNDLE && !code_bits;
        const lw_u32 shift = lw_lowest_bit(is_of_segment ? segment_bits : code_bits);
        lw_order_by_digit(env, bench, base, count, turn, is_of_segment, shift);
        if (is_of_segment) segment_bits &= ~(lw_lane_bits(LW_LEAF_DIGIT_BITS) << shift);
        code_bits &= ~(lw_lane_bits(LW_LEAF_DIGIT_BITS) << shift);
    }
    return turn;
}

LW_DEVICE lw_bool lw_is_ordered(const lw_env *env, LW_LOCAL lw_bench *bench, const LW_LOCAL lw_token *order,
                                lw_u32 count) {
    lw_bool has_inversion = false;
    LW_EACH_SHARE(k, count - 1) {
        const lw_bool falls = lw_code_of_token(env, bench, order[k + 1]) < lw_code_of_token(env, bench, order[k]);
        has_inversion |= falls && lw_segment_start(bench, k + 1, 0) != k + 1;
    }
    if (has_inversion) (void)lw_atomic_or(&bench->is_unsorted, 1U);
    lw_sync();
    return lw_agreed(!bench->is_unsorted);
}

/* Returns the tokens in order. Among few distinct wide keys, the top digits mostly decide. */
LW_DEVICE const LW_LOCAL lw_token *lw_sort_by_digits(const lw_env *env, LW_LOCAL lw_bench *bench,
                                                     const LW_LOCAL lw_task *task, lw_extent extent,
                                                     const lw_u32 *tokens) {
    const lw_code base = extent.least & ~(lw_code)lw_lane_bits(lw_bit_length((extent.greatest - extent.least) | 1));

    lw_code varying = 0;

    lw_sync();
    LW_EACH_ITEM_(LW_ITEMS) {
        const lw_code code = lw_code_of_token(env, bench, tokens[lw_k_]) - base;
        bench->room.digits.orders[0][LW_OWN_PLACE] = (lw_token)tokens[lw_k_];
        varying |= code ^ (extent.least - base);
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
        turn = lw_order_by_bits(env, bench, base, task->count, turn, varying >> skipped << skipped);
        if (attempt || lw_is_ordered(env, bench, bench->room.digits.orders[turn], task->count)) break;
    }
    return bench->room.digits.orders[turn];
}

#endif
