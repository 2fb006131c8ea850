/* The six replace calls, on random types, counts, alignments and shares of hits. */
#include "support.h"

LW_STRUCT(padded, uint8_t tag; double weight; float corner[2][2];);

enum { REPLACE, REPLACE_IF, REPLACE_IF_STENCIL, REPLACE_COPY, REPLACE_COPY_IF, REPLACE_COPY_IF_STENCIL };

static lw_status run(int call, lw_array input, lw_array stencil, lw_array output) {
    const int none = 0;
    const lw_function test = LW_FN("x == none && i % 7 != 3", none);
    const lw_value old_value = LW_VALUE(0), new_value = LW_VALUE(1);
    switch (call) {
    case REPLACE: return lw_replace(ctx, input, old_value, new_value);
    case REPLACE_IF: return lw_replace_if(ctx, input, test, new_value);
    case REPLACE_IF_STENCIL: return lw_replace_if_stencil(ctx, input, stencil, test, new_value);
    case REPLACE_COPY: return lw_replace_copy(ctx, input, output, old_value, new_value);
    case REPLACE_COPY_IF: return lw_replace_copy_if(ctx, input, output, test, new_value);
    default: return lw_replace_copy_if_stencil(ctx, input, stencil, output, test, new_value);
    }
}

static void check_call(int call, lw_type input_type, lw_type stencil_type, lw_type output_type) {
    const size_t count = random_count();
    const unsigned range = random_below(2) ? 3 : 120;
    sample input = scalar_sample(input_type, count, range), stencil = scalar_sample(stencil_type, count, range);
    sample output = scalar_sample(output_type, count, range);
    OK(run(call, publish(&input), publish(&stencil), publish(&output)));
    for (size_t i = 0; i < count; i++) {
        const bool is_hit = number_of(call % 3 == 2 ? &stencil : &input, i) == 0 && (call % 3 == 0 || i % 7 != 3);
        set_number(call < REPLACE_COPY ? &input : &output, i, is_hit ? 1 : number_of(&input, i));
    }
    CHECK(input);
    CHECK(stencil);
    CHECK(output);
}

static lw_type random_scalar(void) { return LW_BOOL + (lw_type)random_below(LW_F64); }

TEST(every_scalar_type) {
    for (lw_type type = LW_BOOL; type <= LW_F64; type += kernel_stride())
        for (int round = 0; round < 12; round++) check_call(round % 2 ? REPLACE : REPLACE_COPY_IF, type, type, type);
}

TEST(every_call_with_mixed_types) {
    for (size_t mix = 0; mix < 3; mix += kernel_stride())
        for (int call = REPLACE; call <= REPLACE_COPY_IF_STENCIL; call++) {
            const lw_type input = random_scalar(), stencil = random_scalar(), output = random_scalar();
            for (int round = 0; round < 8; round++) check_call(call, input, stencil, output);
        }
}

LW_STRUCT(point, int32_t x, y, z;);

/* A warp stores few hits one by one, and many in whole runs. */
TEST(a_stencil_may_have_hits_at_any_density) {
    const size_t count = device()->is_gpu ? 300007 : 9001;
    const point fresh = {1, 2, 3};
    const lw_function is_zero = LW_FN("x == 0");
    for (unsigned range = 1; range < 120; range *= 3) {
        sample stencil = scalar_sample(LW_U8, count, range), numbers = scalar_sample(LW_I32, count, 1000),
               points = make_sample(LW_TYPE(point), 4, count);
        OK(lw_replace_if_stencil(ctx, publish(&numbers), publish(&stencil), is_zero, LW_VALUE(-5000)));
        OK(lw_replace_if_stencil(ctx, publish(&points), stencil.array, is_zero, LW_TYPED(LW_TYPE(point), fresh)));
        for (size_t i = 0; i < count; i++) {
            if (number_of(&stencil, i) != 0) continue;
            set_number(&numbers, i, -5000);
            memcpy(item_of(&points, i), &fresh, sizeof fresh);
        }
        CHECK(stencil), CHECK(numbers), CHECK(points);
    }
}

