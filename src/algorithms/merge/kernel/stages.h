/* The layout of a sort. What a segment has in one tile is sorted first, and is a run. Each stage then merges LW_WAYS
 * neighbouring runs of a segment, between the spare store and home, so that the segment's last stage ends in the
 * output.
 */
#define LW_SORTS 1
#include "algorithms/merge/kernel/portion.h"
#include "algorithms/sort/kernel/items.h"

/* With offsets, it ends at offset `number`. */
typedef struct {
    lw_place begin, end;
    lw_u64 number;
} lw_segment;

LW_DEVICE lw_segment lw_numbered_segment(lw_env *env, lw_u64 number) {
    const lw_segment segment = {(lw_place)lw_offset(env, number - 1), (lw_place)lw_offset(env, number), number};
    return segment;
}

/* The first offset from `low` that is past the place, or `high`. */
LW_DEVICE lw_u64 lw_offset_past(lw_env *env, lw_u64 place, lw_u64 low, lw_u64 high) {
    while (low < high) {
        const lw_u64 probe = low + (high - low) / 2;
        const lw_bool is_past = lw_offset(env, probe) > place;
        high = is_past ? probe : high;
        low = is_past ? low : probe + 1;
    }
    return low;
}

LW_DEVICE LW_GLOBAL lw_u64 *lw_edge_segments(const lw_env *env) { return lw_tables(env) + LW_SUSPECTS; }

LW_DEVICE lw_bool lw_is_sound_segment(lw_env *env, lw_u64 k) {
    return k >= lw_segment_count(env) || lw_is_sound(env, k, lw_offset(env, k), lw_offset(env, k + 1));
}

/* Checks the offsets, and finds the segment at each edge of a tile. */
LW_DEVICE void lw_prepare(lw_env *env, lw_u64 k) {
    if (!LW_HAS_OFFSETS) return;
    if (!lw_is_sound_segment(env, k)) lw_accuse(env, LW_SUSPECT_SEGMENT, k);
    if (k <= lw_word(env, LW_TILES_WORD))
        lw_edge_segments(env)[k] = lw_offset_past(env, k * lw_word(env, LW_TILE_WORD), 1, lw_segment_count(env));
}

/* The places of a tile that lie in segments. After bad offsets there are none. */
LW_DEVICE lw_segment lw_covered(lw_env *env, lw_u64 tile) {
    lw_segment all = {0, (lw_place)lw_item_count(env), 0};
    if (LW_HAS_OFFSETS) {
        all.begin = (lw_place)lw_offset(env, 0);
        all.end = (lw_place)lw_offset(env, lw_segment_count(env));
        if (!lw_is_sound_segment(env, lw_suspect(env, LW_SUSPECT_SEGMENT))) all.begin = all.end = 0;
    }
    const lw_segment part = {lw_tile_edge(env, tile, all.begin, all.end),
                             lw_tile_edge(env, tile + 1, all.begin, all.end), 0};
    return part;
}

/* For a covered place of the tile. */
LW_DEVICE lw_segment lw_segment_at(lw_env *env, lw_u64 tile, lw_place place) {
    if (LW_HAS_OFFSETS)
        return lw_numbered_segment(
            env, lw_offset_past(env, place, lw_edge_segments(env)[tile], lw_edge_segments(env)[tile + 1]));
    const lw_place length = (lw_place)lw_word(env, LW_ROW_LENGTH_WORD),
                   begin = LW_HAS_SEGMENTS ? place - place % length : 0;
    const lw_segment row = {begin, begin + length, 0};
    return row;
}

/* The next that is not empty, where this one ends at a covered place of the tile. */
LW_DEVICE lw_segment lw_next_segment(lw_env *env, lw_u64 tile, lw_segment last) {
    lw_segment next = {last.end, last.end + (last.end - last.begin), last.number + 1};
    if (LW_HAS_OFFSETS) next.end = (lw_place)lw_offset(env, next.number);
    return LW_HAS_OFFSETS && next.end == next.begin ? lw_segment_at(env, tile, last.end) : next;
}

LW_DEVICE lw_place lw_first_tile(const lw_env *env, lw_segment segment) {
    return LW_HAS_SEGMENTS ? segment.begin / (lw_place)lw_word(env, LW_TILE_WORD) : 0;
}

LW_DEVICE lw_u32 lw_stages_of(const lw_env *env, lw_segment segment) {
    const lw_place last_tile = LW_HAS_SEGMENTS ? (segment.end - 1) / (lw_place)lw_word(env, LW_TILE_WORD)
                                               : (lw_place)lw_word(env, LW_TILES_WORD) - 1;
    const lw_place edges = last_tile - lw_first_tile(env, segment);
    return edges ? lw_highest_bit(edges) / LW_WAY_BITS + 1 : 0;
}

/* Where items lie that have some more moves to make. */
LW_DEVICE lw_u32 lw_store_before(lw_u32 moves) { return moves % 2 ? LW_SPARE : LW_HOME; }
LW_DEVICE lw_u32 lw_target_before(lw_u32 moves) { return moves ? lw_store_before(moves) : LW_OUTPUT; }

#define lw_run_source(source, run) (source)

#define LW_INPUT_IS_FLAT (LW_IS_FLAT && LW_KEYS_ARE_PLAIN && LW_VALUES_ARE_PLAIN)
#define LW_OUTPUT_IS_FLAT (LW_IS_FLAT && LW_HOME_IS_OUTPUT)
#define lw_flat_key(env, store, i) (LW_KEY_COLUMNS(LW_SAME, env, store) + (i))
#define lw_flat_value(env, store, i) (LW_VALUE_COLUMNS(LW_SAME, env, store) + (i))

/* With segments, a tile's first portion is for the segment at its start, and the second for any other at its end. */
LW_DEVICE lw_portion lw_portion_of(lw_env *env, lw_u64 number) {
    const lw_u64 tile = number >> LW_HAS_SEGMENTS;
    const lw_bool is_second = LW_HAS_SEGMENTS && number % 2;
    const lw_segment covered = lw_covered(env, tile);
    lw_portion portion = {0};
    portion.source = portion.target = LW_SPARE;
    if (covered.begin == covered.end) return portion;
    const lw_segment segment = lw_segment_at(env, tile, is_second ? covered.end - 1 : covered.begin);
    const lw_u32 stage = (lw_u32)lw_word(env, LW_STAGE_WORD), stages = lw_stages_of(env, segment);
    if (stage >= stages || (is_second && segment.begin <= covered.begin)) return portion;

    const lw_u64 run_tiles = (lw_u64)1 << stage * LW_WAY_BITS, tiles = run_tiles * LW_WAYS;
    const lw_u64 first = tile - ((tile - lw_first_tile(env, segment)) & (tiles - 1));
    portion.begin = lw_clamp(covered.begin, segment.begin, segment.end);
    portion.end = lw_clamp(covered.end, segment.begin, segment.end);
    portion.low = lw_tile_edge(env, first, segment.begin, segment.end);
    portion.high = lw_tile_edge(env, first + tiles, segment.begin, segment.end);
    portion.second = (first + run_tiles) * lw_word(env, LW_TILE_WORD);
    portion.length = run_tiles * lw_word(env, LW_TILE_WORD);
    portion.source = lw_store_before(stages - stage);
    portion.target = lw_target_before(stages - stage - 1);
    return portion;
}
