/* The sort by comparisons. */
#include "algorithms/merge/engine.h"
#include "algorithms/sort/job.h"

static lw_merge_plan plan_of(const lw_sort_job *job) {
    const lw_merge_request request = {.key = job->keys.type,
                                      .value = job->values.type,
                                      .count = job->count,
                                      .row_length = job->segment_count > 1 ? job->row_length : 0,
                                      .work = lw_work_of(&job->less, 1),
                                      .are_columns = lw_is_one_column(&job->keys) && lw_is_one_column(&job->values),
                                      .is_sort = true,
                                      .has_offsets = job->offsets.shape != NULL};
    return lw_plan_merge(job->call->ctx->device, &request);
}

/* The most tiles that a segment can reach into. */
static uint64_t longest_in_tiles(const lw_sort_job *job, const lw_merge_plan *plan) {
    if (plan->has_offsets || !plan->has_segments) return plan->tiles;
    if (job->row_length <= plan->tile) return 1;
    return lw_decompose_blocked(job->row_length - 1, plan->tile).parts + 1;
}

static lw_sort_needs needs(const lw_sort_job *job) {
    const lw_merge_plan plan = plan_of(job);
    const bool merges = longest_in_tiles(job, &plan) > 1;
    return (lw_sort_needs){merges || plan.has_offsets ? lw_merge_table_bytes(&plan) : 0, merges || plan.is_serial};
}

static void generate(lw_program *program, const void *data) {
    const lw_sort_job *job = ((const lw_sort_variant *)data)->job;
    const lw_merge_plan plan = plan_of(job);
    lw_emit_sorted_items(program, job, plan.threads);
    lw_emit_merge_kernel(program, &plan, "algorithms/merge/kernel/stages.h");
}

static lw_status find_kernels(lw_sort_job *job) {
    const lw_merge_plan plan = plan_of(job);
    return lw_find_sort_kernel((lw_sort_variant){job, lw_merge_traits(&plan)}, "lw_merge_sort", generate, job->kernels);
}

static lw_status launch(lw_sort_job *job) {
    const lw_merge_plan plan = plan_of(job);
    lw_call *call = job->call;
    lw_kernel *kernel = job->kernels[0];
    const uint64_t checks = job->segment_count > plan.tiles ? job->segment_count : plan.tiles + 1;
    if (plan.has_offsets) LW_TRY(lw_run_merge_pass(call, kernel, &plan, LW_PASS_PREPARE, checks));
    LW_TRY(lw_run_merge_pass(call, kernel, &plan, LW_PASS_SORT_TILES, plan.tiles));
    const uint64_t longest = longest_in_tiles(job, &plan);
    for (uint64_t stage = 0; (longest - 1) >> stage * plan.way_bits; stage++) {
        call->words[LW_STAGE_WORD] = stage;
        LW_TRY(lw_run_merge_stage(call, kernel, &plan));
    }
    return LW_OK;
}

const lw_sorter lw_merge_sorter = {needs, find_kernels, launch};
