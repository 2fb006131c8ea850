#include "comparisons.h"

static lw_function described(const char *name, const char *code, const lw_value *captures) {
    describe(" %s=\"%s\"", name, code);
    return lw_make_function(code, captures);
}

predicate draw_predicate(const table *tested, bool may_be_none) {
    enum { IS_LESS, IS_EQUAL, IS_WITHIN, IS_NOT_ZERO };
    const layout *l = tested->layout;
    const uint64_t test = shape_below(may_be_none && is_scalar(l) ? 4 : 3), column = shape_below((uint64_t)l->width);
    const field *f = &l->fields[column];
    const cell bits = draw_row(tested)[column];
    const long double limit = number_in(f->type, bits);
    const bool flips = case_one_in(2);
    const int64_t first = (int64_t)case_below(tested->count + 1), end = first + (int64_t)case_skewed(20);

    predicate p = {.holds = temporary(tested->count)};
    if (test == IS_WITHIN)
        p.function = described("predicate", "(i >= first && i < end) != flips", LW_ARGS(first, end, flips));
    else if (test != IS_NOT_ZERO)
        p.function =
            described("predicate", text("(%s %s limit) != flips", number_text("x", f), test == IS_LESS ? "<" : "=="),
                      LW_ARGS(LW_AS(limit, lw_value_of(f->type, &bits, f->size)), flips));
    for (size_t i = 0; i < tested->count; i++) {
        const long double x = number_in(f->type, row_of(tested, i)[column]);
        p.holds[i] = test == IS_NOT_ZERO ? x != 0
                     : test == IS_WITHIN ? ((int64_t)i >= first && (int64_t)i < end) != flips
                                         : (test == IS_LESS ? x < limit : x == limit) != flips;
    }
    return p;
}

static segments with_room_for(size_t count, size_t first) {
    const segments s = {.bounds = temporary((count + 1) * sizeof(size_t))};
    s.bounds[0] = first;
    return s;
}

segments one_segment(size_t count) {
    segments s = with_room_for(1, 0);
    s.bounds[++s.count] = count;
    return s;
}

segments draw_rows(size_t *count) {
    const size_t wanted = case_one_in(4) ? (size_t)1 << case_below(14) : case_skewed(18);
    const size_t length = wanted && wanted <= *count ? wanted : *count / (1 + case_below(4)) + (*count < 4);
    segments s = with_room_for(*count / length, 0);
    for (s.row_length = length; s.count < *count / length; s.count++) s.bounds[s.count + 1] = (s.count + 1) * length;
    *count -= *count % length;
    describe(" row_length=%zu", length);
    return s;
}

/* Lengths around one, of any scale up to it, or next to a multiple of a warp; and stretches of empty segments. */
static segments draw_cuts(size_t first, size_t end, bool may_be_empty) {
    const size_t most = at_most(end - first + case_skewed(13) + 1, most_items() - 1);
    const unsigned bits = 1 + (unsigned)case_below(20);
    const uint64_t mix = case_below(3), gap_odds = may_be_empty && case_one_in(3) ? 1 + case_skewed(8) : 0;
    segments s = with_room_for(most, first);
    for (size_t at = first; s.count < most && (at < end || (may_be_empty && case_one_in(2)));) {
        const size_t length = mix == 0   ? case_below((size_t)1 << bits)
                              : mix == 1 ? case_skewed(bits)
                                         : 32 * (1 + case_skewed(bits / 2 + 1)) - at % 32 - 1 + case_below(3);
        at = at_most(at + length + (!length && !may_be_empty), end);
        const size_t repeats = 1 + (gap_odds && case_one_in(gap_odds) ? case_skewed(13) : 0);
        for (size_t k = 0; k < repeats && s.count < most; k++) s.bounds[++s.count] = at;
    }
    return s;
}

segments draw_segments(size_t *count, bool may_be_empty) {
    if (shape_one_in(2)) {
        *count += !*count && !may_be_empty;
        return one_segment(*count);
    }
    if (shape_one_in(2)) return draw_rows(count);
    const size_t first = case_one_in(2) ? 0 : case_below(*count / 3 + 1);
    segments s = draw_cuts(first, *count - (case_one_in(2) ? 0 : case_below(*count / 3 + 1)), may_be_empty);
    s.offsets = draw_input("segments", table_of_numbers(draw_index_type(), s.bounds, s.count + 1), FIXED).array;
    return s;
}

