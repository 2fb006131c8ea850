/* One thread's loops over the items of a tile, written so that a CPU's compiler vectorises them. */
#ifndef LW_ALGORITHMS_SWEEP_KERNEL_SERIAL_ITEMS_H
#define LW_ALGORITHMS_SWEEP_KERNEL_SERIAL_ITEMS_H

#include "algorithms/sweep/kernel/tile.h"

/* A view is computed once, into a room, if its items are needed twice. */
#define LW_KEEPS_INPUT (LW_KIND == LW_SELECTION ? !lw_input_word : LW_SCANS(LW_KIND) && LW_INPUT_IS_COMPUTED)
#define LW_KEEPS_KEYS (LW_HAS_KEYS && !lw_keys_word)
#define LW_KEEPS_MARKS (LW_IS_MARKED && LW_KIND != LW_SEGMENT_TOTALS)
#define LW_HAS_SIDE (LW_REST_ROOM || LW_KIND == LW_RUN_TOTALS)

enum {
    LW_CAPACITY = LW_GROUP,
    LW_BATCH_SHARE = LW_CAPACITY / (LW_TILE_BYTES / LW_BATCH_BYTES),
    LW_BATCH = LW_BATCH_SHARE ? LW_BATCH_SHARE : 1
};

/* Results that move have spare places, for stores that need no branch. */
#define LW_SPARE(type) (1 + 64 * LW_IS_LOOP / sizeof(type))
typedef struct __attribute__((aligned(64))) {
    lw_result_item results[LW_COMPACTS(LW_KIND) ? LW_CAPACITY + LW_SPARE(lw_result_item) : LW_BATCH];
    lw_u8 marks[LW_KEEPS_MARKS ? LW_CAPACITY : 1];
    lw_input_item input[LW_KEEPS_INPUT ? LW_CAPACITY : 1];
    lw_key_item keys[LW_KEEPS_KEYS ? LW_CAPACITY : 1];
    lw_side_item side[LW_HAS_SIDE ? LW_CAPACITY + LW_SPARE(lw_side_item) : 1];
} lw_rooms;

/* These take a position within `tile`. */
#define LW_INDEX(position) lw_index_of(env, tile.first + (position), 1)
#define LW_INPUT(position) (LW_KEEPS_INPUT ? rooms->input[position] : lw_input_at(env, LW_INDEX(position)))
#define LW_OPERAND(position) lw_operand(env, LW_INPUT(position), LW_INDEX(position))
#if LW_HAS_KEYS
#define LW_KEY(position) (LW_KEEPS_KEYS ? rooms->keys[position] : lw_keys_at(env, LW_INDEX(position)))
#else
#define LW_KEY LW_INPUT
#endif

LW_DEVICE void lw_prefetch_items(const lw_env *env, lw_u64 position, lw_u32 count) {
#if LW_IS_LOOP
    lw_input_prefetch(env, lw_index_of(env, position, count), count);
#if LW_HAS_KEYS
    lw_keys_prefetch(env, lw_index_of(env, position, count), count);
#endif
#endif
}

/* A scan has fetched its tile while it finished the one before. */
LW_DEVICE void lw_prefetch_ahead(const lw_env *env, lw_u64 position, lw_u32 count) {
    if (!LW_SCANS(LW_KIND)) lw_prefetch_items(env, position + LW_PREFETCH_BYTES / sizeof(lw_input_item), count);
}

LW_DEVICE void lw_fill_rooms(lw_env *env, lw_tile tile, lw_rooms *rooms) {
    for (lw_u64 p = 0; LW_KEEPS_INPUT && p < tile.count; p++) rooms->input[p] = lw_input_at(env, LW_INDEX(p));
    for (lw_u64 p = 0; LW_KEEPS_KEYS && p < tile.count; p++) rooms->keys[p] = lw_key_at(env, LW_INDEX(p));
}

/* By keys or by the predicate. */
LW_DEVICE void lw_mark_items(lw_env *env, lw_tile tile, lw_rooms *rooms, lw_u64 begin, lw_u64 end) {
#if LW_MARKS == LW_BY_KEYS
    if (begin == 0 && end > 0)
        rooms->marks[begin++] = !tile.first || !LW_EQUAL(env, lw_key_at(env, LW_INDEX(-1)), LW_KEY(0));
    for (lw_u64 p = begin; p < end; p++) rooms->marks[p] = !LW_EQUAL(env, LW_KEY(p - 1), LW_KEY(p));
#elif LW_MARKS == LW_BY_PREDICATE
    for (lw_u64 p = begin; p < end; p++) rooms->marks[p] = LW_PREDICATE(env, LW_KEY(p), LW_INDEX(p));
#endif
}

LW_DEVICE void lw_mark_tile(lw_env *env, lw_tile tile, lw_rooms *rooms) {
#if LW_HAS_BOUNDS(LW_MARKS)
    for (lw_u64 p = 0; LW_KEEPS_MARKS && p < tile.count; p++) rooms->marks[p] = false;
    for (lw_u64 segment = tile.ends.begin; segment < lw_starts_end(env, tile); segment++) {
        const lw_range bounds = lw_bounds(env, segment);
        lw_check_bounds(env, segment, bounds);
        if (LW_KEEPS_MARKS && bounds.begin - tile.first < tile.count) rooms->marks[bounds.begin - tile.first] = true;
    }
#else
    lw_mark_items(env, tile, rooms, 0, tile.count);
#endif
}

