/* The lanes of an OpenCL sub-group, on devices that are neither NVIDIA's nor AMD's. Included by thread.h. */
#ifndef LANEWORK_DEVICE_LANES_SUB_GROUP_H
#define LANEWORK_DEVICE_LANES_SUB_GROUP_H

#define LW_LANES_SUB_GROUP_ 1
#if !defined(LW_WARP_SIZE)
#error "define LW_WARP_SIZE as the sub-group size that the kernel will run with"
#endif

#if defined(cl_khr_subgroups)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

LW_DEVICE void lw_sync_warp(void) { sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

LW_DEVICE lw_u32 lw_read_lane_(lw_u32 word, lw_u32 lane, lw_u32 width) {
    (void)width;
#if defined(cl_khr_subgroup_shuffle)
    return sub_group_shuffle(word, lane);
#else
    return intel_sub_group_shuffle(word, lane);
#endif
}

LW_DEVICE lw_u64 lw_warp_ballot_(lw_bool vote, lw_u32 width) {
#if defined(cl_khr_subgroup_ballot)
    (void)width;
    return as_ulong(sub_group_ballot(vote).xy) & lw_lane_bits(lw_warp_lanes());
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
