#include "backends/cuda_hip/vendor.h"

#include <stdio.h>

void lw_start_vendor(lw_vendor *vendor, const char *file, void *library, const char *const *names,
                     const char *const *own_names, void *own_functions) {
    lw_driver_state *state = &vendor->state;
    const char *missing = library ? lw_load_functions(library, names, &vendor->call) : NULL;
    if (library && !missing) missing = lw_load_functions(library, own_names, own_functions);
    const lw_gpu_result result = library && !missing ? vendor->call.init(0) : 0;
    if (library && !missing) vendor->call.version(&vendor->driver_version);
    if (!library)
        snprintf(state->problem, sizeof state->problem, "%s was not found; install %s", file, vendor->advice);
    else if (missing)
        snprintf(state->problem, sizeof state->problem, "%s lacks %s; install %s", file, missing, vendor->advice);
    else if (result)
        snprintf(state->problem, sizeof state->problem, "%s found no GPU that it can start: %s", state->name,
                 vendor->error_text(result));
}

lw_status lw_vendor_status(const lw_vendor *vendor, lw_gpu_result result, const char *what) {
    if (result == 0) return LW_OK;
    LW_TRY(lw_check_driver(&vendor->state));
    return lw_fail(result == vendor->constants->out_of_memory ? LW_ERROR_MEMORY : LW_ERROR_DEVICE,
                   "%s error %d in %s: %s", vendor->state.name, result, what, vendor->error_text(result));
}
