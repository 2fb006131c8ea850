/* One call of each algorithm, and more where it has other ways to fail. Each builds its own views and types. */
#ifndef LW_TESTS_CALLS_H
#define LW_TESTS_CALLS_H

#include "support.h"

enum { NUMBERS_BELOW = 100 };

/* Arrays of equally many LW_I32. The first two are never written, and `both` is the next two as one. */
typedef struct {
    lw_context *ctx;
    lw_array in, sorted, out, side, both;
} call_arrays;

typedef struct {
    const char *name; /* of the library's function, and then perhaps a space and more */
    lw_status (*make)(const call_arrays *o);
    bool is_long; /* it needs many items to take several launches */
} call;

extern const call calls[];
extern const size_t call_count;

#endif
