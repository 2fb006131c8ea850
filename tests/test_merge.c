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
    sample output = cards(LW_TYPE(card), count, 0), values = scalar_sample(LW_U32, count, 9);
    if (are_sorted) sort_part(&first, 0, first_count), sort_part(&second, 0, second_count);
    expect_numbers(&first_values, &first, 0, first_count);
    expect_numbers(&second_values, &second, 0, second_count);
    publish(&first), publish(&second), publish(&first_values), publish(&second_values), publish(&output),
        publish(&values);
    OK(lw_merge(ctx, first.array, second.array, output.array,
                &(lw_merge_options){first_values.array, second_values.array, values.array, .less = by_rank(noise)}));
    memcpy(output.items, first.items, first_count * sizeof(card));
    memcpy(item_of(&output, first_count), second.items, second_count * sizeof(card));
    sort_part(&output, 0, count);
    if (noise || !are_sorted) accept_any_order(&output, (int32_t[]){0, (int32_t)count}, 1);
    expect_numbers(&values, &output, 0, count);
    CHECK(first), CHECK(second), CHECK(first_values), CHECK(second_values), CHECK(output), CHECK(values);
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

static void sort_numbers(const sample *s, bool descending) {
    const lw_array items = lw_host(s->type, (void *)s->items, s->count);
    OK(lw_sort(ctx, items, items, &(lw_sort_options){.descending = descending}));
}

/* Each value is its key's place in both inputs together. Unsorted inputs need only give each of those once. */
static void check_numbers(lw_type type, lw_type value_type, bool descending, bool are_sorted) {
    const long double odd_ones[] = {NAN, -NAN, -0.0, 0.0, -1};
    const size_t first_count = random_count(), count = first_count + random_count();
    const unsigned limit = 2U << random_below(20);
    sample keys = scalar_sample(type, count, limit), output = scalar_sample(type, count, 9);
    sample values = scalar_sample(value_type, count, 9), places = scalar_sample(value_type, count, 9);
    for (size_t i = 0; i < count; i++) {
        set_number(&values, i, i);
        if (random_below(4)) continue;
        if (type >= LW_F32) set_number(&keys, i, odd_ones[random_below(LENGTH(odd_ones))]);
        if (type < LW_F32) item_of(&keys, i + 1)[-1] |= INT8_MIN;
    }
    sort_numbers(&(sample){type, .count = first_count, .items = keys.items}, descending);
    if (are_sorted)
        sort_numbers(&(sample){type, .count = count - first_count, .items = item_of(&keys, first_count)}, descending);
    const lw_array all = publish(&keys), numbers = publish(&values);
    OK(lw_merge(ctx, lw_slice(all, 0, first_count), lw_slice(all, first_count, count - first_count), publish(&output),
                &(lw_merge_options){lw_slice(numbers, 0, first_count),
                                    lw_slice(numbers, first_count, count - first_count), publish(&places),
                                    .descending = descending}));
    accept_items(&places);
    bool *is_taken = calloc(count + 1, sizeof *is_taken);
    for (size_t i = 0; i < count; i++) {
        const size_t place = (size_t)number_of(&places, i);
        assert_true(place < count && !is_taken[place]);
        is_taken[place] = true;
        memcpy(item_of(&output, i), item_of(&keys, place), keys.size);
        if (!i || !are_sorted) continue;
        const long double a = number_of(&output, i - !descending), b = number_of(&output, i - descending);
        assert_true(is_less(a, b) || (!is_less(b, a) && number_of(&places, i - 1) < place));
    }
    free(is_taken);
    CHECK(keys), CHECK(values), CHECK(output), CHECK(places);
}

