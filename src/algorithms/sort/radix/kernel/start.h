/* One block clears the ledger, and fits the first level's digits to a sample of the keys. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_START_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_START_H

#include "algorithms/sort/radix/kernel/lists.h"

enum { LW_OWN_SAMPLES = LW_CELLS / LW_THREADS };

/* One from each of LW_CELLS equal parts of the covered items, at a place that has no period. */
LW_DEVICE void lw_take_samples(lw_env *env, lw_code *codes) {
    const lw_u64 end = lw_op_min(lw_offset(env, lw_segment_count(env)), lw_item_count(env)),
                 begin = lw_op_min(lw_offset(env, 0), end);
    const lw_u64 step = (end - begin) / LW_CELLS, rest = (end - begin) % LW_CELLS;
    LW_EACH_ITEM_(LW_OWN_SAMPLES) {
        const lw_u32 k = LW_STRIPED_PLACE, scrambled = (k * k * 0x9E3779B1U + k) * 0x85EBCA6BU;
        const lw_u64 place = begin + k * step + k * rest / LW_CELLS + lw_high_product(scrambled, (lw_u32)step);
        codes[lw_k_] = begin < end ? lw_code_of(env, lw_load_key(env, lw_source(env), place)) : 0;
    }
}

/* Cells start at multiples of their size, so that none has floats of two exponents. */
LW_DEVICE lw_scale lw_cell_scale(lw_extent extent) {
    lw_scale scale = lw_even_scale(extent.least, extent.greatest, 1);
    LW_EACH_ITEM_(2) {
        const lw_code within_cell = ~(lw_code)0 >> LW_CELL_BITS >> scale.shift;
        scale = lw_even_scale((lw_code)scale.low & ~within_cell, extent.greatest, 1);
    }
    return scale;
}

LW_DEVICE void lw_write_cells(const lw_env *env, LW_LOCAL lw_bench *bench) {
    LW_GLOBAL lw_u32 *cells = lw_cells(env) + lw_thread() * LW_OWN_SAMPLES;
    const LW_LOCAL lw_u32 *counts = bench->room.sample.cells + lw_thread() * LW_OWN_SAMPLES;
    lw_u32 sum = 0;
    LW_EACH_ITEM_(LW_OWN_SAMPLES) sum += counts[lw_k_];
    lw_u32 before = lw_block_sum_before(bench, sum);
    LW_EACH_ITEM_(LW_OWN_SAMPLES) cells[lw_k_] = before << 16 | counts[lw_k_], before += counts[lw_k_];
}

LW_DEVICE lw_scale lw_fit_scale(lw_env *env, LW_LOCAL lw_bench *bench) {
    LW_LOCAL lw_u32 *cells = bench->room.sample.cells, *digits = bench->room.sample.digits;
    lw_code codes[LW_OWN_SAMPLES];
    lw_take_samples(env, codes);
    LW_EACH_SHARE(k, LW_CELLS) cells[k] = 0;
    LW_EACH_SHARE(k, LW_DIGITS) digits[k] = 0;
    if (lw_thread() == 0) bench->is_unsorted = false;
    const lw_extent extent = lw_exact_extent(codes, LW_OWN_SAMPLES, bench->extents);
    lw_scale even = lw_even_scale(extent.least, extent.greatest, LW_DIGITS), by_cells = lw_cell_scale(extent);
    LW_EACH_ITEM_(LW_OWN_SAMPLES) {
        (void)lw_atomic_add(digits + lw_scaled(even, codes[lw_k_]), 1U);
        (void)lw_atomic_add(cells + (lw_fraction(by_cells, codes[lw_k_]) >> (32 - LW_CELL_BITS)), 1U);
    }
    lw_sync();
    LW_EACH_SHARE(k, LW_DIGITS) {
        const lw_bool is_crowded = 2 * digits[k] * LW_DIGITS > LW_UNEVEN_HALVES * LW_CELLS;
        if (is_crowded && extent.greatest - extent.least >= LW_DIGITS) (void)lw_atomic_or(&bench->is_unsorted, 1U);
    }
    lw_sync();
    even.kind = LW_SAMPLED_SCALE, by_cells.kind = LW_CELL_SCALE;
    if (!lw_agreed(bench->is_unsorted)) return even;
    lw_write_cells(env, bench);
    return by_cells;
}

/* Keys of one digit need no sample. */
LW_DEVICE void lw_start(lw_env *env, LW_LOCAL lw_bench *bench) {
    LW_GLOBAL lw_ledger *ledger = lw_ledger_of(env);
    LW_EACH_SHARE(k, sizeof *ledger / sizeof(lw_u32))((LW_GLOBAL lw_u32 *)ledger)[k] = 0;
    lw_sync();
    const lw_scale scale =
        LW_CODE_BITS > LW_DIGIT_BITS ? lw_fit_scale(env, bench) : lw_even_scale(0, LW_DIGITS - 1, LW_DIGITS);
    if (lw_thread() == 0) ledger->root = scale;
    if (!LW_IS_SEGMENTED) lw_add_root(env, bench, 0, lw_item_count(env));
}

#endif
