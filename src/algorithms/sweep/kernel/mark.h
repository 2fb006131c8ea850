/* A block brings its tile in, and marks the items. */
#ifndef LW_ALGORITHMS_SWEEP_KERNEL_MARK_H
#define LW_ALGORITHMS_SWEEP_KERNEL_MARK_H

#include "algorithms/sweep/kernel/rooms.h"

#if LW_HAS_BOUNDS(LW_MARKS)
/* Each thread loads the bounds of several segments before it uses the first. */
enum { LW_SEGMENT_BATCH = 3 }; /* more would spill */
#define LW_EACH_SEGMENT(first, last, segment, bounds, action)                                                  \
    LW_NO_UNROLL                                                                                               \
    for (lw_u64 lw_at_ = (first) + lw_thread(); lw_at_ < (last); lw_at_ += LW_SEGMENT_BATCH * LW_THREADS) {    \
        lw_range lw_batch_[LW_SEGMENT_BATCH];                                                                  \
        const lw_u32 lw_left_ = (lw_u32)lw_lesser((last)-lw_at_, LW_SEGMENT_BATCH * LW_THREADS);               \
        LW_EACH_ITEM_(LW_SEGMENT_BATCH)                                                                        \
            if (lw_k_ * LW_THREADS < lw_left_) lw_batch_[lw_k_] = lw_bounds(env, lw_at_ + lw_k_ * LW_THREADS); \
        LW_EACH_ITEM_(LW_SEGMENT_BATCH) {                                                                      \
            const lw_u64 segment = lw_at_ + lw_k_ * LW_THREADS;                                                \
            const lw_range bounds = lw_batch_[lw_k_];                                                          \
            if (lw_k_ * LW_THREADS < lw_left_) (action);                                                       \
        }                                                                                                      \
    }

LW_DEVICE void lw_prefetch_bounds(const lw_env *env, lw_range segments) {
    const lw_u32 count = (lw_u32)lw_lesser(segments.end - segments.begin, 1 << 16);
    if (lw_offsets_word && lw_warp() == 0)
        lw_prefetch_part(lw_memory(env, lw_offsets_word) + segments.begin * LW_OFFSET_SIZE, count * LW_OFFSET_SIZE);
}

LW_DEVICE void lw_mark_head(lw_tile tile, lw_rooms rooms, lw_range bounds) {
    if (bounds.begin - tile.first >= tile.count || bounds.begin == bounds.end) return;
    const lw_u32 position = (lw_u32)(bounds.begin - tile.first);
    const lw_u32 bit = position / LW_GROUP * 8 * (lw_u32)sizeof(lw_marks) + position % LW_GROUP;
    lw_atomic_or((LW_LOCAL lw_u32 *)rooms.marks + bit / 32, 1U << bit % 32);
}

/* Reporting is kept out of the loop, where it would take registers. */
LW_DEVICE void lw_mark_heads(lw_env *env, lw_tile tile, lw_rooms rooms) {
    const lw_u64 end = lw_starts_end(env, tile);
    lw_bool are_sound = true;
    LW_EACH_SEGMENT(tile.ends.begin, end, segment, bounds,
                    (are_sound &= lw_are_sound(env, bounds), lw_mark_head(tile, rooms, bounds)))
    LW_NO_UNROLL
    for (lw_u64 segment = tile.ends.begin + lw_thread(); !are_sound && segment < end; segment += LW_THREADS)
        lw_check_bounds(env, segment, lw_bounds(env, segment));
}

/* Before a barrier. */
LW_DEVICE void lw_clear_marks(lw_rooms rooms) {
    LW_NO_UNROLL
    for (lw_u32 k = lw_thread(); k < rooms.steps * LW_THREADS * sizeof(lw_marks) / 4; k += LW_THREADS)
        ((LW_LOCAL lw_u32 *)rooms.marks)[k] = 0;
}

#elif LW_IS_MARKED

/* The marks of LW_GROUP items, or of one. `edge` is the key before the warp's part. */
LW_DEVICE lw_u32 lw_mark_items(lw_env *env, lw_tile tile, lw_rooms rooms, lw_span part, lw_key_item edge,
                               lw_u32 position, lw_u32 count) {
    LW_GROUP_OF(lw_key_item, words);
    lw_load_items(words, rooms, rooms.keys, sizeof(lw_key_item), position, count);
    lw_u32 marks = 0;
    lw_key_item previous = edge;
    if (LW_MARKS == LW_BY_KEYS && position > part.begin)
        previous = ((LW_LOCAL lw_key_item *)rooms.keys)[lw_place_of(rooms, position - 1, 1)];
    LW_EACH_ITEM_(count) {
        lw_key_item key;
        lw_get_item(&key, sizeof key, words, lw_slot_of(lw_k_, count));
#if LW_MARKS == LW_BY_KEYS
        if ((lw_k_ == 0 && tile.first + position == 0) || !LW_EQUAL(env, previous, key)) marks |= 1U << lw_k_;
#else
        if (LW_PREDICATE(env, key, (lw_i64)(tile.first + position + lw_k_))) marks |= 1U << lw_k_;
#endif
        previous = key;
    }
    return marks;
}