#if LW_COMPACTS(LW_KIND)
/* Appends the marked items of a batch to those before, of which there are `marks`, and returns the new number. */
LW_DEVICE lw_u64 lw_gather_marked(lw_env *env, lw_tile tile, lw_rooms *rooms, lw_u64 p, lw_u64 end, lw_u64 marks,
                                  lw_state *total) {
#if LW_KIND == LW_SELECTION && defined(LW_COMPRESSES)
    enum { size = sizeof(lw_input_item) };
    const char *items = LW_KEEPS_INPUT ? (const char *)rooms->input : lw_memory(env, lw_input_word) + tile.first * size;
    for (; LW_COMPRESSES(size) && p + 64 <= end; p += 64) {
        const lw_u64 bits = lw_bits_of_flags(rooms->marks + p);
        lw_compress((char *)(rooms->results + marks), items + p * size, bits, size);
        if (LW_HAS_SIDE) lw_compress((char *)(rooms->side + p - marks), items + p * size, ~bits, size);
        marks += lw_count_bits(bits);
    }
#endif
    for (; p < end; p++) {
        const lw_u8 is_marked = rooms->marks[p];
#if LW_KIND == LW_RUN_TOTALS
        rooms->side[marks] = LW_KEY(p);
        rooms->results[marks] = lw_advance(env, &total->value, p > 0, is_marked, LW_OPERAND(p));
#else
        const lw_input_item item = LW_INPUT(p);
        rooms->results[marks] = item;
        if (LW_HAS_SIDE) rooms->side[p - marks] = item;
#endif
        marks += is_marked;
    }
    return marks;
}
#endif

LW_DEVICE lw_bool lw_has_marks(const lw_rooms *rooms, lw_u64 begin, lw_u64 end) {
    lw_u8 marks = 0;
    for (lw_u64 p = begin; LW_KEEPS_MARKS && p < end; p++) marks |= rooms->marks[p];
    return marks;
}

#if LW_FOLDS
#if LW_IS_LOOP && LW_COMMUTES
enum { LW_LANES = 4 * sizeof(lw_vector) / sizeof(lw_accumulator) };

/* Takes whole rows of `width` operands into `running`, and returns where it stopped. */
LW_DEVICE lw_u64 lw_fold_rows(lw_env *env, lw_tile tile, const lw_rooms *rooms, lw_u64 begin, lw_u64 end,
                              lw_accumulator *running, lw_u32 width) {
    if (end - begin < 2 * width) return begin;
    lw_accumulator lanes[LW_LANES];
    for (lw_u64 k = 0; k < width; k++) lanes[k] = LW_OPERAND(begin + k);
    lw_u64 p = begin + width;
    for (; p + width <= end; p += width) {
        lw_prefetch_ahead(env, tile.first + p, width);
        for (lw_u64 k = 0; k < width; k++) lanes[k] = LW_OPERATOR(env, lanes[k], LW_OPERAND(p + k));
    }
#pragma GCC unroll 8
    for (lw_u32 half = width / 2; half; half /= 2)
        for (lw_u64 k = 0; k < half; k++) lanes[k] = LW_OPERATOR(env, lanes[k], lanes[k + half]);
#if LW_PICKS_FLOATS
    /* Which zero or NaN is the least or greatest depends on the order. */
    if (!(lanes[0] < 0 || lanes[0] > 0)) return begin;
#endif
    *running = LW_OPERATOR(env, *running, lanes[0]);
    return p;
}

/* Narrow rows serve short segments, and what wide ones leave. */
LW_DEVICE lw_u64 lw_fold_lanes(lw_env *env, lw_tile tile, const lw_rooms *rooms, lw_u64 begin, lw_u64 end,
                               lw_accumulator *running) {
    begin = lw_fold_rows(env, tile, rooms, begin, end, running, LW_LANES);
    return LW_KIND == LW_SEGMENT_TOTALS && LW_LANES > 8 ? lw_fold_rows(env, tile, rooms, begin, end, running, 8)
                                                        : begin;
}
#elif LW_IS_LOOP
enum { LW_LANES = 128 };

/* The same in order. Most rows hold no new extreme, and a vectorised look shows that. */
LW_DEVICE lw_u64 lw_fold_lanes(lw_env *env, lw_tile tile, const lw_rooms *rooms, lw_u64 p, lw_u64 end,
                               lw_accumulator *running) {
    for (; p + LW_LANES <= end; p += LW_LANES) {
        lw_prefetch_ahead(env, tile.first + p, LW_LANES);
#if LW_MEASURE == LW_AS_ITEM_AND_PLACE && lw_input_word
        lw_accumulator best = *running;
        lw_u32 is_beaten = false;
        best.place = false;
        for (lw_u64 k = 0; k < LW_LANES; k++) {
            lw_accumulator rival = LW_OPERAND(p + k);
            rival.place = true;
            is_beaten |= LW_OPERATOR(env, best, rival).place;
        }
        if (!is_beaten) continue;
#endif
        for (lw_u64 k = 0; k < LW_LANES; k++) lw_advance(env, running, true, false, LW_OPERAND(p + k));
    }
    return p;
}
#else
#define lw_fold_lanes(env, tile, rooms, begin, end, running) (begin)
#endif

/* At least one item, of one segment. */
LW_DEVICE lw_accumulator lw_fold(lw_env *env, lw_tile tile, const lw_rooms *rooms, lw_u64 begin, lw_u64 end,
                                 lw_bool is_head) {
    if (LW_KIND == LW_NEIGHBOURS) return LW_OPERAND(end - 1);
    lw_accumulator running = {0};
    lw_advance(env, &running, false, is_head, LW_OPERAND(begin));
    for (lw_u64 p = lw_fold_lanes(env, tile, rooms, begin + 1, end, &running); p < end; p++)
        lw_advance(env, &running, true, false, LW_OPERAND(p));
    return running;
}
#endif

#endif
