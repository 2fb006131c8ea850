/* Copy, fill, sequence, transform and for_each, over items of every size. */
#include "support.h"

TEST(shifted_copies_are_exact) {
    enum { COUNT = 4099 * 70, ROOM = COUNT + 16 };
    static int16_t numbers[ROOM], got[ROOM];
    for (int k = 0; k < ROOM; k++) numbers[k] = (int16_t)(k + 1);
    lw_array from, to;
    OK(lw_alloc(ctx, LW_I16, ROOM, &from));
    OK(lw_alloc(ctx, LW_I16, ROOM, &to));
    OK(lw_copy(ctx, ALL(numbers), from));
    for (int shifts = 0; shifts < 64; shifts++) {
        const int in = shifts / 8, out = shifts % 8;
        OK(lw_fill(ctx, to, LW_VALUE(-1)));
        OK(lw_copy(ctx, lw_slice(from, in, COUNT), lw_slice(to, out, COUNT)));
        OK(lw_copy(ctx, to, ALL(got)));
        for (int k = 0; k < ROOM; k++)
            assert_int_equal(got[k], k < out || k >= out + COUNT ? -1 : numbers[k - out + in]);
    }
    OK(lw_free(ctx, from));
    OK(lw_free(ctx, to));
}

static void check_struct(lw_type type, size_t part_size) {
    const size_t size = lw_size_of(type), count = random_count() / (size > 32 && !device()->is_gpu ? 8 : 1);
    sample input = make_sample(type, part_size, count), output = make_sample(type, part_size, count);
    OK(lw_transform(ctx, publish(&input), publish(&output), LW_FN("{ x.part[0] ^= i % 100; return x; }")));
    memcpy(output.items, input.items, count * size);
    for (size_t i = 0; i < count; i++) *(uint8_t *)item_of(&output, i) ^= (uint8_t)(i % 100);

    char fresh[256];
    for (size_t k = 0; k < sizeof fresh; k++) fresh[k] = (char)random_below(256);
    const int below = random_below(2) ? 128 : 5;
    if (size <= sizeof fresh) {
        OK(lw_replace_if(ctx, input.array, LW_FN("x.part[0] % 256 < below", below), lw_value_of(type, fresh, size)));
        for (size_t i = 0; i < count; i++)
            if (*(uint8_t *)item_of(&input, i) < below) memcpy(item_of(&input, i), fresh, size);
    }
    sample marks = scalar_sample(LW_U8, count, random_below(2) ? 2 : 40);
    OK(lw_gather(ctx, input.array, lw_indices(count), output.array,
                 &(lw_gather_options){publish(&marks), LW_FN("x == 0")}));
    for (size_t i = 0; i < count; i++)
        if (number_of(&marks, i) == 0) memcpy(item_of(&output, i), item_of(&input, i), size);
    CHECK(input);
    CHECK(output);
    CHECK(marks);
}

TEST(structs_of_every_size_and_alignment) {
    const size_t layouts[][2] = {{1, 2}, {1, 3}, {1, 7}, {1, 16}, {1, 37}, {2, 3},  {4, 2},  {4, 3},
                                 {4, 4}, {4, 5}, {8, 2}, {8, 3},  {8, 8},  {8, 13}, {8, 32}, {4, 200}};
    for (size_t k = 0; k < LENGTH(layouts); k += kernel_stride()) {
        char fields[32];
        snprintf(fields, sizeof fields, "uint%zu_t part[%zu];", 8 * layouts[k][0], layouts[k][1]);
        const lw_type type = lw_struct_type("parts", fields, layouts[k][0] * layouts[k][1], layouts[k][0]);
        for (int round = 0; round < 8; round++) check_struct(type, layouts[k][0]);
    }
}

