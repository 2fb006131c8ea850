#include "core/built_in.h"

#include "core/value.h"
#include <math.h>
#include <string.h>

#define OPERATOR(name, text) \
    [LW_BUILT_IN_##name] = {.kind = LW_SHAPE_FUNCTION, .node_count = 1, .built_in = LW_BUILT_IN_##name, .code = (text)}
static const lw_shape shapes[LW_BUILT_INS] = {OPERATOR(SUM, "a + b"),        OPERATOR(PRODUCT, "a * b"),
                                              OPERATOR(MIN, "min(a, b)"),    OPERATOR(MAX, "max(a, b)"),
                                              OPERATOR(AND, "a & b"),        OPERATOR(OR, "a | b"),
                                              OPERATOR(XOR, "a ^ b"),        OPERATOR(ARGMIN, "min(a, b)"),
                                              OPERATOR(ARGMAX, "max(a, b)"), OPERATOR(DIFFERENCE, "b - a")};

lw_function lw_built_in_function(lw_built_in built_in) { return (lw_function){{.shape = &shapes[built_in]}}; }

lw_function lw_sum(void) { return lw_built_in_function(LW_BUILT_IN_SUM); }
lw_function lw_product(void) { return lw_built_in_function(LW_BUILT_IN_PRODUCT); }
lw_function lw_minimum(void) { return lw_built_in_function(LW_BUILT_IN_MIN); }
lw_function lw_maximum(void) { return lw_built_in_function(LW_BUILT_IN_MAX); }
lw_function lw_bit_and(void) { return lw_built_in_function(LW_BUILT_IN_AND); }
lw_function lw_bit_or(void) { return lw_built_in_function(LW_BUILT_IN_OR); }
lw_function lw_bit_xor(void) { return lw_built_in_function(LW_BUILT_IN_XOR); }
lw_function lw_difference(void) { return lw_built_in_function(LW_BUILT_IN_DIFFERENCE); }

static uint64_t integer_identity(lw_built_in built_in, lw_type type) {
    const uint64_t greatest = lw_greatest_of(type), least = lw_info(type)->kind == LW_KIND_SIGNED ? ~greatest : 0;
    switch (built_in) {
    case LW_BUILT_IN_PRODUCT: return 1;
    case LW_BUILT_IN_MIN: return greatest;
    case LW_BUILT_IN_MAX: return least;
    case LW_BUILT_IN_AND: return greatest | least;
    default: return 0;
    }
}

static bool write_identity(lw_built_in built_in, lw_type type, char *item) {
    const lw_type_info *info = lw_info(type);
    for (const lw_field *field = info->fields; field && field < info->fields + info->field_count; field++)
        for (uint32_t k = 0; k < field->length; k++)
            if (!write_identity(built_in, field->type, item + field->offset + k * lw_size_of(field->type)))
                return false;
    if (lw_is_integer(type)) memcpy(item, &(uint64_t){integer_identity(built_in, type)}, info->size);
    if (info->kind != LW_KIND_FLOAT || built_in == LW_BUILT_IN_SUM) return true;
    if (built_in >= LW_BUILT_IN_AND) return false;
    const lw_value number = LW_VALUE(built_in == LW_BUILT_IN_PRODUCT ? 1
                                     : built_in == LW_BUILT_IN_MIN   ? INFINITY
                                                                     : -INFINITY);
    const lw_term converted = lw_convert_value(&number.term, type);
    memcpy(item, converted.words, info->size);
    return true;
}

lw_term lw_identity_of(lw_built_in built_in, lw_type type) {
    char item[sizeof(uint64_t) * LW_TERM_WORDS] = {0};
    if (!write_identity(built_in, type, item)) return lw_bad_term("operators on bits need integers, not floats");
    return lw_leaf_term(LW_SHAPE_VALUE, type, 0, item, lw_size_of(type));
}
