#include "core/allocator.h"

enum { ALIGNMENT = 256 };

static lw_status set_allocator(lw_context *ctx, const lw_allocator *allocator) {
    LW_TRY(lw_check_context(ctx));
    if (!allocator || !allocator->allocate || !allocator->release)
        return lw_refuse("allocator: it needs both functions");
    if (!lw_has_addresses(ctx->device)) return lw_refuse("an allocator gives pointers, which OpenCL cannot reach");
    if (ctx->allocations) return lw_refuse("the context already has memory; set its allocator before any other call");
    ctx->allocator = *allocator;
    return LW_OK;
}

lw_status lw_set_allocator(lw_context *ctx, const lw_allocator *allocator) {
    return lw_within(__func__, set_allocator(ctx, allocator));
}

static lw_status allocate_from_caller(const lw_context *ctx, size_t size, lw_buffer *buffer) {
    const lw_allocator *allocator = &ctx->allocator;
    *buffer = allocator->allocate(allocator->user, size, ctx->device->stream);
    if (!*buffer) return lw_fail(LW_ERROR_MEMORY, "the allocator has no room for %zu more bytes", size);
    if ((uintptr_t)*buffer % ALIGNMENT == 0) return LW_OK;
    allocator->release(allocator->user, *buffer, size, ctx->device->stream);
    return lw_refuse("the allocator gave memory that is not aligned to %d bytes", ALIGNMENT);
}

static lw_status allocate_from_device(lw_device *device, size_t size, lw_pooling pooling, lw_buffer *buffer) {
    if (pooling == LW_UNPOOLED && device->backend->allocate_unpooled)
        return device->backend->allocate_unpooled(device, size, buffer);
    return device->backend->allocate(device, size, buffer);
}

lw_status lw_allocate(lw_context *ctx, size_t size, lw_pooling pooling, lw_buffer *buffer) {
    lw_buffer fresh;
    LW_TRY(ctx->allocator.allocate ? allocate_from_caller(ctx, size, &fresh)
                                   : allocate_from_device(ctx->device, size, pooling, &fresh));
    ctx->allocations++;
    *buffer = fresh;
    return LW_OK;
}

lw_status lw_release(lw_context *ctx, lw_buffer buffer, size_t size) {
    if (!buffer) return LW_OK;
    ctx->allocations--;
    if (!ctx->allocator.release) return ctx->device->backend->release(ctx->device, buffer);
    ctx->allocator.release(ctx->allocator.user, buffer, size, ctx->device->stream);
    return LW_OK;
}
