/* Checks a sort's operands and runs it. */
#include "algorithms/sort/job.h"

#include "core/staging.h"
#include "record/record.h"

/* A sort reads its outputs too. Host memory is not uploaded for that. */
static lw_status add_output(lw_sort_job *job, const char *name, const lw_array *output, lw_sorted_items *items) {
    const bool is_read =
        output->term.shape && !lw_is_host_memory(output->term.shape) && !lw_has_addresses(job->call->ctx->device);
    LW_TRY(lw_call_add(job->call, name, &output->term, LW_WRITE | (is_read || job->offsets.shape ? LW_SPARSE : 0),
                       &items->output));
    LW_TRY(lw_check_same_count(name, output, "keys", job->count));
    return lw_check_conversion(name, items->input.shape->type, items->output.shape->type);
}

static lw_status add_values(lw_sort_job *job, const lw_sort_options *options) {
    if (!options->values.term.shape != !options->values_out.term.shape)
        return lw_refuse("set both values and values_out, or neither");
    if (!options->values.term.shape) return LW_OK;
    LW_TRY(lw_call_add(job->call, "values", &options->values.term, LW_READ, &job->values.input));
    LW_TRY(lw_check_same_count("values", &options->values, "keys", job->count));
    LW_TRY(add_output(job, "values_out", &options->values_out, &job->values));
    if (job->values.output.shape->type == LW_DISCARDED) job->values.input = job->values.output = (lw_node){0};
    return LW_OK;
}

static lw_status plan(lw_sort_job *job, lw_call *call, lw_context *ctx, const lw_array *keys, const lw_array *output,
                      const lw_sort_options *options) {
    static const lw_sort_options defaults;
    if (!options) options = &defaults;
    LW_TRY(lw_begin_sort(job, call, ctx, "lw_sort", 0));
    job->count = keys->term.count;
    job->descending = options->descending;
    LW_TRY(lw_call_add(call, "keys", &keys->term, LW_READ, &job->keys.input));
    const lw_array *segments = LW_GIVEN(options->segments);
    if (segments && options->row_length) return lw_refuse("segments and row_length exclude each other");
    job->row_length = segments || options->row_length ? options->row_length : job->count;
    LW_TRY(lw_call_add_segments(call, segments, job->row_length, job->count, &job->offsets, &job->segment_count));
    LW_TRY(add_output(job, "output", output, &job->keys));
    LW_TRY(add_values(job, options));
    LW_TRY(lw_call_add_comparison(call, "less", LW_GIVEN(options->less), &job->less));
    LW_TRY(lw_call_check_overlap(call));
    return lw_plan_sort(job);
}

static lw_status run(lw_sort_job *job) {
    LW_TRY(lw_find_sort_kernels(job));
    const lw_status status = lw_stage_in(job->call);
    return lw_stage_out(job->call, status == LW_OK ? lw_launch_sort(job) : status);
}

lw_status lw_sort(lw_context *ctx, lw_array keys, lw_array output, const lw_sort_options *options) {
    LW_OPERANDS(ctx, &keys, &output, options);
    lw_sort_job job;
    lw_call call;
    const lw_status status = plan(&job, &call, ctx, &keys, &output, options);
    return lw_within(__func__, status == LW_OK ? run(&job) : status);
}

lw_status lw_sort_scratch(lw_context *ctx, lw_array keys, lw_array output, const lw_sort_options *options,
                          uint64_t *bytes) {
    lw_sort_job job;
    lw_call call;
    LW_TRY(lw_within(__func__, bytes ? plan(&job, &call, ctx, &keys, &output, options) : lw_refuse("bytes is NULL")));
    *bytes = lw_scratch_needed(&call);
    return LW_OK;
}
