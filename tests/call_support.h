/* A call of every engine and kind of sweep on device memory, for the promises that all algorithms share. */
#ifndef LW_TESTS_CALL_SUPPORT_H
#define LW_TESTS_CALL_SUPPORT_H

#include "support.h"

typedef struct {
    uint64_t count; /* a multiple of 3 */
    lw_array bytes, ints, other_ints, offsets, words, floats, other_floats, merged, numbers, bins, answers;
} call_arrays;

/* They last until the context closes. */
call_arrays allocate_call_arrays(uint64_t count);
/* Begins by filling the arrays. Nothing in it needs to wait. */
void make_every_call(const call_arrays *a);
/* Looks at the counts and answers that those calls have left, and then spoils them. */
void check_every_call(const call_arrays *a);

#endif
