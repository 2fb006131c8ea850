/* NVIDIA GPUs: a stream in the device's primary context, which is current only during a call. */
#include "backends/cuda/device.h"

#include <stdio.h>
#include <stdlib.h>

struct lw_kernel {
    void *module, *function;
    uint32_t shared_bytes; /* the most that it has been allowed */
};

static bool list_variant(unsigned n, int *variant) {
    int count = 0;
    if (lw_load_driver() == LW_OK) lw_cu.device_count(&count);
    *variant = count ? (int)n : -1;
    return n == 0 || n < (unsigned)count;
}

static void close_device(lw_device *device) {
    if (device->stream) {
        RESULT_IN(device, wait_for_stream, device->stream);
        RESULT_IN(device, destroy_stream, device->stream);
    }
    lw_cuda_free_bounce_buffers(device);
    if (device->fault) RESULT_IN(device, release_pinned, device->fault);
    if (cuda_of(device)->context) lw_cu.release_context(cuda_of(device)->handle);
    free(device);
}

static lw_status describe(cuda_device *cuda) {
    lw_device *device = &cuda->base;
    uint32_t major, minor;
    const struct {
        int attribute;
        uint32_t *value;
    } queries[] = {{LW_CU_MAX_THREADS, &device->max_block_threads},
                   {LW_CU_MAX_SHARED, &device->max_shared_bytes},
                   {LW_CU_MAX_BLOCK_X, &device->max_block.x},
                   {LW_CU_MAX_BLOCK_Y, &device->max_block.y},
                   {LW_CU_MAX_BLOCK_Z, &device->max_block.z},
                   {LW_CU_MAX_GRID_X, &device->max_grid.x},
                   {LW_CU_MAX_GRID_Y, &device->max_grid.y},
                   {LW_CU_MAX_GRID_Z, &device->max_grid.z},
                   {LW_CU_WARP_SIZE, &device->info.warp_size},
                   {LW_CU_MULTIPROCESSORS, &device->multiprocessors},
                   {LW_CU_MAJOR, &major},
                   {LW_CU_MINOR, &minor}};
    for (size_t k = 0; k < sizeof queries / sizeof *queries; k++)
        LW_TRY(CALL(device_attribute, (int *)queries[k].value, queries[k].attribute, cuda->handle));

    char name[128];
    size_t memory;
    int driver;
    LW_TRY(CALL(device_name, name, sizeof name, cuda->handle));
    LW_TRY(CALL(device_memory, &memory, cuda->handle));
    LW_TRY(CALL(version, &driver));
    LW_TRY(lw_open_nvrtc(&cuda->nvrtc, driver / 1000, (int)(10 * major + minor)));
    device->compiler = cuda->nvrtc.identity;
    snprintf(device->info.description, sizeof device->info.description, "%s, %zu MiB, sm_%u%u, NVRTC %d.%d", name,
             memory >> 20, major, minor, cuda->nvrtc.major, cuda->nvrtc.minor);
    return LW_OK;
}

static lw_status start(cuda_device *cuda, int ordinal) {
    lw_device *device = &cuda->base;
    int count;
    LW_TRY(CALL(device_count, &count));
    if (ordinal >= count) return lw_fail(LW_ERROR_UNAVAILABLE, "there is no such GPU among the driver's %d", count);
    device->memory_space = (unsigned)ordinal;
    LW_TRY(CALL(device, &cuda->handle, ordinal));
    LW_TRY(describe(cuda));
    LW_TRY(CALL(retain_context, &cuda->context, cuda->handle));
    /* The stream keeps order with the default stream, where the caller's own work most likely is. */
    LW_TRY(CALL_IN(device, create_stream, &device->stream, 0));
    /* Kernels write a fault straight to the host, so that waiting needs no copy. */
    LW_TRY(CALL_IN(device, allocate_pinned, &device->fault_buffer, sizeof(lw_fault), LW_CU_MAP_TO_DEVICE));
    device->fault = device->fault_buffer;
    device->fault->call = NULL;
    return LW_OK;
}

static lw_status open_device(int variant, lw_device **device) {
    LW_TRY(lw_load_driver());
    cuda_device *cuda = calloc(1, sizeof *cuda);
    if (!cuda) return lw_out_of_memory();
    /* The driver numbers the fastest GPU 0. */
    const lw_status status = start(cuda, variant < 0 ? 0 : variant);
    if (status == LW_OK)
        *device = &cuda->base;
    else
        close_device(&cuda->base);
    return status;
}

static lw_status wait(lw_device *device) { return CALL_IN(device, wait_for_stream, device->stream); }

static lw_status compile(lw_device *device, const char *source, lw_bytes *output) {
    return lw_compile_cubin(&cuda_of(device)->nvrtc, source, output);
}

static void unload(lw_device *device, lw_kernel *kernel) {
    if (kernel->module) RESULT_IN(device, unload_module, kernel->module);
    free(kernel);
}

static lw_status load(lw_device *device, lw_bytes binary, const char *entry, lw_kernel **kernel) {
    lw_kernel *loaded = calloc(1, sizeof *loaded);
    if (!loaded) return lw_out_of_memory();
    lw_status status = CALL_IN(device, load_module, &loaded->module, binary.data);
    if (status == LW_OK) status = CALL_IN(device, find_function, &loaded->function, loaded->module, entry);
    if (status == LW_OK)
        *kernel = loaded;
    else
        unload(device, loaded);
    return status;
}

static lw_status launch(lw_device *device, lw_kernel *kernel, const lw_grid *grid, lw_words arguments) {
    if (grid->shared_bytes > kernel->shared_bytes) {
        if (RESULT_IN(device, set_function_attribute, kernel->function, LW_CU_DYNAMIC_SHARED, (int)grid->shared_bytes))
            return lw_refuse("a block has at most %u bytes of shared memory, with its variables",
                             device->max_shared_bytes);
        kernel->shared_bytes = grid->shared_bytes;
    }
    void *parameters[] = {(void *)arguments.words};
    return CALL_IN(device, launch, kernel->function, grid->grid.x, grid->grid.y, grid->grid.z, grid->block.x,
                   grid->block.y, grid->block.z, grid->shared_bytes, device->stream, parameters, NULL);
}

const lw_backend lw_cuda_backend = {
    .name = "cuda",
    .is_gpu = true,
    .variant = list_variant,
    .open = open_device,
    .close = close_device,
    .wait = wait,
    .allocate = lw_cuda_allocate,
    .release = lw_cuda_release,
    .upload = lw_cuda_upload,
    .download = lw_cuda_download,
    .can_reach = lw_cuda_can_reach,
    .compile = compile,
    .load = load,
    .unload = unload,
    .launch = launch,
};
