/* Lower and upper bounds, and is_sorted. */
#include "sweep_support.h"

typedef struct {
    lw_type key, needle;
    bool is_upper, descending;
} search;

static int rising(const void *a, const void *b) {
    return is_less(*(const long double *)b, *(const long double *)a) -
           is_less(*(const long double *)a, *(const long double *)b);
}
static int falling(const void *a, const void *b) { return rising(b, a); }

/* Around zero, with repeats, and now and then a number at which comparisons go wrong. */
static sample numbers(lw_type type, size_t count, uint64_t spread) {
    const long double special[] = {0,     -1,       0x1p63L,   0x1p63L - 1, 0x1p31L, 0x1p24L + 1,
                                   -0.0L, INFINITY, -INFINITY, NAN,         -NAN};
    sample s = make_sample(type, lw_size_of(type), count);
    for (size_t i = 0; i < count; i++) {
        const long double plain = ((long double)random_below(2 * spread) - spread) / (is_float(type) ? 2 : 1);
        set_number(&s, i, random_below(20) ? plain : special[random_below(is_float(type) ? LENGTH(special) : 6)]);
    }
    return s;
}

/* Returns the sorted numbers, which the caller frees. */
static long double *sort_sample(const sample *s, bool descending) {
    long double *sorted = malloc((s->count + 1) * sizeof *sorted);
    assert_non_null(sorted);
    for (size_t i = 0; i < s->count; i++) sorted[i] = number_of(s, i);
    qsort(sorted, s->count, sizeof *sorted, descending ? falling : rising);
    for (size_t i = 0; i < s->count; i++) set_number(s, i, sorted[i]);
    return sorted;
}

