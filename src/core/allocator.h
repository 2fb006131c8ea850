/* Where a context's device memory comes from: the caller's allocator, or else the back end. */
#ifndef LW_CORE_ALLOCATOR_H
#define LW_CORE_ALLOCATOR_H

#include "core/context.h"

typedef enum { LW_POOLED, LW_UNPOOLED } lw_pooling;

/* Sets `buffer` only if it succeeds. */
lw_status lw_allocate(lw_context *ctx, size_t size, lw_pooling pooling, lw_buffer *buffer);
/* `buffer` may be NULL. */
lw_status lw_release(lw_context *ctx, lw_buffer buffer, size_t size);

#endif
