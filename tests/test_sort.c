/* Sorts, whatever engine the device has. Tests share kernels where they can. */
#include "sort_support.h"
#include "spy_support.h"

LW_STRUCT(parcel, uint64_t words[12];);
LW_STRUCT(colour, uint8_t red, green, blue;);
LW_STRUCT(version, uint8_t parts[3]; float build;);

TEST(integers_are_sorted) {
    check_sorts((sorting){.keys = {LW_I32}});
    for (size_t power = 2048; power <= 16384; power *= 2)
        for (size_t count = power; count < power + 2; count++)
            check_sort(&(sorting){.keys = {LW_I32}}, UNIFORM, count, 0);
}

/* Sorts the values of a rising function, shuffled. A GPU takes levels for so few only if they are a segment. */
static void check_shuffled(uint32_t count, int32_t (*rising)(uint32_t rank)) {
    int32_t *keys = malloc(count * sizeof *keys);
    assert_non_null(keys);
    for (uint64_t i = 0; i < count; i++) keys[i] = rising((uint32_t)(i * 1000003 % count));
    const uint32_t offsets[] = {0, count};
    lw_sort_options options = {0};
    if (device()->is_gpu && count < 4400000) options.segments = ALL(offsets);
    OK(lw_sort(ctx, LW_HOST(keys, count), LW_HOST(keys, count), &options));
    uint32_t right = 0;
    while (right < count && keys[right] == rising(right)) right++;
    free(keys);
    assert_int_equal(right, count);
}

static int32_t evenly(uint32_t rank) { return (int32_t)rank * 400 - 7; }
static int32_t in_clusters(uint32_t rank) { return (int32_t)(rank / 12000 * 20000000 + rank % 12000 / 5); }
static int32_t in_twin_clusters(uint32_t rank) {
    return (int32_t)(rank / 18000 * 90000000 + rank / 9000 * 10000 + rank % 9000 / 9);
}
/* The rare keys lie in so many tiles that their runs outnumber the notes in shared memory. */
static int32_t with_rare_keys(uint32_t rank) {
    return rank < 2000000 ? 0 : rank < 2003000 ? 1 + (int32_t)(rank - 2000000) / 100 : 99;
}

TEST(large_inputs_take_several_levels) {
    check_shuffled(2200000, evenly);
    check_shuffled(120000, in_clusters);
    check_shuffled(180000, in_twin_clusters);
    if (device()->is_gpu || runs_on("sim")) check_shuffled(4500000, with_rare_keys);
}

/* With the values as indices, it takes no second sort to check one. The keys alone must then get the same bits. */
static void check_by_indices(lw_type type, spread kind, size_t count) {
    sample keys = make_keys(type, kind, count), sorted = make_sample(type, keys.size, count);
    uint32_t *order = malloc(count * sizeof *order);
    assert_non_null(order);
    for (uint32_t i = 0; i < count; i++) order[i] = i;
    const lw_sort_options options = {.values = LW_HOST(order, count), .values_out = LW_HOST(order, count)};
    OK(lw_sort(ctx, publish(&keys), publish(&sorted), &options));
    OK(lw_sort(ctx, keys.array, keys.array, NULL));
    long double last = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        const long double key = number_of(&keys, order[i] % count);
        if (order[i] >= count || is_less(key, last) || (i && !is_less(last, key) && order[i] <= order[i - 1]))
            fail_msg("item %zu is out of order", i);
        memcpy(item_of(&sorted, i), item_of(&keys, order[i]), keys.size);
        last = key;
    }
    free(order);
    memcpy(keys.items, sorted.items, count * keys.size);
    CHECK(keys), CHECK(sorted);
}

/* On a GPU, the other tests' whole arrays are small enough to be sorted from the lowest digit, a tile for each block.
 */
TEST(millions_of_floats_are_sorted) {
    if (!device()->is_gpu) skip();
    for (spread kind = 0; kind < SPREADS; kind++) check_by_indices(LW_F32, kind, kind % 5 ? 4500000 : 3000001);
    /* Fewer such keys are left to the passes from the lowest digit. */
    check_by_indices(LW_F32, REPEATED, 17500000);
}

