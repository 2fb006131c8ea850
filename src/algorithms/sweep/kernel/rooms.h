/* A block keeps its tile in shared memory, in a room for each array, and works on it in groups of LW_GROUP items. A
 * warp owns a contiguous part of each room. Positions count in the sweep's order; a reversed sweep fills rooms from the
 * end. */
#ifndef LW_ALGORITHMS_SWEEP_KERNEL_ROOMS_H
#define LW_ALGORITHMS_SWEEP_KERNEL_ROOMS_H

#include "algorithms/sweep/kernel/copy.h"
#include "algorithms/sweep/kernel/tile.h"

/* A bit for each item of a group. */
#if LW_GROUP > 16
typedef lw_u32 lw_marks;
#elif LW_GROUP > 8
typedef lw_u16 lw_marks;
#else
typedef lw_u8 lw_marks;
#endif

typedef struct {
    lw_u32 steps, capacity;
    LW_LOCAL char *input, *keys, *results, *rest;
    LW_LOCAL lw_marks *marks;
} lw_rooms;

LW_DEVICE lw_rooms lw_find_rooms(const lw_env *env) {
    lw_rooms rooms;
    rooms.steps = (lw_u32)lw_word(env, LW_STEPS_WORD);
    rooms.capacity = rooms.steps * LW_THREADS * LW_GROUP;
#define LW_ROOM_AFTER(item_bytes) (env->shared + rooms.capacity * (item_bytes))
    rooms.input = env->shared;
    rooms.keys = LW_ROOM_AFTER(LW_KEYS_ROOM ? LW_INPUT_ROOM : 0);
    rooms.results = LW_ROOM_AFTER(LW_RESULTS_ROOM ? LW_INPUT_ROOM + LW_KEYS_ROOM : 0);
    rooms.rest = LW_ROOM_AFTER(LW_INPUT_ROOM + LW_KEYS_ROOM + LW_RESULTS_ROOM);
    rooms.marks = (LW_LOCAL lw_marks *)LW_ROOM_AFTER(LW_INPUT_ROOM + LW_KEYS_ROOM + LW_RESULTS_ROOM + LW_REST_ROOM);
    return rooms;
}

/* `begin` may lie past the tile's items, and then `count` is 0. */
LW_DEVICE lw_span lw_nth_span(lw_tile tile, lw_u32 n, lw_u32 length) {
    lw_span span = {n * length, 0};
    if (span.begin < tile.count) span.count = tile.count - span.begin < length ? tile.count - span.begin : length;
    return span;
}

LW_DEVICE lw_i64 lw_first_index(const lw_env *env, lw_tile tile, lw_span span) {
    return lw_index_of(env, tile.first + span.begin, span.count);
}

/* Where in a room the first in memory lies, of `count` items from a position. */
LW_DEVICE lw_u32 lw_place_of(lw_rooms rooms, lw_u32 position, lw_u32 count) {
    return LW_IS_REVERSED ? rooms.capacity - position - count : position;
}

/* Where the kth of `count` items lies among them. */
LW_DEVICE lw_u32 lw_slot_of(lw_u32 k, lw_u32 count) { return LW_IS_REVERSED ? count - 1 - k : k; }

#define LW_GROUP_OF(type, words) lw_u32 words[LW_PACKED_WORDS(LW_GROUP * sizeof(type))] = {0}

/* `count` is LW_GROUP or 1. */
LW_DEVICE void lw_load_items(lw_u32 *words, lw_rooms rooms, const LW_LOCAL char *room, lw_u32 size, lw_u32 position,
                             lw_u32 count) {
    lw_load_packed(words, room + lw_place_of(rooms, position, count) * size, count * size);
}

LW_DEVICE lw_bool lw_are_few(lw_u32 count, lw_u32 size, lw_u32 alignment) {
    return size == alignment && size >= 4 && count <= LW_FEW_ITEMS * LW_WARP_SIZE;
}

/* A warp puts `count` items of a room into the sink `name`. */
#define LW_DRAIN(name, type, room, first, count)                                                                   \
    do {                                                                                                           \
        const lw_u32 lw_count_ = (count);                                                                          \
        if (lw_##name##_word && !lw_are_few(lw_count_, sizeof(type), __alignof__(type)))                           \
            lw_copy_out(lw_memory(env, lw_##name##_word) + (first) * sizeof(type), room, lw_count_ * sizeof(type), \
                        __alignof__(type));                                                                        \
        else                                                                                                       \
            LW_NO_UNROLL for (lw_u32 k = lw_lane(); k < lw_count_; k += LW_WARP_SIZE)                              \
                lw_##name##_put(env, (first) + k, ((LW_LOCAL type *)(room))[k]);                                   \
    } while (0)

#if LW_COMPACTS(LW_KIND)
#define LW_LARGER_(a, b) ((a) > (b) ? (a) : (b))
typedef struct {
    char bytes[LW_LARGER_(sizeof(lw_result_item), sizeof(lw_side_item))];
} lw_moved_item;

/* Moves the marked items of a warp's part, or the others, to that part's start. The rooms may be the same. */
LW_DEVICE void lw_compact(lw_rooms rooms, lw_span part, LW_LOCAL char *to, const LW_LOCAL char *from, lw_u32 size,
                          lw_bool takes_marked) {
    to += part.begin * size;
    LW_NO_UNROLL
    for (lw_u32 done = 0; done < part.count; done += LW_WARP_SIZE * LW_GROUP) {
        const lw_u32 position = part.begin + done + lw_lane() * LW_GROUP;
        /* Taking what lies past the tile's end does no harm: it lands after the rest. */
        const lw_u32 taken = rooms.marks[position / LW_GROUP] ^ (takes_marked ? 0 : (1U << LW_GROUP) - 1);
        LW_GROUP_OF(lw_moved_item, words);
        lw_load_items(words, rooms, from, size, position, LW_GROUP);
        const lw_u32 own = lw_count_bits(taken) * size;
        const lw_u32 through = lw_warp_inclusive_scan(own, lw_op_add, LW_WARP_SIZE);
        lw_sync_warp();
        LW_LOCAL char *next = to + through - own;
        LW_EACH_ITEM_(LW_GROUP) {
            if (!(taken >> lw_k_ & 1)) continue;
            lw_store_packed(next, words, size, lw_k_);
            next += size;
        }
        to += lw_shuffle(through, LW_WARP_SIZE - 1, LW_WARP_SIZE);
    }
    lw_sync_warp();
}
#endif

#endif