/* Sorted or not, the result must have the items of both. */
TEST(bare_integers_merge_in_either_direction) {
    for (int round = 0; round < (runs_on("cpu") ? 32 : 2); round++) {
        const bool descending = round / 4 % 2, are_sorted = round % 4;
        const lw_type type = (lw_type[]){LW_U32, LW_I32, LW_U64, LW_I64}[round / 8];
        const size_t first_count = random_count(), count = first_count + random_count();
        sample keys = scalar_sample(type, count, 2U << random_below(20)), output = scalar_sample(type, count, 9);
        for (size_t i = 0; i < count; i += 3) item_of(&keys, i + 1)[-1] |= INT8_MIN;
        sort_numbers(&(sample){type, .count = first_count, .items = keys.items}, descending);
        if (are_sorted)
            sort_numbers(&(sample){type, .count = count - first_count, .items = item_of(&keys, first_count)},
                         descending);
        const lw_array all = publish(&keys);
        OK(lw_merge(ctx, lw_slice(all, 0, first_count), lw_slice(all, first_count, count - first_count),
                    publish(&output), &(lw_merge_options){.descending = descending}));
        if (!are_sorted) OK(lw_sort(ctx, output.array, output.array, &(lw_sort_options){.descending = descending}));
        memcpy(output.items, keys.items, count * keys.size);
        sort_numbers(&output, descending);
        CHECK(keys), CHECK(output);
    }
}

TEST(plain_numbers_merge_stably_with_values_of_either_size) {
    const lw_type types[][2] = {
        {LW_F32, LW_U32}, {LW_U32, LW_I32}, {LW_I64, LW_U32}, {LW_I32, LW_F64}, {LW_F64, LW_U64}};
    for (size_t k = 0; k < (runs_on("cpu") ? LENGTH(types) : 1); k++)
        for (int round = 0; round < 8; round++) check_numbers(types[k][0], types[k][1], k % 2 == 0, round % 4);
}

