/* Which bin an item falls in, and what becomes of a bin's tallies, on any device. An item outside gets the number of
 * bins. generate.c defines the LW_ names that this folder uses. */
#ifndef LW_ALGORITHMS_HISTOGRAM_KERNEL_BINS_H
#define LW_ALGORITHMS_HISTOGRAM_KERNEL_BINS_H

#include "algorithms/histogram/protocol.h"
#include "jit/kernel/stride.h"

LW_DEVICE lw_u32 lw_bins(const lw_env *env) { return (lw_u32)lw_word(env, LW_BINS_WORD); }
LW_DEVICE LW_GLOBAL lw_tally *lw_table(const lw_env *env, lw_u64 table) {
    return (LW_GLOBAL lw_tally *)lw_memory(env, LW_TALLIES_WORD) + table * lw_word(env, LW_TABLE_SIZE_WORD) +
           (table >> lw_word(env, LW_COPY_BITS_WORD)) * LW_PART_GAP;
}

#if LW_RULE == LW_BY_EDGES
#define LW_PASSES(env, edge, item) (!LW_ITEM_PRECEDES_EDGE(env, item, edge))
#include "algorithms/search/kernel/bisect.h"

/* The last edge is not searched, which closes the last bin. */
LW_DEVICE void lw_find_bins(lw_env *env, const lw_needle *items, lw_u32 *bins, lw_u32 count) {
    const lw_key last = LW_KEY(env, lw_bins(env), 0);
    LW_EACH_ITEM_(count) bins[lw_k_] = 0;
    lw_bisect(env, false, 0, lw_bins(env) + 1, items, bins, count);
    LW_EACH_ITEM_(count) {
        const lw_bool is_outside = !bins[lw_k_] | LW_EDGE_PRECEDES_ITEM(env, last, items[lw_k_]);
        bins[lw_k_] = is_outside ? lw_bins(env) : bins[lw_k_] - 1;
    }
}
#else

/* The upper edge itself belongs to the last bin. */
LW_DEVICE lw_u32 lw_settle_bin(const lw_env *env, lw_bool is_inside, lw_u32 bin) {
    return !is_inside ? lw_bins(env) : bin < lw_bins(env) - 1 ? bin : lw_bins(env) - 1;
}

#if LW_RULE == LW_BY_NUMBER
LW_DEVICE lw_u32 lw_bin_of(lw_env *env, lw_needle item) {
#if LW_IS_LOOP
    /* The check would keep this from being vectorised, and so comes later. */
    return (lw_u64)(lw_i64)item < lw_word(env, LW_BINS_WORD) ? (lw_u32)item : lw_bins(env);
#else
    return lw_is_in_range(env, (lw_i64)item, LW_BINS_WORD) ? (lw_u32)item : lw_bins(env);
#endif
}

#elif LW_RULE == LW_BY_STEP
LW_DEVICE lw_real lw_real_word(const lw_env *env, int word) {
    lw_real number;
    lw_unpack(&number, sizeof number, env, word);
    return number;
}

/* Where the last bit of a number is worth 1, this counts as an integer does, and is quicker than a conversion. */
LW_DEVICE lw_u32 lw_low_word(lw_real number) {
    lw_real_bits bits;
    lw_copy_bytes(&bits, &number, sizeof bits);
    return (lw_u32)bits;
}

/* A product alone could round an item on an edge into the bin before. So it only finds the nearest edge. */
LW_DEVICE lw_u32 lw_bin_of(lw_env *env, lw_needle item) {
    const lw_real lower = lw_real_word(env, LW_LOWER_WORD);
    const lw_bool is_inside = !LW_ITEM_PRECEDES_EDGE(env, item, (lw_edge)lower) &
                              !LW_EDGE_PRECEDES_ITEM(env, (lw_edge)lw_real_word(env, LW_UPPER_WORD), item);
    const lw_real steps = (LW_TO_EDGE(item) - lower) * lw_real_word(env, LW_INVERSE_STEP_WORD);
    const lw_real rounded = steps + LW_ROUNDING_TERM;
    const lw_edge edge = (lw_edge)((rounded - LW_ROUNDING_TERM) * lw_real_word(env, LW_STEP_WORD) + lower);
    return lw_settle_bin(env, is_inside,
                         lw_low_word(rounded) - lw_low_word(LW_ROUNDING_TERM) - LW_ITEM_PRECEDES_EDGE(env, item, edge));
}

#else
LW_DEVICE lw_u64 lw_high_product(lw_u64 a, lw_u64 b) {
#if defined(LW_TARGET_CUDA)
    return __umul64hi(a, b);
#elif defined(LW_TARGET_OPENCL)
    return mul_hi(a, b);
#else
    return (lw_u64)((unsigned __int128)a * b >> 64);
#endif
}

/* The ratio is rounded up, by too little to reach the next bin. */
LW_DEVICE lw_u32 lw_bin_of(lw_env *env, lw_needle item) {
    const lw_unsigned past_first = (lw_unsigned)item - (lw_unsigned)lw_word(env, LW_FIRST_WORD);
    const lw_u64 high = lw_word(env, LW_RATIO_HIGH_WORD);
#if LW_RULE == LW_BY_NARROW_RATIO
    /* Shifted out of one word, the halves would be multiplied as 64 bits. */
    lw_u32 low[2];
    lw_unpack_at(&low[0], 4, env, LW_RATIO_LOW_WORD, 0);
    lw_unpack_at(&low[1], 4, env, LW_RATIO_LOW_WORD, 4);
    const lw_u32 units = (lw_u32)past_first + (lw_u32)lw_word(env, LW_SKIP_WORD);
    const lw_u64 fraction = (lw_u64)units * low[1] + ((lw_u64)units * low[0] >> 32);
    const lw_u32 bin = units * (lw_u32)high + (lw_u32)(fraction >> 32);
#else
    const lw_u64 low = lw_word(env, LW_RATIO_LOW_WORD), units = past_first + lw_word(env, LW_SKIP_WORD),
                 middle = units * high;
    const lw_u32 bin = (lw_u32)lw_high_product(units, high) + (middle + lw_high_product(units, low) < middle);
#endif
    return lw_settle_bin(env, past_first <= (lw_unsigned)lw_word(env, LW_SPAN_WORD), bin);
}
#endif

LW_DEVICE void lw_find_bins(lw_env *env, const lw_needle *items, lw_u32 *bins, lw_u32 count) {
    LW_EACH_ITEM_(count) bins[lw_k_] = lw_bin_of(env, items[lw_k_]);
}
#endif

LW_DEVICE void lw_finish_bin(lw_env *env, lw_i64 bin, lw_tally total) {
#if LW_RULE == LW_BY_EDGES
    const lw_key upper = LW_KEY(env, bin + 1, 0);
    if (LW_EDGE_PRECEDES_EDGE(env, upper, LW_KEY(env, bin, 0)) || LW_WIDENED(upper) != LW_WIDENED(upper))
        lw_raise_fault(env, LW_BAD_EDGES, bin);
#endif
    LW_PUT(env, bin, total);
}

#endif
