/* Which items and segments a tile has, and the results that are not an item's.
 *
 * With segments, the items and the segments' ends are merged into one list, and that is cut evenly, so any mix of
 * lengths gives even work. A cut then moves back: to its segment's start if that is within reach, or else to a multiple
 * of LW_SNAP. So a tile has the last item of each segment that ends in it. Bad offsets are clamped here, and reported
 * by lw_check_bounds. */
#ifndef LW_ALGORITHMS_SWEEP_KERNEL_TILE_H
#define LW_ALGORITHMS_SWEEP_KERNEL_TILE_H

#include "algorithms/sweep/kernel/board.h"

typedef struct {
    lw_ticket ticket;
    lw_u64 first;
    lw_u32 count;
    lw_u32 from;       /* the first tile that this one's results depend on */
    lw_range ends;     /* the segments that end here */
    lw_bool is_closed; /* it shares no segment with another tile */
} lw_tile;

LW_DEVICE lw_u64 lw_lesser(lw_u64 a, lw_u64 b) { return a < b ? a : b; }
LW_DEVICE lw_bool lw_is_last(const lw_env *env, lw_ticket ticket) { return ticket.tile == lw_tiles(env) - 1; }
LW_DEVICE lw_bool lw_only_sums(const lw_env *env) {
    return LW_KIND == LW_TOTAL || (LW_IS_PARTITION && lw_pass(env) == LW_PASS_COUNT);
}

#if !LW_HAS_BOUNDS(LW_MARKS)

LW_DEVICE lw_tile lw_tile_of(const lw_env *env, lw_ticket ticket, lw_u32 capacity) {
    lw_tile tile = {ticket, (lw_u64)ticket.tile * capacity, 0, 0, {0, 0}, false};
    tile.count = (lw_u32)lw_lesser(capacity, lw_word(env, LW_COUNT_WORD) - tile.first);
    if (lw_only_sums(env) && !lw_is_last(env, ticket)) tile.from = ticket.tile;
    if (LW_KIND == LW_NEIGHBOURS && ticket.tile) tile.from = ticket.tile - 1;
    return tile;
}

#else

LW_DEVICE lw_u64 lw_segments(const lw_env *env) { return lw_word(env, LW_SEGMENTS_WORD); }

/* In the sweep's order. A negative offset is a huge one. */
LW_DEVICE lw_u64 lw_offset(lw_env *env, lw_u64 k) {
#if LW_MARKS == LW_BY_ROWS
    return k * lw_word(env, LW_ROW_LENGTH_WORD);
#elif LW_IS_REVERSED
    return lw_word(env, LW_COUNT_WORD) - (lw_u64)LW_OFFSET(env, (lw_i64)(lw_segments(env) - k), 0);
#else
    return (lw_u64)LW_OFFSET(env, (lw_i64)k, 0);
#endif
}

LW_DEVICE lw_range lw_bounds(lw_env *env, lw_u64 segment) {
    const lw_range bounds = {lw_offset(env, segment), lw_offset(env, segment + 1)};
    return bounds;
}

LW_DEVICE lw_bool lw_are_sound(const lw_env *env, lw_range bounds) {
    return LW_MARKS == LW_BY_ROWS || ((bounds.begin <= bounds.end) & (bounds.end <= lw_word(env, LW_COUNT_WORD)));
}

LW_DEVICE void lw_check_bounds(const lw_env *env, lw_u64 segment, lw_range bounds) {
    if (lw_are_sound(env, bounds)) return;
    lw_raise_fault(env, LW_BAD_OFFSETS, LW_IS_REVERSED && lw_segments(env) ? lw_segments(env) - 1 - segment : segment);
}

/* The items that segments cover. */
LW_DEVICE lw_range lw_covered(lw_env *env) {
    lw_range covered = {lw_offset(env, 0), lw_offset(env, lw_segments(env))};
    if (!lw_segments(env)) lw_check_bounds(env, 0, covered);
    covered.end = lw_lesser(covered.end, lw_word(env, LW_COUNT_WORD));
    covered.begin = lw_lesser(covered.begin, covered.end);
    return covered;
}

