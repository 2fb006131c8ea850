/* Checks a histogram and launches its passes. */
#include "algorithms/histogram/job.h"

#include "core/staging.h"
#include "core/stride.h"
#include "core/tuning.h"
#include "jit/kernel_cache.h"
#include "record/record.h"
#include <inttypes.h>

/* What is NULL is absent. */
typedef struct {
    const char *call;
    bool has_bin_numbers;
    const lw_array *input, *counts, *edges, *weights;
    const lw_value *lower, *upper;
} histogram_request;

static lw_status check_items(const char *name, lw_node array, bool needs_integers) {
    const lw_type type = array.shape ? array.shape->type : LW_I32;
    if (needs_integers ? lw_is_integer(type) : !lw_is_record(type)) return LW_OK;
    return lw_refuse("%s: its items are %s, not %s", name, lw_info(type)->name,
                     needs_integers ? "integers" : "numbers");
}

static lw_status choose_rule(const histogram_request *request, lw_histogram_job *job) {
    job->rule = request->has_bin_numbers ? LW_BY_NUMBER : LW_BY_EDGES;
    job->call.can_fault |= request->has_bin_numbers || request->edges;
    if (request->has_bin_numbers) return LW_OK;
    if (!job->bins) return lw_refuse("counts: it has no bins");
    if (request->edges ? request->lower || request->upper : !request->lower || !request->upper)
        return lw_refuse("set either lower and upper, or edges");
    if (!request->edges) return lw_divide_range(job, request->lower, request->upper);
    LW_TRY(check_items("edges", job->edges, false));
    return lw_check_result_count("edges", request->edges, job->bins + 1, "the bins need");
}

static lw_status check(lw_context *ctx, const histogram_request *request, lw_histogram_job *job) {
    lw_call *call = &job->call;
    unsigned tallies_word;
    job->count = request->input->term.count;
    job->bins = request->counts->term.count;
    LW_TRY(lw_call_begin(call, ctx, request->call, LW_PLAN_WORDS));
    LW_TRY(lw_call_add_scratch(call, 0, &tallies_word));
    LW_TRY(lw_call_add(call, "input", &request->input->term, LW_READ, &job->input));
    LW_TRY(lw_call_add(call, "counts", &request->counts->term, LW_WRITE, &job->counts));
    LW_TRY(lw_call_add_given(call, "edges", request->edges, LW_READ | LW_RANDOM, &job->edges));
    LW_TRY(lw_call_add_given(call, "weights", request->weights, LW_READ, &job->weights));
    LW_TRY(check_items("input", job->input, request->has_bin_numbers));
    LW_TRY(check_items("weights", job->weights, true));
    LW_TRY(lw_check_same_count("weights", request->weights, "input", job->count));
    if (job->counts.shape->type == LW_BOOL) return lw_refuse("counts: bool cannot count");
    LW_TRY(lw_check_counter("counts", job->counts, request->weights ? 0 : job->count));
    if (job->bins > INT32_MAX)
        return lw_refuse("counts: %" PRIu64 " bins are past the limit of %d", job->bins, INT32_MAX);
    LW_TRY(choose_rule(request, job));
    return lw_call_check_overlap(call);
}

static lw_status find_kernel(const lw_histogram_job *job, lw_kernel **kernel) {
    const uintptr_t key[] = {(uintptr_t)lw_generate_histogram,
                             (uintptr_t)job->input.shape,
                             (uintptr_t)job->counts.shape,
                             (uintptr_t)job->edges.shape,
                             (uintptr_t)job->weights.shape,
                             job->rule,
                             job->tally,
                             job->caches,
                             job->counts_values};
    const lw_recipe recipe = {"lw_histogram", key, sizeof key, lw_generate_histogram, job, true};
    return lw_find_kernel(&job->call, &recipe, kernel);
}

static lw_status run_pass(lw_histogram_job *job, lw_kernel *kernel, uint32_t pass) {
    const uint32_t tile = job->call.ctx->device->backend->run_loop ? LW_CPU_COUNTING_BATCH : job->threads;
    job->call.words[LW_PASS_WORD] = pass;
    if (pass == LW_PASS_COUNT)
        return lw_run_strided(&job->call, kernel, job->parts,
                              (lw_stride){job->threads, job->shared_bytes, 1, LW_CPU_PARALLEL_WORK});
    return lw_run_strided(&job->call, kernel, job->bins,
                          (lw_stride){job->threads, 0, tile, job->tables * lw_size_of(job->tally)});
}

static lw_status run(lw_context *ctx, histogram_request request) {
    lw_histogram_job job;
    lw_kernel *kernel;
    LW_TRY(check(ctx, &request, &job));
    lw_plan_histogram(&job);
    LW_TRY(find_kernel(&job, &kernel));
    lw_status status = lw_stage_in(&job.call);
    if (status == LW_OK && job.caches) status = run_pass(&job, kernel, LW_PASS_CLEAR);
    if (status == LW_OK) status = run_pass(&job, kernel, LW_PASS_COUNT);
    if (status == LW_OK && job.tables) status = run_pass(&job, kernel, LW_PASS_FINISH);
    return lw_stage_out(&job.call, status);
}

lw_status lw_histogram(lw_context *ctx, lw_array input, lw_array counts, const lw_histogram_options *options) {
    LW_OPERANDS(ctx, &input, &counts, options);
    static const lw_histogram_options defaults;
    if (!options) options = &defaults;
    const histogram_request request = {.call = __func__,
                                       .input = &input,
                                       .counts = &counts,
                                       .edges = LW_GIVEN(options->edges),
                                       .weights = LW_GIVEN(options->weights),
                                       .lower = LW_GIVEN(options->lower),
                                       .upper = LW_GIVEN(options->upper)};
    return lw_within(__func__, run(ctx, request));
}

lw_status lw_bincount(lw_context *ctx, lw_array input, lw_array counts, const lw_bincount_options *options) {
    LW_OPERANDS(ctx, &input, &counts, options);
    const histogram_request request = {.call = __func__,
                                       .has_bin_numbers = true,
                                       .input = &input,
                                       .counts = &counts,
                                       .weights = options ? LW_GIVEN(options->weights) : NULL};
    return lw_within(__func__, run(ctx, request));
}
