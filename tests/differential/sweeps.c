/* Reductions and scans. */
#include "algorithms.h"
#include "comparisons.h"
#include "operators.h"

void try_reduce(void) {
    const folding *op = draw_folding(0);
    size_t count = draw_count(op->input);
    const segments s = draw_segments(&count, op->has_start);
    const view input = draw_operands(op, count), output = draw_output("output", op->output, s.count, 0);
    const lw_reduce_options options = {op->init, op->accumulator, s.offsets, s.row_length};
    if (!RUNS(lw_reduce(ctx, input.array, output.array, op->function, &options))) return;
    expect_totals(op, &input.items, s.bounds, s.count, &output);
}

typedef enum { COUNT_IF, ANY_OF, ALL_OF, FIND_IF } question;

static void check_question(question asked, lw_status (*call)(lw_context *, lw_array, lw_array, lw_function)) {
    const layout *l = draw_layout();
    const size_t count = draw_count(l);
    const view input = draw_input("input", draw_items(l, count), 0);
    const predicate p = draw_predicate(&input.items, true);
    const bool is_truth = asked == ANY_OF || asked == ALL_OF;
    const view output = draw_output("output", is_truth ? draw_stored(scalar_layout(LW_BOOL)) : draw_counter(), 1, 0);
    if (!RUNS(call(ctx, input.array, output.array, p.function))) return;
    size_t hits = 0, first = count;
    for (size_t i = count; i-- > 0;)
        if (p.holds[i]) hits++, first = i;
    const size_t answers[] = {[COUNT_IF] = hits, [ANY_OF] = hits > 0, [ALL_OF] = hits == count, [FIND_IF] = first};
    expect_count(&output, 0, answers[asked]);
}

void try_count_if(void) { check_question(COUNT_IF, lw_count_if); }
void try_any_of(void) { check_question(ANY_OF, lw_any_of); }
void try_all_of(void) { check_question(ALL_OF, lw_all_of); }
void try_find_if(void) { check_question(FIND_IF, lw_find_if); }

static void check_extreme(bool is_minimum) {
    const layout *l = draw_layout();
    size_t count = draw_count(l);
    const segments s = draw_segments(&count, false);
    const view input = draw_input("input", draw_items(l, count), 0);
    const view index = draw_output("index", draw_counter(), s.count, 0);
    const lw_extreme_options options = {s.offsets, s.row_length};
    if (!RUNS((is_minimum ? lw_argmin : lw_argmax)(ctx, input.array, index.array, &options))) return;
    for (size_t k = 0; k < s.count; k++) {
        size_t best = s.bounds[k];
        for (size_t i = best; i < s.bounds[k + 1]; i++)
            if (beats(l, row_of(&input.items, best), row_of(&input.items, i), is_minimum)) best = i;
        expect_count(&index, k, best - s.bounds[k]);
    }
}

void try_argmin(void) { check_extreme(true); }
void try_argmax(void) { check_extreme(false); }

static void expect_scan(scan_kind kind, const folding *op, const table *input, size_t first, size_t end, bool reverse,
                        const view *output) {
    const layout *l = &op->working;
    cell before[MOST_FIELDS], item[MOST_FIELDS], after[MOST_FIELDS];
    copy_row(l, before, op->start);
    for (size_t step = 0; step < end - first; step++) {
        const size_t i = reverse ? end - 1 - step : first + step;
        convert_row(op->input, row_of(input, i), l, item);
        copy_row(l, after, step || op->has_init ? before : item);
        if (step || op->has_init) combine(op, after, item);
        expect_row(output, i, l, kind == EXCLUSIVE ? before : after);
        copy_row(l, before, kind == ADJACENT ? item : after);
    }
}

static void check_any_scan(scan_kind kind,
                           lw_status (*call)(lw_context *, lw_array, lw_array, lw_function, const lw_scan_options *)) {
    const folding *op = draw_folding(kind == EXCLUSIVE ? NEEDS_START : kind == ADJACENT ? MAY_SUBTRACT : 0);
    const bool reverse = draw_option("reverse", 3);
    size_t count = draw_count(op->input);
    const segments s = shape_one_in(4) ? draw_runs("keys", draw_layout(), count, reverse) : draw_segments(&count, true);
    const view input = draw_operands(op, count), output = draw_output("output", op->output, count, 0);
    const lw_scan_options options = {op->init,     op->accumulator, reverse, s.offsets,
                                     s.row_length, s.keys.array,    s.equal};
    if (!RUNS(call(ctx, input.array, output.array, op->function, &options))) return;
    for (size_t k = 0; k < s.count; k++)
        expect_scan(kind, op, &input.items, s.bounds[k], s.bounds[k + 1], reverse, &output);
}

void try_inclusive_scan(void) { check_any_scan(INCLUSIVE, lw_inclusive_scan); }
void try_exclusive_scan(void) { check_any_scan(EXCLUSIVE, lw_exclusive_scan); }
void try_adjacent_difference(void) { check_any_scan(ADJACENT, lw_adjacent_difference); }
