#include "core/context.h"

#include "injection.h"
#include "wrap.h"
#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static unsigned steps_left;
static step least_kind;
static injury outcome;
static cache_state cache;
static void *blocks[1024];
static long device_things;
static _Thread_local bool is_in_tables, is_exempt;

void begin_injection(unsigned failing_step, step least, cache_state cache_as) {
    steps_left = failing_step;
    least_kind = least;
    outcome = (injury){NO_STEP, false};
    cache = cache_as;
}

injury end_injection(void) {
    steps_left = 0;
    cache = KERNELS_ARE_CACHED;
    return outcome;
}

static bool fails(step kind) {
    pthread_mutex_lock(&mutex);
    const bool is_due = !is_exempt && kind >= least_kind && steps_left && !--steps_left;
    if (is_due) outcome.failed = kind;
    if (kind == LAUNCH && steps_left) outcome.had_launched = true;
    pthread_mutex_unlock(&mutex);
    if (is_due) errno = ENOMEM;
    return is_due;
}

static void replace_block(const void *old, void *fresh) {
    pthread_mutex_lock(&mutex);
    size_t k = 0;
    while (k < LENGTH(blocks) && blocks[k] != old) k++;
    if (k < LENGTH(blocks)) blocks[k] = fresh;
    pthread_mutex_unlock(&mutex);
    if (!old && k == LENGTH(blocks)) abort();
}

static void *noted(void *block) {
    if (block && !is_in_tables) replace_block(NULL, block);
    return block;
}

static void forget(const void *block) {
    if (block) replace_block(block, NULL);
}

long things_held(void) {
    long count = device_things;
    for (size_t k = 0; k < LENGTH(blocks); k++) count += blocks[k] != NULL;
    return count;
}

WRAP(void *, malloc, size_t size) { return fails(HOST_MEMORY) ? NULL : noted(__real_malloc(size)); }
WRAP(void *, calloc, size_t count, size_t size) {
    return fails(HOST_MEMORY) ? NULL : noted(__real_calloc(count, size));
}

WRAP(void *, realloc, void *block, size_t size) {
    if (fails(HOST_MEMORY)) return NULL;
    forget(block);
    return noted(__real_realloc(block, size));
}

WRAP(void, free, void *block) {
    forget(block);
    __real_free(block);
}

WRAP(void *, mmap, void *at, size_t size, int access, int flags, int file, off_t offset) {
    return fails(HOST_MEMORY) ? MAP_FAILED : noted(__real_mmap(at, size, access, flags, file, offset));
}

WRAP(int, munmap, void *at, size_t size) {
    forget(at);
    return __real_munmap(at, size);
}

WRAP(FILE *, fopencookie, void *cookie, const char *mode, cookie_io_functions_t functions) {
    return fails(HOST_MEMORY) ? NULL : noted(__real_fopencookie(cookie, mode, functions));
}

WRAP(int, fclose, FILE *stream) {
    forget(stream);
    return __real_fclose(stream);
}

WRAP(void, lw_lock, void) {
    __real_lw_lock();
    is_in_tables = true;
}

WRAP(void, lw_unlock, void) {
    is_in_tables = false;
    __real_lw_unlock();
}

static lw_hash missed_key;

WRAP(bool, lw_disk_cache_read, lw_hash key, lw_bytes *binary) {
    missed_key = key;
    return cache == KERNELS_ARE_CACHED && __real_lw_disk_cache_read(key, binary);
}

static const lw_backend *real;

static lw_status injected(lw_status status) { return lw_fail(status, "it was made to fail"); }

static lw_status counted(lw_status status, long change) {
    if (status == LW_OK) device_things += change;
    return status;
}

static lw_status allocate(lw_device *on, size_t size, lw_buffer *buffer) {
    return fails(DEVICE_MEMORY) ? injected(LW_ERROR_MEMORY) : counted(real->allocate(on, size, buffer), 1);
}

static lw_status allocate_unpooled(lw_device *on, size_t size, lw_buffer *buffer) {
    return fails(DEVICE_MEMORY) ? injected(LW_ERROR_MEMORY) : counted(real->allocate_unpooled(on, size, buffer), 1);
}

static lw_status release(lw_device *on, lw_buffer buffer) { return counted(real->release(on, buffer), -1); }

static lw_status compile(lw_device *on, const char *source, lw_bytes *output) {
    if (fails(COMPILE)) {
        output->data = noted(strdup("it was made to fail"));
        return LW_ERROR_COMPILE;
    }
    is_exempt = cache == KERNELS_SEEM_NEW;
    const bool is_cached = is_exempt && __real_lw_disk_cache_read(missed_key, output);
    const lw_status status = is_cached ? LW_OK : real->compile(on, source, output);
    is_exempt = false;
    return status;
}

static lw_status load(lw_device *on, lw_bytes binary, const char *entry, lw_kernel **kernel) {
    return fails(LOAD) ? injected(LW_ERROR_DEVICE) : counted(real->load(on, binary, entry, kernel), 1);
}

static void unload(lw_device *on, lw_kernel *kernel) {
    device_things--;
    real->unload(on, kernel);
}

/* A driver can run out of memory in any of the rest. */

static lw_status copy(lw_device *on, lw_copy_job job) {
    return fails(COPY) ? injected(LW_ERROR_MEMORY) : real->copy(on, job);
}

static lw_status copy_within(lw_device *on, lw_location to, lw_location from, size_t size) {
    return fails(COPY) ? injected(LW_ERROR_MEMORY) : real->copy_within(on, to, from, size);
}

static lw_status launch(lw_device *on, lw_kernel *kernel, const lw_grid *grid, lw_words arguments) {
    return fails(LAUNCH) ? injected(LW_ERROR_MEMORY) : real->launch(on, kernel, grid, arguments);
}

static lw_status launch_early(lw_device *on, lw_kernel *kernel, const lw_grid *grid, lw_words arguments) {
    return fails(LAUNCH) ? injected(LW_ERROR_MEMORY) : real->launch_early(on, kernel, grid, arguments);
}

static lw_status wait_for(lw_device *on) {
    LW_TRY(real->wait(on));
    return fails(WAIT) ? injected(LW_ERROR_DEVICE) : LW_OK;
}

void watch_device(lw_context *context) {
    static lw_backend watched;
    real = context->device->backend;
    watched = *real;
    watched.allocate = allocate;
    watched.release = release;
    watched.compile = compile;
    watched.load = load;
    watched.unload = unload;
    watched.copy = copy;
    watched.copy_within = copy_within;
    watched.launch = launch;
    watched.wait = wait_for;
    if (real->allocate_unpooled) watched.allocate_unpooled = allocate_unpooled;
    if (real->launch_early) watched.launch_early = launch_early;
    context->device->backend = &watched;
}
