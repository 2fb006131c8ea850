/* One warp finds a block's next task while its items are on their way. That is a chain of three loads: a ticket, its
 * errand, and the errand's buckets. While errands are plenty, it works on three at once, a step for each. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_SCOUT_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_SCOUT_H

#include "algorithms/sort/radix/kernel/by_counts.h"
#include "algorithms/sort/radix/kernel/gather.h"
#include "algorithms/sort/radix/kernel/shift.h"

/* A word for each lane. */
LW_DEVICE void lw_start_record(LW_LOCAL void *to, const LW_GLOBAL void *from, lw_u32 size) {
    for (lw_u32 first = 0; first < size; first += 4 * LW_WARP_SIZE) {
        const lw_u32 at = first + 4 * lw_lane();
        if (at < size) lw_start_piece((LW_LOCAL char *)to + at, (const LW_GLOBAL char *)from + at, 4);
    }
}

LW_DEVICE void lw_copy_record(LW_LOCAL void *to, const LW_LOCAL void *from, lw_u32 size) {
    for (lw_u32 k = lw_lane(); k < size / 4; k += LW_WARP_SIZE)
        ((LW_LOCAL lw_u32 *)to)[k] = ((const LW_LOCAL lw_u32 *)from)[k];
    lw_sync_warp();
}

LW_DEVICE void lw_start_errand(const lw_env *env, lw_u32 level, lw_u32 number, LW_LOCAL lw_errand *errand) {
    if (level || LW_IS_SEGMENTED)
        lw_start_record(errand, lw_errands(env, level) + number, sizeof *errand);
    else if (lw_lane() == 0)
        *errand = lw_root_errand(env, 0, 0, lw_item_count(env), number);
}

LW_DEVICE lw_u32 lw_draw_errand(const lw_env *env, lw_u32 level) {
    return lw_broadcast(lw_lane() ? 0 : lw_draw_ticket(env, level * LW_LEVEL_PASSES + LW_PASS_WORK), 0, LW_WARP_SIZE);
}

/* Returns `errands` unless plenty are left after this number. */
LW_DEVICE lw_u32 lw_draw_ahead(const lw_env *env, lw_u32 level, lw_u32 errands, lw_u32 number) {
    return lw_agreed(errands - number > LW_PLENTY_ERRANDS * lw_grid_size(0)) ? lw_draw_errand(env, level) : errands;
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

/* A task has no items if none is left. */
LW_DEVICE void lw_fetch_task(const lw_env *env, LW_LOCAL lw_scouting *scouting, LW_LOCAL lw_task *task) {
    const lw_u32 level = scouting->level, errands = scouting->errands;
    lw_u32 number = scouting->number, ticket = scouting->ticket;
    if (lw_agreed(number < errands)) {
        lw_copy_record(&task->errand, &scouting->errand, sizeof task->errand);
    } else {
        number = lw_draw_errand(env, level);
        if (lw_lane() == 0) task->count = 0;
        if (lw_agreed(number >= errands)) return;
        lw_start_errand(env, level, number, &task->errand);
        ticket = lw_draw_ahead(env, level, errands, number);
        lw_await_warp_copies();
    }
    const lw_u32 bucket = task->errand.kind == LW_ORDER_TILE ? task->errand.bucket : 0;
    lw_start_record(&task->bucket, lw_buckets(env, level) + bucket, sizeof task->bucket);
    lw_start_record(&task->parent, lw_buckets(env, level + 1) + task->errand.parent, sizeof task->parent);
    if (lw_agreed(ticket < errands)) lw_start_errand(env, level, ticket, &scouting->errand);
    const lw_u32 later = lw_draw_ahead(env, level, errands, number);
    lw_await_warp_copies();
    if (lw_lane() == 0) {
        scouting->number = ticket, scouting->ticket = later, scouting->taken++;
        lw_complete_task(env, level, task);
    }
}

LW_DEVICE void lw_fetch_first_task(const lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 level, lw_u32 errands) {
    LW_LOCAL lw_scouting *scouting = &bench->scouting;
    if (lw_lane() == 0)
        scouting->level = level, scouting->taken = 0, scouting->errands = scouting->number = scouting->ticket = errands;
    lw_sync_warp();
    lw_fetch_task(env, scouting, bench->tasks);
}

LW_DEVICE void lw_find_next_task(const lw_env *env, LW_LOCAL lw_bench *bench, const LW_LOCAL lw_task *task,
                                 LW_LOCAL lw_task *next) {
    if (lw_agreed(!lw_has_more_to_count(task))) {
        lw_fetch_task(env, &bench->scouting, next);
        return;
    }
    lw_copy_record(next, task, sizeof *task);
    if (lw_lane() == 0) lw_count_on(bench, next);
}

#endif
