/* Merges with a block for each tile. */
#include "algorithms/merge/kernel/block_split.h"
#include "algorithms/merge/kernel/tile.h"
#if LW_SORTS
#include "algorithms/merge/kernel/tile_sort.h"
#endif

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

#if defined(LW_TARGET_CUDA)
#define LW_MERGE_BOUND __launch_bounds__(LW_THREADS, LW_RESIDENT_BLOCKS)
#else
#define LW_MERGE_BOUND LW_EXACT_THREADS(LW_THREADS)
#endif

LW_ENTRY(LW_MERGE_BOUND) {
    lw_env env;
    LW_ENTER(env);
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
