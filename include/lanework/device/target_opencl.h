/* OpenCL C 1.2 and later. Included by thread.h. */
#ifndef LANEWORK_DEVICE_TARGET_OPENCL_H
#define LANEWORK_DEVICE_TARGET_OPENCL_H

#if LW_HAS_SHUFFLES && defined(cl_intel_required_subgroup_size)
#define LW_KERNEL __kernel __attribute__((__intel_reqd_sub_group_size__(LW_WARP_SIZE)))
#else
#define LW_KERNEL __kernel
#endif
#define LW_MAX_THREADS(threads)
#define LW_GLOBAL __global
#define LW_LOCAL __local
#define LW_SHARED __local

/* PoCL 7 gives wrong numbers for an axis that is not a constant. */
LW_DEVICE lw_u32 lw_pick_(int axis, lw_u32 x, lw_u32 y, lw_u32 z) {
    return (axis == 0) * x + (axis == 1) * y + (axis == 2) * z;
}
#define LW_AXIS_(query, axis) lw_pick_(axis, query(0), query(1), query(2))

/* Some devices form sub-groups along x alone. So the library launches every block as one row of threads, and passes
 * the block's own x and y sizes as the global offsets of axes 1 and 2. */
#if defined(LW_FLATTENED_BLOCKS) && !defined(LW_FLAT_BLOCKS)
LW_DEVICE lw_u32 lw_block_size(int axis) {
    const lw_u32 x = get_global_offset(1), y = get_global_offset(2);
    return axis == 0 ? x : axis == 1 ? y : (lw_u32)get_local_size(0) / (x * y);
}
LW_DEVICE lw_u32 lw_thread_index(int axis) {
    const lw_u32 thread = get_local_id(0), row = thread / lw_block_size(0);
    return axis == 0 ? thread % lw_block_size(0) : axis == 1 ? row % lw_block_size(1) : row / lw_block_size(1);
}
#else
LW_DEVICE lw_u32 lw_block_size(int axis) { return LW_AXIS_(get_local_size, axis); }
LW_DEVICE lw_u32 lw_thread_index(int axis) { return LW_AXIS_(get_local_id, axis); }
#endif
LW_DEVICE lw_u32 lw_block_index(int axis) { return LW_AXIS_(get_group_id, axis); }
LW_DEVICE lw_u32 lw_grid_size(int axis) { return LW_AXIS_(get_num_groups, axis); }

LW_DEVICE void lw_sync(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

LW_DEVICE void lw_fence(void) {
#if defined(__NVPTX__)
    __asm__ volatile("membar.gl;" ::: "memory");
#elif defined(__AMDGCN__)
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
#elif __OPENCL_C_VERSION__ == 200 || (__OPENCL_C_VERSION__ > 200 && defined(__opencl_c_atomic_scope_device))
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device);
#else
    mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

#endif
