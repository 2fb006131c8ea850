/* Reductions and scans by offsets, rows and keys. Tests share kernels where they can. */
#include "sweep_support.h"

static operation sums(void) { return built_in('+', LW_I32, LW_I32, LW_I32); }

TEST(an_empty_segment_sums_to_zero) { check_reduce(sums(), (plan){.by = OFFSETS, .marks = LW_I64}); }

TEST(each_segment_is_reduced_in_order_after_init) {
    check_reduce(affine_maps(), (plan){.by = OFFSETS, .marks = LW_U32, .has_init = true});
}

TEST(the_operator_sees_only_items_of_segments) {
    check_reduce(smaller_entry(), (plan){.by = OFFSETS, .marks = LW_I32});
}

TEST(rows_are_reduced_in_order) { check_reduce(affine_maps(), (plan){.by = ROWS}); }

TEST(an_index_counts_from_the_start_of_its_segment) { check_argmin(LW_F32, (plan){.by = OFFSETS, .marks = LW_I32}); }

TEST(a_scan_leaves_what_lies_outside_its_segments) {
    check_scan(INCLUSIVE, smaller_entry(), (plan){.by = OFFSETS, .marks = LW_I64});
}

TEST(segments_are_scanned_in_reverse_and_in_place) {
    check_scan(EXCLUSIVE, affine_maps(),
               (plan){.by = OFFSETS, .marks = LW_I32, .has_init = true, .reverse = true, .in_place = true});
}

TEST(each_row_starts_from_the_identity) { check_scan(EXCLUSIVE, sums(), (plan){.by = ROWS}); }

TEST(each_run_of_keys_starts_from_init) {
    check_scan(INCLUSIVE, affine_maps(), (plan){.by = KEYS, .marks = LW_F32, .has_init = true});
}

TEST(equal_gets_the_earlier_key_first) {
    check_scan(EXCLUSIVE, sums(), (plan){.by = KEYS, .marks = LW_I32, .has_equal = true});
}

TEST(the_first_difference_of_a_segment_follows_init) {
    check_scan(ADJACENT, built_in('-', LW_I32, LW_I32, LW_I32),
               (plan){.by = OFFSETS, .marks = LW_I32, .has_init = true});
}

/* On a GPU each of these gets a block, and most threads of some have several items. */
TEST(few_segments_of_a_small_call_keep_their_order) {
    enum { COUNT = 3000 };
    const int32_t offsets[] = {2, 3, 132, 132, 900, COUNT - 1};
    static int32_t items[COUNT], scanned[COUNT];
    int32_t totals[LENGTH(offsets) - 1];
    for (int i = 0; i < COUNT; i++) items[i] = i % 5 ? 0 : i;
    const lw_function latest = LW_FN("b ? b : a");
    OK(lw_reduce(ctx, ALL(items), ALL(totals), latest,
                 &(lw_reduce_options){.segments = ALL(offsets), .init = LW_VALUE(-1)}));
    HOLDS(totals, int32_t, -1, 130, -1, 895, 2995);
    OK(lw_inclusive_scan(ctx, ALL(items), ALL(scanned), latest, &(lw_scan_options){.segments = ALL(offsets)}));
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(scanned[i], (i >= 132 && i < 135) || i == COUNT - 1 ? 0 : i / 5 * 5);
}

/* The last segment has nearly all items. */
static lw_status sums_of_segments(lw_array input, lw_array output) {
    const int64_t offsets[] = {0, 3, 40, (int64_t)lw_count(input)};
    return lw_reduce(ctx, input, output, LW_SUM, &(lw_reduce_options){.segments = ALL(offsets)});
}

TEST(float_sums_of_segments_repeat_their_bits) { check_same_bits(many_tiles(), 3, sums_of_segments); }

TEST(an_empty_segment_with_no_answer_is_a_fault) {
    const int32_t items[] = {1, 2, 3}, offsets[] = {0, 2, 2, 3};
    const float numbers[] = {1, 2, 3};
    int32_t out[3];
    int64_t places[3];
    FAULTS(
        lw_reduce(ctx, ALL(items), ALL(out), smaller_entry().function, &(lw_reduce_options){.segments = ALL(offsets)}),
        "empty");
    FAULTS(lw_argmin(ctx, ALL(numbers), ALL(places), &(lw_extreme_options){.segments = ALL(offsets)}), "empty");
    OK(lw_wait(ctx));
}

typedef enum { NEGATIVE, PAST_THE_END, FAR_PAST, FAR_BELOW, DECREASING, ALL_RANDOM, FLAWS } flaw;

static void spoil(const sample *offsets, flaw kind, size_t count) {
    const size_t last = offsets->count - 1, inner = 1 + random_below(last - 1);
    switch (kind) {
    case NEGATIVE: set_number(offsets, 0, -1); break;
    case PAST_THE_END: set_number(offsets, last, (long double)count + 1); break;
    case FAR_PAST: set_number(offsets, inner, number_of(offsets, inner) + 0x1p32L); break;
    case FAR_BELOW: set_number(offsets, inner, -0x1p63L); break;
    case DECREASING: set_number(offsets, inner, number_of(offsets, inner + 1) + 1); break;
    default:
        for (size_t k = 0; k <= last; k++) set_number(offsets, k, (long double)random_below(count));
        set_number(offsets, 0, (long double)count);
    }
}

