/* Replace, copy, fill, sequence, transform, for_each, gather and scatter. */
#include "algorithms.h"
#include "comparisons.h"

typedef enum { BY_VALUE, BY_PREDICATE, BY_STENCIL } criterion;

static view draw_any_input(const char *name, const layout *l, unsigned rules) {
    return draw_input(name, draw_items(l, draw_count(l)), rules);
}

static void check_replace(criterion by, bool copies) {
    const bool is_one_view = !copies || draw_option("one view", 6);
    const layout *l = draw_layout();
    const unsigned rules = !is_one_view ? 0 : by == BY_VALUE ? WRITTEN | MAY_REPEAT : WRITTEN;
    const view input = draw_any_input(copies ? "input" : "data", l, rules);
    const size_t count = input.items.count;
    const bool has_own_stencil = by == BY_STENCIL && (input.is_permuted || !shape_one_in(6));
    const view stencil = has_own_stencil ? draw_input("stencil", draw_items(draw_layout(), count), 0) : input;
    const predicate p = by == BY_VALUE ? (predicate){0} : draw_predicate(&stencil.items, false);
    const view output = is_one_view ? input : draw_output("output", draw_stored(l), count, 0);
    const layout *stored = output.items.layout;
    const cell *old_row = draw_row(&input.items), *new_row = draw_items(stored, 1).cells;
    const lw_value old_value = draw_value_of(l, old_row), new_value = draw_value_of(stored, new_row);
    const lw_array in = input.array, out = output.array;

    upload();
    lw_status status;
    if (by == BY_VALUE)
        status =
            copies ? lw_replace_copy(ctx, in, out, old_value, new_value) : lw_replace(ctx, in, old_value, new_value);
    else if (by == BY_PREDICATE)
        status = copies ? lw_replace_copy_if(ctx, in, out, p.function, new_value)
                        : lw_replace_if(ctx, in, p.function, new_value);
    else
        status = copies ? lw_replace_copy_if_stencil(ctx, in, stencil.array, out, p.function, new_value)
                        : lw_replace_if_stencil(ctx, in, stencil.array, p.function, new_value);
    if (!has_results(status)) return;
    for (size_t i = 0; i < count; i++) {
        const cell *row = row_of(&input.items, i);
        const bool is_hit = by == BY_VALUE ? compare_rows(l, row, l, old_row) == 0 : p.holds[i];
        expect_row(&output, i, is_hit ? stored : l, is_hit ? new_row : row);
    }
}

void try_replace(void) { check_replace(BY_VALUE, false); }
void try_replace_if(void) { check_replace(BY_PREDICATE, false); }
void try_replace_if_stencil(void) { check_replace(BY_STENCIL, false); }
void try_replace_copy(void) { check_replace(BY_VALUE, true); }
void try_replace_copy_if(void) { check_replace(BY_PREDICATE, true); }
void try_replace_copy_if_stencil(void) { check_replace(BY_STENCIL, true); }

void try_copy(void) {
    const view input = draw_any_input("input", draw_layout(), 0);
    const view output = draw_output("output", draw_stored(input.items.layout), input.items.count, 0);
    if (!RUNS(lw_copy(ctx, input.array, output.array))) return;
    for (size_t i = 0; i < input.items.count; i++) expect_item(&output, i, &input, i);
}

void try_fill(void) {
    const layout *l = draw_layout();
    const view output = draw_output("output", l, draw_count(l), 0);
    const cell *row = draw_items(l, 1).cells;
    if (!RUNS(lw_fill(ctx, output.array, draw_value_of(l, row)))) return;
    for (size_t i = 0; i < output.items.count; i++) expect_row(&output, i, l, row);
}

void try_sequence(void) {
    const layout *l = draw_scalar_layout();
    if (is_float(l->type) && !device()->has_f64) l = scalar_layout(LW_I32);
    const view output = draw_output("output", l, draw_count(l), 0);
    const bool is_real = is_float(l->type);
    const layout *start_layout = is_real ? scalar_layout(LW_F64) : l,
                 *counted = scalar_layout(is_real ? LW_F64 : LW_U64);
    const cell start = is_real ? cell_of(LW_F64, (long double)case_skewed(20) / 7) : draw_cell(l->fields);
    const int64_t step = (int64_t)case_skewed(62) - (int64_t)case_skewed(20);
    const double first = (double)number_in(start_layout->type, start), real_step = (double)(step % 1000) / 3;
    if (!RUNS(lw_sequence(ctx, output.array, value_of(start_layout, &start),
                          is_real ? LW_VALUE(real_step) : LW_VALUE(step))))
        return;
    for (size_t i = 0; i < output.items.count; i++) {
        const cell item = is_real ? cell_of(LW_F64, first + (double)i * real_step)
                                  : converted(l->type, start, LW_U64) + i * (uint64_t)step;
        expect_row(&output, i, counted, &item);
    }
}

/* Each field of a transform's result comes from the next field of its item. An integer becomes 24 bits, which a
 * float holds. */
static int source_column(const layout *from, int column) { return (column + 1) % from->width; }
static bool is_negated(lw_type from, lw_type to) {
    return is_float(from) && is_float(to) && !(from == LW_F64 && is_half(to));
}

