/* The lanes of an NVIDIA warp, under CUDA and OpenCL. Included by thread.h. */
#ifndef LANEWORK_DEVICE_LANES_NVIDIA_H
#define LANEWORK_DEVICE_LANES_NVIDIA_H

#define LW_LANES_NVIDIA_ 1
#if !defined(LW_WARP_SIZE)
#define LW_WARP_SIZE 32
#elif LW_WARP_SIZE != 32
#error "an NVIDIA warp has 32 lanes"
#endif

#if defined(LW_TARGET_OPENCL)
/* CUDA's intrinsics, as PTX. The last operand of shfl packs the group's lane mask over the lane where it ends. */
#define LW_DEFINE_SHUFFLE_(name, mode, last_lane)                                                     \
    LW_DEVICE lw_u32 name(lw_u32 mask, lw_u32 word, lw_u32 operand, lw_u32 width) {                   \
        lw_u32 result;                                                                                \
        __asm__ volatile("shfl.sync." mode ".b32 %0, %1, %2, %3, %4;"                                 \
                         : "=r"(result)                                                               \
                         : "r"(word), "r"(operand), "r"((32 - width) << 8 | (last_lane)), "r"(mask)); \
        return result;                                                                                \
    }
LW_DEFINE_SHUFFLE_(__shfl_sync, "idx", 31)
LW_DEFINE_SHUFFLE_(__shfl_up_sync, "up", 0)
LW_DEFINE_SHUFFLE_(__shfl_down_sync, "down", 31)
LW_DEFINE_SHUFFLE_(__shfl_xor_sync, "bfly", 31)

LW_DEVICE lw_u32 __ballot_sync(lw_u32 mask, lw_u32 vote) {
    lw_u32 votes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
                     : "=r"(votes)
                     : "r"(vote), "r"(mask));
    return votes;
}

LW_DEVICE lw_u32 __activemask(void) {
    lw_u32 mask;
    __asm__ volatile("activemask.b32 %0;" : "=r"(mask));
    return mask;
}

LW_DEVICE void __syncwarp(lw_u32 mask) { __asm__ volatile("bar.warp.sync %0;" ::"r"(mask) : "memory"); }
#endif

LW_DEVICE void lw_sync_warp(void) { __syncwarp(~0U); }

/* Only the caller's group takes part, so that other groups may be elsewhere. */
LW_DEVICE lw_u32 lw_group_mask_(lw_u32 width) { return (lw_u32)lw_lane_bits(width) << lw_group_start(width); }

LW_DEVICE lw_u64 lw_warp_ballot_(lw_bool vote, lw_u32 width) { return __ballot_sync(lw_group_mask_(width), vote); }

#endif
