/* The sure way to sort a leaf, whatever its keys: a stable pass for each digit that varies, from the lowest. Only
 * tokens move. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_BY_DIGITS_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_BY_DIGITS_H

#include "algorithms/sort/radix/kernel/rank.h"
#include "algorithms/sort/radix/kernel/scale.h"

/* Has a barrier. */
LW_DEVICE void lw_lay_out_tokens(LW_LOCAL lw_bench *bench, const lw_u32 *tokens) {
    LW_EACH_ITEM_(LW_ITEMS) bench->room.tile.tokens[LW_OWN_PLACE] = (lw_token)tokens[lw_k_];
    lw_sync();
}

LW_DEVICE void lw_order_by_digit(const lw_env *env, LW_LOCAL lw_bench *bench, lw_code base, lw_u32 count,
                                 lw_bool is_of_segment, lw_u32 shift, lw_u32 *tokens) {
    LW_NO_UNROLL
    for (lw_bool votes = false;; votes = true) {
        lw_u32 digits[LW_ITEMS];
        if (is_of_segment)
            LW_EACH_ITEM_(LW_ITEMS) digits[lw_k_] = (lw_segment_start(bench, tokens[lw_k_], 0) >> shift) % LW_DIGITS;
        else
            LW_EACH_ITEM_(LW_ITEMS)
                digits[lw_k_] =
                    (lw_u32)((lw_code)(lw_code_of_token(env, bench, tokens[lw_k_]) - base) >> shift) % LW_DIGITS;
        if (lw_order_places(bench, count, votes, lw_count_digits(bench, count, digits), digits)) break;
    }
    lw_lay_out_tokens(bench, tokens);
    LW_EACH_ITEM_(LW_ITEMS) tokens[lw_k_] = bench->room.tile.tokens[bench->room.tile.order[LW_OWN_PLACE]];
    lw_sync();
}

LW_DEVICE void lw_order_by_bits(const lw_env *env, LW_LOCAL lw_bench *bench, lw_code base, lw_u32 count,
                                lw_code code_bits, lw_u32 *tokens) {
    lw_u32 segment_bits = LW_IS_BUNDLE && bench->longest < count ? LW_TILE - 1 : 0;
    while (lw_agreed(code_bits || segment_bits)) {
        const lw_bool is_of_segment = LW_IS_BUNDLE && !code_bits;
        const lw_u32 shift = lw_lowest_bit(is_of_segment ? segment_bits : code_bits);
        lw_order_by_digit(env, bench, base, count, is_of_segment, shift, tokens);
        if (is_of_segment) segment_bits &= ~(lw_lane_bits(LW_DIGIT_BITS) << shift);
        code_bits &= ~(lw_lane_bits(LW_DIGIT_BITS) << shift);
    }
}

LW_DEVICE lw_bool lw_is_ordered(const lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 count, const lw_u32 *tokens) {
    const LW_LOCAL lw_token *order = bench->room.tile.tokens;
    lw_lay_out_tokens(bench, tokens);
    lw_bool has_inversion = false;
    LW_EACH_SHARE(k, count - 1) {
        const lw_bool falls = lw_code_of_token(env, bench, order[k + 1]) < lw_code_of_token(env, bench, order[k]);
        has_inversion |= falls && lw_segment_start(bench, k + 1, 0) != k + 1;
    }
    if (has_inversion) (void)lw_atomic_or(&bench->is_unsorted, 1U);
    lw_sync();
    return lw_agreed(!bench->is_unsorted);
}

/* Puts the thread's own tokens in order. Among few distinct wide keys, the top digits mostly decide. */
LW_DEVICE void lw_sort_by_digits(const lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 count, lw_extent extent,
                                 lw_u32 *tokens) {
    const lw_code base = extent.least & ~(lw_code)lw_lane_bits(lw_bit_length((extent.greatest - extent.least) | 1));
    lw_code varying = 0;
    lw_sync();
    LW_EACH_ITEM_(LW_ITEMS)
        varying |= (lw_code)(lw_code_of_token(env, bench, tokens[lw_k_]) - base) ^ (extent.least - base);
    varying = lw_warp_reduce(varying, LW_EITHER, LW_WARP_SIZE);
    if (lw_lane() == 0) bench->extents[lw_warp()].least = varying;
    if (lw_thread() == 0) bench->is_unsorted = false;
    lw_sync();
    for (lw_u32 warp = 0; warp < LW_WARPS; warp++) varying |= bench->extents[warp].least;

    const lw_bool guesses = LW_CODE_BITS > LW_UNGUESSED_BITS && lw_agreed(lw_count_bits(varying) > LW_UNGUESSED_BITS);
    LW_NO_UNROLL
    for (lw_u32 attempt = !guesses; attempt < 2; attempt++) {
        const lw_u32 skipped = attempt ? 0 : lw_bit_length(varying) - 3 * LW_DIGIT_BITS;
        lw_order_by_bits(env, bench, base, count, varying >> skipped << skipped, tokens);
        if (attempt || lw_is_ordered(env, bench, count, tokens)) break;
    }
}

#endif
