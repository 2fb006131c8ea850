/* Splits buckets from the top digit down, until each fits in a leaf or has one code. A launch runs as many passes as
 * the device lets it wait between. */
#include "algorithms/sort/radix/kernel/scatter.h"
#include "algorithms/sort/radix/kernel/start.h"

LW_STATIC_ASSERT(sizeof(lw_desk) <= LW_SHARED_BYTES, "the plan has too little shared memory");

LW_DEVICE void lw_await_pass(LW_GLOBAL lw_u32 *done, lw_shift shift) {
    lw_sync();
    if (lw_thread() == 0) {
        lw_fence();
        lw_u32 seen = shift.done ? lw_atomic_add(done, shift.done) + shift.done : 0;
        while (seen < shift.units) seen = lw_atomic_load(done);
        lw_fence();
    }
    lw_sync();
}

LW_DEVICE void lw_run_levels(lw_env *env, LW_LOCAL lw_desk *desk, lw_u32 pass, lw_u32 end) {
    LW_GLOBAL lw_ledger *ledger = lw_ledger_of(env);
    if (ledger->is_spoiled) return;
    if (pass <= LW_LEVEL_PASSES && ledger->root.uses_cells)
        LW_EACH_SHARE(k, LW_CELLS) desk->cells[k] = ((LW_GLOBAL lw_u32 *)lw_table(env, LW_CELL_TABLE))[k];
    for (; pass < end; pass++) {
        const lw_level level = lw_level_of(env, (pass - 1) / LW_LEVEL_PASSES);
        const lw_u32 kind = pass - level.number * LW_LEVEL_PASSES;
        lw_shift shift = {&ledger->passes[pass].taken, 0, 0, 0};
        if (!level.tiles) return;
        if (kind == LW_PASS_COUNT) lw_count_digits(env, desk, level, &shift);
        if (kind == LW_PASS_SUM) lw_sum_parts(env, desk, level, &shift);
        if (kind == LW_PASS_SCATTER) lw_scatter(env, desk, level, &shift);
        if (pass + 1 < end) lw_await_pass(&ledger->passes[pass].done, shift);
    }
}

LW_ENTRY(LW_RADIX_BOUND) {
    lw_env env;
    LW_ENTER(env);
    LW_LOCAL lw_desk *desk = (LW_LOCAL lw_desk *)env.shared;
    const lw_u32 pass = (lw_u32)lw_word(&env, LW_PASS_WORD);
    if (pass == LW_PASS_START)
        lw_start(&env, desk);
    else
        lw_run_levels(&env, desk, pass, (lw_u32)lw_word(&env, LW_END_PASS_WORD));
    lw_report_fault(&env);
}