TEST(columns_move_each_at_its_own_alignment) {
    const lw_type types[][3] = {
        {LW_U8, LW_U8, LW_I8}, {LW_I16, LW_U16, LW_F16}, {LW_F32, LW_U8, LW_F64}, {LW_I64, LW_F32, LW_I32}};
    for (int round = 0; round < 48; round++) {
        const size_t count = random_count();
        const lw_type *type = types[round % 4];
        sample in = scalar_sample(type[0], count, 100), tens = scalar_sample(type[1], count, 9),
               ones = scalar_sample(type[2], count, 9);
        OK(lw_transform(ctx, publish(&in), LW_ZIP(LW_AS(tens, publish(&tens)), LW_AS(ones, publish(&ones))),
                        LW_FN("{ lw_result r; r.tens = (int)x / 10; r.ones = (int)x % 10; return r; }")));
        for (size_t i = 0; i < count; i++) {
            set_number(&tens, i, floorl(number_of(&in, i) / 10));
            set_number(&ones, i, fmodl(number_of(&in, i), 10));
        }
        CHECK(in);
        CHECK(tens);
        CHECK(ones);
    }
}

TEST(every_16_bit_float_widens) {
    static uint16_t bits[1 << 16];
    static float wide[1 << 16];
    for (size_t k = 0; k < LENGTH(bits); k++) bits[k] = (uint16_t)k;
    for (lw_type type = LW_F16; type <= LW_BF16; type++) {
        OK(lw_copy(ctx, lw_host(type, bits, LENGTH(bits)), ALL(wide)));
        for (size_t k = 0; k < LENGTH(bits); k++) {
            const float expected = (float)number_at(type, &bits[k]);
            if (isnan(expected))
                assert_true(isnan(wide[k]));
            else
                assert_memory_equal(&wide[k], &expected, sizeof expected);
        }
    }
}

/* Numbers at, and just beside, the midpoints between neighbouring 16-bit floats, where rounding twice goes wrong. */
static void check_narrowing(lw_type from, lw_type to) {
    enum { COUNT = 6000 };
    sample wide = scalar_sample(from, COUNT, 1), narrow = scalar_sample(to, COUNT, 1);
    for (size_t i = 0; i < COUNT; i++) {
        const uint16_t lower = (uint16_t)random_below(to == LW_F16 ? 0x7C00 : 0x7F80), bits[] = {lower, lower + 1};
        long double number = (number_at(to, &bits[0]) + number_at(to, &bits[1])) / 2;
        number *= 1 + ldexpl((long double)random_below(3) - 1, -20 - (int)random_below(43));
        if (from < LW_F16 && !(number < ldexpl(1, 8 * (int)wide.size - 1))) number = (long double)random_below(70000);
        set_number(&wide, i, random_below(2) && from != LW_U64 ? -number : number);
    }
    OK(lw_copy(ctx, publish(&wide), publish(&narrow)));
    for (size_t i = 0; i < COUNT; i++) {
        set_number(&narrow, i, number_of(&wide, i));
        if (i >= 300) continue;
        uint16_t filled;
        OK(lw_fill(ctx, lw_host(to, &filled, 1), lw_value_of(from, item_of(&wide, i), wide.size)));
        assert_memory_equal(&filled, item_of(&narrow, i), sizeof filled);
    }
    CHECK(wide);
    CHECK(narrow);
}

TEST(narrowing_rounds_once) {
    const lw_type sources[] = {LW_F32, LW_F64, LW_I32, LW_I64, LW_U64};
    for (size_t k = 0; k < 2 * LENGTH(sources); k++) check_narrowing(sources[k / 2], k % 2 ? LW_F16 : LW_BF16);
}

