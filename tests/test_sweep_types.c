/* Reductions, scans and selections over the breadth of types, operators and views. Nearly every call is a kernel. */
#include "sweep_support.h"

LW_STRUCT(colour, uint8_t red, green, blue;);
LW_STRUCT(padded, uint8_t tag; double weight;);
LW_STRUCT(triple, int32_t first, second, third;);
LW_STRUCT(odd_record, uint8_t bytes[37];);
LW_STRUCT(half_pair, lw_f16 first, second;);
LW_STRUCT(half_row, lw_f16 items[2];);
LW_STRUCT(page, uint32_t words[1024];);

#define BRIEF(...) ((plan){.is_brief = true, __VA_ARGS__})

static operation plain(char symbol, lw_type type) { return built_in(symbol, type, type, type); }

TEST(built_in_operators_know_their_identities) {
    check_reduce(plain('*', LW_I64), BRIEF());
    check_reduce(plain('<', LW_U64), BRIEF(.by = OFFSETS, .marks = LW_U16));
    check_reduce(plain('&', LW_U16), BRIEF(.by = OFFSETS, .marks = LW_I8));
    check_reduce(built_in('+', LW_BOOL, LW_I32, LW_I32), BRIEF());
    check_scan(EXCLUSIVE, plain('>', LW_I8), BRIEF(.by = ROWS, .reverse = true));
    check_scan(EXCLUSIVE, plain('|', LW_U32), BRIEF(.reverse = true));
    check_scan(EXCLUSIVE, plain('<', LW_F64), BRIEF(.by = OFFSETS, .marks = LW_U64));
    check_scan(INCLUSIVE, plain('^', LW_U8), BRIEF(.by = KEYS, .marks = LW_I64, .reverse = true));
    check_scan(INCLUSIVE, plain('*', LW_F32), BRIEF(.by = ROWS, .has_init = true, .in_place = true));
}

TEST(halves_accumulate_in_32_bits) {
    check_reduce(built_in('+', LW_BF16, LW_F32, LW_BF16), BRIEF(.by = ROWS));
    check_scan(INCLUSIVE, built_in('+', LW_F16, LW_F32, LW_F16), BRIEF());
    check_argmax(LW_F16, BRIEF(.by = ROWS));
    check_unique(BRIEF(.marks = LW_BF16));
}

TEST(the_accumulator_is_never_narrower_than_the_input_unless_named) {
    const int32_t items[] = {256, 1};
    uint8_t greatest = 7;
    OK(lw_reduce(ctx, ALL(items), LW_HOST(&greatest, 1), LW_MAX, NULL));
    assert_int_equal(greatest, 0);
    check_scan(INCLUSIVE, built_in('+', LW_F32, LW_F32, LW_I64), BRIEF());
    check_reduce(built_in('+', LW_I16, LW_F64, LW_F64), BRIEF(.has_init = true));
    check_reduce(built_in('+', LW_U32, LW_U8, LW_U32), BRIEF(.names_accumulator = true));
    check_reduce_by_key(built_in('+', LW_I8, LW_I16, LW_I64), BRIEF(.marks = LW_F64, .names_accumulator = true));
}

TEST(matrices_multiply_in_order) {
    check_scan(INCLUSIVE, matrices(2), BRIEF(.by = OFFSETS, .marks = LW_I16));
    check_reduce_by_key(matrices(2), BRIEF(.marks = LW_U16, .has_init = true));
    check_reduce(matrices(8), BRIEF());
    check_scan(EXCLUSIVE, matrices(8), BRIEF(.has_init = true));
}

TEST(neighbours_differ_in_reverse_and_by_key) {
    check_scan(ADJACENT, plain('-', LW_F64), BRIEF(.by = ROWS, .reverse = true, .in_place = true));
    check_scan(ADJACENT, affine_maps(), BRIEF(.by = KEYS, .marks = LW_U8));
}

