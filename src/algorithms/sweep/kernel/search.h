/* A sweep that stops early needs no tree. Its workers take tiles until one that comes earlier has a total other than
 * init. The least such total is the result, and the last worker to leave writes it and clears the words. */
#ifndef LW_ALGORITHMS_SWEEP_KERNEL_SEARCH_H
#define LW_ALGORITHMS_SWEEP_KERNEL_SEARCH_H

#include "algorithms/sweep/kernel/tile.h"

#if LW_STOPS_EARLY
/* A total is an index, or else 0 or 1. It is kept inverted, so that zero means none. */
LW_DEVICE lw_ticket lw_next_to_search(const lw_env *env, lw_u32 capacity) {
    const lw_u64 least = ~lw_atomic_load(lw_board(env) + LW_BOARD_FOUND);
    const lw_u64 tile = lw_atomic_add(lw_board(env) + LW_BOARD_SEARCHED, 1) + lw_word(env, LW_WORKERS_WORD);
    const lw_ticket ticket = {least <= tile * capacity ? lw_tiles(env) : (lw_u32)tile, 0};
    return ticket;
}

/* Only a worker that has something to report needs a fence before it leaves. */
LW_DEVICE void lw_report_total(const lw_env *env, lw_state total) {
    if (total.value == LW_EMPTY(env)) return;
    lw_atomic_max(lw_board(env) + LW_BOARD_FOUND, ~(lw_u64)total.value);
    lw_fence();
}

LW_DEVICE void lw_leave_search(lw_env *env, lw_u32 workers) {
    LW_GLOBAL lw_u64 *board = lw_board(env);
    if (lw_atomic_add(board + LW_BOARD_LEFT, 1) + 1 < workers) return;
    lw_fence();
    const lw_u64 found = lw_atomic_exchange(board + LW_BOARD_FOUND, 0);
    board[LW_BOARD_SEARCHED] = board[LW_BOARD_LEFT] = 0;
    lw_output_put(env, 0, found ? (lw_accumulator)~found : LW_EMPTY(env));
}
#endif

#endif
