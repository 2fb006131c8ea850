/* Compiling, loading and launching kernels. */
#include "backends/cuda_hip/device.h"

#include <stdlib.h>

struct lw_kernel {
    lw_gpu_module module;
    lw_gpu_function function;
    int static_bytes;       /* of its shared variables */
    uint32_t allowed_bytes; /* of dynamic shared memory */
};

lw_status lw_gpu_find_compiler(lw_device *device) {
    gpu_device *gpu = gpu_of(device);
    if (!gpu->has_compiler) LW_TRY(gpu->vendor->open_compiler(&gpu->rtc, gpu->target, device->info.warp_size));
    gpu->has_compiler = true;
    device->compiler = gpu->rtc.identity;
    return LW_OK;
}

lw_status lw_gpu_compile(lw_device *device, const char *source, lw_bytes *output) {
    return lw_rtc_compile(&gpu_of(device)->rtc, source, output);
}

void lw_gpu_unload(lw_device *device, lw_kernel *kernel) {
    if (kernel->module) RESULT_IN(device, unload_module, kernel->module);
    free(kernel);
}

static lw_status find_entry(lw_device *device, lw_bytes binary, const char *entry, lw_kernel *kernel) {
    LW_TRY(CALL_IN(device, load_module, &kernel->module, binary.data));
    LW_TRY(CALL_IN(device, find_function, &kernel->function, kernel->module, entry));
    return CALL_IN(device, function_attribute, &kernel->static_bytes, vendor_of(device)->constants->static_shared,
                   kernel->function);
}

lw_status lw_gpu_load(lw_device *device, lw_bytes binary, const char *entry, lw_kernel **kernel) {
    lw_kernel *loaded = calloc(1, sizeof *loaded);
    if (!loaded) return lw_out_of_memory();
    const lw_status status = find_entry(device, binary, entry, loaded);
    if (status == LW_OK)
        *kernel = loaded;
    else
        lw_gpu_unload(device, loaded);
    return status;
}

lw_status lw_gpu_function_for(lw_device *device, lw_kernel *kernel, const lw_grid *grid, lw_gpu_function *function) {
    const lw_vendor *vendor = vendor_of(device);
    if (grid->shared_bytes > kernel->allowed_bytes) {
        LW_TRY(lw_check_shared(device, (uint64_t)kernel->static_bytes + grid->shared_bytes));
        if (vendor->allow_shared)
            LW_TRY(lw_vendor_status(vendor,
                                    IN_CONTEXT(device, vendor->allow_shared(kernel->function, grid->shared_bytes)),
                                    "allow_shared"));
        kernel->allowed_bytes = grid->shared_bytes;
    }
    *function = kernel->function;
    return LW_OK;
}

lw_status lw_gpu_launch(lw_device *device, lw_kernel *kernel, const lw_grid *grid, lw_words arguments) {
    lw_gpu_function function;
    LW_TRY(lw_gpu_function_for(device, kernel, grid, &function));
    void *parameters[] = {(void *)arguments.words};
    return CALL_IN(device, launch, function, grid->grid.x, grid->grid.y, grid->grid.z, grid->block.x, grid->block.y,
                   grid->block.z, grid->shared_bytes, device->stream, parameters, NULL);
}
