/* Tables of random items, as the references see them. */
#ifndef LW_TESTS_DIFFERENTIAL_ITEMS_H
#define LW_TESTS_DIFFERENTIAL_ITEMS_H

#include "layouts.h"

/* A field's bytes, and then zeros. An item is a row of these. */
typedef uint64_t cell;

typedef struct {
    const layout *layout;
    size_t count, stride;
    cell *cells;
} table;

static inline cell *row_of(const table *t, size_t i) { return t->cells + i * t->stride; }
static inline void copy_row(const layout *l, cell *to, const cell *from) {
    for (int f = 0; f < l->width; f++) to[f] = from[f];
}
static inline long double number_in(lw_type type, cell bits) { return number_at(type, &bits); }
static inline unsigned bits_of(const field *f) { return f->type == LW_BOOL ? 1 : 8 * (unsigned)f->size; }
static inline cell all_ones(const field *f) { return UINT64_MAX >> (64 - bits_of(f)); }
cell cell_of(lw_type type, long double number);
cell converted(lw_type from, cell bits, lw_type to);
void convert_row(const layout *from, const cell *row, const layout *to, cell *result);
/* The default order: negative, zero or positive. */
int compare_cells(lw_type first_type, cell first, lw_type second_type, cell second);
int compare_rows(const layout *first, const cell *a, const layout *second, const cell *b);

table blank_table(const layout *l, size_t count);
table table_of_numbers(lw_type type, const size_t *numbers, size_t count);
/* Row i is row places[i] of `t`. */
table rearranged(const table *t, const size_t *places, size_t count);
cell draw_cell(const field *f);
table draw_items(const layout *l, size_t count);
/* Most often one of the table's. */
const cell *draw_row(const table *t);

/* Writes a scalar or a struct as it lies in memory, but for its padding. */
void pack_row(const layout *l, const cell *row, char *item);
lw_value value_of(const layout *l, const cell *row);
/* The same, or another type's value that converts to it. */
lw_value draw_value_of(const layout *l, const cell *row);

#endif
