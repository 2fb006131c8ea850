/* Sorts the leaves that the levels have listed, or a whole array that is one. */
#include "algorithms/sort/radix/kernel/leaf.h"

/* For one thread of the scout. */
LW_DEVICE void lw_fetch_leaf(const lw_env *env, lw_u32 number, LW_LOCAL lw_stretch *place) {
    lw_stretch leaf = {0, {0}, (lw_u16)(number || lw_has_levels(env) ? 0 : lw_item_count(env)), (lw_u16)lw_source(env)};
    if (lw_has_levels(env) && number < lw_ledger_of(env)->leaves) leaf = lw_leaves(env)[number];
    if (LW_PREFETCHES && number >= lw_grid_size(0)) lw_prefetch_keys(env, leaf);
    *place = leaf;
}

LW_ENTRY(LW_RADIX_BOUND) {
    lw_env env;
    LW_ENTER(env);
    LW_LOCAL lw_bench *bench = (LW_LOCAL lw_bench *)env.shared;
    const lw_bool fetches = lw_is_scout() && lw_lane() == 0;
    if (fetches) lw_fetch_leaf(&env, lw_block_index(0), bench->leaves);
    lw_sync();
    for (lw_u32 turn = 0; lw_agreed(bench->leaves[turn % 3].count); turn++) {
        if (fetches)
            lw_fetch_leaf(&env, lw_block_index(0) + (turn + 1) * lw_grid_size(0), bench->leaves + (turn + 1) % 3);
        lw_sort_leaf(&env, bench, bench->leaves + turn % 3);
    }
    lw_report_fault(&env);
}
