/* The merges within a block's tile. */
#ifndef LW_ALGORITHMS_MERGE_KERNEL_TILE_H
#define LW_ALGORITHMS_MERGE_KERNEL_TILE_H

#include "algorithms/merge/kernel/room.h"

#define LW_IS_LESS(a, b) LW_PRECEDES(env, a, b)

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

#endif
