/* One way to write a kernel over independent items, for GPUs and CPUs. Needs LW_IS_LOOP and LW_THREADS.
 *
 * LW_STRIDED_ENTRY(range) { lw_env env; LW_ENTER_STRIDED(env); LW_EACH_BATCH(first, range, count, batch) ... }
 * A thread's batch is the items first + k * LW_BATCH_STEP, for k below `batch`, as far as they lie below `count`. */
#ifndef LW_JIT_KERNEL_STRIDE_H
#define LW_JIT_KERNEL_STRIDE_H

#include "jit/kernel/entry.h"

#if LW_IS_LOOP
#define LW_STRIDED_ENTRY(range) LW_LOOP_ENTRY(range, lw_own_thread, lw_all_threads)
#define LW_ENTER_STRIDED LW_ENTER_LOOP
#define LW_BATCH_STEP 1
#define LW_EACH_BATCH(first, range, count, batch) \
    for (lw_u64 first = (range).begin; (first) < (range).end; (first) += (batch))
#else
#define LW_STRIDED_ENTRY(range) LW_ENTRY(LW_EXACT_THREADS(LW_THREADS))
#define LW_ENTER_STRIDED LW_ENTER
#define LW_BATCH_STEP LW_THREADS
#define LW_EACH_BATCH(first, range, count, batch)                                                          \
    for (lw_u64 first = (lw_u64)lw_block_index(0) * LW_THREADS * (batch) + lw_thread(); (first) < (count); \
         (first) += (lw_u64)lw_grid_size(0) * LW_THREADS * (batch))
#endif

#endif
