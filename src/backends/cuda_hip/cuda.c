/* NVIDIA's table: the driver API and NVRTC. */
#include "backends/cuda_hip/device.h"

#include "core/tuning.h"
#include <stdio.h>
#include <string.h>

enum {
    OLDEST_MAJOR = 12,
    NEWEST_MAJOR = 13,
    EARLY_LAUNCH_MAJOR = 9,
    EARLY_LAUNCH_DRIVER = 12030,
    LW_CUDA_CONSTANTS(LW_OWN_CONSTANT)
};

#define SYMBOL(member, cuda, hip, parameters) #cuda,
#define VALUE(member, cuda, cuda_value, hip, hip_value) .member = (cuda_value),
static const lw_gpu_constants constants = {LW_GPU_CONSTANTS(VALUE)};
static struct { LW_CUDA_FUNCTIONS(LW_OWN_MEMBER) } own;
static lw_vendor nvidia;

/* The newest NVRTC whose cubins the driver loads, if there is a driver. */
static lw_status open_compiler(lw_rtc *rtc, const char *target, uint32_t warp_size) {
    (void)warp_size;
    const int driver_major = nvidia.driver_version ? nvidia.driver_version / 1000 : NEWEST_MAJOR;
    static const char *const names[] = {LW_RTC_FUNCTIONS(SYMBOL) NULL};
    const lw_toolkit toolkit = {"CUDA_HOME", "/usr/local/cuda", "lib64"};
    *rtc = (lw_rtc){.name = "NVRTC", .constants = &constants};
    if (driver_major < OLDEST_MAJOR) return lw_fail(LW_ERROR_UNAVAILABLE, "install %s", nvidia.advice);
    if (!lw_load_rtc(rtc, lw_open_library("libnvrtc", driver_major, OLDEST_MAJOR, &toolkit), names))
        return lw_fail(LW_ERROR_UNAVAILABLE,
                       "libnvrtc.so.%d was not found; install NVRTC (the CUDA toolkit, or the package cuda-nvrtc), and "
                       "set CUDA_HOME or LD_LIBRARY_PATH if it is not in /usr/local/cuda",
                       driver_major);
    const int version = 100 * rtc->major + rtc->minor;
    const char *const options[] = {
        /* C++20 has designated initialisers, and a plain helper in the user's source is for the device. */
        "--std=c++20", "--device-as-default-execution-space",
        /* Fusing could differ between a kernel's paths for aligned and other items, and so change bits. */
        "--fmad=false",
        /* A missing return, or a missing value after one. */
        "--diag-error=940,117",
        /* A helper or variable that is not used, a comparison that is always true for a type, narrowing in braces. */
        "--diag-suppress=177,186,550,2361",
        /* These two only save time. NVRTC's own cache would hold a second copy of every kernel. */
        version >= 1204 ? "--minimal" : NULL, version >= 1209 ? "--no-cache" : NULL, NULL};
    lw_set_rtc_options(rtc, "-arch=", target, options);
    return LW_OK;
}

static lw_status name_target(int device, char target[LW_TARGET_BYTES]) {
    int major, minor;
    LW_TRY(CALL(&nvidia, device_attribute, &major, LW_CUDA_MAJOR, device));
    LW_TRY(CALL(&nvidia, device_attribute, &minor, LW_CUDA_MINOR, device));
    snprintf(target, LW_TARGET_BYTES, "sm_%d%d", major, minor);
    return LW_OK;
}

static void start(void) {
    static const char *const names[] = {LW_GPU_FUNCTIONS(SYMBOL) NULL};
    static const char *const own_names[] = {LW_CUDA_FUNCTIONS(LW_OWN_SYMBOL) NULL};
    lw_start_vendor(&nvidia, "libcuda.so.1", lw_open_library("libcuda", 1, 1, NULL), names, own_names, &own);
}

static const char *error_text(lw_gpu_result result) {
    const char *text = NULL;
    return own.error_text(result, &text) == 0 && text ? text : "unknown error";
}

/* A CUdevice is its GPU's number. */
static lw_status locate_stream(lw_gpu_stream stream, int *ordinal, lw_gpu_context *context) {
    lw_gpu_context outer;
    *ordinal = 0;
    LW_TRY(CALL(&nvidia, current_context, &outer));
    if (!outer && lw_is_default_stream(stream)) return LW_OK;
    LW_TRY(lw_vendor_status(&nvidia, own.stream_context(stream, context), "stream_context"));
    LW_TRY(CALL(&nvidia, set_context, *context));
    const lw_gpu_result result = own.current_device(ordinal);
    LW_TRY(CALL(&nvidia, set_context, outer));
    return lw_vendor_status(&nvidia, result, "current_device");
}

