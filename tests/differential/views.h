/* Random nests of views. An input is built backwards, from the items that it is to have. */
#ifndef LW_TESTS_DIFFERENTIAL_VIEWS_H
#define LW_TESTS_DIFFERENTIAL_VIEWS_H

#include "items.h"
#include "regions.h"

/* Where a field of each item is stored in the model. */
typedef struct {
    char *start; /* NULL if it is discarded */
    size_t stride, padding;
    const size_t *places; /* NULL if the items lie in order */
} sink;

typedef struct {
    lw_array array;
    table items; /* an output's have no cells */
    sink sinks[MOST_FIELDS];
    bool is_permuted; /* as a whole */
} view;

void begin_views(void);
/* Unless the rules say FIXED, the view may change the items. With WRITTEN, the call both reads and writes it. */
view draw_input(const char *name, table items, unsigned rules);
/* It may overlap the operands that were drawn before it, so it comes after all inputs. */
view draw_output(const char *name, const layout *l, size_t count, unsigned rules);

#endif
