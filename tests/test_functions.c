/* The text of functions: what it can say, what it captures, and how its mistakes are reported. */
#include "support.h"
#include <float.h>

LW_STRUCT(matrix, double at[4][4];);

TEST(maths_is_the_same_everywhere) {
    const struct {
        const char *code;
        double value;
    } cases[] = {
        {"sqrt(2.0f)", sqrtf(2)},
        {"sqrt(n)", 2},
        {"round(pow(2.0f, n)) + sizeof(pow(2.0f, n)) + sizeof(pow(2.0f, 1.0f))", 28},
        {"fmax(1.5f, 2.5)", 2.5},
        {"fmin(n, 2.5f)", 2.5},
        {"floor(n)", 4},
        {"fabs(-n)", 4},
        {"fma(n, 2.0, 1.0f)", 9},
        {"fmod(7, 2.5)", 2},
        {"hypot(3, n)", 5},
        {"atan2(0, n)", 0},
        {"copysign(n, -1.0f)", -4},
        {"exp(0) + log(1) + cos(0)", 2},
        {"ldexp(1.5f, n)", 24},
        {"scalbln(3, n) + scalblnf(1, n) + isinf(scalbln(1.0, (lw_i64)n << 32))", 65},
        {"remquo(9.0f, n, &quotient) + remquof(7, 2.5, &other)", 0.5},
        {"modf(n + 0.5f, &whole) + modff(2.25, &whole_float)", 0.75},
        {"isnan(nan(\"\")) + isnan(nanf(\"\"))", 2},
        {"lround(2.5)", 3},
        {"round(M_PI)", 3},
        {"abs(-2.5)", 2.5},
        {"abs(-5000000000L)", 5e9},
        {"1 / abs(-0.0)", INFINITY},
        {"min(n, 2.5)", 2.5},
        {"max(min(n, 9), max(1, 2))", 4},
        {"max(5U, -1)", 5},
        {"min(5U, -1)", -1},
        {"max(min(-n, (size_t)10), -9)", -4},
        {"min(UINT64_MAX, 4000000000U)", 4e9},
        {"isnormal(FLT_MIN) + 2 * isnormal(FLT_MIN / 2) + 4 * isunordered(NAN, 1.0f) + 8 * isgreater(2.0, 1.0)", 13},
        {"CHAR_BIT + UCHAR_MAX + (UINT64_C(1) << 40 >> 40) + (SIZE_MAX == ULLONG_MAX)", 265},
        {"isnan(min(NAN, 1)) + isnan(max(1, NAN))", 2},
        {"isinf(-INFINITY) + isfinite(1.0) + signbit(-0.0f)", 3},
        {"isnan(n) + isinf(n) + 2 * isfinite(n)", 2},
        {"(uint8_t)300 + (lw_i8)200", -12},
        {"INT_MAX + 1.0 + INT64_MAX % 2", 0x1p31 + 1},
        {"FLT_MAX", FLT_MAX},
        {"DBL_EPSILON", DBL_EPSILON},
        {"sizeof(unsigned long long) + sizeof(long int long) + (n * 0x9E3779B97F4A7C15ULL >> 60)", 23},
        {"sizeof \"long long 1LL\"", 14},
        {"sqrtf(n) + powf(2, n) + fabsf(-1) + lroundf(0.5f) + nearbyintf(2.5f) + ldexpf(1, n) + fmaf(n, n, 1)", 55},
        {"(n + 0x1p-12f) * (n - 0x1p-12f) - 16", 0},
        {"(n + 0x1p-30) * (n - 0x1p-30) - 16", 0},
        {"sqrt((uint8_t)n) + floor((bool)n) + max((int8_t)-1, (uint16_t)n)", 7},
        {"(n - 4.0f ? 1 : 2) + (n / 8.0 ? 10 : 20) + (!0.5f || (0.5 && n)) + '?'", 76},
        {"sizeof(size_t) + (bool)n + true", 10}};
    char code[4096] = "{ int quotient, other; double whole; float whole_float; return ";
    for (size_t k = 0; k < LENGTH(cases); k++)
        snprintf(code + strlen(code), sizeof code - strlen(code), "i == %zu ? (double)(%s) :\n%s", k, cases[k].code,
                 k + 1 < LENGTH(cases) ? "" : "0; }");
    double got[LENGTH(cases)];
    OK(lw_transform(ctx, lw_indices(LENGTH(cases)), ALL(got), LW_FN(code, LW_AS(n, 4))));
    unsigned wrong = 0;
    for (size_t k = 0; k < LENGTH(cases); k++) {
        if (got[k] != cases[k].value) print_error("%s is %.17g\n", cases[k].code, got[k]);
        wrong += got[k] != cases[k].value;
    }
    assert_int_equal(wrong, 0);
}