TEST(items_of_any_size_are_selected_whole) {
    check_select((selection){.type = LW_I8, .partitions = true, .is_brief = true});
    check_select((selection){.type = LW_U64, .has_rest = true, .rest_in_place = true, .is_brief = true});
    check_select((selection){.type = LW_TYPE(colour), .has_stencil = true, .in_place = true, .is_brief = true});
    check_select((selection){.type = LW_TYPE(odd_record), .has_stencil = true, .partitions = true, .is_brief = true});
    check_select((selection){.type = LW_TYPE(page), .has_stencil = true, .is_brief = true});
}

TEST(equal_decides_the_runs) {
    check_unique(BRIEF(.marks = LW_I64, .has_equal = true));
    check_run_lengths(BRIEF(.marks = LW_I32, .has_equal = true, .in_place = true));
}

TEST(structs_are_summed_field_by_field) {
    sample data = make_sample(LW_TYPE(colour), 1, tiled_count());
    OK(lw_inclusive_scan(ctx, publish(&data), data.array, LW_SUM, NULL));
    uint8_t *bytes = (uint8_t *)data.items;
    for (size_t k = sizeof(colour); k < data.count * sizeof(colour); k++) bytes[k] += bytes[k - sizeof(colour)];
    CHECK(data);
}

TEST(each_column_has_its_own_accumulator) {
    const uint8_t bytes[] = {200, 200, 200};
    const float reals[] = {0.5F, 0.75F, 1};
    uint32_t wide[3];
    int32_t whole[3];
    OK(lw_exclusive_scan(ctx, LW_ZIP(ALL(bytes), ALL(reals)), LW_ZIP(ALL(wide), ALL(whole)), LW_SUM,
                         &(lw_scan_options){.init = LW_ITEM(1000, 0.75)}));
    HOLDS(wide, uint32_t, 1000, 1200, 1400);
    HOLDS(whole, int32_t, 0, 1, 2);
}

TEST(zips_and_structs_compare_lexicographically) {
    const int16_t major[] = {2, 1, 1, 2, 1};
    const float minor[] = {0, 5, 3, 1, 3};
    const triple triples[] = {{1, 9, 9}, {2, 0, 1}, {2, 0, 0}};
    const lw_array pairs = LW_ZIP(ALL(major), ALL(minor));
    int16_t first = 0;
    float second = 0;
    uint8_t index = 0;
    triple top = {0};
    OK(lw_reduce(ctx, pairs, LW_ZIP(LW_HOST(&first, 1), LW_HOST(&second, 1)), LW_MIN, NULL));
    assert_true(first == 1 && second == 3);
    OK(lw_argmin(ctx, pairs, LW_HOST(&index, 1), NULL));
    assert_int_equal(index, 2);
    OK(lw_reduce(ctx, lw_host(LW_TYPE(triple), triples, 3), lw_host(LW_TYPE(triple), &top, 1), LW_MAX, NULL));
    HOLDS(&top, int32_t, 2, 0, 1);
}

/* Among many items, the second column settles a tie in the first, and a NaN there beats all. */
TEST(late_records_win_by_a_later_field_or_a_nan) {
    enum { COUNT = 3000 };
    static float major[COUNT];
    static int16_t minor[COUNT];
    for (int i = 0; i < COUNT; i++) major[i] = i % 500 == 7 ? 1 : 2, minor[i] = i == 1507 || i == 2507 ? 3 : 4;
    const lw_array pairs = LW_ZIP(ALL(major), ALL(minor));
    uint32_t index = 0;
    OK(lw_argmin(ctx, pairs, LW_HOST(&index, 1), NULL));
    assert_int_equal(index, 1507);
    major[2222] = NAN;
    OK(lw_argmin(ctx, pairs, LW_HOST(&index, 1), NULL));
    assert_int_equal(index, 2222);
}

TEST(a_nan_stays_in_a_running_minimum) {
    const double items[] = {3, 1, NAN, 0};
    double least[4];
    OK(lw_inclusive_scan(ctx, ALL(items), ALL(least), LW_MIN, NULL));
    assert_true(least[0] == 3 && least[1] == 1 && isnan(least[2]) && isnan(least[3]));
}

