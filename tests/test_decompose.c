/* The four decompositions, on the host and in a kernel. */
#include "support.h"
#include <lanework/decompose.h>

static void expect_sizes(lw_decomposition split, const uint64_t *sizes, size_t parts) {
    assert_int_equal(split.parts, parts);
    uint64_t begin = 0;
    for (size_t k = 0; k < parts; begin += sizes[k++]) {
        assert_int_equal(lw_part(split, k).begin, begin);
        assert_int_equal(lw_part(split, k).end, begin + sizes[k]);
    }
    assert_int_equal(begin, split.count);
    assert_int_equal(lw_part(split, parts).begin, split.count);
    assert_int_equal(lw_part(split, UINT64_MAX).end, split.count);
}
#define SIZES(split, ...) expect_sizes(split, (uint64_t[]){__VA_ARGS__}, LENGTH(((uint64_t[]){__VA_ARGS__})))

TEST(parts_have_the_stated_sizes) {
    SIZES(lw_decompose_trivial(7), 7);
    SIZES(lw_decompose_trivial(0), 0);
    SIZES(lw_decompose_uniform(10, 4), 3, 3, 2, 2);
    SIZES(lw_decompose_uniform(3, 5), 1, 1, 1, 0, 0);
    SIZES(lw_decompose_blocked(40, 16), 16, 16, 8);
    SIZES(lw_decompose_aligned(100, 3, 16), 48, 32, 20);
    SIZES(lw_decompose_aligned(20, 4, 16), 16, 4, 0, 0);
    expect_sizes(lw_decompose_blocked(0, 16), NULL, 0);
}

TEST(zero_counts_as_one) {
    SIZES(lw_decompose_uniform(5, 0), 5);
    SIZES(lw_decompose_blocked(2, 0), 1, 1);
    SIZES(lw_decompose_aligned(3, 2, 0), 2, 1);
}

TEST(nothing_overflows) {
    const uint64_t half = (uint64_t)1 << 63;
    SIZES(lw_decompose_uniform(UINT64_MAX, 2), half, half - 1);
    SIZES(lw_decompose_blocked(UINT64_MAX, half), half, half - 1);
    SIZES(lw_decompose_aligned(UINT64_MAX, 3, half + 1), half + 1, half - 2, 0);
    const lw_range last = lw_part(lw_decompose_blocked(UINT64_MAX, 1), UINT64_MAX - 1);
    assert_true(last.begin == UINT64_MAX - 1 && last.end == UINT64_MAX);
}

TEST(kernels_deal_tiles_like_cards) {
    const char *source =
        "LW_KERNEL void ends(LW_GLOBAL lw_u64 *out, lw_u64 count, lw_u64 tile) {\n"
        "    out[lw_thread()] = lw_part(lw_decompose_aligned(count, lw_threads(), tile), lw_thread()).end;\n"
        "}";
    for (int round = 0; round < 30; round++) {
        const uint64_t count = random_below(5000), tile = 1 + random_below(70), parts = 1 + random_below(50);
        uint64_t ends[50], tiles[50] = {0}, end = 0;
        OK(lw_launch(ctx, source, "ends", (lw_dim3){0}, (lw_dim3){.x = (uint32_t)parts},
                     LW_ARGS(ALL(ends), count, tile)));
        for (uint64_t k = 0; k * tile < count; k++) tiles[k % parts]++;
        for (uint64_t k = 0; k < parts; k++) {
            end += tiles[k] * tile;
            assert_int_equal(ends[k], end < count ? end : count);
        }
    }
}

SUITE(T(parts_have_the_stated_sizes), T(zero_counts_as_one), T(nothing_overflows), T(kernels_deal_tiles_like_cards))
