/* The one table through which the rest of the library reaches a device. */
#ifndef LW_BACKENDS_BACKEND_H
#define LW_BACKENDS_BACKEND_H

#include "core/call_words.h"
#include "core/error.h"
#include "core/hash.h"
#include "core/tuning.h"
#include <lanework/decompose.h>
#include <stdlib.h>

typedef struct lw_backend lw_backend;
typedef struct lw_kernel lw_kernel;
typedef void *lw_buffer;

typedef struct {
    void *data; /* from malloc */
    size_t size;
} lw_bytes;

typedef struct {
    lw_buffer buffer;
    uint64_t offset;
} lw_location;

/* Between the host and a device. An upload only reads `host`. */
typedef struct {
    lw_location place;
    void *host;
    size_t size;
    bool is_upload;
} lw_copy_job;

typedef struct {
    bool reads, writes;
} lw_use;

/* Kernels fill this in when they meet bad input. `call` is a host string that names the call. Each kind has its own
 * number, since threads race to report. */
typedef struct {
    const char *volatile call;
    volatile uint64_t kind;
    volatile int64_t numbers[LW_FAULT_KINDS];
} lw_fault;

/* Pinned memory that small host arrays pass through. A driver copies it without waiting, if kernels need a copy at all.
 */
typedef struct {
    _Alignas(16) char bytes[LW_MAILBOX_BYTES];
} lw_mailbox;

/* Initialises an lw_device_info. */
#define LW_EVERY_FEATURE \
    .has_f64 = true, .has_64_bit_atomics = true, .has_shuffles = true, .has_independent_warps = true

#define LW_MOST_REGISTERS "lw_most_registers="

/* What algorithms may ask of an open device. A back end's own state follows it. */
typedef struct {
    const lw_backend *backend;
    lw_device_info info;
    uintptr_t memory_space;               /* a back end's devices with the same number can use each other's arrays */
    bool uses_host_memory;                /* in place, with no staging */
    bool speaks_opencl_c;                 /* where long long has 128 bits, and ?: takes no float condition */
    bool finds_shared_by_name;            /* see LW_LABEL_KERNEL in algorithms/launch/kernel.h */
    bool keeps_blocks_running;            /* once they have started, so that a block may wait for such a one */
    bool takes_register_note;             /* LW_MOST_REGISTERS and a number, anywhere in a source and its binary */
    uint32_t multiprocessor_shared_bytes; /* that its blocks divide among them */
    uint64_t cache_bytes;                 /* of a CPU; a call that touches more writes past the cache */
    lw_dim3 max_block;
    uint64_t max_row_threads; /* in one row of a grid's blocks, along x */
    lw_hash compiler;         /* of all that shapes a binary besides its source */
    const char *targets[8];   /* whose precompiled kernels it runs, from the best up to NULL */
    bool may_have_faulted;    /* since faults were last reported */
    lw_fault *fault;          /* as the host sees it */
    lw_buffer fault_buffer;   /* as kernels do */
    lw_mailbox *mailbox;      /* NULL on an imagined device */
    bool reaches_mailbox;     /* kernels do, at the same address */
    void *stream;
} lw_device;

typedef struct {
    lw_dim3 grid, block;
    uint32_t shared_bytes;
    bool ignores_warps; /* the kernel has no shuffle, vote or warp barrier */
} lw_grid;

/* The most blocks of this size that one launch can have. These are CUDA's limits, which every device reaches. */
static inline lw_dim3 lw_max_grid(const lw_device *device, uint64_t block_threads) {
    const uint64_t x = device->max_row_threads / (block_threads ? block_threads : 1);
    return (lw_dim3){x < INT32_MAX ? (uint32_t)x : INT32_MAX, UINT16_MAX, UINT16_MAX};
}

/* Halves a block until the device can run it. */
static inline uint32_t lw_fitting_threads(const lw_device *device, uint32_t threads) {
    while (threads > device->info.max_block_threads) threads /= 2;
    return threads;
}

/* A kernel's arguments: see jit/kernel/entry.h. */
typedef struct {
    const uint64_t *words;
    const uint16_t *buffer_words; /* those that hold an lw_buffer */
    unsigned count, buffer_count;
} lw_words;

/* Variants that no name has: the back end's best device, and that device only if it is a GPU. */
enum { LW_BEST_DEVICE = -1, LW_BEST_GPU = -2 };

/* For a back end's `variant`, where it numbers `count` devices. With none it is listed once, to say why. */
static inline bool lw_nth_of(unsigned count, unsigned n, int *variant) {
    *variant = count ? (int)n : LW_BEST_DEVICE;
    return n == 0 || n < count;
}

static inline lw_status lw_no_room(const lw_device *device, size_t size) {
    return lw_fail(LW_ERROR_MEMORY, "%s has no room for %zu more bytes", device->info.name, size);
}