static size_t place_of(search s, const long double *keys, size_t count, long double needle) {
    size_t low = 0;
    while (low < count) {
        const size_t middle = (low + count) / 2;
        if ((s.descending ? falling : rising)(&keys[middle], &needle) < s.is_upper)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static void check_search(search s, size_t key_count, size_t needle_count) {
    const uint64_t spread = 1 + key_count / (random_below(2) ? 1 : 100);
    sample keys = numbers(s.key, key_count, spread), needles = numbers(s.needle, needle_count, spread + 2);
    sample places = make_sample(LW_I32, sizeof(int32_t), needle_count);
    long double *sorted = sort_sample(&keys, s.descending);
    OK((s.is_upper ? lw_upper_bound : lw_lower_bound)(ctx, publish(&keys), publish(&needles), publish(&places),
                                                      &(lw_order_options){.descending = s.descending}));
    for (size_t i = 0; i < needle_count; i++)
        set_number(&places, i, (long double)place_of(s, sorted, key_count, number_of(&needles, i)));
    free(sorted);
    CHECK(keys);
    CHECK(needles);
    CHECK(places);
}

/* The last case has enough of both for samples. */
static void check_searches(search s) {
    for (size_t count = 0; count < 6; count++) check_search(s, count, 40);
    for (int round = 0; round < 4; round++) check_search(s, random_count() % 5000, random_count() % 5000);
    check_search(s, (1 << 20) / lw_size_of(s.key) + random_below(3000), 40000 + random_below(3000));
}

TEST(integers_are_found_by_value) {
    check_searches((search){LW_I32, LW_I32, false, false});
    check_searches((search){LW_U64, LW_I64, true, false});
    check_searches((search){LW_I8, LW_U64, true, true});
}

TEST(wide_integers_are_not_rounded_to_meet_floats) {
    const int64_t keys[] = {INT64_MIN, 1L << 53, (1L << 53) + 1, (1L << 60) - 1, INT64_MAX};
    const double needles[] = {-0x1p63, 0x1p53, 0x1p60, 0x1p63};
    int32_t places[4];
    OK(lw_lower_bound(ctx, ALL(keys), ALL(needles), ALL(places), NULL));
    HOLDS(places, int32_t, 0, 1, 4, 5);
    OK(lw_upper_bound(ctx, ALL(keys), ALL(needles), ALL(places), NULL));
    HOLDS(places, int32_t, 1, 2, 4, 5);
}

TEST(zeros_tie_and_nans_are_greatest) {
    check_searches((search){LW_F32, LW_F32, false, true});
    check_searches((search){LW_F16, LW_I32, false, false});
}

TEST(sampled_keys_may_end_anywhere_in_a_node) {
    enum { NEEDLES = 1 << 15, KEY_COUNT = 1 << 20 };
    static const int beyond[] = {-1, 0, 1, 31, 32, 33, 1023, 1024, 1025};
    lw_array keys, needles, places;
    OK(lw_alloc(ctx, LW_I32, KEY_COUNT + 1025, &keys));
    OK(lw_alloc(ctx, LW_I32, NEEDLES, &needles));
    OK(lw_alloc(ctx, LW_I32, NEEDLES, &places));
    int32_t *numbers = malloc((KEY_COUNT + 1025) * sizeof *numbers), got[NEEDLES];
    for (int i = 0; i < KEY_COUNT + 1025; i++) numbers[i] = i;
    OK(lw_copy(ctx, LW_HOST(numbers, KEY_COUNT + 1025), keys));
    const int first = KEY_COUNT + 1025 - NEEDLES;
    OK(lw_copy(ctx, LW_HOST(numbers + first, NEEDLES), needles));
    free(numbers);
    for (size_t k = 0; k < LENGTH(beyond); k++) {
        const int count = KEY_COUNT + beyond[k];
        OK(lw_lower_bound(ctx, lw_slice(keys, 0, count), needles, places, NULL));
        OK(lw_copy(ctx, places, ALL(got)));
        for (int i = 0; i < NEEDLES; i++) assert_int_equal(got[i], first + i < count ? first + i : count);
    }
    OK(lw_free(ctx, keys));
    OK(lw_free(ctx, needles));
    OK(lw_free(ctx, places));
}

TEST(a_full_gpu_finds_needles_that_are_near_or_far_apart) {
    const int count = device()->is_gpu ? 3000017 : 300017;
    sample keys = make_sample(LW_I32, sizeof(int32_t), count), needles = make_sample(LW_I32, sizeof(int32_t), count);
    sample places = make_sample(LW_I32, sizeof(int32_t), count);
    int32_t *wanted = (int32_t *)needles.items;
    for (int i = 0; i < count; i++) {
        ((int32_t *)keys.items)[i] = 2 * i;
        wanted[i] = i / 50000 % 2 ? (int32_t)random_below(2 * (uint64_t)count) : 2 * i + i % 2;
    }
    OK(lw_lower_bound(ctx, publish(&keys), publish(&needles), publish(&places), NULL));
    for (int i = 0; i < count; i++) ((int32_t *)places.items)[i] = (wanted[i] + 1) / 2;
    CHECK(keys);
    CHECK(needles);
    CHECK(places);
}

TEST(the_places_may_replace_the_needles) {
    const int32_t keys[] = {2, 4, 4, 9};
    int32_t needles[] = {9, 4, 10, -5, 3};
    OK(lw_lower_bound(ctx, ALL(keys), ALL(needles), ALL(needles), NULL));
    HOLDS(needles, int32_t, 3, 1, 4, 0, 1);
}

TEST(zips_compare_column_by_column) {
    const int32_t rows[] = {0, 0, 2, 2, 2};
    const float columns[] = {1, 5, -1, 3, NAN}, wanted[] = {5, 0, 4};
    int32_t places[3];
    OK(lw_upper_bound(ctx, LW_ZIP(ALL(rows), ALL(columns)), LW_ZIP(lw_indices(3), ALL(wanted)), ALL(places), NULL));
    HOLDS(places, int32_t, 2, 2, 4);
}

TEST(computed_keys_may_number_more_than_32_bits_hold) {
    const lw_array triples = LW_MAP(LW_I64, lw_indices((uint64_t)1 << 40), LW_FN("3 * x"));
    const int64_t needles[] = {-1, 7, 3 * ((int64_t)1 << 33) + 1, INT64_MAX};
    uint64_t places[4];
    OK(lw_lower_bound(ctx, triples, ALL(needles), ALL(places), NULL));
    HOLDS(places, uint64_t, 0, 3, ((uint64_t)1 << 33) + 1, (uint64_t)1 << 40);
}

static lw_order_options by_remainder(uint32_t divisor, bool is_consistent) {
    return (lw_order_options){.less = LW_FN("is_consistent ? a % divisor < b % divisor : (a * 2654435761U ^ b) % 7 > 0",
                                            divisor, is_consistent)};
}

TEST(a_comparator_sets_the_order_and_a_bad_one_stays_in_range) {
    const uint32_t keys[] = {30, 21, 11, 2, 97}, needles[] = {1, 45, 9};
    uint32_t places[3];
    lw_order_options order = by_remainder(10, true);
    OK(lw_lower_bound(ctx, ALL(keys), ALL(needles), ALL(places), &order));
    HOLDS(places, uint32_t, 1, 4, 5);

    sample many = make_sample(LW_U32, sizeof(uint32_t), 300001), wanted = make_sample(LW_U32, sizeof(uint32_t), 40000);
    uint32_t *got = malloc(wanted.count * sizeof *got);
    order = by_remainder(10, false);
    OK(lw_lower_bound(ctx, publish(&many), publish(&wanted), LW_HOST(got, wanted.count), &order));
    for (size_t i = 0; i < wanted.count; i++) assert_in_range(got[i], 0, many.count);
    free(got);
    CHECK(many);
    CHECK(wanted);
}

TEST(bad_searches_are_refused_and_write_nothing) {
    int32_t keys[300] = {0}, places[] = {7, 8, 9};
    const int64_t needles[] = {1, 2, 3};
    const lw_array pairs = LW_ZIP(ALL(needles), ALL(needles)), output = ALL(places);
    REFUSED(lw_lower_bound(ctx, ALL(keys), ALL(needles), lw_slice(output, 0, 2), NULL), "output has 2 items");
    REFUSED(lw_lower_bound(ctx, ALL(keys), ALL(needles), lw_host(LW_F32, places, 3), NULL), "not integers");
    REFUSED(lw_lower_bound(ctx, ALL(keys), ALL(needles), LW_HOST((uint8_t *)places, 3), NULL), "up to 300");
    REFUSED(lw_upper_bound(ctx, ALL(keys), pairs, output, NULL), "does not compare");
    REFUSED(lw_upper_bound(ctx, output, ALL(needles), output, NULL), "overlaps keys");
    REFUSED(lw_upper_bound(ctx, ALL(keys), ALL(needles), output, &(lw_order_options){.less = LW_FN("a < b")}),
            "LW_MAP");
    REFUSED(lw_upper_bound(ctx, ALL(needles), ALL(needles), output, &(lw_order_options){.less = LW_MIN}),
            "no comparison");
    REFUSED(lw_is_sorted(ctx, LW_HOST((uint8_t *)places, 4), lw_slice(output, 0, 1), NULL), "overlaps keys");
    REFUSED(lw_is_sorted(ctx, ALL(keys), output, NULL), "output has 3 items");
    REFUSED(lw_is_sorted(ctx, lw_slice(output, 2, 2), lw_slice(output, 0, 1), NULL), "keys: ");
    HOLDS(places, int32_t, 7, 8, 9);
}

static bool is_sorted(lw_array keys, lw_order_options order) {
    bool answer = random_below(2);
    OK(lw_is_sorted(ctx, keys, LW_HOST(&answer, 1), &order));
    return answer;
}

TEST(one_swap_anywhere_is_not_sorted) {
    for (int round = 0; round < 12; round++) {
        const lw_order_options order = {.descending = round % 2};
        sample keys = numbers(LW_F32, round < 2 ? (size_t)round : random_count(), 1 << 22);
        long double *sorted = sort_sample(&keys, order.descending);
        assert_true(is_sorted(publish(&keys), order));
        if (keys.count > 1) {
            const size_t at = round < 4 ? 0 : round < 6 ? keys.count - 2 : random_below(keys.count - 1);
            set_number(&keys, at, sorted[at + 1]);
            set_number(&keys, at + 1, sorted[at]);
            assert_int_equal(is_sorted(publish(&keys), order), rising(&sorted[at], &sorted[at + 1]) == 0);
        }
        free(sorted);
        CHECK(keys);
    }
}

TEST(an_early_answer_never_hides_a_bad_index) {
    const int32_t table[] = {1, 2};
    const size_t count = many_tiles();
    sample indices = make_sample(LW_U8, 1, count);
    memset(indices.items, 1, count);
    indices.items[1] = 0;
    indices.items[count - 2] = 9;
    const lw_array keys = lw_permute(ALL(table), publish(&indices));
    bool answer;
    FAULTS(lw_is_sorted(ctx, keys, LW_HOST(&answer, 1), NULL), "index 9");
    FAULTS(lw_any_of(ctx, keys, LW_HOST(&answer, 1), NO_PREDICATE), "index 9");
    CHECK(indices);
}

TEST(is_sorted_takes_zips_and_comparators) {
    const uint32_t firsts[] = {3, 3, 1}, seconds[] = {2, 5, 9};
    const lw_array first = ALL(firsts), second = ALL(seconds);
    lw_order_options order = {.less = LW_FN("a.first > b.first || (a.first == b.first && a.second < b.second)")};
    assert_true(is_sorted(LW_ZIP(first, second), order));
    order.descending = true;
    assert_false(is_sorted(LW_ZIP(first, second), order));
}

SUITE(T(wide_integers_are_not_rounded_to_meet_floats), T(an_early_answer_never_hides_a_bad_index),
      T(integers_are_found_by_value), T(zeros_tie_and_nans_are_greatest), T(sampled_keys_may_end_anywhere_in_a_node),
      T(a_full_gpu_finds_needles_that_are_near_or_far_apart), T(the_places_may_replace_the_needles),
      T(zips_compare_column_by_column), T(computed_keys_may_number_more_than_32_bits_hold),
      T(a_comparator_sets_the_order_and_a_bad_one_stays_in_range), T(bad_searches_are_refused_and_write_nothing),
      T(one_swap_anywhere_is_not_sorted), T(is_sorted_takes_zips_and_comparators))
