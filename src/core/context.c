/* Choosing, opening and closing devices. */
#include "core/context.h"

#include "core/memory.h"
#include "core/text.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Best first. */
static const lw_backend *const backends[] = {&lw_cuda_backend, &lw_cpu_backend, &lw_sim_backend};
enum { BACKEND_COUNT = sizeof backends / sizeof(lw_backend *) };

static void name_device(lw_device_info *info, const lw_backend *backend, int variant) {
    snprintf(info->name, sizeof info->name, variant < 0 ? "%s" : "%s:%d", backend->name, variant);
}

static lw_status open_device(const lw_backend *backend, int variant, lw_device **device) {
    LW_TRY(backend->open(variant, device));
    (*device)->backend = backend;
    (*device)->info.is_available = true;
    name_device(&(*device)->info, backend, variant);
    return LW_OK;
}

static lw_status open_named(const char *name, lw_device **device) {
    for (unsigned k = 0; k < BACKEND_COUNT; k++) {
        if (!lw_starts_with(name, backends[k]->name)) continue;
        const char *rest = name + strlen(backends[k]->name);
        const size_t digits = *rest == ':' ? strspn(rest + 1, "0123456789") : 0;
        if (*rest && (digits == 0 || digits > 4 || rest[1 + digits])) continue;
        return lw_within(name, open_device(backends[k], *rest ? (int)strtol(rest + 1, NULL, 10) : -1, device));
    }
    return lw_fail(LW_ERROR_UNAVAILABLE, "no device is named '%.64s'; choose cuda, cuda:N, cpu, sim or sim:64", name);
}

static lw_status open_default(lw_device **device) {
    const char *name = getenv("LANEWORK_DEVICE");
    if (name && *name) return lw_within("LANEWORK_DEVICE", open_named(name, device));
    for (unsigned k = 0; k < BACKEND_COUNT; k++)
        if (backends[k]->is_gpu && open_device(backends[k], -1, device) == LW_OK) return LW_OK;
    return open_named(lw_cpu_backend.name, device);
}

static lw_status open_context(const char *name, lw_context **ctx) {
    if (!ctx) return lw_refuse("ctx is NULL");
    *ctx = calloc(1, sizeof **ctx);
    if (!*ctx) return lw_out_of_memory();
    const lw_status status = name ? open_named(name, &(*ctx)->device) : open_default(&(*ctx)->device);
    if (status != LW_OK) {
        free(*ctx);
        *ctx = NULL;
    }
    return status;
}

lw_status lw_open(const char *name, lw_context **ctx) { return lw_within("lw_open", open_context(name, ctx)); }

lw_status lw_drain(lw_context *ctx) {
    LW_TRY(lw_check_context(ctx));
    LW_TRY(ctx->device->backend->wait(ctx->device));
    lw_fault *fault = ctx->device->fault;
    const char *call = fault->call;
    fault->call = NULL;
    return call ? lw_fail(LW_ERROR_FAULT, "index %" PRId64 " was out of range in %s", fault->index, call) : LW_OK;
}

lw_status lw_wait(lw_context *ctx) { return lw_within("lw_wait", lw_drain(ctx)); }

static void unload(void *device, void *kernel) { ((lw_device *)device)->backend->unload(device, kernel); }

lw_status lw_close(lw_context *ctx) {
    if (!ctx) return LW_OK;
    const lw_status drained = lw_drain(ctx), released = lw_release_all(ctx);
    lw_table_clear(&ctx->kernels_by_call, NULL, NULL);
    lw_table_clear(&ctx->kernels_by_source, unload, ctx->device);
    ctx->device->backend->close(ctx->device);
    free(ctx);
    return lw_within("lw_close", released != LW_OK ? released : drained);
}

const lw_device_info *lw_device_of(const lw_context *ctx) { return ctx ? &ctx->device->info : NULL; }

void *lw_stream(const lw_context *ctx) { return ctx ? ctx->device->stream : NULL; }

static lw_device_info describe(const lw_backend *backend, int variant) {
    lw_device_info info = {.is_available = false};
    lw_device *device;
    if (open_device(backend, variant, &device) == LW_OK) {
        info = device->info;
        backend->close(device);
    } else {
        name_device(&info, backend, variant);
        snprintf(info.description, sizeof info.description, "%s", lw_last_error());
    }
    return info;
}

size_t lw_list_devices(lw_device_info *devices, size_t capacity) {
    size_t count = 0;
    for (unsigned k = 0; k < BACKEND_COUNT; k++) {
        int variant;
        for (unsigned n = 0; backends[k]->variant(n, &variant); n++, count++)
            if (devices && count < capacity) devices[count] = describe(backends[k], variant);
    }
    return count;
}
