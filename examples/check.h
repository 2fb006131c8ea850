/* How the examples stop on an error. */
#ifndef EXAMPLES_CHECK_H
#define EXAMPLES_CHECK_H

#include <lanework.h>
#include <stdio.h>
#include <stdlib.h>

static inline void check(lw_status status) {
    if (status == LW_OK) return;
    fprintf(stderr, "%s\n", lw_last_error());
    exit(1);
}

#endif
