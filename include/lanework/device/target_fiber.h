/* Kernels as plain C, with a fiber for each thread: the sim and cpu back ends. Included by thread.h. */
#ifndef LANEWORK_DEVICE_TARGET_FIBER_H
#define LANEWORK_DEVICE_TARGET_FIBER_H

#include <lanework/device/fiber.h>

#if !defined(LW_WARP_SIZE)
#define LW_WARP_SIZE 32
#endif
#define LW_KERNEL
#define LW_MAX_THREADS(threads)
#define LW_GLOBAL
#define LW_LOCAL
/* A block's fibers all run on one system thread, and that thread runs one block at a time. */
#define LW_SHARED static __thread

static __thread lw_fiber *lw_running_;

LW_DEVICE lw_u32 lw_thread_index(int axis) { return lw_running_->index[axis]; }
LW_DEVICE lw_u32 lw_block_index(int axis) { return lw_running_->block->index[axis]; }
LW_DEVICE lw_u32 lw_block_size(int axis) { return lw_running_->block->size[axis]; }
LW_DEVICE lw_u32 lw_grid_size(int axis) { return lw_running_->block->grid_size[axis]; }
LW_DEVICE void *lw_dynamic_shared(void) { return lw_running_->block->dynamic_shared; }

LW_DEVICE lw_u64 lw_meet_(lw_meeting_kind kind, lw_u32 width, lw_u32 word, lw_u32 lane, lw_u32 site) {
    lw_fiber *self = lw_running_;
    const lw_meeting meeting = {kind, width, word, lane, site};
    const lw_u64 outcome = self->meet(self, &meeting);
    lw_running_ = self;
    return outcome;
}

#define lw_sync() ((void)lw_meet_(LW_MEET_BLOCK, 0, 0, 0, __LINE__ + ((lw_u32)__COUNTER__ << LW_LINE_BITS)))
LW_DEVICE void lw_sync_warp(void) { lw_meet_(LW_MEET_WARP, LW_WARP_SIZE, 0, 0, 0); }
LW_DEVICE void lw_fence(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

/* Lets the block's other threads run while this one polls memory. */
LW_DEVICE void lw_poll_(void) {
    if (lw_running_) lw_meet_(LW_MEET_POLL, 0, 0, 0, 0);
}

LW_DEVICE lw_u32 lw_read_lane_(lw_u32 word, lw_u32 lane, lw_u32 width) {
    return (lw_u32)lw_meet_(LW_MEET_SHUFFLE, width, word, lane, 0);
}

LW_DEVICE lw_u64 lw_warp_ballot_(lw_bool vote, lw_u32 width) { return lw_meet_(LW_MEET_BALLOT, width, vote, 0, 0); }

#endif
