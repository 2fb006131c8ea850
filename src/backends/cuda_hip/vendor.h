/* All that differs between CUDA and HIP. The rest of this folder is written once, against this table. */
#ifndef LW_BACKENDS_CUDA_HIP_VENDOR_H
#define LW_BACKENDS_CUDA_HIP_VENDOR_H

#include "backends/cuda_hip/rtc.h"

#define LW_GPU_MEMBER(member, cuda, hip, parameters) \
    lw_gpu_result(*member) parameters; // NOLINT(bugprone-macro-parentheses)
#define LW_OWN_MEMBER(member, symbol, result, parameters) \
    result(*member) parameters; // NOLINT(bugprone-macro-parentheses)
#define LW_OWN_SYMBOL(member, symbol, result, parameters) #symbol,
#define LW_OWN_CONSTANT(ours, theirs, value) ours = (value),

typedef struct lw_vendor {
    lw_driver_state state;
    const char *advice; /* what to install */
    const lw_gpu_constants *constants;
    int driver_version; /* 0 until it has started */
    uint64_t max_row_threads;
    uint32_t reserved_shared_bytes; /* of a multiprocessor's, which one block cannot ask for */
    struct {
        LW_GPU_FUNCTIONS(LW_GPU_MEMBER)
    } call;
    void (*start)(void);
    const char *(*error_text)(lw_gpu_result result);
    lw_status (*name_target)(int device, char target[LW_TARGET_BYTES]);
    lw_status (*open_compiler)(lw_rtc *rtc, const char *target, uint32_t warp_size);
    /* The number of a stream's GPU, and its context where that may be another than the primary one. */
    lw_status (*locate_stream)(lw_gpu_stream stream, int *ordinal, lw_gpu_context *context);
    /* These two may be NULL. The first keeps a failure from showing in the caller's own checks. */
    lw_gpu_result (*forget_error)(void);
    lw_gpu_result (*allow_shared)(lw_gpu_function function, uint32_t bytes);
} lw_vendor;

/* NULL, and the handles of the legacy and per-thread streams, stand for a stream of whichever GPU is current. */
static inline bool lw_is_default_stream(lw_gpu_stream stream) { return (uintptr_t)stream <= 2; }

/* For `start`: fills `call` and the vendor's own functions from `library`, which may be NULL, or notes the problem. */
void lw_start_vendor(lw_vendor *vendor, const char *file, void *library, const char *const *names,
                     const char *const *own_names, void *own_functions);

/* A driver call's result as a status. */
lw_status lw_vendor_status(const lw_vendor *vendor, lw_gpu_result result, const char *what);

#endif
