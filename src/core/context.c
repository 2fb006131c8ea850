/* Choosing, opening and closing devices. */
#include "core/context.h"

#include "core/log.h"
#include "core/memory.h"
#include "core/text.h"
#include "jit/bundle.h"
#include "record/record.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Best first. */
static const lw_backend *const backends[] = {&lw_cuda_backend, &lw_hip_backend, &lw_opencl_backend, &lw_cpu_backend,
                                             &lw_sim_backend};
enum { BACKEND_COUNT = sizeof backends / sizeof(lw_backend *) };

static void name_device(lw_device_info *info, const lw_backend *backend, int variant) {
    snprintf(info->name, sizeof info->name, variant < 0 ? "%s" : "%s:%d", backend->name, variant);
}

static void finish_opening(lw_device *device, const lw_backend *backend, int variant) {
    device->backend = backend;
    device->info.is_available = true;
    name_device(&device->info, backend, variant);
}

static lw_status open_device(const lw_backend *backend, int variant, lw_device **device) {
    LW_TRY(backend->open(variant, device));
    finish_opening(*device, backend, variant);
    return LW_OK;
}

static lw_status parse_name(const char *name, const lw_backend **backend, int *variant) {
    for (unsigned k = 0; k < BACKEND_COUNT; k++) {
        if (!lw_starts_with(name, backends[k]->name)) continue;
        const char *rest = name + strlen(backends[k]->name);
        const size_t digits = *rest == ':' ? strspn(rest + 1, "0123456789") : 0;
        if (*rest && (digits == 0 || digits > 4 || rest[1 + digits])) continue;
        *backend = backends[k];
        *variant = *rest ? (int)strtol(rest + 1, NULL, 10) : LW_BEST_DEVICE;
        return LW_OK;
    }
    return lw_fail(LW_ERROR_UNAVAILABLE,
                   "no device is named '%.64s'; choose cuda[:N], hip[:N], opencl[:N], cpu or sim[:LANES]", name);
}

/* The first is left to the back end, which passes over one that it cannot use. */
static int nth_gpu(const lw_backend *backend, uint32_t nth, int first) {
    if (!nth || !backend->is_gpu) return first;
    uint32_t gpus = 0;
    int variant;
    for (unsigned n = 0; backend->variant(n, &variant); n++) gpus += backend->is_gpu(variant);
    for (unsigned n = 0, seen = 0; gpus && nth % gpus && backend->variant(n, &variant); n++)
        if (backend->is_gpu(variant) && seen++ == nth % gpus) return variant;
    return first;
}

static lw_status open_named(const char *name, uint32_t nth, lw_device **device) {
    const lw_backend *backend;
    int variant;
    LW_TRY(parse_name(name, &backend, &variant));
    if (variant == LW_BEST_DEVICE) variant = nth_gpu(backend, nth, variant);
    return lw_within(name, open_device(backend, variant, device));
}

static lw_status open_default(uint32_t nth, lw_device **device) {
    const char *name = getenv("LANEWORK_DEVICE");
    if (name && *name) return lw_within("LANEWORK_DEVICE", open_named(name, nth, device));
    for (unsigned k = 0; k < BACKEND_COUNT; k++)
        if (backends[k]->is_gpu && open_device(backends[k], nth_gpu(backends[k], nth, LW_BEST_GPU), device) == LW_OK)
            return LW_OK;
    return open_named(lw_cpu_backend.name, nth, device);
}

static lw_status adopt(const char *name, void *stream, lw_device **device) {
    if (!name) return lw_refuse("name is NULL");
    const lw_backend *backend;
    int named;
    LW_TRY(parse_name(name, &backend, &named));
    if (!backend->adopt) return lw_refuse("name: %s has no streams; choose cuda, hip or opencl", name);
    int variant = named;
    LW_TRY(backend->adopt(stream, &variant, device));
    finish_opening(*device, backend, variant);
    if (named == LW_BEST_DEVICE || named == variant) return LW_OK;
    lw_set_error("stream: it is on %s, not %s", (*device)->info.name, name);
    backend->close(*device);
    return LW_ERROR_ARGUMENT;
}

lw_status lw_imagine_device(const char *target, lw_device **device) {
    *device = NULL;
    for (unsigned k = 0; k < BACKEND_COUNT; k++) {
        if (backends[k]->imagine) LW_TRY(backends[k]->imagine(target, device));
        if (!*device) continue;
        finish_opening(*device, backends[k], LW_BEST_DEVICE);
        return LW_OK;
    }
    return lw_refuse("no target has that name; choose one such as sm_90, gfx942 or x86-64-v3");
}

