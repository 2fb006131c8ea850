/* Merges with a block for each tile. */
#include "algorithms/merge/kernel/block_split.h"
#if LW_SORTS
#include "algorithms/merge/kernel/tile_sort.h"
#endif
#include "jit/kernel/resident.h"

/* Four runs become two, each with as many threads as it needs, and then those become one. */
LW_DEVICE lw_merge_part_ lw_merging_part(const lw_runs *runs, lw_u32 level) {
    const lw_u32 early = runs->ends[LW_WAYS / 2 - 1], early_threads = (early + LW_ITEMS - 1) / LW_ITEMS;
    const lw_bool is_last = level == LW_WAY_BITS - 1, is_late = !is_last && lw_thread() >= early_threads;
    lw_merge_part_ part;
    part.leader = is_late ? early_threads : 0;
    part.begin = is_late ? early : 0;
    part.middle = is_last ? early : is_late ? runs->ends[LW_WAYS - 2] : runs->ends[0];
    part.end = is_last || is_late ? runs->count : early;
    return part;
}

/* The threads of a merge are within one `team`. */
LW_DEVICE void lw_merge_slots(lw_env *env, lw_merge_part_ part, lw_u32 team) {
    LW_HOLD_ITEMS_(lw_room_of(env));
    part.place = part.begin + (lw_thread() - part.leader) * LW_ITEMS;
    if (part.begin >= part.middle) part.end = 0;
    LW_MERGE_SLOTS_(lw_room_of(env), part, LW_IS_LESS, LW_SYNC_TEAMS_(team));
}

LW_DEVICE void lw_merge_portion(lw_env *env, lw_u64 number) {
    const lw_portion portion = lw_portion_of(env, number);
    const lw_splits splits = lw_splits_of(env, number, &portion);
    if (portion.begin == portion.end) return;
    const lw_runs runs = lw_load_runs(env, portion.source, &splits, LW_IS_FLAT);
    LW_NO_UNROLL
    for (lw_u32 level = 0; level < LW_WAY_BITS; level++) lw_merge_slots(env, lw_merging_part(&runs, level), LW_THREADS);
    lw_sync();
    lw_store_slots(env, portion.target, portion.begin, 0, runs.count);
}

#if LW_SORTS
LW_DEVICE void lw_sort_tile(lw_env *env, lw_u64 tile) {
    const lw_segment covered = lw_covered(env, tile);
    const lw_splits whole = {{covered.begin}, {covered.end}};
    if (covered.begin == covered.end) return;
    const lw_u32 count = lw_load_runs(env, LW_INPUT, &whole, LW_INPUT_IS_FLAT).count;
    lw_sort_own_items(env, tile, covered);
    LW_NO_UNROLL
    for (lw_u32 team = 2; team / 2 * LW_ITEMS < count; team *= 2)
        lw_merge_slots(env, lw_sorting_part(env, team, count), team);
    lw_sync();
    lw_store_sorted_tile(env, tile, covered);
}
#endif

LW_ENTRY(LW_RESIDENT_BOUND) {
    lw_env env;
    LW_ENTER(env);
    lw_await_earlier_kernels();
    const lw_u64 pass = lw_word(&env, LW_PASS_WORD), task = lw_word(&env, LW_FIRST_TASK_WORD) + lw_block_index(0);
    if (pass == LW_PASS_MERGE) {
        lw_merge_portion(&env, task);
    } else if (pass == LW_PASS_SPLIT) {
        lw_split_by_threads(&env);
    } else if (pass == LW_PASS_SPLIT_FEW) {
        lw_split_by_block(&env, task);
#if LW_SORTS
    } else if (pass == LW_PASS_SORT_TILES) {
        lw_sort_tile(&env, task);
#endif
    } else {
        LW_EACH_BATCH(k, range, lw_word(&env, LW_TASKS_WORD), 1) lw_prepare(&env, k);
    }
    lw_report_fault(&env);
}
