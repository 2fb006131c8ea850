/* Counts and offsets past 32 bits. It needs 4 GiB of the device's memory. */
#include "formula_support.h"

TEST(counts_past_32_bits) {
    const uint64_t count = ((uint64_t)1 << 32) + 1;
    lw_array bytes;
    OK(lw_alloc(ctx, LW_U8, count, &bytes));
    OK(lw_fill(ctx, bytes, LW_VALUE(1)));
    OK(lw_replace_if(ctx, bytes, LW_FN("x == 1 && i % 2147483648 == 0"), LW_VALUE(2)));
    OK(lw_replace(ctx, lw_slice(bytes, 1, count - 1), LW_VALUE(2), LW_VALUE(3)));
    EXPECT(bytes, i % 2147483648 ? 1 : i ? 3 : 2);
    const uint64_t places[] = {0, count / 2, count - 2, count - 1};
    uint8_t got[4];
    OK(lw_gather(ctx, bytes, ALL(places), ALL(got), NULL));
    HOLDS(got, uint8_t, 2, 3, 1, 3);
    OK(lw_free(ctx, bytes));
}

TEST(byte_offsets_past_32_bits) {
    lw_array words;
    OK(lw_alloc(ctx, LW_U32, (1 << 30) + 5000, &words));
    OK(lw_sequence(ctx, words, LW_VALUE(0), LW_VALUE(1)));
    OK(lw_transform(ctx, words, words, LW_FN("x + 1")));
    EXPECT(words, i + 1);
    uint32_t got;
    OK(lw_copy(ctx, lw_slice(words, 1 << 30, 1), LW_HOST(&got, 1)));
    assert_int_equal(got, (1 << 30) + 1);
    OK(lw_free(ctx, words));
}

TEST(sums_scans_selections_and_bins_count_past_32_bits) {
    if (runs_on("opencl") && !device()->is_gpu) skip(); /* it would take minutes */
    const uint64_t counts[] = {((uint64_t)1 << 31) - 1, (uint64_t)1 << 31, ((uint64_t)1 << 32) + 1};
    lw_array bytes;
    OK(lw_alloc(ctx, LW_U8, counts[2], &bytes));
    for (size_t k = 0; k < LENGTH(counts); k++) {
        const uint64_t count = counts[k];
        const lw_array ones = lw_slice(bytes, 0, count);
        uint64_t sum = 0, selected = 0;
        uint8_t last[300];
        OK(lw_fill(ctx, ones, LW_VALUE(1)));
        OK(lw_reduce(ctx, ones, LW_HOST(&sum, 1), LW_SUM, NULL));
        assert_int_equal(sum, count);
        uint64_t bins[2];
        OK(lw_bincount(ctx, ones, ALL(bins), NULL));
        HOLDS(bins, uint64_t, 0, count);
        OK(lw_select(ctx, ones, ones, LW_HOST(&selected, 1), LW_FN("x == 1"), NULL));
        assert_int_equal(selected, count);
        OK(lw_inclusive_scan(ctx, ones, ones, LW_SUM, NULL));
        const uint64_t first = count - LENGTH(last);
        OK(lw_copy(ctx, lw_slice(ones, first, LENGTH(last)), ALL(last)));
        for (size_t i = 0; i < LENGTH(last); i++) assert_int_equal(last[i], (first + i + 1) % 256);
    }
    OK(lw_free(ctx, bytes));
}

TEST(segments_may_outnumber_the_blocks_of_a_launch) {
    const uint64_t count = (1 << 24) + 1;
    lw_array sums;
    OK(lw_alloc(ctx, LW_U8, count, &sums));
    OK(lw_fill(ctx, sums, LW_VALUE(0)));
    OK(lw_reduce(ctx, lw_constant(LW_VALUE(3), count), sums, LW_SUM,
                 &(lw_reduce_options){.segments = lw_indices(count + 1)}));
    EXPECT(sums, 3);
    OK(lw_free(ctx, sums));
}

/* The greatest keys are the last of every 2^20, and those past 2^32 are greater by one. */
TEST(top_k_counts_past_32_bits) {
    if (runs_on("opencl") && !device()->is_gpu) skip();
    const uint64_t count = ((uint64_t)1 << 32) + (1 << 21);
    const lw_array keys = LW_MAP(LW_U32, lw_indices(count), LW_FN("(lw_u32)i % (1 << 20) + (lw_u32)(i >> 32)"));
    int64_t places[3];
    OK(lw_top_k(ctx, keys, lw_discard(3), &(lw_top_k_options){.indices = ALL(places)}));
    HOLDS(places, int64_t, count - (1 << 20) - 1, count - 1, (1 << 20) - 1);
}

SUITE(T(top_k_counts_past_32_bits), T(counts_past_32_bits), T(byte_offsets_past_32_bits),
      T(sums_scans_selections_and_bins_count_past_32_bits), T(segments_may_outnumber_the_blocks_of_a_launch))
