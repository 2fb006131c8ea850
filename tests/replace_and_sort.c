/* What a user's first program does, as C and as C++. It has built-in calls alone, and so needs no compiler. */
#include <lanework.h>
#include <stdio.h>

int main(void) {
    float readings[] = {3, -999, 1, 2};
    const lw_array all = LW_HOST(readings, 4);
    lw_context *ctx;
    if (lw_open(NULL, &ctx) || lw_replace(ctx, all, LW_VALUE(-999), LW_VALUE(9)) || lw_sort(ctx, all, all, NULL))
        return fprintf(stderr, "%s\n", lw_last_error());
    printf("%g %g %g %g\n", readings[0], readings[1], readings[2], readings[3]);
    return lw_close(ctx);
}
