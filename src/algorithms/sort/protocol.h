/* What the host and the kernels of every sort agree on. */
#ifndef LW_ALGORITHMS_SORT_PROTOCOL_H
#define LW_ALGORITHMS_SORT_PROTOCOL_H

#include "core/call_words.h"

/* Where items lie. Item i has place i in each store. The input is only read, and the output only written. Home is the
 * output's own memory wherever that can hold the items, and the output may be the input. So a place at home or in the
 * output is written only after the key and the value in that place of the input and of home have been read. */
enum { LW_INPUT, LW_SPARE, LW_HOME, LW_OUTPUT };

enum {
    LW_COUNT_WORD = LW_FIRST_PLAN_WORD,
    LW_SEGMENTS_WORD,
    LW_ROW_LENGTH_WORD, /* without offsets; a whole array is one row */

    LW_ROUND_WORD, /* which word of the keys' codes is sorted by; it counts down to 0 */
    LW_PASS_WORD,  /* this and those that follow are the engine's */
    LW_FIRST_ENGINE_WORD,
    LW_TABLES_WORD = LW_FIRST_ENGINE_WORD + 9, /* the first region's: the engine's own memory, uninitialised */
    LW_SORT_PLAN_WORDS = LW_TABLES_WORD - LW_FIRST_PLAN_WORD
};

/* Of kernel/chores.h. */
enum { LW_PASS_CHECK, LW_PASS_CLAIM, LW_PASS_FETCH };

/* Of places/kernel.h. */
enum { LW_PASS_PLACE_INPUT, LW_PASS_SET_ASIDE, LW_PASS_PLACE_SPARE };

#endif
