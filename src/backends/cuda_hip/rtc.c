#include "backends/cuda_hip/rtc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool lw_load_rtc(lw_rtc *rtc, void *library, const char *const *names) {
    return library && !lw_load_functions(library, names, &rtc->call) && !rtc->call.version(&rtc->major, &rtc->minor);
}

void lw_set_rtc_options(lw_rtc *rtc, const char *prefix, const char *target, const char *const *options) {
    snprintf(rtc->target, sizeof rtc->target, "%s", target);
    snprintf(rtc->target_option, sizeof rtc->target_option, "%s%s", prefix, target);
    rtc->options[0] = rtc->target_option;
    for (rtc->option_count = 1; *options; options++) rtc->options[rtc->option_count++] = *options;

    const int version[] = {rtc->major, rtc->minor};
    rtc->identity = lw_hash_of(version, sizeof version, 0);
    for (int k = 0; k < rtc->option_count; k++)
        rtc->identity = lw_hash_of(rtc->options[k], strlen(rtc->options[k]), rtc->identity.low);
}

static lw_status fetch(const lw_rtc *rtc, lw_rtc_program program, bool is_log, lw_bytes *output) {
    if (!(is_log ? rtc->call.log_size : rtc->call.code_size)(program, &output->size)) {
        output->data = calloc(output->size + 1, 1);
        if (!output->data) return lw_out_of_memory();
        if (!output->size || !(is_log ? rtc->call.log : rtc->call.code)(program, output->data)) return LW_OK;
    }
    return lw_fail(LW_ERROR_DEVICE, "%s gave no output", rtc->name);
}

lw_status lw_rtc_compile(const lw_rtc *rtc, const char *source, lw_bytes *output) {
    lw_rtc_program program;
    if (rtc->call.create(&program, source, "generated", 0, NULL, NULL)) return lw_out_of_memory();
    const lw_rtc_result result = rtc->call.compile(program, rtc->option_count, rtc->options);
    const lw_status status = fetch(rtc, program, result != 0, output);
    rtc->call.destroy(&program);
    if (status != LW_OK || !result) return status;
    if (result == rtc->constants->does_not_compile) return LW_ERROR_COMPILE;
    return lw_fail(LW_ERROR_UNAVAILABLE, "%s %d.%d failed with error %d; install one that supports %s: %s", rtc->name,
                   rtc->major, rtc->minor, result, rtc->target, (const char *)output->data);
}
