/* How a block puts out each kind of result. lw_prepare_results does what needs no earlier tile, while those finish, and
 * lw_put_results does the rest. Only the first warp has `prefix`. */
#ifndef LW_ALGORITHMS_SWEEP_KERNEL_RESULTS_H
#define LW_ALGORITHMS_SWEEP_KERNEL_RESULTS_H

#include "algorithms/sweep/kernel/mark.h"
#include "algorithms/sweep/kernel/prefix.h"
#include "algorithms/sweep/kernel/walk.h"

/* What a thread knows once its tile has a total. */
typedef struct {
    lw_tile tile;
    lw_rooms rooms;
    lw_span part, run;
    lw_bool has_items;     /* they have arrived */
    lw_state own, through; /* of its run; from its warp's first run through that */
    lw_parts parts;
} lw_work;

LW_DEVICE void lw_finish_runs(lw_env *env, LW_LOCAL lw_notes *notes, const lw_work *work, lw_prefix prefix) {
    lw_share_prefixes(env, notes, prefix, work->parts);
    lw_finish_run(env, work->tile, work->rooms, work->run, work->own,
                  lw_before_run(env, notes, work->run, work->through));
    lw_sync_warp();
}

#if LW_SCANS(LW_KIND)

LW_DEVICE void lw_prepare_results(lw_env *env, LW_LOCAL lw_notes *notes, const lw_work *work) {}

LW_DEVICE void lw_put_results(lw_env *env, LW_LOCAL lw_notes *notes, const lw_work *work, lw_prefix prefix) {
    const lw_span part = work->part;
    lw_finish_runs(env, notes, work, prefix);
    if (!part.count) return;
    LW_LOCAL char *results =
        work->rooms.results + lw_place_of(work->rooms, part.begin, part.count) * sizeof(lw_result_item);
    LW_DRAIN(output, lw_result_item, results, lw_first_index(env, work->tile, part), part.count);
}

#elif LW_KIND == LW_SEGMENT_TOTALS

/* Of the tile's items up to a segment's end. */
LW_DEVICE lw_accumulator lw_total_before(LW_LOCAL lw_notes *notes, const lw_work *work, lw_u64 end) {
    const lw_u32 position = (lw_u32)(end - work->tile.first);
    const LW_LOCAL lw_accumulator *results = (LW_LOCAL lw_accumulator *)work->rooms.results;
    return *(position < work->tile.count ? results + position : &notes->before[LW_WARPS].state.value);
}

LW_DEVICE void lw_prepare_results(lw_env *env, LW_LOCAL lw_notes *notes, const lw_work *work) {
    lw_finish_runs(env, notes, work, lw_no_prefix());
    lw_sync();
    const lw_range ends = work->tile.ends;
    LW_EACH_SEGMENT(ends.begin + (work->tile.from < work->tile.ticket.tile), ends.end, segment, bounds,
                    lw_finish_segment(env, segment, bounds, lw_total_before(notes, work, bounds.end)))
}

/* Only the first segment can have started earlier. */
LW_DEVICE void lw_put_results(lw_env *env, LW_LOCAL lw_notes *notes, const lw_work *work, lw_prefix prefix) {
    if (lw_thread() > 0 || work->tile.from == work->tile.ticket.tile) return;
    const lw_range bounds = lw_bounds(env, work->tile.ends.begin);
    const lw_u64 end = bounds.end - work->tile.first;
    /* Only bad offsets leave it without a total. */
    if (!end || end > work->tile.count || !lw_unless_void(prefix).exists) return;
    if (end < work->tile.count && !(work->rooms.marks[end / LW_GROUP] >> end % LW_GROUP & 1)) return;
    lw_finish_segment(env, work->tile.ends.begin, bounds,
                      LW_OPERATOR(env, prefix.state.value, lw_total_before(notes, work, bounds.end)));
}

LW_DEVICE void lw_put_short_segment(lw_env *env, LW_LOCAL lw_notes *notes, lw_tile tile, lw_rooms rooms, lw_u64 segment,
                                    lw_range bounds) {
    /* Bad offsets fail this test too, and are reported with the marks. */
    const lw_u64 begin = bounds.begin - tile.first, length = bounds.end - bounds.begin;
    if (begin > tile.count || length > lw_lesser(LW_SHORT_ITEMS, tile.count - begin)) {
        lw_atomic_or(&notes->has_long_segment, 1);
        return;
    }
    const LW_LOCAL lw_input_item *items = (LW_LOCAL lw_input_item *)rooms.input + (lw_u32)begin;
    lw_accumulator total = {0};
    if (length) lw_advance(env, &total, false, true, lw_operand(env, items[0], (lw_i64)bounds.begin));
    LW_NO_UNROLL
    for (lw_u32 k = 1; k < (lw_u32)length; k++)
        lw_advance(env, &total, true, false, lw_operand(env, items[k], (lw_i64)bounds.begin + k));
    lw_finish_segment(env, segment, bounds, total);
}