LW_DEVICE void lw_mark_part(lw_env *env, lw_tile tile, lw_rooms rooms, lw_span part, lw_key_item edge) {
    const lw_u32 whole_end = part.begin + part.count / LW_GROUP * LW_GROUP, left = part.count % LW_GROUP;
    lw_u32 last_marks = 0;
    LW_NO_UNROLL
    for (lw_u32 first = 0; first < left; first += LW_WARP_SIZE) {
        const lw_u32 k = first + lw_lane();
        const lw_bool is_marked = k < left && lw_mark_items(env, tile, rooms, part, edge, whole_end + k, 1);
        last_marks |= (lw_u32)lw_ballot(is_marked, LW_WARP_SIZE) << first;
    }
    LW_NO_UNROLL
    for (lw_u32 step = 0; step < rooms.steps; step++) {
        const lw_u32 group = (lw_warp() * rooms.steps + step) * LW_WARP_SIZE + lw_lane(), position = group * LW_GROUP;
        lw_u32 marks = position == whole_end ? last_marks : 0;
        if (position < whole_end) marks = lw_mark_items(env, tile, rooms, part, edge, position, LW_GROUP);
        rooms.marks[group] = (lw_marks)marks;
    }
}
#endif

/* Keys that only serve to mark the items may pass through the input's room first. */
#define LW_KEYS_GO_FIRST (LW_HAS_KEYS && !LW_KEYS_ROOM)
#define LW_FOR_PART(function, room) \
    if (part.count)                 \
    function(env, room, lw_place_of(rooms, part.begin, part.count), lw_first_index(env, tile, part), part.count)

LW_DEVICE lw_bool lw_input_starts_at_once(const lw_env *env) {
    return LW_INPUT_ROOM && !LW_KEYS_GO_FIRST && !(LW_HAS_KEYS && lw_only_sums(env));
}

LW_DEVICE void lw_start_tile(lw_env *env, lw_tile tile, lw_rooms rooms, lw_span part) {
#if LW_HAS_KEYS
    LW_FOR_PART(lw_keys_fill, rooms.keys);
#endif
    if (lw_input_starts_at_once(env)) LW_FOR_PART(lw_input_fill, rooms.input);
    if (LW_KEYS_GO_FIRST && !lw_only_sums(env) && part.count)
        lw_input_prefetch(env, lw_first_index(env, tile, part), part.count);
}

/* Afterwards a warp can read the items that it has started on. */
LW_DEVICE void lw_await_part(lw_env *env, lw_tile tile, lw_rooms rooms, lw_span part) {
    lw_await_warp_copies();
#if LW_HAS_KEYS
    LW_FOR_PART(lw_keys_settle, rooms.keys);
#endif
    if (lw_input_starts_at_once(env)) LW_FOR_PART(lw_input_settle, rooms.input);
}

/* Afterwards each warp can read the items and marks of its own part. */
LW_DEVICE void lw_finish_tile(lw_env *env, lw_tile tile, lw_rooms rooms, lw_span part, lw_bool has_items) {
#if LW_HAS_BOUNDS(LW_MARKS)
    lw_mark_heads(env, tile, rooms);
    if (!has_items) lw_await_part(env, tile, rooms, part);
    lw_sync();
#elif LW_IS_MARKED
    lw_key_item edge = {0};
    if (LW_MARKS == LW_BY_KEYS && part.count && tile.first + part.begin > 0)
        edge = lw_key_at(env, lw_index_of(env, tile.first + part.begin - 1, 1));
    lw_await_part(env, tile, rooms, part);
    lw_mark_part(env, tile, rooms, part, edge);
    lw_sync_warp();
    if (!LW_KEYS_GO_FIRST || lw_only_sums(env)) return;
    LW_FOR_PART(lw_input_fill, rooms.input);
    lw_await_warp_copies();
    LW_FOR_PART(lw_input_settle, rooms.input);
#else
    lw_await_part(env, tile, rooms, part);
#endif
}

#endif
