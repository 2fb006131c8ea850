/* Scans of a whole array. Tests share kernels where they can; test_sweep_types.c has the other types. */
#include "spy_support.h"
#include "sweep_support.h"

LW_STRUCT(quad, uint32_t first, second, third, fourth;);

TEST(bytes_are_summed_in_the_output_type) {
    const uint8_t bytes[] = {200, 200, 200};
    uint32_t sums[3];
    OK(lw_inclusive_scan(ctx, ALL(bytes), ALL(sums), LW_SUM, NULL));
    HOLDS(sums, uint32_t, 200, 400, 600);
    check_scan(INCLUSIVE, built_in('+', LW_U8, LW_U32, LW_U32), (plan){0});
}

TEST(an_exclusive_sum_works_in_place) {
    int32_t data[] = {2, 7, 1, 8, 3};
    OK(lw_exclusive_scan(ctx, ALL(data), ALL(data), LW_SUM, NULL));
    HOLDS(data, int32_t, 0, 2, 9, 10, 18);
    check_scan(EXCLUSIVE, built_in('+', LW_I32, LW_I32, LW_I32), (plan){.in_place = true});
}

TEST(operands_keep_their_order_between_tiles) {
    const int32_t sparse[] = {4, 0, 0, 9, 0, 2, 0};
    int32_t filled[7];
    OK(lw_inclusive_scan(ctx, ALL(sparse), ALL(filled), last_nonzero().function, NULL));
    HOLDS(filled, int32_t, 4, 4, 4, 9, 9, 2, 2);
    check_scan(INCLUSIVE, last_nonzero(), (plan){0});
}

TEST(init_comes_first_and_once) { check_scan(EXCLUSIVE, affine_maps(), (plan){.has_init = true}); }

/* With 16 lanes, 16 tiles are a family, and these are over 256 tiles. */
TEST(operands_keep_their_order_through_three_levels_of_tiles) {
    if (!runs_on("sim") || warp_size() != 16) skip();
    start_spying(PASS_LAUNCHES_ON);
    check_scan(EXCLUSIVE, affine_maps(), (plan){.has_init = true, .is_brief = true, .first_count = 1700000});
    assert_true(stop_spying().most_blocks > 16 * 16 + 16 + 1);
}

TEST(a_reverse_scan_starts_from_the_end) {
    check_scan(INCLUSIVE, affine_maps(), (plan){.has_init = true, .reverse = true, .in_place = true});
}

TEST(the_operator_of_a_scan_sees_only_items) { check_scan(INCLUSIVE, smaller_entry(), (plan){.is_brief = true}); }

/* Every 32-bit word of the input is k. No sum carries out of its word. */
static void check_multiples(lw_type type, size_t count, uint32_t k) {
    const size_t width = lw_size_of(type) / sizeof k, words = count * width;
    uint32_t *input = malloc(2 * words * sizeof k), *output = input + words;
    assert_non_null(input);
    for (size_t w = 0; w < 2 * words; w++) input[w] = k;
    OK(lw_inclusive_scan(ctx, lw_host(type, input, count), lw_host(type, output, count), LW_SUM, NULL));
    size_t right = 0;
    while (right < words && output[right] == k * (right / width + 1)) right++;
    free(input);
    assert_int_equal(right, words);
}

TEST(ones_count_up_over_any_number_of_tiles) {
    for (size_t count = many_tiles(); count > 0; count = count * 5 / 6) check_multiples(LW_U32, count, 1);
}

static uint64_t blocks_to_scan(lw_array words) {
    start_spying(DROP_LAUNCHES);
    const lw_status status = lw_inclusive_scan(ctx, words, words, LW_SUM, NULL);
    const uint64_t blocks = stop_spying().most_blocks;
    OK(status);
    return blocks;
}

/* A GPU's plans skip some numbers of tiles, and then the next one is taken. */
TEST(ones_count_up_over_as_many_tiles_as_a_warp_has_lanes_and_one_more) {
    const uint64_t wanted[] = {1, 32, 33, 64, 65};
    lw_array words;
    OK(lw_alloc(ctx, LW_U32, 1 << 22, &words));
    uint64_t count = 255;
    for (size_t k = 0; k < LENGTH(wanted); k++) {
        while (blocks_to_scan(lw_slice(words, 0, count)) < wanted[k]) count += 256;
        if (!device()->is_gpu) assert_int_equal(blocks_to_scan(lw_slice(words, 0, count)), wanted[k]);
        check_multiples(LW_U32, count, 1);
    }
    OK(lw_free(ctx, words));
}

