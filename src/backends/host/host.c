#include "backends/host/host.h"

#include "backends/threads.h"
#include "core/lock.h"
#include "core/tuning.h"
#include "jit/file.h"
#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ALIGNMENT = 256, HUGE_PAGE = 2 << 20, MAX_KEPT_DESCRIPTOR = 256 };

lw_status lw_host_open(const char *const *compiler_options, uint32_t warp_size, lw_device **device) {
    lw_host_device *host = calloc(1, sizeof *host);
    if (!host) return lw_out_of_memory();
    const lw_status status = lw_name_compiler(&host->compiler, compiler_options);
    if (status != LW_OK) {
        free(host);
        return status;
    }
    /* An H100's limits, so that a launch that works here works there. */
    host->base = (lw_device){.info = {LW_EVERY_FEATURE, .warp_size = warp_size, .max_block_threads = LW_MAX_FIBERS,
                                      .max_shared_bytes = LW_MAX_SHARED_BYTES},
                             .keeps_blocks_running = true,
                             .multiprocessor_shared_bytes = 228 * 1024,
                             .max_row_threads = UINT64_MAX,
                             .max_block = {LW_MAX_FIBERS, LW_MAX_FIBERS, 64},
                             .fault = &host->fault,
                             .fault_buffer = &host->fault,
                             .mailbox = &host->mailbox,
                             .reaches_mailbox = true};
    *device = &host->base;
    return LW_OK;
}

lw_status lw_host_find_compiler(lw_device *device) {
    LW_TRY(lw_find_compiler(&lw_host_of(device)->compiler));
    device->compiler = lw_host_of(device)->compiler.identity;
    return LW_OK;
}

lw_status lw_host_require(lw_device *device, lw_status status) {
    if (status != LW_OK) lw_host_close(device);
    return status;
}

lw_status lw_host_reserve_schedulers(lw_host_device *host, unsigned count, uint32_t threads) {
    if (count > host->scheduler_count) {
        lw_scheduler **grown = realloc(host->schedulers, count * sizeof(lw_scheduler *));
        if (!grown) return lw_out_of_memory();
        host->schedulers = grown;
        while (host->scheduler_count < count) grown[host->scheduler_count++] = NULL;
    }
    for (unsigned k = 0; k < count; k++) LW_TRY(lw_reserve_fibers(&host->schedulers[k], threads));
    return LW_OK;
}

void lw_host_close(lw_device *device) {
    lw_host_device *host = lw_host_of(device);
    for (unsigned k = 0; k < host->scheduler_count; k++) lw_free_scheduler(host->schedulers[k]);
    free(host->schedulers);
    free(host);
}

/* Each call has finished when it returns. */
lw_status lw_host_wait(lw_device *device) {
    (void)device;
    return LW_OK;
}

lw_status lw_host_allocate(lw_device *device, size_t size, lw_buffer *buffer) {
    const bool is_huge = size >= 2 * (size_t)HUGE_PAGE;
    if (posix_memalign(buffer, is_huge ? HUGE_PAGE : ALIGNMENT, size)) return lw_no_room(device, size);
    if (is_huge) madvise(*buffer, size, MADV_HUGEPAGE);
    if (lw_host_of(device)->is_simulator) memset(*buffer, LW_POISON, size);
    return LW_OK;
}

lw_status lw_host_release(lw_device *device, lw_buffer buffer) {
    (void)device;
    free(buffer);
    return LW_OK;
}

lw_status lw_host_copy(lw_device *device, lw_copy_job job) {
    (void)device;
    char *address = (char *)job.place.buffer + job.place.offset;
    memmove(job.is_upload ? address : job.host, job.is_upload ? job.host : address, job.size);
    return LW_OK;
}

lw_status lw_host_copy_within(lw_device *device, lw_location to, lw_location from, size_t size) {
    char *source = (char *)from.buffer + from.offset;
    if (size < LW_CPU_PARALLEL_WORK) return lw_host_copy(device, (lw_copy_job){to, source, size, true});
    lw_parallel_copy((char *)to.buffer + to.offset, source, size);
    return LW_OK;
}

lw_status lw_host_compile(lw_device *device, const char *source, lw_bytes *output) {
    return lw_compile_library(&lw_host_of(device)->compiler, source, output);
}

/* dlopen takes a path that it has seen for the same library, and descriptors are reused. So each load spells its path
 * anew, in binary as "./" and "/": with a count, and with that count's address, since a process may hold several copies
 * of Lanework. The process's number makes the path work in a debugger too. */
static bool unique_path(int file, char path[PATH_MAX]) {
    static _Atomic uint64_t loads;
    if (!realpath("/proc/self/fd", path)) return false;
    const uint64_t numbers[] = {(uintptr_t)&loads, ++loads};
    char *end = path + strlen(path);
    for (unsigned bit = 0; bit < 8 * sizeof numbers; bit++)
        end = stpcpy(end, numbers[bit / 64] >> bit % 64 & 1 ? "/." : "/");
    snprintf(end, (size_t)(path + PATH_MAX - end), "/%d", file);
    return true;
}

void lw_host_unload(lw_device *device, lw_kernel *kernel) {
    (void)device;
    lw_hold_off_forks();
    if (kernel->library) dlclose(kernel->library);
    lw_allow_forks();
    if (kernel->image >= 0) close(kernel->image);
    free(kernel);
}

/* Loading from memory runs exactly the bytes that were checked, also where the cache is on a noexec mount. */
static lw_status load_from_memory(lw_kernel *kernel, lw_bytes binary, const char *entry) {
    char path[PATH_MAX];
    kernel->image = memfd_create(entry, MFD_CLOEXEC);
    if (kernel->image < 0 || !lw_write_all(kernel->image, binary.data, binary.size) ||
        !unique_path(kernel->image, path))
        return lw_fail_by_errno(LW_ERROR_DEVICE, "cannot load a kernel through /proc/self/fd");
    lw_hold_off_forks();
    kernel->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    kernel->entry.address = kernel->library ? dlsym(kernel->library, entry) : NULL;
    lw_allow_forks();
    return kernel->entry.address ? LW_OK : lw_fail(LW_ERROR_DEVICE, "cannot load the kernel: %s", dlerror());
}

lw_status lw_host_load(lw_device *device, lw_bytes binary, const char *entry, lw_kernel **kernel) {
    lw_kernel *loaded = calloc(1, sizeof *loaded);
    if (!loaded) return lw_out_of_memory();
    const lw_status status = load_from_memory(loaded, binary, entry);
    if (status != LW_OK) {
        lw_host_unload(device, loaded);
        return status;
    }
    if (!lw_host_of(device)->is_simulator || loaded->image >= MAX_KEPT_DESCRIPTOR) {
        close(loaded->image);
        loaded->image = -1;
    }
    *kernel = loaded;
    return LW_OK;
}