static lw_gpu_result allow_shared(lw_gpu_function function, uint32_t bytes) {
    return own.set_function_attribute(function, LW_CUDA_DYNAMIC_SHARED, (int)bytes);
}

typedef struct {
    int kind;
    _Alignas(LW_CUDA_ATTRIBUTE_VALUE) int value[(LW_CUDA_ATTRIBUTE_SIZE - LW_CUDA_ATTRIBUTE_VALUE) / sizeof(int)];
} launch_attribute;

struct CUlaunchConfig_st {
    lw_dim3 grid, block;
    uint32_t shared_bytes;
    lw_gpu_stream stream;
    const launch_attribute *attributes;
    uint32_t attribute_count;
};
_Static_assert(sizeof(struct CUlaunchConfig_st) == LW_CUDA_CONFIG_SIZE &&
                   offsetof(struct CUlaunchConfig_st, stream) == LW_CUDA_CONFIG_STREAM,
               "CUlaunchConfig");

static lw_status launch_early(lw_device *device, lw_kernel *kernel, const lw_grid *grid, lw_words arguments) {
    if (!gpu_of(device)->launches_early) return lw_gpu_launch(device, kernel, grid, arguments);
    const launch_attribute early = {LW_CUDA_EARLY_LAUNCH, {1}};
    const struct CUlaunchConfig_st config = {grid->grid, grid->block, grid->shared_bytes, device->stream, &early, 1};
    void *parameters[] = {(void *)arguments.words};
    lw_gpu_function function;
    LW_TRY(lw_gpu_function_for(device, kernel, grid, &function));
    return lw_vendor_status(&nvidia, IN_CONTEXT(device, own.launch_with(&config, function, parameters, NULL)),
                            "launch");
}

static lw_vendor nvidia = {.state.name = "CUDA",
                           .advice = "NVIDIA's driver for CUDA 12 or later",
                           .constants = &constants,
                           .max_row_threads = UINT64_MAX,
                           .reserved_shared_bytes = LW_RESERVED_SHARED_BYTES,
                           .state.once = PTHREAD_ONCE_INIT,
                           .start = start,
                           .error_text = error_text,
                           .name_target = name_target,
                           .open_compiler = open_compiler,
                           .locate_stream = locate_stream,
                           .allow_shared = allow_shared};

static bool list_variant(unsigned n, int *variant) { return lw_list_gpu(&nvidia, n, variant); }

/* Older drivers cannot record an early launch in a graph. */
static lw_status note_early_launches(lw_status opened, lw_device **device) {
    int major = 0;
    LW_TRY(opened);
    nvidia.call.device_attribute(&major, LW_CUDA_MAJOR, gpu_of(*device)->handle);
    gpu_of(*device)->launches_early = nvidia.driver_version >= EARLY_LAUNCH_DRIVER && major >= EARLY_LAUNCH_MAJOR;
    return LW_OK;
}

static lw_status open_device(int variant, lw_device **device) {
    return note_early_launches(lw_open_gpu(&nvidia, variant, device), device);
}

static lw_status adopt(void *stream, int *variant, lw_device **device) {
    return note_early_launches(lw_adopt_gpu(&nvidia, stream, variant, device), device);
}

/* A block's shared memory at the most, from the table of compute capabilities in CUDA's programming guide. */
static lw_status imagine(const char *target, lw_device **device) {
    static const struct {
        const char *name;
        uint32_t shared_kib;
    } known[] = {{"sm_70", 96},   {"sm_72", 96},  {"sm_75", 64},  {"sm_80", 163},  {"sm_86", 99},
                 {"sm_87", 163},  {"sm_89", 99},  {"sm_90", 227}, {"sm_100", 227}, {"sm_103", 227},
                 {"sm_110", 227}, {"sm_120", 99}, {"sm_121", 99}};
    for (size_t k = 0; k < sizeof known / sizeof *known; k++)
        if (strcmp(target, known[k].name) == 0)
            return lw_imagine_gpu(&nvidia, target, 32, known[k].shared_kib << 10, device);
    return LW_OK;
}

const lw_backend lw_cuda_backend = {.name = "cuda",
                                    .variant = list_variant,
                                    .open = open_device,
                                    .adopt = adopt,
                                    .imagine = imagine,
                                    .launch_early = launch_early,
                                    LW_GPU_BACKEND_FUNCTIONS};
