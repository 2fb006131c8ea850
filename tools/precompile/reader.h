/* Reads one line of a record, and makes its operands over memory that does not exist. */
#ifndef LW_TOOLS_PRECOMPILE_READER_H
#define LW_TOOLS_PRECOMPILE_READER_H

#include "record/record.h"

/* Each count that follows the input's, and is at least `least`, is divided by `unit` and multiplied by `times`. With a
 * unit of 0 it becomes `times`. */
typedef struct {
    uint64_t least, unit, times;
    bool has_rows;
} resizing;

typedef struct {
    const lw_signature *signature;
    lw_operands operands;
    lw_value list[LW_MAX_CHILDREN + 1];
    uint64_t counts[LW_MAX_NODES]; /* as written; the first is the input's */
    unsigned count_count;
    uint64_t row_length;
} recorded_call;

lw_status read_call(const char *line, resizing resize, recorded_call *call);

#endif
