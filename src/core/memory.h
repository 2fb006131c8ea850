/* Device memory that contexts own: arrays and scratch. */
#ifndef LW_CORE_MEMORY_H
#define LW_CORE_MEMORY_H

#include "core/context.h"

/* The buffer behind an lw_alloc handle, unless it was freed or is on another device. */
lw_status lw_find_allocation(const lw_context *ctx, uint64_t handle, lw_buffer *buffer);

/* Makes ctx->scratch at least this large. It holds nothing between calls. */
lw_status lw_reserve_scratch(lw_context *ctx, size_t size);

/* Makes ctx->board at least this large, and a power of two. It starts as zeros, and keeps what kernels leave there. */
lw_status lw_reserve_board(lw_context *ctx, size_t size);

lw_status lw_release_all(lw_context *ctx);

#endif
