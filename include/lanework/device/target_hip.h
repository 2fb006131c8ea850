/* AMD GPUs, through compiler built-ins alone. Included by thread.h. */
#ifndef LANEWORK_DEVICE_TARGET_HIP_H
#define LANEWORK_DEVICE_TARGET_HIP_H

#define LW_KERNEL extern "C" __attribute__((global))
#define LW_MAX_THREADS(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#define LW_GLOBAL
#define LW_LOCAL
#define LW_SHARED __attribute__((shared))

#define LW_AMD_AXIS_(name, axis)                   \
    ((axis) == 0   ? __builtin_amdgcn_##name##_x() \
     : (axis) == 1 ? __builtin_amdgcn_##name##_y() \
                   : __builtin_amdgcn_##name##_z())

LW_DEVICE lw_u32 lw_thread_index(int axis) { return LW_AMD_AXIS_(workitem_id, axis); }
LW_DEVICE lw_u32 lw_block_index(int axis) { return LW_AMD_AXIS_(workgroup_id, axis); }
LW_DEVICE lw_u32 lw_block_size(int axis) { return LW_AMD_AXIS_(workgroup_size, axis); }
LW_DEVICE lw_u32 lw_grid_size(int axis) { return LW_AMD_AXIS_(grid_size, axis) / lw_block_size(axis); }

LW_DEVICE void lw_sync(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

LW_DEVICE void lw_fence(void) { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }

LW_DEVICE void *lw_dynamic_shared(void) {
    extern __attribute__((shared, aligned(16))) char lw_dynamic_shared_[];
    return lw_dynamic_shared_;
}

#endif
