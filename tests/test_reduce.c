/* Reductions of a whole array. Tests share kernels where they can; test_sweep_types.c has the other types. */
#include "sweep_support.h"

LW_STRUCT(oversized, uint32_t words[65];);

TEST(bytes_are_summed_in_the_output_type) { check_reduce(built_in('+', LW_U8, LW_U32, LW_U32), (plan){0}); }

TEST(the_accumulator_is_the_output_type_unless_that_would_lose_bits) {
    const lw_type cases[][3] = {{LW_U8, LW_U32, LW_U32},  {LW_I32, LW_U8, LW_I32},  {LW_F32, LW_I64, LW_F32},
                                {LW_F16, LW_F16, LW_F32}, {LW_U8, LW_BF16, LW_F32}, {LW_I16, 0, LW_I16}};
    for (size_t k = 0; k < LENGTH(cases); k++) {
        const lw_array input = lw_host(cases[k][0], NULL, 0);
        const lw_array output = cases[k][1] ? lw_host(cases[k][1], NULL, 0) : lw_discard(0);
        assert_int_equal(lw_accumulator_of(input, output, LW_SUM, 0), cases[k][2]);
        assert_int_equal(lw_accumulator_of(input, output, LW_SUM, LW_F64), LW_F64);
    }
}

TEST(ones_sum_to_their_count_over_any_number_of_tiles) {
    sample ones = make_sample(LW_U8, 1, many_tiles());
    memset(ones.items, 1, ones.count);
    publish(&ones);
    for (size_t count = ones.count; count > 0; count = count * 5 / 6) {
        uint32_t sum = 0;
        OK(lw_reduce(ctx, lw_slice(ones.array, ones.count - count, count), LW_HOST(&sum, 1), LW_SUM, NULL));
        assert_int_equal(sum, count);
    }
    CHECK(ones);
}

TEST(operands_keep_their_order_after_init) { check_reduce(affine_maps(), (plan){.has_init = true}); }

TEST(the_operator_sees_only_items) {
    const int32_t table[] = {9, 4, 6}, items[] = {0, 1, 2};
    int32_t best = -1;
    OK(lw_reduce(ctx, ALL(items), LW_HOST(&best, 1), LW_FN("table[b] < table[a] ? b : a", LW_AS(table, ALL(table))),
                 NULL));
    assert_int_equal(best, 1);
    check_reduce(smaller_entry(), (plan){0});
}

static lw_status sum_of(lw_array input, lw_array output) { return lw_reduce(ctx, input, output, LW_SUM, NULL); }

TEST(float_sums_repeat_their_bits) { check_same_bits(many_tiles(), 1, sum_of); }

TEST(the_maximum_may_be_negative_or_nan) {
    for (int round = 0; round < 8; round++) {
        sample input = make_sample(LW_F32, sizeof(float), round < 2 ? 1025 : 1 + random_count());
        for (size_t i = 0; i < input.count; i++) set_number(&input, i, -3);
        if (round % 2) set_number(&input, random_below(input.count), NAN);
        float greatest = 0;
        OK(lw_reduce(ctx, publish(&input), LW_HOST(&greatest, 1), LW_MAX, NULL));
        assert_true(round % 2 ? isnan(greatest) : greatest == -3);
        CHECK(input);
    }
    check_reduce(built_in('>', LW_F32, LW_F32, LW_F32), (plan){.is_brief = true});
}

/* Items are 1 but for `zeros` tries at a 0. The predicate looks for `wanted`, and also checks its `i`. */
static void check_queries(size_t count, size_t zeros, uint8_t wanted) {
    sample input = make_sample(LW_U8, 1, count);
    memset(input.items, 1, count);
    for (size_t k = 0; count && k < zeros; k++) *item_of(&input, k == 1 ? count - 1 : random_below(count)) = 0;
    size_t matches = 0, first = count;
    for (size_t i = count; i-- > 0;) {
        if ((uint8_t)*item_of(&input, i) != wanted) continue;
        matches++;
        first = i;
    }
    const lw_array items = publish(&input);
    const lw_function predicate = LW_FN("x == wanted && items[i] == wanted", wanted, items);
    sample found = scalar_sample(LW_U32, 1, 100), index = scalar_sample(LW_I64, 1, 100);
    sample any = scalar_sample(LW_BOOL, 1, 2), all = scalar_sample(LW_BOOL, 1, 2);
    OK(lw_count_if(ctx, items, publish(&found), predicate));
    OK(lw_find_if(ctx, items, publish(&index), predicate));
    OK(lw_any_of(ctx, items, publish(&any), predicate));
    OK(lw_all_of(ctx, items, publish(&all), predicate));
    check_number(&found, matches);
    check_number(&index, first);
    check_number(&any, matches > 0);
    check_number(&all, matches == count);
    CHECK(input);
}

TEST(queries_agree_with_a_serial_search) {
    const size_t zeros[] = {0, 1, 2, 500};
    check_queries(0, 0, 1);
    check_queries(many_tiles(), 3, 0);
    for (size_t round = 0; round < 24; round++) check_queries(random_count(), zeros[round / 2 % 4], round % 2);
}

TEST(the_first_extreme_or_nan_wins) {
    const float zeros[] = {1, 0.0F, -0.0F, 1}, gaps[] = {1, INFINITY, NAN, -INFINITY, NAN};
    int64_t least = -1;
    uint32_t greatest = 0;
    OK(lw_argmin(ctx, ALL(zeros), LW_HOST(&least, 1), NULL));
    assert_int_equal(least, 1);
    OK(lw_argmin(ctx, ALL(gaps), LW_HOST(&least, 1), NULL));
    OK(lw_argmax(ctx, ALL(gaps), LW_HOST(&greatest, 1), NULL));
    assert_true(least == 2 && greatest == 2);
    check_argmin(LW_F32, (plan){0});
    check_argmax(LW_F32, (plan){0});
}

