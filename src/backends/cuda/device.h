/* An open NVIDIA GPU, and calls to the driver in its context. */
#ifndef LW_BACKENDS_CUDA_DEVICE_H
#define LW_BACKENDS_CUDA_DEVICE_H

#include "backends/cuda/driver.h"
#include "backends/cuda/nvrtc.h"

enum { LW_BOUNCE_BUFFERS = 2, LW_REMEMBERED_RANGES = 4 };

typedef struct {
    lw_device base;
    int handle;
    void *context;
    lw_nvrtc nvrtc;
    struct {
        void *memory, *event; /* pinned; the event follows the last copy that used it */
    } bounce[LW_BOUNCE_BUFFERS];
    lw_range reachable[LW_REMEMBERED_RANGES];
    unsigned next_reachable;
} cuda_device;

static inline cuda_device *cuda_of(lw_device *device) { return (cuda_device *)device; }

#define CALL(function, ...) lw_driver_status(lw_cu.function(__VA_ARGS__), #function)
/* In the device's context, leaving the caller's current one as it was. */
#define RESULT_IN(device, function, ...)                                         \
    __extension__({                                                              \
        void *current = NULL;                                                    \
        int result = lw_cu.current_context(&current);                            \
        const bool is_switched = !result && current != cuda_of(device)->context; \
        if (is_switched) result = lw_cu.push_context(cuda_of(device)->context);  \
        if (!result) {                                                           \
            result = lw_cu.function(__VA_ARGS__);                                \
            if (is_switched) lw_cu.pop_context(&current);                        \
        }                                                                        \
        result;                                                                  \
    })
#define CALL_IN(device, function, ...) lw_driver_status(RESULT_IN(device, function, __VA_ARGS__), #function)

/* In memory.c, for the table of the back end. */
lw_status lw_cuda_allocate(lw_device *device, size_t size, lw_buffer *buffer);
lw_status lw_cuda_release(lw_device *device, lw_buffer buffer);
lw_status lw_cuda_upload(lw_device *device, lw_buffer to, size_t offset, const void *from, size_t size);
lw_status lw_cuda_download(lw_device *device, lw_buffer from, size_t offset, void *to, size_t size);
bool lw_cuda_can_reach(lw_device *device, const void *start, size_t size);
void lw_cuda_free_bounce_buffers(lw_device *device);

#endif
