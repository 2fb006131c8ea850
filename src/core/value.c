#include "core/value.h"

#include "core/intern.h"
#include "core/text.h"
#include <stdio.h>

#define BAD(...) ((lw_value){.term = lw_bad_term(__VA_ARGS__)})

lw_value lw_value_of(lw_type type, const void *item, size_t size) {
    const lw_type_info *info = lw_info(type);
    if (info->kind == LW_KIND_BAD) return BAD("%s", info->name);
    if (!item) return BAD("its pointer is NULL");
    if (size != info->size) return BAD("it has %zu bytes, but %s has %u", size, info->name, info->size);
    return (lw_value){.term = lw_leaf_term(LW_SHAPE_VALUE, type, 0, item, size)};
}

lw_value lw_array_value(lw_array array) { return (lw_value){.term = array.term}; }

lw_value lw_named(const char *name, lw_value value) {
    /* An unset value would otherwise end its list early. */
    if (!value.term.shape) value.term = lw_bad_term("%.64s was never set", name ? name : "a value");
    value.name = name;
    return value;
}

lw_value lw_spelled(const char *spelling, lw_value value) {
    return lw_named(value.name && !lw_is_name(spelling) ? value.name : spelling, value);
}

const lw_term *lw_first_bad(const lw_value *list) {
    for (; list && list->term.shape; list++)
        if (lw_is_bad(&list->term)) return &list->term;
    return NULL;
}

lw_type lw_zip_type_of(const lw_value *list) {
    lw_field fields[LW_MAX_FIELDS];
    unsigned count = 0;
    for (; list[count].term.shape; count++) {
        if (count == LW_MAX_FIELDS) return lw_bad_type("an item may have at most 64 fields");
        const char *given = list[count].name;
        if (lw_starts_with_long_name(given) && !given[lw_identifier_length(given)]) return lw_bad_type(LW_NAME_LIMIT);
        const bool looks_numbered = given && given[0] == '_' && lw_is_digit(given[1]);
        bool is_named = lw_is_name(given) && !looks_numbered;
        for (unsigned k = 0; k < count && is_named; k++) is_named = strcmp(fields[k].name, given) != 0;
        char numbered[16];
        if (!is_named) snprintf(numbered, sizeof numbered, "_%u", count);
        const char *name = lw_intern_text(is_named ? given : numbered);
        if (!name) return LW_UNMADE;
        fields[count] = (lw_field){.name = name, .type = list[count].term.shape->type, .length = 1};
    }
    return lw_record_type(NULL, fields, count);
}

lw_value lw_item(const lw_value *fields) {
    if (!fields || !fields->term.shape) return BAD("an item needs a field");
    if (lw_first_bad(fields)) return (lw_value){.term = *lw_first_bad(fields)};
    const lw_type type = lw_zip_type_of(fields);
    const lw_type_info *info = lw_info(type);
    char bytes[LW_MAX_ITEM_SIZE] = {0};
    for (unsigned k = 0; k < info->field_count; k++) {
        if (fields[k].term.shape->kind != LW_SHAPE_VALUE) return BAD("field %u of an item is an array", k);
        memcpy(bytes + info->fields[k].offset, fields[k].term.words, lw_size_of(info->fields[k].type));
    }
    return lw_value_of(type, bytes, info->size);
}

/* long double holds every scalar exactly, so each conversion rounds once. */
_Static_assert(__LDBL_MANT_DIG__ >= 64, "long double must hold a 64-bit integer");

typedef union {
    lw_u64 bits;
    lw_f16 f16;
    lw_bf16 bf16;
    lw_f32 f32;
    lw_f64 f64;
} scalar;

static long double read_number(const void *item, lw_type type) {
    const lw_type_info *info = lw_info(type);
    const unsigned unused_bits = 64 - 8 * info->size;
    scalar value = {0};
    memcpy(&value, item, info->size);
    switch (type) {
    case LW_F16: return lw_f16_to_f32(value.f16);
    case LW_BF16: return lw_bf16_to_f32(value.bf16);
    case LW_F32: return value.f32;
    case LW_F64: return value.f64;
    default: break;
    }
    if (info->kind == LW_KIND_UNSIGNED) return (long double)value.bits;
    return (long double)((lw_i64)(value.bits << unused_bits) >> unused_bits);
}

long double lw_number_of(const lw_term *scalar_value) {
    return read_number(scalar_value->words, scalar_value->shape->type);
}

static bool holds(lw_type type, long double number) {
    const bool is_signed = lw_info(type)->kind == LW_KIND_SIGNED;
    const lw_u64 greatest = lw_greatest_of(type);
    if (number < 0) return is_signed && -number - 1 <= greatest && (long double)(lw_i64)number == number;
    return number <= greatest && (long double)(lw_u64)number == number;
}

static lw_f32 odd_f32(long double number, lw_type from) {
    if (!lw_is_integer(from)) return lw_f64_to_odd_f32((lw_f64)number);
    return number < 0 ? lw_i64_to_odd_f32((lw_i64)number) : lw_u64_to_odd_f32((lw_u64)number);
}

static bool convert_scalar(const char *item, lw_type from, char *result, lw_type to, lw_term *flaw) {
    const long double number = read_number(item, from);
    scalar value = {0};
    switch (to) {
    case LW_F16: value.f16 = lw_f32_to_f16(odd_f32(number, from)); break;
    case LW_BF16: value.bf16 = lw_f32_to_bf16(odd_f32(number, from)); break;
    case LW_F32: value.f32 = (lw_f32)number; break;
    case LW_F64: value.f64 = (lw_f64)number; break;
    default:
        if (!holds(to, number)) {
            *flaw = lw_bad_term("%s cannot hold %.*Lg", lw_info(to)->name, lw_is_integer(from) ? 20 : 15, number);
            return false;
        }
        value.bits = number < 0 ? (lw_u64)(lw_i64)number : (lw_u64)number;
    }
    memcpy(result, &value, lw_size_of(to));
    return true;
}

static bool convert(const char *item, lw_type from, char *result, lw_type to, lw_term *flaw) {
    if (from == to) memcpy(result, item, lw_size_of(to));
    if (from == to || to == LW_DISCARDED) return true;
    if (!lw_is_record(to)) return convert_scalar(item, from, result, to, flaw);
    for (unsigned k = 0; k < lw_info(to)->field_count; k++) {
        const lw_field *source = &lw_info(from)->fields[k], *target = &lw_info(to)->fields[k];
        if (!convert(item + source->offset, source->type, result + target->offset, target->type, flaw)) return false;
    }
    return true;
}

lw_term lw_convert_value(const lw_term *value, lw_type type) {
    if (lw_is_bad(value)) return *value;
    if (value->shape->kind != LW_SHAPE_VALUE) return lw_bad_term("it is an array, not a single value");
    const lw_type from = value->shape->type;
    if (from == type) return *value;
    if (!lw_converts(from, type))
        return lw_bad_term("%s does not convert to %s", lw_info(from)->name, lw_info(type)->name);
    char bytes[LW_MAX_ITEM_SIZE];
    memset(bytes, 0, lw_size_of(type));
    lw_term flaw;
    if (!convert((const char *)value->words, from, bytes, type, &flaw)) return flaw;
    return lw_leaf_term(LW_SHAPE_VALUE, type, 0, bytes, lw_size_of(type));
}
