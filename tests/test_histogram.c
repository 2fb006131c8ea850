/* Histograms and bincount. */
#include "sweep_support.h"

enum { PAST_SHARED_MEMORY = 70001 };
#define RANGE(from, to) .lower = (from), .upper = (to)

static sample zeros(lw_type type, size_t bins) {
    sample counts = make_sample(type, lw_size_of(type), bins);
    publish(&counts);
    memset(counts.items, 0, bins * counts.size);
    return counts;
}

/* Wraps, as little-endian integers do. */
static void add_to(const sample *counts, size_t bin, uint64_t weight) {
    uint64_t total = 0;
    memcpy(&total, item_of(counts, bin), counts->size);
    total += weight;
    memcpy(item_of(counts, bin), &total, counts->size);
}

/* Even, all in one bin, or mostly in a few. */
static size_t some_bin(int round, size_t bins) {
    return round % 3 == 0   ? random_below(bins)
           : round % 3 == 1 ? bins - 1
                            : random_below(bins / (1 + random_below(bins)));
}

static size_t some_count(int round) { return round < 3 ? 10 * tiled_count() : random_count(); }

static void check_bincount(lw_type type, bool has_weights, lw_type count_type, size_t bins) {
    for (int round = 0; round < 6; round++) {
        sample input = make_sample(type, lw_size_of(type), some_count(round)), counts = zeros(count_type, bins);
        sample weights = make_sample(LW_I64, sizeof(int64_t), has_weights ? input.count : 0);
        for (size_t i = 0; i < input.count; i++) {
            const size_t bin = some_bin(round, bins);
            set_number(&input, i, (long double)bin);
            if (has_weights && i % 2) set_number(&weights, i, (long double)random_below(5) - 2);
            add_to(&counts, bin, has_weights ? *(uint64_t *)item_of(&weights, i) : 1);
        }
        const lw_bincount_options options = {.weights = publish(&weights)};
        OK(lw_bincount(ctx, publish(&input), counts.array, has_weights ? &options : NULL));
        CHECK(input);
        CHECK(weights);
        CHECK(counts);
    }
}

TEST(bytes_are_counted_at_any_alignment) {
    check_bincount(LW_U8, false, LW_U32, 256);
    check_bincount(LW_U8, false, LW_U32, 1);
}

TEST(bins_may_be_few_or_more_than_shared_memory_holds) {
    const size_t bins[] = {3, 5000, 57855, 57856, PAST_SHARED_MEMORY};
    for (size_t k = 0; k < LENGTH(bins); k++) check_bincount(LW_I32, false, LW_I64, bins[k]);
}

TEST(weights_carry_and_may_be_negative) {
    check_bincount(LW_I32, true, LW_I64, 100);
    check_bincount(LW_I32, true, LW_I64, PAST_SHARED_MEMORY);
}

TEST(a_bin_number_out_of_range_is_a_fault) {
    int32_t input[] = {1, 2, 0};
    int64_t counts[] = {7, 7, 7, 7};
    FAULTS(lw_bincount(ctx, ALL(input), LW_HOST(counts, 2), NULL), "lw_bincount: index 2 was out of range");
    input[1] = -4;
    FAULTS(lw_bincount(ctx, ALL(input), LW_HOST(counts, 2), NULL), "index -4 was");
    FAULTS(lw_bincount(ctx, LW_HOST(input, 1), LW_HOST(counts, 0), NULL), "index 1 was");
    HOLDS(counts + 2, int64_t, 7, 7);
}

static lw_value whole(__int128 number) {
    return number < 0     ? LW_VALUE((int64_t)number)
           : number >> 64 ? LW_VALUE((double)number)
                          : LW_VALUE((uint64_t)number);
}

/* Items lie at the edges and next to them, where rounding would show. */
static void check_ratio(lw_type type, __int128 lower, __int128 upper, size_t bins) {
    sample input = make_sample(type, lw_size_of(type), 3000 + random_below(3000)), counts = zeros(LW_U32, bins);
    const __int128 width = upper - lower;
    for (size_t i = 0; i < input.count; i++) {
        const __int128 near_edge = lower + width * random_below(bins + 1) / bins + random_below(5) - 2;
        if (i % 4) memcpy(item_of(&input, i), &near_edge, input.size);
        const __int128 item = (__int128)number_of(&input, i);
        if (item >= lower && item <= upper)
            add_to(&counts, item == upper ? bins - 1 : (item - lower) * bins / width, 1);
    }
    OK(lw_histogram(ctx, publish(&input), counts.array, &(lw_histogram_options){RANGE(whole(lower), whole(upper))}));
    CHECK(input);
    CHECK(counts);
}

