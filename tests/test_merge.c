/* lw_merge, and what is particular to sorts by a comparison. */
#include "sweep_support.h"

LW_STRUCT(card, int32_t rank; uint32_t number;);
LW_STRUCT(dossier, card card; uint64_t pages[6];);
LW_STRUCT(volume, card card; uint32_t pages[1022];);

/* That many of 256 answers are wrong. With 256 the order is the reverse of a strict one, so equals are all less. */
static lw_function by_rank(uint32_t noise) {
    return LW_FN("(a.rank < b.rank) != ((a.number * 977 + b.number) * 0x9E3779B1U >> 24 < noise)", noise);
}
static const uint32_t noises[] = {1, 30, 128, 256};

/* Of any item that starts with a card. */
static int in_order(const void *first, const void *second) {
    const card *a = first, *b = second;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank)
                              : (a->number > b->number) - (a->number < b->number);
}

/* Numbered from `first`, with few ranks or many, or in order already, or all after those of an earlier sample. */
static sample cards(lw_type type, size_t count, size_t first) {
    sample s = make_sample(type, type == LW_TYPE(dossier) ? 8 : 4, count);
    const uint64_t kind = random_below(6), ranks = kind < 2 ? 5 : 1 + count;
    for (size_t i = 0; i < count; i++)
        *(card *)item_of(&s, i) = (card){(int32_t)(kind == 5 ? first + i : random_below(ranks)), (uint32_t)(first + i)};
    return s;
}

static void sort_part(const sample *s, size_t begin, size_t end) {
    qsort(item_of(s, begin), end - begin, s->size, in_order);
}

/* Makes `values` expect the numbers of the cards. */
static void expect_numbers(const sample *values, const sample *keys, size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++) set_number(values, i, ((card *)item_of(keys, i))->number);
}

/* Makes `output` expect the order that it has now, if each part has the same cards as the expected ones. */
static void accept_any_order(const sample *output, const int32_t *offsets, size_t parts) {
    const size_t size = output->count * output->size;
    char *expected = malloc(size + 1);
    assert_non_null(expected);
    memcpy(expected, output->items, size);
    accept_items(output);
    for (size_t k = 0; k < parts; k++) sort_part(output, (size_t)offsets[k], (size_t)offsets[k + 1]);
    assert_memory_equal(output->items, expected, size);
    accept_items(output);
    free(expected);
}

static void check_merge(size_t first_count, size_t second_count, uint32_t noise, bool are_sorted) {
    const size_t count = first_count + second_count;
    sample first = cards(LW_TYPE(card), first_count, 0), second = cards(LW_TYPE(card), second_count, first_count);
    sample first_values = scalar_sample(LW_U32, first_count, 1), second_values = scalar_sample(LW_U32, second_count, 1);
    sample output = cards(LW_TYPE(card), count, 0), values = scalar_sample(LW_I32, count, 9);
    if (are_sorted) sort_part(&first, 0, first_count), sort_part(&second, 0, second_count);
    expect_numbers(&first_values, &first, 0, first_count);
    expect_numbers(&second_values, &second, 0, second_count);
    sample *all[] = {&first, &second, &first_values, &second_values, &output, &values};
    for (size_t k = 0; k < LENGTH(all); k++) publish(all[k]);
    OK(lw_merge(ctx, first.array, second.array, output.array,
                &(lw_merge_options){first_values.array, second_values.array, values.array, .less = by_rank(noise)}));
    memcpy(output.items, first.items, first_count * sizeof(card));
    memcpy(item_of(&output, first_count), second.items, second_count * sizeof(card));
    sort_part(&output, 0, count);
    if (noise || !are_sorted) accept_any_order(&output, (int32_t[]){0, (int32_t)count}, 1);
    expect_numbers(&values, &output, 0, count);
    for (size_t k = 0; k < LENGTH(all); k++) CHECK(*all[k]);
}

