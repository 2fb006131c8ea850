/* The CPU: vectorised loops for the algorithms and fibers for the user's kernels, spread over OpenMP's threads. */
#include "backends/host/host.h"

#include "backends/host/targets.h"
#include "core/numbers.h"
#include <omp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static bool list_variant(unsigned n, int *variant) {
    *variant = -1;
    return n == 0;
}

static lw_status open_for(const char *const *options, lw_device **device) {
    LW_TRY(lw_host_open(options, 32, device));
    (*device)->uses_host_memory = true;
    return LW_OK;
}

static lw_status open_device(int variant, lw_device **device) {
    if (variant >= 0) return lw_fail(LW_ERROR_UNAVAILABLE, "cpu takes no number; OMP_NUM_THREADS sets its threads");
    LW_TRY(open_for(lw_native_options, device));
    (*device)->info.multiprocessors = (uint32_t)omp_get_max_threads();
    const long cache = sysconf(_SC_LEVEL3_CACHE_SIZE);
    (*device)->cache_bytes = cache < LW_CPU_LEAST_CACHE_BYTES ? LW_CPU_LEAST_CACHE_BYTES
                                                              : lw_smaller((uint64_t)cache, LW_CPU_MOST_CACHE_BYTES);
    lw_list_runnable_targets((*device)->targets);
    snprintf((*device)->info.description, sizeof(*device)->info.description, "%d threads, %s", omp_get_max_threads(),
             (*device)->targets[0] ? (*device)->targets[0] : "no named target");
    return LW_OK;
}

static lw_status imagine(const char *name, lw_device **device) {
    const lw_cpu_target *target = lw_find_cpu_target(name);
    if (!target) return LW_OK;
    LW_TRY(open_for(target->options, device));
    (*device)->targets[0] = target->name;
    return lw_host_require(*device, lw_host_find_compiler(*device));
}

static void run_loop(lw_device *device, lw_kernel *kernel, uint64_t count, uint64_t tile, bool in_parallel,
                     lw_words arguments) {
    (void)device;
    if (!in_parallel) {
        kernel->entry.loop(arguments.words, lw_part(lw_decompose_trivial(count), 0), 0, 1);
        return;
    }
#pragma omp parallel
    {
        const uint32_t thread = (uint32_t)omp_get_thread_num(), threads = (uint32_t)omp_get_num_threads();
        kernel->entry.loop(arguments.words, lw_part(lw_decompose_aligned(count, threads, tile), thread), thread,
                           threads);
    }
}

static lw_status launch(lw_device *device, lw_kernel *kernel, const lw_grid *grid, lw_words arguments) {
    lw_host_device *host = lw_host_of(device);
    const lw_fiber_launch fibers = {kernel->entry.thread, arguments.words, grid, device->info.warp_size, NULL, {0}};
    const uint64_t blocks = lw_volume(grid->grid);
    const int workers = (int)lw_smaller(blocks, (uint64_t)omp_get_max_threads());
    LW_TRY(lw_host_reserve_schedulers(host, (unsigned)workers, (uint32_t)lw_volume(grid->block)));
    _Atomic uint64_t next_block = 0;
    _Atomic lw_status outcome = LW_OK;
    char message[512];
#pragma omp parallel if (blocks > 1)
    for (uint64_t block; omp_get_thread_num() < workers && outcome == LW_OK && (block = next_block++) < blocks;) {
        const lw_status status = lw_run_block(host->schedulers[omp_get_thread_num()], &fibers, block);
        lw_status unset = LW_OK;
        if (status != LW_OK && atomic_compare_exchange_strong(&outcome, &unset, status))
            snprintf(message, sizeof message, "%s", lw_last_error());
    }
    return outcome == LW_OK ? LW_OK : lw_fail(outcome, "%s", message);
}

const lw_backend lw_cpu_backend = {
    .name = "cpu",
    .variant = list_variant,
    .open = open_device,
    .imagine = imagine,
    .find_compiler = lw_host_find_compiler,
    .launch = launch,
    .run_loop = run_loop,
    LW_HOST_BACKEND_FUNCTIONS,
};
