/* Sorts, merges and top-k of over 2^32 items. It needs 52 GiB of a GPU. */
#include "huge_support.h"

/* Each `row` is a table with a period on each line, and is sorted when it is read by columns. RANK is an item's place
 * in that order, and SOURCE is its inverse. The `ties` divide the lines, so equal keys are in one column, and in order.
 */
#define RANK(place) (CYCLE(place) * (row / PERIOD) + (place) / PERIOD)
#define SOURCE(rank) ((rank) % (row / PERIOD) * PERIOD + (rank) / (row / PERIOD))
#define RANK_FROM_THE_TOP(k) ((row - 1 - (k)) / ties * ties + (k) % ties)

static lw_array table_keys(lw_type type, int64_t row, int64_t ties) {
    return COMPUTED(type, n, RANK(i % row) / ties, row, ties);
}

/* Sorts in place. Any values in the options are bytes. */
static void check_sort(lw_array keys, const lw_sort_options *options, int64_t row, int64_t ties) {
    const bool has_values = lw_count(options->values);
    OK(lw_copy(ctx, table_keys(lw_type_of(keys), row, ties), keys));
    if (has_values) OK(lw_copy(ctx, tags(n), options->values));
    OK_IF_IT_FITS(lw_sort(ctx, keys, keys, options));
    EXPECT(keys, i % row / ties, row, ties);
    if (has_values) EXPECT(options->values, TAG(i - i % row + SOURCE(i % row)), row);
}

/* One key comes more often than 32 bits count, so one digit and one bucket do. */
static void check_frequent_key(lw_array keys, const lw_sort_options *options) {
    const bool has_values = lw_count(options->values);
    OK(lw_copy(ctx, COMPUTED(lw_type_of(keys), n, i < 7 ? 200 + i : 3), keys));
    if (has_values) OK(lw_copy(ctx, tags(n), options->values));
    OK_IF_IT_FITS(lw_sort(ctx, keys, keys, options));
    EXPECT(keys, i < length - 7 ? 3 : 207 + i - length);
    if (has_values) EXPECT(options->values, TAG((i + 7) % length));
}

static void check_whole_sorts(lw_type type, lw_sort_options options, int64_t ties) {
    const lw_array keys = blanks(type, n);
    check_sort(keys, &options, n, ties);
    check_frequent_key(keys, &options);
}

static lw_sort_options with_values(lw_function less) {
    const lw_array values = blanks(LW_U8, n);
    return (lw_sort_options){.values = values, .values_out = values, .less = less};
}

static const lw_function by_radix;

TEST(bare_bytes_are_counted) { check_whole_sorts(LW_U8, (lw_sort_options){0}, periods); }
TEST(short_keys_are_sorted_from_the_lowest_digit) { check_whole_sorts(LW_U16, with_values(by_radix), periods / 2); }
TEST(bare_words_are_sorted_from_the_top_digit) { check_whole_sorts(LW_U32, (lw_sort_options){0}, 2); }
TEST(words_with_values_are_sorted_from_the_top_digit) { check_whole_sorts(LW_U32, with_values(by_radix), 2); }
TEST(keys_are_sorted_by_comparisons) { check_whole_sorts(LW_U8, with_values(LW_FN("a < b")), periods); }

static void check_segmented_sorts(lw_sort_options options) {
    const lw_array keys = blanks(LW_U8, n);
    const int64_t rows[] = {(int64_t)2 * PERIOD, n / 2, n};
    for (size_t k = 0; k < LENGTH(rows); k++) {
        options.segments = offsets_of_rows(rows[k], k ? 0 : edge);
        check_sort(keys, &options, rows[k], rows[k] / PERIOD);
    }
    check_frequent_key(keys, &options);
    options.segments = (lw_array){0};
    for (size_t k = 0; k < 2; k++) {
        options.row_length = rows[k];
        check_sort(keys, &options, rows[k], rows[k] / PERIOD);
    }
}

TEST(segments_of_bare_bytes_are_sorted) { check_segmented_sorts((lw_sort_options){0}); }
TEST(segments_are_sorted_by_radix) { check_segmented_sorts(with_values(by_radix)); }
TEST(segments_are_sorted_by_comparisons) { check_segmented_sorts(with_values(LW_FN("a < b"))); }

/* Indices of 64 bits and a spare copy would take 73 GiB, so they move as two columns. */
TEST(an_argsort_has_indices_past_the_edge) {
    const int64_t row = n, ties = periods;
    const lw_array keys = blanks(LW_U8, n), low = blanks(LW_U32, n), high = blanks(LW_U8, n);
    const lw_sort_options options = {
        .values = LW_ZIP(COMPUTED(LW_U32, n, i % edge, edge), COMPUTED(LW_U8, n, i / edge, edge)),
        .values_out = LW_ZIP(low, high),
        .descending = true};
    OK_IF_IT_FITS(lw_sort(ctx, table_keys(LW_U8, row, ties), keys, &options));
    EXPECT(keys, RANK_FROM_THE_TOP(i) / ties, row, ties);
    EXPECT(low, SOURCE(RANK_FROM_THE_TOP(i)) - high[i] * edge, row, ties, high, edge);
}