static inline lw_status lw_check_shared(const lw_device *device, uint64_t bytes) {
    if (bytes <= device->info.max_shared_bytes) return LW_OK;
    return lw_refuse("a block has at most %u bytes of shared memory, with its variables",
                     device->info.max_shared_bytes);
}

struct lw_backend {
    const char *name;
    bool (*is_gpu)(int variant); /* without opening it; NULL where none is */
    /* The Nth variant to list, which is what follows the colon in a device's name. False past the last. */
    bool (*variant)(unsigned n, int *variant);
    lw_status (*open)(int variant, lw_device **device);
    /* Opens the device of the caller's queue, and changes the named variant to its own. NULL where there are none. */
    lw_status (*adopt)(void *stream, int *variant, lw_device **device);
    /* A device that can only compile, for a target that need not be there. NULL where no target has a name. Another
     * back end's target leaves `device` as it is. */
    lw_status (*imagine)(const char *target, lw_device **device);
    void (*close)(lw_device *device);
    lw_status (*wait)(lw_device *device);
    /* Whether work that is queued now goes into a graph. It may be NULL. */
    bool (*is_capturing)(lw_device *device);

    /* These are ordered on the queue. Host memory is in use until the next wait. */
    lw_status (*allocate)(lw_device *device, size_t size, lw_buffer *buffer);
    lw_status (*allocate_unpooled)(lw_device *device, size_t size, lw_buffer *buffer); /* NULL where none is pooled */
    lw_status (*release)(lw_device *device, lw_buffer buffer);
    lw_status (*copy)(lw_device *device, lw_copy_job copy);
    lw_status (*copy_within)(lw_device *device, lw_location to, lw_location from, size_t size);
    /* Of host memory. NULL where it is never pinned. */
    lw_status (*allocate_pinned)(lw_device *device, size_t size, void **memory);
    lw_status (*release_pinned)(lw_device *device, void *memory);
    /* Whether kernels can reach memory that someone else allocated. NULL where they can reach all. */
    bool (*can_reach)(lw_device *device, const void *start, size_t size);
    /* NULL where buffers are addresses. Else it checks someone else's buffer, and replaces a part by its whole. */
    lw_status (*resolve)(lw_device *device, lw_location *place, size_t size, lw_use use);

    /* Sets the device's `compiler`, or says what to install. NULL where an open device always has one. */
    lw_status (*find_compiler)(lw_device *device);
    /* On LW_ERROR_COMPILE, `output` is the compiler's log as a string. */
    lw_status (*compile)(lw_device *device, const char *source, lw_bytes *output);
    lw_status (*load)(lw_device *device, lw_bytes binary, const char *entry, lw_kernel **kernel);
    void (*unload)(lw_device *device, lw_kernel *kernel);
    lw_status (*launch)(lw_device *device, lw_kernel *kernel, const lw_grid *grid, lw_words arguments);
    /* The same for a kernel that begins with lw_await_earlier_kernels(), and so may start before those end. It may be
     * NULL. */
    lw_status (*launch_early)(lw_device *device, lw_kernel *kernel, const lw_grid *grid, lw_words arguments);
    /* Runs a loop kernel over `count` items, in whole tiles per thread. NULL where algorithms use their GPU kernels. */
    void (*run_loop)(lw_device *device, lw_kernel *kernel, uint64_t count, uint64_t tile, bool in_parallel,
                     lw_words arguments);
};

static inline lw_status lw_launch_early(lw_device *device, lw_kernel *kernel, const lw_grid *grid, lw_words arguments) {
    return (device->backend->launch_early ? device->backend->launch_early : device->backend->launch)(device, kernel,
                                                                                                     grid, arguments);
}

static inline bool lw_is_capturing(lw_device *device) {
    return device->backend->is_capturing && device->backend->is_capturing(device);
}

/* `what` follows "it would". */
static inline lw_status lw_refuse_capture(const char *what) {
    return lw_refuse("the stream is being captured, and it would %s", what);
}

static inline lw_status lw_forbid_capture(lw_device *device, const char *what) {
    return lw_is_capturing(device) ? lw_refuse_capture(what) : LW_OK;
}

static inline bool lw_has_addresses(const lw_device *device) { return !device->backend->resolve; }

/* The path in LANEWORK_BUNDLE, or NULL. With one, a GPU opens without its compiler. */
static inline const char *lw_named_bundle(void) {
    const char *path = secure_getenv("LANEWORK_BUNDLE");
    return path && *path ? path : NULL;
}

extern const lw_backend lw_cuda_backend, lw_hip_backend, lw_opencl_backend, lw_cpu_backend, lw_sim_backend;

#endif
