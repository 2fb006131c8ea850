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
    for (lw_u64 p = 0; p < tile.count; p++) rooms->marks[p] = false;
    for (lw_u64 segment = tile.ends.begin; segment < lw_starts_end(env, tile); segment++) {
        const lw_range bounds = lw_bounds(env, segment);
        lw_check_bounds(env, segment, bounds);
        if (bounds.begin - tile.first < tile.count) rooms->marks[bounds.begin - tile.first] = true;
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
#if LW_ADDS_INTEGERS && !LW_HAS_INIT
        /* A branch on short runs would be mispredicted. */
        rooms->results[marks] = total->value;
        total->value = (total->value & ((lw_accumulator)is_marked - 1)) + LW_OPERAND(p);
#else
        rooms->results[marks] = lw_advance(env, &total->value, p > 0, is_marked, LW_OPERAND(p));
#endif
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

#endif