TEST(struct_keys_compare_by_field_and_not_by_padding) {
    const double weights[] = {0.0, -0.0, NAN, -NAN, NAN, 1};
    padded keys[6];
    for (size_t i = 0; i < LENGTH(keys); i++) {
        memset(&keys[i], (int)i, sizeof *keys);
        keys[i].tag = i >= 4;
        keys[i].weight = weights[i];
    }
    int32_t starts[] = {9, 9, 9, 9, 9};
    uint8_t count = 0;
    OK(lw_unique(ctx, lw_indices(6), ALL(starts), LW_HOST(&count, 1),
                 &(lw_unique_options){.keys = lw_host(LW_TYPE(padded), keys, 6)}));
    assert_int_equal(count, 4);
    HOLDS(starts, int32_t, 0, 2, 4, 5, 9);
}

TEST(with_no_predicate_what_is_not_zero_is_selected) {
    const float items[] = {0, 0.25F, -0.0F, NAN, -2};
    double kept[3];
    int16_t count = 0;
    OK(lw_select(ctx, ALL(items), ALL(kept), LW_HOST(&count, 1), NO_PREDICATE, NULL));
    assert_true(count == 3 && kept[0] == 0.25 && isnan(kept[1]) && kept[2] == -2);
}

TEST(any_output_may_be_discarded) {
    const int32_t keys[] = {5, 5, 8, 3, 3, 3};
    int32_t out[] = {0, 0, 0};
    uint32_t count = 0;
    const lw_array nowhere = lw_discard(6);
    OK(lw_select(ctx, ALL(keys), nowhere, LW_HOST(&count, 1), IS_ODD, &(lw_select_options){.rest = ALL(out)}));
    assert_int_equal(count, 5);
    HOLDS(out, int32_t, 8, 0, 0);
    OK(lw_run_length_encode(ctx, ALL(keys), nowhere, ALL(out), lw_discard(1), NULL));
    HOLDS(out, int32_t, 2, 1, 3);
    OK(lw_reduce_by_key(ctx, ALL(keys), ALL(keys), ALL(out), nowhere, LW_HOST(&count, 1), LW_SUM, NULL));
    assert_int_equal(count, 3);
    HOLDS(out, int32_t, 5, 8, 3);
}

TEST(inputs_offsets_and_keys_need_no_memory) {
    const size_t rows = tiled_count() / 7, count = 7 * rows;
    const lw_array offsets = LW_MAP(LW_U32, lw_indices(rows + 1), LW_FN("7 * x"));
    sample sums = scalar_sample(LW_I64, rows, 100), ranks = scalar_sample(LW_I16, count, 100);
    OK(lw_reduce(ctx, lw_indices(count), publish(&sums), LW_SUM, &(lw_reduce_options){.segments = offsets}));
    OK(lw_exclusive_scan(ctx, lw_constant(LW_VALUE(1), count), publish(&ranks), LW_SUM,
                         &(lw_scan_options){.keys = LW_MAP(LW_I32, lw_indices(count), LW_FN("i / 7"))}));
    for (size_t k = 0; k < rows; k++) set_number(&sums, k, (long double)(49 * k + 21));
    for (size_t i = 0; i < count; i++) set_number(&ranks, i, (long double)(i % 7));
    CHECK(sums);
    CHECK(ranks);
}

static lw_array backwards(lw_array array) {
    const int64_t last = (int64_t)lw_count(array) - 1;
    return lw_permute(array, LW_MAP(LW_I64, lw_indices(lw_count(array)), LW_FN("last - x", last)));
}