static void check_bad_offsets(bool scans, flaw kind, size_t parts) {
    const size_t count = tiled_count();
    sample input = scalar_sample(LW_I32, count, 1), output = scalar_sample(LW_I32, scans ? count : parts, 100);
    sample offsets = scalar_sample(LW_I64, parts + 1, 1);
    for (size_t k = 0; k <= parts; k++) set_number(&offsets, k, floorl((long double)(k * count) / parts));
    spoil(&offsets, kind, count);
    const lw_array from = publish(&input), to = publish(&output), segments = publish(&offsets);
    FAULTS(scans ? lw_inclusive_scan(ctx, from, to, smaller_entry().function, &(lw_scan_options){.segments = segments})
                 : lw_reduce(ctx, from, to, LW_SUM, &(lw_reduce_options){.segments = segments}),
           "offset");
    assert_non_null(strstr(lw_last_error(), scans ? "lw_inclusive_scan" : "lw_reduce"));
    accept_items(&output);
    CHECK(input);
    CHECK(output);
    CHECK(offsets);
}

TEST(bad_offsets_are_a_fault_that_touches_nothing_else) {
    for (int round = 0; round < 4 * FLAWS; round++) check_bad_offsets(round % 2, round / 4, round / 2 % 2 ? 3 : 9000);
    check_reduce(sums(), (plan){.by = OFFSETS, .marks = LW_I64, .is_brief = true});
    check_scan(INCLUSIVE, smaller_entry(), (plan){.by = OFFSETS, .marks = LW_I64, .is_brief = true});
}

static void check_scan_is_refused(lw_array input, lw_array output, const lw_scan_options *options) {
    REFUSED(lw_exclusive_scan(ctx, input, output, LW_SUM, options), "lw_exclusive_scan");
}

TEST(bad_segment_options_are_refused_and_write_nothing) {
    const int32_t items[] = {1, 2, 3, 4}, bounds[] = {0, 2, 4};
    const float reals[] = {0, 2, 4};
    int32_t out[] = {7, 7, 7, 7};
    const lw_array input = ALL(items), offsets = ALL(bounds), pair = LW_HOST(out, 2);
    const lw_reduce_options reductions[] = {
        {.segments = offsets, .row_length = 2}, {.segments = ALL(reals)}, {.segments = LW_HOST(bounds, 0)},
        {.segments = LW_HOST(bounds, 2)},       {.row_length = 3},        {.row_length = 1}};
    for (size_t k = 0; k < LENGTH(reductions); k++) {
        const lw_extreme_options same = {reductions[k].segments, reductions[k].row_length};
        REFUSED(lw_reduce(ctx, input, pair, LW_SUM, &reductions[k]), "lw_reduce");
        REFUSED(lw_argmax(ctx, input, pair, &same), "lw_argmax");
    }
    check_scan_is_refused(input, ALL(out), &(lw_scan_options){.segments = offsets, .row_length = 2});
    check_scan_is_refused(input, ALL(out), &(lw_scan_options){.segments = offsets, .keys = input});
    check_scan_is_refused(input, ALL(out), &(lw_scan_options){.row_length = 2, .keys = input});
    check_scan_is_refused(input, ALL(out), &(lw_scan_options){.segments = ALL(reals)});
    check_scan_is_refused(input, ALL(out), &(lw_scan_options){.segments = LW_HOST(bounds, 0)});
    check_scan_is_refused(input, ALL(out), &(lw_scan_options){.row_length = 3});
    check_scan_is_refused(input, ALL(out), &(lw_scan_options){.keys = offsets});
    REFUSED(lw_reduce(ctx, input, pair, LW_SUM, &(lw_reduce_options){.segments = LW_HOST(out + 1, 3)}), "overlaps");
    HOLDS(out, int32_t, 7, 7, 7, 7);
}

SUITE(T(an_empty_segment_sums_to_zero), T(each_segment_is_reduced_in_order_after_init),
      T(the_operator_sees_only_items_of_segments), T(rows_are_reduced_in_order),
      T(an_index_counts_from_the_start_of_its_segment), T(a_scan_leaves_what_lies_outside_its_segments),
      T(segments_are_scanned_in_reverse_and_in_place), T(each_row_starts_from_the_identity),
      T(each_run_of_keys_starts_from_init), T(equal_gets_the_earlier_key_first),
      T(the_first_difference_of_a_segment_follows_init), T(few_segments_of_a_small_call_keep_their_order),
      T(float_sums_of_segments_repeat_their_bits), T(an_empty_segment_with_no_answer_is_a_fault),
      T(bad_offsets_are_a_fault_that_touches_nothing_else), T(bad_segment_options_are_refused_and_write_nothing))
