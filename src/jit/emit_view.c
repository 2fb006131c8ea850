/* Readers and writers of views: one small function for each node. */
#include "jit/emit.h"

#define PARAMETERS "lw_env *env, lw_i64 i, lw_row *row"

typedef struct {
    lw_program *program;
    const char *label;
    const lw_claims *claims;
} emitter;

/* Under a permutation, memory is reached directly and not through the row. */
static lw_name emit_reader(const emitter *e, lw_node node, bool is_direct);

static lw_name emit_child_reader(const emitter *e, lw_node parent, unsigned k, bool is_direct) {
    const lw_child *child = &parent.shape->children[k];
    const emitter inner = {e->program, child->name ? child->name : e->label, NULL};
    return emit_reader(&inner, lw_child_of(parent, k), is_direct || child->has_own_count);
}

static lw_name emit_reader(const emitter *e, lw_node node, bool is_direct) {
    lw_program *program = e->program;
    const lw_shape *shape = node.shape;
    const lw_name type = lw_emit_type(program, shape->type);
    lw_name parts[LW_MAX_CHILDREN];
    for (unsigned k = 0; k < shape->child_count; k++) {
        const lw_node child = lw_child_of(node, k);
        parts[k] = child.shape->kind == LW_SHAPE_FUNCTION
                       ? lw_emit_function(program, e->label, child, shape->children[0].shape->type, shape->type)
                       : emit_child_reader(e, node, k, is_direct);
    }
    if (shape->kind == LW_SHAPE_VALUE || shape->kind == LW_SHAPE_CONSTANT)
        parts[0] = lw_emit_unpacker(program, node, false);

    const lw_name name = lw_new_name(program, "read");
    lw_emit(program, "LW_DEVICE %s %s(" PARAMETERS ") { ", type.text, name.text);
    switch (shape->kind) {
    case LW_SHAPE_VALUE:
    case LW_SHAPE_CONSTANT: lw_emit(program, "return %s(env);", parts[0].text); break;
    case LW_SHAPE_INDICES: lw_emit(program, "return (lw_i64)lw_word(env, %u) + i;", node.word); break;
    case LW_SHAPE_MAP:
        lw_emit(program, "return %s(env, %s(env, i, row), (lw_i64)lw_word(env, %u) + i);", parts[1].text, parts[0].text,
                node.word);
        break;
    case LW_SHAPE_PERMUTE:
        lw_emit(program, "return %s(env, lw_checked_index(env, (lw_i64)%s(env, i, row), %u), row);", parts[0].text,
                parts[1].text, lw_child_of(node, 0).word - 1);
        break;
    case LW_SHAPE_ZIP:
        lw_emit(program, "%s item;", type.text);
        for (unsigned k = 0; k < shape->child_count; k++)
            lw_emit(program, " item.%s = %s(env, i, row);", lw_info(shape->type)->fields[k].name, parts[k].text);
        lw_emit(program, " return item;");
        break;
    default:
        if (is_direct)
            lw_emit(program, "return ((const LW_GLOBAL %s *)lw_memory(env, %u))[i];", type.text, node.word);
        else
            lw_emit(program, "return row->stream_%u;", node.word);
    }
    lw_emit(program, " }\n");
    return name;
}

lw_name lw_emit_reader(lw_program *program, const char *label, lw_node view, lw_reach reach) {
    return emit_reader(&(emitter){program, label, NULL}, view, reach == LW_DIRECTLY);
}

/* The start of a function on a permutation: `at` is the checked index, and `owner` its claim, if it has claims. */
static bool emit_target(const emitter *e, lw_node node, lw_name read_index) {
    lw_emit(e->program, "const lw_i64 at = (lw_i64)%s(env, i, row); if (!lw_is_in_range(env, at, %u)) return; ",
            read_index.text, lw_child_of(node, 0).word - 1);
    const unsigned owners = lw_owners_word(e->claims, node);
    if (!owners) return false;
    const char *owner = lw_info(e->claims->owner_type)->c_name;
    lw_emit(e->program, "LW_GLOBAL %s *owner = (LW_GLOBAL %s *)lw_memory(env, %u) + at; ", owner, owner, owners);
    return true;
}

static lw_name emit_writer(const emitter *e, lw_node node, bool is_direct) {
    lw_program *program = e->program;
    const lw_shape *shape = node.shape;
    const lw_name type = lw_emit_type(program, shape->type);
    lw_name parts[LW_MAX_CHILDREN];
    for (unsigned k = 0; k < shape->child_count; k++)
        parts[k] = shape->kind == LW_SHAPE_PERMUTE && k == 1
                       ? emit_child_reader(e, node, k, is_direct)
                       : emit_writer(e, lw_child_of(node, k), is_direct || shape->kind == LW_SHAPE_PERMUTE);

    const lw_name name = lw_new_name(program, "write");
    lw_emit(program, "LW_DEVICE void %s(" PARAMETERS ", %s item) { ", name.text, type.text);
    if (shape->kind == LW_SHAPE_PERMUTE) {
        if (emit_target(e, node, parts[1])) lw_emit(program, "if (*owner == (lw_u64)i) ");
        lw_emit(program, "%s(env, at, row, item);", parts[0].text);
    } else if (shape->kind == LW_SHAPE_ZIP) {
        for (unsigned k = 0; k < shape->child_count; k++)
            lw_emit(program, "%s(env, i, row, item.%s); ", parts[k].text, lw_info(shape->type)->fields[k].name);
    } else if (lw_is_memory(shape)) {
        if (is_direct)
            lw_emit(program, "((LW_GLOBAL %s *)lw_memory(env, %u))[i] = item;", type.text, node.word);
        else
            lw_emit(program, "row->stream_%u = item;", node.word);
    }
    lw_emit(program, " }\n");
    return name;
}

lw_name lw_emit_writer(lw_program *program, const char *label, lw_node view, lw_reach reach, const lw_claims *claims) {
    return emit_writer(&(emitter){program, label, claims}, view, reach == LW_DIRECTLY);
}

lw_name lw_emit_number_writer(lw_program *program, const char *label, lw_node view, lw_type number) {
    static const lw_claims none;
    const lw_name write = lw_emit_writer(program, label, view, LW_DIRECTLY, &none);
    const lw_name convert = lw_emit_converter(program, number, view.shape->type), name = lw_new_name(program, "put");
    lw_emit(program, "LW_DEVICE void %s(lw_env *env, lw_i64 i, %s value) { %s(env, i, 0, %s(value)); }\n", name.text,
            lw_info(number)->c_name, write.text, convert.text);
    return name;
}

lw_name lw_emit_claimer(lw_program *program, const char *label, lw_node view, lw_reach reach, const lw_claims *claims) {
    const emitter e = {program, label, claims};
    const bool is_permute = view.shape->kind == LW_SHAPE_PERMUTE;
    const unsigned columns = is_permute ? 0 : view.shape->child_count;
    lw_name parts[LW_MAX_CHILDREN];
    if (is_permute) parts[0] = emit_child_reader(&e, view, 1, reach == LW_DIRECTLY);
    for (unsigned k = 0; k < columns; k++)
        parts[k] = lw_emit_claimer(program, label, lw_child_of(view, k), reach, claims);

    const lw_name name = lw_new_name(program, "claim");
    lw_emit(program, "LW_DEVICE void %s(" PARAMETERS ") { ", name.text);
    if (is_permute && emit_target(&e, view, parts[0])) lw_emit(program, "*owner = i;");
    for (unsigned k = 0; k < columns; k++) lw_emit(program, "%s(env, i, row); ", parts[k].text);
    lw_emit(program, " }\n");
    return name;
}
