/* Random operators with their accumulators, inputs that suit them, and their serial twins. */
#ifndef LW_TESTS_DIFFERENTIAL_OPERATORS_H
#define LW_TESTS_DIFFERENTIAL_OPERATORS_H

#include "verdict.h"

typedef struct {
    const layout *input, *output;
    layout working; /* the accumulator's fields */
    char symbol;    /* as in `operation`, or one of this file's own */
    operation built_ins[MOST_FIELDS];
    uint64_t salt;
    cell start[MOST_FIELDS]; /* `init`, or else the identity */
    bool has_init, has_start;
    /* For the call */
    lw_function function;
    lw_value init;
    lw_type accumulator;
} folding;

enum { NEEDS_START = 1, MAY_SUBTRACT = 2 };

const folding *draw_folding(unsigned needs);
/* Floats give the same result in any grouping, and results do not settle after the first few items. */
view draw_operands(const folding *op, size_t count);
/* a = a op b, for two accumulators. */
void combine(const folding *op, cell *a, const cell *b);
/* Whether b is the strictly better minimum, or maximum. */
bool beats(const layout *l, const cell *a, const cell *b, bool is_minimum);
/* Expects the result of each segment. */
void expect_totals(const folding *op, const table *input, const size_t *bounds, size_t count, const view *output);

#endif