TEST(millions_of_wide_integers_are_sorted) {
    if (!device()->is_gpu) skip();
    for (spread kind = 0; kind < SPREADS; kind++) check_by_indices(LW_I64, kind, 4500000);
}

TEST(narrow_keys_are_sorted_in_strips_of_several_tiles) {
    const spread kinds[] = {NARROW, UNIFORM, FEW, ALL_EQUAL};
    /* The second of each two has larger blocks. */
    const size_t counts[][2] = {{30001, 70001}, {5000001, 9000001}};
    for (size_t k = 0; k < LENGTH(kinds); k++) check_by_indices(LW_I16, kinds[k], counts[device()->is_gpu][k % 2]);
}

/* No piece of 16 bytes holds whole keys. */
TEST(keys_of_three_bytes_are_counted_whole) {
    const uint32_t count = device()->is_gpu ? 3000001 : 30001, step = (1 << 24) / count;
    colour *keys = malloc(count * sizeof *keys);
    assert_non_null(keys);
    for (uint64_t i = 0; i < count; i++) {
        const uint32_t number = i * 1000003 % count * step;
        keys[i] = (colour){number >> 16, number >> 8 & 255, number & 255};
    }
    const lw_array array = lw_host(LW_TYPE(colour), keys, count);
    OK(lw_sort(ctx, array, array, NULL));
    uint32_t right = 0;
    while (right < count && (keys[right].red * 256U + keys[right].green) * 256 + keys[right].blue == right * step)
        right++;
    free(keys);
    assert_int_equal(right, count);
}

/* Each choice of the bytes that vary has its own passes, and so its own way from the input to the output. */
TEST(constant_digits_are_skipped_in_place_or_not) {
    enum { COUNT = 8200 };
    static int32_t keys[COUNT], sorted[COUNT];
    for (uint32_t bytes = 0; bytes < 32; bytes += bytes < 16 ? 1 : 3) {
        for (uint32_t i = 0; i < COUNT; i++) {
            uint32_t rank = i * 4096 / COUNT, key = 0;
            for (int byte = 3; byte >= 0; byte--) key = key << 8 | (bytes >> byte & 1 ? (rank <<= 3) >> 12 & 7 : 99);
            keys[i * 7919 % COUNT] = sorted[i] = (int32_t)key;
        }
        static int32_t other[COUNT];
        int32_t *output = bytes < 16 ? keys : other;
        OK(lw_sort(ctx, ALL(keys), LW_HOST(output, COUNT), NULL));
        assert_memory_equal(output, sorted, sizeof sorted);
    }
}

TEST(floats_without_values_keep_the_order_of_zeros_and_nans) {
    check_sorts((sorting){.keys = {LW_F64}, .descending = true});
}

TEST(values_follow_their_keys_in_a_stable_order) { check_sorts((sorting){.keys = {LW_F32}, .value = LW_I32}); }

TEST(zeros_of_both_signs_tie) {
    const float keys[] = {0, -0.0F, -1, 0, -0.0F};
    const int32_t values[] = {0, 1, 2, 3, 4};
    float sorted[5];
    int32_t order[5];
    lw_sort_options options = {.values = ALL(values), .values_out = ALL(order)};
    OK(lw_sort(ctx, ALL(keys), ALL(sorted), &options));
    HOLDS(order, int32_t, 2, 0, 1, 3, 4);
    HOLDS(sorted, float, -1, 0, -0.0F, 0, -0.0F);
    options.descending = true;
    OK(lw_sort(ctx, ALL(keys), ALL(sorted), &options));
    HOLDS(order, int32_t, 0, 1, 3, 4, 2);
    HOLDS(sorted, float, 0, -0.0F, 0, -0.0F, -1);
}

TEST(nans_tie_as_greatest_and_keep_their_bits) {
    uint32_t bits[] = {0x7FFFFFFF, 0x3F800000, 0x7F800000, 0x7FC00000};
    int32_t order[] = {0, 1, 2, 3};
    const lw_array keys = lw_host(LW_F32, bits, 4);
    OK(lw_sort(ctx, keys, keys, &(lw_sort_options){.values = ALL(order), .values_out = ALL(order)}));
    HOLDS(order, int32_t, 1, 2, 0, 3);
    HOLDS(bits, uint32_t, 0x3F800000, 0x7F800000, 0x7FFFFFFF, 0x7FC00000);
}

