/* The algorithms' parameters as data, for records and bindings. */
#ifndef LW_RECORD_SIGNATURE_H
#define LW_RECORD_SIGNATURE_H

#include "core/error.h"
#include "record/calls.h"

enum { LW_MAX_POSITIONS = 6, LW_MAX_PARAMETERS = 10 };

#define LW_CALL_NUMBER_(name, parameters) LW_CALL_##name,
enum { LW_CALLS(LW_CALL_NUMBER_) LW_CALL_COUNT };

/* A limit is a value whose number, and not only its type, can decide the kernel. */
typedef enum {
    LW_IS_array,
    LW_IS_function,
    LW_IS_value,
    LW_IS_limit,
    LW_IS_number,
    LW_IS_type,
    LW_IS_bool,
    LW_IS_text,
    LW_IS_dim3,
    LW_IS_list
} lw_parameter_kind;

typedef union {
    lw_array as_array;
    lw_function as_function;
    lw_value as_value;
    uint64_t as_number;
    const char *as_text;
    lw_dim3 as_dim3;
    const lw_value *as_list;
} lw_operand;

/* A whole call but for its context. */
typedef struct {
    lw_operand at[LW_MAX_POSITIONS];
    union {
        lw_scan_options scan;
        lw_sort_options sort;
    } options; /* the largest */
} lw_operands;

typedef struct {
    const char *name;
    lw_parameter_kind kind;
    bool is_option;
    unsigned position;
    size_t offset; /* of an option */
} lw_parameter;

typedef struct {
    const char *name;
    lw_parameter parameters[LW_MAX_PARAMETERS + 1]; /* the last has no name */
} lw_signature;

extern const lw_signature lw_signatures[LW_CALL_COUNT];

/* NULL if there is none of that name. */
const lw_signature *lw_find_signature(const char *name);
const lw_parameter *lw_find_parameter(const lw_signature *signature, const char *name);

static inline void *lw_place_of(lw_operands *operands, const lw_parameter *parameter) {
    return parameter->is_option ? (void *)((char *)&operands->options + parameter->offset)
                                : &operands->at[parameter->position];
}

/* In algorithms/invoke.c */
lw_status lw_invoke(lw_context *ctx, const lw_signature *signature, const lw_operands *operands);

#endif
