/* A block's share of a pass. Units go by tickets, so all that are taken have started and a block may wait for them. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_SHIFT_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_SHIFT_H

#include "algorithms/sort/radix/kernel/barrier.h"
#include "algorithms/sort/radix/kernel/lists.h"

LW_DEVICE lw_u32 lw_draw_ticket(const lw_env *env, lw_u32 pass) {
    return lw_atomic_add(&lw_ledger_of(env)->passes[pass].taken, 1U);
}

/* For a block that has done this many units. Has a barrier. */
LW_DEVICE lw_u32 lw_next_unit(const lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 pass, lw_u32 done) {
    if (lw_thread() == 0) bench->tickets[done % 2] = lw_draw_ticket(env, pass);
    lw_sync();
    return bench->tickets[done % 2];
}

LW_DEVICE void lw_await_pass(const lw_env *env, lw_u32 pass, lw_u32 done, lw_u32 units) {
    LW_GLOBAL lw_u32 *all_done = &lw_ledger_of(env)->passes[pass].done;
    lw_report_done(all_done, done);
    lw_await_done(all_done, units);
}

#endif
