/* Reductions, scans and selections of over 2^32 items. It needs 41 GiB of a GPU. */
#include "huge_support.h"

/* Of the cycles' items before `end`, and of those from `begin` on. */
#define SUM_BELOW(end) ((end) / PERIOD * (PERIOD * (PERIOD - 1) / 2) + CYCLE(end) * (CYCLE(end) - 1) / 2)
#define SUM(begin, end) (SUM_BELOW(end) - SUM_BELOW(begin))

TEST(reductions) {
    const lw_array bytes = stored(cycles(n));
    int64_t result;
    OK(lw_reduce(ctx, bytes, LW_HOST(&result, 1), LW_SUM, &(lw_reduce_options){.init = LW_VALUE(9)}));
    assert_int_equal(result, 9 + SUM_BELOW(n));
    OK(lw_reduce(ctx, LW_MAP(LW_I64, bytes, LW_FN("x == 7 ? i : 0")), LW_HOST(&result, 1), LW_FN("b ? b : a"), NULL));
    assert_int_equal(result, n - PERIOD + 7);
    OK(lw_count_if(ctx, bytes, LW_HOST(&result, 1), (lw_function){0}));
    assert_int_equal(result, n - periods);
}

TEST(searches_find_an_item_past_the_edge) {
    const lw_array bytes = stored(cycles(n));
    for (int is_there = 0; is_there < 2; is_there++) {
        int64_t index;
        bool any, all;
        if (is_there) set_byte(bytes, edge + 3, BLANK), set_byte(bytes, n - 1, BLANK);
        OK(lw_find_if(ctx, bytes, LW_HOST(&index, 1), LW_FN("x == 255")));
        OK(lw_any_of(ctx, bytes, LW_HOST(&any, 1), LW_FN("x == 255")));
        OK(lw_all_of(ctx, bytes, LW_HOST(&all, 1), LW_FN("x != 255")));
        assert_int_equal(index, is_there ? edge + 3 : n);
        assert_true(any == is_there && all != is_there);
    }
}

/* The least item ties with one before the edge whose index has greater low bits. */
TEST(extremes_lie_past_the_edge) {
    const lw_array bytes = stored(COMPUTED(LW_U8, n, 2 + CYCLE(i)));
    const int64_t offsets[] = {1, 4, n};
    int64_t index, indices[2];
    set_byte(bytes, edge + 7, 0), set_byte(bytes, edge + 9, BLANK), set_byte(bytes, n - 1, BLANK);
    OK(lw_argmin(ctx, bytes, LW_HOST(&index, 1), NULL));
    assert_int_equal(index, edge + 7);
    set_byte(bytes, 1000, 0);
    OK(lw_argmin(ctx, bytes, LW_HOST(&index, 1), NULL));
    assert_int_equal(index, 1000);
    OK(lw_argmax(ctx, bytes, LW_HOST(&index, 1), &(lw_extreme_options){.row_length = n}));
    assert_int_equal(index, edge + 9);
    OK(lw_argmax(ctx, bytes, ALL(indices), &(lw_extreme_options){.segments = ALL(offsets)}));
    HOLDS(indices, int64_t, 2, edge + 5);
}

TEST(long_segments_are_reduced) {
    const int64_t offsets[] = {3, edge + 5, edge + 5, n - 2}, row = n + 1;
    int64_t sums[3];
    OK(lw_reduce(ctx, stored(cycles(n)), ALL(sums), LW_SUM, &(lw_reduce_options){.segments = ALL(offsets)}));
    HOLDS(sums, int64_t, SUM(3, edge + 5), 0, SUM(edge + 5, n - 2));
    OK(lw_reduce(ctx, cycles(3 * row), ALL(sums), LW_SUM, &(lw_reduce_options){.row_length = row}));
    HOLDS(sums, int64_t, SUM(0, row), SUM(row, 2 * row), SUM(2 * row, 3 * row));
}

