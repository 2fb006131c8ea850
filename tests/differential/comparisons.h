/* Random predicates, equalities and orders, each with its serial twin. */
#ifndef LW_TESTS_DIFFERENTIAL_COMPARISONS_H
#define LW_TESTS_DIFFERENTIAL_COMPARISONS_H

#include "verdict.h"

typedef struct {
    lw_function function;
    bool *holds; /* for each item */
} predicate;

/* With `may_be_none`, it may be all zeros, which tests for an item that is not zero. */
predicate draw_predicate(const table *tested, bool may_be_none);

typedef struct {
    size_t count, *bounds; /* segment k is from bounds[k] to bounds[k + 1] */
    lw_array offsets;
    uint64_t row_length;
    view keys;
    lw_function equal;
} segments;

segments one_segment(size_t count);
/* It rounds the count down to whole rows. */
segments draw_rows(size_t *count);
/* One segment, rows or offsets. */
segments draw_segments(size_t *count, bool may_be_empty);
/* Keys, perhaps a function `equal`, and the runs that they make. */
segments draw_runs(const char *name, const layout *l, size_t count, bool is_reversed);

typedef struct {
    lw_function less;
    bool descending;
    int column; /* all that `less` looks at */
    cell mask;
} order;

order draw_order(const layout *l);
/* Negative if `a` goes before `b`, and positive if after. */
int compare_in_order(const order *o, const layout *first, const cell *a, const layout *second, const cell *b);
/* Where each item of a stable sort of each segment comes from. */
size_t *stable_order(const order *o, const table *keys, const segments *s);
table sorted_table(const order *o, table keys);
/* How many of the sorted keys go before the needle, or with `is_upper` not after it. */
size_t bound_of(const order *o, const table *keys, const layout *l, const cell *needle, bool is_upper);

#endif