/* Some of the numbers are subnormal, and must not be flushed to zero. */
TEST(float_division_and_roots_round_correctly) {
    static float numbers[4096], quotients[LENGTH(numbers)], roots[LENGTH(numbers)];
    for (size_t k = 0; k < LENGTH(numbers); k++)
        numbers[k] = ldexpf((float)(1 + random_below(1 << 24)), k % 8 ? (int)random_below(60) - 40 : -149);
    OK(lw_transform(ctx, ALL(numbers), LW_ZIP(ALL(quotients), ALL(roots)), LW_FN("(lw_result){7 / x, sqrt(x)}")));
    for (size_t k = 0; k < LENGTH(numbers); k++)
        assert_true(quotients[k] == 7 / numbers[k] && roots[k] == sqrtf(numbers[k]));
}

TEST(bodies_loop_and_change_their_copies) {
    const int starts[] = {1, 6, 27};
    int steps[3];
    const char *collatz =
        "// steps to reach one\n{ lw_result n = 0; for (; x != 1; n++) x = x % 2 ? 3 * x + 1 : x / 2; return n; } // '";
    OK(lw_transform(ctx, ALL(starts), ALL(steps), LW_FN(collatz)));
    HOLDS(steps, int, 0, 8, 111);
}

/* Some compilers run such a loop for many items at once, though not every item gets to it. */
TEST(loops_of_one_length_run_only_where_they_are_reached) {
    const int table[] = {3, 1, 4, 1, 5, 9, 2}, rounds = LENGTH(table);
    sample data = scalar_sample(LW_I32, tiled_count(), 100);
    const lw_array array = publish(&data);
    const char *body = "{ if (x % 3 == 0) return x;\n"
                       "  for (int k = 0; k < rounds; k++) for (int j = 0; j < table[k]; j++) x = (x * 3 + k) % 1009;\n"
                       "  return x % 2 ? x : -x; }";
    OK(lw_transform(ctx, array, array, LW_FN(body, LW_AS(table, ALL(table)), rounds)));
    OK(lw_replace_if(ctx, array,
                     LW_FN("{ int n = 0; for (int k = 0; k < rounds; k++) n += x % 10 == table[k]; return n; }",
                           LW_AS(table, ALL(table)), rounds),
                     LW_VALUE(7)));
    for (size_t i = 0; i < data.count; i++) {
        int x = (int)number_of(&data, i);
        const bool is_skipped = x % 3 == 0;
        for (int k = 0; !is_skipped && k < rounds; k++)
            for (int j = 0; j < table[k]; j++) x = (x * 3 + k) % 1009;
        if (!is_skipped && x % 2 == 0) x = -x;
        set_number(&data, i, x > 0 && strchr("123459", '0' + x % 10) ? 7 : x);
    }
    CHECK(data);
}

