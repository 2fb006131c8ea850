/* One item of each stream. LW_STREAMS(X) lists them as X(word, type, known alignment, LW_LOAD_..., is stored). */
#ifndef LW_ALGORITHMS_ELEMENTWISE_ROW_H
#define LW_ALGORITHMS_ELEMENTWISE_ROW_H

#include "jit/kernel/entry.h"

#include "algorithms/elementwise/protocol.h"

#define LW_ROW_MEMBER(word, type, alignment, load, is_stored) type stream_##word;
typedef struct {
    LW_STREAMS(LW_ROW_MEMBER)
    char never_empty;
} lw_row;

#define LW_ITEMS_OF(word, type) ((LW_GLOBAL type *)lw_memory(env, word))

LW_DEVICE void lw_load_row(const lw_env *env, lw_i64 i, lw_row *row, int when) {
#define LW_LOAD_ITEM(word, type, alignment, load, is_stored) \
    if ((load) == when) row->stream_##word = LW_ITEMS_OF(word, type)[i];
    LW_STREAMS(LW_LOAD_ITEM)
}

#endif
