#include "backends/host/targets.h"

#include <string.h>

#define WIDEST_VECTORS "-mprefer-vector-width=512"

/* In each family, a target has all that the one before it has. Their binaries are stripped. Without a -mtune, GCC uses
 * no gathers. */
enum { V1, V2, V3, V4, V4_VBMI2, ARM, TARGETS };
static const lw_cpu_target targets[TARGETS] = {
    [V1] = {"x86-64", {"-O3", "-s", "-march=x86-64"}},
    [V2] = {"x86-64-v2", {"-O3", "-s", "-march=x86-64-v2"}},
    [V3] = {"x86-64-v3", {"-O3", "-s", "-march=x86-64-v3", "-mtune=skylake"}},
    [V4] = {"x86-64-v4", {"-O3", "-s", "-march=x86-64-v4", "-mtune=skylake-avx512", WIDEST_VECTORS}},
    [V4_VBMI2] = {"x86-64-v4+vbmi2",
                  {"-O3", "-s", "-march=x86-64-v4", "-mavx512vbmi2", "-mtune=icelake-server", WIDEST_VECTORS}},
    [ARM] = {"armv8-a", {"-O3", "-s", "-march=armv8-a"}}};

const lw_cpu_target *lw_find_cpu_target(const char *name) {
    for (int k = 0; k < TARGETS; k++)
        if (strcmp(targets[k].name, name) == 0) return &targets[k];
    return NULL;
}

#if defined(__x86_64__)
const char *const lw_native_options[] = {"-O3", "-march=native", WIDEST_VECTORS, NULL};

/* Older compilers do not know the levels by name here. */
void lw_list_runnable_targets(const char **names) {
#define HAS __builtin_cpu_supports
    const int best = !(HAS("sse4.2") && HAS("popcnt"))                                             ? V1
                     : !(HAS("avx2") && HAS("fma") && HAS("bmi2"))                                 ? V2
                     : !(HAS("avx512bw") && HAS("avx512cd") && HAS("avx512dq") && HAS("avx512vl")) ? V3
                     : !HAS("avx512vbmi2")                                                         ? V4
                                                                                                   : V4_VBMI2;
    for (int k = best; k >= V1; k--) *names++ = targets[k].name;
}
#else
const char *const lw_native_options[] = {"-O3", "-march=native", NULL};

void lw_list_runnable_targets(const char **names) {
#if defined(__aarch64__)
    *names = targets[ARM].name;
#else
    *names = NULL;
#endif
}
#endif