static lw_function transformation(const layout *from, const layout *to, uint64_t salt, uint64_t step) {
    const char *code = "{ lw_result r;";
    for (int k = 0; k < to->width; k++) {
        const field *f = &from->fields[source_column(from, k)];
        const char *x = text("x%s", f->path);
        const char *result = is_negated(f->type, to->fields[k].type) ? text("-%s", x)
                             : is_float(f->type)                     ? text("%s < 1", x)
                                                                     : text("(salt + %s) * (salt + step * i) >> 40", x);
        code = text("%s r%s = %s;", code, to->fields[k].path, result);
    }
    allow_any_nan();
    return LW_FN(text("%s return r; }", code), salt, step);
}

void try_transform(void) {
    const bool is_one_view = draw_option("one view", 5);
    const layout *from = draw_computed_layout(), *to = is_one_view || shape_one_in(3) ? from : draw_computed_layout();
    const view input = draw_any_input("input", from, is_one_view ? WRITTEN | MAY_REPEAT : 0);
    const view output = is_one_view ? input : draw_output("output", to, input.items.count, 0);
    /* Where an index repeats, the result must not depend on which `i` has it. */
    const uint64_t salt = case_bits(), step = is_one_view && input.is_permuted ? 0 : case_bits();
    if (!RUNS(lw_transform(ctx, input.array, output.array, transformation(from, to, salt, step)))) return;
    for (size_t i = 0; i < input.items.count; i++) {
        cell row[MOST_FIELDS];
        for (int k = 0; k < to->width; k++) {
            const lw_type type = from->fields[source_column(from, k)].type;
            const cell bits = row_of(&input.items, i)[source_column(from, k)];
            const long double x = number_in(type, bits);
            row[k] = cell_of(to->fields[k].type,
                             is_negated(type, to->fields[k].type) ? -x
                             : is_float(type)
                                 ? x < 1
                                 : (long double)((salt + converted(type, bits, LW_U64)) * (salt + step * i) >> 40));
        }
        expect_row(&output, i, to, row);
    }
}

void try_for_each(void) {
    const layout *l = draw_memory_layout();
    const size_t count = draw_count(l);
    const view input = draw_input("from", draw_items(l, count), CAPTURED);
    const view output = draw_output("to", l, count, CAPTURED | UNCHECKED);
    const uint64_t period = 1 + case_skewed(8);
    const lw_function reverse = LW_FN("{ if (i % period != 1) to[count - 1 - i] = from[i]; }", LW_AS(from, input.array),
                                      LW_AS(to, output.array), count, period);
    if (!RUNS(lw_for_each(ctx, count, reverse))) return;
    for (size_t i = 0; i < count; i++)
        if (i % period != 1) expect_item(&output, count - 1 - i, &input, i);
}

/* The indices of a gather or scatter, with its stencil. */
typedef struct {
    size_t count, reach, *places;
    lw_array indices, stencil;
    predicate moves;
} routing;

static bool is_moved(const routing *r, size_t i) { return !r->moves.holds || r->moves.holds[i]; }

static routing draw_routing(const layout *l, bool is_unique) {
    routing r = {.count = draw_count(l)};
    r.reach = at_most(1 + case_skewed(10) + (is_unique || case_one_in(2) ? r.count : 0), most_items());
    r.places = is_unique ? draw_distinct(r.count, r.reach) : temporary(r.count * sizeof *r.places);
    for (size_t i = 0; !is_unique && i < r.count; i++) r.places[i] = case_below(r.reach);
    if (shape_one_in(2)) {
        const view stencil = draw_input("stencil", draw_items(draw_layout(), r.count), 0);
        r.stencil = stencil.array;
        r.moves = draw_predicate(&stencil.items, true);
    }
    /* The indices of items that stay are not looked at. */
    const table indices = table_of_numbers(draw_index_type(), r.places, r.count);
    for (size_t i = 0; i < r.count; i++)
        if (!is_moved(&r, i)) indices.cells[i] = draw_cell(indices.layout->fields);
    r.indices = draw_input("indices", indices, FIXED).array;
    return r;
}

void try_gather(void) {
    const layout *l = draw_layout();
    const routing r = draw_routing(l, false);
    const view source = draw_input("source", draw_items(l, r.reach), PERMUTED);
    const view output = draw_output("output", draw_stored(l), r.count, 0);
    const lw_gather_options options = {r.stencil, r.moves.function};
    if (!RUNS(lw_gather(ctx, source.array, r.indices, output.array, &options))) return;
    for (size_t i = 0; i < r.count; i++)
        if (is_moved(&r, i)) expect_item(&output, i, &source, r.places[i]);
}

void try_scatter(void) {
    const layout *l = draw_layout();
    const bool is_unique = draw_option("indices_are_unique", 3);
    const routing r = draw_routing(l, is_unique);
    const view source = draw_input("source", draw_items(l, r.count), 0);
    const view output = draw_output("output", draw_stored(l), r.reach, PERMUTED);
    const lw_scatter_options options = {r.stencil, r.moves.function, is_unique};
    if (!RUNS(lw_scatter(ctx, source.array, r.indices, output.array, &options))) return;
    /* Any one of the items for a place may win, whole. */
    for (int winners_only = 0; winners_only < 2; winners_only++)
        for (size_t i = 0; i < r.count; i++)
            if (is_moved(&r, i) && (!winners_only || holds_row(&output, r.places[i], l, row_of(&source.items, i))))
                expect_item(&output, r.places[i], &source, i);
}
