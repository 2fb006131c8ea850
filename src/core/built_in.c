#include "core/built_in.h"

#include "core/value.h"
#include <float.h>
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
lw_function lw_default_predicate(void) { return LW_FN("x != 0"); }

lw_function lw_sum(void) { return lw_built_in_function(LW_BUILT_IN_SUM); }
lw_function lw_product(void) { return lw_built_in_function(LW_BUILT_IN_PRODUCT); }
lw_function lw_minimum(void) { return lw_built_in_function(LW_BUILT_IN_MIN); }
lw_function lw_maximum(void) { return lw_built_in_function(LW_BUILT_IN_MAX); }
lw_function lw_bit_and(void) { return lw_built_in_function(LW_BUILT_IN_AND); }
lw_function lw_bit_or(void) { return lw_built_in_function(LW_BUILT_IN_OR); }
lw_function lw_bit_xor(void) { return lw_built_in_function(LW_BUILT_IN_XOR); }
lw_function lw_difference(void) { return lw_built_in_function(LW_BUILT_IN_DIFFERENCE); }

/* The least or greatest number of a type that survives being stored as another. */
static lw_value extreme(bool is_greatest, lw_type type, lw_type stored) {
    const lw_type integer = lw_is_integer(stored) ? stored : type;
    if (!lw_is_integer(integer)) return LW_VALUE(is_greatest ? INFINITY : -INFINITY);
    uint64_t greatest = lw_greatest_of(integer);
    int64_t least = lw_least_of(integer);
    if (!lw_is_integer(type)) greatest &= ~(greatest >> (type == LW_F64 ? DBL_MANT_DIG : FLT_MANT_DIG));
    if (lw_is_integer(type) && lw_greatest_of(type) < greatest) greatest = lw_greatest_of(type);
    if (lw_is_integer(type) && lw_least_of(type) > least) least = lw_least_of(type);
    return is_greatest ? LW_VALUE(greatest) : LW_VALUE(least);
}

static lw_value scalar_identity(lw_built_in built_in, lw_type type, lw_type stored) {
    if (built_in == LW_BUILT_IN_AND) return lw_least_of(type) ? LW_VALUE(-1) : LW_VALUE(lw_greatest_of(type));
    if (built_in == LW_BUILT_IN_PRODUCT) return LW_VALUE(1);
    return extreme(built_in == LW_BUILT_IN_MIN, type, lw_is_half(type) ? type : stored);
}

/* Returns false if it has set `flaw`, or else if the operator does not suit the type. */
static bool write_identity(lw_built_in built_in, lw_type type, lw_type stored, char *item, lw_term *flaw) {
    const lw_type_info *info = lw_info(type);
    for (uint32_t f = 0; f < info->field_count; f++) {
        const lw_field *field = &info->fields[f];
        const lw_type stored_field = lw_is_record(stored) ? lw_info(stored)->fields[f].type : field->type;
        for (uint32_t k = 0; k < field->length; k++)
            if (!write_identity(built_in, field->type, stored_field, item + field->offset + k * lw_size_of(field->type),
                                flaw))
                return false;
    }
    if (info->kind == LW_KIND_FLOAT && built_in >= LW_BUILT_IN_AND) return false;
    if (info->field_count || built_in == LW_BUILT_IN_SUM || built_in > LW_BUILT_IN_AND) return true;
    const lw_value number = scalar_identity(built_in, type, stored);
    const lw_term converted = lw_convert_value(&number.term, type);
    if (lw_is_bad(&converted)) *flaw = converted;
    memcpy(item, converted.words, info->size);
    return !flaw->shape;
}

lw_term lw_identity_of(lw_built_in built_in, lw_type type, lw_type stored) {
    char item[sizeof(uint64_t) * LW_TERM_WORDS] = {0};
    lw_term flaw = {0};
    if (write_identity(built_in, type, stored, item, &flaw))
        return lw_leaf_term(LW_SHAPE_VALUE, type, 0, item, lw_size_of(type));
    if (flaw.shape) return flaw;
    return lw_bad_term("operators on bits need integers, but the accumulator is %s", lw_info(type)->name);
}