/* A warp searches together, with a probe for each lane. */
#if LW_IS_SERIAL
#define LW_PROBES 1
#define LW_OWN_PROBE 0
#define LW_PROBES_THAT(hold) (hold)
#else
#define LW_PROBES LW_WARP_SIZE
#define LW_OWN_PROBE lw_lane()
#define LW_PROBES_THAT(hold) lw_count_bits(lw_ballot(hold, LW_WARP_SIZE))
#endif

/* `place` is in the merged list, which starts at the first covered item. */
LW_DEVICE lw_bool lw_ends_earlier(lw_env *env, lw_u64 segment, lw_u64 place) {
    return lw_offset(env, segment + 1) + segment < place;
}

/* How many segments do, where `place` is a tile's. */
LW_DEVICE lw_u64 lw_ends_before(lw_env *env, lw_u32 tile, lw_u64 place) {
    lw_u64 low = 0, high = lw_segments(env);
    if (LW_MARKS == LW_BY_ROWS) return lw_lesser(high, place / (lw_word(env, LW_ROW_LENGTH_WORD) + 1));
    /* Where lengths are even, one look round a guess saves several trips to memory. */
    if (!LW_IS_SERIAL && high > LW_PROBES) {
        const lw_u64 guess = tile * lw_word(env, LW_MEAN_ENDS_WORD) >> LW_MEAN_FRACTION_BITS;
        const lw_u64 start = lw_lesser(guess - lw_lesser(guess, LW_PROBES / 2), high - LW_PROBES);
        const lw_u32 before = LW_PROBES_THAT(lw_ends_earlier(env, start + LW_OWN_PROBE, place));
        if (before > 0 && before < LW_PROBES) return start + before;
    }
    while (low < high) {
        const lw_u64 step = (high - low + LW_PROBES) / (LW_PROBES + 1), probe = low + (LW_OWN_PROBE + 1) * step - 1;
        const lw_bool is_before = probe < high && lw_ends_earlier(env, probe, place);
        const lw_u32 before = LW_PROBES_THAT(is_before);
        if (before < LW_PROBES) high = lw_lesser(high, low + (before + 1) * step - 1);
        low += before * step;
    }
    return low;
}

typedef struct {
    lw_u64 item, segment;
    lw_u32 from; /* the tile where that segment starts, or one before; the cut's own if it starts at the cut */
} lw_cut;

/* Where a tile starts. */
LW_DEVICE lw_cut lw_find_cut(lw_env *env, lw_range covered, lw_u32 tile, lw_u32 capacity) {
    const lw_u32 reach = (lw_u32)lw_word(env, LW_REACH_WORD), stride = capacity - reach;
    const lw_u64 place = covered.begin + (lw_u64)tile * stride;
    lw_cut cut = {covered.end, lw_segments(env), tile};
    if (lw_tile_rows(env)) {
        cut.segment = lw_lesser(cut.segment, tile * lw_tile_rows(env));
        cut.item = lw_offset(env, cut.segment);
        return cut;
    }
    if (tile < lw_tiles(env)) cut.segment = tile ? lw_ends_before(env, tile, place) : 0;
    if (cut.segment == lw_segments(env)) return cut;
    const lw_u64 start = lw_offset(env, cut.segment), item = place - cut.segment;
    cut.item = lw_lesser(item - start <= reach ? start : (item - 1) / LW_SNAP * LW_SNAP, covered.end);
    if (cut.item != start && tile)
        cut.from = (lw_u32)lw_lesser(tile - 1, (start - covered.begin + cut.segment) / stride);
    return cut;
}

LW_DEVICE lw_tile lw_tile_between(lw_ticket ticket, lw_cut begin, lw_cut end, lw_u32 capacity) {
    lw_tile tile = {ticket,
                    begin.item,
                    0,
                    begin.from,
                    {begin.segment, end.segment},
                    begin.from == ticket.tile && end.from > ticket.tile};
    if (begin.item < end.item) tile.count = (lw_u32)lw_lesser(end.item - begin.item, capacity);
    if (LW_KIND == LW_SEGMENT_TOTALS && begin.segment >= end.segment) tile.from = ticket.tile;
    if (LW_KIND == LW_NEIGHBOURS && tile.from < ticket.tile) tile.from = ticket.tile - 1;
    return tile;
}