TEST(integers_find_their_even_bins_exactly) {
    const __int128 word = (__int128)1 << 32;
    check_ratio(LW_I32, 0, 490, 10);
    check_ratio(LW_I32, -7, 6, 100);
    check_ratio(LW_I8, -100, 120, 7);
    check_ratio(LW_I8, -1000, 3, 2000);
    check_ratio(LW_I32, INT32_MIN, -(__int128)INT32_MIN, 999);
    check_ratio(LW_I32, INT32_MIN - 1000L, 5, 7);
    check_ratio(LW_I32, word, word + 9, 3);
    for (int round = 0; round < 8; round++) {
        const __int128 lower = -(__int128)random_below(INT32_MAX);
        check_ratio(LW_I32, lower, lower + 1 + random_below(UINT32_MAX), 1 + random_below(3000));
        check_ratio(LW_U64, lower, lower + word + 1 + random_below(UINT64_MAX >> (1 + 4 * round)),
                    1 + random_below(3000));
    }
    check_ratio(LW_U64, 0, word * word, 1000);
    check_ratio(LW_U64, 1, UINT64_MAX, 7);
}

/* Each edge as an item, and the float before it. */
static void check_step(double lower, double upper, size_t bins) {
    sample input = make_sample(LW_F32, sizeof(float), 2 * bins + 5), counts = zeros(LW_U32, bins);
    float *items = (float *)input.items;
    for (size_t k = 0; k <= bins; k++) {
        items[2 * k] = (float)(k == bins ? upper : (double)k * ((upper - lower) / (double)bins) + lower);
        items[2 * k + 1] = nextafterf(items[2 * k], -INFINITY);
        add_to(&counts, k - (k == bins), 1);
        if (k) add_to(&counts, k - 1, 1);
    }
    memcpy(items + 2 * bins + 2, (float[]){NAN, INFINITY, nextafterf((float)upper, INFINITY)}, 3 * sizeof *items);
    OK(lw_histogram(ctx, publish(&input), counts.array,
                    &(lw_histogram_options){RANGE(LW_VALUE(lower), LW_VALUE(upper))}));
    CHECK(input);
    CHECK(counts);
}

TEST(a_float_on_an_edge_is_in_the_bin_above) {
    check_step(0, 1, 10);
    check_step(0, 490, 10);
    check_step(-0.3, 0.1, 4999);
    check_step(1e6, 1e6 + 100, 700);
    check_step(-1e30, 3e30, 1);
    check_step(-3e38, 3e38, 4);
}

TEST(integers_may_have_edges_between_them) {
    const int64_t rolls[] = {1, 6, 3, 3, 0, 7, 6, 6}, wide[] = {1L << 60, (1L << 60) + 1, (1L << 59) - 1, 1L << 59};
    int16_t counts[6];
    OK(lw_histogram(ctx, ALL(rolls), ALL(counts), &(lw_histogram_options){RANGE(LW_VALUE(0.5), LW_VALUE(6.5))}));
    HOLDS(counts, int16_t, 1, 0, 2, 0, 0, 3);
    OK(lw_histogram(ctx, ALL(wide), LW_HOST(counts, 2),
                    &(lw_histogram_options){RANGE(LW_VALUE(0.5), LW_VALUE(0x1p60))}));
    HOLDS(counts, int16_t, 1, 2);
}

TEST(given_edges_may_repeat_and_have_another_type) {
    for (int round = 0; round < 6; round++) {
        const size_t bins = 1 + random_below(round % 2 ? 5 : 300);
        sample edges = make_sample(LW_I16, sizeof(int16_t), bins + 1), counts = zeros(LW_U32, bins);
        int16_t *edge = (int16_t *)edges.items;
        for (size_t k = 0; k <= bins; k++) edge[k] = (int16_t)((k ? edge[k - 1] : -9) + (int)random_below(4));
        sample input = make_sample(LW_F32, sizeof(float), some_count(round + 2));
        for (size_t i = 0; i < input.count; i++) {
            const float item = rarely(input.count) ? NAN : (float)random_below(4 * bins + 20) / 2 - 12;
            size_t bin = bins - 1;
            while (bin && item < (float)edge[bin]) bin--;
            if (item >= (float)edge[0] && item <= (float)edge[bins]) add_to(&counts, bin, 1);
            set_number(&input, i, item);
        }
        OK(lw_histogram(ctx, publish(&input), counts.array, &(lw_histogram_options){.edges = publish(&edges)}));
        CHECK(input);
        CHECK(edges);
        CHECK(counts);
    }
}

