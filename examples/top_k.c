/* Three listeners have scored eight songs. Each is offered their three best, and the chart has the four best of all. */
#include "check.h"
#include <string.h>

enum { LISTENERS = 3, SONGS = 8, OFFERED = 3, CHARTED = 4, SCORES = LISTENERS * SONGS, OFFERS = LISTENERS * OFFERED };

int main(void) {
    const float scores[LISTENERS][SONGS] = {
        {2, 9, 4, 7, 1, 7, 3, 5}, {8, 1, 6, 2, 6, 3, 9.5F, 4}, {5, 5, 0, 5, 2, 8.5F, 1, 5}};
    const lw_array all = LW_HOST(scores[0], SCORES);
    lw_context *ctx;
    check(lw_open(NULL, &ctx));

    /* The output's count says how many are wanted. Among equal scores, the earlier song wins. */
    float best[LISTENERS][OFFERED];
    int songs[LISTENERS][OFFERED];
    check(lw_top_k(ctx, all, LW_HOST(best[0], OFFERS),
                   &(lw_top_k_options){.indices = LW_HOST(songs[0], OFFERS), .row_length = SONGS}));
    for (int listener = 0; listener < LISTENERS; listener++) {
        printf("Listener %d:", listener);
        for (int k = 0; k < OFFERED; k++) printf("  song %d (%g)", songs[listener][k], best[listener][k]);
        printf("\n");
    }

    /* Without rows it takes the whole array. Here only the places matter. */
    int chart[CHARTED];
    check(lw_top_k(ctx, all, lw_discard(CHARTED), &(lw_top_k_options){.indices = LW_HOST(chart, CHARTED)}));
    printf("The highest score of all is listener %d's for song %d.\n", chart[0] / SONGS, chart[0] % SONGS);

    check(lw_close(ctx));
    const int right_songs[LISTENERS][OFFERED] = {{1, 3, 5}, {6, 0, 2}, {5, 0, 1}}, right_chart[] = {14, 1, 21, 8};
    if (best[0][2] != 7 || best[1][0] != 9.5F) return 1;
    return memcmp(songs, right_songs, sizeof songs) != 0 || memcmp(chart, right_chart, sizeof chart) != 0;
}
