/* Turns a request into a job, or refuses it. */
#include "algorithms/sweep/job.h"

#include "core/value.h"

static lw_status add_segments(lw_sweep_job *job) {
    const lw_sweep *request = job->request;
    if (!!request->segments + !!request->row_length + !!request->keys > 1)
        return lw_refuse("segments, row_length and keys exclude each other");
    LW_TRY(lw_call_add_segments(&job->call, request->segments, request->row_length, job->count, &job->offsets,
                                &job->segment_count));
    job->marks = request->segments                                     ? LW_BY_OFFSETS
                 : request->row_length                                 ? LW_BY_ROWS
                 : request->kind == LW_SELECTION && request->predicate ? LW_BY_PREDICATE
                 : request->keys || LW_COMPACTS(request->kind)         ? LW_BY_KEYS
                                                                       : LW_BY_NOTHING;
    if (request->equal && job->marks != LW_BY_KEYS) return lw_refuse("equal: it needs keys to look at");
    return LW_OK;
}

static lw_status add_outputs(lw_sweep_job *job) {
    const lw_sweep *request = job->request;
    const char *name = request->output_name;
    const bool is_whole = request->is_partition || (LW_SCANS(request->kind) && !request->segments);
    const bool is_sparse = request->kind >= LW_INCLUSIVE && !is_whole;
    LW_TRY(lw_call_add_given(&job->call, "count", request->count, LW_WRITE, &job->counter));
    /* Someone else's buffer may be closed to the host. */
    const bool has_counter =
        job->counter.shape && lw_is_memory(job->counter.shape) && job->counter.shape->kind != LW_SHAPE_CL_MEM;
    if (has_counter) job->call.counter = &job->call.regions[job->call.region_count - 1];
    const unsigned sparse = LW_WRITE | LW_SPARSE, counted = has_counter ? sparse | LW_COUNTED : sparse;
    LW_TRY(lw_call_add(&job->call, name, &request->output->term, is_sparse ? counted : LW_WRITE, &job->output));
    LW_TRY(lw_call_add_given(&job->call, request->side_name, request->side,
                             request->kind == LW_RUN_TOTALS ? counted : sparse, &job->side));

    if (request->kind == LW_TOTAL) LW_TRY(lw_check_result_count(name, request->output, 1, "needs"));
    if (request->kind == LW_SEGMENT_TOTALS)
        LW_TRY(lw_check_result_count(name, request->output, job->segment_count, "the segments number"));
    if (LW_SCANS(request->kind) || request->is_partition)
        LW_TRY(lw_check_same_count(name, request->output, "input", job->count));
    LW_TRY(lw_check_result_count("count", request->count, 1, "needs"));
    LW_TRY(lw_check_counter("count", job->counter, job->count));
    if (!request->counts_items) return LW_OK;
    return lw_check_counter(name, job->output, request->row_length ? request->row_length : job->count);
}

static lw_status add_predicate(lw_sweep_job *job) {
    const lw_function *given = job->request->predicate;
    if (!given || given->term.shape) return lw_call_add_given(&job->call, "predicate", given, LW_READ, &job->predicate);
    if (lw_is_record(lw_tested_type(job))) return lw_refuse("structs and zips need a predicate");
    const lw_function is_not_zero = lw_default_predicate();
    return lw_call_add_given(&job->call, "predicate", &is_not_zero, LW_READ, &job->predicate);
}

static lw_status add_empty(lw_sweep_job *job) {
    const lw_sweep *request = job->request;
    const lw_built_in built_in = job->function.shape->built_in;
    lw_term empty = {0};
    if (lw_has_identity(built_in)) {
        empty = lw_identity_of(built_in, job->accumulator, job->output.shape->type);
        LW_TRY(lw_check_term("function", &empty));
    }
    if (request->init) empty = lw_convert_value(&request->init->term, job->accumulator);
    if (empty.shape) return lw_call_add(&job->call, "init", &empty, LW_READ, &job->empty);
    if (request->kind == LW_EXCLUSIVE) return lw_refuse("the function has no identity to start from; set init");
    if (request->kind != LW_TOTAL || job->count) return LW_OK;
    return lw_refuse(built_in ? "the input is empty"
                              : "the input is empty, and the function has no identity; set init");
}

