/* AMD's table: HIP and hiprtc. */
#include "backends/cuda_hip/device.h"

#include "core/text.h"
#include <stdio.h>

enum { NEWEST_MAJOR = 7, OLDEST_MAJOR = 6, LW_HIP_CONSTANTS(LW_OWN_CONSTANT) };

typedef struct {
    _Alignas(uint64_t) char bytes[LW_HIP_PROPERTIES_SIZE];
} lw_hip_properties;

#define SYMBOL(member, cuda, hip, parameters) #hip,
#define VALUE(member, cuda, cuda_value, hip, hip_value) .member = (hip_value),
static const lw_gpu_constants constants = {LW_GPU_CONSTANTS(VALUE)};
static const lw_toolkit toolkit = {"ROCM_PATH", "/opt/rocm", "lib"};
static struct { LW_HIP_FUNCTIONS(LW_OWN_MEMBER) } own;
static lw_vendor amd;

static lw_status open_compiler(lw_rtc *rtc, const char *target, uint32_t warp_size) {
    static const char *const names[] = {LW_RTC_FUNCTIONS(SYMBOL) NULL};
    const char *const options[] = {warp_size == 64 ? "-mwavefrontsize64" : "-mno-wavefrontsize64",
                                   warp_size == 64 ? "-DLW_WARP_SIZE=64" : "-DLW_WARP_SIZE=32",
                                   "-O3",
                                   "-std=c++20",
                                   "-ffp-contract=off",
                                   NULL};
    *rtc = (lw_rtc){.name = "hiprtc", .constants = &constants};
    if (!lw_load_rtc(rtc, lw_open_library("libhiprtc", NEWEST_MAJOR, OLDEST_MAJOR, &toolkit), names))
        return lw_fail(LW_ERROR_UNAVAILABLE, "libhiprtc.so was not found; install %s", amd.advice);
    lw_set_rtc_options(rtc, "--offload-arch=", target, options);
    /* hiprtc's own version stays the same from one release to the next. */
    const int version = amd.driver_version;
    rtc->identity = lw_hash_of(&version, sizeof version, rtc->identity.low);
    if (version) rtc->major = version / 10000000, rtc->minor = version / 100000 % 100;
    return LW_OK;
}

static lw_status name_target(int device, char target[LW_TARGET_BYTES]) {
    lw_hip_properties properties;
    LW_TRY(lw_vendor_status(&amd, own.properties(&properties, device), "properties"));
    snprintf(target, LW_TARGET_BYTES, "%.*s", LW_TARGET_BYTES - 1, properties.bytes + LW_HIP_TARGET_OFFSET);
    return LW_OK;
}

static void start(void) {
    static const char *const names[] = {LW_GPU_FUNCTIONS(SYMBOL) NULL};
    static const char *const own_names[] = {LW_HIP_FUNCTIONS(LW_OWN_SYMBOL) NULL};
    void *library = lw_open_library("libamdhip64", NEWEST_MAJOR, OLDEST_MAJOR, &toolkit);
    lw_start_vendor(&amd, "libamdhip64.so", library, names, own_names, &own);
}

static const char *error_text(lw_gpu_result result) { return own.error_text(result); }
static lw_gpu_result forget_error(void) { return own.take_error(); }

static lw_status locate_stream(lw_gpu_stream stream, int *ordinal, lw_gpu_context *context) {
    *context = NULL;
    *ordinal = own.stream_device(lw_is_default_stream(stream) ? NULL : stream);
    return *ordinal < 0 ? lw_refuse("stream: HIP does not know it") : LW_OK;
}

static lw_vendor amd = {.state.name = "HIP",
                        .advice = "ROCm 6 or 7, and set ROCM_PATH or LD_LIBRARY_PATH if it is not in /opt/rocm",
                        .constants = &constants,
                        .max_row_threads = UINT32_MAX,
                        .state.once = PTHREAD_ONCE_INIT,
                        .start = start,
                        .error_text = error_text,
                        .name_target = name_target,
                        .open_compiler = open_compiler,
                        .locate_stream = locate_stream,
                        .forget_error = forget_error};

static bool list_variant(unsigned n, int *variant) { return lw_list_gpu(&amd, n, variant); }
static lw_status open_device(int variant, lw_device **device) { return lw_open_gpu(&amd, variant, device); }
static lw_status adopt(void *stream, int *variant, lw_device **device) {
    return lw_adopt_gpu(&amd, stream, variant, device);
}

static lw_status imagine(const char *target, lw_device **device) {
    if (!lw_starts_with(target, "gfx") || !lw_is_name(target)) return LW_OK;
    const uint32_t shared_kib = strcmp(target, "gfx950") == 0 ? 160 : 64;
    return lw_imagine_gpu(&amd, target, lw_starts_with(target, "gfx9") ? 64 : 32, shared_kib << 10, device);
}

const lw_backend lw_hip_backend = {.name = "hip",
                                   .variant = list_variant,
                                   .open = open_device,
                                   .adopt = adopt,
                                   .imagine = imagine,
                                   LW_GPU_BACKEND_FUNCTIONS};
