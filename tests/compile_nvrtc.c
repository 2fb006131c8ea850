/* Compiles kernel sources as the cuda back end would, with no GPU: compile_nvrtc CAPABILITY FILE... writes FILE.cubin.
 */
#include "backends/cuda/nvrtc.h"
#include "jit/file.h"
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { NEWEST_MAJOR = 13 };

static bool compile(const lw_nvrtc *nvrtc, const char *path) {
    char cubin_path[PATH_MAX];
    snprintf(cubin_path, sizeof cubin_path, "%s.cubin", path);
    lw_bytes source = {0}, output = {0};
    const bool is_read = lw_read_file(AT_FDCWD, path, &source);
    const lw_status status = is_read ? lw_compile_cubin(nvrtc, source.data, &output) : LW_ERROR_ARGUMENT;
    const bool is_done = status == LW_OK && lw_write_file(AT_FDCWD, cubin_path, output.data, output.size);
    if (status == LW_ERROR_COMPILE)
        fprintf(stderr, "%s:\n%s\n", path, (const char *)output.data);
    else if (!is_done)
        perror(path);
    free(source.data);
    free(output.data);
    return is_done;
}

int main(int argc, char **argv) {
    lw_nvrtc nvrtc;
    if (argc < 3 || lw_open_nvrtc(&nvrtc, NEWEST_MAJOR, (int)strtol(argv[1], NULL, 10)) != LW_OK) {
        fprintf(stderr, "%s\n", argc < 3 ? "usage: compile_nvrtc CAPABILITY FILE..." : lw_last_error());
        return 2;
    }
    int failures = 0;
    for (int k = 2; k < argc; k++) failures += !compile(&nvrtc, argv[k]);
    return failures != 0;
}
