/* Runs a kernel whose threads stride over independent items: see jit/kernel/stride.h. */
#ifndef LW_CORE_STRIDE_H
#define LW_CORE_STRIDE_H

#include "core/call.h"

typedef struct {
    uint32_t threads, shared_bytes; /* of a block */
    uint32_t tile;                  /* the items that a block takes at a time, or a CPU's thread */
    uint64_t work;                  /* for an item, in bytes that a CPU could copy meanwhile */
} lw_stride;

/* A power of two, up to `most`, and 1 on a CPU. */
uint32_t lw_striding_threads(const lw_device *device, uint32_t most);
/* How many items fit in `bytes`, but from 1 to `most`. */
uint32_t lw_items_in(uint32_t bytes, lw_type type, uint32_t most);

lw_status lw_run_strided(const lw_call *call, lw_kernel *kernel, uint64_t count, lw_stride stride);

#endif