TEST(merges_are_stable_at_any_sizes) {
    const size_t counts[][2] = {{0, 0},    {0, 1},     {1, 0},     {1, 1},          {0, 9000},
                                {9000, 0}, {1, 20000}, {20000, 3}, {150000, 110000}};
    for (size_t k = 0; k < LENGTH(counts); k++) check_merge(counts[k][0], counts[k][1], 0, true);
    for (int round = 0; round < 20; round++)
        check_merge(random_below(2U << round % 15), random_below(2U << round % 15), 0, true);
}

TEST(a_merge_of_unsorted_or_inconsistent_keys_loses_none) {
    for (size_t count = 5; count < 40000; count *= 9) {
        check_merge(count, count / 2, 0, false);
        for (size_t k = 0; k < LENGTH(noises); k++) check_merge(random_below(count), count, noises[k], true);
    }
}

TEST(a_descending_merge_keeps_the_bits_of_zeros_and_nans) {
    const float first[] = {NAN, 2, 0.0F, -0.0F, -1}, second[] = {-NAN, INFINITY, -0.0F, 0.0F};
    float output[9];
    OK(lw_merge(ctx, ALL(first), ALL(second), ALL(output), &(lw_merge_options){.descending = true}));
    HOLDS(output, float, NAN, -NAN, INFINITY, 2, 0.0F, -0.0F, -0.0F, 0.0F, -1);
}

TEST(a_merge_takes_any_views) {
    const int8_t p[] = {1, 1, 4}, x[] = {1, 3};
    const double q[] = {5, 7, 0}, y[] = {7, 2};
    int32_t places[] = {4, 3, 2, 1, 0}, major[5], minor[5];
    float values[5];
    const lw_array first = LW_ZIP(LW_AS(p, ALL(p)), LW_AS(q, ALL(q))),
                   second = LW_ZIP(LW_AS(x, ALL(x)), LW_AS(y, ALL(y)));
    const lw_array output = lw_permute(LW_ZIP(LW_AS(p, ALL(major)), LW_AS(q, ALL(minor))), ALL(places));
    const lw_merge_options options = {lw_indices(3), LW_MAP(LW_I32, lw_indices(2), LW_FN("10 + x")),
                                      .values_out = ALL(values)};
    OK(lw_merge(ctx, first, second, output, &options));
    HOLDS(major, int32_t, 4, 3, 1, 1, 1);
    HOLDS(minor, int32_t, 0, 2, 7, 7, 5);
    HOLDS(values, float, 0, 1, 10, 11, 2);
    places[2] = 5;
    FAULTS(lw_merge(ctx, first, second, output, &options), "lw_merge");
}

TEST(bad_merges_are_refused) {
    int32_t keys[] = {1, 2, 3, 4, 5, 6}, output[] = {7, 7, 7, 7};
    const float reals[] = {1, 2};
    const lw_array two = LW_HOST(keys, 2), out = ALL(output);
    REFUSED(lw_merge(ctx, two, LW_HOST(keys, 3), out, NULL),
            "output has 4 items, but first and second together have 5");
    REFUSED(lw_merge(ctx, two, ALL(reals), out, NULL), "convert one with LW_MAP");
    REFUSED(lw_merge(ctx, LW_HOST(output, 0), out, out, NULL), "output overlaps second");
    REFUSED(lw_merge(ctx, two, two, lw_host(LW_TYPE(card), keys + 2, 2), NULL), "does not convert");
    REFUSED(lw_merge(ctx, two, two, out, &(lw_merge_options){.first_values = two}), "or none");
    REFUSED(lw_merge(ctx, two, two, out, &(lw_merge_options){two, lw_indices(3), .values_out = lw_discard(4)}),
            "second_values has 3 items, but second has 2");
    REFUSED(lw_merge(ctx, two, two, out, &(lw_merge_options){.less = LW_MIN}), "no comparison");
    HOLDS(output, int32_t, 7, 7, 7, 7);
}

