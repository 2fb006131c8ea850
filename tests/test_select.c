/* Selections and runs. Tests share kernels where they can; test_sweep_types.c has the other types. */
#include "sweep_support.h"

static sample counting(lw_type type, size_t count) {
    sample s = make_sample(type, lw_size_of(type), count);
    for (size_t i = 0; i < count; i++) set_number(&s, i, (long double)i);
    publish(&s);
    return s;
}

TEST(a_selection_is_stable_at_any_density) { check_select((selection){.type = LW_U32}); }

TEST(nothing_is_selected_from_nothing) {
    uint32_t out = 5;
    int64_t count = 77;
    OK(lw_select(ctx, lw_host(LW_U32, NULL, 0), LW_HOST(&out, 1), LW_HOST(&count, 1), IS_ODD, NULL));
    assert_true(count == 0 && out == 5);
}

TEST(a_selection_works_in_place) {
    sample data = counting(LW_U32, runs_on("sim") ? 1 << 17 : 1 << 22), count = counting(LW_I64, 1);
    OK(lw_select(ctx, data.array, data.array, count.array, IS_ODD, NULL));
    for (size_t i = 0; i < data.count / 2; i++) set_number(&data, i, (long double)(2 * i + 1));
    check_number(&count, data.count / 2);
    CHECK(data);
    check_select((selection){.type = LW_U32, .in_place = true});
}

TEST(the_rest_gets_what_a_stencil_leaves) {
    check_select((selection){.type = LW_I16, .has_stencil = true, .has_rest = true});
}

TEST(a_partition_in_place_keeps_both_orders) {
    check_select((selection){.type = LW_U32, .partitions = true, .in_place = true});
}

TEST(the_predicate_sees_each_index) {
    for (int round = 0; round < 6; round++) {
        const size_t count = random_count();
        const int64_t step = 1 + (int64_t)random_below(9);
        sample input = scalar_sample(LW_U8, count + 3, 256), output = scalar_sample(LW_U8, count, 256);
        OK(lw_select(ctx, lw_slice(publish(&input), 3, count), publish(&output), lw_discard(1),
                     LW_FN("i % step == 0", step), NULL));
        for (size_t i = 0; i < count; i += (size_t)step) *item_of(&output, i / (size_t)step) = *item_of(&input, 3 + i);
        CHECK(input);
        CHECK(output);
    }
}

TEST(unique_keeps_the_first_of_each_run) { check_unique((plan){.marks = LW_F32, .in_place = true}); }

TEST(a_nan_is_a_run_like_any_other) {
    const float keys[] = {NAN, 2, 2};
    float values[3];
    int32_t lengths[] = {0, 0, 0};
    int64_t count = 0;
    OK(lw_run_length_encode(ctx, ALL(keys), ALL(values), ALL(lengths), LW_HOST(&count, 1), NULL));
    assert_true(count == 2 && isnan(values[0]) && values[1] == 2);
    HOLDS(lengths, int32_t, 1, 2, 0);
    check_run_lengths((plan){.marks = LW_F32});
}

TEST(runs_are_reduced_in_order) { check_reduce_by_key(affine_maps(), (plan){.marks = LW_U8}); }

TEST(runs_are_reduced_in_place_with_init_and_equal) {
    check_reduce_by_key(built_in('+', LW_U32, LW_U32, LW_U32),
                        (plan){.marks = LW_I32, .has_init = true, .has_equal = true, .in_place = true});
}

