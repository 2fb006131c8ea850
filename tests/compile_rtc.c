/* Compiles kernel sources as the cuda or hip back end would, with no GPU. compile_rtc TARGET FILE... writes FILE.TARGET
 * for a target such as sm_90 or gfx942. */
#include "core/context.h"
#include "jit/file.h"
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static bool compile(lw_device *device, const char *path) {
    char code_path[PATH_MAX];
    snprintf(code_path, sizeof code_path, "%s.%s", path, device->targets[0]);
    lw_bytes source = {0}, output = {0};
    const bool is_read = lw_read_file(AT_FDCWD, path, &source);
    const lw_status status = is_read ? device->backend->compile(device, source.data, &output) : LW_OK;
    const bool is_done = is_read && status == LW_OK && lw_write_file(AT_FDCWD, code_path, output.data, output.size);
    if (status != LW_OK)
        fprintf(stderr, "%s:\n%s\n", path, status == LW_ERROR_COMPILE ? (const char *)output.data : lw_last_error());
    else if (!is_done)
        perror(path);
    free(source.data);
    free(output.data);
    return is_done;
}

int main(int argc, char **argv) {
    lw_device *device;
    if (argc < 3 || lw_imagine_device(argv[1], &device) != LW_OK) {
        fprintf(stderr, "%s\n", argc < 3 ? "usage: compile_rtc TARGET FILE..." : lw_last_error());
        return 2;
    }
    int failures = 0;
    for (int k = 2; k < argc; k++) failures += !compile(device, argv[k]);
    device->backend->close(device);
    return failures != 0;
}
