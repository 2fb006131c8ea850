/* The calls whose results are counted on the device: select, partition, unique, and those on runs of equal keys. */
#include "algorithms/sweep/sweep.h"
#include "core/type.h"
#include "record/record.h"

static lw_status run_selection(lw_context *ctx, lw_sweep request, const lw_array *stencil,
                               const lw_function *predicate) {
    request.keys_name = "stencil";
    request.output_name = "output";
    request.side_name = "rest";
    request.kind = LW_SELECTION;
    request.keys = stencil;
    request.predicate = predicate;
    return lw_run_sweep(ctx, &request);
}

lw_status lw_select(lw_context *ctx, lw_array input, lw_array output, lw_array count, lw_function predicate,
                    const lw_select_options *options) {
    LW_OPERANDS(ctx, &input, &output, &count, &predicate, options);
    const lw_sweep request = {.call = __func__,
                              .input = &input,
                              .output = &output,
                              .side = options ? LW_GIVEN(options->rest) : NULL,
                              .count = &count};
    return run_selection(ctx, request, options ? LW_GIVEN(options->stencil) : NULL, &predicate);
}

lw_status lw_partition(lw_context *ctx, lw_array input, lw_array output, lw_array count, lw_function predicate,
                       const lw_partition_options *options) {
    LW_OPERANDS(ctx, &input, &output, &count, &predicate, options);
    const lw_sweep request = {
        .call = __func__, .is_partition = true, .input = &input, .output = &output, .count = &count};
    return run_selection(ctx, request, options ? LW_GIVEN(options->stencil) : NULL, &predicate);
}

lw_status lw_unique(lw_context *ctx, lw_array input, lw_array output, lw_array count,
                    const lw_unique_options *options) {
    LW_OPERANDS(ctx, &input, &output, &count, options);
    return lw_run_sweep(ctx, &(lw_sweep){.call = __func__,
                                         .keys_name = "keys",
                                         .output_name = "output",
                                         .kind = LW_SELECTION,
                                         .input = &input,
                                         .output = &output,
                                         .count = &count,
                                         .keys = options ? LW_GIVEN(options->keys) : NULL,
                                         .equal = options ? LW_GIVEN(options->equal) : NULL});
}

lw_status lw_run_length_encode(lw_context *ctx, lw_array input, lw_array values, lw_array lengths, lw_array count,
                               const lw_run_length_options *options) {
    LW_OPERANDS(ctx, &input, &values, &lengths, &count, options);
    const lw_type length = lw_counting_type(lw_count(input));
    const lw_array ones = lw_constant(length == LW_U32 ? LW_VALUE((lw_u32)1) : LW_VALUE((lw_u64)1), lw_count(input));
    const lw_function sum = LW_SUM;
    return lw_run_sweep(ctx, &(lw_sweep){.call = __func__,
                                         .keys_name = "input",
                                         .output_name = "lengths",
                                         .side_name = "values",
                                         .kind = LW_RUN_TOTALS,
                                         .counts_items = true,
                                         .input = &ones,
                                         .output = &lengths,
                                         .side = &values,
                                         .count = &count,
                                         .keys = &input,
                                         .function = &sum,
                                         .equal = options ? LW_GIVEN(options->equal) : NULL,
                                         .accumulator = length});
}

lw_status lw_reduce_by_key(lw_context *ctx, lw_array keys, lw_array input, lw_array unique_keys, lw_array output,
                           lw_array count, lw_function function, const lw_reduce_by_key_options *options) {
    LW_OPERANDS(ctx, &keys, &input, &unique_keys, &output, &count, &function, options);
    static const lw_reduce_by_key_options defaults;
    if (!options) options = &defaults;
    return lw_run_sweep(ctx, &(lw_sweep){.call = __func__,
                                         .keys_name = "keys",
                                         .output_name = "output",
                                         .side_name = "unique_keys",
                                         .kind = LW_RUN_TOTALS,
                                         .input = &input,
                                         .output = &output,
                                         .side = &unique_keys,
                                         .count = &count,
                                         .keys = &keys,
                                         .function = &function,
                                         .equal = LW_GIVEN(options->equal),
                                         .init = LW_GIVEN(options->init),
                                         .accumulator = options->accumulator});
}
