/* Where the tables lie. Kernels write them for later passes. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_TABLES_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_TABLES_H

#include "algorithms/sort/radix/kernel/block.h"

LW_DEVICE LW_GLOBAL char *lw_table(const lw_env *env, lw_u64 offset) { return lw_memory(env, LW_TABLES_WORD) + offset; }
LW_DEVICE LW_GLOBAL lw_ledger *lw_ledger_of(const lw_env *env) { return (LW_GLOBAL lw_ledger *)lw_table(env, 0); }
LW_DEVICE LW_GLOBAL lw_census *lw_census_of(const lw_env *env) {
    return (LW_GLOBAL lw_census *)(lw_ledger_of(env) + 1);
}

/* Its counters and groups, by the whole grid. */
LW_DEVICE void lw_clear_census(const lw_env *env) {
    LW_GLOBAL lw_u32 *words = (LW_GLOBAL lw_u32 *)lw_census_of(env), *end = lw_census_of(env)->strips[0];
    LW_NO_UNROLL
    for (words += lw_block_index(0) * LW_THREADS + lw_thread(); words < end; words += lw_grid_size(0) * LW_THREADS)
        *words = 0;
}

/* Searching among splitters makes levels slower than passes from the lowest digit, where those are an option. */
LW_DEVICE lw_bool lw_is_left_to_rival(const lw_env *env) {
    return !LW_IS_SEGMENTED && lw_word(env, LW_HAS_RIVAL_WORD) &&
           lw_agreed((lw_ledger_of(env)->root.kind == LW_SPLITTER_SCALE) != LW_SCATTERS);
}

LW_DEVICE LW_GLOBAL lw_u32 *lw_cells(const lw_env *env) { return (LW_GLOBAL lw_u32 *)lw_table(env, LW_CELL_TABLE); }
LW_DEVICE LW_GLOBAL lw_code *lw_splitters(const lw_env *env, lw_u32 table) {
    return (LW_GLOBAL lw_code *)lw_table(env, LW_SPLITTER_TABLE) + table * LW_DIGITS;
}
LW_DEVICE lw_u32 lw_turn(const lw_env *env, lw_u32 level, int most_word) {
    return level % 2 * (lw_u32)lw_word(env, most_word);
}

LW_DEVICE LW_GLOBAL lw_bucket *lw_buckets(const lw_env *env, lw_u32 level) {
    return (LW_GLOBAL lw_bucket *)lw_table(env, LW_BUCKET_TABLE) + lw_turn(env, level, LW_MOST_BUCKETS_WORD);
}

LW_DEVICE LW_GLOBAL lw_errand *lw_errands(const lw_env *env, lw_u32 level) {
    return (LW_GLOBAL lw_errand *)lw_table(env, lw_word(env, LW_ERRAND_TABLE_WORD)) +
           lw_turn(env, level, LW_MOST_ERRANDS_WORD);
}

/* The rows of both turns are numbered together. */
LW_DEVICE LW_GLOBAL lw_u16 *lw_row_of(const lw_env *env, lw_u32 row) {
    return (LW_GLOBAL lw_u16 *)lw_table(env, lw_word(env, LW_ROW_TABLE_WORD)) + (lw_u64)row * LW_DIGITS;
}

LW_DEVICE LW_GLOBAL lw_part_of_rows *lw_parts(const lw_env *env) {
    return (LW_GLOBAL lw_part_of_rows *)lw_table(env, lw_word(env, LW_PART_TABLE_WORD));
}

LW_DEVICE LW_GLOBAL lw_u32 *lw_sums_of(const lw_env *env, lw_u32 part) {
    return (LW_GLOBAL lw_u32 *)lw_table(env, lw_word(env, LW_SUM_TABLE_WORD)) + (lw_u64)part * LW_DIGITS;
}

LW_DEVICE lw_u32 lw_tiles_in(lw_u64 count) { return (lw_u32)LW_PARTS_(count, LW_TILE); }
LW_DEVICE lw_u32 lw_parts_in(lw_u64 count) {
    return lw_tiles_in(count) > LW_UNSUMMED_TILES ? LW_PARTS_(lw_tiles_in(count), LW_PART_TILES) : 0;
}

/* Of piece k, when `count` items are cut into pieces of `size`. */
LW_DEVICE lw_u32 lw_piece_count(lw_u64 count, lw_u64 k, lw_u32 size) {
    return (lw_u32)lw_op_min(count - k * size, (lw_u64)size);
}

typedef struct {
    lw_u32 start, end;
} lw_run_bounds;

/* Where these digits lie in a tile of a bucket. */
LW_DEVICE lw_run_bounds lw_run_in(const lw_env *env, lw_u32 first_row, lw_u64 count, lw_u32 tile, lw_u32 first_digit,
                                  lw_u32 last_digit) {
    const LW_GLOBAL lw_u16 *row = lw_row_of(env, first_row + tile);
    const lw_run_bounds run = {row[first_digit],
                               last_digit + 1 < LW_DIGITS ? row[last_digit + 1] : lw_piece_count(count, tile, LW_TILE)};
    return run;
}

#endif
