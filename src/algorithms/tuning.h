/* Every tuning number. The GPU's were measured on an H100 and the CPU's on 16 Xeon cores. */
#ifndef LW_ALGORITHMS_TUNING_H
#define LW_ALGORITHMS_TUNING_H

enum {
    /* Element-wise kernels on a GPU. A run is a thread's consecutive items. */
    LW_BLOCK_THREADS = 256,
    LW_MAX_RUN_BYTES = 64,       /* of the widest array; longer runs leave a warp's accesses too far apart */
    LW_MAX_PIECEWISE_SIZE = 128, /* larger items are moved as the compiler sees fit */
    LW_BYTES_IN_FLIGHT = 32,     /* that a thread loads before it computes */
    LW_MAX_RUNS = 4,
    LW_GPU_LINE_BYTES = 128,

    /* Element-wise kernels on a CPU. */
    LW_CPU_LINE_BYTES = 64,
    LW_CPU_BATCH_BYTES = 1024,         /* of the widest array */
    LW_CPU_PARALLEL_WORK = 512 * 1024, /* bytes touched; less stays on one thread */
    LW_CPU_STREAMING_BYTES = 32 << 20  /* touched; more is written past the cache */
};

#endif
