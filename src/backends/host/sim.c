/* A simulated GPU: the real GPU kernels on fibers, in an order that a seed varies, with host memory staged. */
#include "backends/host/host.h"

#include "core/lock.h"
#include "core/numbers.h"
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

/* The first is the default. */
static const struct {
    uint32_t lanes;
    const char *option;
} warps[] = {{32, "-DLW_WARP_SIZE=32"}, {8, "-DLW_WARP_SIZE=8"}, {16, "-DLW_WARP_SIZE=16"}, {64, "-DLW_WARP_SIZE=64"}};
enum { WARP_SIZES = sizeof warps / sizeof *warps };

static bool list_variant(unsigned n, int *variant) {
    *variant = n && n < WARP_SIZES ? (int)warps[n].lanes : -1;
    return n < WARP_SIZES;
}

static lw_status open_device(int variant, lw_device **device) {
    const uint32_t lanes = variant < 0 ? warps[0].lanes : (uint32_t)variant;
    unsigned size = 0;
    while (size < WARP_SIZES && warps[size].lanes != lanes) size++;
    if (size == WARP_SIZES) return lw_fail(LW_ERROR_UNAVAILABLE, "sim has 8, 16, 32 or 64 lanes");
    const char *text = getenv("LANEWORK_SIM_SEED");
    char *end = NULL;
    const uint64_t seed = text ? strtoull(text, &end, 10) : 0;
    if (end && *end) return lw_refuse("LANEWORK_SIM_SEED must be a whole number");

    const char *const options[] = {"-Og", "-g", warps[size].option, NULL};
    LW_TRY(lw_host_open(options, lanes, device));
    /* A later launch must not run out of memory after an earlier one has written. */
    LW_TRY(lw_host_require(*device, lw_host_reserve_schedulers(lw_host_of(*device), 1, LW_MAX_FIBERS)));
    LW_TRY(lw_host_require(*device, lw_host_find_compiler(*device)));
    (*device)->info.multiprocessors = 1;
    lw_host_of(*device)->is_simulator = true;
    lw_host_of(*device)->random = seed;
    snprintf((*device)->info.description, sizeof(*device)->info.description,
             "a simulated GPU with %u lanes, for tests and debugging", lanes);
    return LW_OK;
}

/* Widens `data`, an address, to the block of thread-local variables around it. */
static int find_thread_locals(struct dl_phdr_info *module, size_t info_size, void *data) {
    (void)info_size;
    lw_bytes *found = data;
    for (unsigned k = 0; k < module->dlpi_phnum; k++) {
        const size_t size = module->dlpi_phdr[k].p_memsz;
        if (module->dlpi_phdr[k].p_type != PT_TLS || (uintptr_t)found->data - (uintptr_t)module->dlpi_tls_data >= size)
            continue;
        *found = (lw_bytes){module->dlpi_tls_data, size};
        return 1;
    }
    return 0;
}

static lw_bytes shared_variables(const lw_kernel *kernel) {
    lw_hold_off_forks();
    union {
        void *address;
        void *(*call)(void);
    } locate = {dlsym(kernel->library, "lw_thread_locals")};
    lw_bytes variables = {locate.call(), 0};
    dl_iterate_phdr(find_thread_locals, &variables);
    lw_allow_forks();
    return variables;
}

static lw_status launch(lw_device *device, lw_kernel *kernel, const lw_grid *grid, lw_words arguments) {
    lw_host_device *host = lw_host_of(device);
    const lw_fiber_launch fibers = {kernel->entry.thread,   arguments.words, grid,
                                    device->info.warp_size, &host->random,   shared_variables(kernel)};
    enum { MAX_STATIC_SHARED = 48 * 1024, OWN_VARIABLES = 16 };
    if (fibers.shared_variables.size > MAX_STATIC_SHARED + OWN_VARIABLES)
        return lw_fail(LW_ERROR_COMPILE,
                       "its LW_SHARED variables are past a GPU's limit of 48 KiB; pass lw_shared for more");
    /* A stride with no factor in common with the count visits every block once. */
    const uint64_t blocks = lw_volume(grid->grid);
    uint64_t block = lw_random_below(&host->random, blocks), stride = 1 + lw_random_below(&host->random, blocks);
    while (lw_greatest_common_divisor(stride, blocks) != 1) stride++;
    for (uint64_t k = 0; k < blocks; k++, block = (block + stride) % blocks)
        LW_TRY(lw_run_block(host->schedulers[0], &fibers, block));
    return LW_OK;
}

const lw_backend lw_sim_backend = {
    .name = "sim",
    .variant = list_variant,
    .open = open_device,
    .launch = launch,
    LW_HOST_BACKEND_FUNCTIONS,
};
