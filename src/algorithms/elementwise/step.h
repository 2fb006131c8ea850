/* What happens to one item, on any device: see engine.h. generate.c defines the LW_ names that this uses. */
#ifndef LW_ALGORITHMS_ELEMENTWISE_STEP_H
#define LW_ALGORITHMS_ELEMENTWISE_STEP_H

#include "algorithms/elementwise/row.h"

LW_DEVICE lw_bool lw_is_hit(lw_env *env, lw_i64 i, lw_row *row) {
#if defined(LW_PREDICATE)
    return LW_PREDICATE(env, LW_READ_TESTED(env, i, row), i);
#elif defined(LW_OLD_VALUE)
    return LW_MATCHES(LW_READ_TESTED(env, i, row), LW_OLD_VALUE(env, i, row));
#else
    return true;
#endif
}

LW_DEVICE void lw_step(lw_env *env, lw_i64 i, lw_row *row, lw_bool is_hit) {
#if defined(LW_CLAIM)
    if (is_hit) LW_CLAIM(env, i, row);
#elif !defined(LW_WRITE_OUTPUT)
    LW_FUNCTION(env, LW_READ_INPUT(env, i, row), i);
#elif defined(LW_NEW_VALUE) && defined(LW_READ_INPUT) && !LW_SKIPS_MISSES
    const LW_TYPEOF(LW_NEW_VALUE(env, i, row)) kept = LW_TO_OUTPUT(LW_READ_INPUT(env, i, row));
    LW_WRITE_OUTPUT(env, i, row, is_hit ? LW_NEW_VALUE(env, i, row) : kept);
#elif defined(LW_NEW_VALUE)
    if (is_hit) LW_WRITE_OUTPUT(env, i, row, LW_NEW_VALUE(env, i, row));
#elif defined(LW_FUNCTION)
    LW_WRITE_OUTPUT(env, i, row, LW_TO_OUTPUT(LW_FUNCTION(env, LW_READ_INPUT(env, i, row), i)));
#else
    if (is_hit) LW_WRITE_OUTPUT(env, i, row, LW_TO_OUTPUT(LW_READ_INPUT(env, i, row)));
#endif
}

#endif
