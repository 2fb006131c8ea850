/* What the host and the kernels of top-k agree on. The words before these are a sort's. */
#ifndef LW_ALGORITHMS_TOP_K_PROTOCOL_H
#define LW_ALGORITHMS_TOP_K_PROTOCOL_H

#include "algorithms/sort/protocol.h"

/* A stage cuts each row into parts, and hands on a quota of candidates from each, among which are its k best. The next
 * stage's rows are those quotas. Stages write to the even and the odd store in turn. */
enum {
    LW_TOP_ROWS_WORD = LW_TABLES_WORD + 2,
    LW_TOP_WIDTH_WORD, /* of a row of keys */
    LW_TOP_K_WORD,
    LW_TOP_FLIP_WORD, /* all ones for the greatest keys */
    LW_TOP_QUOTA_WORD,
    LW_TOP_CAPACITY_WORD, /* of a pool */
    LW_TOP_STAGE_WORD,
    LW_TOP_LENGTH_WORD, /* of the stage's rows */
    LW_TOP_PARTS_WORD,
    LW_TOP_PART_LENGTH_WORD,
    LW_TOP_WORKERS_WORD,    /* threads with a pool each, */
    LW_TOP_POOL_BYTES_WORD, /* and as much again for leads */
    LW_TOP_FIRST_ROW_WORD,  /* of a launch of blocks */
    LW_TOP_PASS_WORD,
    LW_TOP_ROOM_WORD, /* their pools, or the rows' tables */
    LW_TOP_PLAN_WORDS = LW_TOP_ROOM_WORD - LW_TOP_ROWS_WORD
};

enum { LW_TOP_HAND_ON, LW_TOP_PUT, LW_TOP_CLAIM, LW_TOP_CLEAR, LW_TOP_COUNT };

/* Before a row's table in kernel/digits.h. */
enum { LW_TOP_SEARCH_BYTES = 256 };

#endif
