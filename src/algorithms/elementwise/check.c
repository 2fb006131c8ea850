/* Turns a request into a job, or refuses it. */
#include "algorithms/elementwise/plan.h"

#include "core/value.h"

static lw_status add_arrays(const lw_elementwise *request, lw_job *job) {
    lw_call *call = &job->call;
    const lw_array *input = request->input, *output = request->output;
    const bool has_test = request->predicate || request->old_value;
    job->is_in_place = input && output && !lw_is_bad(&input->term) && lw_same_term(&input->term, &output->term);
    job->skips_misses = has_test && (job->is_in_place || !request->new_value);

    if (input && !job->is_in_place) LW_TRY(lw_call_add(call, job->input_name, &input->term, LW_READ, &job->input));
    if (request->stencil) LW_TRY(lw_call_add(call, "stencil", &request->stencil->term, LW_READ, &job->stencil));
    if (output) {
        const unsigned access = LW_WRITE | (job->is_in_place ? LW_READ : 0) | (job->skips_misses ? LW_SPARSE : 0);
        LW_TRY(lw_call_add(call, job->output_name, &output->term, access, &job->output));
    }
    if (job->is_in_place) job->input = job->output;
    job->tested = !has_test ? (lw_node){0} : request->stencil ? job->stencil : job->input;

    const char *counted = input ? job->input_name : job->output_name;
    job->count = input ? input->term.count : output ? output->term.count : 0;
    LW_TRY(lw_check_same_count("stencil", request->stencil, counted, job->count));
    return lw_check_same_count(job->output_name, output, counted, job->count);
}

static lw_status add_value(lw_job *job, const char *name, const lw_value *value, lw_node like, lw_node *node) {
    if (!value || !like.shape) return LW_OK;
    const lw_term converted = lw_convert_value(&value->term, like.shape->type);
    return lw_call_add(&job->call, name, &converted, LW_READ, node);
}

lw_status lw_check_job(lw_context *ctx, const lw_elementwise *request, lw_job *job) {
    lw_call *call = &job->call;
    job->input_name = request->input_name ? request->input_name : "input";
    job->output_name = request->output_name ? request->output_name : "output";
    job->input = job->stencil = job->output = job->function = job->predicate = job->old_value = job->new_value =
        (lw_node){0};
    LW_TRY(lw_call_begin(call, ctx, request->call, LW_PLAN_WORDS));
    LW_TRY(add_arrays(request, job));

    const unsigned captures = request->output ? LW_READ : LW_READ | LW_WRITE | LW_SPARSE | LW_UNCHECKED;
    if (request->function) LW_TRY(lw_call_add(call, "function", &request->function->term, captures, &job->function));
    if (request->predicate) LW_TRY(lw_call_add(call, "predicate", &request->predicate->term, LW_READ, &job->predicate));
    LW_TRY(add_value(job, "old_value", request->old_value, job->input, &job->old_value));
    LW_TRY(add_value(job, request->input ? "new_value" : "value", request->new_value, job->output, &job->new_value));

    const lw_shape *input = job->input.shape, *output = job->output.shape;
    if (input && output && !request->function && !lw_converts(input->type, output->type))
        return lw_refuse("%s: its items are %s, and %s's %s does not convert to that", job->output_name,
                         lw_info(output->type)->name, job->input_name, lw_info(input->type)->name);
    LW_TRY(lw_call_check_overlap(call));

    lw_begin_claims(&job->claims, job->count);
    const bool writes_one_value = request->new_value && (job->skips_misses || !input);
    if (writes_one_value || request->indices_are_unique) return LW_OK;
    return lw_add_claims(call, &job->claims, job->output, job->is_in_place);
}
