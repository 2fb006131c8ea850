/* Histograms by a range and by edges, and bincount. */
#include "algorithms.h"
#include "comparisons.h"

static const order rising = {.mask = UINT64_MAX};

static size_t draw_bins(void) {
    return at_most(case_one_in(8) ? (size_t)1 << case_below(17) : 1 + case_skewed(17), most_items() - 1);
}

typedef struct {
    view weights, counts;
    uint64_t *sums;
} tally;

static tally draw_tally(size_t count, size_t bins) {
    tally t = {.sums = memset(temporary(bins * sizeof *t.sums), 0, bins * sizeof *t.sums)};
    const bool has_weights = shape_one_in(3);
    if (has_weights) t.weights = draw_input("weights", draw_items(scalar_layout(draw_integer_type()), count), 0);
    t.counts = draw_output("counts", has_weights ? scalar_layout(draw_integer_type()) : draw_counter(), bins, 0);
    return t;
}

static void add_item(const tally *t, size_t i, size_t bin) {
    const table *weights = &t->weights.items;
    t->sums[bin] += weights->layout ? converted(weights->layout->type, weights->cells[i], LW_U64) : 1;
}

static void expect_tally(const tally *t) {
    for (size_t k = 0; k < t->counts.items.count; k++) expect_count(&t->counts, k, t->sums[k]);
}

/* Moves many items onto an edge, or next to one. */
static void crowd_edges(const table *items, const table *edges) {
    const field *f = items->layout->fields;
    const uint64_t odds = 1 + case_below(3), reach = case_one_in(2) ? edges->count : 1 + case_below(edges->count);
    for (size_t i = 0; f->type != LW_BOOL && i < items->count; i++) {
        if (!case_one_in(odds)) continue;
        const cell edge = converted(edges->layout->type, edges->cells[case_below(reach)], f->type);
        items->cells[i] = (edge + case_below(3) - 1) & all_ones(f);
    }
}

static table draw_edges(const layout *l, size_t bins) {
    const table edges = draw_items(l, bins + 1);
    for (size_t k = 0; k <= bins; k++)
        if (isnan(number_in(l->type, edges.cells[k]))) edges.cells[k] = 0;
    return sorted_table(&rising, edges);
}

static lw_value whole_value(__int128 number) {
    return number < 0 ? LW_VALUE((int64_t)number) : LW_VALUE((uint64_t)number);
}

/* An integer is in the bin of an exact edge if it is no less than the edge rounded up. */
static table divide_whole_range(const table *items, size_t bins, lw_histogram_options *options) {
    const lw_type type = items->layout->type;
    const __int128 one = (__int128)number_in(type, *draw_row(items)),
                   other = (__int128)number_in(type, *draw_row(items));
    const bool is_wide = items->layout->size == 8;
    __int128 lower = one < other ? one : other, upper = one < other ? other : one;
    if (!is_wide && case_one_in(4)) lower -= case_skewed(34), upper += case_skewed(34);
    if (lower == upper) *(lower > 0 ? &lower : &upper) += lower > 0 ? -1 : 1;
    const table edges = blank_table(scalar_layout(type == LW_U64 ? LW_U64 : LW_I64), bins + 1);
    for (size_t k = 0; k <= bins; k++) edges.cells[k] = (cell)(lower + ((upper - lower) * k + bins - 1) / bins);
    options->lower = whole_value(lower);
    options->upper = whole_value(upper);
    describe(" lower=%.0Lf upper=%.0Lf", (long double)lower, (long double)upper);
    return edges;
}

/* Without doubles the edges are worked out in floats, so they are drawn such that nothing rounds. */
static table divide_real_range(lw_type type, size_t bins, lw_histogram_options *options) {
    const double whole = (double)case_skewed(9) - (double)case_skewed(9);
    const double lower = whole + (device()->has_f64 ? 0.1 : 0.5);
    const double upper =
        lower + (device()->has_f64 ? (double)(1 + case_skewed(11)) / 10 + (double)bins / 1000 : (double)bins / 4);
    const table edges = blank_table(scalar_layout(widened(type) == LW_F32 ? LW_F32 : LW_F64), bins + 1);
    for (size_t k = 0; k <= bins; k++)
        edges.cells[k] =
            cell_of(edges.layout->type, k == bins ? upper : (double)k * ((upper - lower) / (double)bins) + lower);
    options->lower = LW_VALUE(lower);
    options->upper = LW_VALUE(upper);
    describe(" lower=%.17g upper=%.17g", lower, upper);
    return edges;
}

void try_histogram(void) {
    const layout *l = draw_scalar_layout();
    const size_t bins = draw_bins();
    const table items = draw_items(l, case_one_in(16) ? bins : draw_count(l));
    lw_histogram_options options = {0};
    table edges;
    if (shape_one_in(3)) {
        edges = draw_edges(device()->has_f64 && shape_one_in(2) ? draw_scalar_layout() : l, bins);
        options.edges = draw_input("edges", edges, FIXED | APART).array;
    } else if (is_float(l->type) || (device()->has_f64 && shape_one_in(4))) {
        edges = divide_real_range(l->type, bins, &options);
    } else {
        edges = divide_whole_range(&items, bins, &options);
    }
    crowd_edges(&items, &edges);
    const view input = draw_input("input", items, 0);
    const tally t = draw_tally(items.count, bins);
    options.weights = t.weights.array;
    if (!RUNS(lw_histogram(ctx, input.array, t.counts.array, &options))) return;
    for (size_t i = 0; i < items.count; i++) {
        const size_t passed = bound_of(&rising, &edges, l, &items.cells[i], true);
        if (passed && compare_rows(l, &items.cells[i], edges.layout, &edges.cells[bins]) <= 0)
            add_item(&t, i, at_most(passed, bins) - 1);
    }
    expect_tally(&t);
}

void try_bincount(void) {
    const layout *l = scalar_layout(shape_one_in(16) ? LW_BOOL : draw_integer_type());
    const size_t bins = draw_bins(), reach = (size_t)fminl(bins, greatest(l->type) + 1);
    const table items = draw_items(l, case_one_in(16) ? bins : draw_count(l));
    for (size_t i = 0; i < items.count; i++) items.cells[i] %= reach;
    const view input = draw_input("input", items, FIXED);
    const tally t = draw_tally(items.count, bins);
    if (!RUNS(lw_bincount(ctx, input.array, t.counts.array, &(lw_bincount_options){t.weights.array}))) return;
    for (size_t i = 0; i < items.count; i++) add_item(&t, i, items.cells[i]);
    expect_tally(&t);
}