TEST(inputs_and_outputs_may_be_permuted) {
    const size_t count = tiled_count();
    sample input = scalar_sample(LW_I32, count, 100), sums = scalar_sample(LW_I32, count, 100);
    sample odd = scalar_sample(LW_I32, count, 100), found = scalar_sample(LW_U64, 1, 100);
    const lw_array from = backwards(publish(&input));
    OK(lw_inclusive_scan(ctx, from, backwards(publish(&sums)), LW_SUM, NULL));
    OK(lw_select(ctx, from, backwards(publish(&odd)), publish(&found), IS_ODD, NULL));
    size_t total = 0, selected = 0;
    for (size_t i = count; i-- > 0;) {
        const size_t item = (size_t)number_of(&input, i);
        total += item;
        set_number(&sums, i, (long double)total);
        if (item % 2) set_number(&odd, count - ++selected, (long double)item);
    }
    check_number(&found, selected);
    CHECK(input);
    CHECK(sums);
    CHECK(odd);
}

TEST(a_bad_index_in_a_view_is_a_fault) {
    const int32_t items[] = {1, 2}, indices[] = {0, 2, 1};
    int32_t sum;
    FAULTS(lw_reduce(ctx, lw_permute(ALL(items), ALL(indices)), LW_HOST(&sum, 1), LW_SUM, NULL),
           "lw_reduce: index 2 was out of range");
}

TEST(repeated_output_indices_leave_one_whole_item) {
    enum { TARGETS = 7 };
    const size_t count = tiled_count();
    const lw_array items = LW_MAP(LW_TYPE(triple), lw_indices(count), LW_FN("(triple){(int)x, (int)x, (int)x}"));
    for (int round = 0; round < 6; round++) {
        triple out[TARGETS] = {{0}};
        const lw_array output =
            lw_permute(lw_host(LW_TYPE(triple), out, TARGETS), LW_MAP(LW_I32, lw_indices(count), LW_FN("x % 7")));
        OK(round % 2 ? lw_inclusive_scan(ctx, items, output, LW_FN("b"), NULL)
                     : lw_select(ctx, items, output, lw_discard(1), LW_FN("x.first >= 0"), NULL));
        for (int k = 0; k < TARGETS; k++)
            assert_true(out[k].first % TARGETS == k && out[k].first == out[k].second && out[k].first == out[k].third);
    }
}

TEST(a_zip_is_selected_in_place_by_one_of_its_columns) {
    const size_t count = tiled_count();
    sample flags = scalar_sample(LW_U8, count, 3), values = scalar_sample(LW_F64, count, 1000);
    sample found = scalar_sample(LW_I32, 1, 100);
    const lw_array rows = LW_ZIP(publish(&flags), publish(&values));
    OK(lw_select(ctx, rows, rows, publish(&found), LW_FN("x == 2"), &(lw_select_options){.stencil = flags.array}));
    size_t selected = 0;
    for (size_t i = 0; i < count; i++) {
        if (number_of(&flags, i) != 2) continue;
        set_number(&flags, selected, 2);
        set_number(&values, selected++, number_of(&values, i));
    }
    check_number(&found, selected);
    CHECK(flags);
    CHECK(values);
}

TEST(a_scan_may_overwrite_its_keys) {
    sample keys = scalar_sample(LW_I32, tiled_count(), 2), input = scalar_sample(LW_I32, keys.count, 100);
    OK(lw_inclusive_scan(ctx, publish(&input), publish(&keys), LW_SUM, &(lw_scan_options){.keys = keys.array}));
    long double key = -1, total = 0;
    for (size_t i = 0; i < keys.count; i++) {
        total = (number_of(&keys, i) == key ? total : 0) + number_of(&input, i);
        key = number_of(&keys, i);
        set_number(&keys, i, total);
    }
    CHECK(keys);
    CHECK(input);
}

TEST(rows_of_one_item_are_reduced_in_place) {
    sample data = scalar_sample(LW_I16, tiled_count(), 100);
    OK(lw_reduce(ctx, publish(&data), data.array, LW_SUM, &(lw_reduce_options){.init = LW_VALUE(5), .row_length = 1}));
    for (size_t i = 0; i < data.count; i++) set_number(&data, i, number_of(&data, i) + 5);
    CHECK(data);
}

