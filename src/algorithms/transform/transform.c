/* Copy, fill, sequence, transform and for_each. */
#include "algorithms/elementwise/engine.h"
#include "core/value.h"
#include "record/record.h"

lw_status lw_copy(lw_context *ctx, lw_array input, lw_array output) {
    LW_OPERANDS(ctx, &input, &output);
    return lw_run_elementwise(ctx, &(lw_elementwise){.call = __func__, .input = &input, .output = &output});
}

lw_status lw_fill(lw_context *ctx, lw_array output, lw_value value) {
    LW_OPERANDS(ctx, &output, &value);
    return lw_run_elementwise(ctx, &(lw_elementwise){.call = __func__, .output = &output, .new_value = &value});
}

lw_status lw_transform(lw_context *ctx, lw_array input, lw_array output, lw_function function) {
    LW_OPERANDS(ctx, &input, &output, &function);
    return lw_run_elementwise(
        ctx, &(lw_elementwise){.call = __func__, .input = &input, .output = &output, .function = &function});
}

lw_status lw_for_each(lw_context *ctx, uint64_t count, lw_function function) {
    LW_OPERANDS(ctx, &count, &function);
    const lw_array indices = lw_indices(count);
    return lw_run_elementwise(
        ctx, &(lw_elementwise){.call = __func__, .input = &indices, .input_name = "count", .function = &function});
}

/* Integers count in 64 bits and wrap when stored, so an unsigned sequence may step down. Floats count in f64. */
static lw_status sequence_view(lw_array output, lw_value start, lw_value step, lw_array *view) {
    LW_TRY(lw_check_term("output", &output.term));
    const lw_type type = output.term.shape->type;
    if (lw_is_record(type)) return lw_refuse("output: its items are %s, not numbers", lw_info(type)->name);
    const bool is_integer = lw_is_integer(type), is_u64_step = step.term.shape && step.term.shape->type == LW_U64;
    start.term = lw_convert_value(&start.term, is_integer ? type : LW_F64);
    step.term = lw_convert_value(&step.term, !is_integer ? LW_F64 : is_u64_step ? LW_U64 : LW_I64);
    LW_TRY(lw_check_term("start", &start.term));
    LW_TRY(lw_check_term("step", &step.term));
    /* Few CPUs have vectors that convert 64-bit integers to floats. */
    const char *code = !is_integer && lw_count(output) <= INT32_MAX
                           ? "start + (lw_i32)i * step"
                           : "(lw_result)start + (lw_result)i * (lw_result)step";
    const lw_function term = LW_FN(code, LW_AS(start, start), LW_AS(step, step));
    *view = LW_MAP(is_integer ? LW_U64 : LW_F64, lw_indices(lw_count(output)), term);
    return LW_OK;
}

lw_status lw_sequence(lw_context *ctx, lw_array output, lw_value start, lw_value step) {
    LW_OPERANDS(ctx, &output, &start, &step);
    lw_array view;
    LW_TRY(lw_within(__func__, sequence_view(output, start, step, &view)));
    return lw_run_elementwise(ctx, &(lw_elementwise){.call = __func__, .input = &view, .output = &output});
}
