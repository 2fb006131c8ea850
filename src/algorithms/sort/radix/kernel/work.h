/* Runs a level's errands. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_WORK_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_WORK_H

#include "algorithms/sort/radix/kernel/by_counts.h"
#include "algorithms/sort/radix/kernel/leaf.h"
#include "algorithms/sort/radix/kernel/shift.h"
#include "algorithms/sort/radix/kernel/tile.h"

/* A word for each lane. */
LW_DEVICE void lw_copy_record(LW_LOCAL void *to, const LW_GLOBAL void *from, lw_u32 size) {
    for (lw_u32 first = 0; first < size / 4; first += LW_WARP_SIZE)
        if (first + lw_lane() < size / 4)
            ((LW_LOCAL lw_u32 *)to)[first + lw_lane()] = ((const LW_GLOBAL lw_u32 *)from)[first + lw_lane()];
}

/* For one thread. Others are still gathering from the store that a gathered leaf comes from. So one from home goes to
 * the spare store, and the next level moves it back. A repeated code just waits for that level. */
LW_DEVICE void lw_complete_task(const lw_env *env, lw_u32 level, LW_LOCAL lw_task *task) {
    LW_LOCAL lw_errand *errand = &task->errand;
    const lw_u64 begin = task->begin = errand->begin_and_count & lw_lane_bits(LW_BEGIN_BITS);
    const lw_u32 count = task->count = (lw_u32)(errand->begin_and_count >> LW_BEGIN_BITS);
    const lw_bool is_tile = errand->kind == LW_ORDER_TILE, repeats = LW_CODES_SAY_ALL && errand->kind == LW_REPEAT_CODE;
    const lw_bool comes_back = !is_tile && (errand->end_tile || repeats) && errand->store == LW_HOME;
    task->has_twins = false, task->window = LW_THREADS;
    if (LW_CODES_SAY_ALL && errand->kind == LW_COUNT_CODES) {
        task->least = (lw_code)errand->least, task->counted = count, errand->least = 0;
        task->window = lw_op_min(2 * errand->end_tile / lw_tiles_in(errand->total) + 16, 0U + LW_THREADS);
    }
    task->origin = errand->end_tile ? task->parent.begin : begin;
    task->target = is_tile ? task->bucket.store : comes_back ? LW_SPARE : lw_target(env);
    if (comes_back)
        lw_add_errand(env, level + 1,
                      repeats ? lw_constant_errand((lw_code)errand->least, begin, count, LW_SPARE)
                              : lw_plain_errand(LW_MOVE_SORTED, begin, count, LW_SPARE));
    if (LW_PREFETCHES && !errand->end_tile && !repeats) lw_prefetch_items(env, errand->store, begin, count);
}

/* For a warp. A task has no items if none is left. */
LW_DEVICE void lw_fetch_task(const lw_env *env, lw_u32 level, LW_LOCAL lw_task *task) {
    const lw_u32 errands = lw_ledger_of(env)->levels[level].errands;
    const lw_u32 number =
        lw_broadcast(lw_lane() ? 0 : lw_draw_ticket(env, level * LW_LEVEL_PASSES + LW_PASS_WORK), 0, LW_WARP_SIZE);
    if (lw_lane() == 0) task->count = 0;
    if (lw_agreed(number >= errands)) return;
    if (level || LW_IS_SEGMENTED)
        lw_copy_record(&task->errand, lw_errands(env, level) + number, sizeof(lw_errand));
    else if (lw_lane() == 0)
        task->errand = lw_root_errand(env, 0, 0, lw_item_count(env), number);
    lw_sync_warp();
    const LW_GLOBAL lw_bucket *bucket = lw_buckets(env, level) +
                                        (task->errand.kind == LW_ORDER_TILE ? task->errand.bucket : 0),
                              *parent = lw_buckets(env, level + 1) + task->errand.parent;
    lw_copy_record(&task->bucket, bucket, sizeof *bucket);
    lw_copy_record(&task->parent, parent, sizeof *parent);
    lw_sync_warp();
    if (lw_lane() == 0) lw_complete_task(env, level, task);
}

/* For a warp. */
LW_DEVICE void lw_find_next_task(const lw_env *env, LW_LOCAL lw_bench *bench, const LW_LOCAL lw_task *task,
                                 LW_LOCAL lw_task *next) {
    if (lw_agreed(!lw_has_more_to_count(task))) {
        lw_fetch_task(env, bench->level, next);
        return;
    }
    for (lw_u32 k = lw_lane(); k < sizeof *task / 4; k += LW_WARP_SIZE)
        ((LW_LOCAL lw_u32 *)next)[k] = ((const LW_LOCAL lw_u32 *)task)[k];
    lw_sync_warp();
    if (lw_lane() == 0) lw_count_on(bench, next);
}

/* Returns how many the block has run. */
LW_DEVICE lw_u32 lw_work(lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 level) {
    if (lw_thread() == 0) bench->level = level;
    if (lw_agreed(lw_is_scout())) lw_fetch_task(env, level, bench->tasks);
    lw_sync();
    for (lw_u32 turn = 0, done = 0;; turn = !turn) {
        LW_LOCAL lw_task *task = bench->tasks + turn;
        lw_u32 tokens[LW_ITEMS];
        if (lw_agreed(!task->count)) return done;
        done += !lw_has_more_to_count(task);
        if (lw_gathers(task))
            lw_find_runs(env, bench, task);
        else
            lw_sync();
        lw_start_loads(env, bench, task, tokens);
        if (lw_agreed(lw_is_scout())) lw_find_next_task(env, bench, task, bench->tasks + !turn);
        lw_await_copies();
        if (LW_CODES_SAY_ALL && lw_agreed(task->errand.kind == LW_REPEAT_CODE)) {
            lw_repeat_code(env, task);
            continue;
        }
        if (LW_CODES_SAY_ALL && lw_agreed(task->errand.kind == LW_COUNT_CODES)) {
            lw_count_codes(env, bench, task, tokens);
            continue;
        }
        if (lw_agreed(task->errand.kind == LW_ORDER_TILE))
            lw_order_tile(env, bench, task, tokens);
        else
            lw_order_leaf(env, bench, task, tokens);
        lw_put_items(env, bench, task, tokens);
    }
}

#endif
