/* Fits a bucket's digits to a sample of its keys: evenly if that will do, or else by cells, or else by splitters. The
 * first level is always sampled, and the second if the first was uneven. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_SAMPLE_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_SAMPLE_H

#include "algorithms/sort/radix/kernel/lists.h"
#include "algorithms/sort/radix/kernel/splitters.h"

LW_DEVICE lw_u32 lw_scrambled(lw_u32 k) { return (k * k * 0x9E3779B1U + k) * 0x85EBCA6BU; }

/* One from each of LW_CELLS equal parts of the covered items, at a place that has no period. */
LW_DEVICE void lw_sample_source(lw_env *env, lw_code *codes) {
    const lw_u64 end = lw_op_min(lw_offset(env, lw_segment_count(env)), lw_item_count(env)),
                 begin = lw_op_min(lw_offset(env, 0), end);
    const lw_u64 step = (end - begin) / LW_CELLS, rest = (end - begin) % LW_CELLS;
    LW_EACH_ITEM_(LW_OWN_SAMPLES) {
        const lw_u32 k = LW_STRIPED_PLACE;
        const lw_u64 place = begin + k * step + k * rest / LW_CELLS + lw_high_product(lw_scrambled(k), (lw_u32)step);
        codes[lw_k_] = begin < end ? lw_code_of(env, lw_load_key(env, lw_source(env), place)) : 0;
    }
}

/* One from the bucket's run in each of some of its parent's tiles. Returns false if it lies in too few of those. */
LW_DEVICE lw_bool lw_sample_runs(lw_env *env, LW_LOCAL lw_bench *bench, const LW_GLOBAL lw_bucket *bucket,
                                 lw_code *codes) {
    const LW_GLOBAL lw_bucket *parent = lw_buckets(env, 0) + bucket->parent;
    const lw_key_cursor keys = lw_keys_at(env, parent->store == LW_HOME ? LW_HOME : LW_SPARE, parent->begin);
    const lw_u32 tiles = lw_tiles_in(parent->count), digit = bucket->digit;
    lw_place places[LW_OWN_SAMPLES], found = ~(lw_place)0;
    LW_EACH_ITEM_(LW_OWN_SAMPLES) {
        const lw_u32 scrambled = lw_scrambled(LW_STRIPED_PLACE), tile = lw_high_product(scrambled, tiles);
        const lw_run_bounds run = lw_run_in(env, parent->first_row, parent->count, tile, digit, digit);
        places[lw_k_] = run.start < run.end ? (lw_place)tile * LW_TILE + run.start +
                                                  lw_high_product(lw_scrambled(scrambled), run.end - run.start)
                                            : ~(lw_place)0;
        found = lw_op_min(found, places[lw_k_]);
    }
    if (lw_is_anywhere(bench, !~found)) return false;
    LW_EACH_ITEM_(LW_OWN_SAMPLES)
        codes[lw_k_] = lw_code_of(env, lw_get_key(env, keys, ~places[lw_k_] ? places[lw_k_] : found));
    return true;
}

/* Whether some digit has far more than its share of the sample. */
LW_DEVICE lw_bool lw_is_crowded(const lw_env *env, LW_LOCAL lw_bench *bench, lw_scale scale, const lw_code *codes) {
    LW_LOCAL lw_u32 *counts = bench->room.sample.digits;
    lw_u32 digits[LW_OWN_SAMPLES], most = 0;
    LW_EACH_SHARE(k, LW_DIGITS) counts[k] = 0;
    lw_sync();
    lw_find_digits(scale, lw_cells(env), codes, digits, LW_OWN_SAMPLES);
    LW_EACH_ITEM_(LW_OWN_SAMPLES)
        digits[lw_k_] = lw_atomic_add(counts + digits[lw_k_], 1U), most = lw_op_max(most, digits[lw_k_]);
    return lw_is_anywhere(bench, 2 * most * LW_DIGITS >= LW_UNEVEN_HALVES * LW_CELLS);
}

/* Cells start at multiples of their size, so that none has floats of two exponents. */
LW_DEVICE lw_scale lw_make_cells(const lw_env *env, LW_LOCAL lw_bench *bench, lw_scale scale, const lw_code *codes) {
    LW_LOCAL lw_u32 *counts = bench->room.sample.cells, *own = counts + lw_thread() * LW_OWN_SAMPLES;
    LW_GLOBAL lw_u32 *cells = lw_cells(env) + lw_thread() * LW_OWN_SAMPLES;
    LW_EACH_ITEM_(2)
        scale =
            lw_even_scale((lw_code)scale.low & ~(~(lw_code)0 >> LW_CELL_BITS >> scale.shift), (lw_code)scale.high, 1);
    LW_EACH_ITEM_(LW_OWN_SAMPLES) counts[LW_STRIPED_PLACE] = 0;
    lw_sync();
    LW_EACH_ITEM_(LW_OWN_SAMPLES)
        (void)lw_atomic_add(counts + (lw_fraction(scale, codes[lw_k_]) >> (32 - LW_CELL_BITS)), 1U);
    lw_sync();
    lw_u32 sum = 0;
    LW_EACH_ITEM_(LW_OWN_SAMPLES) sum += own[lw_k_];
    lw_u32 before = lw_block_sum_before(bench, sum);
    LW_EACH_ITEM_(LW_OWN_SAMPLES) cells[lw_k_] = before << 16 | own[lw_k_], before += own[lw_k_];
    scale.kind = LW_CELL_SCALE, scale.factor = LW_DIGITS << (16 - LW_CELL_BITS);
    return scale;
}

/* Table 0 is the first level's, and each other is that of the bucket before its number in the second. */
LW_DEVICE void lw_fit_scale(lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 table) {
    LW_GLOBAL lw_bucket *bucket = lw_buckets(env, 1) + (table ? table - 1 : 0);
    LW_GLOBAL lw_scale *place = table ? &bucket->scale : &lw_ledger_of(env)->root;
    lw_code codes[LW_OWN_SAMPLES];
    lw_extent extent = {(lw_code)place->low, (lw_code)place->high};
    if (lw_agreed(!table)) {
        lw_sample_source(env, codes);
        extent = lw_exact_extent(codes, LW_OWN_SAMPLES, bench->extents);
    } else if (lw_agreed(extent.greatest - extent.least < LW_DIGITS) || !lw_sample_runs(env, bench, bucket, codes)) {
        return;
    }
    lw_scale scale = lw_even_scale(extent.least, extent.greatest, LW_DIGITS);
    scale.kind = LW_SAMPLED_SCALE;
    lw_bool is_crowded = false;
    LW_NO_UNROLL
    for (lw_u32 attempt = 0; lw_agreed(attempt < 2 - !!table && extent.greatest - extent.least >= LW_DIGITS);
         attempt++) {
        if (lw_agreed(attempt)) scale = lw_make_cells(env, bench, scale, codes);
        is_crowded = lw_is_crowded(env, bench, scale, codes);
        if (!is_crowded) break;
    }
    if (lw_agreed(is_crowded && (table || !lw_word(env, LW_HAS_RIVAL_WORD))))
        lw_choose_splitters(bench, codes, lw_splitters(env, table));
    if (lw_thread() == 0 && !table) *place = scale;
    if (lw_thread() == 0 && is_crowded) place->kind = LW_SPLITTER_SCALE, place->factor = table;
}

#endif
