/* The registry of item types. Equal descriptions share one lw_type. */
#ifndef LW_CORE_TYPE_H
#define LW_CORE_TYPE_H

#include "core/error.h"

enum {
    LW_DISCARDED = LW_F64 + 1, /* an item of lw_discard, which anything converts to */
    LW_UNMADE,                 /* a bad type, in place of one that there was no memory for */
    LW_MAX_FIELDS = 64,
    LW_MAX_NESTING = 32,
    LW_MAX_ITEM_SIZE = 4096
};

typedef enum { LW_KIND_BAD, LW_KIND_SIGNED, LW_KIND_UNSIGNED, LW_KIND_FLOAT, LW_KIND_STRUCT, LW_KIND_ZIP } lw_kind;

typedef struct {
    const char *name;
    const char *alias;  /* a second name, or NULL */
    const char *bounds; /* such as "[4][4]", or NULL for one item */
    lw_type type;
    uint32_t length; /* the product of the bounds */
    uint64_t offset;
} lw_field;

typedef struct {
    lw_kind kind;
    uint32_t size, alignment, field_count;
    const char *name;   /* for messages; for a bad type, what is wrong with it */
    const char *c_name; /* of a scalar in kernels */
    const lw_field *fields;
} lw_type_info;

/* Never NULL: an unknown number gives a bad type. */
const lw_type_info *lw_info(lw_type type);

static inline lw_status lw_check_type(lw_type type) {
    return lw_info(type)->kind == LW_KIND_BAD ? lw_reject(lw_info(type)->name) : LW_OK;
}
static inline lw_bool lw_is_record(lw_type type) { return lw_info(type)->kind >= LW_KIND_STRUCT; }
static inline lw_bool lw_is_half(lw_type type) { return type == LW_F16 || type == LW_BF16; }
static inline lw_bool lw_is_integer(lw_type type) {
    return lw_info(type)->kind == LW_KIND_SIGNED || lw_info(type)->kind == LW_KIND_UNSIGNED;
}
bool lw_has_only_integers(lw_type type);
/* The narrower of u32 and u64 that holds this count. */
static inline lw_type lw_counting_type(uint64_t count) { return count >> 32 ? LW_U64 : LW_U32; }
static inline uint64_t lw_greatest_of(lw_type integer) {
    const lw_type_info *info = lw_info(integer);
    return integer == LW_BOOL ? 1 : UINT64_MAX >> (64 - 8 * info->size + (info->kind == LW_KIND_SIGNED));
}
static inline int64_t lw_least_of(lw_type integer) {
    return lw_info(integer)->kind == LW_KIND_SIGNED ? -(int64_t)lw_greatest_of(integer) - 1 : 0;
}

/* Lays the fields out as C does, setting their offsets. All their strings are interned. A zip has no name. */
lw_type lw_record_type(const char *name, lw_field *fields, unsigned count);
lw_type lw_bad_type(const char *why);
/* The last struct declared with this name, or 0. */
lw_type lw_struct_named(const char *name, size_t length);

/* Scalars convert to each other. Zips convert by position, to and from structs too. */
lw_bool lw_converts(lw_type from, lw_type to);
/* The type as functions see it: 16-bit floats, alone or in a zip, become LW_F32. */
lw_type lw_working_type(lw_type type);
/* One zip that answers to the column names of both, if they differ in nothing else and no name is ambiguous; or 0.
 * A bad type is passed on. */
lw_type lw_merged_zip(lw_type first, lw_type second);

#endif
