/* Checks the operands of a top-k. */
#include "algorithms/top_k/job.h"

#include "core/staging.h"
#include "record/record.h"
#include <inttypes.h>

static lw_status find_k(lw_top_job *job, uint64_t results) {
    job->k = job->rows ? results / job->rows : 0;
    if (job->k * job->rows != results)
        return lw_refuse("output has %" PRIu64 " items, which %" PRIu64 " rows cannot share evenly", results,
                         job->rows);
    if (job->k > job->width)
        return lw_refuse("output asks for %" PRIu64 " keys from each %" PRIu64, job->k, job->width);
    return LW_OK;
}

static lw_status check(lw_top_job *job, lw_context *ctx, const lw_array *keys, const lw_array *output,
                       const lw_top_k_options *options) {
    const lw_array *indices = LW_GIVEN(options->indices);
    lw_call *call = &job->call;
    lw_node no_offsets;
    unsigned room_word;
    LW_TRY(lw_begin_sort(&job->sort, call, ctx, "lw_top_k", LW_TOP_PLAN_WORDS));
    LW_TRY(lw_call_add_scratch(call, 0, &room_word));
    LW_TRY(lw_call_add(call, "keys", &keys->term, LW_READ, &job->keys));
    LW_TRY(lw_call_add(call, "output", &output->term, LW_WRITE, &job->output));
    LW_TRY(lw_call_add_given(call, "indices", indices, LW_WRITE, &job->indices));
    LW_TRY(lw_call_add_segments(call, NULL, options->row_length, keys->term.count, &no_offsets, &job->rows));
    if (!options->row_length) job->rows = 1;
    job->width = options->row_length ? options->row_length : keys->term.count;
    job->smallest = options->smallest;
    LW_TRY(find_k(job, output->term.count));
    LW_TRY(lw_check_conversion("output", job->keys.shape->type, job->output.shape->type));
    LW_TRY(lw_check_same_count("indices", indices, "output", output->term.count));
    LW_TRY(lw_check_counter("indices", job->indices, job->width ? job->width - 1 : 0));
    if (indices && job->indices.shape->type == LW_DISCARDED) job->indices = (lw_node){0};
    return lw_call_check_overlap(call);
}

static lw_status run(lw_top_job *job) {
    lw_call *call = &job->call;
    /* Keys may be read again after the first results are out. */
    for (lw_region *input = call->regions; input < call->regions + call->region_count; input++)
        if (lw_overwriter_of(call, input)) input->access |= LW_SNAPSHOT;
    lw_begin_claims(&job->claims, job->rows * job->k);
    LW_TRY(lw_add_claims(call, &job->claims, job->output, false));
    LW_TRY(lw_plan_top_k(job));
    return lw_run_top_k(job);
}

lw_status lw_top_k(lw_context *ctx, lw_array keys, lw_array output, const lw_top_k_options *options) {
    LW_OPERANDS(ctx, &keys, &output, options);
    static const lw_top_k_options defaults;
    lw_top_job job;
    LW_TRY(lw_within(__func__, check(&job, ctx, &keys, &output, options ? options : &defaults)));
    return lw_within(__func__, run(&job));
}
