/* First, since its parameters would shadow the global context. */
#include "core/context.h"

#include "spy_support.h"

static const lw_backend *real;
static lw_backend spy;
static spy_mode current_mode;
static requests seen;

static lw_status allocate(lw_device *on, size_t size, lw_buffer *buffer) {
    seen.allocations++;
    return real->allocate(on, size, buffer);
}

static lw_status release(lw_device *on, lw_buffer buffer) {
    seen.releases++;
    return real->release(on, buffer);
}

static lw_status wait_for(lw_device *on) {
    seen.waits++;
    return real->wait(on);
}

static lw_status copy(lw_device *on, lw_copy_job job) {
    seen.host_copies++;
    return real->copy(on, job);
}

/* Returns whether it is to run. */
static bool note_launch(uint64_t blocks) {
    seen.launches++;
    if (blocks > seen.most_blocks) seen.most_blocks = blocks;
    return current_mode == PASS_LAUNCHES_ON;
}

static lw_status launch(lw_device *on, lw_kernel *kernel, const lw_grid *grid, lw_words arguments) {
    return note_launch(grid->grid.x) ? real->launch(on, kernel, grid, arguments) : LW_OK;
}

static void run_loop(lw_device *on, lw_kernel *kernel, uint64_t count, uint64_t tile, bool in_parallel,
                     lw_words arguments) {
    if (note_launch(count)) real->run_loop(on, kernel, count, tile, in_parallel, arguments);
}

void start_spying(spy_mode mode) {
    if (ctx->device->backend != &spy) real = ctx->device->backend;
    spy = *real;
    spy.allocate = allocate;
    spy.release = release;
    spy.wait = wait_for;
    spy.copy = copy;
    spy.launch = launch;
    spy.launch_early = NULL;
    if (real->run_loop) spy.run_loop = run_loop;
    ctx->device->backend = &spy;
    current_mode = mode;
    seen = (requests){0};
}

requests stop_spying(void) {
    ctx->device->backend = real;
    return seen;
}
