/* Ways to split items into contiguous parts, for host and device. A zero divisor counts as one. */
#ifndef LANEWORK_DECOMPOSE_H
#define LANEWORK_DECOMPOSE_H

#include <lanework/platform.h>

typedef struct lw_range {
    lw_u64 begin, end;
} lw_range;

/* `count` items in `parts` parts. The other fields are for lw_part. */
typedef struct lw_decomposition {
    lw_u64 count, parts;
    lw_u64 tile, tiles, tiles_per_part, larger_parts;
} lw_decomposition;

/* Parts of `part_size` items, the last perhaps shorter. No items make no parts. */
LW_INLINE lw_decomposition lw_decompose_blocked(lw_u64 count, lw_u64 part_size) {
    lw_decomposition split;
    split.count = count;
    split.tile = part_size + (part_size == 0);
    split.tiles = count / split.tile + (count % split.tile != 0);
    split.parts = split.tiles;
    split.tiles_per_part = 1;
    split.larger_parts = 0;
    return split;
}

/* Exactly `parts` parts of whole tiles, the larger first, at most one tile apart, clipped to `count`. */
LW_INLINE lw_decomposition lw_decompose_aligned(lw_u64 count, lw_u64 parts, lw_u64 tile) {
    lw_decomposition split = lw_decompose_blocked(count, tile);
    split.parts = parts ? parts : 1;
    split.tiles_per_part = split.tiles / split.parts;
    split.larger_parts = split.tiles % split.parts;
    return split;
}

/* Exactly `parts` parts, the larger first, at most one item apart. */
LW_INLINE lw_decomposition lw_decompose_uniform(lw_u64 count, lw_u64 parts) {
    return lw_decompose_aligned(count, parts, 1);
}

/* One part. */
LW_INLINE lw_decomposition lw_decompose_trivial(lw_u64 count) { return lw_decompose_uniform(count, 1); }

LW_INLINE lw_u64 lw_part_begin_(lw_decomposition split, lw_u64 part) {
    const lw_u64 tile = part * split.tiles_per_part + (part < split.larger_parts ? part : split.larger_parts);
    return part < split.parts && tile < split.tiles ? tile * split.tile : split.count;
}

/* The items of one part. A part past the last is empty. */
LW_INLINE lw_range lw_part(lw_decomposition split, lw_u64 part) {
    lw_range range;
    range.begin = lw_part_begin_(split, part);
    range.end = part < split.parts ? lw_part_begin_(split, part + 1) : split.count;
    return range;
}

#endif
