/* What the host and the kernels agree on, in a merge and in a merge sort. */
#ifndef LW_ALGORITHMS_MERGE_PROTOCOL_H
#define LW_ALGORITHMS_MERGE_PROTOCOL_H

#include "algorithms/sort/protocol.h"

/* A sort first sorts each tile. Then each stage finds the splits, and merges some runs into one. */
enum { LW_PASS_PREPARE, LW_PASS_SORT_TILES, LW_PASS_SPLIT, LW_PASS_SPLIT_FEW, LW_PASS_MERGE };

enum {
    LW_TILE_WORD = LW_FIRST_ENGINE_WORD, /* in items */
    LW_TILES_WORD,
    LW_STAGE_WORD,
    LW_TASKS_WORD,       /* of this pass */
    LW_FIRST_TASK_WORD,  /* of this launch */
    LW_FIRST_COUNT_WORD, /* of a merge's first input */
};

/* The tables start with these words of 64 bits. With offsets, a segment's number follows for each edge of a tile. Last
 * come the splits at both ends of each portion. */
enum { LW_SUSPECT_PORTION, LW_SUSPECT_SEGMENT, LW_SUSPECTS };

/* A block's shared memory has this much besides its threads' shares. */
enum { LW_ROOM_SPARE_BYTES = 96 };

#endif
