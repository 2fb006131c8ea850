/* The sweep for GPUs: a block takes a tile, and each thread a run of consecutive items in it. */
#include "algorithms/sweep/kernel/direct.h"
#include "algorithms/sweep/kernel/results.h"
#include "algorithms/sweep/kernel/search.h"
#include "algorithms/sweep/kernel/segment.h"
#include "jit/kernel/resident.h"

/* If all blocks run at once, a ticket is needed only for its tag, and the loads need not wait for it. On a GPU that is
 * partitioned too finely for that, this relies on blocks starting in order. */
LW_DEVICE lw_bool lw_keeps_place(const lw_env *env) {
    return !LW_WAITS || lw_tile_rows(env) || lw_tiles(env) <= lw_word(env, LW_WORKERS_WORD);
}

/* Tickets come nearly in the blocks' order, so these are the block's own items or a neighbour's. */
LW_DEVICE void lw_prefetch_tile(const lw_env *env, lw_u32 capacity, lw_u32 place) {
    const lw_u64 first = (lw_u64)place * capacity;
    const lw_u32 count = (lw_u32)lw_lesser(capacity, lw_word(env, LW_COUNT_WORD) - first);
    if (lw_warp() == LW_WARPS - 1 && lw_tiles(env) > lw_word(env, LW_WORKERS_WORD))
        lw_input_prefetch(env, lw_index_of(env, first, count), count);
}

LW_DEVICE lw_tile lw_find_tile(lw_env *env, LW_LOCAL lw_notes *notes, lw_rooms rooms, lw_u32 place) {
#if LW_HAS_BOUNDS(LW_MARKS)
    const lw_range covered = lw_covered(env);
    lw_clear_marks(rooms);
    if (lw_thread() == 0) notes->has_long_segment = false;
#endif
    lw_ticket ticket = {place, 0};
    if (!lw_keeps_place(env)) {
        if (lw_thread() == 0) notes->ticket = lw_take_ticket(env, place);
        lw_sync();
        ticket = notes->ticket;
    }
#if LW_HAS_BOUNDS(LW_MARKS)
    for (lw_u32 end = lw_warp(); end < 2; end += LW_WARPS) {
        const lw_cut cut = lw_find_cut(env, covered, ticket.tile + end, rooms.capacity);
        if (lw_lane() == 0) notes->cuts[end] = cut;
    }
    lw_sync();
    return lw_tile_between(ticket, notes->cuts[0], notes->cuts[1], rooms.capacity);
#else
    return lw_tile_of(env, ticket, rooms.capacity);
#endif
}

LW_DEVICE lw_work lw_begin_work(lw_env *env, lw_tile tile, lw_rooms rooms) {
    lw_work work = {0};
    work.tile = tile;
    work.rooms = rooms;
    work.part = lw_nth_span(tile, lw_warp(), LW_WARP_SIZE * LW_GROUP * rooms.steps);
    work.run = lw_nth_span(tile, lw_thread(), LW_GROUP * rooms.steps);
    lw_start_tile(env, tile, rooms, work.part);
    return work;
}

/* The first warp gets the total. */
LW_DEVICE void lw_find_total(lw_env *env, LW_LOCAL lw_notes *notes, lw_work *work) {
#if LW_IS_DIRECT
    const lw_prefix own = lw_fold_part(env, work->tile, work->part);
    work->own = own.state;
    work->run.count = own.exists;
#else
    lw_finish_tile(env, work->tile, work->rooms, work->part, work->has_items);
    work->own = lw_run_total(env, work->tile, work->rooms, work->run);
#endif
    work->through = lw_scan_runs(env, notes, work->run, work->own);
    if (lw_warp() == 0) work->parts = lw_scan_parts(env, notes, work->tile, LW_GROUP * work->rooms.steps);
}

