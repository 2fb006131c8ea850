/* Top-k, against the start of each row's stable sort. Widths and ks that share a kernel are grouped. */
#include "sort_support.h"

typedef struct {
    lw_type keys[MOST_COLUMNS]; /* several are zipped */
    lw_type index;              /* or 0 for none */
    bool reverses;              /* the output, by a permutation */
} ranking;

typedef struct {
    size_t least, most;
} limits;

static const ranking floats = {{LW_F32}, LW_I32, false}, halves = {{LW_BF16}, LW_U16, false},
                     records = {{LW_I64, LW_F16}, 0, true};

static size_t between(size_t least, size_t most) { return least + random_below(most - least + 1); }

static void check_top(const ranking *r, spread kind, size_t rows, size_t width, size_t k) {
    lw_top_k_options options = {.smallest = random_below(2), .row_length = rows == 1 && random_below(2) ? 0 : width};
    sample keys[MOST_COLUMNS], outputs[MOST_COLUMNS], indices = {0};
    int columns = 0;
    for (; columns < MOST_COLUMNS && r->keys[columns]; columns++) {
        const lw_type type = r->keys[columns];
        keys[columns] = make_keys(type, columns || !r->keys[1] || random_below(2) ? kind : FEW, rows * width);
        outputs[columns] = make_sample(type, lw_size_of(type), rows * k);
    }
    if (r->index) indices = make_sample(r->index, lw_size_of(r->index), rows * k), options.indices = publish(&indices);
    sample targets = make_sample(LW_I32, sizeof(int32_t), rows * k);
    for (size_t i = 0; i < rows * k; i++) set_number(&targets, i, (long double)(r->reverses ? rows * k - 1 - i : i));
    const lw_array output = publish_columns(outputs, columns), permuted = lw_permute(output, publish(&targets));
    OK(lw_top_k(ctx, publish_columns(keys, columns), r->reverses ? permuted : output, &options));

    size_t *places = sorted_places(keys, columns, NULL, width, !options.smallest);
    for (size_t i = 0; i < rows * k; i++) {
        const size_t place = places[i / k * width + i % k], target = (size_t)number_of(&targets, i);
        for (int c = 0; c < columns; c++) memcpy(item_of(&outputs[c], target), item_of(&keys[c], place), keys[c].size);
        if (r->index) set_number(&indices, i, (long double)(place % width));
    }
    free(places);
    for (int c = 0; c < columns; c++) CHECK(keys[c]), CHECK(outputs[c]);
    if (r->index) CHECK(indices);
    CHECK(targets);
}

/* Every spread, with widths and ks in these ranges, and rows of about `count` items in all. */
static void check_tops(const ranking *r, size_t count, limits widths, limits ks) {
    for (spread kind = 0; kind < SPREADS; kind++) {
        const size_t width = kind ? between(widths.least, widths.most) : widths.most;
        const size_t k = kind ? between(ks.least, ks.most) : ks.most;
        check_top(r, kind, count / width + 1, width, k < width ? k : width);
    }
}

TEST(zeros_and_nans_tie_and_keep_their_bits) {
    const uint32_t bits[] = {0x80000000, 0x3F800000, 0xFFC00001, 0, 0x7F800000, 0x7FC00000, 0x80000000, 0xBF800000};
    uint32_t best[6];
    int32_t places[6];
    const lw_array keys = lw_host(LW_F32, bits, 8), output = lw_host(LW_F32, best, 6);
    OK(lw_top_k(ctx, keys, output, &(lw_top_k_options){.indices = ALL(places)}));
    HOLDS(places, int32_t, 2, 5, 4, 1, 0, 3);
    HOLDS(best, uint32_t, 0xFFC00001, 0x7FC00000, 0x7F800000, 0x3F800000, 0x80000000, 0);
    OK(lw_top_k(ctx, keys, output, &(lw_top_k_options){.indices = ALL(places), .smallest = true}));
    HOLDS(places, int32_t, 7, 0, 3, 6, 1, 4);
}

TEST(short_rows) {
    check_tops(&floats, 2000, (limits){5, 8}, (limits){0, 8});
    check_tops(&halves, 5000, (limits){4UL * warp_size() + 1, 8UL * warp_size()}, (limits){1, 64});
}

/* The last cases are cut into parts on any device. */
TEST(a_small_k_of_long_rows) {
    check_tops(&floats, 66000, (limits){2049, 9000}, (limits){1, 96});
    for (spread kind = RISING; kind <= FEW; kind++)
        check_top(&floats, kind, 1, between(66000, 70000) * (device()->is_gpu ? 8 : 1), between(1, 96));
}

