/* The types and operators are mostly those of the other suites, whose kernels are then in the cache. */
#include "call_support.h"

#include "sweep_support.h"

enum { SELECTED, PARTITIONED, UNIQUE, ENCODED, COUNTED, FOUND, LEAST, NUMBERS };
enum { ANY, ALL_OF, SORTED, ANSWERS };
enum { SUM_BIN, ZEROS_BIN, ONES_BIN, RANGE_BIN, BINS };

static lw_array allocated(lw_type type, uint64_t count) {
    lw_array array;
    OK(lw_alloc(ctx, type, count, &array));
    return array;
}

static void spoil_results(const call_arrays *a) {
    int64_t numbers[NUMBERS];
    uint32_t bins[BINS];
    const bool answers[ANSWERS] = {[ANY] = !a->count};
    memset(numbers, 0x77, sizeof numbers);
    memset(bins, 0x77, sizeof bins);
    OK(lw_copy(ctx, ALL(numbers), a->numbers));
    OK(lw_copy(ctx, ALL(bins), a->bins));
    OK(lw_copy(ctx, ALL(answers), a->answers));
}

call_arrays allocate_call_arrays(uint64_t count) {
    const call_arrays a = {.count = count,
                           .bytes = allocated(LW_U8, count),
                           .ints = allocated(LW_I32, count),
                           .other_ints = allocated(LW_I32, count),
                           .offsets = allocated(LW_I64, count / 3 + 1),
                           .words = allocated(LW_U32, count),
                           .floats = allocated(LW_F32, count),
                           .other_floats = allocated(LW_F32, count),
                           .merged = allocated(LW_U32, 2 * count),
                           .numbers = allocated(LW_I64, NUMBERS),
                           .bins = allocated(LW_U32, BINS),
                           .answers = allocated(LW_BOOL, ANSWERS)};
    spoil_results(&a);
    return a;
}

static lw_array slot(lw_array array, uint64_t index) { return lw_slice(array, index, 1); }

/* Leaves ones in the bytes, and each index in the ints, words and floats. */
static void make_elementwise_calls(const call_arrays *a) {
    const lw_value zero = LW_VALUE(0), one = LW_VALUE(1);
    OK(lw_fill(ctx, a->bytes, zero));
    OK(lw_replace(ctx, a->bytes, zero, one));
    OK(lw_sequence(ctx, a->ints, zero, one));
    OK(lw_replace_copy_if_stencil(ctx, a->ints, a->bytes, a->other_ints, LW_FN("!x"), one));
    OK(lw_gather(ctx, a->ints, a->other_ints, a->other_ints, NULL));
    OK(lw_scatter(ctx, LW_ZIP(a->ints, a->ints), a->other_ints, LW_ZIP(a->words, a->floats), NULL));
    OK(lw_for_each(ctx, lw_count(a->offsets), LW_FN("offsets[i] = 3 * i", LW_AS(offsets, a->offsets))));
}

static void make_searches(const call_arrays *a) {
    OK(lw_lower_bound(ctx, a->ints, a->ints, a->other_ints, NULL));
    OK(lw_bincount(ctx, a->bytes, lw_slice(a->bins, ZEROS_BIN, 2), NULL));
    OK(lw_histogram(ctx, a->other_ints, slot(a->bins, RANGE_BIN),
                    &(lw_histogram_options){.lower = LW_VALUE(0), .upper = LW_VALUE(490)}));
    OK(lw_merge(ctx, a->words, a->words, a->merged, NULL));
}

static void make_sweeps(const call_arrays *a) {
    const lw_array numbers = a->numbers, items = a->bytes;
    const uint8_t wanted = 1;
    const lw_function is_one = LW_FN("x == wanted && items[i] == wanted", wanted, items);
    OK(lw_reduce(ctx, a->bytes, slot(a->bins, SUM_BIN), LW_SUM, NULL));
    OK(lw_count_if(ctx, a->bytes, slot(numbers, COUNTED), is_one));
    OK(lw_find_if(ctx, a->bytes, slot(numbers, FOUND), is_one));
    OK(lw_any_of(ctx, a->bytes, slot(a->answers, ANY), is_one));
    OK(lw_all_of(ctx, a->bytes, slot(a->answers, ALL_OF), is_one));
    /* No items have no extreme. */
    if (a->count) OK(lw_argmin(ctx, a->floats, slot(numbers, LEAST), NULL));
    OK(lw_reduce(ctx, a->ints, lw_slice(a->other_ints, 0, a->count / 3), LW_SUM,
                 &(lw_reduce_options){.segments = a->offsets}));
    OK(lw_exclusive_scan(ctx, a->ints, a->other_ints, LW_SUM, NULL));
    OK(lw_adjacent_difference(ctx, a->other_ints, a->other_ints, LW_DIFFERENCE, NULL));
    OK(lw_partition(ctx, a->words, a->words, slot(numbers, PARTITIONED), IS_ODD, NULL));
    OK(lw_select(ctx, a->words, a->words, slot(numbers, SELECTED), IS_ODD, NULL));
    OK(lw_unique(ctx, a->floats, a->floats, slot(numbers, UNIQUE), NULL));
    OK(lw_run_length_encode(ctx, a->floats, a->other_floats, a->other_ints, slot(numbers, ENCODED), NULL));
    OK(lw_inclusive_scan(ctx, a->bytes, a->words, LW_SUM, NULL));
}

static void make_sorts(const call_arrays *a) {
    const uint64_t k = a->count ? 3 : 0;
    OK(lw_top_k(ctx, a->floats, lw_slice(a->other_floats, 0, k),
                &(lw_top_k_options){.indices = lw_slice(a->other_ints, 0, k)}));
    OK(lw_sort(ctx, a->floats, a->floats, &(lw_sort_options){.values = a->ints, .values_out = a->ints}));
    OK(lw_sort(ctx, a->ints, a->ints, &(lw_sort_options){.less = LW_FN("a > b")}));
    OK(lw_is_sorted(ctx, a->floats, slot(a->answers, SORTED), NULL));
}

void make_every_call(const call_arrays *a) {
    make_elementwise_calls(a);
    make_searches(a);
    make_sweeps(a);
    make_sorts(a);
}

void check_every_call(const call_arrays *a) {
    int64_t numbers[NUMBERS];
    uint32_t bins[BINS];
    bool answers[ANSWERS];
    const int64_t count = (int64_t)a->count;
    OK(lw_copy(ctx, a->numbers, ALL(numbers)));
    OK(lw_copy(ctx, a->bins, ALL(bins)));
    OK(lw_copy(ctx, a->answers, ALL(answers)));
    HOLDS(numbers, int64_t, count / 2, count / 2, count, count, count, 0);
    if (count) assert_int_equal(numbers[LEAST], 0);
    HOLDS(bins, uint32_t, count, 0, count, count < 491 ? count : 491);
    HOLDS(answers, bool, count > 0, true, true);
    spoil_results(a);
}
