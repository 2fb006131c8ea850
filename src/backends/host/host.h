/* What the cpu and sim back ends share: host memory, and kernels compiled as C and loaded into this process. */
#ifndef LW_BACKENDS_HOST_HOST_H
#define LW_BACKENDS_HOST_HOST_H

#include "backends/host/compiler.h"
#include "backends/host/fibers.h"

typedef struct {
    lw_device base;
    lw_fault fault;
    lw_mailbox mailbox;
    lw_compiler compiler;
    bool is_simulator;
    uint64_t random; /* the simulator's */
    unsigned scheduler_count;
    lw_scheduler **schedulers; /* one for each thread that may run a block */
} lw_host_device;

struct lw_kernel {
    void *library;
    int image; /* kept open by the simulator, so that debuggers and sanitizers can read its symbols */
    union {
        void *address;
        lw_fiber_entry *thread;
        void (*loop)(const uint64_t *arguments, lw_range range, uint32_t thread, uint32_t threads);
    } entry;
};

static inline lw_host_device *lw_host_of(lw_device *device) { return (lw_host_device *)device; }

lw_status lw_host_open(const char *const *compiler_options, uint32_t warp_size, lw_device **device);
lw_status lw_host_find_compiler(lw_device *device);
/* Passes on the status of a step in opening the device, and closes it after a failure. */
lw_status lw_host_require(lw_device *device, lw_status status);
/* Makes the first `count` schedulers ready for blocks of so many threads. */
lw_status lw_host_reserve_schedulers(lw_host_device *host, unsigned count, uint32_t threads);

void lw_host_close(lw_device *device);
lw_status lw_host_wait(lw_device *device);
lw_status lw_host_allocate(lw_device *device, size_t size, lw_buffer *buffer);
lw_status lw_host_release(lw_device *device, lw_buffer buffer);
lw_status lw_host_copy(lw_device *device, lw_copy_job job);
lw_status lw_host_copy_within(lw_device *device, lw_location to, lw_location from, size_t size);
lw_status lw_host_compile(lw_device *device, const char *source, lw_bytes *output);
lw_status lw_host_load(lw_device *device, lw_bytes binary, const char *entry, lw_kernel **kernel);
void lw_host_unload(lw_device *device, lw_kernel *kernel);

#define LW_HOST_BACKEND_FUNCTIONS                                                                               \
    .close = lw_host_close, .wait = lw_host_wait, .allocate = lw_host_allocate, .release = lw_host_release,     \
    .copy = lw_host_copy, .copy_within = lw_host_copy_within, .compile = lw_host_compile, .load = lw_host_load, \
    .unload = lw_host_unload

#endif