TEST(a_middling_k) { check_tops(&floats, 0, (limits){4097, 16000}, (limits){1537, 2048}); }

TEST(a_large_k_is_selected_and_sorted) {
    check_tops(&floats, 0, (limits){34000, 36000}, (limits){4097, 4200});
    check_top(&floats, REPEATED, 3, 34000, 4100);
}

TEST(most_of_a_row_is_sorted) {
    check_top(&floats, SPECIAL, 3, 5000, 4500);
    check_top(&floats, FEW, 1, 4200, 4200);
}

TEST(zipped_keys) { check_tops(&records, 1500, (limits){513, 1000}, (limits){97, 120}); }

TEST(repeated_and_bad_output_indices) {
    enum { WIDTH = 600, K = 100 };
    int64_t majors[WIDTH], best_majors[1];
    lw_f16 minors[WIDTH], best_minors[1];
    int32_t targets[K] = {0};
    for (int i = 0; i < WIDTH; i++) majors[i] = i, minors[i] = lw_f32_to_f16((float)i);
    const lw_array keys = LW_ZIP(ALL(majors), ALL(minors));
    const lw_array output = lw_permute(LW_ZIP(ALL(best_majors), ALL(best_minors)), ALL(targets));
    OK(lw_top_k(ctx, keys, output, &(lw_top_k_options){.indices = lw_discard(K)}));
    assert_true(best_majors[0] >= WIDTH - K && lw_f16_to_f32(best_minors[0]) == (float)best_majors[0]);
    targets[K / 2] = 1;
    FAULTS(lw_top_k(ctx, keys, output, NULL), "lw_top_k");
}

TEST(the_output_may_be_the_keys) {
    float keys[] = {-0.0F, 4, 0, 7, 1, -2, 4, 3};
    int32_t places[8];
    OK(lw_top_k(ctx, ALL(keys), ALL(keys), &(lw_top_k_options){.indices = ALL(places)}));
    HOLDS(keys, float, 7, 4, 4, 3, 1, -0.0F, 0, -2);
    HOLDS(places, int32_t, 3, 1, 6, 7, 4, 0, 2, 5);
}

LW_STRUCT(bid, lw_i16 price; lw_u8 lot;);

TEST(bad_operands_are_refused) {
    float keys[300] = {0}, best[6] = {5}, fractions[6];
    uint8_t places[6];
    bid bids[6];
    REFUSED(lw_top_k(ctx, ALL(keys), ALL(best), &(lw_top_k_options){.row_length = 7}), "7 does not divide");
    REFUSED(lw_top_k(ctx, ALL(keys), ALL(best), &(lw_top_k_options){.row_length = 75}), "4 rows cannot share");
    REFUSED(lw_top_k(ctx, LW_HOST(keys, 0), ALL(best), &(lw_top_k_options){.row_length = 2}), "0 rows cannot share");
    REFUSED(lw_top_k(ctx, LW_HOST(keys, 5), ALL(best), NULL), "asks for 6 keys from each 5");
    REFUSED(lw_top_k(ctx, ALL(keys), ALL(best), &(lw_top_k_options){.indices = ALL(places)}), "numbers up to 299");
    REFUSED(lw_top_k(ctx, ALL(keys), ALL(best), &(lw_top_k_options){.indices = ALL(fractions)}), "not integers");
    REFUSED(lw_top_k(ctx, ALL(keys), ALL(best), &(lw_top_k_options){.indices = LW_HOST(places, 5)}), "has 5 items");
    REFUSED(lw_top_k(ctx, ALL(keys), lw_host(LW_TYPE(bid), bids, 6), NULL), "does not convert");
    REFUSED(lw_top_k(ctx, ALL(keys), LW_HOST(keys, 6), NULL), "overlaps");
    REFUSED(lw_top_k(ctx, ALL(keys), lw_indices(6), NULL), "cannot be written");
    HOLDS(best, float, 5, 0, 0, 0, 0, 0);
    check_top(&floats, UNIFORM, 0, 6, 3);
}

SUITE(T(zeros_and_nans_tie_and_keep_their_bits), T(short_rows), T(a_small_k_of_long_rows), T(a_middling_k),
      T(a_large_k_is_selected_and_sorted), T(most_of_a_row_is_sorted), T(zipped_keys),
      T(repeated_and_bad_output_indices), T(the_output_may_be_the_keys), T(bad_operands_are_refused))
