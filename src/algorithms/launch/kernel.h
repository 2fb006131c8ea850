/* The entry point of lw_launch. The user's source follows, and then lw_call_kernel. */
#include "jit/kernel/entry.h"

LW_DEVICE void lw_call_kernel(lw_env *lw_env_);

LW_ENTRY(LW_THREAD_BOUND) {
    lw_env env;
    LW_ENTER(env);
    lw_call_kernel(&env);
}

/* OpenCL allows shared variables in kernels alone, and lets one kernel call another. */
#if !defined(LW_TARGET_OPENCL)
#undef LW_KERNEL
#undef LW_MAX_THREADS
#define LW_KERNEL LW_DEVICE
#define LW_MAX_THREADS(threads)
#endif
