/* Runs a planned top-k: its stages, and then any sort. */
#include "algorithms/top_k/job.h"

#include "core/log2.h"
#include "core/numbers.h"
#include "core/staging.h"
#include "core/stride.h"
#include "core/tuning.h"

typedef struct {
    lw_kernel *first, *later, *sorted; /* or NULL */
} kernel_set;

static uint32_t striding_threads(const lw_top_job *job) {
    return lw_striding_threads(job->call.ctx->device, LW_BLOCK_THREADS);
}

static lw_status find_kernels(lw_top_job *job, kernel_set *kernels) {
    const lw_top_traits *first = &job->traits;
    *kernels = (kernel_set){0};
    if (first->method != LW_TOP_BY_SORT) LW_TRY(lw_find_top_kernel(job, *first, &kernels->first));
    if (!job->sorts && lw_top_stage_at(job, 0).parts > 1)
        LW_TRY(lw_find_top_kernel(job, lw_later_top_traits(job), &kernels->later));
    const lw_top_traits sorted = {LW_TOP_BY_SORT, first->index, first->candidate, first->index_bits,
                                  .threads = striding_threads(job)};
    if (job->sorts || job->claims.count) LW_TRY(lw_find_top_kernel(job, sorted, &kernels->sorted));
    return job->sorts ? lw_find_sort_kernels(&job->sort) : LW_OK;
}

static lw_status launch_workers(lw_top_job *job, lw_kernel *kernel, lw_top_stage stage) {
    const uint64_t workers = lw_smaller(job->workers, job->rows * stage.parts), threads = job->traits.threads;
    const uint64_t key_work = lw_size_of(job->keys.shape->type) + job->keys.shape->work;
    const uint64_t work = job->rows * (stage.length * key_work + job->k * LW_TOP_RESULT_WORK) / lw_larger(workers, 1);
    job->call.words[LW_TOP_WORKERS_WORD] = workers;
    return lw_run_strided(&job->call, kernel, workers, (lw_stride){(uint32_t)threads, 0, (uint32_t)threads, work});
}

static lw_status launch_blocks(lw_top_job *job, lw_kernel *kernel, lw_top_stage stage) {
    lw_device *device = job->call.ctx->device;
    const lw_top_traits *traits = &job->traits;
    const uint32_t threads = traits->threads, rows_each = traits->group ? threads / traits->group : 1;
    const uint64_t most_rows = (uint64_t)lw_max_grid(device, threads).x * rows_each;
    const uint64_t pool = job->capacity ? (job->capacity + LW_TOP_TILE_ITEMS) * lw_size_of(traits->candidate) : 0;
    for (uint64_t first = 0; first < job->rows; first += most_rows) {
        const uint64_t blocks = lw_decompose_blocked(lw_smaller(job->rows - first, most_rows), rows_each).parts;
        const lw_grid grid = {{(uint32_t)blocks, (uint32_t)stage.parts, 1}, {threads, 1, 1}, (uint32_t)pool, false};
        job->call.words[LW_TOP_FIRST_ROW_WORD] = first;
        LW_TRY(device->backend->launch(device, kernel, &grid, lw_call_words(&job->call)));
    }
    return LW_OK;
}

static lw_status launch_stage(lw_top_job *job, lw_kernel *kernel, lw_top_stage stage, uint32_t pass) {
    uint64_t *words = job->call.words;
    words[LW_TOP_LENGTH_WORD] = stage.length;
    words[LW_TOP_PARTS_WORD] = stage.parts;
    words[LW_TOP_PART_LENGTH_WORD] = stage.part_length;
    words[LW_TOP_PASS_WORD] = pass;
    return (job->traits.method == LW_TOP_BY_THREADS ? launch_workers : launch_blocks)(job, kernel, stage);
}

/* Enough for any keys. The last word is settled well enough once its window is no wider than the quota's slack. */
static uint64_t counting_passes(const lw_top_job *job) {
    const lw_top_traits *traits = &job->traits;
    const uint64_t code_bits = lw_code_bits(job->keys.shape->type), words = lw_size_of(traits->candidate) / 4;
    const bool index_has_a_word = traits->index_bits == 32;
    const uint64_t first_bits = index_has_a_word ? lw_smaller(code_bits, 32) : 32;
    const uint64_t last_bits = (index_has_a_word ? lw_log2(job->width) + 1 : 32) - lw_log2(job->quota - job->k);
    uint64_t passes = 0;
    for (uint64_t word = 0; word < words; word++)
        passes += lw_decompose_blocked(word + 1 == words ? last_bits : word ? 32 : first_bits, LW_TOP_DIGIT_BITS).parts;
    return passes;
}

static lw_status select_candidates(lw_top_job *job, const kernel_set *kernels) {
    if (job->traits.method == LW_TOP_BY_DIGITS) {
        const lw_top_stage stage = lw_top_stage_at(job, 0);
        LW_TRY(launch_stage(job, kernels->first, (lw_top_stage){stage.length, 1, stage.length}, LW_TOP_CLEAR));
        for (uint64_t pass = counting_passes(job); pass; pass--)
            LW_TRY(launch_stage(job, kernels->first, stage, LW_TOP_COUNT));
    }
    for (uint32_t number = 0;; number++) {
        const lw_top_stage stage = lw_top_stage_at(job, number);
        const bool puts = !job->sorts && stage.parts == 1;
        job->call.words[LW_TOP_STAGE_WORD] = number;
        LW_TRY(launch_stage(job, number ? kernels->later : kernels->first, stage, puts ? LW_TOP_PUT : LW_TOP_HAND_ON));
        if (puts || job->sorts) return LW_OK;
    }
}

static lw_status launch_for_each_result(lw_top_job *job, lw_kernel *kernel, uint32_t pass) {
    const uint32_t threads = striding_threads(job);
    job->call.words[LW_TOP_PASS_WORD] = pass;
    return lw_run_strided(&job->call, kernel, job->rows * job->k, (lw_stride){threads, 0, threads, LW_INDEXING_WORK});
}

static lw_status launch(lw_top_job *job, const kernel_set *kernels) {
    uint64_t *words = job->call.words;
    words[LW_TOP_ROWS_WORD] = job->rows;
    words[LW_TOP_WIDTH_WORD] = job->width;
    words[LW_TOP_K_WORD] = job->k;
    words[LW_TOP_FLIP_WORD] = job->smallest ? 0 : UINT64_MAX;
    words[LW_TOP_QUOTA_WORD] = job->quota;
    words[LW_TOP_CAPACITY_WORD] = job->capacity;
    if (job->claims.count) LW_TRY(launch_for_each_result(job, kernels->sorted, LW_TOP_CLAIM));
    if (kernels->first) LW_TRY(select_candidates(job, kernels));
    if (!job->sorts) return LW_OK;
    LW_TRY(lw_launch_sort(&job->sort));
    words[LW_TOP_LENGTH_WORD] = job->sort.row_length;
    return launch_for_each_result(job, kernels->sorted, LW_TOP_PUT);
}

lw_status lw_run_top_k(lw_top_job *job) {
    kernel_set kernels;
    LW_TRY(find_kernels(job, &kernels));
    const lw_status status = lw_stage_in(&job->call);
    return lw_stage_out(&job->call, status == LW_OK && job->k ? launch(job, &kernels) : status);
}
