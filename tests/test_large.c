/* Counts and offsets past 32 bits. It needs 4 GiB of the device's memory. */
#include "support.h"

static uint64_t count_of(lw_array items, const char *condition) {
    char code[128];
    snprintf(code, sizeof code, "{ if (%s) lw_atomic_add(found, 1); }", condition);
    uint64_t total = 0;
    OK(lw_for_each(ctx, lw_count(items), LW_FN(code, items, LW_AS(found, LW_HOST(&total, 1)))));
    return total;
}

TEST(counts_past_32_bits) {
    const uint64_t count = ((uint64_t)1 << 32) + 1;
    lw_array bytes;
    OK(lw_alloc(ctx, LW_U8, count, &bytes));
    OK(lw_fill(ctx, bytes, LW_VALUE(1)));
    OK(lw_replace_if(ctx, bytes, LW_FN("x == 1 && i % 2147483648 == 0"), LW_VALUE(2)));
    OK(lw_replace(ctx, lw_slice(bytes, 1, count - 1), LW_VALUE(2), LW_VALUE(3)));
    assert_int_equal(count_of(bytes, "items[i] != 1"), 3);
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
    assert_int_equal(count_of(words, "items[i] != i + 1"), 0);
    uint32_t got;
    OK(lw_copy(ctx, lw_slice(words, 1 << 30, 1), LW_HOST(&got, 1)));
    assert_int_equal(got, (1 << 30) + 1);
    OK(lw_free(ctx, words));
}

SUITE(T(counts_past_32_bits), T(byte_offsets_past_32_bits))
