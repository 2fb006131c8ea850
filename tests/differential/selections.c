/* Select, partition, and the calls on runs of equal keys. */
#include "algorithms.h"
#include "comparisons.h"
#include "operators.h"

/* An output has the input's count, or just enough items, or a few more. */
static view draw_room(const char *name, const layout *l, size_t results, size_t count) {
    const size_t room = case_one_in(4) ? at_most(results + case_skewed(3), most_items()) : count;
    return draw_output(name, l, room, 0);
}

static view draw_count_output(void) { return draw_output("count", draw_counter(), 1, 0); }

static void check_selection(bool partitions) {
    const layout *l = draw_layout();
    const size_t count = draw_count(l);
    const view input = draw_input("input", draw_items(l, count), 0);
    const bool has_stencil = shape_one_in(3), has_rest = !partitions && shape_one_in(3);
    const view stencil = has_stencil ? draw_input("stencil", draw_items(draw_layout(), count), 0) : (view){0};
    const predicate p = draw_predicate(has_stencil ? &stencil.items : &input.items, true);
    size_t hits = 0;
    for (size_t i = 0; i < count; i++) hits += p.holds[i];
    const layout *stored = draw_stored(l);
    const view output = partitions ? draw_output("output", stored, count, 0) : draw_room("output", stored, hits, count);
    const view rest = has_rest ? draw_room("rest", draw_stored(l), count - hits, count) : (view){0};
    const view counter = draw_count_output();
    if (!RUNS(partitions ? lw_partition(ctx, input.array, output.array, counter.array, p.function,
                                        &(lw_partition_options){stencil.array})
                         : lw_select(ctx, input.array, output.array, counter.array, p.function,
                                     &(lw_select_options){stencil.array, rest.array})))
        return;
    for (size_t i = 0, selected = 0; i < count; i++) {
        if (p.holds[i])
            expect_item(&output, selected++, &input, i);
        else if (partitions)
            expect_item(&output, hits + i - selected, &input, i);
        else if (has_rest)
            expect_item(&rest, i - selected, &input, i);
    }
    expect_count(&counter, 0, hits);
}

void try_select(void) { check_selection(false); }
void try_partition(void) { check_selection(true); }

static void expect_firsts(const segments *runs, const view *input, const view *output, const view *counter) {
    for (size_t k = 0; k < runs->count; k++) expect_item(output, k, input, runs->bounds[k]);
    expect_count(counter, 0, runs->count);
}

void try_unique(void) {
    const layout *l = draw_layout();
    const size_t count = draw_count(l);
    const bool has_keys = shape_one_in(3);
    const segments runs =
        has_keys ? draw_runs("keys", draw_layout(), count, false) : draw_runs("input", l, count, false);
    const view input = has_keys ? draw_input("input", draw_items(l, count), 0) : runs.keys;
    const view output = draw_room("output", draw_stored(l), runs.count, count), counter = draw_count_output();
    lw_unique_options options = {.equal = runs.equal};
    if (has_keys) options.keys = runs.keys.array;
    if (!RUNS(lw_unique(ctx, input.array, output.array, counter.array, &options))) return;
    expect_firsts(&runs, &input, &output, &counter);
}

void try_run_length_encode(void) {
    const layout *l = draw_layout();
    const size_t count = draw_count(l);
    const segments runs = draw_runs("input", l, count, false);
    const view values = draw_room("values", draw_stored(l), runs.count, count);
    const view lengths = draw_room("lengths", draw_counter(), runs.count, count), counter = draw_count_output();
    const lw_run_length_options options = {runs.equal};
    if (!RUNS(lw_run_length_encode(ctx, runs.keys.array, values.array, lengths.array, counter.array, &options))) return;
    expect_firsts(&runs, &runs.keys, &values, &counter);
    for (size_t k = 0; k < runs.count; k++) expect_count(&lengths, k, runs.bounds[k + 1] - runs.bounds[k]);
}

void try_reduce_by_key(void) {
    const folding *op = draw_folding(0);
    const layout *l = draw_layout();
    const size_t count = draw_count(l->size > op->input->size ? l : op->input);
    const segments runs = draw_runs("keys", l, count, false);
    const view input = draw_operands(op, count), unique = draw_room("unique_keys", draw_stored(l), runs.count, count);
    const view output = draw_room("output", op->output, runs.count, count), counter = draw_count_output();
    const lw_reduce_by_key_options options = {op->init, op->accumulator, runs.equal};
    if (!RUNS(lw_reduce_by_key(ctx, runs.keys.array, input.array, unique.array, output.array, counter.array,
                               op->function, &options)))
        return;
    expect_firsts(&runs, &runs.keys, &unique, &counter);
    expect_totals(op, &input.items, runs.bounds, runs.count, &output);
}
