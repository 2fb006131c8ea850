/* What the host and the histogram's kernels agree on. */
#ifndef LW_ALGORITHMS_HISTOGRAM_PROTOCOL_H
#define LW_ALGORITHMS_HISTOGRAM_PROTOCOL_H

#include "core/call_words.h"

/* How an item finds its bin. */
#define LW_BY_NUMBER 0
#define LW_BY_NARROW_RATIO 1 /* integers, less than 2^32 past the lower edge */
#define LW_BY_WIDE_RATIO 2
#define LW_BY_STEP 3
#define LW_BY_EDGES 4

/* Each part of the input is counted into a table of its own, and the last pass adds those up. Where a GPU has too many
 * bins for shared memory, all parts share one table, which is cleared first. */
enum { LW_PASS_CLEAR, LW_PASS_COUNT, LW_PASS_FINISH };

enum {
    LW_COUNT_WORD = LW_FIRST_PLAN_WORD,
    LW_BINS_WORD,
    LW_PASS_WORD,
    LW_PARTS_WORD,
    LW_TABLES_WORD,
    LW_TABLE_SIZE_WORD,                    /* in tallies */
    LW_COPY_BITS_WORD,                     /* a part has 2^this tallies for each bin, */
    LW_SLOT_BITS_WORD = LW_COPY_BITS_WORD, /* or for all those that it caches */

    /* By a ratio. Items from FIRST to FIRST + SPAN are counted, and FIRST lies SKIP past the lower edge. The bins for
     * each unit are HIGH + LOW / 2^64 if it is narrow, and that over 2^64 if it is wide. */
    LW_FIRST_WORD,
    LW_SPAN_WORD,
    LW_SKIP_WORD,
    LW_RATIO_HIGH_WORD,
    LW_RATIO_LOW_WORD,
    LW_TALLIES_WORD, /* the first region's */

    /* By a step. Each is an lw_real. */
    LW_LOWER_WORD = LW_FIRST_WORD,
    LW_UPPER_WORD,
    LW_STEP_WORD,
    LW_INVERSE_STEP_WORD,

    LW_PLAN_WORDS = LW_TALLIES_WORD - LW_FIRST_PLAN_WORD
};

#endif
