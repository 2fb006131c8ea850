/* Host memory for quick copies to and from a GPU. */
#include "core/context.h"

#include <stdlib.h>

static lw_status allocate(const lw_context *ctx, size_t size, void **memory) {
    if (!memory) return lw_refuse("memory is NULL");
    *memory = NULL;
    LW_TRY(lw_check_context(ctx));
    LW_TRY(lw_forbid_capture(ctx->device, "allocate"));
    const lw_backend *backend = ctx->device->backend;
    size += !size;
    if (backend->allocate_pinned) return backend->allocate_pinned(ctx->device, size, memory);
    *memory = malloc(size);
    return *memory ? LW_OK : lw_out_of_memory();
}

lw_status lw_alloc_pinned(lw_context *ctx, size_t size, void **memory) {
    return lw_within(__func__, allocate(ctx, size, memory));
}

static lw_status release(const lw_context *ctx, void *memory) {
    LW_TRY(lw_check_context(ctx));
    LW_TRY(lw_forbid_capture(ctx->device, "free memory"));
    if (ctx->device->backend->release_pinned) return ctx->device->backend->release_pinned(ctx->device, memory);
    free(memory);
    return LW_OK;
}

lw_status lw_free_pinned(lw_context *ctx, void *memory) {
    return memory ? lw_within(__func__, release(ctx, memory)) : LW_OK;
}
