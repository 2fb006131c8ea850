/* Runs a level's errands. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_WORK_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_WORK_H

#include "algorithms/sort/radix/kernel/by_counts.h"
#include "algorithms/sort/radix/kernel/leaf.h"
#include "algorithms/sort/radix/kernel/scout.h"
#include "algorithms/sort/radix/kernel/tile.h"

LW_DEVICE void lw_run_task(lw_env *env, LW_LOCAL lw_bench *bench, LW_LOCAL lw_task *task) {
    lw_u32 tokens[LW_ITEMS];
    if (lw_gathers(task))
        lw_find_runs(env, bench, task);
    else
        lw_sync();
    lw_start_loads(env, bench, task, tokens);
    if (lw_agreed(lw_is_scout())) lw_find_next_task(env, bench, task, bench->tasks + (task == bench->tasks));
    lw_await_copies();
    if (LW_CODES_SAY_ALL && lw_agreed(task->errand.kind == LW_REPEAT_CODE)) {
        lw_repeat_code(env, task);
    } else if (LW_CODES_SAY_ALL && lw_agreed(task->errand.kind == LW_COUNT_CODES)) {
        lw_count_codes(env, bench, task, tokens);
    } else {
        if (lw_agreed(task->errand.kind == LW_ORDER_TILE))
            lw_order_tile(env, bench, task, tokens);
        else
            lw_order_leaf(env, bench, task, tokens);
        lw_put_items(env, bench, lw_current_task(bench), tokens);
    }
}

/* Returns how many the block has run. */
LW_DEVICE lw_u32 lw_work(lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 level, lw_u32 errands) {
    LW_EACH_SHARE(k, LW_IS_BARE ? LW_DIGITS + 1 : 0) bench->bare_counts[k] = 0;
    if (lw_lane() == 0) bench->turns[lw_warp()] = 0;
    if (lw_agreed(lw_is_scout())) lw_fetch_first_task(env, bench, level, errands);
    lw_sync();
    while (lw_agreed(lw_current_task(bench)->count)) {
        lw_run_task(env, bench, lw_current_task(bench));
        lw_sync_warp();
        if (lw_lane() == 0) bench->turns[lw_warp()] ^= 1;
        lw_sync_warp();
    }
    return bench->scouting.taken;
}

#endif
