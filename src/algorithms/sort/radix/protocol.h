/* What the host and the kernels of the GPU's radix sort agree on: its words, its passes and its tables. */
#ifndef LW_ALGORITHMS_SORT_RADIX_PROTOCOL_H
#define LW_ALGORITHMS_SORT_RADIX_PROTOCOL_H

#include "algorithms/sort/protocol.h"
#include <lanework/platform.h>

enum {
    LW_END_PASS_WORD = LW_FIRST_ENGINE_WORD, /* a launch runs from LW_PASS_WORD up to this; 0 if there are no levels */
    LW_MOST_BUCKETS_WORD,                    /* of a level */
    LW_MOST_TILES_WORD,
    LW_ROOT_DIGITS_WORD,
    /* Where the tables start that follow the ledger, the cells and the buckets. Levels take turns with two lists of
     * buckets and of tiles. */
    LW_PART_TABLE_WORD,
    LW_ROW_TABLE_WORD,
    LW_TILE_TABLE_WORD,
    LW_LEAF_TABLE_WORD
};

/* After the start, each level has these three passes. */
enum { LW_PASS_START, LW_PASS_COUNT, LW_PASS_SUM, LW_PASS_SCATTER, LW_LEVEL_PASSES = LW_PASS_SCATTER };

enum { LW_MOST_LEVELS = 20, LW_CELL_BITS = 12, LW_CELLS = 1 << LW_CELL_BITS };

/* A rising map of the codes from `low` to `high` onto some numbers: see kernel/scale.h. */
typedef struct {
    lw_u64 low, high;
    lw_u32 factor;
    lw_u16 shift, uses_cells;
} lw_scale;

/* Items that are too many for a leaf. The count finds their least and greatest code. */
typedef struct {
    lw_u64 begin, count, least, greatest;
    lw_scale scale;
    lw_u32 first_tile, has_twins;
} lw_bucket;

/* A tile of a bucket, or a leaf. */
typedef struct __attribute__((aligned(16))) {
    lw_u64 begin;
    union {
        lw_u32 bucket;
        lw_u32 has_twins; /* once a block has looked at the leaf */
    };
    lw_u16 count, store;
} lw_stretch;

/* The start of the tables. */
typedef struct __attribute__((aligned(256))) {
    lw_scale root;
    lw_u32 is_spoiled; /* by bad offsets, so that buckets may overlap */
    lw_u32 leaves, buckets[LW_MOST_LEVELS + 1], tiles[LW_MOST_LEVELS + 1];
    struct {
        lw_u32 taken, done;
    } passes[1 + LW_MOST_LEVELS * LW_LEVEL_PASSES];
} lw_ledger;

enum { LW_CELL_TABLE = sizeof(lw_ledger), LW_BUCKET_TABLE = LW_CELL_TABLE + LW_CELLS * sizeof(lw_u32) };

#endif
