/* Every tuning number. The GPU's were measured on an H100 and the CPU's on 16 Xeon cores. */
#ifndef LW_CORE_TUNING_H
#define LW_CORE_TUNING_H

enum {
    /* Element-wise kernels on a GPU. A run is a thread's consecutive items. */
    LW_BLOCK_THREADS = 256,
    LW_COPYING_THREADS = 128,    /* where every item is stored, in runs */
    LW_SPARSE_THREADS = 512,     /* where runs are single items, stored if they are hits */
    LW_MAX_RUN_BYTES = 128,      /* of the widest array, when runs grow to reach pieces of 16 bytes */
    LW_MAX_PIECEWISE_SIZE = 256, /* larger items are moved as the compiler sees fit */
    LW_MAX_TILE_BYTES = 16384,   /* of shared memory for a transposition */
    LW_BYTES_IN_FLIGHT = 32,     /* that a thread loads before it computes */
    LW_MAX_RUNS = 4,
    /* In place, items of these sizes gain more from a store soon after the load than from a second run. */
    LW_MIN_PROMPT_SIZE = 2,
    LW_MAX_PROMPT_SIZE = 8,
    LW_GPU_LINE_BYTES = 128,
    LW_SMALL_CALL_ITEMS = 1024, /* for each multiprocessor */

    /* Copies between pageable memory and a GPU. */
    LW_BOUNCED_BYTES = 512 << 10, /* and more go through pinned buffers */
    LW_BOUNCE_BYTES = 8 << 20,    /* of each such buffer */

    /* Element-wise kernels on a CPU. Work is counted in bytes that could be copied meanwhile. */
    LW_CPU_LINE_BYTES = 64,
    LW_CPU_BATCH_BYTES = 512, /* of the widest array */
    LW_CPU_PREFETCH_BYTES = 4096,
    LW_CPU_PREFETCH_ITEMS = 256,       /* ahead, through indices; this and the next were measured on 2 EPYC cores */
    LW_CPU_CACHED_BYTES = 16 << 20,    /* a smaller array is not prefetched through indices */
    LW_CPU_STREAMING_BYTES = 32 << 20, /* touched; more is written past the cache */
    LW_CPU_PARALLEL_WORK = 512 << 10,  /* less stays on one thread */
    LW_INDEXING_WORK = 32,
    LW_CALL_WORK = 32,
    LW_LOOP_WORK = 2048
};

#endif
