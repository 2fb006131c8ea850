/* Merges with a thread for each tile: on a CPU, on a device without independent warps, and for large items. */
#include "algorithms/merge/kernel/serial_merge.h"

LW_DEVICE void lw_split_at(lw_env *env, const lw_portion *portion, lw_place place, lw_place *split) {
    const lw_place middle = lw_run_start(portion, 1);
    LW_FIND_SPLIT_(split[0], portion->low, middle, portion->high, place,
                   lw_second_precedes(env, portion->source, lw_first_, lw_second_));
    split[1] = middle + place - split[0];
}

LW_DEVICE void lw_find_splits(lw_env *env, lw_u64 number) {
    const lw_portion portion = lw_portion_of(env, number);
    lw_splits splits;
    lw_split_at(env, &portion, portion.begin, splits.from);
    lw_split_at(env, &portion, portion.end, splits.to);
    lw_keep_splits(env, number, splits);
}

#if LW_SORTS
/* Sorted pairs come from the input, or single wide items. Runs then double until they are one, which leaves `stages`
 * moves. */
LW_DEVICE void lw_sort_part(lw_env *env, lw_place begin, lw_place end, lw_u32 stages) {
    const lw_place first_length = LW_IS_WIDE ? 1 : 2, paired = LW_IS_WIDE ? begin : end - (end - begin) % 2;
    lw_u32 moves = stages + lw_highest_bit((end - begin - 1) / first_length * 2 + 1);
    const lw_u32 target = lw_target_before(moves);
    for (lw_place i = begin; !LW_IS_WIDE && i < paired; i += 2) {
        const lw_item a = lw_load_item(env, LW_INPUT, i), b = lw_load_item(env, LW_INPUT, i + 1);
        const lw_bool is_b = LW_PRECEDES(env, b.key, a.key);
        lw_store_either(env, target, i, a, b, is_b);
        lw_store_either(env, target, i + 1, b, a, is_b);
    }
    for (lw_place i = paired; i < end; i++) lw_move_item(env, LW_INPUT, i, target, i);
    for (lw_place length = first_length; length < end - begin; length *= 2, moves--) {
        for (lw_place i = begin; i < end; i += 2 * length) {
            const lw_place middle = lw_clamp(i + length, 0, end);
            const lw_splits runs = {{i, middle}, {middle, lw_clamp(middle + length, 0, end)}};
            lw_merge_runs(env, lw_store_before(moves), lw_target_before(moves - 1), runs, i);
        }
    }
}

LW_DEVICE void lw_sort_tile(lw_env *env, lw_u64 tile) {
    const lw_segment covered = lw_covered(env, tile);
    if (covered.begin == covered.end) return;
    for (lw_segment segment = lw_segment_at(env, tile, covered.begin);; segment = lw_next_segment(env, tile, segment)) {
        const lw_bool is_within = segment.begin >= covered.begin && segment.end <= covered.end;
        lw_sort_part(env, lw_clamp(segment.begin, covered.begin, covered.end),
                     lw_clamp(segment.end, covered.begin, covered.end), is_within ? 0 : lw_stages_of(env, segment));
        if (segment.end >= covered.end) return;
    }
}
#endif

LW_STRIDED_ENTRY(range) {
    lw_env env;
    LW_ENTER_STRIDED(env);
    const lw_u64 pass = lw_word(&env, LW_PASS_WORD);
    LW_EACH_BATCH(task, range, lw_word(&env, LW_TASKS_WORD), 1) {
        if (pass == LW_PASS_PREPARE) lw_prepare(&env, task);
#if LW_SORTS
        if (pass == LW_PASS_SORT_TILES) lw_sort_tile(&env, task);
#endif
        if (pass == LW_PASS_SPLIT) lw_find_splits(&env, task);
        if (pass != LW_PASS_MERGE) continue;
        const lw_portion portion = lw_portion_of(&env, task);
        lw_merge_runs(&env, portion.source, portion.target, lw_splits_of(&env, task, &portion), portion.begin);
    }
    lw_report_fault(&env);
}
