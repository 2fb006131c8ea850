/* The constructors of arrays that own no memory. */
#include "core/shape.h"
#include "core/tuning.h"
#include "core/value.h"
#include <inttypes.h>

#define BAD(...) ((lw_array){lw_bad_term(__VA_ARGS__)})

static lw_array memory_at(lw_shape_kind kind, lw_type type, void *start, uint64_t offset, uint64_t count) {
    const uint64_t words[] = {(uintptr_t)start, offset}, place = kind == LW_SHAPE_CL_MEM ? offset : words[0];
    const lw_array array = {lw_leaf_term(kind, type, count, words, sizeof words)};
    if (lw_is_bad(&array.term) || count == 0) return array;
    const lw_type_info *info = lw_info(type);
    if (!start) return BAD("its %s is NULL", kind == LW_SHAPE_CL_MEM ? "buffer" : "pointer");
    if (place % info->alignment)
        return BAD("its %s %#" PRIx64 " is not aligned for %s", kind == LW_SHAPE_CL_MEM ? "offset" : "pointer", place,
                   info->name);
    if (count > (UINTPTR_MAX - place) / info->size) return BAD("%" PRIu64 " items do not fit in memory", count);
    return array;
}

lw_array lw_wrap(lw_type type, void *device_pointer, uint64_t count) {
    return memory_at(LW_SHAPE_WRAPPED, type, device_pointer, 0, count);
}

lw_array lw_wrap_cl_mem(lw_type type, void *buffer, uint64_t byte_offset, uint64_t count) {
    return memory_at(LW_SHAPE_CL_MEM, type, buffer, byte_offset, count);
}

lw_array lw_host_memory(lw_type type, void *pointer, uint64_t count, lw_bool is_read_only) {
    return memory_at(is_read_only ? LW_SHAPE_CONST_HOST : LW_SHAPE_HOST, type, pointer, 0, count);
}

static const uint64_t zero_word;

lw_array lw_indices(uint64_t count) {
    return (lw_array){lw_leaf_term(LW_SHAPE_INDICES, LW_I64, count, &zero_word, sizeof zero_word)};
}

lw_array lw_shared(lw_type type, uint64_t count) {
    return (lw_array){lw_leaf_term(LW_SHAPE_SHARED, type, count, &zero_word, sizeof zero_word)};
}

lw_array lw_discard(uint64_t count) { return (lw_array){lw_leaf_term(LW_SHAPE_DISCARD, LW_DISCARDED, count, NULL, 0)}; }

lw_array lw_constant(lw_value value, uint64_t count) {
    if (lw_is_bad(&value.term)) return BAD("%s", lw_flaw(&value.term));
    const lw_shape *shape = value.term.shape;
    if (shape->kind != LW_SHAPE_VALUE) return BAD("lw_constant needs a single value, not an array");
    return (lw_array){lw_leaf_term(LW_SHAPE_CONSTANT, shape->type, count, value.term.words, lw_size_of(shape->type))};
}

static void advance(lw_node node, uint64_t *words, uint64_t items) {
    const lw_shape *shape = node.shape;
    if (lw_is_memory(shape)) words[node.word + 1] += items * lw_size_of(shape->type);
    if (shape->kind == LW_SHAPE_INDICES || shape->kind == LW_SHAPE_MAP) words[node.word] += items;
    for (unsigned k = 0; k < shape->child_count; k++)
        if (!shape->children[k].has_own_count) advance(lw_child_of(node, k), words, items);
}

lw_array lw_slice(lw_array array, uint64_t first, uint64_t count) {
    lw_term *term = &array.term;
    if (lw_is_bad(term)) return BAD("%s", lw_flaw(term));
    if (first > term->count || count > term->count - first)
        return BAD("a slice of %" PRId64 " items from %" PRId64 " does not lie within %" PRIu64 " items",
                   (int64_t)count, (int64_t)first, term->count);
    advance((lw_node){term->shape, 0}, term->words, first);
    term->count = count;
    return array;
}

lw_array lw_permute(lw_array array, lw_array indices) {
    if (!lw_is_bad(&array.term) && !lw_is_bad(&indices.term)) {
        const lw_type type = indices.term.shape->type;
        if (!lw_is_integer(type) || type == LW_BOOL)
            return BAD("indices must be integers, not %s", lw_info(type)->name);
        /* Composing the indices leaves one permutation that says where an item finally goes. */
        if (array.term.shape->kind == LW_SHAPE_PERMUTE)
            return lw_permute((lw_array){lw_child_term(&array.term, 0)},
                              lw_permute((lw_array){lw_child_term(&array.term, 1)}, indices));
    }
    lw_builder builder;
    lw_build_begin(&builder, LW_SHAPE_PERMUTE, array.term.shape ? array.term.shape->type : 0, indices.term.count, 0);
    builder.shape.work = LW_INDEXING_WORK;
    lw_build_child(&builder, NULL, &array.term, true);
    lw_build_child(&builder, "indices", &indices.term, false);
    return (lw_array){lw_build_end(&builder)};
}

lw_array lw_zip(const lw_value *columns) {
    if (!columns || !columns->term.shape) return BAD("a zip needs a column");
    lw_builder builder;
    lw_build_begin(&builder, LW_SHAPE_ZIP, lw_zip_type_of(columns), columns->term.count, 0);
    const lw_type_info *info = lw_info(builder.shape.type);
    for (unsigned k = 0; k < info->field_count; k++) {
        const lw_term *column = &columns[k].term;
        if (!lw_is_array(column->shape)) return BAD("column %s is no array", info->fields[k].name);
        if (column->count != columns->term.count)
            return BAD("column %s has %" PRIu64 " items, but %s has %" PRIu64, info->fields[k].name, column->count,
                       info->fields[0].name, columns->term.count);
        lw_build_child(&builder, NULL, column, false);
    }
    const lw_term *bad = lw_first_bad(columns);
    return (lw_array){bad ? *bad : lw_build_end(&builder)};
}

lw_array lw_map(lw_type type, lw_array source, lw_function function) {
    lw_builder builder;
    lw_build_begin(&builder, LW_SHAPE_MAP, type, source.term.count, 1);
    lw_build_child(&builder, NULL, &source.term, false);
    lw_build_child(&builder, NULL, &function.term, false);
    return (lw_array){lw_build_end(&builder)};
}

uint64_t lw_count(lw_array array) { return array.term.count; }

lw_type lw_type_of(lw_array array) {
    return lw_is_bad(&array.term) || array.term.shape->type == LW_DISCARDED ? 0 : array.term.shape->type;
}
