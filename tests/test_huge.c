/* Element-wise calls, launches, searches and histograms of over 2^32 items. It needs 25 GiB of a GPU. */
#include "huge_support.h"

/* All other checks rest on this one, so the host looks at every byte here. */
TEST(for_each_and_host_memory_reach_every_item) {
    const lw_array bytes = blanks(LW_U8, n);
    uint8_t *host = malloc(n);
    assert_non_null(host);
    OK(lw_for_each(ctx, n, LW_FN("bytes[i] += 1 + i % 251", bytes)));
    OK(lw_copy(ctx, bytes, LW_HOST(host, n)));
    for (int64_t i = 0; i < PERIOD; i++) assert_int_equal(host[i], i);
    assert_true(memcmp(host, host + PERIOD, n - PERIOD) == 0);

    OK(lw_transform(ctx, LW_HOST(host, n), LW_HOST(host, n), LW_FN("x + 1")));
    OK(lw_copy(ctx, LW_HOST(host, n), bytes));
    free(host);
    EXPECT(bytes, CYCLE(i) + 1);

    findings planted = {-1, -1};
    set_byte(bytes, edge + 1, BLANK);
    LOOK_THROUGH(bytes, planted, CYCLE(i) + 1);
    assert_int_equal(planted.wrong, edge + 1);
}

TEST(a_launch_has_a_thread_for_each_item) {
    const char *source = "#include <lanework/device.h>\n"
                         "LW_KERNEL void number(LW_GLOBAL lw_u8 *bytes, lw_i64 n) {\n"
                         "    const lw_i64 i = (lw_i64)lw_block() * lw_threads() + lw_thread();\n"
                         "    if (i < n) bytes[i] = (lw_u8)(i % 251);\n"
                         "}\n";
    const lw_array bytes = blanks(LW_U8, n);
    const lw_dim3 block = {256, 1, 1}, grid = {1024, (uint32_t)(n / 1024 / 256 + 1), 1};
    OK(lw_launch(ctx, source, "number", grid, block, LW_ARGS(bytes, n)));
    EXPECT(bytes, CYCLE(i));
}

TEST(fills_and_sequences) {
    const lw_array floats = blanks(LW_F32, n);
    OK(lw_fill(ctx, lw_slice(floats, 1, n - 2), LW_VALUE(7)));
    EXPECT(floats, i == 0 || i == length - 1 ? BLANK : 7);
    OK(lw_sequence(ctx, floats, LW_VALUE(3), LW_VALUE(2)));
    EXPECT(floats, (float)(3 + 2 * i));
    const lw_array bytes = blanks(LW_U8, n);
    OK(lw_sequence(ctx, bytes, LW_VALUE(3), LW_VALUE(2)));
    EXPECT(bytes, (3 + 2 * i) % 256);
}

TEST(copies_and_transforms) {
    const lw_array bytes = stored(cycles(n)), copy = blanks(LW_U8, n), wide = blanks(LW_U16, n);
    OK(lw_copy(ctx, bytes, copy));
    EXPECT(copy, CYCLE(i));
    OK(lw_copy(ctx, lw_slice(bytes, 0, n - 3), lw_slice(wide, 3, n - 3)));
    EXPECT(wide, i < 3 ? BLANK : CYCLE(i - 3));
    OK(lw_transform(ctx, bytes, wide, LW_FN("x + i % 241")));
    EXPECT(wide, CYCLE(i) + TAG(i));
    OK(lw_transform(ctx, LW_ZIP(bytes, wide), LW_ZIP(bytes, wide),
                    LW_FN("(lw_result){(lw_u8)(x.wide - x.bytes), x.bytes}")));
    EXPECT(bytes, TAG(i));
    EXPECT(wide, CYCLE(i));
}

TEST(replacements) {
    const lw_array input = stored(cycles(n)), stencil = stored(tags(n)), output = blanks(LW_U8, n);
    const lw_function is_5_or_at_the_edge = LW_FN("x == 5 || i == edge", edge);
    const lw_value old_value = LW_VALUE(5), new_value = LW_VALUE(252);
    for (int way = 0; way < 6; way++) {
        const int has_predicate = way % 3 > 0, has_stencil = way % 3 > 1;
        OK(way < 3 ? lw_copy(ctx, input, output) : lw_fill(ctx, output, LW_VALUE(BLANK)));
        OK(way == 0   ? lw_replace(ctx, output, old_value, new_value)
           : way == 1 ? lw_replace_if(ctx, output, is_5_or_at_the_edge, new_value)
           : way == 2 ? lw_replace_if_stencil(ctx, output, stencil, is_5_or_at_the_edge, new_value)
           : way == 3 ? lw_replace_copy(ctx, input, output, old_value, new_value)
           : way == 4 ? lw_replace_copy_if(ctx, input, output, is_5_or_at_the_edge, new_value)
                      : lw_replace_copy_if_stencil(ctx, input, stencil, output, is_5_or_at_the_edge, new_value));
        EXPECT(output, (has_stencil ? TAG(i) : CYCLE(i)) == 5 || (has_predicate && i == edge) ? 252 : CYCLE(i),
               has_stencil, has_predicate, edge);
    }
}

