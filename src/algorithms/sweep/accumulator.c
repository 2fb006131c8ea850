/* The accumulator has the output's type, unless that would lose something of the input. */
#include "algorithms/sweep/job.h"

static bool loses(lw_type input, lw_type output) {
    return output == LW_DISCARDED || output == LW_BOOL || lw_size_of(output) < lw_size_of(input) ||
           (lw_is_integer(output) && !lw_is_integer(input));
}

/* Column by column. The operator may use the input's names or the output's. */
static lw_type for_records(lw_type input, lw_type output) {
    const lw_type_info *from = lw_info(input), *to = lw_info(output);
    lw_field inputs[LW_MAX_FIELDS], outputs[LW_MAX_FIELDS];
    bool is_output = true;
    for (unsigned k = 0; k < from->field_count; k++) {
        inputs[k] = from->fields[k];
        outputs[k] = to->fields[k];
        inputs[k].type = outputs[k].type = lw_accumulator_for(from->fields[k].type, to->fields[k].type);
        is_output &= outputs[k].type == to->fields[k].type;
    }
    if (is_output && to->kind == LW_KIND_STRUCT) return output;
    const lw_type as_input = lw_record_type(NULL, inputs, from->field_count);
    const lw_type merged = lw_merged_zip(as_input, lw_record_type(NULL, outputs, from->field_count));
    return merged ? merged : as_input;
}

lw_type lw_accumulator_for(lw_type input, lw_type output) {
    if (input == output || !lw_converts(input, output)) return lw_working_type(input);
    if (lw_is_record(output)) return for_records(input, output);
    return lw_working_type(loses(input, output) ? input : output);
}