/* Short rows need no spare copy. */
TEST(an_argsort_of_rows_has_indices_of_64_bits) {
    const int64_t row = (int64_t)2 * PERIOD;
    const lw_array indices = blanks(LW_I64, n);
    OK(lw_sort(ctx, table_keys(LW_U8, row, 2), lw_discard(n),
               &(lw_sort_options){.values = lw_indices(n), .values_out = indices, .row_length = row}));
    EXPECT(indices, i - i % row + SOURCE(i % row), row);
}

/* `runs` keys come this often in the longer input, and three times in the other. */
static void check_merges(lw_type type, int64_t runs, bool has_values) {
    const int64_t often = n / runs, both = often + 3;
    const lw_array keys[] = {stored(COMPUTED(type, n, i / often, often)), stored(COMPUTED(type, 3 * runs, i / 3))};
    const lw_array output = blanks(type, runs * both);
    lw_array values[2] = {0}, values_out = {0};
    if (has_values) {
        values[0] = stored(tags(n)), values[1] = stored(COMPUTED(LW_U8, 3 * runs, 241 + i % 13));
        values_out = blanks(LW_U8, runs * both);
    }
    for (int first = 0; first < 2; first++) {
        const int64_t lead = first ? 3 : 0;
        OK(lw_merge(ctx, keys[first], keys[!first], blanked(output),
                    &(lw_merge_options){values[first], values[!first], .values_out = values_out}));
        EXPECT(output, i / both, both);
        if (!has_values) continue;
        EXPECT(values_out,
               i % both >= lead && i % both < lead + often ? TAG(i / both * often + i % both - lead)
                                                           : 241 + (i / both * 3 + i % both - (lead ? 0 : often)) % 13,
               both, often, lead);
    }
}

TEST(bytes_with_values_are_merged) { check_merges(LW_U8, PERIOD, true); }
TEST(words_are_merged) { check_merges(LW_U32, periods, false); }

/* An `index` type of 0 means no indices. */
static void check_top_k(lw_array keys, lw_type index, int64_t k, int64_t row, int64_t ties) {
    const lw_array output = blanks(lw_type_of(keys), n / row * k);
    const lw_array indices = index ? blanks(index, n / row * k) : (lw_array){0};
    OK(lw_top_k(ctx, keys, output, &(lw_top_k_options){.indices = indices, .row_length = row}));
    EXPECT(output, RANK_FROM_THE_TOP(i % k) / ties, k, row, ties);
    if (index) EXPECT(indices, SOURCE(RANK_FROM_THE_TOP(i % k)), k, row, ties);
    OK(lw_free(ctx, output));
    OK(lw_free(ctx, indices));
}

/* The first two fit in a block's pool, and the others are found by digits. The last reaches both sides of the edge. */
TEST(top_k_finds_keys_past_the_edge) {
    const lw_array words = stored(table_keys(LW_U32, n, 2));
    const int64_t ks[] = {3, 1000, 5000, periods / 32};
    for (size_t k = 0; k < LENGTH(ks); k++) check_top_k(words, LW_I64, ks[k], n, 2);
}

TEST(top_k_prefers_ties_before_the_edge) {
    const lw_array bytes = stored(table_keys(LW_U8, n, periods));
    check_top_k(bytes, LW_I64, 3, n, periods);
    check_top_k(bytes, LW_I64, 5000, n, periods);
    check_top_k(bytes, 0, n - 5, n, periods);
}

TEST(top_k_of_rows) {
    const lw_array bytes = stored(table_keys(LW_U8, PERIOD, 1));
    check_top_k(bytes, LW_U8, 2, PERIOD, 1);
    check_top_k(bytes, LW_U8, PERIOD - 1, PERIOD, 1);

    const lw_array least = blanks(LW_U8, n);
    OK(lw_top_k(ctx, cycles(2 * n), least, &(lw_top_k_options){.row_length = 2, .smallest = true}));
    EXPECT(least, min(CYCLE(2 * i), CYCLE(2 * i + 1)));
}

SUITE(FRESH(bare_bytes_are_counted), FRESH(short_keys_are_sorted_from_the_lowest_digit),
      FRESH(bare_words_are_sorted_from_the_top_digit), FRESH(words_with_values_are_sorted_from_the_top_digit),
      FRESH(keys_are_sorted_by_comparisons), FRESH(segments_of_bare_bytes_are_sorted),
      FRESH(segments_are_sorted_by_radix), FRESH(segments_are_sorted_by_comparisons),
      FRESH(an_argsort_has_indices_past_the_edge), FRESH(an_argsort_of_rows_has_indices_of_64_bits),
      FRESH(bytes_with_values_are_merged), FRESH(words_are_merged), FRESH(top_k_finds_keys_past_the_edge),
      FRESH(top_k_prefers_ties_before_the_edge), FRESH(top_k_of_rows))
