/* Divides a histogram's input into parts, and lays out their tallies. Sums of integers do not depend on how. */
#include "algorithms/histogram/job.h"

#include "core/log2.h"
#include "core/numbers.h"
#include "core/stride.h"
#include "core/tuning.h"

/* A part has enough items to be worth clearing and adding up its table. */
static uint64_t choose_parts(const lw_histogram_job *job, uint64_t least_items, uint64_t most) {
    return lw_larger(1, lw_smaller(job->count / lw_larger(least_items, job->bins), most));
}

static uint32_t choose_copy_bits(const lw_histogram_job *job, uint64_t tallies, uint64_t fitting, uint64_t most) {
    const uint64_t items = job->count / job->parts / LW_ITEMS_PER_TALLY;
    return lw_log2(lw_smaller(lw_smaller(fitting, items) / tallies, most));
}

static void plan_loops(lw_histogram_job *job, const lw_device *device, uint64_t size) {
    job->parts = choose_parts(job, LW_CPU_PARALLEL_WORK / LW_INDEXING_WORK, device->info.multiprocessors);
    const uint32_t copy_bits =
        choose_copy_bits(job, job->bins + 1, LW_CPU_COPIED_TALLY_BYTES / size, LW_CPU_TALLY_COPIES);
    job->call.words[LW_COPY_BITS_WORD] = copy_bits;
    job->tables = job->parts << copy_bits;
}

/* `fitting` tallies fit in shared memory. */
static void plan_tables(lw_histogram_job *job, uint64_t blocks, uint64_t fitting, uint64_t size) {
    job->parts = choose_parts(job, LW_COUNTING_BLOCK_ITEMS, blocks);
    job->tables = job->parts > 1 ? job->parts : 0;
    job->counts_values =
        lw_size_of(job->input.shape->type) == 1 && !job->weights.shape && job->bins + LW_BYTE_VALUES < fitting;
    const uint64_t copied = job->counts_values ? LW_BYTE_VALUES : job->bins + 1,
                   single = job->counts_values ? job->bins + 1 : 0;
    const uint32_t copy_bits = choose_copy_bits(job, copied, fitting - single, LW_MAX_TALLY_COPIES);
    job->call.words[LW_COPY_BITS_WORD] = copy_bits;
    job->shared_bytes = (uint32_t)(((copied << copy_bits) + single) * size);
}

static void plan_caches(lw_histogram_job *job, uint64_t blocks, uint64_t room, uint64_t size) {
    const uint64_t waves = lw_decompose_blocked(job->count, blocks * LW_CACHING_BLOCK_ITEMS).parts;
    job->parts = lw_larger(1, lw_smaller(job->count / LW_COUNTING_BLOCK_ITEMS, waves * blocks));
    const uint64_t slots = lw_smaller(room / (size + sizeof(uint32_t)), job->count / job->parts / LW_ITEMS_PER_TALLY);
    const uint32_t slot_bits = lw_log2(lw_larger(slots, 2));
    job->call.words[LW_SLOT_BITS_WORD] = slot_bits;
    job->shared_bytes = (uint32_t)((size + sizeof(uint32_t)) << slot_bits);
    job->tables = 1;
}

static void plan_blocks(lw_histogram_job *job, const lw_device *device, uint64_t size) {
    const uint64_t room = device->info.max_shared_bytes - LW_RESERVED_SHARED_BYTES;
    const uint64_t blocks = lw_larger((uint64_t)device->info.multiprocessors * (LW_COUNTING_THREADS / job->threads),
                                      LW_FEWEST_COUNTING_BLOCKS);
    job->caches = job->bins >= room / size;
    if (job->caches)
        plan_caches(job, blocks, room, size);
    else
        plan_tables(job, blocks, room / size, size);
}

uint32_t lw_gap_tallies(const lw_histogram_job *job) {
    return job->call.ctx->device->backend->run_loop ? LW_CPU_TALLY_GAP_BYTES / (uint32_t)lw_size_of(job->tally) : 0;
}

void lw_plan_histogram(lw_histogram_job *job) {
    const lw_device *device = job->call.ctx->device;
    const bool is_wide = lw_size_of(job->counts.shape->type) == 8 && (job->weights.shape || job->count > UINT32_MAX);
    job->tally = is_wide ? LW_U64 : LW_U32;
    job->threads = lw_striding_threads(device, LW_COUNTING_THREADS);
    job->caches = job->counts_values = false;
    job->shared_bytes = 0;
    const uint64_t size = lw_size_of(job->tally), line = LW_GPU_LINE_BYTES / size;
    if (device->backend->run_loop)
        plan_loops(job, device, size);
    else
        plan_blocks(job, device, size);

    uint64_t *words = job->call.words;
    words[LW_COUNT_WORD] = job->count;
    words[LW_BINS_WORD] = job->bins;
    words[LW_PARTS_WORD] = job->parts;
    words[LW_TABLES_WORD] = job->tables;
    /* With a tally for the items outside, and no line in two tables. */
    words[LW_TABLE_SIZE_WORD] = (job->bins / line + 1) * line;
    lw_call_size_scratch(&job->call, LW_TALLIES_WORD,
                         (job->tables * words[LW_TABLE_SIZE_WORD] + (job->parts - 1) * lw_gap_tallies(job)) * size);
}