TEST(many_segments_are_reduced) {
    const lw_array sums = blanks(LW_U8, n);
    const lw_reduce_options pairs[] = {{.row_length = 2}, {.segments = COMPUTED(LW_I64, n + 1, 2 * i)}};
    for (size_t way = 0; way < LENGTH(pairs); way++) {
        OK(lw_reduce(ctx, cycles(2 * n), blanked(sums), LW_SUM, &pairs[way]));
        EXPECT(sums, (CYCLE(2 * i) + CYCLE(2 * i + 1)) % 256);
    }
}

/* The options make rows of this length, of which the last may be shorter. */
static void check_scans(lw_array bytes, lw_array output, lw_scan_options options, int64_t row) {
    OK(lw_inclusive_scan(ctx, bytes, blanked(output), LW_SUM, &options));
    EXPECT(output, SUM(i - i % row, i + 1) % 256, row);
    OK(lw_copy(ctx, bytes, output));
    OK(lw_adjacent_difference(ctx, output, output, LW_FN("3 * a + b"), &options));
    EXPECT(output, ((i % row ? 3 * CYCLE(i - 1) : 0) + CYCLE(i)) % 256, row);
    options.init = LW_VALUE(9), options.reverse = true;
    OK(lw_exclusive_scan(ctx, bytes, blanked(output), LW_SUM, &options));
    EXPECT(output, (9 + SUM(i + 1, min(i - i % row + row, length))) % 256, row);
}

TEST(scans) { check_scans(stored(cycles(n)), blanks(LW_U8, n), (lw_scan_options){0}, n); }

TEST(scans_of_rows) {
    const lw_array bytes = stored(cycles(n)), output = blanks(LW_U8, n);
    const int64_t rows[] = {2, periods, n};
    for (size_t k = 0; k < LENGTH(rows); k++)
        check_scans(bytes, output, (lw_scan_options){.row_length = rows[k]}, rows[k]);
}

TEST(scans_of_segments) {
    const lw_array bytes = stored(cycles(n)), output = blanks(LW_U8, n);
    check_scans(bytes, output, (lw_scan_options){.segments = offsets_of_rows(periods, edge)}, periods);
    check_scans(bytes, output, (lw_scan_options){.segments = offsets_of_rows(n, 0)}, n);
}

TEST(scans_by_keys) {
    const lw_array bytes = stored(cycles(n)), output = blanks(LW_U8, n), keys = blanks(LW_U8, n);
    const int64_t rows[] = {1000, edge + 5};
    for (size_t k = 0; k < LENGTH(rows); k++) {
        OK(lw_copy(ctx, COMPUTED(LW_U8, n, TAG(i / row), LW_AS(row, rows[k])), keys));
        check_scans(bytes, output, (lw_scan_options){.keys = keys}, rows[k]);
    }
}

/* Of the tags, those at the start of a period are few, and the others many. */
#define ONE_OF_FEW(k) TAG((k)*PERIOD)
#define ONE_OF_MANY(k) TAG((k) + (k) / (PERIOD - 1) + 1)
#define FEW_OR_MANY(are_few, k) ((are_few) ? ONE_OF_FEW(k) : ONE_OF_MANY(k))

TEST(selections_and_partitions) {
    const lw_array input = stored(tags(n)), stencil = stored(cycles(n));
    const lw_array output = blanks(LW_U8, n), rest = blanks(LW_U8, n);
    int64_t count;
    for (int takes_few = 0; takes_few < 2; takes_few++) {
        const lw_function predicate = LW_FN("(x == 0) == takes_few", takes_few);
        OK(lw_select(ctx, input, blanked(output), LW_HOST(&count, 1), predicate,
                     &(lw_select_options){.stencil = stencil, .rest = blanked(rest)}));
        assert_int_equal(count, takes_few ? periods : n - periods);
        EXPECT(output, i < count ? FEW_OR_MANY(takes_few, i) : BLANK, count, takes_few);
        EXPECT(rest, i < length - count ? FEW_OR_MANY(!takes_few, i) : BLANK, count, takes_few);

        OK(lw_partition(ctx, input, blanked(output), LW_HOST(&count, 1), predicate,
                        &(lw_partition_options){.stencil = stencil}));
        assert_int_equal(count, takes_few ? periods : n - periods);
        EXPECT(output, i < count ? FEW_OR_MANY(takes_few, i) : FEW_OR_MANY(!takes_few, i - count), count, takes_few);
    }
    OK(lw_select(ctx, input, input, LW_HOST(&count, 1), LW_FN("i % 251"), NULL));
    assert_int_equal(count, n - periods);
    EXPECT(input, i < count ? ONE_OF_MANY(i) : TAG(i), count);
}

