/* Runs the kernel in heat_kernel.h on the best device, with lw_launch. */
#include "check.h"
#include "heat_problem.h"

/* The build puts the file's bytes here. */
static const char source[] = {
#include "heat_kernel.bytes"
};

int main(void) {
    static double u[POINTS];
    for (int i = 0; i < POINTS; i++) u[i] = start_at(i);

    lw_context *ctx;
    lw_array fields[2];
    check(lw_open(NULL, &ctx));
    for (int k = 0; k < 2; k++) check(lw_alloc(ctx, LW_F64, POINTS, &fields[k]));
    check(lw_copy(ctx, LW_HOST(u, POINTS), fields[0]));
    for (int step = 0; step < STEPS; step++)
        check(lw_launch(ctx, source, "heat_step", (lw_dim3){.x = BLOCKS}, (lw_dim3){.x = THREADS},
                        LW_ARGS(fields[step % 2], fields[1 - step % 2], POINTS, rate)));
    check(lw_copy(ctx, fields[STEPS % 2], LW_HOST(u, POINTS)));
    check(lw_close(ctx));
    return judge(u);
}