static void free_context(lw_context *ctx) {
    lw_close_record(ctx);
    free(ctx->bundle.data);
    free(ctx);
}

static lw_status end_context(lw_context **ctx, lw_status status) {
    if (status == LW_OK) return status;
    free_context(*ctx);
    *ctx = NULL;
    return status;
}

static lw_status begin_context(lw_context **ctx) {
    if (!ctx) return lw_refuse("ctx is NULL");
    lw_log_level log;
    *ctx = NULL;
    LW_TRY(lw_choose_log(&log));
    *ctx = calloc(1, sizeof **ctx);
    if (!*ctx) return lw_out_of_memory();
    (*ctx)->log = log;
    const lw_status status = lw_open_record(*ctx);
    return end_context(ctx, status == LW_OK ? lw_read_bundle(&(*ctx)->bundle) : status);
}

static lw_status open_context(const char *name, uint32_t nth, lw_context **ctx) {
    LW_TRY(begin_context(ctx));
    lw_device **device = &(*ctx)->device;
    return end_context(ctx, name ? open_named(name, nth, device) : open_default(nth, device));
}

lw_status lw_open(const char *name, lw_context **ctx) { return lw_within(__func__, open_context(name, 0, ctx)); }

lw_status lw_open_nth(const char *name, uint32_t n, lw_context **ctx) {
    return lw_within(__func__, open_context(name, n, ctx));
}

lw_status lw_adopt(const char *name, void *stream, lw_context **ctx) {
    LW_TRY(lw_within(__func__, begin_context(ctx)));
    return lw_within(__func__, end_context(ctx, adopt(name, stream, &(*ctx)->device)));
}

lw_status lw_drain(lw_context *ctx, const char *waiter, const char *own_ending) {
    LW_TRY(ctx->device->backend->wait(ctx->device));
    ctx->device->may_have_faulted = false;
    lw_fault *fault = ctx->device->fault;
    const char *call = fault->call;
    fault->call = NULL;
    if (!call) return LW_OK;
    static const char *const texts[LW_FAULT_KINDS][2] = {
        [LW_BAD_INDEX] = {"index", "was out of range"},
        [LW_BAD_OFFSETS] = {"the offsets of segment", "decreased or lay outside the input"},
        [LW_EMPTY_SEGMENT] = {"segment", "was empty and so had no result"},
        [LW_OUTPUT_FULL] = {"there were", "results (more than an output holds)"},
        [LW_REST_FULL] = {"there were", "other items (more than rest holds)"},
        [LW_BAD_EDGES] = {"the edges of bin", "decreased or were NaN"}};
    const char *const *text = texts[fault->kind];
    const bool is_own = strcmp(call, waiter) == 0;
    return lw_fail(LW_ERROR_FAULT, "%s %" PRId64 " %s%s%s", text[0], fault->numbers[fault->kind], text[1],
                   is_own ? own_ending : " in ", is_own ? "" : call);
}

lw_status lw_wait(lw_context *ctx) {
    LW_TRY(lw_within(__func__, ctx ? lw_forbid_capture(ctx->device, "wait") : lw_check_context(ctx)));
    return lw_within(__func__, lw_drain(ctx, __func__, ""));
}

lw_status lw_set_dry_run(lw_context *ctx, lw_bool is_dry) {
    LW_TRY(lw_within(__func__, lw_check_context(ctx)));
    ctx->is_dry = is_dry;
    return LW_OK;
}

lw_bool lw_is_dry_run(const lw_context *ctx) { return ctx && ctx->is_dry; }

static void unload(void *device, void *kernel) { ((lw_device *)device)->backend->unload(device, kernel); }

lw_status lw_close(lw_context *ctx) {
    if (!ctx) return LW_OK;
    LW_TRY(lw_within(__func__, lw_forbid_capture(ctx->device, "wait")));
    const lw_status drained = lw_drain(ctx, __func__, ""), released = lw_release_all(ctx);
    lw_table_clear(&ctx->kernels_by_call, NULL, NULL);
    lw_table_clear(&ctx->kernels_by_source, unload, ctx->device);
    ctx->device->backend->close(ctx->device);
    free_context(ctx);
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
