/* The one table through which the rest of the library reaches a device. */
#ifndef LW_BACKENDS_BACKEND_H
#define LW_BACKENDS_BACKEND_H

#include "core/error.h"
#include "core/hash.h"
#include <lanework/decompose.h>

typedef struct lw_backend lw_backend;
typedef struct lw_kernel lw_kernel;
typedef void *lw_buffer;

typedef struct {
    void *data; /* from malloc */
    size_t size;
} lw_bytes;

/* Kernels fill this in when they meet an index out of range. `call` is a host string that names the call. */
typedef struct {
    const char *volatile call;
    volatile int64_t index;
} lw_fault;

/* What algorithms may ask of an open device. A back end's own state follows it. */
typedef struct {
    const lw_backend *backend;
    lw_device_info info;
    unsigned memory_space; /* a back end's devices with the same number can use each other's arrays */
    bool uses_host_memory; /* in place, with no staging */
    uint32_t max_block_threads, max_shared_bytes;
    uint32_t multiprocessors; /* of a GPU */
    lw_dim3 max_block, max_grid;
    lw_hash compiler;       /* of all that shapes a binary besides its source */
    lw_fault *fault;        /* as the host sees it */
    lw_buffer fault_buffer; /* as kernels do */
    void *stream;
} lw_device;

typedef struct {
    lw_dim3 grid, block;
    uint32_t shared_bytes;
} lw_grid;

/* A kernel's arguments: see jit/kernel/entry.h. */
typedef struct {
    const uint64_t *words;
    unsigned count;
} lw_words;

struct lw_backend {
    const char *name;
    bool is_gpu;
    /* The Nth variant to list, which is what follows the colon in a device's name. False past the last. */
    bool (*variant)(unsigned n, int *variant);
    /* `variant` is negative for the default. */
    lw_status (*open)(int variant, lw_device **device);
    void (*close)(lw_device *device);
    lw_status (*wait)(lw_device *device);

    /* These are ordered on the queue. Host memory is in use until the next wait. */
    lw_status (*allocate)(lw_device *device, size_t size, lw_buffer *buffer);
    lw_status (*release)(lw_device *device, lw_buffer buffer);
    lw_status (*upload)(lw_device *device, lw_buffer to, size_t offset, const void *from, size_t size);
    lw_status (*download)(lw_device *device, lw_buffer from, size_t offset, void *to, size_t size);
    /* Whether kernels can reach memory that someone else allocated. NULL where they can reach all. */
    bool (*can_reach)(lw_device *device, const void *start, size_t size);

    /* On LW_ERROR_COMPILE, `output` is the compiler's log as a string. */
    lw_status (*compile)(lw_device *device, const char *source, lw_bytes *output);
    lw_status (*load)(lw_device *device, lw_bytes binary, const char *entry, lw_kernel **kernel);
    void (*unload)(lw_device *device, lw_kernel *kernel);
    lw_status (*launch)(lw_device *device, lw_kernel *kernel, const lw_grid *grid, lw_words arguments);
    /* Runs a loop kernel over `count` items, in whole tiles per thread. NULL where algorithms use their GPU kernels. */
    void (*run_loop)(lw_device *device, lw_kernel *kernel, uint64_t count, uint64_t tile, bool in_parallel,
                     lw_words arguments);
};

extern const lw_backend lw_cuda_backend, lw_cpu_backend, lw_sim_backend;

#endif
