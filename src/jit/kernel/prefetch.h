/* Asks for a run of memory to be brought into a GPU's second cache. */
#ifndef LW_JIT_KERNEL_PREFETCH_H
#define LW_JIT_KERNEL_PREFETCH_H

#include <lanework/device.h>

/* For a thread, and up to the first KiB. */
LW_DEVICE void lw_prefetch_lines(const LW_GLOBAL char *from, lw_u32 size) {
#if LW_PTX_ARCH
    _Pragma("unroll 1") for (lw_u32 at = 0; at < size && at < 1024; at += 128)
        LW_PTX_ volatile("prefetch.global.L2 [%0];" ::"l"(from + at));
#endif
}

/* For a warp. */
LW_DEVICE void lw_prefetch_part(const LW_GLOBAL char *from, lw_u32 size) {
#if LW_PTX_ARCH >= 900
    const lw_u32 skipped = (0 - (lw_u32)(lw_u64)from) % 16;
    if (lw_lane() == 0 && size >= skipped + 16)
        LW_PTX_ volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(from + skipped),
                         "r"((size - skipped) / 16 * 16));
#endif
}

#endif
