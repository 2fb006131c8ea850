/* A block's tile of a row, with LW_ITEMS for each thread, striped. */
#ifndef LW_ALGORITHMS_TOP_K_KERNEL_TILE_H
#define LW_ALGORITHMS_TOP_K_KERNEL_TILE_H

#include "algorithms/top_k/kernel/candidate.h"

enum { LW_TILE = LW_THREADS * LW_ITEMS };

/* How many items a thread has, in a tile that starts `left` before its part's end. */
LW_DEVICE lw_u32 lw_own_items(lw_index left) {
    return left >= LW_TILE ? LW_ITEMS : ((lw_u32)left + (LW_THREADS - 1) - lw_thread()) / LW_THREADS;
}

/* A bit for each of them. */
LW_DEVICE lw_u32 lw_own_bits(lw_index left) { return (1U << lw_own_items(left)) - 1; }

/* Those that a thread lacks are left as they are. */
LW_DEVICE void lw_load_tile(lw_env *env, lw_entrant *items, lw_u64 row, lw_index first, lw_index end) {
    const lw_u64 start = row * lw_word(env, LW_TOP_LENGTH_WORD) + first + lw_thread();
    if (end - first >= LW_TILE) {
        LW_EACH_ITEM_(LW_ITEMS) items[lw_k_] = lw_read_entrant(env, start + lw_k_ * LW_THREADS);
        return;
    }
    const lw_u32 own = lw_own_items(end - first);
    LW_EACH_ITEM_(LW_ITEMS)
        if (lw_k_ < own) items[lw_k_] = lw_read_entrant(env, start + lw_k_ * LW_THREADS);
}

/* A thread's indices count from its first item, at `offset`, so that they are constants and take no registers. */
LW_DEVICE lw_index lw_offset_in(lw_index first) { return LW_READS_KEYS ? first + lw_thread() : 0; }

LW_DEVICE void lw_make_candidates(const lw_env *env, lw_candidate *candidates, const lw_entrant *items) {
    LW_EACH_ITEM_(LW_ITEMS) candidates[lw_k_] = lw_candidate_of(env, items[lw_k_], lw_k_ * LW_THREADS);
}

/* A bit for each. */
LW_DEVICE lw_u32 lw_those_passing(const lw_candidate *candidates, lw_u32 count, lw_index offset, lw_candidate bound) {
    lw_u32 passing = 0;
#if LW_CANDIDATE_WORDS <= 2
    LW_EACH_ITEM_(count)
        if (candidates[lw_k_] <= bound - offset) passing |= 1U << lw_k_;
    return bound < offset ? 0 : passing;
#else
    LW_EACH_ITEM_(count)
        if (lw_passes(lw_moved(candidates[lw_k_], offset), bound)) passing |= 1U << lw_k_;
    return passing;
#endif
}

#endif
