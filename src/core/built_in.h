/* The operators that the library knows, for any type. */
#ifndef LW_CORE_BUILT_IN_H
#define LW_CORE_BUILT_IN_H

#include "core/shape.h"

typedef enum {
    LW_NOT_BUILT_IN,
    LW_BUILT_IN_SUM,
    LW_BUILT_IN_PRODUCT,
    LW_BUILT_IN_MIN,
    LW_BUILT_IN_MAX,
    LW_BUILT_IN_AND,
    LW_BUILT_IN_OR,
    LW_BUILT_IN_XOR,
    /* These have no identity. The first two pick between zips by the first column alone, and keep `a` in a tie. */
    LW_BUILT_IN_ARGMIN,
    LW_BUILT_IN_ARGMAX,
    LW_BUILT_IN_DIFFERENCE,
    LW_BUILT_INS
} lw_built_in;

/* Its code is the C for two numbers. */
lw_function lw_built_in_function(lw_built_in built_in);

/* For a call that is given none. It applies to scalars. */
lw_function lw_default_predicate(void);

static inline bool lw_has_identity(lw_built_in built_in) { return built_in && built_in < LW_BUILT_IN_ARGMIN; }

/* A value, or a bad term if the operator does not apply to the type. It only ever stands for no items, so the extremes
 * are those that the type it is `stored` as can hold. */
lw_term lw_identity_of(lw_built_in built_in, lw_type type, lw_type stored);

#endif
