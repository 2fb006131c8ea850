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
                               .launch_early = real->launch_early ? launch : NULL,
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
        plans->context.device->info.multiprocessors = multiprocessors[k];
        const lw_status status = lw_invoke(&plans->context, call->signature, &call->operands);
        if (status != PLANNED) LW_TRY(status);
    }
    return LW_OK;
}

/* Finds the greatest count below `limit`, if there is one. */
static bool find_count_below(const recorded_call *call, uint64_t limit, uint64_t *count) {
    bool is_found = false;
    *count = 0;
    for (const uint64_t *each = call->counts; each < call->counts + call->count_count; each++)
        if (*each < limit) is_found = true, *count = lw_larger(*count, *each);
    return is_found;
}

/* Some sizes do not suit the call, such as fewer keys than a top-k asks for. */
static lw_status plan_all_sizes(planner *plans, const char *line, resizing resize, uint64_t step, uint64_t longest) {
    enum { STEPS_TO_DOUBLE = 8 };
    recorded_call call;
    for (uint64_t k = 0; k <= UINT32_MAX / longest; k += 1 + k / STEPS_TO_DOUBLE) {
        resize.times = k * step;
        const lw_status status = plan(plans, line, resize, &call);
        if (status != LW_ERROR_ARGUMENT) LW_TRY(status);
    }
    return LW_OK;
}

/* Rows are added or taken away. Without rows the longest arrays change, then those with the next longest, and so on. */
lw_status plan_call(planner *plans, const char *line) {
    recorded_call call;
    LW_TRY(plan(plans, line, (resizing){0, 1, 1, false}, &call));
    if (call.row_length) {
        const uint64_t rows = call.counts[0] / call.row_length;
        return plan_all_sizes(plans, line, (resizing){0, rows, 0, true}, rows ? 1 : call.row_length, call.row_length);
    }
    uint64_t longest, unit = 0;
    find_count_below(&call, UINT64_MAX, &longest);
    for (uint64_t least = UINT64_MAX; find_count_below(&call, least, &least);) {
        unit = lw_greatest_common_divisor(unit, least);
        LW_TRY(plan_all_sizes(plans, line, (resizing){least, unit, 0, false}, 1, unit ? longest / unit : 1));
    }
    return LW_OK;
}