TEST(gathers_and_scatters) {
    const lw_array source = stored(cycles(n)), stencil = stored(tags(n)), output = blanks(LW_U8, n);
    const lw_array backwards = COMPUTED(LW_I64, n, length - 1 - i);
    OK(lw_gather(ctx, source, backwards, output, NULL));
    EXPECT(output, CYCLE(length - 1 - i));
    OK(lw_scatter(ctx, source, backwards, blanked(output), NULL));
    EXPECT(output, CYCLE(length - 1 - i));
    OK(lw_gather(ctx, source, backwards, blanked(output), &(lw_gather_options){.stencil = stencil}));
    EXPECT(output, TAG(i) ? CYCLE(length - 1 - i) : BLANK);
    OK(lw_scatter(ctx, source, backwards, blanked(output), &(lw_scatter_options){.stencil = stencil}));
    EXPECT(output, TAG(length - 1 - i) ? CYCLE(length - 1 - i) : BLANK);
}

/* Eight neighbours want each place. The winner's number among them is in both columns. */
TEST(repeated_indices_have_whole_winners) {
    const int64_t places = n / 8;
    const lw_array winners = blanks(LW_U8, places), sums = blanks(LW_U8, places);
    const lw_array numbers = COMPUTED(LW_U8, 8 * places, i % 8), both = COMPUTED(LW_U8, 8 * places, i % 8 + TAG(i / 8));
    OK(lw_scatter(ctx, LW_ZIP(numbers, both), COMPUTED(LW_I64, 8 * places, i / 8), LW_ZIP(winners, sums), NULL));
    EXPECT(sums, winners[i] + TAG(i), winners);
}

TEST(is_sorted_sees_one_pair_past_the_edge) {
    const lw_array keys = stored(COMPUTED(LW_U8, n, i / periods, periods));
    const lw_order_options orders[] = {{0}, {.descending = true, .less = LW_FN("a > b")}};
    bool sorted[4];
    for (size_t k = 0; k < LENGTH(sorted); k++) {
        if (k == 2) set_byte(keys, edge + 1, 0);
        OK(lw_is_sorted(ctx, keys, LW_HOST(sorted + k, 1), &orders[k % 2]));
    }
    HOLDS(sorted, bool, true, true, false, false);
}

TEST(bounds_among_many_keys) {
    const lw_array bytes = stored(COMPUTED(LW_U8, n, i / periods, periods)), thirds = COMPUTED(LW_I64, n, i / 3);
    const lw_array places = blanks(LW_I64, n / 7), few = lw_slice(places, 0, 256);
    for (int is_upper = 0; is_upper < 2; is_upper++) {
        __typeof__(lw_lower_bound) *bound = is_upper ? lw_upper_bound : lw_lower_bound;
        OK(bound(ctx, bytes, lw_indices(256), few, NULL));
        EXPECT(few, min((i + is_upper) * periods, n), is_upper, periods, n);
        /* These get samples of the keys, and the second so many needles that they go in batches. */
        for (int64_t step = 2800; step >= 7; step /= 400) {
            const lw_array some = lw_slice(places, 0, n / step);
            OK(bound(ctx, thirds, COMPUTED(LW_I64, n / step, i * step / 3, step), blanked(some), NULL));
            EXPECT(some, (i * step / 3 + is_upper) * 3, step, is_upper);
        }
    }
}

TEST(bounds_of_many_needles) {
    const lw_array needles = stored(cycles(n)), places = blanks(LW_U8, n), evens = stored(COMPUTED(LW_U8, 126, 2 * i));
    OK(lw_lower_bound(ctx, evens, needles, places, NULL));
    EXPECT(places, (CYCLE(i) + 1) / 2);
    OK(lw_upper_bound(ctx, evens, needles, needles, NULL));
    EXPECT(needles, CYCLE(i) / 2 + 1);
}

/* Bin 0 gets all but the first item of each period. */
TEST(a_bin_counts_past_the_edge) {
    const lw_array bytes = stored(COMPUTED(LW_U8, n, CYCLE(i) ? 0 : 1 + (i >= edge), edge));
    const int64_t early = edge / PERIOD + 1, late = periods - early;
    const int edges[] = {0, 1, 2, 3};
    const lw_histogram_options options[] = {{.lower = LW_VALUE(0), .upper = LW_VALUE(3)}, {.edges = ALL(edges)}};
    for (size_t way = 0; way < 3; way++) {
        int64_t counts[3] = {0};
        OK(way < 2 ? lw_histogram(ctx, bytes, ALL(counts), &options[way]) : lw_bincount(ctx, bytes, ALL(counts), NULL));
        HOLDS(counts, int64_t, n - periods, early, late);
    }
    int64_t weighed[3];
    OK(lw_bincount(ctx, bytes, ALL(weighed),
                   &(lw_bincount_options){.weights = stored(COMPUTED(LW_U8, n, CYCLE(i) + 1))}));
    HOLDS(weighed, int64_t, periods * (PERIOD * (PERIOD + 1) / 2 - 1), early, late);

    const lw_array too_many_for_a_block = blanks(LW_I64, periods + 1);
    OK(lw_bincount(ctx, COMPUTED(LW_U32, n, CYCLE(i) ? 0 : 1 + i / PERIOD), too_many_for_a_block, NULL));
    EXPECT(too_many_for_a_block, i ? 1 : n - periods, n, periods);
}

SUITE(FRESH(for_each_and_host_memory_reach_every_item), FRESH(a_launch_has_a_thread_for_each_item),
      FRESH(fills_and_sequences), FRESH(copies_and_transforms), FRESH(replacements), FRESH(gathers_and_scatters),
      FRESH(repeated_indices_have_whole_winners), FRESH(is_sorted_sees_one_pair_past_the_edge),
      FRESH(bounds_among_many_keys), FRESH(bounds_of_many_needles), FRESH(a_bin_counts_past_the_edge))