static lw_status add_operator(lw_sweep_job *job) {
    const lw_sweep *request = job->request;
    const lw_type input = job->input.shape->type, output = job->output.shape->type;
    const lw_built_in built_in = job->function.shape->built_in;
    if (built_in == LW_BUILT_IN_DIFFERENCE && request->kind != LW_NEIGHBOURS)
        return lw_refuse("function: LW_DIFFERENCE is not associative");
    job->accumulator = lw_choose_accumulator(input, output, built_in, request->accumulator);
    LW_TRY(lw_within("accumulator", lw_check_type(job->accumulator == LW_DISCARDED ? 0 : job->accumulator)));
    const lw_type_info *info = lw_info(job->accumulator);
    if (info->size > LW_MAX_ACCUMULATOR_SIZE)
        return lw_refuse("%s has %u bytes, past the limit of %d",
                         request->measure == LW_AS_ITEM_AND_PLACE ? "an item with its index" : "the accumulator",
                         info->size, LW_MAX_ACCUMULATOR_SIZE);
    if (request->measure == LW_AS_ITEM) LW_TRY(lw_check_conversion("input", input, job->accumulator));
    if (request->measure != LW_AS_ITEM_AND_PLACE)
        LW_TRY(lw_check_conversion(request->output_name, job->accumulator, output));
    return add_empty(job);
}

static lw_status check_moved_items(const lw_sweep_job *job) {
    const lw_sweep *request = job->request;
    const lw_type moved = lw_moved_type(job);
    if (request->kind == LW_SELECTION)
        LW_TRY(lw_check_conversion(request->output_name, moved, job->output.shape->type));
    return job->side.shape ? lw_check_conversion(request->side_name, moved, job->side.shape->type) : LW_OK;
}

lw_status lw_check_sweep(lw_context *ctx, const lw_sweep *request, lw_sweep_job *job) {
    lw_call *call = &job->call;
    unsigned board_word;
    job->request = request;
    job->count = request->input->term.count;
    job->accumulator = 0;
    job->empty = (lw_node){0};
    LW_TRY(lw_call_begin(call, ctx, request->call, LW_PLAN_WORDS));
    LW_TRY(lw_call_add_scratch(call, 0, &board_word));

    LW_TRY(lw_call_add_given(&job->call, request->keys_name, request->keys, LW_READ, &job->keys));
    LW_TRY(lw_call_add(call, "input", &request->input->term, LW_READ, &job->input));
    LW_TRY(lw_check_same_count(request->keys_name, request->keys, "input", job->count));
    LW_TRY(add_segments(job));
    LW_TRY(add_outputs(job));
    LW_TRY(lw_call_add_given(&job->call, "function", request->function, LW_READ, &job->function));
    LW_TRY(add_predicate(job));
    LW_TRY(lw_call_add_comparison(call, "equal", request->equal, &job->equal));
    if (request->function) LW_TRY(add_operator(job));
    if (LW_COMPACTS(request->kind)) LW_TRY(check_moved_items(job));
    LW_TRY(lw_call_check_overlap(call));

    const bool may_not_fit = LW_COMPACTS(request->kind) && (request->output->term.count < job->count ||
                                                            (request->side && request->side->term.count < job->count));
    call->can_fault |= may_not_fit;
    call->is_one_pass = !request->segments && !request->is_partition;
    lw_begin_claims(&job->claims, job->count > job->segment_count ? job->count : job->segment_count);
    if (request->kind != LW_TOTAL) LW_TRY(lw_add_claims(call, &job->claims, job->output, false));
    return lw_add_claims(call, &job->claims, job->side, false);
}
