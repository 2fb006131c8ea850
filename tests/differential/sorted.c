/* Sort, merge, top-k, and the searches of sorted arrays. */
#include "algorithms.h"
#include "comparisons.h"

/* A GPU changes its way to sort at a few million keys. */
enum { LARGE_SORT_ODDS = 50 };

void try_sort(void) {
    const layout *l = draw_layout(), *carried = shape_one_in(4) ? scalar_layout(LW_I64) : draw_layout();
    const bool has_values = shape_one_in(2);
    size_t count = draw_count_with_odds(l->size + (has_values ? carried->size : 0), LARGE_SORT_ODDS);
    const segments s = draw_segments(&count, true);
    const view keys = draw_input("keys", draw_items(l, count), 0);
    const view values = has_values ? draw_input("values", draw_items(carried, count), 0) : (view){0};
    const order o = draw_order(l);
    const view output = draw_output("output", draw_stored(l), count, 0);
    const view values_out = has_values ? draw_output("values_out", draw_stored(carried), count, 0) : (view){0};
    const lw_sort_options options = {values.array, values_out.array, o.descending, o.less, s.offsets, s.row_length};
    if (!RUNS(lw_sort(ctx, keys.array, output.array, &options))) return;
    const size_t *places = stable_order(&o, &keys.items, &s);
    for (size_t i = s.bounds[0]; i < s.bounds[s.count]; i++) {
        expect_item(&output, i, &keys, places[i]);
        if (has_values) expect_item(&values_out, i, &values, places[i]);
    }
}

/* Deals the items into two tables: at random, or one part after the other. */
static void deal(const table *all, table hands[2]) {
    const size_t cut = case_below(all->count + 1);
    const bool is_mixed = !case_one_in(4), first = case_one_in(2);
    for (int k = 0; k < 2; k++) hands[k] = blank_table(all->layout, all->count), hands[k].count = 0;
    for (size_t i = 0; i < all->count; i++) {
        table *hand = &hands[((is_mixed ? case_below(all->count) : i) < cut) == first];
        copy_row(all->layout, row_of(hand, hand->count++), row_of(all, i));
    }
}

void try_merge(void) {
    const layout *l = draw_layout(), *carried = draw_layout();
    const bool has_values = shape_one_in(2);
    const order o = draw_order(l);
    const table all = sorted_table(&o, draw_items(l, draw_count(has_values && carried->size > l->size ? carried : l)));
    table hands[2];
    deal(&all, hands);
    view keys[2], values[2] = {0};
    for (int k = 0; k < 2; k++) {
        keys[k] = draw_input(k ? "second" : "first", hands[k], FIXED | APART);
        if (has_values)
            values[k] = draw_input(k ? "second_values" : "first_values", draw_items(carried, hands[k].count), APART);
    }
    const view output = draw_output("output", draw_stored(l), all.count, 0);
    const view values_out = has_values ? draw_output("values_out", draw_stored(carried), all.count, 0) : (view){0};
    const lw_merge_options options = {values[0].array, values[1].array, values_out.array, o.descending, o.less};
    if (!RUNS(lw_merge(ctx, keys[0].array, keys[1].array, output.array, &options))) return;
    size_t next[2] = {0};
    for (size_t i = 0; i < all.count; i++) {
        const bool k = next[0] == hands[0].count ||
                       (next[1] < hands[1].count &&
                        compare_in_order(&o, l, row_of(&hands[1], next[1]), l, row_of(&hands[0], next[0])) < 0);
        expect_item(&output, i, &keys[k], next[k]);
        if (has_values) expect_item(&values_out, i, &values[k], next[k]);
        next[k]++;
    }
}

void try_top_k(void) {
    const layout *l = draw_layout();
    const bool smallest = draw_option("smallest", 2), has_indices = shape_one_in(2);
    size_t count = draw_count(l);
    const segments rows = shape_one_in(2) ? draw_rows(&count) : one_segment(count);
    const size_t length = rows.row_length ? rows.row_length : count;
    const size_t k = case_one_in(6) ? length : at_most(case_skewed(14) + !case_one_in(8), length);
    const view keys = draw_input("keys", draw_items(l, count), 0);
    const view output = draw_output("output", draw_stored(l), k * rows.count, 0);
    const view indices = has_indices ? draw_output("indices", draw_counter(), k * rows.count, 0) : (view){0};
    if (!RUNS(lw_top_k(ctx, keys.array, output.array, &(lw_top_k_options){indices.array, smallest, rows.row_length})))
        return;
    const size_t *places = stable_order(&(order){.descending = !smallest, .mask = UINT64_MAX}, &keys.items, &rows);
    for (size_t i = 0; i < k * rows.count; i++) {
        const size_t place = places[i / k * length + i % k];
        expect_item(&output, i, &keys, place);
        if (has_indices) expect_count(&indices, i, place % length);
    }
}

void try_is_sorted(void) {
    const layout *l = draw_layout();
    const order o = draw_order(l);
    const table t = sorted_table(&o, draw_items(l, draw_count(l)));
    if (t.count && !case_one_in(3)) {
        const size_t near_start = at_most(case_skewed(22), t.count - 1);
        cell *spoilt = row_of(&t, case_one_in(2) ? near_start : t.count - 1 - near_start);
        copy_row(l, spoilt, draw_row(&t));
    }
    const view keys = draw_input("keys", t, APART);
    const view output = draw_output("output", shape_one_in(2) ? scalar_layout(LW_BOOL) : draw_counter(), 1, 0);
    if (!RUNS(lw_is_sorted(ctx, keys.array, output.array, &(lw_order_options){o.descending, o.less}))) return;
    bool is_sorted = true;
    for (size_t i = 1; i < t.count; i++) is_sorted &= compare_in_order(&o, l, row_of(&t, i - 1), l, row_of(&t, i)) <= 0;
    expect_count(&output, 0, is_sorted);
}

static void check_bound(bool is_upper) {
    const layout *l = draw_layout();
    const order o = draw_order(l);
    const layout *sought = o.less.term.shape || !device()->has_f64 ? l
                           : is_scalar(l) && shape_one_in(3)       ? draw_scalar_layout()
                                                                   : draw_converted(l);
    const table t = sorted_table(&o, draw_items(l, draw_count(l)));
    /* Many needles among many keys take another way. */
    table wanted = draw_items(sought, case_one_in(3) ? case_below(t.count + 1) : draw_count(sought));
    for (size_t i = 0; t.count && i < wanted.count; i++)
        if (case_one_in(2)) convert_row(l, row_of(&t, case_below(t.count)), sought, row_of(&wanted, i));
    if (case_one_in(4)) wanted = sorted_table(&o, wanted);
    const view keys = draw_input("keys", t, FIXED | APART), needles = draw_input("needles", wanted, 0);
    const view output = draw_output("output", draw_counter(), wanted.count, 0);
    const lw_order_options options = {o.descending, o.less};
    if (!RUNS((is_upper ? lw_upper_bound : lw_lower_bound)(ctx, keys.array, needles.array, output.array, &options)))
        return;
    for (size_t i = 0; i < wanted.count; i++)
        expect_count(&output, i, bound_of(&o, &t, sought, row_of(&wanted, i), is_upper));
}

void try_lower_bound(void) { check_bound(false); }
void try_upper_bound(void) { check_bound(true); }
