/* The sort that counts each item's place. Its work is the square of a segment's length, but it needs no tables and no
 * barriers. */
#include "algorithms/sort/job.h"

#include "core/numbers.h"
#include "core/stride.h"
#include "core/tuning.h"

/* Keys are read many times, and until the end. */
static bool reads_input(const lw_sort_job *job) {
    return !job->is_in_place && job->keys.is_input_plain && lw_code_words(job->keys.type) == 1;
}

/* Only the count bounds a segment between offsets. The limits are the same on all GPUs, since a bundle serves any. */
bool lw_suits_counted_places(const lw_sort_job *job) {
    if (job->offsets.shape)
        return job->count <= (job->call->ctx->device->info.is_gpu ? LW_MOST_PLACED_ITEMS : LW_FEW_PLACED_ITEMS);
    return job->segment_count > 1 && job->row_length <= LW_LONGEST_PLACED_ROW && reads_input(job);
}

static uint32_t lanes_of(const lw_sort_job *job) { return job->offsets.shape ? LW_PLACING_LANES : 1; }
static uint32_t threads_of(const lw_sort_job *job) {
    return lw_striding_threads(job->call->ctx->device, LW_BLOCK_THREADS);
}

static lw_sort_needs needs(const lw_sort_job *job) { return (lw_sort_needs){0, !reads_input(job)}; }

static void generate(lw_program *program, const void *data) {
    const lw_sort_job *job = ((const lw_sort_variant *)data)->job;
    lw_emit_sorted_items(program, job, threads_of(job));
    lw_emit(program, "#define LW_LANES %u\n", lanes_of(job));
    lw_emit_file(program, "algorithms/sort/places/kernel.h");
}

static lw_status find_kernels(lw_sort_job *job) {
    return lw_find_sort_kernel((lw_sort_variant){job, 0}, "lw_sort_places", generate, job->kernels);
}

static lw_status run(lw_sort_job *job, uint32_t pass, uint64_t lanes) {
    lw_device *device = job->call->ctx->device;
    const uint32_t threads = threads_of(job);
    const uint64_t blocks =
        lw_smaller(lw_parts_of(lanes, threads), (uint64_t)device->info.multiprocessors * LW_PLACING_BLOCKS);
    const lw_grid grid = {{(uint32_t)blocks, 1, 1}, {threads, 1, 1}, 0, false};
    job->call->words[LW_PASS_WORD] = pass;
    return lw_launch_early(device, job->kernels[0], &grid, lw_call_words(job->call));
}

static lw_status launch(lw_sort_job *job) {
    const uint64_t lanes = lw_larger(job->count * lanes_of(job), job->segment_count);
    if (reads_input(job)) return run(job, LW_PASS_PLACE_INPUT, lanes);
    LW_TRY(run(job, LW_PASS_SET_ASIDE, job->count));
    return run(job, LW_PASS_PLACE_SPARE, lanes);
}

const lw_sorter lw_place_sorter = {needs, find_kernels, launch};
