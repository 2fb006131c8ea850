/* What the host and the kernels of the GPU's radix sort agree on: its words, its passes and its tables. */
#ifndef LW_ALGORITHMS_SORT_RADIX_PROTOCOL_H
#define LW_ALGORITHMS_SORT_RADIX_PROTOCOL_H

#include "algorithms/sort/protocol.h"
#include <lanework/platform.h>

enum {
    LW_END_PASS_WORD = LW_FIRST_ENGINE_WORD, /* a launch runs from LW_PASS_WORD up to this; 0 if there are no levels */
    LW_MOST_BUCKETS_WORD,                    /* of a level, and likewise the next two */
    LW_MOST_ERRANDS_WORD,
    LW_MOST_ROWS_WORD,

    /* Where the tables start that follow the ledger, the cells, the splitters and the buckets. Levels take turns with
     * two lists of buckets, of errands and of rows. */
    LW_ERRAND_TABLE_WORD,
    LW_ROW_TABLE_WORD,
    LW_PART_TABLE_WORD,
    LW_SUM_TABLE_WORD
};

/* A sort from the lowest digit has these instead. */
enum { LW_STRIPS_WORD = LW_FIRST_ENGINE_WORD, LW_STRIP_TILES_WORD, LW_IN_PLACE_WORD };
/* Where both kinds are launched, the sample says which one sorts. */
enum { LW_HAS_RIVAL_WORD = LW_SUM_TABLE_WORD + 1 };

/* After the start, each level has these four passes. */
enum { LW_PASS_START, LW_PASS_WORK, LW_PASS_SUM, LW_PASS_SPLIT, LW_PASS_DEAL, LW_LEVEL_PASSES = LW_PASS_DEAL };

enum { LW_MOST_LEVELS = 20, LW_MOST_DIGITS = 256, LW_CELL_BITS = 12, LW_CELLS = 1 << LW_CELL_BITS };

/* A rising map of the codes from `low` to `high` onto digits: see kernel/scale.h. */
enum { LW_SURE_SCALE, LW_SAMPLED_SCALE, LW_CELL_SCALE, LW_SPLITTER_SCALE };
typedef struct {
    lw_u64 low, high;
    lw_u32 factor; /* or the number of its table of splitters */
    lw_u16 shift, kind;
} lw_scale;

/* Items that are too many for a leaf. Its level leaves them in `store`, where they will end up but in tiles, each
 * sorted by digit. A tile's row says where each digit starts in it. Where rows are many, parts of them are summed. */
typedef struct {
    lw_u64 begin, count;
    lw_scale scale;
    lw_u32 least[2], greatest[2]; /* of each half of the codes, once the level has seen them */
    lw_u32 first_row, first_part, first_errand, parent;
    lw_u32 store, digit;
} lw_bucket;

typedef struct {
    lw_u32 first_row, rows;
} lw_part_of_rows;

enum { LW_ORDER_TILE, LW_SORT_LEAF, LW_MOVE_SORTED, LW_COUNT_CODES, LW_REPEAT_CODE };

/* A block's job, for up to a tile of items that will lie from `begin` on. It finds them there in `store`, or gathers
 * them: they are what follows the first `skipped` items with these digits, in these of its parent's tiles. */
typedef struct __attribute__((aligned(16))) {
    lw_u64 begin_and_count; /* 48 bits, and 16 above them */
    union {
        lw_u32 bucket;
        lw_u32 total; /* of all the items whose codes are to be counted */
    };
    lw_u32 parent;
    union {
        struct {
            lw_u32 first_tile, skipped;
        };
        lw_u64 least; /* of those codes, or the one to repeat */
    };
    lw_u32 end_tile;
    lw_u8 first_digit, last_digit, kind, store;
} lw_errand;

/* The start of the tables. */
typedef struct __attribute__((aligned(256))) {
    lw_scale root;
    lw_u32 is_spoiled; /* by bad offsets, so that buckets may overlap */
    struct {
        lw_u32 errands, buckets, rows, parts;
    } levels[LW_MOST_LEVELS + 1];
    struct {
        lw_u32 taken, done;
    } passes[1 + LW_MOST_LEVELS * LW_LEVEL_PASSES];
} lw_ledger;

enum {
    LW_CELL_TABLE = sizeof(lw_ledger),
    LW_SPLITTER_TABLE = LW_CELL_TABLE + LW_CELLS * sizeof(lw_u32),
    LW_BUCKET_TABLE = LW_SPLITTER_TABLE + sizeof(lw_u64) * LW_MOST_DIGITS * (1 + LW_MOST_DIGITS)
};

enum { LW_GROUP_STRIPS = 16, LW_MOST_GROUPS = 17, LW_MOST_STRIPS = LW_MOST_GROUPS * LW_GROUP_STRIPS };

/* What follows the ledger in a sort from the lowest digit: how often each digit is in each strip, and in each group of
 * strips. Where strips have several tiles, a row of counts for each tile follows. */
typedef struct {
    __attribute__((aligned(256))) lw_u32 taken; /* of the strips */
    lw_u32 tiles_taken[sizeof(lw_u64)];         /* by pass */
    __attribute__((aligned(256))) lw_u32 done;
    __attribute__((aligned(256))) lw_u32 varying; /* a bit for each pass that is needed */
    __attribute__((aligned(256))) lw_u32 groups[sizeof(lw_u64)][LW_MOST_GROUPS][LW_MOST_DIGITS]; /* by pass */
    lw_u32 strips[LW_MOST_STRIPS][LW_MOST_DIGITS];
    lw_u64 places[LW_MOST_STRIPS][LW_MOST_DIGITS]; /* where its first item with each digit goes */
} lw_census;

#endif