TEST(captures_are_taken_when_the_macro_runs) {
    matrix m = {{{0}}};
    for (int k = 0; k < 16; k++) m.at[k / 4][k % 4] = k;
    const uint8_t table[] = {9, 8, 7, 6, 5};
    const lw_f16 half = {0x3800};
    const bool yes = true;
    int8_t small = -3;
    const lw_function f =
        LW_FN("m.at[x][1] + tail[x] * half + small * yes + pair._1", LW_TYPED(LW_TYPE(matrix), m),
              LW_AS(tail, lw_slice(ALL(table), 1, 4)), LW_AS(half, half), small, yes, LW_AS(pair, LW_ITEM(0, 100L)));
    small = 0;
    m.at[0][1] = small;
    double out[4];
    OK(lw_transform(ctx, lw_indices(4), ALL(out), f));
    HOLDS(out, double, 102, 105.5, 109, 112.5);
}

static lw_function affine(lw_value scale, lw_value offset) { return LW_FN("x * scale + offset", scale, offset); }

TEST(a_capture_is_named_by_its_own_variable) {
    int data[] = {2}, scale = 10, offset = 3;
    OK(lw_transform(ctx, ALL(data), ALL(data), affine(LW_VALUE(offset), LW_AS(scale, scale))));
    HOLDS(data, int, 16);
}

TEST(nan_and_infinity_have_the_same_bits_everywhere) {
    const char *body = "{ static const float table[] = {INFINITY, NAN};\n"
                       "  return i < 2 ? table[i] : i == 2 ? INFINITY : NAN; }";
    float got[4];
    OK(lw_transform(ctx, lw_indices(4), ALL(got), LW_FN(body)));
    HOLDS(got, uint32_t, 0x7F800000, 0x7FC00000, 0x7F800000, 0x7FC00000);
}

TEST(c_idioms_work_on_every_compiler) {
    const char *body =
        "{ static const float table[] = {1, INFINITY, NAN}; register int new = x; _Static_assert(1, \"\");\n"
        "  if (new) { return(lw_result){table[x], 2.5 * x}; }\n"
        "  return (lw_result) {.value = matrix.at[0][0], .twice = -1}; }";
    const matrix m = {{{7}}};
    float values[2];
    int doubled[2];
    OK(lw_transform(ctx, lw_indices(2), LW_ZIP(LW_AS(value, ALL(values)), LW_AS(twice, ALL(doubled))),
                    LW_FN(body, LW_AS(matrix, LW_TYPED(LW_TYPE(matrix), m)))));
    HOLDS(values, float, 7, INFINITY);
    HOLDS(doubled, int, -1, 2);
    OK(lw_transform(ctx, lw_host(LW_TYPE(matrix), &m, 1), lw_discard(1), LW_FN("x.at[0][0]")));
}

LW_STRUCT(gapped, int8_t low; int64_t middle; int8_t high, odd;);
LW_STRUCT(around_gaps, gapped inner; int16_t last;);

TEST(initialisers_pass_over_padding) {
    around_gaps item;
    OK(lw_transform(ctx, lw_indices(1), lw_host(LW_TYPE(around_gaps), &item, 1),
                    LW_FN("(around_gaps){1, 2, 3, 4, 5}")));
    assert_true(item.inner.low == 1 && item.inner.middle == 2 && item.inner.high == 3 && item.inner.odd == 4 &&
                item.last == 5);
}

TEST(results_round_to_16_bits_once) {
    const double beyond_midpoint[] = {1 + 0x1p-11 + 0x1p-30};
    lw_f16 narrow[1];
    OK(lw_transform(ctx, ALL(beyond_midpoint), ALL(narrow), LW_FN("x")));
    assert_int_equal(narrow[0].bits, 0x3C01);
}

TEST(memory_that_is_only_read_is_not_written) {
    static int data[3 << 20];
    char *literal = "ab";
    OK(lw_for_each(ctx, 2,
                   LW_FN("out[(1 << 21) + 1000 + i * 1000000] = text[i]", LW_AS(out, ALL(data)),
                         LW_AS(text, LW_HOST(literal, 2)))));
    assert_true(data[(1 << 21) + 1000] == 'a' && data[(1 << 21) + 1001000] == 'b');
}

