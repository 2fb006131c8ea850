/* Reduce, and the calls that reduce something else than the items themselves. */
#include "algorithms/sweep/sweep.h"
#include "core/built_in.h"
#include "core/context.h"
#include "core/intern.h"
#include "record/record.h"

static lw_status run_by_segments(lw_context *ctx, lw_sweep request, const lw_array *segments, uint64_t row_length) {
    request.kind = segments || row_length ? LW_SEGMENT_TOTALS : LW_TOTAL;
    request.segments = segments;
    request.row_length = row_length;
    return lw_run_sweep(ctx, &request);
}

lw_status lw_reduce(lw_context *ctx, lw_array input, lw_array output, lw_function function,
                    const lw_reduce_options *options) {
    LW_OPERANDS(ctx, &input, &output, &function, options);
    static const lw_reduce_options defaults;
    if (!options) options = &defaults;
    const lw_sweep request = {.call = __func__,
                              .output_name = "output",
                              .input = &input,
                              .output = &output,
                              .function = &function,
                              .init = LW_GIVEN(options->init),
                              .accumulator = options->accumulator};
    return run_by_segments(ctx, request, LW_GIVEN(options->segments), options->row_length);
}

lw_status lw_count_if(lw_context *ctx, lw_array input, lw_array count, lw_function predicate) {
    LW_OPERANDS(ctx, &input, &count, &predicate);
    const lw_function sum = LW_SUM;
    return lw_run_sweep(ctx, &(lw_sweep){.call = __func__,
                                         .output_name = "count",
                                         .measure = LW_AS_HIT,
                                         .counts_items = true,
                                         .input = &input,
                                         .output = &count,
                                         .function = &sum,
                                         .predicate = &predicate,
                                         .accumulator = lw_counting_type(lw_count(input))});
}

/* The answer is `init` until some item changes it for good. */
static lw_status search(lw_context *ctx, lw_sweep request, lw_function function, lw_value init) {
    request.output_name = request.counts_items ? "index" : "output";
    request.measure = request.counts_items ? LW_AS_HIT_PLACE : LW_AS_HIT;
    request.stops_early = true;
    request.function = &function;
    request.init = &init;
    request.accumulator = lw_counting_type(request.counts_items ? lw_count(*request.input) : 1);
    return lw_run_sweep(ctx, &request);
}

lw_status lw_any_of(lw_context *ctx, lw_array input, lw_array output, lw_function predicate) {
    LW_OPERANDS(ctx, &input, &output, &predicate);
    const lw_sweep request = {.call = __func__, .input = &input, .output = &output, .predicate = &predicate};
    return search(ctx, request, LW_BIT_OR, LW_VALUE(0U));
}

lw_status lw_all_of(lw_context *ctx, lw_array input, lw_array output, lw_function predicate) {
    LW_OPERANDS(ctx, &input, &output, &predicate);
    const lw_sweep request = {.call = __func__, .input = &input, .output = &output, .predicate = &predicate};
    return search(ctx, request, LW_BIT_AND, LW_VALUE(1U));
}

lw_status lw_find_if(lw_context *ctx, lw_array input, lw_array index, lw_function predicate) {
    LW_OPERANDS(ctx, &input, &index, &predicate);
    const lw_sweep request = {
        .call = __func__, .counts_items = true, .input = &input, .output = &index, .predicate = &predicate};
    return search(ctx, request, LW_MIN, LW_VALUE(lw_count(input)));
}

/* A GPU's registers have 32 bits, and padding beside a narrower number would only cost it. */
static lw_type contestant(const lw_context *ctx, lw_type item) {
    if (!ctx || ctx->device->backend->run_loop || lw_is_record(item) || !lw_size_of(item) || lw_size_of(item) >= 4)
        return item;
    return lw_is_integer(item) ? LW_I32 : LW_F32;
}

static lw_status find_extreme(lw_context *ctx, lw_sweep request, lw_built_in contest,
                              const lw_extreme_options *options) {
    static const lw_extreme_options defaults;
    if (!options) options = &defaults;
    const lw_function function = lw_built_in_function(contest);
    lw_field fields[] = {
        {.name = lw_intern_text("item"), .type = contestant(ctx, lw_type_of(*request.input)), .length = 1},
        {.name = lw_intern_text("place"), .type = lw_counting_type(lw_count(*request.input)), .length = 1}};
    request.output_name = "index";
    request.measure = LW_AS_ITEM_AND_PLACE;
    request.counts_items = true;
    request.function = &function;
    request.accumulator = lw_record_type(NULL, fields, 2);
    return run_by_segments(ctx, request, LW_GIVEN(options->segments), options->row_length);
}

lw_status lw_argmin(lw_context *ctx, lw_array input, lw_array index, const lw_extreme_options *options) {
    LW_OPERANDS(ctx, &input, &index, options);
    return find_extreme(ctx, (lw_sweep){.call = __func__, .input = &input, .output = &index}, LW_BUILT_IN_ARGMIN,
                        options);
}

lw_status lw_argmax(lw_context *ctx, lw_array input, lw_array index, const lw_extreme_options *options) {
    LW_OPERANDS(ctx, &input, &index, options);
    return find_extreme(ctx, (lw_sweep){.call = __func__, .input = &input, .output = &index}, LW_BUILT_IN_ARGMAX,
                        options);
}
