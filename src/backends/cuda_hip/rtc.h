/* A run-time compiler: NVRTC or hiprtc. */
#ifndef LW_BACKENDS_CUDA_HIP_RTC_H
#define LW_BACKENDS_CUDA_HIP_RTC_H

#include "backends/backend.h"
#include "backends/cuda_hip/symbols.h"
#include "backends/library.h"

#define LW_GPU_TYPE(name, ours, cuda, hip) typedef ours name;
LW_GPU_TYPES(LW_GPU_TYPE)

#define LW_CONSTANT_MEMBER(member, cuda, cuda_value, hip, hip_value) int member;
typedef struct {
    LW_GPU_CONSTANTS(LW_CONSTANT_MEMBER)
} lw_gpu_constants;

/* A target is such as sm_90 or gfx90a:xnack-. */
enum { LW_TARGET_BYTES = 64 };

#define LW_RTC_MEMBER(member, cuda, hip, parameters) \
    lw_rtc_result(*member) parameters; // NOLINT(bugprone-macro-parentheses)
typedef struct {
    const char *name;
    const lw_gpu_constants *constants;
    struct {
        LW_RTC_FUNCTIONS(LW_RTC_MEMBER)
    } call;
    int major, minor, option_count;
    char target[LW_TARGET_BYTES], target_option[LW_TARGET_BYTES + 16];
    const char *options[16];
    lw_hash identity; /* of its version and options */
} lw_rtc;

/* False if `library` is NULL, or is not this compiler. */
bool lw_load_rtc(lw_rtc *rtc, void *library, const char *const *names);

/* `options` last, and end with NULL. The target's option is `prefix` and its name. */
void lw_set_rtc_options(lw_rtc *rtc, const char *prefix, const char *target, const char *const *options);

/* As lw_backend's compile. */
lw_status lw_rtc_compile(const lw_rtc *rtc, const char *source, lw_bytes *output);

#endif
