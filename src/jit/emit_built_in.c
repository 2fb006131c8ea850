/* The built-in operators, equality and order, for any type. */
#include "jit/emit.h"

#include "core/tuning.h"

/* Item k of a field of `a` or `b`, within a loop that begin_field opens. */
static lw_name field_of(const char *operand, const lw_field *field) {
    lw_name text;
    if (field->bounds)
        snprintf(text.text, sizeof text.text, "((lw_field *)%s.%s)[k]", operand, field->name);
    else
        snprintf(text.text, sizeof text.text, "%s.%s", operand, field->name);
    return text;
}

static void begin_field(lw_program *program, const lw_field *field) {
    lw_emit(program, "LW_UNROLL for (int k = 0; k < %u; k++) { typedef %s lw_field; ", field->length,
            lw_emit_type(program, field->type).text);
}

lw_name lw_emit_matcher(lw_program *program, lw_type type) {
    const lw_type_info *info = lw_info(type);
    const lw_name type_name = lw_emit_type(program, type);
    lw_name fields[LW_MAX_FIELDS];
    for (unsigned k = 0; k < info->field_count; k++) fields[k] = lw_emit_matcher(program, info->fields[k].type);

    const lw_name name = lw_new_name(program, "match");
    lw_emit(program, "LW_DEVICE lw_bool %s(%s a, %s b) {\n", name.text, type_name.text, type_name.text);
    if (!lw_is_record(type)) {
        lw_emit(program, "return %s(%s(a), %s(b));\n}\n", lw_is_integer(type) ? "LW_INTEGERS_MATCH" : "LW_FLOATS_MATCH",
                lw_widener(type), lw_widener(type));
        return name;
    }
    lw_emit(program, "lw_bool same = true;\n");
    for (unsigned k = 0; k < info->field_count; k++) {
        const lw_name a = field_of("a", &info->fields[k]), b = field_of("b", &info->fields[k]);
        begin_field(program, &info->fields[k]);
        lw_emit(program, "same &= %s(%s, %s); }\n", fields[k].text, a.text, b.text);
    }
    lw_emit(program, "return same;\n}\n");
    return name;
}

static bool fits_f32(lw_type type) { return lw_size_of(type) <= (lw_is_integer(type) ? 2U : 4U); }

/* What two scalars are compared as. */
static lw_type common_type(lw_type first, lw_type second) {
    if (first == second) return lw_working_type(first);
    if (lw_is_integer(first) && lw_is_integer(second)) return first == LW_U64 || second == LW_U64 ? LW_U64 : LW_I64;
    return fits_f32(first) && fits_f32(second) ? LW_F32 : LW_F64;
}

/* Says whether a is less than b, where the common type cannot tell: for a negative integer beside a u64, and for an
 * integer that rounds to the float beside it. */
static void emit_exceptions(lw_program *program, lw_type first, lw_type second) {
    const lw_type common = common_type(first, second), integer = lw_is_integer(first) ? first : second;
    if (common == LW_U64 && lw_info(first)->kind == LW_KIND_SIGNED) lw_emit(program, "if (a < 0) return true;\n");
    if (common == LW_U64 && lw_info(second)->kind == LW_KIND_SIGNED) lw_emit(program, "if (b < 0) return false;\n");
    if (common != LW_F64 || (integer != LW_I64 && integer != LW_U64)) return;
    const char *name = lw_info(integer)->c_name, *limit = integer == LW_I64 ? "0x1p63" : "0x1p64";
    lw_emit(program, "const lw_f64 tie = (lw_f64)%s(a);\nif (tie == (lw_f64)%s(b)) ", lw_widener(first),
            lw_widener(second));
    lw_emit(program, integer == first ? "return tie == %s || a < (%s)tie;\n" : "return tie != %s && (%s)tie < b;\n",
            limit, name);
}

/* Only a maximum has two types. */
static void emit_scalar_contest(lw_program *program, lw_type first, lw_type second, bool is_minimum) {
    const char *number = lw_info(common_type(first, second))->c_name;
    emit_exceptions(program, first, second);
    lw_emit(program, "return LW_BEATS((%s)%s(a), %s, (%s)%s(b));\n}\n", number, lw_widener(first),
            is_minimum ? "<=" : ">=", number, lw_widener(second));
}

/* lw_bool NAME(first a, second b): whether b is strictly the better minimum or maximum. A NaN is the best of all. An
 * eager one compares every field, where a branch would be mispredicted. */
