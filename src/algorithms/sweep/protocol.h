/* What the host and the sweep's kernels agree on. */
#ifndef LW_ALGORITHMS_SWEEP_PROTOCOL_H
#define LW_ALGORITHMS_SWEEP_PROTOCOL_H

#include "core/call_words.h"
#include <lanework/platform.h>

/* What a sweep puts out. */
#define LW_TOTAL 0
#define LW_SEGMENT_TOTALS 1
#define LW_INCLUSIVE 2
#define LW_EXCLUSIVE 3
#define LW_NEIGHBOURS 4 /* the function of each item and the one before */
#define LW_SELECTION 5  /* the marked items; the side gets the others */
#define LW_RUN_TOTALS 6 /* the side gets each run's first key */
#define LW_SCANS(kind) ((kind) >= LW_INCLUSIVE && (kind) <= LW_NEIGHBOURS)
#define LW_COMPACTS(kind) ((kind) >= LW_SELECTION)

/* What marks an item: as a segment's head, or as selected. */
#define LW_BY_NOTHING 0
#define LW_BY_OFFSETS 1
#define LW_BY_ROWS 2
#define LW_BY_KEYS 3
#define LW_BY_PREDICATE 4
#define LW_HAS_BOUNDS(marks) ((marks) == LW_BY_OFFSETS || (marks) == LW_BY_ROWS)

/* The operand that an item stands for. */
#define LW_AS_ITEM 0
#define LW_AS_HIT 1            /* whether the predicate holds */
#define LW_AS_HIT_PLACE 2      /* its index if so, else init */
#define LW_AS_ITEM_AND_PLACE 3 /* of which the output gets the place */

/* Where blocks cannot wait for each other, one launch publishes the tiles' totals and one builds each level above them.
 * A partition counts its hits before it moves anything. */
enum { LW_PASS_FINISH, LW_PASS_COUNT, LW_PASS_PUBLISH, LW_PASS_FIRST_LEVEL };

enum {
    LW_COUNT_WORD = LW_FIRST_PLAN_WORD,
    LW_TILES_WORD,
    LW_PASS_WORD,
    LW_FIRST_BLOCK_WORD,
    LW_STEPS_WORD,                     /* the groups in a GPU thread's run; 0 if each segment has a block */
    LW_STREAMING_WORD = LW_STEPS_WORD, /* whether a CPU writes past the cache */
    LW_WORKERS_WORD,                   /* how many blocks can take the tile of their own number, with no ticket */
    LW_SEGMENTS_WORD,
    LW_REACH_WORD, /* how far a tile's start may move back, to a segment's */
    LW_ROW_LENGTH_WORD,
    LW_TILE_ROWS_WORD,                     /* if tiles are independent: their whole rows, or 1 for differences */
    LW_MEAN_ENDS_WORD = LW_TILE_ROWS_WORD, /* of segments in a tile, by offsets, with LW_MEAN_FRACTION_BITS */
    LW_OUTPUT_COUNT_WORD,
    LW_SIDE_COUNT_WORD,
    LW_BOARD_SIZE_WORD, /* in words; a power of two */
    LW_BOARD_WORD,      /* the first region's */
    LW_PLAN_WORDS = LW_BOARD_WORD - LW_FIRST_PLAN_WORD
};

/* The board's words. Those that are contended have a line to themselves. */
enum {
    LW_BOARD_TICKET,
    LW_BOARD_SEARCHED,
    LW_BOARD_FOUND = 16,
    LW_BOARD_LEFT = 32,
    LW_BOARD_HITS,
    LW_BOARD_NODES = 48
};

enum { LW_MAX_LEVELS = 11, LW_MEAN_FRACTION_BITS = 24 };

/* The nodes of all levels below this one. Only a whole family has a parent. */
LW_INLINE lw_u64 lw_nodes_below(lw_u32 tiles, lw_u32 level, lw_u32 radix_bits) {
    lw_u64 nodes = 0;
    for (; level && tiles; level--, tiles >>= radix_bits) nodes += tiles;
    return nodes;
}

#endif
