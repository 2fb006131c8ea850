/* Copies to shared memory that pass no register, so that a thread can have all its loads in flight at once. */
#ifndef LW_JIT_KERNEL_ASYNC_COPY_H
#define LW_JIT_KERNEL_ASYNC_COPY_H

#include <lanework/device.h>

/* Both ends are aligned to the size. Returns false, and does nothing, where the device has no such copy. */
LW_DEVICE lw_bool lw_start_copy(LW_LOCAL void *to, const LW_GLOBAL void *from, lw_u32 size) {
#if LW_PTX_ARCH >= 800
#if defined(LW_TARGET_CUDA)
    const lw_u32 place = (lw_u32)__cvta_generic_to_shared(to);
#else
    const lw_u32 place = (lw_u32)(lw_u64)to;
#endif
    if (size == 4) LW_PTX_ volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(place), "l"(from) : "memory");
    if (size == 8) LW_PTX_ volatile("cp.async.ca.shared.global [%0], [%1], 8;" ::"r"(place), "l"(from) : "memory");
    if (size == 16) LW_PTX_ volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(place), "l"(from) : "memory");
    return size == 4 || size == 8 || size == 16;
#else
    return false;
#endif
}

/* The same for a piece of up to 16 bytes, which goes through registers where there is no such copy. */
LW_DEVICE void lw_start_piece(LW_LOCAL char *to, const LW_GLOBAL char *from, lw_u32 size) {
    lw_u32 words[4];
    if (lw_start_copy(to, from, size)) return;
    lw_load_piece(words, from, size);
    lw_store_shared_piece(to, words, size);
}

/* For the thread's own. */
LW_DEVICE void lw_await_copies(void) {
#if LW_PTX_ARCH >= 800
    LW_PTX_ volatile("cp.async.wait_all;" ::: "memory");
#endif
}

#if LW_HAS_SHUFFLES
LW_DEVICE void lw_await_warp_copies(void) {
    lw_await_copies();
    lw_sync_warp();
}
#endif

#endif
