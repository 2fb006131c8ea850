#include "views.h"

#include "verdict.h"

/* More would pass the limit on a view's bytes. */
enum { MOST_WRAPPERS = 3 };

static uint64_t wrapper_odds;
static int wrappers_left;

void begin_views(void) { wrapper_odds = shape_one_in(4) ? 0 : 2 + shape_below(4); }

static view build(table t, unsigned rules);

static bool is_free(const table *t, unsigned rules) { return t->cells && !(rules & (FIXED | WRITTEN | CAPTURED)); }

static bool may_change(const table *t, unsigned rules) { return is_free(t, rules) || rules & MAY_REPEAT; }

static view memory_view(table t, unsigned rules) {
    const layout *l = t.layout;
    const region *r = t.cells ? place_items(l, t.count, rules) : place_results(l, t.count, rules);
    for (size_t i = 0; t.cells && i < t.count; i++) pack_row(l, row_of(&t, i), r->start + i * l->size);
    view v = {.array = array_at(r->start, l->type, t.count, !(rules & WRITTEN) && shape_one_in(2))};
    for (int f = 0; f < l->width; f++) {
        const size_t end = f + 1 < l->width ? l->fields[f + 1].offset : l->size, offset = l->fields[f].offset;
        v.sinks[f] = (sink){r->start + offset, l->size, end - offset - l->fields[f].size, NULL};
    }
    return v;
}

static view zip_view(table t, unsigned rules) {
    if (rules & WRITTEN && (rules & PERMUTED || t.cells)) rules |= IN_ORDER;
    lw_value columns[MOST_ZIPPED + 1] = {0};
    view v = {0};
    describe("zip(");
    for (int k = 0, first = 0; k < t.layout->column_count; first += t.layout->columns[k++]->width) {
        const layout *l = t.layout->columns[k];
        if (k) describe(", ");
        const view column = build((table){l, t.count, t.stride, t.cells ? t.cells + first : NULL}, rules);
        columns[k] = lw_array_value(column.array);
        memcpy(v.sinks + first, column.sinks, (size_t)l->width * sizeof(sink));
    }
    describe(")");
    v.array = lw_zip(columns);
    return v;
}

/* A view of `count` items, whose item places[i] is item i of `t`. */
static view build_around(table t, const size_t *places, size_t count, unsigned rules) {
    table whole = {t.layout, count, 0, NULL};
    if (t.cells) {
        whole = blank_table(t.layout, count);
        for (size_t i = 0; i < count; i++)
            for (int f = 0; f < t.layout->width; f++) row_of(&whole, i)[f] = draw_cell(&t.layout->fields[f]);
        for (size_t i = 0; i < t.count; i++) copy_row(t.layout, row_of(&whole, places[i]), row_of(&t, i));
    }
    view v = build(whole, rules);
    for (size_t i = 0; may_change(&t, rules) && i < t.count; i++)
        copy_row(t.layout, row_of(&t, i), row_of(&whole, places[i]));
    for (sink *s = v.sinks; rules & WRITTEN && s < v.sinks + t.layout->width; s++) {
        size_t *composed = s->places ? temporary(t.count * sizeof *composed) : NULL;
        for (size_t i = 0; composed && i < t.count; i++) composed[i] = s->places[places[i]];
        s->places = composed ? composed : places;
    }
    return v;
}

static size_t draw_spare(size_t count) { return at_most(case_skewed(8), most_items() - count); }

static view slice_view(table t, unsigned rules) {
    const size_t spare = draw_spare(t.count), first = case_below(spare + 1), first_region = region_count();
    size_t *places = temporary(t.count * sizeof *places);
    for (size_t i = 0; i < t.count; i++) places[i] = first + i;
    describe("slice(");
    view v = build_around(t, places, t.count + spare, rules | SLICED);
    describe(", %zu, %zu)", first, t.count);
    slice_regions(first_region, first, t.count);
    v.array = lw_slice(v.array, first, t.count);
    return v;
}

