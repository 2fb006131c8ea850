/* Digits for keys that no smooth map spreads: each digit's least code is taken from a sorted sample. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_SPLITTERS_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_SPLITTERS_H

#include "algorithms/sort/radix/kernel/bench.h"
#include "algorithms/sort/radix/kernel/tables.h"

#define LW_IS_LESS(a, b) ((a) < (b))

/* A code that would be two splitters gets a digit to itself, which needs no more sorting. Has barriers. */
LW_DEVICE void lw_choose_splitters(LW_LOCAL lw_bench *bench, const lw_code *samples, LW_GLOBAL lw_code *splitters) {
    enum { count = LW_THREADS * LW_SORTED_SAMPLES };
    LW_LOCAL lw_code *sorted = (LW_LOCAL lw_code *)&bench->sample_sort;
    lw_code codes[LW_SORTED_SAMPLES];
    LW_EACH_ITEM_(LW_SORTED_SAMPLES) codes[lw_k_] = samples[lw_k_ * (LW_OWN_SAMPLES / LW_SORTED_SAMPLES)];
    lw_sync();
    lw_block_sort(codes, LW_IS_LESS, LW_FULL_TILE, &bench->sample_sort);
    lw_sync();
    LW_EACH_ITEM_(LW_SORTED_SAMPLES) sorted[lw_thread() * LW_SORTED_SAMPLES + lw_k_] = codes[lw_k_];
    lw_sync();
    LW_EACH_SHARE(digit, LW_DIGITS) {
        const lw_code code = sorted[digit * count / LW_DIGITS];
        const lw_bool repeats = digit > 1 && code == sorted[(digit - 1) * count / LW_DIGITS];
        splitters[digit] = digit ? code + (repeats && code != ~(lw_code)0) : 0;
    }
}

/* As a tree with its root at 1, whose upper levels share no bank. Has a barrier. */
LW_DEVICE void lw_fetch_splitters(LW_LOCAL lw_code *tree, const LW_GLOBAL lw_code *splitters) {
    LW_EACH_SHARE(k, LW_DIGITS - 1) {
        const lw_u32 depth = lw_highest_bit(k + 1);
        tree[k + 1] = splitters[(2 * (k + 1 - (1U << depth)) + 1) << (LW_DIGIT_BITS - 1 - depth)];
    }
    lw_sync();
}

LW_DEVICE void lw_search_splitters(const LW_LOCAL lw_code *tree, const lw_code *codes, lw_u32 *digits) {
    LW_EACH_ITEM_(LW_BATCH) digits[lw_k_] = 1;
    LW_UNROLL
    for (lw_u32 depth = 0; depth < LW_DIGIT_BITS; depth++)
        LW_EACH_ITEM_(LW_BATCH) digits[lw_k_] = 2 * digits[lw_k_] + (codes[lw_k_] >= tree[digits[lw_k_]]);
    LW_EACH_ITEM_(LW_BATCH) digits[lw_k_] -= LW_DIGITS;
}

#endif
