#include "items.h"

cell cell_of(lw_type type, long double number) {
    /* store_number writes through a pointer of the scalar's own type. */
    union {
        cell bits;
        uint16_t u16;
        uint32_t u32;
        float f32;
        double f64;
    } item = {0};
    store_number(type, &item, number);
    return item.bits;
}

cell converted(lw_type from, cell bits, lw_type to) {
    if (from == to) return bits;
    const long double number = number_in(from, bits);
    const bool is_undefined =
        is_float(from) && !is_float(to) && to != LW_BOOL && !(number >= -0x1p63L && number < 0x1p64L);
    return is_undefined ? 0 : cell_of(to, number);
}

void convert_row(const layout *from, const cell *row, const layout *to, cell *result) {
    for (int f = 0; f < to->width; f++) result[f] = converted(from->fields[f].type, row[f], to->fields[f].type);
}

int compare_cells(lw_type first_type, cell first, lw_type second_type, cell second) {
    if (first_type == second_type && first == second) return 0;
    const long double a = number_in(first_type, first), b = number_in(second_type, second);
    return is_less(b, a) - is_less(a, b);
}

int compare_rows(const layout *first, const cell *a, const layout *second, const cell *b) {
    int sign = 0;
    for (int f = 0; f < first->width && !sign; f++)
        sign = compare_cells(first->fields[f].type, a[f], second->fields[f].type, b[f]);
    return sign;
}

table blank_table(const layout *l, size_t count) {
    return (table){l, count, (size_t)l->width, temporary(count * (size_t)l->width * sizeof(cell))};
}

table table_of_numbers(lw_type type, const size_t *numbers, size_t count) {
    const table t = blank_table(scalar_layout(type), count);
    for (size_t i = 0; i < count; i++) t.cells[i] = numbers[i];
    return t;
}

table rearranged(const table *t, const size_t *places, size_t count) {
    const table result = blank_table(t->layout, count);
    for (size_t i = 0; i < count; i++) copy_row(t->layout, row_of(&result, i), row_of(t, places[i]));
    return result;
}

cell draw_cell(const field *f) { return case_bits() & all_ones(f); }

enum { UNIFORM, NARROW, RISING, FALLING, ALL_EQUAL, FEW, REPEATED, CLUSTERED, NESTED, OUTLIERS, SMALL, SPREADS };

/* Its low `bits` count. */
static uint64_t draw_spread(uint64_t spread, unsigned bits, size_t i, size_t count, uint64_t salt, uint64_t reach) {
    switch (spread) {
    case NARROW: return salt + case_below(reach);
    case RISING: return UINT64_MAX / count * i >> (64 - bits);
    case FALLING: return UINT64_MAX / count * (count - 1 - i) >> (64 - bits);
    case ALL_EQUAL: return salt;
    case FEW: return scrambled(salt + case_below(3));
    case REPEATED: return scrambled(salt + case_below(reach));
    case CLUSTERED: return scrambled(salt + case_skewed(4)) + case_below(reach);
    case NESTED: return case_bits() >> (64 - bits) >> case_below(bits);
    case OUTLIERS: return case_below(count) < 2 ? case_bits() : salt;
    default: return case_bits();
    }
}

/* An integer's extremes, or a float's zeros, infinities, NaNs and extremes, of either sign. */
static cell draw_special(const field *f, cell infinity) {
    const cell sign = (cell)1 << (bits_of(f) - 1);
    const cell magnitudes[] = {0, sign - 1, 1, 0, infinity, infinity + 1, infinity - 1};
    const cell magnitude = magnitudes[case_below(is_float(f->type) ? LENGTH(magnitudes) : 3)];
    return magnitude | (case_one_in(2) ? sign : 0);
}

static void draw_column(const table *t, int column) {
    const field *f = &t->layout->fields[column];
    /* Later fields matter to an order only where the first ones tie. */
    const uint64_t spread = column + 1 < t->layout->width && case_one_in(2) ? FEW : case_below(SPREADS);
    const uint64_t salt = case_one_in(3) ? 0 : case_bits(), reach = 2 + case_skewed(18);
    const uint64_t special_odds = case_one_in(3) ? 2 + case_skewed(12) : 0;
    const cell infinity = is_float(f->type) ? cell_of(f->type, INFINITY) : 0;
    cell small[9];
    for (size_t k = 0; spread == SMALL && k < LENGTH(small); k++) small[k] = cell_of(f->type, (long double)k - 4);
    for (size_t i = 0; i < t->count; i++) {
        cell bits = spread == SMALL ? small[case_below(LENGTH(small))]
                                    : draw_spread(spread, bits_of(f), i, t->count, salt, reach);
        if (special_odds && case_one_in(special_odds)) bits = draw_special(f, infinity);
        row_of(t, i)[column] = bits & all_ones(f);
    }
}

table draw_items(const layout *l, size_t count) {
    const table t = blank_table(l, count);
    for (int f = 0; f < l->width; f++) draw_column(&t, f);
    return t;
}

const cell *draw_row(const table *t) {
    if (!t->count || case_one_in(8)) return draw_items(t->layout, 1).cells;
    return row_of(t, case_below(t->count));
}

void pack_row(const layout *l, const cell *row, char *item) {
    for (int f = 0; f < l->width; f++) memcpy(item + l->fields[f].offset, &row[f], l->fields[f].size);
}

lw_value value_of(const layout *l, const cell *row) {
    if (l->type) {
        char item[MOST_FIELDS * sizeof(cell)];
        memset(item, (int)case_below(256), sizeof item);
        pack_row(l, row, item);
        return lw_value_of(l->type, item, l->size);
    }
    lw_value columns[MOST_ZIPPED + 1] = {0};
    for (int k = 0; k < l->column_count; row += l->columns[k++]->width) columns[k] = value_of(l->columns[k], row);
    return lw_item(columns);
}

lw_value draw_value_of(const layout *l, const cell *row) {
    if (is_scalar(l) && case_one_in(3)) {
        const long double number = number_in(l->type, *row);
        if ((double)number == number) return LW_VALUE((double)number);
    }
    return value_of(l, row);
}
