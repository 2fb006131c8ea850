/* Makes the call of a case, and compares all its memory with what the reference expects. */
#ifndef LW_TESTS_DIFFERENTIAL_VERDICT_H
#define LW_TESTS_DIFFERENTIAL_VERDICT_H

#include "views.h"

void begin_verdict(void);
/* False if the call wrote no results, rightly or not. */
#define RUNS(call) (upload(), has_results(call))
bool has_results(lw_status status);

/* For a case whose floats are computed, since devices differ in the NaNs that they make. */
void allow_any_nan(void);
/* The row converts to the output's type. What is not expected must stay as it was. */
void expect_row(const view *output, size_t i, const layout *l, const cell *row);
static inline void expect_item(const view *output, size_t i, const view *input, size_t place) {
    expect_row(output, i, input->items.layout, row_of(&input->items, place));
}
void expect_count(const view *output, size_t i, size_t number);
/* Whether the call stored just that row. */
bool holds_row(const view *output, size_t i, const layout *l, const cell *row);
/* What went wrong, or NULL. */
const char *verdict(void);

#endif