/* Where segments are very short, a thread for each is quicker than marks. Returns false if the tile turns out to need
 * them.
 */
LW_DEVICE lw_bool lw_put_short_segments(lw_env *env, LW_LOCAL lw_notes *notes, lw_work *work) {
    const lw_tile tile = work->tile;
    const lw_rooms rooms = work->rooms;
    if (!tile.is_closed || tile.count > (tile.ends.end - tile.ends.begin) * LW_SHORT_MEAN_ITEMS) return false;
    lw_prefetch_bounds(env, tile.ends);
    lw_await_part(env, tile, rooms, work->part);
    work->has_items = true;
    lw_sync();
    LW_EACH_SEGMENT(tile.ends.begin, tile.ends.end, segment, bounds,
                    lw_put_short_segment(env, notes, tile, rooms, segment, bounds))
    lw_sync();
    return !notes->has_long_segment;
}

#elif LW_COMPACTS(LW_KIND)

LW_DEVICE void lw_prepare_results(lw_env *env, LW_LOCAL lw_notes *notes, const lw_work *work) {
    const lw_rooms rooms = work->rooms;
#if LW_KIND == LW_RUN_TOTALS
    lw_compact(rooms, work->part, rooms.keys, rooms.keys, sizeof(lw_key_item), true);
    lw_finish_runs(env, notes, work, lw_no_prefix());
#else
    if (LW_REST_ROOM) lw_compact(rooms, work->part, rooms.rest, rooms.input, sizeof(lw_input_item), false);
#endif
    lw_compact(rooms, work->part, rooms.results, rooms.results, sizeof(lw_result_item), true);
}

/* Returns the marks before the warp's part. */
LW_DEVICE lw_u64 lw_take_prefix(lw_env *env, LW_LOCAL lw_notes *notes, const lw_work *work, lw_prefix prefix) {
#if LW_KIND == LW_RUN_TOTALS
    if (lw_thread() == 0) notes->earlier_tiles = prefix;
    lw_sync();
    prefix = notes->earlier_tiles;
    const lw_u64 in_tile = notes->before[lw_warp()].state.marks;
    /* The tile's first head ends a run that earlier tiles have a part of, or all. */
    LW_LOCAL lw_accumulator *first = (LW_LOCAL lw_accumulator *)work->rooms.results + work->part.begin;
    if (lw_lane() == 0 && prefix.exists && !in_tile && work->part.count && notes->parts[lw_warp()].marks) {
        /* A struct that is passed straight from shared memory can send NVIDIA's OpenCL compiler into an endless loop.
         */
        const lw_accumulator earlier = prefix.state.value, own = *first;
        lw_accumulator total = earlier;
        if (!(work->rooms.marks[0] & 1)) total = LW_OPERATOR(env, earlier, own);
        *first = total;
    }
    lw_sync_warp();
    return prefix.state.marks + in_tile;
#else
    lw_share_prefixes(env, notes, prefix, work->parts);
    return notes->before[lw_warp()].state.marks;
#endif
}

LW_DEVICE void lw_put_results(lw_env *env, LW_LOCAL lw_notes *notes, const lw_work *work, lw_prefix prefix) {
    const lw_rooms rooms = work->rooms;
    const lw_span part = work->part;
    const lw_u64 marks_before = lw_take_prefix(env, notes, work, prefix);
    if (!part.count) return;
    const lw_u32 marks = (lw_u32)notes->parts[lw_warp()].marks, is_of_runs = LW_KIND == LW_RUN_TOTALS;
    const lw_share output = lw_output_share(env, marks_before, marks);
    LW_DRAIN(output, lw_result_item, rooms.results + (part.begin + output.skipped) * sizeof(lw_result_item),
             output.first, output.count);
    if (!is_of_runs && !LW_REST_ROOM) return;
    const lw_share side = lw_side_share(env, work->tile.first + part.begin, part.count, marks_before, marks);
    LW_DRAIN(side, lw_side_item, (is_of_runs ? rooms.keys : rooms.rest) + part.begin * sizeof(lw_side_item), side.first,
             side.count);
}

#else
#define lw_prepare_results(env, notes, work) ((void)0)
#define lw_put_results(env, notes, work, prefix) ((void)0)
#endif

#endif