/* The last two items of each period are one run, and every other item is a run by itself. */
#define RUN_OF(index) ((index) - ((index) + 1) / PERIOD)
#define RUN_START(run) ((run) + (run) / (PERIOD - 1))
static lw_array many_runs(void) { return stored(COMPUTED(LW_U8, n, TAG(RUN_OF(i)))); }

TEST(many_runs_are_made_unique_and_reduced) {
    const lw_array keys = many_runs(), bytes = stored(cycles(n)), firsts = blanks(LW_U8, n), sums = blanks(LW_U8, n);
    int64_t counts[3];
    const int64_t runs = n - periods;
    OK(lw_reduce_by_key(ctx, keys, bytes, firsts, sums, LW_HOST(counts, 1), LW_SUM, NULL));
    EXPECT(firsts, i < runs ? TAG(i) : BLANK, runs);
    EXPECT(sums, i < runs ? SUM(RUN_START(i), RUN_START(i + 1)) % 256 : BLANK, runs);
    OK(lw_unique(ctx, bytes, blanked(firsts), LW_HOST(counts + 1, 1), &(lw_unique_options){.keys = keys}));
    EXPECT(firsts, i < runs ? CYCLE(RUN_START(i)) : BLANK, runs);
    OK(lw_unique(ctx, keys, keys, LW_HOST(counts + 2, 1), NULL));
    EXPECT(keys, i < runs ? TAG(i) : TAG(RUN_OF(i)), runs);
    HOLDS(counts, int64_t, runs, runs, runs);
}

TEST(many_runs_are_encoded) {
    const lw_array lengths = blanks(LW_I64, n), values = blanks(LW_U8, n);
    int64_t runs;
    OK(lw_run_length_encode(ctx, many_runs(), values, lengths, LW_HOST(&runs, 1), NULL));
    assert_int_equal(runs, n - periods);
    EXPECT(values, i < runs ? TAG(i) : BLANK, runs);
    EXPECT(lengths, i < runs ? RUN_START(i + 1) - RUN_START(i) : BLANK, runs);
}

TEST(one_run_is_longer_than_the_edge) {
    const lw_array keys = stored(COMPUTED(LW_U8, n, 1 + (i >= 3) + (i >= edge + 7), edge));
    uint8_t firsts[3][3];
    int64_t counts[3], lengths[3], sums[3];
    OK(lw_unique(ctx, keys, ALL(firsts[0]), LW_HOST(counts, 1), NULL));
    OK(lw_run_length_encode(ctx, keys, ALL(firsts[1]), ALL(lengths), LW_HOST(counts + 1, 1), NULL));
    OK(lw_reduce_by_key(ctx, keys, stored(cycles(n)), ALL(firsts[2]), ALL(sums), LW_HOST(counts + 2, 1), LW_SUM, NULL));
    HOLDS(counts, int64_t, 3, 3, 3);
    HOLDS(firsts, uint8_t, 1, 2, 3, 1, 2, 3, 1, 2, 3);
    HOLDS(lengths, int64_t, 3, edge + 4, n - edge - 7);
    HOLDS(sums, int64_t, SUM(0, 3), SUM(3, edge + 7), SUM(edge + 7, n));
}

SUITE(FRESH(reductions), FRESH(searches_find_an_item_past_the_edge), FRESH(extremes_lie_past_the_edge),
      FRESH(long_segments_are_reduced), FRESH(many_segments_are_reduced), FRESH(scans), FRESH(scans_of_rows),
      FRESH(scans_of_segments), FRESH(scans_by_keys), FRESH(selections_and_partitions),
      FRESH(many_runs_are_made_unique_and_reduced), FRESH(many_runs_are_encoded),
      FRESH(one_run_is_longer_than_the_edge))
