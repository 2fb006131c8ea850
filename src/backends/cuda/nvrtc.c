#include "backends/cuda/nvrtc.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { OLDEST_MAJOR = 12, NVRTC_ERROR_COMPILATION = 6 };

/* The library stays loaded, since loading it again is slow. */
static void *find_library(int driver_major) {
    const char *toolkit = secure_getenv("CUDA_HOME");
    for (int major = driver_major; major >= OLDEST_MAJOR; major--) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/lib64/libnvrtc.so.%d", toolkit && *toolkit ? toolkit : "/usr/local/cuda",
                 major);
        const char *name = strrchr(path, '/');
        void *library = name ? dlopen(name + 1, RTLD_LAZY | RTLD_LOCAL) : NULL;
        if (library || (library = dlopen(path, RTLD_LAZY | RTLD_LOCAL))) return library;
    }
    return NULL;
}

static void choose_options(lw_nvrtc *nvrtc, int capability) {
    const int version = 100 * nvrtc->major + nvrtc->minor;
    const char **option = nvrtc->options;
    snprintf(nvrtc->architecture, sizeof nvrtc->architecture, "-arch=sm_%d", capability);
    *option++ = nvrtc->architecture;
    /* C++20 has designated initialisers, and a plain helper in the user's source is for the device. */
    *option++ = "--std=c++20";
    *option++ = "--device-as-default-execution-space";
    /* Fusing could differ between a kernel's paths for aligned and other items, and so change bits. */
    *option++ = "--fmad=false";
    /* A missing return, or a missing value after one. */
    *option++ = "--diag-error=940,117";
    /* A helper or variable that is not used, a comparison that is always true for a type, narrowing in braces. */
    *option++ = "--diag-suppress=177,186,550,2361";
    /* These two only save time. NVRTC's own cache would hold a second copy of every kernel. */
    if (version >= 1204) *option++ = "--minimal";
    if (version >= 1209) *option++ = "--no-cache";
    nvrtc->option_count = (int)(option - nvrtc->options);

    nvrtc->identity = lw_hash_of(&version, sizeof version, 0);
    while (option-- > nvrtc->options) nvrtc->identity = lw_hash_of(*option, strlen(*option), nvrtc->identity.low);
}

lw_status lw_open_nvrtc(lw_nvrtc *nvrtc, int driver_major, int capability) {
    static const char *const names[] = {LW_NVRTC_FUNCTIONS(LW_FUNCTION_NAME) NULL};
    if (driver_major < OLDEST_MAJOR)
        return lw_fail(LW_ERROR_UNAVAILABLE, "install an NVIDIA driver for CUDA 12 or later");
    void *library = find_library(driver_major);
    if (!library || lw_load_functions(library, names, &nvrtc->call) ||
        nvrtc->call.version(&nvrtc->major, &nvrtc->minor))
        return lw_fail(LW_ERROR_UNAVAILABLE,
                       "libnvrtc.so.%d was not found; install NVRTC (the CUDA toolkit, or the package cuda-nvrtc), and "
                       "set CUDA_HOME or LD_LIBRARY_PATH if it is not in /usr/local/cuda",
                       driver_major);
    choose_options(nvrtc, capability);
    return LW_OK;
}

static lw_status fetch(void *program, int (*measure)(void *, size_t *), int (*get)(void *, char *), lw_bytes *output) {
    if (measure(program, &output->size)) return lw_fail(LW_ERROR_DEVICE, "NVRTC gave no output");
    output->data = calloc(output->size + 1, 1);
    if (!output->data) return lw_out_of_memory();
    return get(program, output->data) ? lw_fail(LW_ERROR_DEVICE, "NVRTC gave no output") : LW_OK;
}

lw_status lw_compile_cubin(const lw_nvrtc *nvrtc, const char *source, lw_bytes *output) {
    void *program;
    if (nvrtc->call.create(&program, source, "generated", 0, NULL, NULL)) return lw_out_of_memory();
    const int result = nvrtc->call.compile(program, nvrtc->option_count, nvrtc->options);
    const lw_status status = result ? fetch(program, nvrtc->call.log_size, nvrtc->call.log, output)
                                    : fetch(program, nvrtc->call.cubin_size, nvrtc->call.cubin, output);
    nvrtc->call.destroy(&program);
    if (status != LW_OK || !result) return status;
    if (result == NVRTC_ERROR_COMPILATION) return LW_ERROR_COMPILE;
    return lw_fail(LW_ERROR_UNAVAILABLE, "NVRTC %d.%d failed with error %d; install one that supports this GPU: %s",
                   nvrtc->major, nvrtc->minor, result, (const char *)output->data);
}
