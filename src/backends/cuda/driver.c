#include "backends/cuda/driver.h"

#include <pthread.h>
#include <stdio.h>

lw_driver lw_cu;
static char problem[256];

static const char *text_of(int result) {
    const char *text = NULL;
    return lw_cu.error_text(result, &text) == 0 && text ? text : "unknown error";
}

static void load(void) {
    static const char *const names[] = {LW_DRIVER_FUNCTIONS(LW_FUNCTION_NAME) NULL};
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    const char *missing = library ? lw_load_functions(library, names, &lw_cu) : NULL;
    const int result = library && !missing ? lw_cu.init(0) : 0;
    if (!library)
        snprintf(problem, sizeof problem, "libcuda.so.1 was not found; install NVIDIA's driver");
    else if (missing)
        snprintf(problem, sizeof problem, "NVIDIA's driver lacks %s; install one for CUDA 12 or later", missing);
    else if (result)
        snprintf(problem, sizeof problem, "NVIDIA's driver does not start: %s", text_of(result));
}

lw_status lw_load_driver(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return *problem ? lw_fail(LW_ERROR_UNAVAILABLE, "%s", problem) : LW_OK;
}

lw_status lw_driver_status(int result, const char *what) {
    if (result == 0) return LW_OK;
    /* lw_load_driver has started the driver, so only a fork undoes that. */
    if (result == LW_CU_NOT_INITIALIZED)
        return lw_fail(LW_ERROR_UNAVAILABLE, "CUDA cannot be used after a fork; fork before lw_open");
    return lw_fail(result == LW_CU_OUT_OF_MEMORY ? LW_ERROR_MEMORY : LW_ERROR_DEVICE, "CUDA error %d in %s: %s", result,
                   what, text_of(result));
}
