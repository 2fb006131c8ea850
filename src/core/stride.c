#include "core/stride.h"

#include "core/tuning.h"

uint32_t lw_striding_threads(const lw_device *device, uint32_t most) {
    return device->backend->run_loop ? 1 : lw_fitting_threads(device, most);
}

uint32_t lw_items_in(uint32_t bytes, lw_type type, uint32_t most) {
    const uint32_t items = bytes / (uint32_t)lw_size_of(type);
    return !items ? 1 : items < most ? items : most;
}

lw_status lw_run_strided(const lw_call *call, lw_kernel *kernel, uint64_t count, lw_stride stride) {
    lw_device *device = call->ctx->device;
    if (!count) return LW_OK;
    if (device->backend->run_loop) {
        const bool in_parallel = count > stride.tile && count > LW_CPU_PARALLEL_WORK / stride.work;
        device->backend->run_loop(device, kernel, count, stride.tile, in_parallel, lw_call_words(call));
        return LW_OK;
    }
    const uint64_t tiles = lw_decompose_blocked(count, stride.tile).parts, most = lw_max_grid(device, stride.threads).x;
    const lw_grid grid = {
        {(uint32_t)(tiles < most ? tiles : most), 1, 1}, {stride.threads, 1, 1}, stride.shared_bytes, true};
    return device->backend->launch(device, kernel, &grid, lw_call_words(call));
}
