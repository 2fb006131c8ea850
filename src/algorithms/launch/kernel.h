/* The entry point of lw_launch. The user's source follows, and then lw_call_kernel. */
#include "jit/kernel/entry.h"

LW_DEVICE void lw_call_kernel(lw_env *lw_env_);

LW_ENTRY(LW_BOUND) {
    lw_env env;
    LW_ENTER(env);
    lw_call_kernel(&env);
}

#undef LW_KERNEL
#undef LW_MAX_THREADS
#define LW_MAX_THREADS(threads)
#if defined(LW_TARGET_OPENCL)
/* OpenCL allows shared variables in kernels alone, and lets one kernel call another. An inline one is not compiled by
 * itself. */
#define LW_INLINE_KERNEL_ __inline__ __attribute__((always_inline)) __kernel
#endif

#if defined(LW_KERNEL_LABEL)
/* PoCL gives each block its own copy of a shared variable only if its symbol starts with the entry point's name and a
 * dot. So the launched kernel's name is a macro that declares it again with such a label, and no other can be called.
 */
#define LW_KERNEL LW_LACKING_("calls between kernels") LW_INLINE_KERNEL_
#define LW_LABEL_KERNEL(name, ...)                                     \
    lw_unused_(void);                                                  \
    LW_INLINE_KERNEL_ void name(__VA_ARGS__) __asm__(LW_KERNEL_LABEL); \
    LW_INLINE_KERNEL_ void name(__VA_ARGS__)
#elif defined(LW_TARGET_OPENCL)
#define LW_KERNEL LW_INLINE_KERNEL_
#else
#define LW_KERNEL LW_DEVICE
#endif

#if defined(LW_TARGET_HIP)
/* A plain helper in the user's source is for the device. */
#pragma clang force_cuda_host_device begin
#define LW_END_OF_SOURCE _Pragma("clang force_cuda_host_device end")
#else
#define LW_END_OF_SOURCE
#endif

#if defined(LW_TARGET_OPENCL) && !defined(LW_FLAT_BLOCKS)
/* OpenCL's own numbers would describe the row of threads that stands for the block. */
#undef get_local_id
#undef get_local_size
#undef get_global_id
#undef get_global_size
#undef get_global_offset
#define get_local_id(axis) ((size_t)lw_thread_index(axis))
#define get_local_size(axis) ((size_t)lw_block_size(axis))
#define get_global_id(axis) (lw_block_index(axis) * get_local_size(axis) + lw_thread_index(axis))
#define get_global_size(axis) (lw_grid_size(axis) * get_local_size(axis))
#define get_global_offset(axis) ((size_t)0)
#endif
