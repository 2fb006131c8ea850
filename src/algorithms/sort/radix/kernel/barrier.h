/* Blocks tell each other through a count that their stores are done. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_BARRIER_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_BARRIER_H

#include "jit/kernel/entry.h"

/* Has a barrier. */
LW_DEVICE void lw_report_done(LW_GLOBAL lw_u32 *all_done, lw_u32 done) {
    lw_sync();
    if (lw_thread() || !done) return;
#if LW_PTX_ARCH >= 700
    LW_PTX_ volatile("red.release.gpu.global.add.u32 [%0], %1;" ::"l"(all_done), "r"(done) : "memory");
#else
    lw_fence();
    (void)lw_atomic_add(all_done, done);
#endif
}

/* Ends with a barrier. */
LW_DEVICE void lw_await_done(LW_GLOBAL lw_u32 *all_done, lw_u32 wanted) {
    if (lw_thread() == 0) {
#if LW_PTX_ARCH >= 700
        for (lw_u32 seen = 0; seen < wanted;)
            LW_PTX_ volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(all_done) : "memory");
#else
        while (lw_atomic_load(all_done) < wanted) continue;
        lw_fence();
#endif
    }
    lw_sync();
}

#endif
