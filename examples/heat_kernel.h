/* One explicit step of the heat equation on a ring, by fourth-order differences. A warp holds three consecutive runs of
 * points, one point of each in every lane, and slides along; each point's halo comes from shuffles. */
#include <lanework/device.h>

enum { RUNS_PER_WARP = 16 };

LW_DEVICE double on_ring(const LW_GLOBAL double *u, lw_i64 i, lw_i64 n) {
    return u[i >= 0 && i < n ? i : (i % n + n) % n];
}

/* Blocks are whole warps, and the grid has a thread for every RUNS_PER_WARP points. */
LW_KERNEL void heat_step(const LW_GLOBAL double *u, LW_GLOBAL double *result, lw_i64 n, double rate) {
    const lw_i64 warp = (lw_i64)(lw_block() * lw_threads() + lw_thread()) / LW_WARP_SIZE;
    lw_i64 i = warp * RUNS_PER_WARP * LW_WARP_SIZE + lw_lane();
    double previous = on_ring(u, i - LW_WARP_SIZE, n), current = on_ring(u, i, n);
    for (int run = 0; run < RUNS_PER_WARP; run++, i += LW_WARP_SIZE) {
        const double next = on_ring(u, i + LW_WARP_SIZE, n);
        const double near =
            lw_shuffle_up2(previous, current, 1, LW_WARP_SIZE) + lw_shuffle_down2(current, next, 1, LW_WARP_SIZE);
        const double far =
            lw_shuffle_up2(previous, current, 2, LW_WARP_SIZE) + lw_shuffle_down2(current, next, 2, LW_WARP_SIZE);
        /* Guard the store, never the shuffles. */
        if (i < n) result[i] = current + rate * (16 * near - far - 30 * current) / 12;
        previous = current;
        current = next;
    }
}