TEST(narrow_types_are_sorted_as_one_zip) {
    for (spread kind = 0; kind < SPREADS; kind++)
        check_sort(&(sorting){.keys = {LW_BOOL, LW_I8, LW_F16, LW_U16, LW_BF16}}, kind, 1000, 0);
}

TEST(bytes_are_sorted_in_rows) { check_sorts((sorting){.keys = {LW_I8}, .descending = true, .by = ROWS}); }

TEST(wide_zips_give_an_argsort) {
    const sorting s = {.keys = {LW_I32, LW_U64}, .value = LW_U32, .descending = true, .is_argsort = true};
    for (spread kind = 0; kind < SPREADS; kind += 2) check_sort(&s, kind, kind % 4 ? 500 : 20000, 0);
}

TEST(segments_of_any_lengths_are_sorted) { check_sorts((sorting){.keys = {LW_U64}, .value = LW_I16, .by = OFFSETS}); }

/* A GPU counts each item's place in these, and sorts the next longer ones by digits. */
TEST(small_calls_with_segments_and_short_rows_are_stable) {
    const size_t most = device()->is_gpu ? 16384 : 512;
    const sorting segments = {.keys = {LW_U64}, .value = LW_I16, .by = OFFSETS},
                  wide = {.keys = {LW_I32, LW_U64}, .descending = true, .by = OFFSETS},
                  rows = {.keys = {LW_F32}, .value = LW_I32, .by = ROWS};
    for (spread kind = 0; kind < SPREADS; kind++) {
        check_sort(&segments, kind, most + kind % 2, kind % 3 ? 1U << kind : most);
        check_sort(&wide, kind, 1 + random_below(most), 1 + random_below(40));
        check_sort(&rows, kind, 30 * most, 1 + kind % 6);
    }
}

TEST(items_outside_the_segments_stay) {
    uint64_t keys[] = {8, 7, 6, 5, 4, 3, 2};
    int16_t values[] = {0, 1, 2, 3, 4, 5, 6};
    const int32_t offsets[] = {2, 4, 4, 7};
    lw_sort_options options = {
        .values = ALL(values), .values_out = ALL(values), .segments = lw_slice(ALL(offsets), 0, 1)};
    OK(lw_sort(ctx, ALL(keys), ALL(keys), &options));
    options.segments = ALL(offsets);
    OK(lw_sort(ctx, ALL(keys), ALL(keys), &options));
    HOLDS(keys, uint64_t, 8, 7, 5, 6, 2, 3, 4);
    HOLDS(values, int16_t, 0, 1, 3, 2, 6, 5, 4);
}

/* A plan that asked how long the segments are could not be captured in a graph. */
TEST(a_warm_sort_of_segments_never_waits) {
    enum { SEGMENTS = 600, COUNT = 3 * SEGMENTS };
    uint64_t keys[COUNT];
    int32_t offsets[SEGMENTS + 1];
    for (int i = 0; i <= SEGMENTS; i++) offsets[i] = 3 * i;
    for (int i = 0; i < COUNT; i++) keys[i] = (i + 2) % 3 + 1;
    lw_array given, sorted;
    lw_sort_options options = {0};
    OK(lw_alloc(ctx, LW_U64, COUNT, &given));
    OK(lw_alloc(ctx, LW_U64, COUNT, &sorted));
    OK(lw_alloc(ctx, LW_I16, COUNT, &options.values));
    OK(lw_alloc(ctx, LW_I32, SEGMENTS + 1, &options.segments));
    options.values_out = options.values;
    OK(lw_copy(ctx, ALL(keys), given));
    OK(lw_copy(ctx, ALL(offsets), options.segments));
    OK(lw_sort(ctx, given, sorted, &options));
    start_spying(PASS_LAUNCHES_ON);
    OK(lw_sort(ctx, given, given, &options));
    const requests warm = stop_spying();
    assert_int_equal(warm.waits + warm.host_copies + warm.allocations, 0);
    OK(lw_copy(ctx, given, ALL(keys)));
    for (int i = 0; i < COUNT; i++) assert_int_equal(keys[i], i % 3 + 1);
    const lw_array arrays[] = {given, sorted, options.values, options.segments};
    for (size_t k = 0; k < LENGTH(arrays); k++) OK(lw_free(ctx, arrays[k]));
}

