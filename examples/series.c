/* Four days of a gauge that reports every six hours, and misses some reports. */
#include "check.h"
#include <math.h>

enum { DAYS = 4, EACH_DAY = 4, COUNT = DAYS * EACH_DAY };

int main(void) {
    float depths[COUNT] = {2, NAN, 3, 3, 4, 6, NAN, NAN, 7, 4, 3, 2, 2, 5, NAN, 4}, peaks[DAYS];
    const float flood = 5;
    const lw_array series = LW_HOST(depths, COUNT);
    const lw_function is_flood = LW_FN("x >= flood", flood);
    lw_context *ctx;
    check(lw_open(NULL, &ctx));

    /* A missing report takes the one before. */
    check(lw_inclusive_scan(ctx, series, series, LW_FN("isnan(b) ? a : b"), NULL));
    check(lw_reduce(ctx, series, LW_HOST(peaks, DAYS), LW_MAX, &(lw_reduce_options){.row_length = EACH_DAY}));
    printf("Daily peaks: %g %g %g %g\n", peaks[0], peaks[1], peaks[2], peaks[3]);

    int first, times[COUNT], floods, lengths[COUNT], spells;
    check(lw_find_if(ctx, series, LW_HOST(&first, 1), is_flood));
    check(lw_select(ctx, lw_indices(COUNT), LW_HOST(times, COUNT), LW_HOST(&floods, 1), is_flood,
                    &(lw_select_options){.stencil = series}));
    check(lw_run_length_encode(ctx, LW_MAP(LW_BOOL, series, is_flood), lw_discard(COUNT), LW_HOST(lengths, COUNT),
                               LW_HOST(&spells, 1), NULL));
    printf("%d reports of a flood, from number %d to %d. The first spell lasted for %d.\n", floods, first,
           times[floods - 1], lengths[1]);

    check(lw_close(ctx));
    const bool are_peaks_right = peaks[0] == 3 && peaks[1] == 6 && peaks[2] == 7 && peaks[3] == 5;
    return !(are_peaks_right && first == 5 && floods == 6 && times[5] == 14 && spells == 5 && lengths[1] == 4);
}
