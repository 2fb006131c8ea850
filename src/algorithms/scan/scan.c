/* The scans, and adjacent difference. */
#include "algorithms/sweep/sweep.h"
#include "record/record.h"

static lw_status scan(lw_context *ctx, const char *call, uint8_t kind, const lw_array *input, const lw_array *output,
                      const lw_function *function, const lw_scan_options *options) {
    static const lw_scan_options defaults;
    if (!options) options = &defaults;
    return lw_run_sweep(ctx, &(lw_sweep){.call = call,
                                         .keys_name = "keys",
                                         .output_name = "output",
                                         .kind = kind,
                                         .is_reversed = options->reverse,
                                         .input = input,
                                         .output = output,
                                         .keys = LW_GIVEN(options->keys),
                                         .segments = LW_GIVEN(options->segments),
                                         .row_length = options->row_length,
                                         .function = function,
                                         .equal = LW_GIVEN(options->equal),
                                         .init = LW_GIVEN(options->init),
                                         .accumulator = options->accumulator});
}

lw_status lw_inclusive_scan(lw_context *ctx, lw_array input, lw_array output, lw_function function,
                            const lw_scan_options *options) {
    LW_OPERANDS(ctx, &input, &output, &function, options);
    return scan(ctx, __func__, LW_INCLUSIVE, &input, &output, &function, options);
}

lw_status lw_exclusive_scan(lw_context *ctx, lw_array input, lw_array output, lw_function function,
                            const lw_scan_options *options) {
    LW_OPERANDS(ctx, &input, &output, &function, options);
    return scan(ctx, __func__, LW_EXCLUSIVE, &input, &output, &function, options);
}

lw_status lw_adjacent_difference(lw_context *ctx, lw_array input, lw_array output, lw_function function,
                                 const lw_scan_options *options) {
    LW_OPERANDS(ctx, &input, &output, &function, options);
    return scan(ctx, __func__, LW_NEIGHBOURS, &input, &output, &function, options);
}
