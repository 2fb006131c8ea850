/* The replace family. */
#include "algorithms/elementwise/engine.h"
#include "record/record.h"

#define IN_PLACE(data) .input = &(data), .output = &(data), .input_name = "data", .output_name = "data"
#define RUN(ctx, ...) lw_run_elementwise(ctx, &(lw_elementwise){.call = __func__, .new_value = &new_value, __VA_ARGS__})

lw_status lw_replace(lw_context *ctx, lw_array data, lw_value old_value, lw_value new_value) {
    LW_OPERANDS(ctx, &data, &old_value, &new_value);
    return RUN(ctx, IN_PLACE(data), .old_value = &old_value);
}

lw_status lw_replace_if(lw_context *ctx, lw_array data, lw_function predicate, lw_value new_value) {
    LW_OPERANDS(ctx, &data, &predicate, &new_value);
    return RUN(ctx, IN_PLACE(data), .predicate = &predicate);
}

lw_status lw_replace_if_stencil(lw_context *ctx, lw_array data, lw_array stencil, lw_function predicate,
                                lw_value new_value) {
    LW_OPERANDS(ctx, &data, &stencil, &predicate, &new_value);
    return RUN(ctx, IN_PLACE(data), .stencil = &stencil, .predicate = &predicate);
}

lw_status lw_replace_copy(lw_context *ctx, lw_array input, lw_array output, lw_value old_value, lw_value new_value) {
    LW_OPERANDS(ctx, &input, &output, &old_value, &new_value);
    return RUN(ctx, .input = &input, .output = &output, .old_value = &old_value);
}

lw_status lw_replace_copy_if(lw_context *ctx, lw_array input, lw_array output, lw_function predicate,
                             lw_value new_value) {
    LW_OPERANDS(ctx, &input, &output, &predicate, &new_value);
    return RUN(ctx, .input = &input, .output = &output, .predicate = &predicate);
}

lw_status lw_replace_copy_if_stencil(lw_context *ctx, lw_array input, lw_array stencil, lw_array output,
                                     lw_function predicate, lw_value new_value) {
    LW_OPERANDS(ctx, &input, &stencil, &output, &predicate, &new_value);
    return RUN(ctx, .input = &input, .stencil = &stencil, .output = &output, .predicate = &predicate);
}