/* Each call has `results` results, and one of its outputs only `room` items. */
static void check_overflow(int call, size_t results, size_t room) {
    static const lw_type types[][3] = {
        {LW_U32, LW_U32, LW_U32}, {LW_I16, LW_I16, LW_I16}, {LW_F32, LW_F32, LW_I32}, {LW_F32, LW_I32, LW_F32}};
    sample input = counting(types[call][0], call < 2 ? 2 * results : results), count = counting(LW_I64, 1);
    sample tight = counting(types[call][1], room), ample = counting(types[call][2], results);
    sample stencil = scalar_sample(LW_U8, input.count, 1);
    for (size_t i = 0; i < input.count; i += 2) set_number(&stencil, i, 1);
    const lw_select_options options = {publish(&stencil), tight.array};
    if (call == 0) FAULTS(lw_select(ctx, input.array, tight.array, count.array, IS_ODD, NULL), "holds");
    if (call == 1) FAULTS(lw_select(ctx, input.array, ample.array, count.array, NO_PREDICATE, &options), "holds");
    if (call == 2) FAULTS(lw_run_length_encode(ctx, input.array, tight.array, ample.array, count.array, NULL), "holds");
    if (call == 3) FAULTS(lw_run_length_encode(ctx, input.array, ample.array, tight.array, count.array, NULL), "holds");
    sample outputs[] = {tight, ample, count};
    for (size_t k = 0; k < LENGTH(outputs); k++) {
        accept_items(&outputs[k]);
        CHECK(outputs[k]);
    }
    CHECK(input);
    CHECK(stencil);
}

TEST(too_many_results_are_a_fault_that_stays_inside_the_output) {
    for (int call = 0; call < 4; call++) {
        const size_t results = tiled_count();
        check_overflow(call, results, results - 1);
        check_overflow(call, results, random_below(results));
        check_overflow(call, 3, 0);
    }
    OK(lw_wait(ctx));
}

TEST(bad_selections_are_refused_and_write_nothing) {
    int32_t data[] = {1, 2, 3, 4}, out[] = {7, 7, 7, 7};
    int64_t counts[] = {77, 77};
    int8_t narrow = 77;
    float real = 77;
    const lw_array input = ALL(data), output = ALL(out), count = LW_HOST(counts, 1), few = LW_HOST(data, 3);
    REFUSED(lw_select(ctx, input, output, ALL(counts), IS_ODD, NULL), "count");
    REFUSED(lw_select(ctx, input, output, LW_HOST(&real, 1), IS_ODD, NULL), "count");
    REFUSED(lw_unique(ctx, lw_indices(128), output, LW_HOST(&narrow, 1), NULL), "count");
    REFUSED(lw_select(ctx, input, output, count, IS_ODD, &(lw_select_options){.stencil = few}), "stencil");
    REFUSED(lw_unique(ctx, input, output, count, &(lw_unique_options){.keys = few}), "keys");
    REFUSED(lw_partition(ctx, few, output, count, IS_ODD, NULL), "output");
    REFUSED(lw_reduce_by_key(ctx, few, input, lw_discard(4), output, count, LW_SUM, NULL), "keys");
    REFUSED(lw_reduce_by_key(ctx, input, input, lw_discard(4), output, count, LW_DIFFERENCE, NULL), "lw_reduce_by_key");
    REFUSED(lw_select(ctx, few, LW_HOST(data + 1, 3), count, IS_ODD, NULL), "overlaps");
    REFUSED(lw_select(ctx, input, output, count, IS_ODD, &(lw_select_options){.rest = output}), "overlaps");
    REFUSED(lw_select(ctx, input, output, LW_HOST(out + 3, 1), IS_ODD, NULL), "overlaps");
    REFUSED(lw_run_length_encode(ctx, input, output, output, count, NULL), "overlaps");
    HOLDS(data, int32_t, 1, 2, 3, 4);
    HOLDS(out, int32_t, 7, 7, 7, 7);
    assert_true(counts[0] == 77 && counts[1] == 77 && narrow == 77 && real == 77);
}

SUITE(T(a_selection_is_stable_at_any_density), T(nothing_is_selected_from_nothing), T(a_selection_works_in_place),
      T(the_rest_gets_what_a_stencil_leaves), T(a_partition_in_place_keeps_both_orders),
      T(the_predicate_sees_each_index), T(unique_keeps_the_first_of_each_run), T(a_nan_is_a_run_like_any_other),
      T(runs_are_reduced_in_order), T(runs_are_reduced_in_place_with_init_and_equal),
      T(too_many_results_are_a_fault_that_stays_inside_the_output), T(bad_selections_are_refused_and_write_nothing))