/* One past the segments that may start in a tile. Over all tiles these are all segments, whatever the offsets. */
LW_DEVICE lw_u64 lw_starts_end(const lw_env *env, lw_tile tile) {
    return lw_lesser(tile.ends.end + 1, lw_segments(env));
}

#endif

#if LW_KIND == LW_SEGMENT_TOTALS
/* `total` is unset for an empty segment. */
LW_DEVICE void lw_finish_segment(lw_env *env, lw_u64 segment, lw_range bounds, lw_accumulator total) {
#if defined(LW_EMPTY)
    if (bounds.begin == bounds.end) total = LW_EMPTY(env);
#else
    if (bounds.begin == bounds.end) lw_raise_fault(env, LW_EMPTY_SEGMENT, segment);
#endif
#if LW_MEASURE == LW_AS_ITEM_AND_PLACE
    total.place -= bounds.begin;
#endif
    lw_output_put(env, segment, total);
}
#endif

#if LW_COMPACTS(LW_KIND)
/* Where the side's results start, after `marks` of the first `items`. */
LW_DEVICE lw_u64 lw_side_place(const lw_env *env, lw_u64 items, lw_u64 marks) {
    if (LW_KIND == LW_RUN_TOTALS) return marks;
    return items - marks + (LW_IS_PARTITION ? lw_board(env)[LW_BOARD_HITS] : 0);
}

/* After `skipped` results of a room, `count` go to an output from index `first` on. */
typedef struct {
    lw_u64 first;
    lw_u32 skipped, count;
} lw_share;

/* Leaves out what does not fit in the output that has this word for its count. */
LW_DEVICE lw_share lw_fitting(const lw_env *env, int count_word, lw_u64 first, lw_u32 skipped, lw_u32 count) {
    const lw_u64 room = lw_word(env, count_word);
    const lw_share share = {first, skipped, first < room ? (lw_u32)lw_lesser(count - skipped, room - first) : 0};
    return share;
}

/* Of items that have `marks`. A head has the total of the run before it, and the very first has none. */
LW_DEVICE lw_share lw_output_share(const lw_env *env, lw_u64 marks_before, lw_u32 marks) {
    const lw_u32 is_of_runs = LW_KIND == LW_RUN_TOTALS, skipped = is_of_runs && marks && !marks_before;
    return lw_fitting(env, LW_OUTPUT_COUNT_WORD, marks_before + skipped - is_of_runs, skipped, marks);
}

LW_DEVICE lw_share lw_side_share(const lw_env *env, lw_u64 first, lw_u32 count, lw_u64 marks_before, lw_u32 marks) {
    return lw_fitting(env, LW_SIDE_COUNT_WORD, lw_side_place(env, first, marks_before), 0,
                      LW_KIND == LW_RUN_TOTALS ? marks : count - marks);
}
#endif

/* For one thread of the last tile. */
LW_DEVICE void lw_finish_sweep(lw_env *env, lw_state all) {
#if LW_KIND == LW_TOTAL
    lw_output_put(env, 0, all.value);
#elif LW_COMPACTS(LW_KIND)
    if (lw_only_sums(env)) {
        lw_board(env)[LW_BOARD_HITS] = all.marks;
        return;
    }
    const lw_u64 side = lw_side_place(env, lw_word(env, LW_COUNT_WORD), all.marks);
    if (all.marks > lw_word(env, LW_OUTPUT_COUNT_WORD)) lw_raise_fault(env, LW_OUTPUT_FULL, all.marks);
    if (side > lw_word(env, LW_SIDE_COUNT_WORD))
        lw_raise_fault(env, LW_KIND == LW_SELECTION ? LW_REST_FULL : LW_OUTPUT_FULL, side);
#if LW_KIND == LW_RUN_TOTALS
    if (all.marks && all.marks <= lw_word(env, LW_OUTPUT_COUNT_WORD)) lw_output_put(env, all.marks - 1, all.value);
#endif
    lw_count_put(env, 0, all.marks);
#endif
}

#endif
