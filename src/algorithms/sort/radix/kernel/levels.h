/* Sorts from the top digit down. A level sorts each tile of a bucket by one digit, and stores it whole. The next
 * gathers each digit's runs from those tiles: into tiles again, or into a leaf once they are few. So every store is
 * contiguous, and no pass only counts. A launch runs as many passes as the device lets it wait between. */
#include "algorithms/sort/radix/kernel/deal.h"
#include "algorithms/sort/radix/kernel/split.h"
#include "algorithms/sort/radix/kernel/start.h"
#include "algorithms/sort/radix/kernel/work.h"

LW_DEVICE lw_u32 lw_units_of(const lw_env *env, lw_u32 level, lw_u32 kind) {
    const LW_GLOBAL lw_ledger *ledger = lw_ledger_of(env);
    if (kind == LW_PASS_WORK) return ledger->levels[level].errands;
    if (kind == LW_PASS_SUM) return ledger->levels[level].parts;
    return kind == LW_PASS_SPLIT ? ledger->levels[level].buckets
                                 : LW_PARTS_(ledger->levels[level + 1].buckets, LW_DEALING_WARPS);
}

/* Returns how many units the block has done. */
LW_DEVICE lw_u32 lw_plan(const lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 level, lw_u32 kind, lw_u32 units) {
    for (lw_u32 done = 0;; done++) {
        const lw_u32 unit = lw_next_unit(env, bench, level * LW_LEVEL_PASSES + kind, done),
                     dealt = unit * LW_DEALING_WARPS + lw_warp();
        if (lw_agreed(unit >= units)) return done;
        if (kind == LW_PASS_SUM) lw_sum_part(env, bench, unit);
        if (kind == LW_PASS_SPLIT) lw_split(env, bench, level, unit);
        if (kind == LW_PASS_DEAL &&
            lw_agreed(lw_warp() < LW_DEALING_WARPS && dealt < lw_ledger_of(env)->levels[level + 1].buckets))
            lw_deal(env, level + 1, dealt);
    }
}

LW_DEVICE void lw_run_levels(lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 pass, lw_u32 end) {
    if (LW_HAS_OFFSETS && lw_agreed(lw_ledger_of(env)->is_spoiled)) return;
    LW_NO_UNROLL
    for (; pass < end; pass++) {
        const lw_u32 level = (pass - 1) / LW_LEVEL_PASSES, kind = pass - level * LW_LEVEL_PASSES,
                     units = lw_units_of(env, level, kind);
        if (lw_agreed(!units) && kind == LW_PASS_WORK) return;
        if (lw_agreed(!units)) continue;
        const lw_u32 done = kind == LW_PASS_WORK ? lw_work(env, bench, level) : lw_plan(env, bench, level, kind, units);
        if (pass + 1 < end) lw_await_pass(env, pass, done, units);
    }
}

LW_ENTRY(LW_RADIX_BOUND) {
    lw_env env;
    LW_ENTER(env);
    lw_await_earlier_kernels();
    LW_LOCAL lw_bench *bench = (LW_LOCAL lw_bench *)env.shared;
    const lw_u32 pass = (lw_u32)lw_word(&env, LW_PASS_WORD);
    if (pass == LW_PASS_START)
        lw_start(&env, bench);
    else
        lw_run_levels(&env, bench, pass, (lw_u32)lw_word(&env, LW_END_PASS_WORD));
    lw_report_fault(&env);
}
