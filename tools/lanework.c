/* The lanework command. */
#include <lanework.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

int main(int argc, char **argv) {
    const char *command = argc == 2 ? argv[1] : "";
    if (strcmp(command, "info") == 0) return info();
    if (strcmp(command, "--version") == 0) return puts("Lanework " LW_VERSION) < 0;
    const bool wants_help = strcmp(command, "--help") == 0 || strcmp(command, "-h") == 0;
    fputs("usage: lanework info       list the devices, and why any back end is unavailable\n"
          "       lanework --version\n",
          wants_help ? stdout : stderr);
    return wants_help ? 0 : 2;
}
