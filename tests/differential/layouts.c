#include "layouts.h"

static const char *const scalar_names[] = {
    [LW_BOOL] = "bool", [LW_I8] = "i8",   [LW_I16] = "i16", [LW_I32] = "i32", [LW_I64] = "i64",
    [LW_U8] = "u8",     [LW_U16] = "u16", [LW_U32] = "u32", [LW_U64] = "u64", [LW_F16] = "f16",
    [LW_BF16] = "bf16", [LW_F32] = "f32", [LW_F64] = "f64"};

static layout *kept(layout l) { return memcpy(temporary(sizeof l), &l, sizeof l); }
static size_t rounded_up(size_t size, size_t alignment) { return (size + alignment - 1) / alignment * alignment; }

const char *number_text(const char *variable, const field *f) {
    if (f->is_raw && is_half(f->type)) return text("lw_%s_to_f32(%s%s)", scalar_names[f->type], variable, f->path);
    return text("%s%s", variable, f->path);
}

const layout *scalar_layout(lw_type type) {
    const size_t size = lw_size_of(type);
    return kept((layout){type, scalar_names[type], size, size, .width = 1, .fields = {{type, size, 0, "", false}}});
}

static const layout *struct_layout(const lw_type *types, int count, bool is_array) {
    layout *l = kept((layout){.name = "struct", .alignment = 1, .width = count});
    const char *members = "";
    for (int k = 0; k < count; k++) {
        const size_t size = lw_size_of(types[k]), offset = rounded_up(l->size, size);
        l->fields[k] = (field){types[k], size, offset, text(is_array ? ".all[%d]" : ".f%d", k), true};
        l->size = offset + size;
        if (size > l->alignment) l->alignment = size;
        l->name = text("%s_%s", l->name, scalar_names[types[k]]);
        members = text("%s lw_%s f%d;", members, scalar_names[types[k]], k);
    }
    if (is_array) {
        l->name = text("struct_%d_%s", count, scalar_names[types[0]]);
        members = text("lw_%s all[%d];", scalar_names[types[0]], count);
    }
    l->size = rounded_up(l->size, l->alignment);
    l->type = lw_struct_type(l->name, members, l->size, l->alignment);
    return l;
}

const layout *zip_layout(const layout *const *columns, int count) {
    layout *l = kept((layout){.column_count = count});
    for (int k = 0; k < count; k++) {
        l->columns[k] = columns[k];
        l->size += columns[k]->size;
        for (int f = 0; f < columns[k]->width; f++) {
            l->fields[l->width] = columns[k]->fields[f];
            l->fields[l->width++].path = text("._%d%s", k, columns[k]->fields[f].path);
        }
    }
    return l;
}

lw_type draw_integer_type(void) { return LW_I8 + (lw_type)shape_below(8); }

static lw_type draw_float_type(void) { return LW_F16 + (lw_type)shape_below(device()->has_f64 ? 4 : 3); }

static lw_type draw_scalar_type(void) {
    return shape_one_in(16) ? LW_BOOL : shape_one_in(3) ? draw_float_type() : draw_integer_type();
}

const layout *draw_scalar_layout(void) { return scalar_layout(draw_scalar_type()); }

static const layout *draw_struct(size_t most_fields, bool may_hold_halves) {
    const bool is_array = shape_one_in(2);
    const int count = 1 + (int)(shape_one_in(3) ? 2 : shape_below(is_array ? most_fields : at_most(most_fields, 4)));
    lw_type types[MOST_FIELDS] = {0};
    for (int k = 0; k < count; k++) {
        const lw_type type = is_array && k ? types[0] : draw_scalar_type();
        types[k] = may_hold_halves ? type : widened(type);
    }
    return struct_layout(types, count, is_array);
}

static const layout *draw_unzipped(bool structs_hold_halves) {
    return shape_one_in(4) ? draw_struct(MOST_FIELDS, structs_hold_halves) : draw_scalar_layout();
}

static const layout *draw_zip(bool may_nest, bool structs_hold_halves) {
    const layout *columns[MOST_ZIPPED];
    const int count = shape_one_in(10) ? 1 : may_nest && shape_one_in(3) ? 3 : 2;
    for (int k = 0; k < count; k++) {
        const bool nests = may_nest && shape_one_in(5);
        columns[k] = !nests            ? draw_scalar_layout()
                     : shape_one_in(2) ? draw_zip(false, false)
                                       : draw_struct(3, structs_hold_halves);
        may_nest &= !nests;
    }
    return zip_layout(columns, count);
}

static const layout *draw_any(bool structs_hold_halves) {
    return shape_one_in(5) ? draw_zip(true, structs_hold_halves) : draw_unzipped(structs_hold_halves);
}

const layout *draw_memory_layout(void) { return draw_unzipped(true); }
const layout *draw_layout(void) { return draw_any(true); }
const layout *draw_computed_layout(void) { return draw_any(false); }

static lw_type draw_converted_type(lw_type from) {
    if (shape_one_in(3)) return from;
    return !is_float(from) ? draw_scalar_type() : shape_one_in(8) ? LW_BOOL : draw_float_type();
}

static const layout *discarded(const layout *from) {
    layout *l = kept(*from);
    l->is_discarded = true;
    return l;
}

static const layout *draw_target(const layout *from, bool may_discard) {
    if (may_discard && shape_one_in(16)) return discarded(from);
    const bool has_array = from->type && strchr(from->fields[0].path, '[');
    if (!shape_one_in(3) || has_array || (from->type && from->width > MOST_ZIPPED)) return from;
    if (is_scalar(from)) return scalar_layout(draw_converted_type(from->type));

    const layout *columns[MOST_ZIPPED];
    lw_type types[MOST_ZIPPED] = {0};
    const int count = from->type ? from->width : from->column_count;
    bool becomes_struct = !from->type && shape_one_in(2);
    for (int k = 0; k < count; k++) {
        columns[k] = draw_target(from->type ? scalar_layout(from->fields[k].type) : from->columns[k], may_discard);
        types[k] = widened(columns[k]->type);
        becomes_struct &= is_scalar(columns[k]);
    }
    return becomes_struct ? struct_layout(types, count, false) : zip_layout(columns, count);
}

const layout *draw_converted(const layout *from) { return draw_target(from, false); }
const layout *draw_stored(const layout *from) { return draw_target(from, true); }

const layout *draw_counter(void) {
    const layout *l = scalar_layout(draw_index_type());
    return shape_one_in(16) ? discarded(l) : l;
}
