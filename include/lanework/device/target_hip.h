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

/* An array of structs that are only ever copied whole would stay in scratch memory. Copied in units, it is registers.
 */
template <class Unit, class T> LW_DEVICE void lw_move_units_(T &to, const T &from) {
    typedef Unit LW_MAY_ALIAS unit;
    LW_UNROLL
    for (lw_u32 k = 0; k < sizeof(T) / sizeof(unit); k++) ((unit *)&to)[k] = ((const unit *)&from)[k];
}
template <class To, class From> LW_DEVICE void lw_move_(To &to, const From &from) { to = from; }
template <class T> LW_DEVICE void lw_move_(T &to, const T &from) {
    if (!__is_class(T) || !__is_trivially_copyable(T))
        to = from;
    else if (alignof(T) >= 4)
        lw_move_units_<lw_u32>(to, from);
    else if (alignof(T) == 2)
        lw_move_units_<lw_u16>(to, from);
    else
        lw_move_units_<lw_u8>(to, from);
}
#define LW_MOVE_ lw_move_

#endif
