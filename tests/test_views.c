/* Views, user structs, and the rules of overlap. */
#include "support.h"

#define SIDES 2
LW_STRUCT(point, float x, y;);
LW_STRUCT(segment, point ends[SIDES]; unsigned long long id; signed char layer[SIDES * (SIDES + 1)]; lw_f16 width;);
LW_STRUCT(with_pointer, int *target;);
LW_STRUCT(with_bits, unsigned flag : 1;);

static lw_array scaled(lw_array source, int factor) { return LW_MAP(LW_I64, source, LW_FN("factor * x + i", factor)); }

TEST(views_nest_and_keep_their_own_index) {
    const int table[] = {5, 6, 7, 8, 9}, order[] = {4, 0, 3};
    int64_t out[3];
    OK(lw_copy(ctx, lw_slice(scaled(scaled(lw_slice(lw_indices(10), 2, 6), 10), 100), 1, 3), ALL(out)));
    HOLDS(out, int64_t, 3101, 4202, 5303);
    OK(lw_transform(ctx, lw_slice(lw_permute(scaled(ALL(table), 10), ALL(order)), 1, 2), LW_HOST(out, 2),
                    LW_FN("10 * x + i")));
    HOLDS(out, int64_t, 500, 831);
    const lw_array inner = LW_ZIP(lw_indices(5), LW_AS(new, lw_constant(LW_VALUE(0.5), 5))), digits = ALL(table);
    OK(lw_transform(ctx, lw_slice(LW_ZIP(inner, digits), 2, 3), ALL(out),
                    LW_FN("100 * x.inner._0 + x.digits / x.inner.new")));
    HOLDS(out, int64_t, 214, 316, 418);
}

TEST(zips_match_by_position) {
    int left[] = {1, 2}, right[] = {3, 4}, other[2];
    const lw_array p = ALL(left), q = ALL(right), r = ALL(other);
    OK(lw_copy(ctx, LW_ZIP(p, q), LW_ZIP(q, p)));
    HOLDS(left, int, 3, 4);
    HOLDS(right, int, 1, 2);
    OK(lw_transform(ctx, LW_ZIP(p, q), LW_ZIP(r, lw_discard(2)), LW_FN("{ x.p += 10 * x.q; return x; }")));
    HOLDS(other, int, 13, 24);
    OK(lw_transform(ctx, LW_ZIP(p, q), LW_ZIP(p, r), LW_FN("{ x.q *= 2; return x; }")));
    HOLDS(other, int, 2, 4);
    OK(lw_transform(ctx, LW_ZIP(p, q), LW_ZIP(q, p), LW_FN("{ lw_result s; s.p = x.p + 1; s.q = x.q; return s; }")));
    HOLDS(left, int, 4, 5);
    OK(lw_transform(ctx, p, lw_discard(2), LW_FN("x")));
}

TEST(structs_nest_and_convert_to_zips) {
    const double xs[] = {1, 2}, ys[] = {3, 4};
    point points[2];
    OK(lw_copy(ctx, LW_ZIP(ALL(xs), ALL(ys)), lw_host(LW_TYPE(point), points, 2)));
    HOLDS(points, float, 1, 3, 2, 4);
    segment lines[2];
    const point origin = {7, 8};
    const char *body = "{ segment s; s.ends[0] = origin; s.ends[1] = x; s.id = ~0UL - i; s.layer[5] = -2; s.width = "
                       "lw_f32_to_f16(1); return s; }";
    OK(lw_transform(ctx, lw_host(LW_TYPE(point), points, 2), lw_host(LW_TYPE(segment), lines, 2),
                    LW_FN(body, LW_TYPED(LW_TYPE(point), origin))));
    HOLDS(lines[1].ends, float, 7, 8, 2, 4);
    assert_true(lines[1].id == UINT64_MAX - 1 && lines[1].layer[5] == -2 && lines[1].width.bits == 0x3C00);
}

TEST(bad_structs_say_why) {
    lw_array array;
    REFUSED(lw_alloc(ctx, LW_TYPE(with_pointer), 1, &array), "pointers");
    REFUSED(lw_alloc(ctx, LW_TYPE(with_bits), 1, &array), "bit-fields");
    REFUSED(lw_alloc(ctx, lw_struct_type("s", "mystery m;", 4, 4), 1, &array), "at 'mystery m;'");
    REFUSED(lw_alloc(ctx, lw_struct_type("s", "char c; int n;", 5, 1), 1, &array), "packed");
    REFUSED(lw_alloc(ctx, lw_struct_type("s", "double d[600];", 4800, 8), 1, &array), "4096 bytes");
    REFUSED(lw_alloc(ctx, lw_struct_type("s", "int n[N];", 4, 4), 1, &array), "bound");
    REFUSED(lw_alloc(ctx, 12345, 1, &array), "no lw_type");
    const int small = 1;
    REFUSED(lw_fill(ctx, lw_discard(1), LW_TYPED(LW_TYPE(point), small)), "it has 4 bytes, but point has 8");
}