static lw_name emit_contest(lw_program *program, lw_type first, lw_type second, bool is_minimum, bool is_eager) {
    const lw_type_info *left = lw_info(first), *right = lw_info(second);
    const lw_name first_name = lw_emit_type(program, first), second_name = lw_emit_type(program, second);
    lw_name wins[LW_MAX_FIELDS], loses[LW_MAX_FIELDS];
    for (unsigned k = 0; k < left->field_count; k++) {
        const lw_type a = left->fields[k].type, b = right->fields[k].type;
        wins[k] = emit_contest(program, a, b, is_minimum, is_eager);
        loses[k] = a == b ? wins[k] : emit_contest(program, b, a, is_minimum, is_eager);
    }

    const lw_name name = lw_new_name(program, "beats");
    lw_emit(program, "LW_DEVICE lw_bool %s(%s a, %s b) {\n", name.text, first_name.text, second_name.text);
    if (lw_is_record(first)) lw_emit(program, "lw_bool wins = false, is_open = true;\n");
    for (unsigned k = 0; k < left->field_count; k++) {
        const lw_name a = field_of("a", &left->fields[k]), b = field_of("b", &right->fields[k]);
        begin_field(program, &left->fields[k]);
        lw_emit(program,
                is_eager ? "wins |= is_open & %s(%s, %s); is_open &= !%s(%s, %s); }\n"
                         : "if (%s(%s, %s)) return true; if (%s(%s, %s)) return false; }\n",
                wins[k].text, a.text, b.text, loses[k].text, b.text, a.text);
    }
    if (lw_is_record(first))
        lw_emit(program, "return wins;\n}\n");
    else
        emit_scalar_contest(program, first, second, is_minimum);
    return name;
}

lw_name lw_emit_order(lw_program *program, lw_node less, lw_type first, lw_type second) {
    const lw_name first_name = lw_emit_type(program, first), second_name = lw_emit_type(program, second);
    const lw_name test = less.shape
                             ? lw_emit_operator(program, "less", less, first, LW_BOOL)
                             : emit_contest(program, first, second, false, lw_size_of(first) <= LW_MAX_EAGER_KEY_BYTES);
    const lw_name name = lw_new_name(program, "less");
    lw_emit(program, "LW_DEVICE lw_bool %s(lw_env *env, %s a, %s b) { return %s(%sa, b); }\n", name.text,
            first_name.text, second_name.text, test.text, less.shape ? "env, " : "");
    return name;
}

static lw_name begin_operator(lw_program *program, lw_type type) {
    const lw_name item = lw_emit_type(program, type), name = lw_new_name(program, "operator");
    lw_emit(program, "LW_DEVICE %s %s(lw_env *env, %s a, %s b) {\n", item.text, name.text, item.text, item.text);
    return name;
}

static lw_name emit_choice(lw_program *program, lw_type type, bool is_minimum, bool is_by_first_field) {
    const lw_field *first = lw_info(type)->fields;
    const lw_type compared = is_by_first_field ? first->type : type;
    const lw_name beats = emit_contest(program, compared, compared, is_minimum, false);
    const lw_name name = begin_operator(program, type);
    if (is_by_first_field)
        lw_emit(program, "if (%s(a.%s, b.%s)) a = b;\nreturn a;\n}\n", beats.text, first->name, first->name);
    else
        lw_emit(program, "return %s(a, b) ? b : a;\n}\n", beats.text);
    return name;
}

static lw_name emit_arithmetic(lw_program *program, const char *code, lw_type type) {
    const lw_type_info *info = lw_info(type);
    /* Unsigned integers wrap. */
    const lw_type working = !lw_is_integer(type) ? lw_working_type(type) : info->size > 4 ? LW_U64 : LW_U32;
    lw_name parts[LW_MAX_FIELDS];
    for (unsigned k = 0; k < info->field_count; k++) parts[k] = emit_arithmetic(program, code, info->fields[k].type);
    if (!lw_is_record(type)) parts[0] = lw_emit_converter(program, working, type);

    const lw_name name = begin_operator(program, type);
    for (unsigned k = 0; k < info->field_count; k++) {
        const lw_name a = field_of("a", &info->fields[k]), b = field_of("b", &info->fields[k]);
        begin_field(program, &info->fields[k]);
        lw_emit(program, "%s = %s(env, %s, %s); }\n", a.text, parts[k].text, a.text, b.text);
    }
    if (lw_is_record(type)) {
        lw_emit(program, "return a;\n}\n");
    } else {
        const char *number = lw_info(working)->c_name, *widener = lw_widener(type);
        lw_emit(program, "const %s left = (%s)%s(a), right = (%s)%s(b);\n", number, number, widener, number, widener);
        lw_emit(program, "{ const %s a = left, b = right; return %s(%s); }\n}\n", number, parts[0].text, code);
    }
    return name;
}

lw_name lw_emit_built_in(lw_program *program, lw_built_in built_in, lw_type operand) {
    switch (built_in) {
    case LW_BUILT_IN_MIN: return emit_choice(program, operand, true, false);
    case LW_BUILT_IN_MAX: return emit_choice(program, operand, false, false);
    case LW_BUILT_IN_ARGMIN: return emit_choice(program, operand, true, true);
    case LW_BUILT_IN_ARGMAX: return emit_choice(program, operand, false, true);
    default: return emit_arithmetic(program, lw_built_in_function(built_in).term.shape->code, operand);
    }
}
