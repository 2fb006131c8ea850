/* The shuffles of cl_intel_subgroups, for OpenCL devices that lack the extension; see docs/opencl.md. */
#ifndef LANEWORK_INTEL_SUBGROUPS_H
#define LANEWORK_INTEL_SUBGROUPS_H

#include <lanework/platform.h>

#if !defined(LW_TARGET_OPENCL)
#error "<lanework/intel_subgroups.h> is for OpenCL C"
#elif !defined(cl_intel_subgroups) || defined(LW_EMULATE_INTEL_SUBGROUPS)

#include <lanework/device/shuffle.h>
#include <lanework/device/vote.h>

/* A smaller size splits each warp into several sub-groups. */
#if !defined(LW_SUB_GROUP_SIZE)
#define LW_SUB_GROUP_SIZE LW_WARP_SIZE
#endif
LW_STATIC_ASSERT(LW_SUB_GROUP_SIZE > 0 && LW_WARP_SIZE % LW_SUB_GROUP_SIZE == 0,
                 "LW_SUB_GROUP_SIZE must be a power of two up to the warp size");

/* A kernel that asks for another size does not compile. One that asks for this size gets the warps that it is cut
 * from, where the compiler knows the attribute. */
#define intel_reqd_sub_group_size(size)                                                                               \
    intel_reqd_sub_group_size(LW_WARP_SIZE +                                                                          \
                              0 * sizeof(struct {                                                                     \
                                  LW_STATIC_ASSERT((size) == LW_SUB_GROUP_SIZE,                                       \
                                                   "define LW_SUB_GROUP_SIZE as the size that this kernel asks for"); \
                                  char unused;                                                                        \
                              }))

LW_DEVICE uint lw_sub_group_lanes_(void) {
    const uint rest = lw_threads() - lw_thread() / LW_SUB_GROUP_SIZE * LW_SUB_GROUP_SIZE;
    return rest < LW_SUB_GROUP_SIZE ? rest : LW_SUB_GROUP_SIZE;
}

LW_DEVICE __attribute__((overloadable)) void lw_sub_group_barrier_(cl_mem_fence_flags flags) {
#if defined(LW_LANES_NVIDIA_)
    __syncwarp(lw_group_mask_(LW_SUB_GROUP_SIZE));
#else
    lw_sync_warp();
#endif
}

#if __OPENCL_C_VERSION__ >= 200
LW_DEVICE __attribute__((overloadable)) void lw_sub_group_barrier_(cl_mem_fence_flags flags, memory_scope scope) {
    lw_fence();
    lw_sub_group_barrier_(flags);
}
#endif

/* Some compilers have these names as macros, for the size of the whole warp. */
#undef get_max_sub_group_size
#undef get_sub_group_size
#undef get_num_sub_groups
#undef get_sub_group_id
#undef get_sub_group_local_id
#undef sub_group_barrier
#undef sub_group_all
#undef sub_group_any
#undef sub_group_broadcast
#undef intel_sub_group_shuffle
#undef intel_sub_group_shuffle_xor
#undef intel_sub_group_shuffle_up
#undef intel_sub_group_shuffle_down

#define get_max_sub_group_size() ((uint)LW_SUB_GROUP_SIZE)
#define get_sub_group_size() lw_sub_group_lanes_()
#define get_num_sub_groups() ((lw_threads() + LW_SUB_GROUP_SIZE - 1) / LW_SUB_GROUP_SIZE)
#define get_sub_group_id() (lw_thread() / LW_SUB_GROUP_SIZE)
#define get_sub_group_local_id() (lw_thread() % LW_SUB_GROUP_SIZE)
#define sub_group_all(predicate) ((int)lw_all(predicate, LW_SUB_GROUP_SIZE))
#define sub_group_any(predicate) ((int)lw_any(predicate, LW_SUB_GROUP_SIZE))
#define sub_group_broadcast(data, lane) lw_broadcast(data, lane, LW_SUB_GROUP_SIZE)
#define sub_group_barrier lw_sub_group_barrier_

/* The extension lets any lanes of a sub-group shuffle among themselves. */
#define intel_sub_group_shuffle(data, lane) \
    lw_shuffled_(data, LW_SHUFFLE_INDEXED_ + LW_AMONG_CALLERS_, lane, LW_SUB_GROUP_SIZE)
#define intel_sub_group_shuffle_xor(data, mask) \
    lw_shuffled_(data, LW_SHUFFLE_XOR_ + LW_AMONG_CALLERS_, mask, LW_SUB_GROUP_SIZE)
#define intel_sub_group_shuffle_up(previous, current, delta) \
    lw_windowed_(current, previous, LW_SHUFFLE_WINDOW_ + LW_AMONG_CALLERS_, 0U - (uint)(delta), LW_SUB_GROUP_SIZE)
#define intel_sub_group_shuffle_down(current, next, delta) \
    lw_windowed_(current, next, LW_SHUFFLE_WINDOW_ + LW_AMONG_CALLERS_, delta, LW_SUB_GROUP_SIZE)

#endif

#endif
