/* Sorts a bucket of any size whose codes say all and span less than a tile. One block counts them, a tile's worth at a
 * time, and writes each as often as it came. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_BY_COUNTS_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_BY_COUNTS_H

#include "algorithms/sort/radix/kernel/bench.h"
#include "algorithms/sort/radix/kernel/put.h"
#include "algorithms/sort/radix/kernel/tables.h"

#if LW_CODES_SAY_ALL
LW_DEVICE lw_bool lw_has_more_to_count(const LW_LOCAL lw_task *task) {
    return task->errand.kind == LW_COUNT_CODES && task->counted < task->errand.total;
}

/* For one thread, once `next` is a copy of this task. */
LW_DEVICE void lw_count_on(const LW_LOCAL lw_bench *bench, LW_LOCAL lw_task *next) {
    if (next->errand.end_tile)
        next->errand.first_tile = bench->last_tile, next->errand.skipped = bench->last_tile_items;
    else
        next->origin += LW_TILE;
    next->count = lw_piece_count(next->errand.total - next->counted, 0, LW_TILE);
    next->counted += next->count;
}

/* Turns each code's count into its end. */
LW_DEVICE void lw_sum_counts(LW_LOCAL lw_bench *bench) {
    LW_LOCAL lw_u32 *counts = lw_padded(bench->room.counts, lw_thread() * LW_ITEMS, 0);
    lw_u32 sum = 0;
    LW_EACH_ITEM_(LW_ITEMS) sum += counts[lw_k_];
    lw_u32 end = lw_block_sum_before(bench, sum);
    LW_EACH_ITEM_(LW_ITEMS) counts[lw_k_] = end += counts[lw_k_];
    lw_sync();
}

/* A warp writes a stretch from start to end, in whole sectors. */
LW_DEVICE void lw_write_counted(lw_env *env, LW_LOCAL lw_bench *bench, const LW_LOCAL lw_task *task) {
    const lw_u32 skew = (lw_u32)task->begin % 32, total = task->errand.total,
                 share = LW_PARTS_(total + skew, 32 * LW_WARPS) * 32;
    const lw_u32 end = lw_op_min((lw_warp() + 1) * share - skew, total);
    const lw_key_cursor keys = lw_keys_at(env, task->target, task->begin);
    lw_u32 place = lw_warp() * share + lw_lane() - skew, code = 0;
    while ((lw_i32)place < 0) place += LW_WARP_SIZE;
    for (lw_u32 step = LW_TILE / 2; step; step /= 2)
        if (*lw_padded(bench->room.counts, code + step - 1, 0) <= place) code += step;
    const lw_code least = task->least;
    for (lw_u32 code_end = *lw_padded(bench->room.counts, code, 0); place < end; place += LW_WARP_SIZE) {
        while (code_end <= place) code_end = *lw_padded(bench->room.counts, ++code, 0);
        lw_put_key(env, keys, place, lw_key_of(env, least + code));
    }
}

/* The counts have one after them for absent items. */
LW_DEVICE void lw_count_codes(lw_env *env, LW_LOCAL lw_bench *bench, const LW_LOCAL lw_task *task,
                              const lw_u32 *tokens) {
    const lw_u32 count = task->count;
    const lw_code least = task->least;
    if (lw_agreed(task->counted <= LW_TILE)) {
        LW_EACH_ITEM_(LW_ITEMS) *lw_padded(bench->room.counts, lw_thread(), lw_k_ * LW_THREADS) = 0;
        lw_sync();
    }
    LW_EACH_ITEM_(LW_ITEMS) {
        const lw_u32 code = LW_EXISTS(count) ? (lw_u32)(lw_code_of_token(env, bench, tokens[lw_k_]) - least) : LW_TILE;
        (void)lw_atomic_add(lw_padded(bench->room.counts, code, 0), 1U);
    }
    lw_sync();
    if (lw_agreed(lw_has_more_to_count(task))) return;
    lw_sum_counts(bench);
    lw_write_counted(env, bench, task);
}

/* Has a barrier. */
LW_DEVICE void lw_repeat_code(lw_env *env, const LW_LOCAL lw_task *task) {
    const lw_key_cursor keys = lw_keys_at(env, task->target, task->begin);
    const lw_key key = lw_key_of(env, (lw_code)task->errand.least);
    LW_EACH_ITEM_(LW_ITEMS)
        if (task->target != LW_SPARE && lw_stored_place(task, lw_k_) < task->count)
            lw_put_key(env, keys, lw_stored_place(task, lw_k_), key);
    lw_sync();
}
#else
#define lw_repeat_code(env, task) ((void)0)
#define lw_has_more_to_count(task) false
#define lw_count_on(bench, next) ((void)0)
#define lw_count_codes(env, bench, task, tokens) ((void)0)
#endif

#endif
