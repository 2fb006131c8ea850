/* The accumulator has the output's type, unless that would lose something of the input. */
#include "algorithms/sweep/job.h"

static lw_type accumulator_for(lw_type input, lw_type output);

static bool loses(lw_type input, lw_type output) {
    return output == LW_DISCARDED || output == LW_BOOL || lw_size_of(output) < lw_size_of(input) ||
           (lw_is_integer(output) && !lw_is_integer(input));
}

/* Column by column: the output's struct if that will do, or else a zip with the names of both. */
static lw_type for_records(lw_type input, lw_type output) {
    const lw_type_info *from = lw_info(input), *to = lw_info(output);
    lw_field inputs[LW_MAX_FIELDS], outputs[LW_MAX_FIELDS];
    bool is_output = true;
    for (unsigned k = 0; k < from->field_count; k++) {
        inputs[k] = from->fields[k];
        outputs[k] = to->fields[k];
        inputs[k].type = outputs[k].type = accumulator_for(from->fields[k].type, to->fields[k].type);
        is_output &= outputs[k].type == to->fields[k].type;
    }
    if (is_output && to->kind == LW_KIND_STRUCT) return output;
    const lw_type as_input = lw_record_type(NULL, inputs, from->field_count);
    const lw_type merged = lw_merged_zip(as_input, lw_record_type(NULL, outputs, from->field_count));
    return merged ? merged : as_input;
}

static lw_type accumulator_for(lw_type input, lw_type output) {
    if (input == output || !lw_converts(input, output)) return lw_working_type(input);
    if (lw_is_record(output)) return for_records(input, output);
    return lw_working_type(loses(input, output) ? input : output);
}

/* Structs that hold 16-bit floats become zips of 32-bit ones, for arithmetic. */
static lw_type without_halves(lw_type type) {
    const lw_type_info *info = lw_info(type);
    lw_field fields[LW_MAX_FIELDS];
    bool has_halves = false, has_arrays = false;
    for (unsigned k = 0; k < info->field_count; k++) {
        fields[k] = info->fields[k];
        fields[k].type = without_halves(fields[k].type);
        has_halves |= fields[k].type != info->fields[k].type;
        has_arrays |= fields[k].bounds != NULL;
    }
    if (!has_halves) return lw_is_half(type) ? LW_F32 : type;
    if (has_arrays) return lw_bad_type("a struct with arrays cannot add or multiply its 16-bit floats in 32 bits");
    return lw_record_type(NULL, fields, info->field_count);
}

lw_type lw_choose_accumulator(lw_type input, lw_type output, lw_built_in built_in, lw_type chosen) {
    const lw_type type = chosen ? lw_working_type(chosen) : accumulator_for(input, output);
    return built_in == LW_BUILT_IN_SUM || built_in == LW_BUILT_IN_PRODUCT ? without_halves(type) : type;
}

lw_type lw_accumulator_of(lw_array input, lw_array output, lw_function function, lw_type chosen) {
    if (!lw_type_of(input) || lw_is_bad(&output.term)) return 0;
    const lw_built_in built_in = lw_is_bad(&function.term) ? LW_NOT_BUILT_IN : function.term.shape->built_in;
    return lw_choose_accumulator(lw_type_of(input), output.term.shape->type, built_in, chosen);
}
