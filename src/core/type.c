#include "core/type.h"

#include "core/intern.h"
#include "core/lock.h"
#include "core/table.h"
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { REGISTRY_FULL = LW_UNMADE + 1, FIRST_REGISTERED, MAX_TYPES = 1 << 16 };

#define SCALAR(kind, name) \
    { LW_KIND_##kind, sizeof(lw_##name), sizeof(lw_##name), 0, #name, "lw_" #name, NULL }
static const lw_type_info built_in[FIRST_REGISTERED] = {
    [0] = {.name = "its type is no lw_type"},
    [LW_BOOL] = SCALAR(UNSIGNED, bool),
    [LW_I8] = SCALAR(SIGNED, i8),
    [LW_I16] = SCALAR(SIGNED, i16),
    [LW_I32] = SCALAR(SIGNED, i32),
    [LW_I64] = SCALAR(SIGNED, i64),
    [LW_U8] = SCALAR(UNSIGNED, u8),
    [LW_U16] = SCALAR(UNSIGNED, u16),
    [LW_U32] = SCALAR(UNSIGNED, u32),
    [LW_U64] = SCALAR(UNSIGNED, u64),
    [LW_F16] = SCALAR(FLOAT, f16),
    [LW_BF16] = SCALAR(FLOAT, bf16),
    [LW_F32] = SCALAR(FLOAT, f32),
    [LW_F64] = SCALAR(FLOAT, f64),
    [LW_DISCARDED] = {LW_KIND_FLOAT, sizeof(lw_f64), sizeof(lw_f64), 0, "discarded", "lw_f64", NULL},
    [LW_UNMADE] = {.name = LW_NO_MEMORY},
    [REGISTRY_FULL] = {.name = "there is no room for another struct or zip type"},
};

static const lw_type_info *_Atomic registered[MAX_TYPES];
static lw_table numbers, structs_by_name;

const lw_type_info *lw_info(lw_type type) {
    if (type < FIRST_REGISTERED) return &built_in[type];
    const lw_type_info *info = type < MAX_TYPES ? registered[type] : NULL;
    return info ? info : &built_in[0];
}

size_t lw_size_of(lw_type type) { return lw_info(type)->size; }

static lw_type type_in(const lw_entry *entry) {
    return entry && entry->value ? (lw_type)((const lw_type_info *_Atomic *)entry->value - registered) : 0;
}

static lw_type register_type(const lw_type_info *info) {
    static lw_type next = FIRST_REGISTERED;
    lw_lock();
    lw_entry *entry = lw_table_entry(&numbers, info, sizeof *info);
    if (entry && !entry->value && next < MAX_TYPES) {
        registered[next] = (const lw_type_info *)entry->key;
        entry->value = &registered[next++];
    }
    const lw_type type = type_in(entry);
    const bool needs_name = type && info->kind == LW_KIND_STRUCT;
    lw_entry *named = needs_name ? lw_table_entry(&structs_by_name, info->name, strlen(info->name)) : NULL;
    if (named) named->value = entry->value;
    lw_unlock();
    if (!entry || (needs_name && !named)) return LW_UNMADE;
    return type ? type : REGISTRY_FULL;
}

lw_type lw_struct_named(const char *name, size_t length) {
    lw_lock();
    const lw_type type = type_in(lw_table_find(&structs_by_name, name, length));
    lw_unlock();
    return type;
}

lw_type lw_bad_type(const char *why) {
    const lw_type_info info = {.name = lw_intern_text(why)};
    return info.name ? register_type(&info) : LW_UNMADE;
}

static uint64_t round_up(uint64_t size, uint32_t alignment) { return (size + alignment - 1) / alignment * alignment; }

static unsigned nesting_of(const lw_field *fields, unsigned count) {
    unsigned deepest = 0;
    for (unsigned k = 0; k < count; k++) {
        const lw_type_info *field = lw_info(fields[k].type);
        const unsigned nesting = 1 + nesting_of(field->fields, field->field_count);
        if (nesting > deepest) deepest = nesting;
    }
    return deepest;
}

lw_type lw_record_type(const char *name, lw_field *fields, unsigned count) {
    lw_type_info info = {.kind = name ? LW_KIND_STRUCT : LW_KIND_ZIP, .alignment = 1, .field_count = count};
    uint64_t size = 0;
    for (unsigned k = 0; k < count; k++) {
        const lw_type_info *field = lw_info(fields[k].type);
        if (field->kind == LW_KIND_BAD) return fields[k].type;
        if (!fields[k].name) return LW_UNMADE;
        fields[k].offset = round_up(size, field->alignment);
        size = fields[k].offset + (uint64_t)field->size * fields[k].length;
        if (field->alignment > info.alignment) info.alignment = field->alignment;
    }
    if (size > LW_MAX_ITEM_SIZE) return lw_bad_type("an item may have at most 4096 bytes");
    if (nesting_of(fields, count) > LW_MAX_NESTING) return lw_bad_type("structs and zips may nest at most 32 deep");
    info.size = (uint32_t)round_up(size, info.alignment);
    char zip_name[32];
    if (!name) snprintf(zip_name, sizeof zip_name, "zip of %u", count);
    info.name = name ? name : lw_intern_text(zip_name);
    info.fields = lw_intern(fields, count * sizeof *fields);
    return info.name && info.fields ? register_type(&info) : LW_UNMADE;
}

lw_bool lw_converts(lw_type from, lw_type to) {
    if (from == to || to == LW_DISCARDED) return true;
    if (!lw_is_record(from) || !lw_is_record(to)) return !lw_is_record(from) && !lw_is_record(to);
    const lw_type_info *source = lw_info(from), *target = lw_info(to);
    if (source->kind == LW_KIND_STRUCT && target->kind == LW_KIND_STRUCT) return false;
    if (source->field_count != target->field_count) return false;
    for (unsigned k = 0; k < source->field_count; k++) {
        const lw_field *a = &source->fields[k], *b = &target->fields[k];
        if (a->bounds || b->bounds || !lw_converts(a->type, b->type)) return false;
    }
    return true;
}

lw_type lw_working_type(lw_type type) {
    const lw_type_info *info = lw_info(type);
    if (info->kind != LW_KIND_ZIP) return lw_is_half(type) ? LW_F32 : type;
    lw_field fields[LW_MAX_FIELDS];
    for (unsigned k = 0; k < info->field_count; k++) {
        fields[k] = info->fields[k];
        fields[k].type = lw_working_type(fields[k].type);
    }
    return lw_record_type(NULL, fields, info->field_count);
}

lw_type lw_merged_zip(lw_type first, lw_type second) {
    if (first == second || second == LW_DISCARDED) return first;
    const lw_type_info *a = lw_info(first), *b = lw_info(second);
    if (a->kind == LW_KIND_BAD || b->kind == LW_KIND_BAD) return a->kind == LW_KIND_BAD ? first : second;
    if (a->kind != LW_KIND_ZIP || b->kind != LW_KIND_ZIP || a->field_count != b->field_count) return 0;
    lw_field fields[LW_MAX_FIELDS];
    for (unsigned k = 0; k < a->field_count; k++) {
        for (unsigned other = 0; other < a->field_count; other++)
            if (other != k && a->fields[other].name == b->fields[k].name) return 0;
        fields[k] = a->fields[k];
        fields[k].alias = b->fields[k].name != fields[k].name ? b->fields[k].name : NULL;
        fields[k].type = lw_merged_zip(a->fields[k].type, b->fields[k].type);
        if (!fields[k].type) return 0;
    }
    return lw_record_type(NULL, fields, a->field_count);
}

bool lw_has_only_integers(lw_type type) {
    const lw_type_info *info = lw_info(type);
    for (unsigned k = 0; k < info->field_count; k++)
        if (!lw_has_only_integers(info->fields[k].type)) return false;
    return lw_is_record(type) || lw_is_integer(type);
}
