/* A small call gives each segment a block, which reads it straight from memory. That saves the search of the offsets,
 * the marks and the look-back. */
#ifndef LW_ALGORITHMS_SWEEP_KERNEL_SEGMENT_H
#define LW_ALGORITHMS_SWEEP_KERNEL_SEGMENT_H

#include "algorithms/sweep/kernel/prefix.h"

#if LW_MARKS == LW_BY_OFFSETS
/* A thread's items are consecutive, unless they may change places. */
enum { LW_RUN_STEP = LW_INTERLEAVES ? LW_THREADS : 1 };

LW_DEVICE lw_accumulator lw_take_item(lw_env *env, lw_u64 position, lw_accumulator *running, lw_bool has_left,
                                      lw_bool is_head) {
    const lw_i64 i = lw_index_of(env, position, 1);
    return lw_advance(env, running, has_left, is_head, lw_operand(env, lw_input_at(env, i), i));
}

LW_DEVICE lw_state lw_total_in_memory(lw_env *env, lw_u64 first, lw_span run) {
    lw_state total = {0};
    if (run.count) lw_take_item(env, first + run.begin, &total.value, false, run.begin == 0);
    for (lw_u32 k = 1; k < run.count; k++)
        lw_take_item(env, first + run.begin + k * LW_RUN_STEP, &total.value, true, false);
    return total;
}

LW_DEVICE void lw_scan_in_memory(lw_env *env, lw_u64 first, lw_span run, lw_prefix before) {
    LW_NO_UNROLL
    for (lw_u32 k = run.begin; k < run.begin + run.count; k++) {
        const lw_accumulator result = lw_take_item(env, first + k, &before.state.value, k > 0, k == 0);
        lw_output_put(env, (lw_u64)lw_index_of(env, first + k, 1), LW_TO_RESULT(result));
    }
}

LW_DEVICE void lw_sweep_segment(lw_env *env, LW_LOCAL lw_notes *notes, lw_u32 segment) {
    const lw_range bounds = lw_bounds(env, segment);
    lw_check_bounds(env, segment, bounds);
    if (!lw_are_sound(env, bounds)) return;
    const lw_u32 length = (lw_u32)(bounds.end - bounds.begin),
                 spacing = LW_INTERLEAVES ? 1 : (length + LW_THREADS - 1) / LW_THREADS;
    lw_tile tile = {{0}};
    tile.count = lw_op_min(length, spacing * LW_THREADS);
    lw_span run = lw_nth_span(tile, lw_thread(), spacing);
    if (LW_INTERLEAVES && run.count) run.count += (length - 1 - run.begin) / LW_THREADS;

    const lw_state through = lw_scan_runs(env, notes, run, lw_total_in_memory(env, bounds.begin, run));
    lw_parts parts = {0};
    if (lw_warp() == 0) parts = lw_scan_parts(env, notes, tile, spacing);
#if LW_KIND == LW_SEGMENT_TOTALS
    if (lw_thread() == 0) lw_finish_segment(env, segment, bounds, parts.total.value);
#else
    lw_share_prefixes(env, notes, lw_no_prefix(), parts);
    lw_scan_in_memory(env, bounds.begin, run, lw_before_run(env, notes, run, through));
#endif
}
#else
#define lw_sweep_segment(env, notes, segment) ((void)0)
#endif

#endif
