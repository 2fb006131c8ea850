#include "planner.h"

#include "core/numbers.h"
#include "reader.h"
#include <stdlib.h>

/* A call has found all its kernels before it asks for memory. It then ends with a status that nothing else gives here.
 */
#define PLANNED LW_ERROR_FAULT

// NOLINTBEGIN(misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wunused-parameter"
static lw_status allocate(lw_device *device, size_t size, lw_buffer *buffer) { return PLANNED; }
static lw_status wait(lw_device *device) { return LW_OK; }
static lw_status copy(lw_device *device, lw_copy_job job) { return LW_OK; }
static lw_status launch(lw_device *device, lw_kernel *kernel, const lw_grid *grid, lw_words words) { return LW_OK; }
static void run_loop(lw_device *device, lw_kernel *kernel, uint64_t count, uint64_t tile, bool in_parallel,
                     lw_words words) {}
// NOLINTEND(misc-unused-parameters)

lw_status open_planner(planner *plans, const char *target, lw_keeper keep) {
    plans->context = (lw_context){.keeper = keep};
    LW_TRY(lw_imagine_device(target, &plans->context.device));
    const lw_backend *real = plans->context.device->backend;
    plans->idle = (lw_backend){.name = real->name,
                               .close = real->close,
                               .compile = real->compile,
                               .wait = wait,
                               .allocate = allocate,
                               .copy = copy,
                               .launch = launch,
                               .run_loop = real->run_loop ? run_loop : NULL};
    plans->context.device->backend = &plans->idle;
    plans->context.device->fault = &plans->fault;
    plans->fault.call = NULL;
    return LW_OK;
}

void close_planner(planner *plans) {
    lw_table_clear(&plans->context.kernels_by_call, NULL, NULL);
    lw_table_clear(&plans->context.kernels_by_source, NULL, NULL);
    if (plans->context.device) plans->idle.close(plans->context.device);
}

/* A target's name does not say how many multiprocessors it has, and they move the sizes at which plans change. */
static lw_status plan(planner *plans, const char *line, resizing resize, recorded_call *call) {
    static const uint32_t multiprocessors[] = {2, 16, 128};
    LW_TRY(read_call(line, resize, call));
    for (size_t k = 0; k < sizeof multiprocessors / sizeof *multiprocessors; k++) {
        plans->context.device->multiprocessors = multiprocessors[k];
        const lw_status status = lw_invoke(&plans->context, call->signature, &call->operands);
        if (status != PLANNED) LW_TRY(status);
    }
    return LW_OK;
}

/* The greatest count below `limit`, or 0. */
static uint64_t next_count(const recorded_call *call, uint64_t limit) {
    uint64_t next = 0;
    for (unsigned k = 0; k < call->count_count; k++)
        if (call->counts[k] < limit) next = lw_larger(next, call->counts[k]);
    return next;
}

/* Rows are added or taken away. Without rows, the longest arrays grow, with as few others as the call then needs. */
static lw_status find_resizing(planner *plans, const char *line, const recorded_call *recorded, resizing *found) {
    recorded_call call;
    if (recorded->row_length) {
        *found = (resizing){0, recorded->counts[0] / recorded->row_length, 1};
        return LW_OK;
    }
    for (uint64_t least = UINT64_MAX, unit = 0; (least = next_count(recorded, least)) > 1;) {
        unit = lw_greatest_common_divisor(unit, least);
        const lw_status status = plan(plans, line, (resizing){least, unit, 2 * unit}, &call);
        if (status == LW_OK) *found = (resizing){least, unit, 1};
        if (status != LW_ERROR_ARGUMENT) return status;
    }
    return LW_OK;
}

lw_status plan_call(planner *plans, const char *line) {
    enum { STEPS_TO_DOUBLE = 8 };
    recorded_call call;
    resizing resize = {0, 0, 0};
    LW_TRY(plan(plans, line, (resizing){0, 1, 1}, &call));
    LW_TRY(find_resizing(plans, line, &call, &resize));
    if (!resize.unit) return LW_OK;
    const uint64_t most = UINT32_MAX / lw_larger(next_count(&call, UINT64_MAX) / resize.unit, 1);
    for (resize.times = 0; resize.times <= most; resize.times += 1 + resize.times / STEPS_TO_DOUBLE) {
        /* Some sizes do not suit the call, such as fewer keys than a top-k asks for. */
        const lw_status status = plan(plans, line, resize, &call);
        if (status != LW_ERROR_ARGUMENT) LW_TRY(status);
    }
    return LW_OK;
}
