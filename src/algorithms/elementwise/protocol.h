/* What the host and the element-wise kernels agree on. */
#ifndef LW_ALGORITHMS_ELEMENTWISE_PROTOCOL_H
#define LW_ALGORITHMS_ELEMENTWISE_PROTOCOL_H

#include "core/call_words.h"

/* When a stream is read. */
enum { LW_LOAD_NEVER, LW_LOAD_ALWAYS, LW_LOAD_ON_HIT };

/* The plan's words for a GPU. The body is whole, aligned tiles; the items around it are the edges, whose blocks have
 * negative numbers. */
enum { LW_COUNT_WORD = LW_FIRST_PLAN_WORD, LW_BODY_BEGIN_WORD, LW_BODY_END_WORD, LW_FIRST_BLOCK_WORD };

/* And for a CPU: whether to write past the cache. */
enum { LW_STREAMING_WORD = LW_COUNT_WORD + 1 };

enum { LW_PLAN_WORDS = 4 };

#endif
