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

    const float marks[] = {0, 3, flood, 10};
    int at_each_mark[3], days[2], is_in_order;
    check(lw_histogram(ctx, series, LW_HOST(at_each_mark, 3), &(lw_histogram_options){.edges = LW_HOST(marks, 4)}));
    printf("%d low, %d middling and %d high.\n", at_each_mark[0], at_each_mark[1], at_each_mark[2]);

    /* The selected times are sorted, so a search counts the floods before each time. */
    const int mornings[] = {2 * EACH_DAY, 3 * EACH_DAY};
    check(lw_is_sorted(ctx, LW_HOST(times, floods), LW_HOST(&is_in_order, 1), NULL));
    check(lw_lower_bound(ctx, LW_HOST(times, floods), LW_HOST(mornings, 2), LW_HOST(days, 2), NULL));
    printf("The third day had %d of the floods.\n", days[1] - days[0]);

    check(lw_close(ctx));
    if (at_each_mark[0] != 4 || at_each_mark[2] != 6 || !is_in_order || days[1] - days[0] != 1) return 1;
    const bool are_peaks_right = peaks[0] == 3 && peaks[1] == 6 && peaks[2] == 7 && peaks[3] == 5;
    return !(are_peaks_right && first == 5 && floods == 6 && times[5] == 14 && spells == 5 && lengths[1] == 4);
}
