/* Sorts from the top digit down. A level sorts each tile of a bucket by one digit, and stores it whole. The next
 * gathers each digit's runs from those tiles: into tiles again, or into a leaf once they are few. So every store is
 * contiguous, and no pass only counts. A launch runs as many passes as the device lets it wait between. */
#include "algorithms/sort/radix/kernel/deal.h"
#include "algorithms/sort/radix/kernel/sample.h"
#include "algorithms/sort/radix/kernel/split.h"
#include "algorithms/sort/radix/kernel/work.h"

/* The buckets of the next level that are sampled while they are dealt. */
LW_DEVICE lw_u32 lw_sampled_buckets(const lw_env *env, lw_u32 level) {
    const LW_GLOBAL lw_ledger *ledger = lw_ledger_of(env);
    return level == 0 && ledger->root.kind >= LW_CELL_SCALE ? lw_op_min(ledger->levels[1].buckets, 0U + LW_MOST_DIGITS)
                                                            : 0;
}

LW_DEVICE lw_u32 lw_units_of(const lw_env *env, lw_u32 level, lw_u32 kind) {
    const LW_GLOBAL lw_ledger *ledger = lw_ledger_of(env);
    if (kind == LW_PASS_START) return LW_CODE_BITS > LW_DIGIT_BITS;
    if (kind == LW_PASS_WORK) return ledger->levels[level].errands;
    if (kind == LW_PASS_SUM) return ledger->levels[level].parts;
    if (kind == LW_PASS_SPLIT) return ledger->levels[level].buckets;
    return lw_sampled_buckets(env, level) + LW_PARTS_(ledger->levels[level + 1].buckets, LW_DEALING_WARPS);
}

/* Returns how many units the block has done. */
LW_DEVICE lw_u32 lw_plan(lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 level, lw_u32 kind, lw_u32 units) {
    const lw_u32 sampled = kind == LW_PASS_DEAL ? lw_sampled_buckets(env, level) : kind == LW_PASS_START;
    for (lw_u32 done = 0;; done++) {
        const lw_u32 unit =
            kind == LW_PASS_START ? done : lw_next_unit(env, bench, level * LW_LEVEL_PASSES + kind, done);
        const lw_u32 dealt = (unit - sampled) * LW_DEALING_WARPS + lw_warp();
        if (lw_agreed(unit >= units)) return done;
        if (kind == LW_PASS_SUM)
            lw_sum_part(env, bench, unit);
        else if (kind == LW_PASS_SPLIT)
            lw_split(env, bench, level, unit);
        else if (lw_agreed(unit < sampled))
            lw_fit_scale(env, bench, kind == LW_PASS_START ? 0 : unit + 1);
        else if (lw_agreed(lw_warp() < LW_DEALING_WARPS && dealt < lw_ledger_of(env)->levels[level + 1].buckets))
            lw_deal(env, level + 1, dealt);
    }
}

LW_DEVICE void lw_run_passes(lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 pass, lw_u32 end) {
    LW_NO_UNROLL
    for (; pass < end; pass++) {
        const lw_u32 level = pass ? (pass - 1) / LW_LEVEL_PASSES : 0, kind = pass - level * LW_LEVEL_PASSES,
                     units = lw_units_of(env, level, kind);
        if (lw_agreed(!units) && kind == LW_PASS_WORK) return;
        if (lw_agreed(!units)) continue;
        const lw_u32 done =
            kind == LW_PASS_WORK ? lw_work(env, bench, level, units) : lw_plan(env, bench, level, kind, units);
        if (pass + 1 < end) lw_await_pass(env, pass, done, units);
    }
}

/* Keys of one digit keep this scale. */
LW_DEVICE void lw_clear_ledger(LW_GLOBAL lw_ledger *ledger) {
    LW_EACH_SHARE(k, sizeof *ledger / sizeof(lw_u32))((LW_GLOBAL lw_u32 *)ledger)[k] = 0;
    lw_sync();
    if (lw_thread() == 0) ledger->root = lw_even_scale(0, LW_DIGITS - 1, LW_DIGITS);
}

/* The start is a launch of one block. */
LW_ENTRY(LW_RESIDENT_BOUND) {
    lw_env env;
    LW_ENTER(env);
    lw_note_registers();
    lw_await_earlier_kernels();
    LW_LOCAL lw_bench *bench = (LW_LOCAL lw_bench *)env.shared;
    const lw_u32 pass = (lw_u32)lw_word(&env, LW_PASS_WORD);
    if (pass == LW_PASS_START) {
        lw_clear_ledger(lw_ledger_of(&env));
    } else if (lw_is_left_to_rival(&env)) {
        lw_clear_census(&env);
        return;
    } else if (LW_HAS_OFFSETS && lw_agreed(lw_ledger_of(&env)->is_spoiled)) {
        return;
    }
    lw_run_passes(&env, bench, pass, pass == LW_PASS_START ? LW_PASS_WORK : (lw_u32)lw_word(&env, LW_END_PASS_WORD));
    if (pass == LW_PASS_START && !LW_IS_SEGMENTED) lw_add_root(&env, bench, 0, lw_item_count(&env));
    lw_report_fault(&env);
}
