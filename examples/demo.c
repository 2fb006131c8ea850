/* Cleans a large array of readings on the best device, checks the result, and prints the bandwidth. */
#include "check.h"
#include <string.h>
#include <time.h>

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Sensors report a missing reading as -999 or as NaN. */
static void take_readings(lw_context *ctx, lw_array readings) {
    check(lw_transform(ctx, lw_indices(lw_count(readings)), readings,
                       LW_FN("x % 7 == 0 ? -999 : x % 11 == 0 ? NAN : x % 1000 + 1")));
}

static void clean(lw_context *ctx, lw_array readings) {
    const float missing = -999;
    check(lw_replace_if(ctx, readings, LW_FN("isnan(x) || x == missing", missing), LW_VALUE(0)));
}

static uint64_t count_mistakes(lw_context *ctx, lw_array readings) {
    static float chunk[1 << 20];
    const uint64_t step = sizeof chunk / sizeof *chunk;
    uint64_t mistakes = 0;
    for (uint64_t first = 0; first < lw_count(readings); first += step) {
        check(lw_copy(ctx, lw_slice(readings, first, step), LW_HOST(chunk, step)));
        for (uint64_t i = first; i < first + step; i++)
            mistakes += chunk[i - first] != (float)(i % 7 && i % 11 ? i % 1000 + 1 : 0);
    }
    return mistakes;
}

int main(void) {
    lw_context *ctx;
    check(lw_open(NULL, &ctx));
    const lw_device_info *device = lw_device_of(ctx);
    printf("Device: %s (%s)\n", device->name, device->description);

    const uint64_t count = (uint64_t)1 << (strncmp(device->name, "sim", 3) == 0 ? 20 : device->is_gpu ? 28 : 26);
    lw_array readings;
    check(lw_alloc(ctx, LW_F32, count, &readings));
    double best = 1e9;
    for (int run = 0; run < 6; run++) {
        take_readings(ctx, readings);
        check(lw_wait(ctx));
        const double start = seconds();
        clean(ctx, readings);
        check(lw_wait(ctx));
        const double elapsed = seconds() - start;
        if (elapsed < best) best = elapsed;
    }
    const uint64_t mistakes = count_mistakes(ctx, readings);
    printf(
        "Replaced the missing values among %lu readings in %.3f ms, the best of 6 runs: %.0f GB/s read and written.\n",
        count, 1e3 * best, 2.0 * sizeof(float) * (double)count / best / 1e9);
    printf("Checked every reading: %lu are wrong.\n", mistakes);
    check(lw_close(ctx));
    return mistakes != 0;
}
