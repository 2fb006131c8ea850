/* NVIDIA's run-time compiler. It needs no driver and no GPU. */
#ifndef LW_BACKENDS_CUDA_NVRTC_H
#define LW_BACKENDS_CUDA_NVRTC_H

#include "backends/backend.h"
#include "backends/library.h"

#define LW_NVRTC_FUNCTIONS(X)                                                                              \
    X(version, nvrtcVersion, (int *major, int *minor))                                                     \
    X(create, nvrtcCreateProgram,                                                                          \
      (void **program, const char *source, const char *name, int header_count, const char *const *headers, \
       const char *const *header_names))                                                                   \
    X(destroy, nvrtcDestroyProgram, (void **program))                                                      \
    X(compile, nvrtcCompileProgram, (void *program, int option_count, const char *const *options))         \
    X(log_size, nvrtcGetProgramLogSize, (void *program, size_t *size))                                     \
    X(log, nvrtcGetProgramLog, (void *program, char *log))                                                 \
    X(cubin_size, nvrtcGetCUBINSize, (void *program, size_t *size))                                        \
    X(cubin, nvrtcGetCUBIN, (void *program, char *cubin))

typedef struct {
    struct {
        LW_NVRTC_FUNCTIONS(LW_FUNCTION_MEMBER)
    } call;
    int major, minor, option_count;
    char architecture[32];
    const char *options[10];
    lw_hash identity; /* of its version and options */
} lw_nvrtc;

/* Finds the newest NVRTC whose cubins a driver for CUDA `driver_major` loads. `capability` is 90 for sm_90. */
lw_status lw_open_nvrtc(lw_nvrtc *nvrtc, int driver_major, int capability);

/* As lw_backend's compile. */
lw_status lw_compile_cubin(const lw_nvrtc *nvrtc, const char *source, lw_bytes *output);

#endif
