/* Declarations and conversions of item types. */
#include "jit/emit.h"

/* NVIDIA's OpenCL compiler keeps a struct in local memory if words are copied over padding that no field stands for. */
void lw_emit_padding(lw_program *program, uint64_t begin, uint64_t end) {
    for (uint64_t size; program->device->speaks_opencl_c && begin < end; begin += size) {
        size = begin & (0 - begin);
        lw_emit(program, " lw_u%u lw_padding_%u_;", 8 * (unsigned)size, (unsigned)begin);
    }
}

/* Padding is named only in a union's second member, which no initialiser reaches. Around a field that is no number, a
 * union would change what braces mean. */
static void declare_field(lw_program *program, const lw_field *field, uint64_t next_offset) {
    const lw_name type = lw_emit_type(program, field->type);
    const uint64_t end = field->offset + field->length * lw_size_of(field->type);
    const bool is_padded =
        program->device->speaks_opencl_c && end < next_offset && !field->bounds && !lw_is_record(field->type);
    if (field->alias || is_padded) lw_emit(program, " union {");
    lw_emit(program, " %s %s%s;", type.text, field->name, field->bounds ? field->bounds : "");
    if (field->alias) lw_emit(program, " %s %s;", type.text, field->alias);
    if (is_padded)
        lw_emit(program, " %s lw_padded_%u_[%u];", type.text, (unsigned)field->offset,
                (unsigned)((next_offset - field->offset) / lw_size_of(field->type)));
    if (field->alias || is_padded) lw_emit(program, " };");
}

static void declare_record(lw_program *program, const lw_type_info *info, const char *name) {
    lw_emit(program, "typedef struct {");
    for (unsigned k = 0; k < info->field_count; k++)
        declare_field(program, &info->fields[k], k + 1 < info->field_count ? info->fields[k + 1].offset : info->size);
    lw_emit(program,
            " } %s;\nLW_STATIC_ASSERT(sizeof(%s) == %u && __alignof__(%s) == %u, \"%s has another layout here\");\n",
            name, name, info->size, name, info->alignment, info->name);
}

lw_name lw_emit_type(lw_program *program, lw_type type) {
    const lw_type_info *info = lw_info(type);
    lw_name name = {"void"};
    if (info->c_name) snprintf(name.text, sizeof name.text, "%s", info->c_name);
    /* Any number of that size will do for what is thrown away. */
    if (type == LW_DISCARDED && !program->device->info.has_f64) name = (lw_name){"lw_i64"};
    if (type && info->kind == LW_KIND_BAD) program->status = lw_check_type(type);
    if (!lw_is_record(type)) return name;

    lw_entry *entry = lw_table_entry(&program->declared_types, &type, sizeof type);
    if (!entry) {
        program->status = lw_out_of_memory();
        return name;
    }
    const bool is_new = !entry->value;
    if (is_new) entry->value = (void *)(uintptr_t)++program->name_count;
    snprintf(name.text, sizeof name.text, "lw_%s_%u", info->kind == LW_KIND_ZIP ? "zip" : info->name,
             (unsigned)(uintptr_t)entry->value);
    if (is_new) {
        for (unsigned k = 0; k < info->field_count; k++) lw_emit_type(program, info->fields[k].type);
        declare_record(program, info, name.text);
    }
    return name;
}

void lw_emit_typedef(lw_program *program, const char *alias, lw_type type) {
    if (type) lw_emit(program, "typedef %s %s;\n", lw_emit_type(program, type).text, alias);
}

void lw_emit_struct_names(lw_program *program, lw_type type, const lw_shape *function) {
    const lw_type_info *info = lw_info(type);
    for (unsigned k = 0; k < info->field_count; k++) lw_emit_struct_names(program, info->fields[k].type, function);
    if (info->kind != LW_KIND_STRUCT) return;
    for (unsigned k = 0; function && k < function->child_count; k++)
        if (function->children[k].name == info->name) return;
    lw_emit(program, "typedef %s %s; ", lw_emit_type(program, type).text, info->name);
    if (!function) lw_emit(program, "\n#define LW_DECLARED_%s\n", info->name);
}

const char *lw_widener(lw_type type) {
    return type == LW_F16 ? "lw_f16_to_f32" : type == LW_BF16 ? "lw_bf16_to_f32" : "";
}

/* The way to f32 after which narrowing to 16 bits is the only rounding. */
static const char *to_odd_f32(lw_type from) {
    if (from == LW_U64) return "lw_u64_to_odd_f32";
    if (from == LW_I64) return "lw_i64_to_odd_f32";
    if (from == LW_F64) return "lw_f64_to_odd_f32";
    return from == LW_I32 || from == LW_U32 ? "lw_int_to_odd_f32" : "(lw_f32)";
}

lw_name lw_emit_converter(lw_program *program, lw_type from, lw_type to) {
    if (from == to) return (lw_name){"LW_SAME"};
    const lw_type_info *source = lw_info(from), *target = lw_info(to);
    const lw_name from_name = lw_emit_type(program, from), to_name = lw_emit_type(program, to);
    lw_name fields[LW_MAX_FIELDS];
    if (program->status != LW_OK) return (lw_name){"LW_SAME"};
    for (unsigned k = 0; k < target->field_count; k++)
        fields[k] = lw_emit_converter(program, source->fields[k].type, target->fields[k].type);

    const lw_name name = lw_new_name(program, "convert");
    lw_emit(program, "LW_DEVICE %s %s(%s item) { ", to_name.text, name.text, from_name.text);
    if (to == LW_DISCARDED) {
        lw_emit(program, "return 0;");
    } else if (lw_is_record(to)) {
        lw_emit(program, "%s result;", to_name.text);
        for (unsigned k = 0; k < target->field_count; k++)
            lw_emit(program, " result.%s = %s(item.%s);", target->fields[k].name, fields[k].text,
                    source->fields[k].name);
        lw_emit(program, " return result;");
    } else if (lw_is_half(to)) {
        lw_emit(program, "return lw_f32_to_%s(%s(%s(item)));", target->name, to_odd_f32(from), lw_widener(from));
    } else {
        lw_emit(program, "return (%s)%s(item);", to_name.text, lw_widener(from));
    }
    lw_emit(program, " }\n");
    return name;
}