TEST(halves_in_a_struct_add_up_in_32_bits) {
    const half_pair ones = {{0x3C00}, {0x3C00}};
    half_pair sum;
    OK(lw_reduce(ctx, lw_constant(LW_TYPED(LW_TYPE(half_pair), ones), 10000), lw_host(LW_TYPE(half_pair), &sum, 1),
                 LW_SUM, NULL));
    assert_true(number_at(LW_F16, &sum.first) == 10000 && number_at(LW_F16, &sum.second) == 10000);
    half_row row = {0};
    const lw_array rows = lw_host(LW_TYPE(half_row), &row, 1);
    REFUSED(lw_inclusive_scan(ctx, rows, rows, LW_SUM, NULL), "16-bit floats");
}

TEST(an_identity_survives_a_narrower_output) {
    const int64_t wide[] = {5, 6};
    const float reals[] = {5, 6};
    int32_t out[2];
    OK(lw_exclusive_scan(ctx, ALL(wide), ALL(out), LW_MIN, NULL));
    HOLDS(out, int32_t, INT32_MAX, 5);
    OK(lw_exclusive_scan(ctx, ALL(reals), ALL(out), LW_MIN, NULL));
    HOLDS(out, int32_t, INT32_MAX - 127, 5);
    OK(lw_reduce(ctx, LW_HOST(reals, 0), LW_HOST(out, 1), LW_MAX, NULL));
    assert_true(out[0] == INT32_MIN);
}

/* On a CPU, an operand of zero would stop the process. */
TEST(bad_offsets_give_the_operator_nothing_but_items) {
    const int count = 20000;
    const lw_array ones = lw_constant(LW_VALUE(1), count);
    const lw_function quotient = LW_FN("a / b * (b / a)");
    for (int round = 0; round < 40; round++) {
        int offsets[] = {0, count, 1, 2, 3}, totals[4];
        for (int k = 0; round && k < 4; k++) offsets[k] = (int)random_below(count) + 4;
        FAULTS(lw_reduce(ctx, ones, ALL(totals), quotient,
                         &(lw_reduce_options){.init = LW_VALUE(1), .segments = ALL(offsets)}),
               "offset");
        FAULTS(lw_inclusive_scan(ctx, ones, lw_discard(count), quotient, &(lw_scan_options){.segments = ALL(offsets)}),
               "offset");
    }
}

TEST(with_no_predicate_what_is_not_zero_counts) {
    const bool flags[] = {false, true, true};
    int32_t found = 0;
    OK(lw_count_if(ctx, ALL(flags), LW_HOST(&found, 1), (lw_function){0}));
    assert_int_equal(found, 2);
    REFUSED(lw_count_if(ctx, ALL(flags), LW_HOST(&found, 1), LW_MAX), "predicate: a built-in operator");
}

SUITE(T(built_in_operators_know_their_identities), T(halves_accumulate_in_32_bits),
      T(the_accumulator_is_never_narrower_than_the_input_unless_named), T(matrices_multiply_in_order),
      T(neighbours_differ_in_reverse_and_by_key), T(items_of_any_size_are_selected_whole), T(equal_decides_the_runs),
      T(structs_are_summed_field_by_field), T(late_records_win_by_a_later_field_or_a_nan),
      T(each_column_has_its_own_accumulator), T(zips_and_structs_compare_lexicographically),
      T(a_nan_stays_in_a_running_minimum), T(struct_keys_compare_by_field_and_not_by_padding),
      T(with_no_predicate_what_is_not_zero_is_selected), T(any_output_may_be_discarded),
      T(inputs_offsets_and_keys_need_no_memory), T(inputs_and_outputs_may_be_permuted),
      T(a_bad_index_in_a_view_is_a_fault), T(repeated_output_indices_leave_one_whole_item),
      T(a_zip_is_selected_in_place_by_one_of_its_columns), T(a_scan_may_overwrite_its_keys),
      T(rows_of_one_item_are_reduced_in_place), T(halves_in_a_struct_add_up_in_32_bits),
      T(an_identity_survives_a_narrower_output), T(bad_offsets_give_the_operator_nothing_but_items),
      T(with_no_predicate_what_is_not_zero_counts))