TEST(a_descending_merge_of_views_keeps_the_bits_of_zeros_and_nans) {
    const int8_t p[] = {4, 1, 1, 1}, x[] = {1, 1, 1};
    const float q[] = {5, NAN, -0.0F, -1}, y[] = {-NAN, 7, 0.0F};
    int32_t places[] = {6, 5, 4, 3, 2, 1, 0}, major[7];
    float minor[7], values[7];
    const lw_array first = LW_ZIP(LW_AS(p, ALL(p)), LW_AS(q, ALL(q))),
                   second = LW_ZIP(LW_AS(x, ALL(x)), LW_AS(y, ALL(y)));
    const lw_array output = lw_permute(LW_ZIP(LW_AS(p, ALL(major)), LW_AS(q, ALL(minor))), ALL(places));
    const lw_merge_options options = {lw_indices(4), LW_MAP(LW_I32, lw_indices(3), LW_FN("10 + x")), ALL(values),
                                      .descending = true};
    OK(lw_merge(ctx, first, second, output, &options));
    HOLDS(major, int32_t, 1, 1, 1, 1, 1, 1, 4);
    HOLDS(minor, float, -1, 0.0F, -0.0F, 7, -NAN, NAN, 5);
    HOLDS(values, float, 0, 1, 10, 11, 2, 12, 3);
    places[2] = 7;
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

/* In place, with the cards' numbers as values. */
static lw_status sort_segments(const sample *keys, const sample *values, uint32_t noise, const int32_t *offsets,
                               size_t parts) {
    const lw_sort_options options = {lw_indices(keys->count), publish(values), .less = by_rank(noise),
                                     LW_HOST(offsets, parts + 1)};
    return lw_sort(ctx, publish(keys), keys->array, &options);
}

static void check_segments(uint32_t noise, size_t count, const int32_t *offsets, size_t parts) {
    sample keys = cards(LW_TYPE(card), count, 0), values = scalar_sample(LW_I32, count, 9);
    OK(sort_segments(&keys, &values, noise, offsets, parts));
    for (size_t k = 0; k < parts; k++) sort_part(&keys, (size_t)offsets[k], (size_t)offsets[k + 1]);
    if (noise) accept_any_order(&keys, offsets, parts);
    expect_numbers(&values, &keys, (size_t)offsets[0], (size_t)offsets[parts]);
    CHECK(keys);
    CHECK(values);
}

/* A key is a rank above its place, and the table turns ranks into weights. Two ranks share each weight. */
static void check_sort_by_table(uint32_t count) {
    enum { PLACE_BITS = 20, RANKS = 512 };
    int16_t weights[RANKS];
    for (int rank = 0; rank < RANKS; rank++) weights[rank] = (int16_t)(rank * 77 % (RANKS / 2));
    sample keys = scalar_sample(LW_U32, count, RANKS), output = scalar_sample(LW_U32, count, 9);
    uint32_t *given = (uint32_t *)keys.items, *expected = (uint32_t *)output.items, next[RANKS / 2 + 1] = {0};
    for (uint32_t i = 0; i < count; i++) next[RANKS / 2 - weights[given[i]]]++, given[i] = given[i] << PLACE_BITS | i;
    const lw_array table = ALL(weights);
    OK(lw_sort(ctx, publish(&keys), publish(&output),
               &(lw_sort_options){.descending = true, .less = LW_FN("table[a >> 20] < table[b >> 20]", table)}));
    for (int k = 0; k < RANKS / 2; k++) next[k + 1] += next[k];
    for (uint32_t i = 0; i < count; i++) expected[next[RANKS / 2 - 1 - weights[given[i] >> PLACE_BITS]]++] = given[i];
    CHECK(keys);
    CHECK(output);
}

TEST(a_sort_by_a_table_is_stable_through_several_stages) {
    for (uint32_t count = 1; count < 200000; count += 1 + count + (uint32_t)random_below(count))
        check_sort_by_table(count);
    check_sort_by_table(device()->is_gpu ? 1000003 : 150001);
}

TEST(an_inconsistent_sort_loses_no_key) {
    for (int32_t count = 7; count < 80000; count *= 10)
        for (size_t k = 0; k < LENGTH(noises); k++) check_segments(noises[k], (size_t)count, (int32_t[]){0, count}, 1);
}

/* Empty segments, short ones and those of many tiles lie side by side. */
TEST(keys_stay_in_their_segments_whatever_the_order) {
    int32_t offsets[400];
    for (size_t round = 0; round < 2 * LENGTH(noises); round++) {
        const uint32_t noise = round % 2 ? noises[round / 2] : 0;
        offsets[0] = (int32_t)random_below(6000);
        for (size_t k = 1; k < LENGTH(offsets); k++)
            offsets[k] = offsets[k - 1] + (int32_t)random_below(k % 150 == 99 ? 25000 : 1U << random_below(10));
        check_segments(noise, (size_t)offsets[LENGTH(offsets) - 1] + random_below(6000), offsets, LENGTH(offsets) - 1);
    }
}

TEST(bad_offsets_are_a_fault_and_touch_no_other_memory) {
    const int32_t offsets[][4] = {{0, 9000, 4000, 12000}, {0, 5, 9, 12001}, {-1, 5, 9, 12000}, {0, INT32_MAX, 9, 9}};
    for (size_t k = 0; k < LENGTH(offsets); k++) {
        sample keys = cards(LW_TYPE(card), 12000, 0), values = scalar_sample(LW_I32, 12000, 9);
        FAULTS(sort_segments(&keys, &values, 0, offsets[k], 3), "offsets");
        accept_items(&keys), accept_items(&values);
        CHECK(keys), CHECK(values);
    }
    check_segments(0, 12000, (int32_t[]){0, 4000, 9000, 12000}, 3);
}

static void check_rows(lw_type type, size_t rows, size_t length) {
    sample keys = cards(type, rows * length, 0);
    OK(lw_sort(ctx, publish(&keys), keys.array,
               &(lw_sort_options){.less = LW_FN("a.card.rank < b.card.rank"), .row_length = length}));
    for (size_t k = 0; k < rows; k++) sort_part(&keys, k * length, (k + 1) * length);
    CHECK(keys);
}

TEST(wide_keys_move_whole_in_rows_of_any_length) {
    for (size_t length = 1; length < 7000; length += 1 + length + random_below(length))
        check_rows(LW_TYPE(dossier), 3 + 2000 / length, length);
    for (size_t count = 1; count < 200; count *= 5) check_rows(LW_TYPE(volume), 1, count);
}

SUITE(T(merges_are_stable_at_any_sizes), T(a_merge_of_unsorted_or_inconsistent_keys_loses_none),
      T(bare_integers_merge_in_either_direction), T(plain_numbers_merge_stably_with_values_of_either_size),
      T(a_descending_merge_of_views_keeps_the_bits_of_zeros_and_nans), T(bad_merges_are_refused),
      T(a_sort_by_a_table_is_stable_through_several_stages), T(an_inconsistent_sort_loses_no_key),
      T(keys_stay_in_their_segments_whatever_the_order), T(bad_offsets_are_a_fault_and_touch_no_other_memory),
      T(wide_keys_move_whole_in_rows_of_any_length))