TEST(fill_and_sequence) {
    const lw_type types[] = {LW_U8, LW_I32, LW_BF16, LW_F64};
    for (int round = 0; round < 24; round++) {
        const lw_type type = types[round % 4];
        const double step = type < LW_F16 ? -3 : 0.25;
        sample filled = scalar_sample(type, random_count(), 5), counted = scalar_sample(type, random_count(), 5);
        OK(lw_fill(ctx, publish(&filled), LW_VALUE(round)));
        OK(lw_sequence(ctx, publish(&counted), LW_VALUE(round), LW_VALUE(step)));
        for (size_t i = 0; i < filled.count; i++) set_number(&filled, i, round);
        for (size_t i = 0; i < counted.count; i++) set_number(&counted, i, round + step * (double)i);
        CHECK(filled);
        CHECK(counted);
    }
    int32_t numbers[2] = {0};
    REFUSED(lw_sequence(ctx, ALL(numbers), LW_VALUE(1), LW_VALUE(0.5)), "lw_sequence: step");
    REFUSED(lw_sequence(ctx, ALL(numbers), LW_VALUE(1L << 40), LW_VALUE(1)), "start");
    REFUSED(lw_fill(ctx, ALL(numbers), LW_VALUE(0.5)), "lw_fill: value");
}

TEST(for_each_visits_each_index_once) {
    for (int round = 0; round < 10; round++) {
        sample data = scalar_sample(LW_I32, random_count(), 100);
        int64_t total = 0, expected = 0;
        OK(lw_for_each(ctx, data.count,
                       LW_FN("{ lw_atomic_add(sum, items[i]); items[i] += i; }", LW_AS(items, publish(&data)),
                             LW_AS(sum, LW_HOST(&total, 1)))));
        for (size_t i = 0; i < data.count; i++) {
            expected += (int64_t)number_of(&data, i);
            set_number(&data, i, number_of(&data, i) + (long double)i);
        }
        assert_int_equal(total, expected);
        CHECK(data);
    }
}

TEST(floats_are_not_fused_at_any_alignment) {
    for (int round = 0; round < 6; round++) {
        sample data = scalar_sample(LW_F32, tiled_count(), 1 << 24);
        const float third = 1.0F / 3;
        OK(lw_transform(ctx, publish(&data), data.array, LW_FN("x * third - x / 3", third)));
        for (size_t i = 0; i < data.count; i++) {
            const volatile float x = (float)number_of(&data, i), product = x * third;
            set_number(&data, i, product - x / 3);
        }
        CHECK(data);
    }
}

/* C leaves these conversions open, and vector and scalar instructions settle them differently. */
TEST(even_undefined_results_ignore_alignment) {
    enum { COUNT = 1000 };
    static float input[COUNT];
    static uint32_t output[2][COUNT + 16];
    for (int i = 0; i < COUNT; i++) input[i] = i % 2 ? 5e9F : -1e10F;
    OK(lw_copy(ctx, ALL(input), LW_HOST(output[0], COUNT)));
    for (int shift = 1; shift < 16; shift++) {
        OK(lw_copy(ctx, ALL(input), LW_HOST(output[1] + shift, COUNT)));
        assert_memory_equal(output[0], output[1] + shift, COUNT * sizeof(uint32_t));
    }
}

/* Large enough for several CPU threads, and for stores that bypass the cache. */
TEST(long_arrays) {
    for (int round = 0; round < (runs_on("sim") ? 1 : 3); round++) {
        const size_t count = (runs_on("sim") ? 300000 : 5000000) + random_below(1000);
        sample input = scalar_sample(LW_U16, count, 999), output = make_sample(LW_F64, 8, count);
        OK(lw_transform(ctx, publish(&input), publish(&output), LW_FN("x + 0.5 * i")));
        for (size_t i = 0; i < count; i++) set_number(&output, i, number_of(&input, i) + 0.5L * (long double)i);
        CHECK(input);
        CHECK(output);
    }
}

SUITE(T(shifted_copies_are_exact), T(structs_of_every_size_and_alignment), T(columns_move_each_at_its_own_alignment),
      T(every_16_bit_float_widens), T(narrowing_rounds_once), T(fill_and_sequence), T(for_each_visits_each_index_once),
      T(floats_are_not_fused_at_any_alignment), T(even_undefined_results_ignore_alignment), T(long_arrays))