TEST(bad_captures_are_refused) {
    int data[] = {1}, x = 1, b = 2, n = 3;
    const lw_array all = ALL(data);
    const matrix m = {{{0}}};
    REFUSED(lw_transform(ctx, all, all, LW_FN("x", x)), "function: the capture x would hide");
    REFUSED(lw_transform(ctx, all, all, LW_FN("b", b)), "the capture b would hide");
    REFUSED(lw_transform(ctx, all, all, LW_FN("n", n + 1)), "'n + 1' is no plain name; use LW_AS");
    REFUSED(lw_transform(ctx, all, all, LW_FN("n", n, n)), "n is captured twice");
    REFUSED(lw_transform(ctx, all, all, LW_FN("v[0]", LW_AS(v, lw_indices(1)))), "the capture v is a view");
    REFUSED(lw_transform(ctx, all, all,
                         LW_FN("0", n, LW_TYPED(LW_TYPE(matrix), m), LW_AS(k, LW_TYPED(LW_TYPE(matrix), m)))),
            "limit of 256 bytes");
    REFUSED(lw_transform(ctx, all, all, LW_FN(" ")), "no code");
    REFUSED(lw_transform(ctx, all, all, (lw_function){0}), "function: it was never set");
    static char long_code[70000];
    memset(long_code, '1', sizeof long_code - 1);
    REFUSED(lw_transform(ctx, all, all, LW_FN(long_code)), "limit of 65536 bytes");
    HOLDS(data, int, 1);
}

TEST(mistakes_are_reported_against_the_text) {
    const struct {
        const char *code, *where, *what;
    } cases[] = {{"x > treshold", "lw_replace_if: predicate, line 1", "treshold"},
                 {"{\n  int y = x;\n  return y + z;\n}", "predicate, line 3", "return y + z;"},
                 {"max(x, typo)", "predicate, line 1", "typo"},
                 {"undeclared(x)", "predicate, line 1", "undeclared"},
                 {"x >", "predicate, line 1", "x >"},
                 {"{ if (x) return 1; }", "predicate, line 1", "if (x)"},
                 {"{ other[0] = 1; return 0; }", "predicate, line 1", "other[0]"},
                 {"(x > 1", "predicate, line 1", "'(' is never closed"},
                 {"x) || (1", "predicate, line 1", "')' closes nothing"},
                 {"x /* 1", "predicate, line 1", "comment"},
                 {"lw_lane()", "predicate, line 1", "lw_lane()"},
                 {"lw_shuffle_up(x, 1, 2)", "predicate, line 1", "lw_shuffle_up"},
                 {"env", "predicate, line 1", "env"}};
    int data[] = {1, 2}, spare[1] = {0};
    for (size_t k = 0; k < LENGTH(cases); k++) {
        FAILS(lw_replace_if(ctx, ALL(data), LW_FN(cases[k].code, LW_AS(other, ALL(spare))), LW_VALUE(0)),
              LW_ERROR_COMPILE, cases[k].where);
        if (!strstr(lw_last_error(), cases[k].what) || strstr(lw_last_error(), "generated"))
            fail_msg("%s", lw_last_error());
    }
    FAILS(lw_copy(ctx, LW_MAP(LW_I32, lw_indices(0), LW_FN("y")), LW_HOST(data, 0)), LW_ERROR_COMPILE, "input, line 1");
    const int constants[] = {1};
    FAILS(lw_for_each(ctx, 1, LW_FN("c[0] = 2", LW_AS(c, ALL(constants)))), LW_ERROR_COMPILE, "function, line 1");
    HOLDS(data, int, 1, 2);
}

SUITE(T(maths_is_the_same_everywhere), T(float_division_and_roots_round_correctly),
      T(bodies_loop_and_change_their_copies), T(loops_of_one_length_run_only_where_they_are_reached),
      T(captures_are_taken_when_the_macro_runs), T(a_capture_is_named_by_its_own_variable),
      T(nan_and_infinity_have_the_same_bits_everywhere), T(c_idioms_work_on_every_compiler),
      T(initialisers_pass_over_padding), T(results_round_to_16_bits_once), T(memory_that_is_only_read_is_not_written),
      T(bad_captures_are_refused), T(mistakes_are_reported_against_the_text))