TEST(edges_that_decrease_are_a_fault) {
    float edges[] = {0, 5, 4, 9};
    const float input[] = {1, 4.5F, 8};
    const lw_histogram_options options = {.edges = ALL(edges)};
    uint32_t counts[3];
    FAULTS(lw_histogram(ctx, ALL(input), ALL(counts), &options),
           "lw_histogram: the edges of bin 1 decreased or were NaN");
    edges[2] = 6, edges[3] = NAN;
    FAULTS(lw_histogram(ctx, ALL(input), ALL(counts), &options), "the edges of bin 2");
}

TEST(views_work_and_counts_may_replace_the_input) {
    int32_t numbers[] = {3, 9, 4, 12};
    const uint8_t weights[] = {1, 200, 100, 7};
    const lw_array thirds = LW_MAP(LW_I32, ALL(numbers), LW_FN("x / 3"));
    OK(lw_histogram(ctx, thirds, ALL(numbers),
                    &(lw_histogram_options){RANGE(LW_VALUE(0), LW_VALUE(4)), .weights = ALL(weights)}));
    HOLDS(numbers, int32_t, 0, 101, 0, 207);
}

TEST(bad_histograms_are_refused_and_write_nothing) {
    const float input[300] = {0};
    int32_t numbers[] = {7, 8, 9};
    const lw_array items = ALL(input), counts = ALL(numbers), edges = lw_slice(items, 0, 4);
    const lw_value zero = LW_VALUE(0), one = LW_VALUE(1);
    const struct {
        lw_histogram_options options;
        const char *message;
    } cases[] = {{{.lower = zero}, "either lower and upper, or edges"},
                 {{RANGE(zero, one), .edges = edges}, "either lower and upper, or edges"},
                 {{RANGE(one, one)}, "not less than upper"},
                 {{RANGE(zero, LW_VALUE(INFINITY))}, "upper: it is not finite"},
                 {{RANGE(LW_VALUE(NAN), one)}, "lower: it is not finite"},
                 {{RANGE(lw_array_value(edges), one)}, "lower: it is an array"},
                 {{RANGE(LW_VALUE(1e9), LW_VALUE(1e9 + 1))}, "too narrow for f32"},
                 {{RANGE(zero, LW_VALUE(1e300))}, "too wide to divide in f32"},
                 {{.edges = lw_slice(items, 0, 3)}, "edges has 3 items, but the bins need 4"},
                 {{.edges = LW_ZIP(edges, edges)}, "not numbers"},
                 {{RANGE(zero, one), .weights = items}, "weights: its items are f32, not integers"},
                 {{RANGE(zero, one), .weights = lw_indices(2)}, "weights has 2 items"}};
    for (size_t k = 0; k < LENGTH(cases); k++)
        REFUSED(lw_histogram(ctx, items, counts, &cases[k].options), cases[k].message);
    const lw_histogram_options range = {RANGE(zero, one)};
    REFUSED(lw_histogram(ctx, items, counts, NULL), "either");
    REFUSED(lw_histogram(ctx, items, LW_HOST((uint8_t *)numbers, 3), &range), "up to 300");
    REFUSED(lw_histogram(ctx, items, lw_slice(counts, 0, 0), &range), "no bins");
    REFUSED(lw_histogram(ctx, items, lw_discard((uint64_t)1 << 31), &range), "past the limit");
    REFUSED(lw_bincount(ctx, items, counts, NULL), "not integers");
    REFUSED(lw_bincount(ctx, lw_slice(counts, 0, 2), counts, NULL), "overlaps");
    HOLDS(numbers, int32_t, 7, 8, 9);
}

SUITE(T(bytes_are_counted_at_any_alignment), T(bins_may_be_few_or_more_than_shared_memory_holds),
      T(weights_carry_and_may_be_negative), T(a_bin_number_out_of_range_is_a_fault),
      T(integers_find_their_even_bins_exactly), T(a_float_on_an_edge_is_in_the_bin_above),
      T(integers_may_have_edges_between_them), T(given_edges_may_repeat_and_have_another_type),
      T(edges_that_decrease_are_a_fault), T(views_work_and_counts_may_replace_the_input),
      T(bad_histograms_are_refused_and_write_nothing))