#if LW_STOPS_EARLY
LW_DEVICE void lw_sweep(lw_env *env, LW_LOCAL lw_notes *notes, lw_u32 place) {
    const lw_rooms rooms = lw_find_rooms(env);
    for (lw_ticket ticket = {place, 0}; ticket.tile < lw_tiles(env); ticket = notes->ticket) {
        lw_work work = lw_begin_work(env, lw_tile_of(env, ticket, rooms.capacity), rooms);
        lw_find_total(env, notes, &work);
        if (lw_thread() == 0 && lw_tiles(env) == 1) lw_finish_sweep(env, work.parts.total);
        if (lw_tiles(env) == 1) return;
        if (lw_thread() == 0) lw_report_total(env, work.parts.total);
        if (lw_keeps_place(env)) break;
        if (lw_thread() == 0) notes->ticket = lw_next_to_search(env, rooms.capacity);
        lw_sync();
    }
    if (lw_thread() == 0) lw_leave_search(env, lw_grid_size(0));
}
#else
/* Where no tile overwrites the input, the item before a tile is all that its differences need. */
LW_DEVICE lw_prefix lw_neighbour_before(lw_env *env, lw_tile tile) {
    lw_prefix before = lw_no_prefix();
#if LW_KIND == LW_NEIGHBOURS && !LW_IS_MARKED
    before.exists = lw_tile_rows(env) && tile.first;
    if (before.exists) before.state.value = lw_operand(env, lw_input_at(env, lw_index_of(env, tile.first - 1, 1)), 0);
#endif
    return before;
}

LW_DEVICE void lw_sweep(lw_env *env, LW_LOCAL lw_notes *notes, lw_u32 place) {
    const lw_rooms rooms = lw_find_rooms(env);
    if (LW_PREFETCHES_TILE) lw_prefetch_tile(env, rooms.capacity, place);
    lw_work work = lw_begin_work(env, lw_find_tile(env, notes, rooms, place), rooms);
    if (LW_WAITS && lw_keeps_place(env) && lw_thread() == LW_THREADS - 1) notes->ticket = lw_take_ticket(env, place);
    lw_prefix prefix = lw_neighbour_before(env, work.tile);
    lw_bool has_results = !lw_only_sums(env);
#if LW_KIND == LW_SEGMENT_TOTALS
    has_results = work.tile.ends.begin < work.tile.ends.end;
    if (has_results && lw_pass(env) == LW_PASS_FINISH && lw_put_short_segments(env, notes, &work)) {
        has_results = false;
        work.parts.total = lw_empty_state(env);
    } else
#endif
        lw_find_total(env, notes, &work);

    if (LW_WAITS) work.tile.ticket.tag = notes->ticket.tag;
    if (!lw_publish_tile(env, work.tile.ticket, work.parts.total, lw_thread() == 0)) return;
    if (has_results) lw_prepare_results(env, notes, &work);
    if (!prefix.exists) prefix = lw_look_back(env, notes, work.tile, work.parts.total);
    if (lw_thread() == 0 && lw_is_last(env, work.tile.ticket))
        lw_finish_sweep(env, lw_after(env, prefix, work.parts.total));
    if (has_results) lw_put_results(env, notes, &work, prefix);
}
#endif

LW_ENTRY(LW_RESIDENT_BOUND) {
    LW_SHARED lw_notes notes;
    lw_env env;
    LW_ENTER(env);
    const lw_u64 first = lw_word(&env, LW_FIRST_BLOCK_WORD);
    if (!LW_WAITS && lw_pass(&env) >= LW_PASS_FIRST_LEVEL)
        lw_build_parent(&env, first + (lw_u64)lw_block_index(0) * LW_THREADS + lw_thread());
    else if (LW_MARKS == LW_BY_OFFSETS && !lw_word(&env, LW_STEPS_WORD))
        lw_sweep_segment(&env, &notes, (lw_u32)first + lw_block_index(0));
    else
        lw_sweep(&env, &notes, (lw_u32)first + lw_block_index(0));
    lw_report_fault(&env);
}
