/* Compiles kernel sources as the cuda or hip back end would, with no GPU. compile_rtc TARGET FILE... writes FILE.TARGET
 * for a target such as sm_90 or gfx942. */
#include "backends/cuda_hip/vendor.h"
#include "core/text.h"
#include "jit/file.h"
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { NEWEST_CUDA = 13 };

static bool compile(const lw_rtc *rtc, const char *path) {
    char code_path[PATH_MAX];
    snprintf(code_path, sizeof code_path, "%s.%s", path, rtc->target);
    lw_bytes source = {0}, output = {0};
    const bool is_read = lw_read_file(AT_FDCWD, path, &source);
    const lw_status status = is_read ? lw_rtc_compile(rtc, source.data, &output) : LW_OK;
    const bool is_done = is_read && status == LW_OK && lw_write_file(AT_FDCWD, code_path, output.data, output.size);
    if (status != LW_OK)
        fprintf(stderr, "%s:\n%s\n", path, status == LW_ERROR_COMPILE ? (const char *)output.data : lw_last_error());
    else if (!is_done)
        perror(path);
    free(source.data);
    free(output.data);
    return is_done;
}

static lw_status open_compiler(lw_rtc *rtc, const char *target) {
    if (lw_starts_with(target, "sm_")) return lw_open_nvrtc(rtc, NEWEST_CUDA, target);
    return lw_open_hiprtc(rtc, target, lw_starts_with(target, "gfx9") ? 64 : 32);
}

int main(int argc, char **argv) {
    lw_rtc rtc;
    if (argc < 3 || open_compiler(&rtc, argv[1]) != LW_OK) {
        fprintf(stderr, "%s\n", argc < 3 ? "usage: compile_rtc TARGET FILE..." : lw_last_error());
        return 2;
    }
    int failures = 0;
    for (int k = 2; k < argc; k++) failures += !compile(&rtc, argv[k]);
    return failures != 0;
}
