/* Sorts the leaves that the levels have listed, or a whole array that is one. */
#include "algorithms/sort/radix/kernel/leaf.h"

LW_ENTRY(LW_RADIX_BOUND) {
    lw_env env;
    LW_ENTER(env);
    const lw_u32 count = lw_has_levels(&env) ? lw_ledger_of(&env)->leaves : 1, step = lw_grid_size(0);
    lw_stretch next = {0, 0, (lw_u16)lw_item_count(&env), (lw_u16)lw_source(&env)};
    if (lw_has_levels(&env) && lw_block_index(0) < count) next = lw_leaves(&env)[lw_block_index(0)];
    for (lw_u32 k = lw_block_index(0); k < count; k += step) {
        const lw_stretch leaf = next;
        if (k + step < count) next = lw_leaves(&env)[k + step];
        if (LW_PREFETCHES && k + step < count && lw_warp() == LW_WARPS - 1)
            lw_prefetch_keys(&env, next.store, next.begin, next.count);
        lw_sort_leaf(&env, (LW_LOCAL lw_bench *)env.shared, leaf);
    }
    lw_report_fault(&env);
}