TEST(bad_offsets_are_faults_that_touch_nothing_else) {
    enum { COUNT = 30000, BOUNDS = 400 };
    for (int round = 0; round < 6; round++) {
        const size_t count = round == 0 ? 0 : round == 1 ? 100 : COUNT;
        sample keys = scalar_sample(LW_U64, count, 1000), values = scalar_sample(LW_I16, count, 1000);
        int32_t offsets[BOUNDS];
        for (int k = 0; k < BOUNDS; k++)
            offsets[k] = round == 2 ? k % 2 * COUNT : round == 3 ? (int)random_below(COUNT) : k * (int)count / BOUNDS;
        offsets[round == 4 ? 0 : BOUNDS - 1] = round % 2 ? INT32_MAX : -1;
        const lw_sort_options options = {
            .values = publish(&values), .values_out = values.array, .segments = ALL(offsets)};
        FAULTS(lw_sort(ctx, publish(&keys), keys.array, &options), "lw_sort");
        accept_items(&keys), accept_items(&values);
        CHECK(keys), CHECK(values);
    }
}

TEST(a_comparison_replaces_the_order) {
    const sorting s = {.keys = {LW_I32}, .value = LW_I32, .descending = true, .by = OFFSETS, .less = LW_FN("a < b")};
    for (spread kind = 0; kind < SPREADS; kind += 3) check_sort(&s, kind, 300 + random_below(20000), kind);
}

TEST(wide_values_are_sorted_in_place) {
    for (int round = 0; round < 4; round++)
        check_sort(&(sorting){.keys = {LW_U16}, .value = LW_TYPE(parcel)}, round ? FEW : UNIFORM, 900, 0);
}

TEST(structs_compare_field_by_field) {
    version versions[] = {{{2, 0, 0}, 1}, {{1, 9, 1}, NAN}, {{1, 9, 1}, -3}, {{1, 10, 0}, 0}};
    const lw_array keys = lw_host(LW_TYPE(version), versions, 4);
    OK(lw_sort(ctx, keys, keys, NULL));
    assert_true(versions[0].build == -3 && isnan(versions[1].build) && versions[2].build == 0 &&
                versions[3].build == 1);
}

/* The keys are computed, and go through indices that repeat. The values take the place of the keys' source. */
TEST(views_may_be_read_and_written) {
    enum { COUNT = 20000 };
    static int32_t numbers[COUNT], remainders[COUNT / 2], places[COUNT / 2];
    for (int32_t i = 0; i < COUNT; i++) numbers[i] = i * 7919 % COUNT;
    const lw_array source = ALL(numbers), halves = LW_MAP(LW_I32, lw_indices(COUNT), LW_FN("x / 2"));
    const lw_array keys = LW_ZIP(LW_MAP(LW_I16, source, LW_FN("x")), LW_MAP(LW_I16, source, LW_FN("x % 2")));
    OK(lw_sort(ctx, keys, lw_permute(LW_ZIP(ALL(places), ALL(remainders)), halves),
               &(lw_sort_options){.values = lw_indices(COUNT), .values_out = source}));
    for (int32_t i = 0; i < COUNT; i++) {
        assert_int_equal(numbers[i] * 7919 % COUNT, i);
        assert_int_equal(places[i / 2], i / 2 * 2 + remainders[i / 2]);
    }
}

static uint64_t scratch_of(lw_array keys, lw_sort_options options) {
    uint64_t bytes;
    OK(lw_sort_scratch(ctx, keys, keys, &options, &bytes));
    return bytes;
}

/* No memory is touched, so the arrays may claim more than they have. */
static lw_array claimed(lw_array memory, lw_type type, uint64_t first_byte, uint64_t count) {
    return lw_wrap(type, (char *)lw_data(memory) + first_byte, count);
}