/* Two rivals stand anywhere among ones. Their bits tell them apart, even where their numbers tie. */
TEST(rivals_far_apart_keep_their_order_and_bits) {
    const double rivals[][2] = {{0.0, -0.0}, {-0.0, 0.0},           {NAN, -NAN}, {-NAN, -5},
                                {-5, NAN},   {INFINITY, -INFINITY}, {-2, -2}};
    for (size_t round = 0; round < 10 * LENGTH(rivals); round++) {
        const double *pair = rivals[round % LENGTH(rivals)];
        sample input = make_sample(LW_F64, sizeof(double), 2 + (round % 2 ? random_below(3000) : random_count()));
        double *items = (double *)input.items, least;
        const size_t first = random_below(input.count - 1), second = first + 1 + random_below(input.count - first - 1);
        for (size_t i = 0; i < input.count; i++) items[i] = i == first ? pair[0] : i == second ? pair[1] : 1;
        const size_t winner = !isnan(pair[0]) && !(pair[0] <= pair[1]) ? second : first;
        uint64_t place;
        OK(lw_reduce(ctx, publish(&input), LW_HOST(&least, 1), LW_MIN, NULL));
        OK(lw_argmin(ctx, input.array, LW_HOST(&place, 1), NULL));
        assert_int_equal(place, winner);
        assert_memory_equal(&least, items + winner, sizeof least);
        CHECK(input);
    }
}

TEST(a_bad_index_after_the_answer_is_still_a_fault) {
    const float items[] = {NAN};
    const lw_array permuted = lw_permute(ALL(items), LW_MAP(LW_I32, lw_indices(1000), LW_FN("x == 900")));
    int64_t place;
    FAILS(lw_argmax(ctx, permuted, LW_HOST(&place, 1), NULL), LW_ERROR_FAULT, "index 1 was out of range");
    FAILS(lw_find_if(ctx, permuted, LW_HOST(&place, 1), (lw_function){0}), LW_ERROR_FAULT, "index 1 was out of range");
}

TEST(bad_reductions_are_refused_and_write_nothing) {
    const float numbers[] = {1, 2, 3};
    float out[] = {7, 7};
    const lw_array input = ALL(numbers), one = LW_HOST(out, 1);
    REFUSED(lw_reduce(ctx, input, ALL(out), LW_SUM, NULL), "lw_reduce");
    REFUSED(lw_reduce(ctx, input, one, LW_BIT_XOR, NULL), "lw_reduce");
    REFUSED(lw_reduce(ctx, input, one, LW_DIFFERENCE, NULL), "lw_reduce");
    REFUSED(lw_reduce(ctx, input, one, (lw_function){0}, NULL), "lw_reduce");
    REFUSED(lw_reduce(ctx, LW_HOST(numbers, 0), one, LW_FN("a + b"), NULL), "identity");
    REFUSED(lw_reduce(ctx, ALL(out), LW_HOST(out + 1, 1), LW_SUM, NULL), "overlaps");
    REFUSED(lw_reduce(ctx, lw_indices(3), one, LW_SUM, &(lw_reduce_options){LW_VALUE(2.5), .accumulator = LW_I32}),
            "init");
    FAILS(lw_reduce(ctx, input, one, LW_FN("a + c"), NULL), LW_ERROR_COMPILE, "line 1");
    HOLDS(out, float, 7, 7);
    oversized items[3] = {{{0}}};
    REFUSED(lw_reduce(ctx, lw_host(LW_TYPE(oversized), items, 2), lw_host(LW_TYPE(oversized), items + 2, 1), LW_FN("b"),
                      NULL),
            "256");
}

TEST(a_count_must_be_one_integer_that_is_wide_enough) {
    uint8_t small[] = {7, 7};
    float real = 7;
    const lw_array input = lw_indices(256), bad[] = {LW_HOST(small, 1), LW_HOST(&real, 1)};
    for (size_t k = 0; k < LENGTH(bad); k++) {
        REFUSED(lw_count_if(ctx, input, bad[k], IS_ODD), "count");
        REFUSED(lw_find_if(ctx, input, bad[k], IS_ODD), "index");
        REFUSED(lw_argmax(ctx, lw_indices(257), bad[k], NULL), "index");
    }
    REFUSED(lw_count_if(ctx, lw_indices(3), ALL(small), IS_ODD), "count");
    HOLDS(small, uint8_t, 7, 7);
    assert_true(real == 7);
}

SUITE(T(bytes_are_summed_in_the_output_type), T(the_accumulator_is_the_output_type_unless_that_would_lose_bits),
      T(ones_sum_to_their_count_over_any_number_of_tiles), T(operands_keep_their_order_after_init),
      T(the_operator_sees_only_items), T(float_sums_repeat_their_bits), T(the_maximum_may_be_negative_or_nan),
      T(queries_agree_with_a_serial_search), T(the_first_extreme_or_nan_wins),
      T(rivals_far_apart_keep_their_order_and_bits), T(a_bad_index_after_the_answer_is_still_a_fault),
      T(bad_reductions_are_refused_and_write_nothing), T(a_count_must_be_one_integer_that_is_wide_enough))
