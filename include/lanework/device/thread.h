/* Where a thread is. The files below supply lane access, the qualifiers, the per-axis numbers and the barriers. */
#ifndef LANEWORK_DEVICE_THREAD_H
#define LANEWORK_DEVICE_THREAD_H

#include <lanework/platform.h>

LW_DEVICE lw_u32 lw_lane(void);
LW_DEVICE lw_u32 lw_warp_lanes(void);

/* One bit for each of the first `lanes` lanes, 1 to 64. */
LW_INLINE lw_u64 lw_lane_bits(lw_u32 lanes) { return ~(lw_u64)0 >> (64 - lanes); }

/* The first lane of the caller's group, when the warp is split into groups of `width`. */
LW_DEVICE lw_u32 lw_group_start(lw_u32 width) { return lw_lane() & ~(width - 1); }

#if defined(LW_HAS_SHUFFLES)
#elif !defined(LW_TARGET_OPENCL) || defined(__NVPTX__) || defined(__AMDGCN__) || defined(cl_khr_subgroup_shuffle) || \
    defined(cl_intel_subgroups)
#define LW_HAS_SHUFFLES 1
#else
#define LW_HAS_SHUFFLES 0
#endif
#if LW_HAS_SHUFFLES
#define LW_NEEDS_SHUFFLES_
#else
#define LW_NEEDS_SHUFFLES_ LW_LACKING_("sub-groups with shuffles")
#endif

/* The hardware decides how lanes reach each other, and the language all else. */
#if !LW_HAS_SHUFFLES
#include <lanework/device/lanes_none.h>
#elif defined(LW_TARGET_CUDA) || (defined(LW_TARGET_OPENCL) && defined(__NVPTX__))
#include <lanework/device/lanes_nvidia.h>
#elif defined(LW_TARGET_HIP) || (defined(LW_TARGET_OPENCL) && defined(__AMDGCN__))
#include <lanework/device/lanes_amd.h>
#elif defined(LW_TARGET_OPENCL)
#include <lanework/device/lanes_sub_group.h>
#endif

#if defined(LW_TARGET_CUDA)
#include <lanework/device/target_cuda.h>
#elif defined(LW_TARGET_HIP)
#include <lanework/device/target_hip.h>
#elif defined(LW_TARGET_OPENCL)
#include <lanework/device/target_opencl.h>
#else
#include <lanework/device/target_fiber.h>
#endif

/* Flat numbers, x fastest. Defining LW_FLAT_BLOCKS promises that blocks have one dimension, and saves the sums. */
#if defined(LW_TARGET_OPENCL) && defined(LW_FLATTENED_BLOCKS)
LW_DEVICE lw_u32 lw_thread(void) { return get_local_id(0); }
LW_DEVICE lw_u32 lw_threads(void) { return get_local_size(0); }
#elif defined(LW_FLAT_BLOCKS)
LW_DEVICE lw_u32 lw_thread(void) { return lw_thread_index(0); }
LW_DEVICE lw_u32 lw_threads(void) { return lw_block_size(0); }
#else
LW_DEVICE lw_u32 lw_thread(void) {
    return lw_thread_index(0) + lw_block_size(0) * (lw_thread_index(1) + lw_block_size(1) * lw_thread_index(2));
}
LW_DEVICE lw_u32 lw_threads(void) { return lw_block_size(0) * lw_block_size(1) * lw_block_size(2); }
#endif

LW_DEVICE lw_u64 lw_block(void) {
    return lw_block_index(0) + (lw_u64)lw_grid_size(0) * (lw_block_index(1) + lw_grid_size(1) * lw_block_index(2));
}

LW_DEVICE lw_u64 lw_blocks(void) { return (lw_u64)lw_grid_size(0) * lw_grid_size(1) * lw_grid_size(2); }
LW_DEVICE lw_u32 lw_lane(void) { return lw_thread() % LW_WARP_SIZE; }
LW_DEVICE lw_u32 lw_warp(void) { return lw_thread() / LW_WARP_SIZE; }

LW_DEVICE lw_u32 lw_warp_lanes_of_(lw_u32 threads) {
    return lw_warp() < threads / LW_WARP_SIZE || threads % LW_WARP_SIZE == 0 ? LW_WARP_SIZE : threads % LW_WARP_SIZE;
}

/* The lanes that the caller's warp has: fewer than LW_WARP_SIZE in a block's last, partial warp. */
LW_DEVICE lw_u32 lw_warp_lanes(void) { return lw_warp_lanes_of_(lw_threads()); }

#endif