TEST(bad_views_are_refused_by_the_call) {
    int data[] = {1, 2, 3, 4};
    const int constants[] = {1, 2, 3, 4};
    const point points[4] = {{0}};
    const lw_array all = ALL(data), some = LW_HOST(constants, 3), unset = {0};
    REFUSED(lw_copy(ctx, lw_slice(all, 2, 3), all), "lw_copy: input: a slice of 3 items from 2 does not lie within 4");
    REFUSED(lw_copy(ctx, LW_MAP(LW_I32, lw_slice(all, UINT64_MAX, 2), LW_FN("x")), all), "a slice of 2 items from -1");
    REFUSED(lw_copy(ctx, some, all), "output has 4 items, but input has 3");
    REFUSED(lw_copy(ctx, LW_ZIP(all, some), all), "column some has 3 items, but all has 4");
    REFUSED(lw_copy(ctx, LW_ZIP(all, unset), all), "unset was never set");
    REFUSED(lw_copy(ctx, LW_ZIP(all, all), all), "does not convert");
    REFUSED(lw_copy(ctx, lw_host(LW_TYPE(point), points, 4), all), "does not convert");
    REFUSED(lw_copy(ctx, all, ALL(constants)), "output: it was made from a const pointer");
    REFUSED(lw_fill(ctx, lw_host(LW_TYPE(point), points, 4), LW_ITEM(1, 2)), "const pointer");
    REFUSED(lw_copy(ctx, all, lw_indices(4)), "cannot be written");
    REFUSED(lw_copy(ctx, all, LW_MAP(LW_I32, all, LW_FN("x"))), "cannot be written");
    REFUSED(lw_copy(ctx, lw_discard(4), all), "cannot be read");
    REFUSED(lw_copy(ctx, lw_shared(LW_I32, 4), all), "lw_launch alone");
    REFUSED(lw_copy(ctx, unset, all), "input: it was never set");
    REFUSED(lw_copy(ctx, lw_host(LW_I32, NULL, 4), all), "NULL");
    REFUSED(lw_copy(ctx, lw_host(LW_I32, (const char *)constants + 1, 2), lw_slice(all, 0, 2)), "not aligned");
    REFUSED(lw_fill(ctx, LW_HOST(data, (uint64_t)-3), LW_VALUE(0)), "negative");
    REFUSED(lw_fill(ctx, LW_HOST(data, (uint64_t)1 << 62), LW_VALUE(0)), "do not fit");
    REFUSED(lw_replace_if_stencil(ctx, all, some, LW_FN("x"), LW_VALUE(0)), "stencil has 3 items, but data has 4");
    REFUSED(lw_copy(NULL, all, all), "ctx is NULL");
    lw_array deep = all;
    for (int k = 0; k < 16; k++) deep = scaled(deep, k);
    REFUSED(lw_copy(ctx, deep, lw_discard(4)), "limit of 256 bytes");
    HOLDS(data, int, 1, 2, 3, 4);
    OK(lw_copy(ctx, lw_host(LW_I32, NULL, 0), lw_slice(all, 4, 0)));
}

TEST(only_an_exact_input_may_be_overwritten) {
    int32_t data[] = {1, 2, 3, 4};
    const lw_array all = ALL(data), front = lw_slice(all, 0, 2), middle = lw_slice(all, 1, 2),
                   back = lw_slice(all, 2, 2);
    REFUSED(lw_copy(ctx, front, middle), "output overlaps input");
    REFUSED(lw_copy(ctx, lw_host(LW_I16, data, 4), all), "output overlaps input");
    REFUSED(lw_copy(ctx, LW_ZIP(back, back), LW_ZIP(front, front)), "output overlaps itself");
    REFUSED(lw_transform(ctx, all, all, LW_FN("all[3 - i]", all)), "output overlaps all");
    REFUSED(lw_replace_if_stencil(ctx, front, middle, LW_FN("x"), LW_VALUE(0)), "data overlaps stencil");
    REFUSED(lw_replace(ctx, LW_ZIP(lw_permute(front, lw_indices(2)), back), LW_ITEM(1, 3), LW_ITEM(0, 0)), "in place");
    HOLDS(data, int32_t, 1, 2, 3, 4);
    OK(lw_transform(ctx, LW_ZIP(front, middle), lw_discard(2), LW_FN("x")));
    OK(lw_transform(ctx, LW_ZIP(front, back), back, LW_FN("x.front + x.back")));
    OK(lw_replace_if_stencil(ctx, all, all, LW_FN("x == 2"), LW_VALUE(0)));
    OK(lw_copy(ctx, all, lw_host(LW_F32, data, 4)));
    HOLDS(data, float, 1, 0, 4, 6);
}

SUITE(T(views_nest_and_keep_their_own_index), T(zips_match_by_position), T(structs_nest_and_convert_to_zips),
      T(bad_structs_say_why), T(bad_views_are_refused_by_the_call), T(only_an_exact_input_may_be_overwritten))