/* In place. With `offsets`, the cards' numbers go along as values. */
static void check_sort(lw_type type, lw_function less, bool is_noisy, size_t count, const int32_t *offsets,
                       size_t parts) {
    sample keys = cards(type, count, 0), values = scalar_sample(LW_I32, count, 9);
    const int32_t whole[] = {0, (int32_t)count};
    lw_sort_options options = {.less = less};
    publish(&values);
    if (offsets)
        options = (lw_sort_options){lw_indices(count), values.array, .less = less, LW_HOST(offsets, parts + 1)};
    OK(lw_sort(ctx, publish(&keys), keys.array, &options));
    const int32_t *bounds = offsets ? offsets : whole;
    for (size_t k = 0; k < parts; k++) sort_part(&keys, (size_t)bounds[k], (size_t)bounds[k + 1]);
    if (is_noisy) accept_any_order(&keys, bounds, parts);
    if (offsets) expect_numbers(&values, &keys, (size_t)offsets[0], (size_t)offsets[parts]);
    CHECK(keys);
    CHECK(values);
}

TEST(a_sort_is_stable_through_several_stages) {
    for (size_t count = 1; count < 300000; count += 1 + count + random_below(count))
        check_sort(LW_TYPE(card), by_rank(0), false, count, NULL, 1);
}

TEST(an_inconsistent_sort_loses_no_key) {
    for (size_t count = 7; count < 80000; count *= 10)
        for (size_t k = 0; k < LENGTH(noises); k++) check_sort(LW_TYPE(card), by_rank(noises[k]), true, count, NULL, 1);
}

/* Empty segments, short ones and those of many tiles lie side by side. */
TEST(keys_stay_in_their_segments_whatever_the_order) {
    int32_t offsets[400];
    for (size_t round = 0; round < 2 * LENGTH(noises); round++) {
        const uint32_t noise = round % 2 ? noises[round / 2] : 0;
        offsets[0] = (int32_t)random_below(6000);
        for (size_t k = 1; k < LENGTH(offsets); k++)
            offsets[k] = offsets[k - 1] + (int32_t)random_below(k % 150 == 99 ? 25000 : 1U << random_below(10));
        check_sort(LW_TYPE(card), by_rank(noise), noise, (size_t)offsets[LENGTH(offsets) - 1] + random_below(6000),
                   offsets, LENGTH(offsets) - 1);
    }
}

TEST(wide_keys_move_whole) {
    const lw_function less = LW_FN("a.card.rank < b.card.rank");
    for (size_t count = 2; count < 9000; count *= 16)
        check_sort(LW_TYPE(dossier), less, false, count + random_below(count), NULL, 1);
    for (size_t count = 1; count < 200; count *= 5) check_sort(LW_TYPE(volume), less, false, count, NULL, 1);
}

TEST(a_comparison_can_look_keys_up) {
    const double weights[] = {0.5, 9, -2, 0.5};
    uint8_t keys[] = {1, 3, 0, 2, 3, 1, 0};
    const lw_array table = ALL(weights);
    OK(lw_sort(ctx, ALL(keys), ALL(keys),
               &(lw_sort_options){.descending = true, .less = LW_FN("table[a] < table[b]", table)}));
    HOLDS(keys, uint8_t, 1, 1, 3, 0, 3, 0, 2);
}

SUITE(T(merges_are_stable_at_any_sizes), T(a_merge_of_unsorted_or_inconsistent_keys_loses_none),
      T(a_descending_merge_keeps_the_bits_of_zeros_and_nans), T(a_merge_takes_any_views), T(bad_merges_are_refused),
      T(a_sort_is_stable_through_several_stages), T(an_inconsistent_sort_loses_no_key),
      T(keys_stay_in_their_segments_whatever_the_order), T(wide_keys_move_whole), T(a_comparison_can_look_keys_up))