/* The items of a run are equal, but its zeros and NaNs have either sign. */
static table draw_repeated_items(const layout *l, size_t count) {
    const table t = draw_items(l, count);
    const segments runs = draw_cuts(0, case_one_in(4) ? 0 : count, false);
    for (size_t k = 0; k < runs.count; k++) {
        const cell *first = row_of(&t, runs.bounds[k]);
        for (int f = 0; f < l->width; f++) {
            const long double number = number_in(l->fields[f].type, first[f]);
            const cell sign = is_float(l->fields[f].type) && (number == 0 || isnan(number))
                                  ? (cell)1 << (8 * l->fields[f].size - 1)
                                  : 0;
            for (size_t i = runs.bounds[k] + 1; i < runs.bounds[k + 1]; i++)
                row_of(&t, i)[f] = first[f] ^ (sign & case_bits());
        }
    }
    return t;
}

segments draw_runs(const char *name, const layout *l, size_t count, bool is_reversed) {
    segments s = with_room_for(count, 0);
    s.keys = draw_input(name, draw_repeated_items(l, count), 0);
    const bool has_equal = shape_one_in(3), is_symmetric = shape_one_in(2);
    const uint64_t column = shape_below((uint64_t)l->width);
    const field *f = &l->fields[column];
    if (has_equal)
        s.equal = described(
            "equal", text("%s %s %s", number_text("a", f), is_symmetric ? "==" : "<=", number_text("b", f)), NULL);
    for (size_t i = 1; i < count; i++) {
        const cell *a = row_of(&s.keys.items, i - !is_reversed), *b = row_of(&s.keys.items, i - is_reversed);
        const bool is_equal = !has_equal     ? compare_rows(l, a, l, b) == 0
                              : is_symmetric ? number_in(f->type, a[column]) == number_in(f->type, b[column])
                                             : number_in(f->type, a[column]) <= number_in(f->type, b[column]);
        if (!is_equal) s.bounds[++s.count] = i;
    }
    if (count) s.bounds[++s.count] = count;
    return s;
}

/* `less` looks at some bits of one field, and is the reverse of their default order. */
order draw_order(const layout *l) {
    order o = {.descending = draw_option("descending", 2), .mask = UINT64_MAX};
    if (!shape_one_in(4)) return o;
    o.column = (int)shape_below((uint64_t)l->width);
    const field *f = &l->fields[o.column];
    const char *a = number_text("a", f), *b = number_text("b", f);
    if (is_float(f->type)) {
        o.less = described("less", text("!isnan(%s) && !(%s <= %s)", b, a, b), NULL);
    } else {
        o.mask = draw_cell(f);
        o.less = described("less", text("(%s & mask) > (%s & mask)", a, b),
                           LW_ARGS(LW_AS(mask, lw_value_of(f->type, &o.mask, f->size))));
    }
    return o;
}

static int direction_of(const order *o) { return o->descending == !o->less.term.shape ? -1 : 1; }

int compare_in_order(const order *o, const layout *first, const cell *a, const layout *second, const cell *b) {
    if (!o->less.term.shape) return direction_of(o) * compare_rows(first, a, second, b);
    const lw_type type = first->fields[o->column].type;
    return direction_of(o) * compare_cells(type, a[o->column] & o->mask, type, b[o->column] & o->mask);
}

/* The leading field, rounded, settles most comparisons without a look at the table. */
typedef struct {
    double rough;
    size_t place;
} entry;

typedef struct {
    const order *order;
    const table *keys;
} sorted_by;

static int compare_entries(const void *first, const void *second, void *data) {
    const entry *a = first, *b = second;
    if (a->rough != b->rough) return a->rough < b->rough ? -1 : 1;
    const sorted_by *by = data;
    const layout *l = by->keys->layout;
    const int sign = compare_in_order(by->order, l, row_of(by->keys, a->place), l, row_of(by->keys, b->place));
    return sign ? sign : (a->place > b->place) - (a->place < b->place);
}

size_t *stable_order(const order *o, const table *keys, const segments *s) {
    entry *entries = temporary(keys->count * sizeof *entries);
    size_t *places = temporary(keys->count * sizeof *places);
    for (size_t i = 0; i < keys->count; i++) {
        const double rough =
            (double)number_in(keys->layout->fields[o->column].type, row_of(keys, i)[o->column] & o->mask);
        entries[i] = (entry){direction_of(o) * (isnan(rough) ? INFINITY : rough), i};
    }
    for (size_t k = 0; k < s->count; k++)
        qsort_r(entries + s->bounds[k], s->bounds[k + 1] - s->bounds[k], sizeof *entries, compare_entries,
                &(sorted_by){o, keys});
    for (size_t i = 0; i < keys->count; i++) places[i] = entries[i].place;
    return places;
}

table sorted_table(const order *o, table keys) {
    const segments whole = one_segment(keys.count);
    return rearranged(&keys, stable_order(o, &keys, &whole), keys.count);
}

size_t bound_of(const order *o, const table *keys, const layout *l, const cell *needle, bool is_upper) {
    size_t low = 0, high = keys->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (compare_in_order(o, keys->layout, row_of(keys, middle), l, needle) < is_upper)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
