/* OpenCL C, on devices with sub-group shuffles. Included by thread.h. */
#ifndef LANEWORK_DEVICE_TARGET_OPENCL_H
#define LANEWORK_DEVICE_TARGET_OPENCL_H

#if !defined(LW_WARP_SIZE)
#error "define LW_WARP_SIZE as the sub-group size that the kernel will run with"
#endif

#if defined(cl_khr_subgroups)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#if defined(cl_intel_required_subgroup_size)
#define LW_KERNEL __kernel __attribute__((intel_reqd_sub_group_size(LW_WARP_SIZE)))
#else
#define LW_KERNEL __kernel
#endif
#define LW_MAX_THREADS(threads)
#define LW_GLOBAL __global
#define LW_LOCAL __local
#define LW_SHARED __local

LW_DEVICE lw_u32 lw_thread_index(int axis) { return get_local_id(axis); }
LW_DEVICE lw_u32 lw_block_index(int axis) { return get_group_id(axis); }
LW_DEVICE lw_u32 lw_block_size(int axis) { return get_local_size(axis); }
LW_DEVICE lw_u32 lw_grid_size(int axis) { return get_num_groups(axis); }

LW_DEVICE void lw_sync(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }
LW_DEVICE void lw_sync_warp(void) { sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }
LW_DEVICE void lw_fence(void) {
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device);
}

LW_DEVICE lw_u32 lw_read_lane_(lw_u32 word, lw_u32 lane, lw_u32 width) {
    (void)width;
#if defined(cl_khr_subgroup_shuffle)
    return sub_group_shuffle(word, lane);
#elif defined(cl_intel_subgroups)
    return intel_sub_group_shuffle(word, lane);
#else
#error "Lanework needs cl_khr_subgroup_shuffle or cl_intel_subgroups"
#endif
}

LW_DEVICE lw_u64 lw_warp_ballot_(lw_bool vote, lw_u32 width) {
#if defined(cl_khr_subgroup_ballot)
    (void)width;
    return as_ulong(sub_group_ballot(vote).xy);
#else
    lw_u64 votes = 0;
    for (lw_u32 k = 0; k < width; k++) {
        const lw_u32 lane = lw_group_start(width) + k;
        votes |= (lw_u64)(lw_read_lane_(vote, lane, width) && lane < lw_warp_lanes()) << lane;
    }
    return votes;
#endif
}

#endif
