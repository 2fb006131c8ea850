/* A thread's walk along its run: the consecutive items that it has in the rooms. */
#ifndef LW_ALGORITHMS_SWEEP_KERNEL_WALK_H
#define LW_ALGORITHMS_SWEEP_KERNEL_WALK_H

#include "algorithms/sweep/kernel/rooms.h"

#if LW_FOLDS
/* Takes in LW_GROUP items, or one. */
LW_DEVICE void lw_walk_items(lw_env *env, lw_tile tile, lw_rooms rooms, lw_u32 position, lw_u32 count,
                             lw_accumulator *running, lw_bool has_left, lw_bool keeps_results) {
    LW_GROUP_OF(lw_input_item, items);
    LW_GROUP_OF(lw_result_item, results);
    if (LW_INPUT_ROOM) lw_load_items(items, rooms, rooms.input, sizeof(lw_input_item), position, count);
    const lw_u32 heads = LW_IS_MARKED ? rooms.marks[position / LW_GROUP] >> (count == 1 ? position % LW_GROUP : 0)
                                      : !has_left && tile.first + position == 0;
    LW_EACH_ITEM_(count) {
        lw_input_item item;
        lw_get_item(&item, sizeof item, items, lw_slot_of(lw_k_, count));
        const lw_i64 i = lw_index_of(env, tile.first + position + lw_k_, 1);
        const lw_accumulator operand = lw_operand(env, LW_INPUT_ROOM ? item : lw_input_at(env, i), i);
        const lw_result_item result =
            LW_TO_RESULT(lw_advance(env, running, has_left || lw_k_ > 0, heads >> lw_k_ & 1, operand));
        if (keeps_results) lw_put_item(&result, sizeof result, results, lw_slot_of(lw_k_, count));
    }
    if (keeps_results && (heads || !LW_ENDS_AT_HEADS))
        lw_store_packed(rooms.results + lw_place_of(rooms, position, count) * sizeof(lw_result_item), results,
                        count * sizeof(lw_result_item), 0);
}

LW_DEVICE lw_accumulator lw_walk(lw_env *env, lw_tile tile, lw_rooms rooms, lw_span run, lw_prefix before,
                                 lw_bool keeps_results) {
    const lw_u32 end = run.begin + run.count;
    lw_u32 position = run.begin;
    LW_NO_UNROLL
    for (; position + LW_GROUP <= end; position += LW_GROUP, before.exists = true)
        lw_walk_items(env, tile, rooms, position, LW_GROUP, &before.state.value, before.exists, keeps_results);
    LW_NO_UNROLL
    for (; LW_GROUP > 1 && position < end; position++, before.exists = true)
        lw_walk_items(env, tile, rooms, position, 1, &before.state.value, before.exists, keeps_results);
    return before.state.value;
}
#endif

/* For the totals of segments and runs, this also leaves the results, of which the first lacks what came before. */
LW_DEVICE lw_state lw_run_total(lw_env *env, lw_tile tile, lw_rooms rooms, lw_span run) {
    lw_state total = {0};
#if LW_KIND == LW_NEIGHBOURS
    const lw_u32 last = lw_place_of(rooms, run.begin + run.count - 1, 1);
    if (run.count) total.value = lw_operand(env, ((LW_LOCAL lw_input_item *)rooms.input)[last], 0);
#elif LW_FOLDS
    total.value = lw_walk(env, tile, rooms, run, lw_no_prefix(), LW_ENDS_AT_HEADS);
#endif
#if LW_IS_MARKED
    const LW_LOCAL lw_marks *marks = rooms.marks + lw_thread() * rooms.steps;
    LW_NO_UNROLL
    for (lw_u32 step = 0; step < rooms.steps; step++)
        total.marks = LW_COMPACTS(LW_KIND) ? total.marks + lw_count_bits(marks[step]) : total.marks | marks[step];
#endif
    return total;
}

/* Leaves the run's results in their room. */
LW_DEVICE void lw_finish_run(lw_env *env, lw_tile tile, lw_rooms rooms, lw_span run, lw_state total, lw_prefix before) {
#if LW_SCANS(LW_KIND)
    lw_walk(env, tile, rooms, run, before, true);
#elif LW_ENDS_AT_HEADS
    if (!total.marks || !before.exists) return;
    lw_u32 group = lw_thread() * rooms.steps;
    while (!rooms.marks[group]) group++;
    const lw_u32 head = group * LW_GROUP + lw_lowest_bit(rooms.marks[group]);
    LW_LOCAL lw_accumulator *result = (LW_LOCAL lw_accumulator *)rooms.results + head;
    if (head > run.begin) before.state.value = LW_OPERATOR(env, before.state.value, *result);
    *result = before.state.value;
#endif
}

#endif
