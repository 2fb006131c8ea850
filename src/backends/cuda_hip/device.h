/* An open NVIDIA or AMD GPU, and calls to its driver. */
#ifndef LW_BACKENDS_CUDA_HIP_DEVICE_H
#define LW_BACKENDS_CUDA_HIP_DEVICE_H

#include "backends/bounce.h"
#include "backends/cuda_hip/vendor.h"

enum { LW_REMEMBERED_RANGES = 4 };

typedef struct {
    lw_device base;
    const lw_vendor *vendor;
    int handle;
    bool owns_stream, launches_early;
    lw_gpu_context context;
    char target[LW_TARGET_BYTES], plain_target[LW_TARGET_BYTES]; /* with any features, and without */
    bool has_compiler;
    lw_rtc rtc;
    lw_bounce_buffer bounce[LW_BOUNCE_BUFFERS];
    lw_range reachable[LW_REMEMBERED_RANGES];
    unsigned next_reachable;
} gpu_device;

static inline gpu_device *gpu_of(lw_device *device) { return (gpu_device *)device; }
static inline const lw_vendor *vendor_of(lw_device *device) { return gpu_of(device)->vendor; }

/* Makes the device's context current, and gives back the one that was. */
static inline lw_gpu_result lw_enter_gpu(lw_device *device, lw_gpu_context *outer) {
    const lw_vendor *vendor = vendor_of(device);
    *outer = gpu_of(device)->context;
    if (lw_has_forked(&vendor->state)) return -1;
    const lw_gpu_result result = vendor->call.current_context(outer);
    return result || *outer == gpu_of(device)->context ? result : vendor->call.set_context(gpu_of(device)->context);
}

static inline lw_gpu_result lw_leave_gpu(lw_device *device, lw_gpu_context outer, lw_gpu_result result) {
    const lw_vendor *vendor = vendor_of(device);
    if (outer != gpu_of(device)->context) vendor->call.set_context(outer);
    if (result && vendor->forget_error) vendor->forget_error();
    return result;
}

/* An expression's result, with the device's context current only meanwhile. */
#define IN_CONTEXT(device, expression)                               \
    __extension__({                                                  \
        lw_gpu_context outer;                                        \
        const lw_gpu_result entered = lw_enter_gpu(device, &outer);  \
        entered ? entered : lw_leave_gpu(device, outer, expression); \
    })
#define RESULT_IN(device, function, ...) IN_CONTEXT(device, vendor_of(device)->call.function(__VA_ARGS__))
#define CALL_IN(device, function, ...) \
    lw_vendor_status(vendor_of(device), RESULT_IN(device, function, __VA_ARGS__), #function)
#define CALL(vendor, function, ...) lw_vendor_status(vendor, (vendor)->call.function(__VA_ARGS__), #function)

/* In device.c */
bool lw_list_gpu(lw_vendor *vendor, unsigned n, int *variant);
bool lw_is_vendors_gpu(int variant);
lw_status lw_open_gpu(lw_vendor *vendor, int variant, lw_device **device);
lw_status lw_adopt_gpu(lw_vendor *vendor, void *stream, int *variant, lw_device **device);
lw_status lw_imagine_gpu(const lw_vendor *vendor, const char *target, uint32_t warp_size, uint32_t shared_bytes,
                         lw_device **device);
bool lw_gpu_is_capturing(lw_device *device);
void lw_gpu_close(lw_device *device);
lw_status lw_gpu_wait(lw_device *device);

/* In memory.c */
lw_status lw_gpu_allocate(lw_device *device, size_t size, lw_buffer *buffer);
lw_status lw_gpu_allocate_unpooled(lw_device *device, size_t size, lw_buffer *buffer);
lw_status lw_gpu_release(lw_device *device, lw_buffer buffer);
lw_status lw_gpu_allocate_pinned(lw_device *device, size_t size, void **memory);
lw_status lw_gpu_release_pinned(lw_device *device, void *memory);
lw_status lw_gpu_copy(lw_device *device, lw_copy_job copy);
lw_status lw_gpu_copy_within(lw_device *device, lw_location to, lw_location from, size_t size);
bool lw_gpu_can_reach(lw_device *device, const void *start, size_t size);
void lw_gpu_free_bounce_buffers(lw_device *device);

/* In kernel.c */
lw_status lw_gpu_find_compiler(lw_device *device);
lw_status lw_gpu_compile(lw_device *device, const char *source, lw_bytes *output);
lw_status lw_gpu_load(lw_device *device, lw_bytes binary, const char *entry, lw_kernel **kernel);
void lw_gpu_unload(lw_device *device, lw_kernel *kernel);
/* Allows the function the shared memory of this grid. */
lw_status lw_gpu_function_for(lw_device *device, lw_kernel *kernel, const lw_grid *grid, lw_gpu_function *function);
lw_status lw_gpu_launch(lw_device *device, lw_kernel *kernel, const lw_grid *grid, lw_words arguments);

#define LW_GPU_BACKEND_FUNCTIONS                                                                                   \
    .is_gpu = lw_is_vendors_gpu, .close = lw_gpu_close, .wait = lw_gpu_wait, .is_capturing = lw_gpu_is_capturing,  \
    .allocate = lw_gpu_allocate, .allocate_unpooled = lw_gpu_allocate_unpooled, .release = lw_gpu_release,         \
    .copy = lw_gpu_copy, .copy_within = lw_gpu_copy_within, .allocate_pinned = lw_gpu_allocate_pinned,             \
    .release_pinned = lw_gpu_release_pinned, .can_reach = lw_gpu_can_reach, .find_compiler = lw_gpu_find_compiler, \
    .compile = lw_gpu_compile, .load = lw_gpu_load, .unload = lw_gpu_unload, .launch = lw_gpu_launch

#endif
