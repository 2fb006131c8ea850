#include "backends/opencl/loader.h"

#include <stdio.h>

enum { MAX_PLATFORMS = 32 };

lw_opencl_loader lw_cl = {.state.name = "OpenCL", .state.once = PTHREAD_ONCE_INIT};

/* GPUs with their own memory, other GPUs, the rest. */
static int rank_of(cl_device_id id) { return lw_is_cl_gpu(id) ? lw_shares_host_memory(id) : 2; }

static void add_device(cl_device_id id) {
    unsigned k = lw_cl.device_count++;
    for (; k && rank_of(lw_cl.devices[k - 1]) > rank_of(id); k--) lw_cl.devices[k] = lw_cl.devices[k - 1];
    lw_cl.devices[k] = id;
}

/* A platform whose driver fails is passed over, so that it cannot hide the others. */
static void find_devices(void) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count, count;
    if (lw_cl.GetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count)) return;
    for (unsigned p = 0; p < platform_count && p < MAX_PLATFORMS; p++) {
        cl_device_id found[LW_CL_MAX_DEVICES];
        if (lw_cl.GetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, LW_CL_MAX_DEVICES, found, &count)) continue;
        for (unsigned k = 0; k < count && lw_cl.device_count < LW_CL_MAX_DEVICES; k++) add_device(found[k]);
    }
}

#define SYMBOL(name) "cl" #name,

static void start(void) {
    static const char *const names[] = {LW_CL_FUNCTIONS(SYMBOL) NULL};
    lw_driver_state *state = &lw_cl.state;
    void *library = lw_open_library("libOpenCL", 1, 1, NULL);
    const char *missing = library ? lw_load_functions(library, names, &lw_cl) : NULL;
    if (library && !missing) find_devices();
    if (!library)
        snprintf(
            state->problem, sizeof state->problem,
            "libOpenCL.so.1 was not found; install an ICD loader, such as ocl-icd, and the device's OpenCL driver");
    else if (missing)
        snprintf(state->problem, sizeof state->problem,
                 "libOpenCL.so.1 lacks %s; install an ICD loader for OpenCL 2.1 or later", missing);
    else if (!lw_cl.device_count)
        snprintf(state->problem, sizeof state->problem,
                 "the ICD loader found no device; install an OpenCL driver, with its file in /etc/OpenCL/vendors");
}

lw_status lw_load_opencl(void) { return lw_start_driver(&lw_cl.state, start); }

lw_status lw_cl_status(cl_int result, const char *what) {
    if (result == CL_SUCCESS) return LW_OK;
    if (result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_HOST_MEMORY)
        return lw_fail(LW_ERROR_MEMORY, "OpenCL has no room for %s", what);
    if (result == CL_INVALID_WORK_GROUP_SIZE)
        return lw_refuse("block: the device cannot run this kernel with so many threads");
    return lw_fail(LW_ERROR_DEVICE, "OpenCL error %d in %s", result, what);
}
