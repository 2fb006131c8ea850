/* A portion is what one tile holds of the merge of some runs. Its ends split each run. Needs the types lw_key, lw_value
 * and lw_place, and LW_PRECEDES(env, a, b).
 *
 * A layout, inputs.h or stages.h, then defines lw_portion_of, lw_run_source, lw_prepare, and the loads and stores. */
#ifndef LW_ALGORITHMS_MERGE_KERNEL_PORTION_H
#define LW_ALGORITHMS_MERGE_KERNEL_PORTION_H

#include "algorithms/merge/protocol.h"
#include "jit/kernel/stride.h"
#include <lanework/device/merge.h>

enum { LW_WAYS = 1 << LW_WAY_BITS };

/* The runs lie side by side from `low` to `high`, as their merge will. Those after the first start at `second`, and are
 * `length` long as far as they go. */
typedef struct {
    lw_place begin, end, low, high;
    lw_u64 second, length;
    lw_u32 source, target;
} lw_portion;

typedef struct {
    lw_place from[LW_WAYS], to[LW_WAYS];
} lw_splits;

LW_DEVICE lw_place lw_clamp(lw_u64 place, lw_place low, lw_place high) {
    return place < low ? low : place > high ? high : (lw_place)place;
}

/* Where a tile starts, within `low` and `high`. */
LW_DEVICE lw_place lw_tile_edge(const lw_env *env, lw_u64 tile, lw_place low, lw_place high) {
    return lw_clamp(tile * lw_word(env, LW_TILE_WORD), low, high);
}

LW_DEVICE lw_place lw_run_start(const lw_portion *portion, lw_u32 run) {
    return run ? lw_clamp(portion->second + (run - 1) * portion->length, 0, portion->high) : portion->low;
}

LW_DEVICE LW_GLOBAL lw_u64 *lw_tables(const lw_env *env) { return (LW_GLOBAL lw_u64 *)lw_memory(env, LW_TABLES_WORD); }

LW_DEVICE LW_GLOBAL lw_splits *lw_all_splits(const lw_env *env) {
    const lw_u64 edges = LW_HAS_OFFSETS ? lw_word(env, LW_TILES_WORD) + 1 : 0;
    return (LW_GLOBAL lw_splits *)(lw_tables(env) + LW_SUSPECTS + edges);
}

/* A pass that finds something wrong names it as the suspect, and a later one looks at it again. So the word needs no
 * clearing. It is inverted, since old scratch is often 0. */
LW_DEVICE void lw_accuse(const lw_env *env, lw_u32 kind, lw_u64 number) { lw_tables(env)[kind] = ~number; }
LW_DEVICE lw_u64 lw_suspect(const lw_env *env, lw_u32 kind) { return ~lw_tables(env)[kind]; }

LW_DEVICE lw_bool lw_do_cross(lw_splits splits) {
    lw_bool do_cross = false;
    LW_EACH_ITEM_(LW_WAYS) do_cross |= splits.to[lw_k_] < splits.from[lw_k_];
    return do_cross;
}

LW_DEVICE void lw_keep_splits(const lw_env *env, lw_u64 number, lw_splits splits) {
    lw_all_splits(env)[number] = splits;
    if (lw_do_cross(splits)) lw_accuse(env, LW_SUSPECT_PORTION, number);
}

/* Unsorted runs or an inconsistent order can make splits cross. Then every portion takes the items that lie in its own
 * place, which loses none. That also suits a portion that is a whole merge. */
LW_DEVICE lw_splits lw_splits_of(const lw_env *env, lw_u64 number, const lw_portion *portion) {
    lw_splits splits;
    if (lw_word(env, LW_TILES_WORD) > 1) {
        const lw_u64 suspect = lw_suspect(env, LW_SUSPECT_PORTION);
        splits = lw_all_splits(env)[number];
        if (suspect >= lw_word(env, LW_TASKS_WORD) || !lw_do_cross(lw_all_splits(env)[suspect])) return splits;
    }
    LW_EACH_ITEM_(LW_WAYS) {
        const lw_place start = lw_run_start(portion, lw_k_), end = lw_run_start(portion, lw_k_ + 1);
        splits.from[lw_k_] = lw_clamp(portion->begin, start, end);
        splits.to[lw_k_] = lw_clamp(portion->end, start, end);
    }
    return splits;
}

#endif