static view permuted_view(table t, unsigned rules) {
    size_t count = t.count + draw_spare(t.count), *places = draw_distinct(t.count, count);
    if (may_change(&t, rules) && t.count && case_one_in(2)) {
        count = 1 + case_below(count);
        for (size_t i = 0; i < t.count; i++) places[i] %= count;
    }
    const size_t first_region = region_count();
    describe("permute(");
    view v = build_around(t, places, count, (rules | PERMUTED) & ~SLICED);
    seal_regions(first_region);
    describe(", ");
    const unsigned index_rules = FIXED | (rules & (APART | PERMUTED));
    v.array = lw_permute(v.array, build(table_of_numbers(draw_index_type(), places, t.count), index_rules).array);
    describe(")");
    v.is_permuted = true;
    return v;
}

static view mapped(const layout *l, lw_array source, const char *code, lw_value capture) {
    describe(", \"%s\")", code);
    if (is_half(l->type)) allow_any_nan();
    return (view){.array = lw_map(l->type, source, lw_make_function(code, (lw_value[]){capture, {.name = NULL}}))};
}

static void flip_bits(const table *t, uint64_t salt) {
    for (size_t i = 0; i < t->count; i++) *row_of(t, i) ^= (salt + i) & all_ones(t->layout->fields);
}

static view map_view(table t, unsigned rules) {
    const layout *l = t.layout;
    describe("map(");
    if (l->type >= LW_I8 && l->type <= LW_U64 && shape_one_in(2)) {
        const uint64_t salt = case_bits();
        flip_bits(&t, salt);
        const lw_array source = build(t, rules).array;
        flip_bits(&t, salt);
        return mapped(l, source, "x ^ (salt + i)", LW_AS(salt, salt));
    }
    if (shape_one_in(2)) {
        const size_t first_region = region_count();
        const lw_array entries = build(t, rules | CAPTURED).array;
        seal_regions(first_region);
        /* Both `x` and `i` are the index, also in a slice. */
        const char *code = number_text("entries[(x + i) / 2]", &(field){l->type, .path = "", .is_raw = true});
        return mapped(l, lw_indices(t.count), code, LW_AS(entries, entries));
    }
    const lw_array wanted = build(t, rules).array;
    describe(" beside ");
    const lw_array other = memory_view(draw_items(draw_scalar_layout(), t.count), rules).array;
    return mapped(l, LW_ZIP(other, wanted), "x.wanted", (lw_value){0});
}

static view generated_view(table t) {
    const layout *l = t.layout;
    if (is_scalar(l) && (l->type == LW_I64 || shape_one_in(3))) {
        for (size_t i = 0; i < t.count; i++) *row_of(&t, i) = cell_of(l->type, i);
        describe(l->type == LW_I64 ? "indices[%zu]" : "map(indices[%zu] to %s", t.count, l->name);
        return l->type == LW_I64 ? (view){.array = lw_indices(t.count)}
                                 : mapped(l, lw_indices(t.count), "x", (lw_value){0});
    }
    const cell *row = draw_row(&t);
    for (size_t i = 0; i < t.count; i++) copy_row(l, row_of(&t, i), row);
    describe("constant %s[%zu]", l->type ? l->name : "zip", t.count);
    return (view){.array = lw_constant(value_of(l, row), t.count)};
}

static view build(table t, unsigned rules) {
    const layout *l = t.layout;
    if (wrapper_odds && wrappers_left && shape_one_in(wrapper_odds)) {
        const uint64_t wrapper = shape_below(7);
        wrappers_left--;
        if (wrapper < 2) return slice_view(t, rules);
        if (wrapper < 4 && !(rules & (CAPTURED | IN_ORDER))) return permuted_view(t, rules);
        if (wrapper < 6 && !(rules & (CAPTURED | WRITTEN)) && l->type) return map_view(t, rules);
        if (is_free(&t, rules) && l->width <= 4) return generated_view(t);
    }
    if (!l->is_discarded) return l->type ? memory_view(t, rules) : zip_view(t, rules);
    describe("discard[%zu]", t.count);
    return (view){.array = lw_discard(t.count)};
}

view draw_input(const char *name, table items, unsigned rules) {
    describe(" %s=", name);
    begin_operand(name);
    /* A gather's source or a scatter's output shares the limit with the indices. */
    wrappers_left = rules & PERMUTED ? MOST_WRAPPERS - 1 : MOST_WRAPPERS;
    view v = build(items, rules);
    v.items = items;
    return v;
}

view draw_output(const char *name, const layout *l, size_t count, unsigned rules) {
    return draw_input(name, (table){l, count, 0, NULL}, rules | WRITTEN);
}