TEST(scratch_is_the_items_and_a_tenth) {
    if (!runs_on_fibers()) skip();
    const lw_type types[] = {LW_U8, LW_F16, LW_U32, LW_F64};
    lw_array memory;
    OK(lw_alloc(ctx, LW_U8, 16, &memory));
    for (uint64_t count = 30; count < 1UL << 35; count *= 6) {
        for (int form = 0; form < 4 * 2 * 3 * 2; form++) {
            const lw_type key = types[form % 4], value = form / 4 % 2 ? LW_TYPE(version) : 0;
            lw_sort_options options = {.row_length = form / 8 % 3 == 1 ? count / 3 : 0};
            if (value) options.values = options.values_out = claimed(memory, value, 8 * count, count);
            if (form / 8 % 3 == 2) options.segments = lw_indices(count / 5);
            if (form / 24) options.less = LW_FN("a < b");
            const uint64_t items = count * (lw_size_of(key) + lw_size_of(value));
            assert_in_range(scratch_of(claimed(memory, key, 0, count), options), count > 1 << 20 ? items : 0,
                            items + items / 10 + (4 << 20));
        }
    }
    OK(lw_free(ctx, memory));
}

TEST(bad_sorts_are_refused_and_write_nothing) {
    const int32_t in[] = {3, 1, 2};
    int32_t out[] = {7, 8, 9};
    const float fractions[] = {0, 3};
    const lw_array keys = ALL(in), output = ALL(out), front = lw_slice(output, 0, 2), back = lw_slice(output, 1, 2);
    REFUSED(lw_sort(ctx, keys, front, NULL), "output has 2 items, but keys has 3");
    REFUSED(lw_sort(ctx, keys, keys, NULL), "const pointer");
    REFUSED(lw_sort(ctx, front, back, NULL), "overlaps");
    REFUSED(lw_sort(ctx, LW_ZIP(keys, LW_AS(again, keys)), output, NULL), "does not convert");
    REFUSED(lw_sort(ctx, keys, output, &(lw_sort_options){.values = keys}), "both values and values_out");
    REFUSED(lw_sort(ctx, keys, output, &(lw_sort_options){.values = keys, .values_out = output}), "overlaps");
    REFUSED(lw_sort(ctx, keys, lw_discard(3), &(lw_sort_options){.values = front, .values_out = output}),
            "values has 2");
    REFUSED(lw_sort(ctx, keys, output, &(lw_sort_options){.row_length = 2}), "does not divide");
    REFUSED(lw_sort(ctx, keys, output, &(lw_sort_options){.row_length = 3, .segments = keys}), "exclude each other");
    REFUSED(lw_sort(ctx, keys, output, &(lw_sort_options){.segments = ALL(fractions)}), "must be integers");
    REFUSED(lw_sort(ctx, keys, output, &(lw_sort_options){.less = LW_MIN}), "no comparison");
    FAILS(lw_sort(ctx, keys, output, &(lw_sort_options){.less = LW_FN("a < c")}), LW_ERROR_COMPILE, "less");
    REFUSED(lw_sort_scratch(ctx, keys, output, NULL, NULL), "bytes is NULL");
    REFUSED(lw_sort(NULL, keys, output, NULL), "ctx is NULL");
    HOLDS(out, int32_t, 7, 8, 9);
}

SUITE(T(integers_are_sorted), T(large_inputs_take_several_levels), T(millions_of_floats_are_sorted),
      T(millions_of_wide_integers_are_sorted), T(narrow_keys_are_sorted_in_strips_of_several_tiles),
      T(keys_of_three_bytes_are_counted_whole), T(constant_digits_are_skipped_in_place_or_not),
      T(floats_without_values_keep_the_order_of_zeros_and_nans), T(values_follow_their_keys_in_a_stable_order),
      T(zeros_of_both_signs_tie), T(nans_tie_as_greatest_and_keep_their_bits), T(narrow_types_are_sorted_as_one_zip),
      T(bytes_are_sorted_in_rows), T(wide_zips_give_an_argsort), T(segments_of_any_lengths_are_sorted),
      T(small_calls_with_segments_and_short_rows_are_stable), T(items_outside_the_segments_stay),
      T(a_warm_sort_of_segments_never_waits), T(bad_offsets_are_faults_that_touch_nothing_else),
      T(a_comparison_replaces_the_order), T(wide_values_are_sorted_in_place), T(structs_compare_field_by_field),
      T(views_may_be_read_and_written), T(scratch_is_the_items_and_a_tenth), T(bad_sorts_are_refused_and_write_nothing))
