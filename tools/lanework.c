/* The lanework command. */
#include "jit/bundle.h"
#include "jit/cache_folder.h"
#include "precompile/precompile.h"
#include <errno.h>
#include <inttypes.h>
#include <lanework.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* This command builds the library's. */
const lw_bytes lw_built_in_bundle;

static int info(void) {
    const size_t count = lw_list_devices(NULL, 0);
    lw_device_info *devices = calloc(count, sizeof *devices);
    if (!devices) {
        perror("lanework");
        return 1;
    }
    lw_list_devices(devices, count);
    printf("Lanework %s\n", LW_VERSION);
    for (size_t k = 0; k < count; k++)
        printf("%-8s %s%s\n", devices[k].name, devices[k].is_available ? "" : "unavailable: ", devices[k].description);
    free(devices);

    lw_context *ctx;
    if (lw_open(NULL, &ctx) == LW_OK)
        printf("The default is %s.\n", lw_device_of(ctx)->name);
    else
        printf("There is no default: %s\n", lw_last_error());
    lw_close(ctx);
    return 0;
}

static int fail(const char *subject, const char *cause) {
    fprintf(stderr, "lanework cache: %s: %s\n", subject, cause);
    return 1;
}

static int cache(bool clears) {
    char path[PATH_MAX];
    uint64_t limit;
    if (!lw_cache_path(path)) return fail("there is none", "set HOME or XDG_CACHE_HOME to an absolute path");
    if (lw_cache_limit(&limit) != LW_OK) return fail(path, lw_last_error());
    lw_cache_use use = {0, 0};
    const int folder = lw_open_cache(false);
    if (folder < 0 && errno == EPERM)
        return fail(path, "it is not used, since somebody else owns it or can write to it");
    if (folder < 0 ? errno != ENOENT : !lw_trim_cache(folder, clears ? 0 : UINT64_MAX, &use))
        return fail(path, strerror(errno));
    if (folder >= 0) close(folder);
    printf("%s\n%" PRIu64 " kernel%s, %.1f of %" PRIu64 " MiB\n", path, use.files, use.files == 1 ? "" : "s",
           (double)use.bytes / (1 << 20), limit >> 20);
    return 0;
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "cache") == 0 && strcmp(argv[2], "clear") == 0) return cache(true);
    const int precompiled = argc > 1 && strcmp(argv[1], "precompile") == 0 ? precompile(argc - 1, argv + 1) : 2;
    if (precompiled != 2) return precompiled;
    const char *command = argc == 2 ? argv[1] : "";
    if (strcmp(command, "info") == 0) return info();
    if (strcmp(command, "cache") == 0) return cache(false);
    if (strcmp(command, "--version") == 0) return puts("Lanework " LW_VERSION) < 0;
    const bool wants_help = strcmp(command, "--help") == 0 || strcmp(command, "-h") == 0;
    fputs("usage: lanework info          list the devices, and why any back end is unavailable\n"
          "       lanework cache         show where compiled kernels are kept, and their size\n"
          "       lanework cache clear   delete them\n"
          "       lanework precompile --target TARGET... --output BUNDLE RECORD...\n"
          "                              build the kernels of the calls that LANEWORK_RECORD wrote down, for\n"
          "                              LANEWORK_BUNDLE; a target is such as sm_90, gfx942 or x86-64-v3\n"
          "       lanework --version\n",
          wants_help ? stdout : stderr);
    return wants_help ? 0 : 2;
}
