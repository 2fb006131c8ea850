/* The user's functions: their text in a C function that sees nothing but its parameters. */
#include "jit/emit.h"

#include "core/text.h"

static lw_name parameter_type(lw_program *program, const lw_shape *shape, bool is_writable) {
    const lw_name item = lw_emit_type(program, shape->type);
    if (shape->kind == LW_SHAPE_VALUE || shape->kind == LW_SHAPE_CONSTANT) return item;
    lw_name pointer;
    snprintf(pointer.text, sizeof pointer.text, "%s%s %.76s *",
             is_writable && shape->kind != LW_SHAPE_CONST_HOST ? "" : "const ",
             shape->kind == LW_SHAPE_SHARED ? "LW_LOCAL" : "LW_GLOBAL", item.text);
    return pointer;
}

/* Copied whole, a zip's item would stay one wide number, which GCC then takes apart and joins at every step. */
static void unpack_columns(lw_program *program, const char *type, lw_node node) {
    const lw_type_info *info = lw_info(node.shape->type);
    lw_emit(program, "%s item;", type);
    for (const lw_field *column = info->fields; column < info->fields + info->field_count; column++)
        lw_emit(program, " lw_unpack_at(&item.%s, sizeof item.%s, env, %u, %u);", column->name, column->name, node.word,
                (unsigned)column->offset);
    lw_emit(program, " return item;");
}

lw_name lw_emit_unpacker(lw_program *program, lw_node node, bool is_writable) {
    const lw_name type = parameter_type(program, node.shape, is_writable), name = lw_new_name(program, "unpack");
    lw_emit(program, "LW_DEVICE %s %s(const lw_env *env) { ", type.text, name.text);
    if (lw_is_memory(node.shape))
        lw_emit(program, "return (%s)lw_memory(env, %u);", type.text, node.word);
    else if (node.shape->kind == LW_SHAPE_SHARED)
        lw_emit(program, "return (%s)lw_shared_memory(env, %u);", type.text, node.word);
    else if (lw_info(node.shape->type)->kind == LW_KIND_ZIP)
        unpack_columns(program, type.text, node);
    else
        lw_emit(program, "%s item; lw_unpack(&item, sizeof item, env, %u); return item;", type.text, node.word);
    lw_emit(program, " }\n");
    return name;
}

/* Whether the first thing after space and comments is a brace. */
static bool is_body(const char *code) {
    for (;;) {
        code = lw_skip_space(code);
        if (lw_starts_with(code, "//"))
            code += strcspn(code, "\n");
        else if (lw_starts_with(code, "/*") && strstr(code + 2, "*/"))
            code = strstr(code + 2, "*/") + 2;
        else
            return *code == '{';
    }
}

typedef struct {
    lw_name type, unpacker, converter;
    lw_type working_type;
} capture;

static capture prepare_capture(lw_program *program, lw_node node, bool is_writable) {
    const lw_type type = node.shape->type, working = lw_is_memory(node.shape) ? type : lw_working_type(type);
    capture prepared = {.working_type = working};
    prepared.unpacker = lw_emit_unpacker(program, node, is_writable);
    prepared.converter = lw_emit_converter(program, type, working);
    prepared.type =
        lw_is_memory(node.shape) ? parameter_type(program, node.shape, is_writable) : lw_emit_type(program, working);
    return prepared;
}

/* An operator has the operands `a` and `b`, and any other function `x` and `i`. */
static void emit_parameters(lw_program *program, bool is_operator, lw_name item) {
    lw_emit(program, is_operator ? "%s a, %s b" : "%s x, %s i", item.text, is_operator ? item.text : "lw_i64");
}

static lw_name emit_text(lw_program *program, const char *label, const lw_shape *function, const capture *captures,
                         bool is_operator, lw_type x, lw_type result, lw_type returned) {
    const lw_name x_name = lw_emit_type(program, x), result_name = lw_emit_type(program, result);
    const lw_name returned_name = lw_emit_type(program, returned), name = lw_new_name(program, "text");
    lw_begin_user_text(program, label, function->code);
    lw_emit(program, "LW_DEVICE %s %s(", returned_name.text, name.text);
    emit_parameters(program, is_operator, x_name);
    for (unsigned k = 0; k < function->child_count; k++)
        lw_emit(program, ", %s %s", captures[k].type.text, function->children[k].name);
    lw_emit(program, ") { LW_HIDE_THREADS; typedef %s lw_result; ", result_name.text);
    lw_emit_struct_names(program, x, function);
    lw_emit_struct_names(program, result, function);
    for (unsigned k = 0; k < function->child_count; k++)
        lw_emit_struct_names(program, captures[k].working_type, function);
    const bool is_expression = !is_body(function->code);
    const bool is_used = result && result != LW_DISCARDED;
    if (is_expression) lw_emit(program, is_used ? "return (" : "(void)(");
    lw_emit_user_text(program);
    lw_emit(program, !is_expression ? "}\n" : result == LW_DISCARDED ? "); return 0; }\n" : "); }\n");
    lw_end_user_text(program);
    return name;
}

static lw_name emit_function(lw_program *program, const char *label, lw_node function, bool is_operator, lw_type item,
                             lw_type result) {
    lw_type x = lw_working_type(item), working = lw_working_type(result);
    /* A discarded result has no type of its own; a body that gets a struct or zip most likely returns one. */
    if (result == LW_DISCARDED && lw_is_record(x) && is_body(function.shape->code)) working = x;
    /* Zips match by position, so a body may return x where the columns only have other names. */
    const lw_type merged = lw_is_record(working) ? lw_merged_zip(x, working) : 0;
    if (merged) x = working = merged;
    /* A double on its way to 16 bits must not be rounded to a float first. For a float, compilers drop the detour. */
    const lw_type returned = lw_is_half(result) && program->device->info.has_f64 ? LW_F64 : working;

    capture captures[LW_MAX_CHILDREN];
    const unsigned count = function.shape->child_count;
    for (unsigned k = 0; k < count; k++) captures[k] = prepare_capture(program, lw_child_of(function, k), !result);
    const lw_name text = emit_text(program, label, function.shape, captures, is_operator, x, working, returned);
    const lw_name to_x = lw_emit_converter(program, item, x), to_result = lw_emit_converter(program, returned, result);
    const lw_name item_name = lw_emit_type(program, item), result_name = lw_emit_type(program, result);

    const lw_name name = lw_new_name(program, "function");
    lw_emit(program, "LW_DEVICE %s %s(lw_env *env, ", result_name.text, name.text);
    emit_parameters(program, is_operator, item_name);
    lw_emit(program, ") { %s%s(%s(", result ? "return " : "", to_result.text, text.text);
    if (is_operator)
        lw_emit(program, "%s(a), %s(b)", to_x.text, to_x.text);
    else
        lw_emit(program, "%s(x), i", to_x.text);
    for (unsigned k = 0; k < count; k++)
        lw_emit(program, ", %s(%s(env))", captures[k].converter.text, captures[k].unpacker.text);
    lw_emit(program, ")); }\n");
    return name;
}

lw_name lw_emit_function(lw_program *program, const char *label, lw_node function, lw_type item, lw_type result) {
    if (function.shape->built_in) program->status = lw_refuse("%s: a built-in operator takes a and b, not x", label);
    return emit_function(program, label, function, false, item, result);
}

lw_name lw_emit_operator(lw_program *program, const char *label, lw_node function, lw_type operand, lw_type result) {
    if (function.shape->built_in) return lw_emit_built_in(program, function.shape->built_in, operand);
    return emit_function(program, label, function, true, operand, result);
}