TEST(a_scan_never_sees_the_tiles_of_an_earlier_one) {
    const lw_type types[] = {LW_U32, LW_U64, LW_TYPE(quad)};
    const bool is_gpu = device()->is_gpu;
    const size_t count = is_gpu ? 1 << 20 : runs_on("sim") ? 30000 : 200000;
    const size_t rounds = is_gpu ? 200 : runs_on("cpu") ? 200 / kernel_stride() : 10;
    for (uint32_t k = 1; k <= rounds; k++)
        for (size_t t = 0; t < LENGTH(types); t++) check_multiples(types[t], count, k);
}

TEST(zero_is_not_the_identity_of_the_maximum) {
    const size_t counts[] = {1025, many_tiles()};
    for (size_t k = 0; k < LENGTH(counts); k++) {
        sample input = make_sample(LW_I16, sizeof(int16_t), counts[k]), output = scalar_sample(LW_I16, counts[k], 9);
        for (size_t i = 0; i < input.count; i++) set_number(&input, i, -3);
        OK(lw_inclusive_scan(ctx, publish(&input), publish(&output), LW_MAX, NULL));
        memcpy(output.items, input.items, input.count * input.size);
        CHECK(input);
        CHECK(output);
    }
}

/* The running maximum of rising items is their copy. */
TEST(input_and_output_may_each_be_misaligned) {
    enum { COUNT = 4099, SHIFTS = 8 };
    for (size_t round = 0; round < (size_t)SHIFTS * SHIFTS; round++) {
        const size_t from = round % SHIFTS, to = round / SHIFTS;
        sample input = scalar_sample(LW_I16, COUNT + SHIFTS, 30000), output = scalar_sample(LW_I16, COUNT + SHIFTS, 9);
        for (size_t i = 0; i < COUNT; i++) set_number(&input, from + i, (long double)i + 1);
        OK(lw_inclusive_scan(ctx, lw_slice(publish(&input), from, COUNT), lw_slice(publish(&output), to, COUNT), LW_MAX,
                             NULL));
        memcpy(item_of(&output, to), item_of(&input, from), COUNT * sizeof(int16_t));
        CHECK(input);
        CHECK(output);
    }
}

static lw_status running_sum(lw_array input, lw_array output) {
    return lw_inclusive_scan(ctx, input, output, LW_SUM, NULL);
}

TEST(float_sums_repeat_their_bits) {
    const size_t count = many_tiles();
    check_same_bits(count, count, running_sum);
}

TEST(differences_in_place_see_the_old_neighbours) {
    int32_t data[] = {2, 9, 10, 7};
    OK(lw_adjacent_difference(ctx, ALL(data), ALL(data), LW_DIFFERENCE, NULL));
    HOLDS(data, int32_t, 2, 7, 1, -3);
    check_scan(ADJACENT, built_in('-', LW_I32, LW_I32, LW_I32), (plan){.in_place = true});
}

TEST(bad_scans_are_refused_and_write_nothing) {
    const float numbers[] = {1, 2, 3};
    float out[] = {7, 8, 9};
    const lw_array input = ALL(numbers), output = ALL(out), front = LW_HOST(out, 2), back = LW_HOST(out + 1, 2);
    REFUSED(lw_exclusive_scan(ctx, input, output, LW_FN("a + b"), NULL), "identity");
    REFUSED(lw_inclusive_scan(ctx, input, front, LW_SUM, NULL), "lw_inclusive_scan");
    REFUSED(lw_inclusive_scan(ctx, input, output, LW_DIFFERENCE, NULL), "lw_inclusive_scan");
    REFUSED(lw_exclusive_scan(ctx, input, output, LW_BIT_OR, NULL), "lw_exclusive_scan");
    REFUSED(lw_inclusive_scan(ctx, input, input, LW_SUM, NULL), "const pointer");
    REFUSED(lw_inclusive_scan(ctx, front, back, LW_SUM, NULL), "overlaps");
    REFUSED(lw_adjacent_difference(ctx, back, front, LW_DIFFERENCE, NULL), "overlaps");
    REFUSED(lw_inclusive_scan(ctx, input, output, LW_FN("a + b + output[0]", output), NULL), "overlaps");
    HOLDS(out, float, 7, 8, 9);
}

SUITE(T(bytes_are_summed_in_the_output_type), T(an_exclusive_sum_works_in_place),
      T(operands_keep_their_order_between_tiles), T(init_comes_first_and_once),
      T(operands_keep_their_order_through_three_levels_of_tiles), T(a_reverse_scan_starts_from_the_end),
      T(the_operator_of_a_scan_sees_only_items), T(ones_count_up_over_any_number_of_tiles),
      T(ones_count_up_over_as_many_tiles_as_a_warp_has_lanes_and_one_more),
      T(a_scan_never_sees_the_tiles_of_an_earlier_one), T(zero_is_not_the_identity_of_the_maximum),
      T(input_and_output_may_each_be_misaligned), T(float_sums_repeat_their_bits),
      T(differences_in_place_see_the_old_neighbours), T(bad_scans_are_refused_and_write_nothing))
