/* What the host and the kernels for sorted keys agree on. */
#ifndef LW_ALGORITHMS_SEARCH_PROTOCOL_H
#define LW_ALGORITHMS_SEARCH_PROTOCOL_H

#include "core/call_words.h"
#include <lanework/platform.h>

/* A search may take samples first. A test of the order first says that it holds. */
enum { LW_PASS_PREPARE, LW_PASS_BATCHES, LW_PASS_SINGLE_NEEDLES };

enum {
    LW_KEY_COUNT_WORD = LW_FIRST_PLAN_WORD,
    LW_NEEDLE_COUNT_WORD,
    LW_PASS_WORD,
    LW_TOP_BITS_WORD,  /* of the highest level of samples, or 0 */
    LW_LEAF_BITS_WORD, /* of the lowest */
    LW_SCRATCH_WORD,   /* the first region's */
    LW_PLAN_WORDS = LW_SCRATCH_WORD - LW_FIRST_PLAN_WORD
};

/* A level has the last of every 2^bits keys, and the one above it the last of each node of those. Levels lie from the
 * top down, in whole nodes. */
LW_INLINE lw_u64 lw_level_room(lw_u64 keys, lw_u32 bits, lw_u32 node_bits) {
    return ((keys >> bits >> node_bits) + 1) << node_bits;
}

#endif