TEST(nan_matches_nan_and_other_bits_stay) {
    uint32_t bits[] = {0x7FC00000, 0xFFC00001, 0x80000000, 0x3F800000, 0x7F800001};
    const lw_array floats = lw_host(LW_F32, bits, 5);
    OK(lw_replace(ctx, floats, LW_VALUE(0.0), LW_VALUE(2)));
    HOLDS(bits, uint32_t, 0x7FC00000, 0xFFC00001, 0x40000000, 0x3F800000, 0x7F800001);
    OK(lw_replace(ctx, floats, LW_VALUE(NAN), LW_VALUE(-0.0)));
    HOLDS(bits, uint32_t, 0x80000000, 0x80000000, 0x40000000, 0x3F800000, 0x80000000);

    lw_f16 halves[] = {{0x7C01}, {0x3C00}, {0xFE55}};
    OK(lw_replace(ctx, ALL(halves), LW_VALUE(1), LW_VALUE(0.1)));
    HOLDS(halves, uint16_t, 0x7C01, 0x2E66, 0xFE55);
    OK(lw_replace(ctx, ALL(halves), LW_VALUE(NAN), LW_VALUE(0)));
    HOLDS(halves, uint16_t, 0, 0x2E66, 0);
}

TEST(structs_match_by_field) {
    const padded wanted = {3, NAN, {{1, 2}, {3, 4}}}, fresh = {9, 1, {{0}}};
    padded items[3];
    memset(items, 0x5A, sizeof items);
    for (int k = 0; k < 3; k++) {
        items[k].tag = 3;
        items[k].weight = -NAN;
        memcpy(items[k].corner, wanted.corner, sizeof wanted.corner);
    }
    items[1].corner[1][1] = 5;
    OK(lw_replace(ctx, lw_host(LW_TYPE(padded), items, 3), LW_TYPED(LW_TYPE(padded), wanted),
                  LW_TYPED(LW_TYPE(padded), fresh)));
    assert_true(items[0].tag == 9 && items[1].tag == 3 && items[2].tag == 9 && items[2].weight == 1);
}

TEST(zips_match_and_change_together) {
    for (int round = 0; round < 20; round++) {
        const size_t count = random_count();
        const unsigned range = round % 2 ? 2 : 20;
        sample first = scalar_sample(LW_U8, count, range), second = scalar_sample(LW_F32, count, range),
               third = scalar_sample(LW_I16, count, 2);
        OK(lw_replace(ctx, LW_ZIP(publish(&first), publish(&second), publish(&third)), LW_ITEM(1, 0, 1),
                      LW_ITEM(7, 0.5, -3)));
        for (size_t i = 0; i < count; i++) {
            if (number_of(&first, i) != 1 || number_of(&second, i) != 0 || number_of(&third, i) != 1) continue;
            set_number(&first, i, 7);
            set_number(&second, i, 0.5);
            set_number(&third, i, -3);
        }
        CHECK(first);
        CHECK(second);
        CHECK(third);
    }
}

TEST(values_must_fit) {
    uint8_t bytes[] = {44, 255};
    uint64_t wide[] = {UINT64_MAX};
    bool flags[] = {true};
    REFUSED(lw_replace(ctx, ALL(bytes), LW_VALUE(300), LW_VALUE(1)), "lw_replace: old_value: u8 cannot hold 300");
    REFUSED(lw_replace(ctx, ALL(bytes), LW_VALUE(44), LW_VALUE(-1)), "new_value: u8 cannot hold -1");
    REFUSED(lw_replace(ctx, ALL(bytes), LW_VALUE(44), LW_VALUE(2.5)), "cannot hold 2.5");
    REFUSED(lw_replace(ctx, ALL(bytes), LW_VALUE(NAN), LW_VALUE(2)), "cannot hold");
    REFUSED(lw_replace(ctx, ALL(wide), LW_VALUE(-1), LW_VALUE(2)), "u64 cannot hold -1");
    REFUSED(lw_replace(ctx, ALL(wide), LW_VALUE(0x1p64), LW_VALUE(2)), "u64 cannot hold");
    REFUSED(lw_replace(ctx, ALL(flags), LW_VALUE(1), LW_VALUE(2)), "bool cannot hold 2");
    REFUSED(lw_replace(ctx, ALL(bytes), LW_ITEM(44, 1), LW_VALUE(2)), "zip of 2 does not convert to u8");
    REFUSED(lw_replace(ctx, ALL(bytes), LW_VALUE(ALL(bytes)), LW_VALUE(2)), "not a single value");
    HOLDS(bytes, uint8_t, 44, 255);
    OK(lw_replace(ctx, ALL(bytes), LW_VALUE(255.0), LW_VALUE('a')));
    OK(lw_replace(ctx, ALL(wide), LW_VALUE(UINT64_MAX), LW_VALUE(UINT64_MAX - 1)));
    assert_true(bytes[1] == 'a' && wide[0] == UINT64_MAX - 1);
}

SUITE(T(every_scalar_type), T(every_call_with_mixed_types), T(a_stencil_may_have_hits_at_any_density),
      T(nan_matches_nan_and_other_bits_stay), T(structs_match_by_field), T(zips_match_and_change_together),
      T(values_must_fit))
