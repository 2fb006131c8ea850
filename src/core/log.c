#include "core/log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

lw_status lw_choose_log(lw_log_level *level) {
    static const char *const names[] = {[LW_LOG_NOTHING] = "", [LW_LOG_CALLS] = "calls", [LW_LOG_TIMES] = "times"};
    const char *name = secure_getenv("LANEWORK_LOG");
    for (*level = LW_LOG_NOTHING; *level <= LW_LOG_TIMES; (*level)++)
        if (!name || strcmp(name, names[*level]) == 0) return LW_OK;
    return lw_refuse("LANEWORK_LOG must be calls or times, not '%.32s'", name);
}

double lw_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Whole numbers look the same in every locale. */
static long microseconds_since(double start) { return (long)((lw_now() - start) * 1e6 + 0.5); }

void lw_log_kernel(const lw_context *ctx, const char *how, const char *name, double start) {
    if (ctx->log)
        fprintf(stderr, "lanework: %s: %s %s in %ld us\n", ctx->device->info.name, how, name,
                microseconds_since(start));
}

static bool is_timed(const lw_context *ctx) { return ctx->log == LW_LOG_TIMES && !lw_is_capturing(ctx->device); }

/* This leaves any fault for the caller's next wait. */
static lw_status wait_if_timed(const lw_context *ctx) {
    return is_timed(ctx) ? ctx->device->backend->wait(ctx->device) : LW_OK;
}

lw_status lw_start_logged_call(lw_call *call) {
    const lw_status status = wait_if_timed(call->ctx);
    call->start = lw_now();
    return status;
}

lw_status lw_end_logged_call(const lw_call *call, lw_status status) {
    const lw_context *ctx = call->ctx;
    if (status == LW_OK) status = wait_if_timed(ctx);
    const long time = microseconds_since(call->start);
    const char *separator = "";
    size_t scratch = 0;
    flockfile(stderr);
    fprintf(stderr, "lanework: %s: %s(", ctx->device->info.name, (const char *)call->words[LW_CALL_NAME_WORD]);
    for (const lw_region *region = call->regions; region < call->regions + call->region_count; region++) {
        if (!region->node.shape) {
            scratch += region->size;
            continue;
        }
        fprintf(stderr, "%s%s: %zu B%s", separator, region->operand, region->size,
                lw_is_host_memory(region->node.shape) ? " on the host" : "");
        separator = ", ";
    }
    fputc(')', stderr);
    if (scratch) fprintf(stderr, " with %zu B of scratch", scratch);
    if (status != LW_OK)
        fputs(" failed", stderr);
    else if (is_timed(ctx))
        fprintf(stderr, " took %ld us", time);
    fputc('\n', stderr);
    funlockfile(stderr);
    return status;
}
