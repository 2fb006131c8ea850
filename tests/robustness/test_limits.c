/* Each limit of docs/arrays.md, from both sides. What is past one is refused before anything is compiled. */
#include "support.h"

enum { COUNT = 3 };
static int32_t data[COUNT], results[COUNT];

static void expect_results(lw_array view, int32_t first) {
    for (int k = 0; k < COUNT; k++) data[k] = k;
    OK(lw_copy(ctx, view, ALL(results)));
    HOLDS(results, int32_t, first, first + 1, first + 2);
}

#define PAST(view, text) REFUSED(lw_copy(ctx, view, lw_discard(COUNT)), text)

typedef struct {
    lw_value values[66];
    char names[66][16];
} list;

static const lw_value *repeated(list *room, lw_value value, int count) {
    for (int k = 0; k < count; k++) {
        snprintf(room->names[k], sizeof room->names[k], "c%d", k);
        room->values[k] = lw_named(room->names[k], value);
    }
    room->values[count] = (lw_value){0};
    return room->values;
}

static char *filled(char filler, size_t length, const char *start) {
    char *text = calloc(length + 1, 1);
    assert_non_null(text);
    memset(text, filler, length);
    for (size_t k = 0; start[k]; k++) text[k] = start[k];
    return text;
}

TEST(captures) {
    list room;
    OK(lw_transform(ctx, lw_indices(COUNT), ALL(results),
                    lw_make_function("x + c0 + c31", repeated(&room, LW_VALUE(4), 32))));
    HOLDS(results, int32_t, 8, 9, 10);
    REFUSED(lw_for_each(ctx, 1, lw_make_function("0", repeated(&room, LW_VALUE(4), 33))), "limit of 256 bytes");
    const lw_value array = LW_VALUE(ALL(results));
    OK(lw_transform(ctx, lw_indices(COUNT), ALL(data), lw_make_function("c0[x] + c9[x]", repeated(&room, array, 10))));
    HOLDS(data, int32_t, 16, 18, 20);
    REFUSED(lw_for_each(ctx, 1, lw_make_function("0", repeated(&room, array, 11))), "limit of 256 bytes");
}

static lw_array maps(int depth) { return depth ? LW_MAP(LW_I32, maps(depth - 1), LW_FN("x + 1")) : ALL(data); }
static lw_array lookups(int depth) { return depth ? lw_permute(ALL(data), lookups(depth - 1)) : ALL(data); }

TEST(depth_of_views) {
    expect_results(maps(30), 30);
    PAST(maps(31), "limit of 256 bytes");
    PAST(maps(1000), "limit of 256 bytes");
    expect_results(lookups(10), 0);
    PAST(lookups(11), "limit of 256 bytes");
}

static lw_array nested(lw_array view, int depth) { return depth ? LW_ZIP(LW_AS(in, nested(view, depth - 1))) : view; }

TEST(columns_and_parts_of_views) {
    list room;
    expect_results(LW_MAP(LW_I32, lw_zip(repeated(&room, LW_VALUE(lw_indices(COUNT)), 31)), LW_FN("x.c30")), 0);
    OK(lw_copy(ctx, lw_zip(repeated(&room, LW_VALUE(lw_indices(COUNT)), 32)), lw_discard(COUNT)));
    const lw_array nowhere = lw_discard(COUNT);
    PAST(lw_zip(repeated(&room, LW_VALUE(nowhere), 33)), "limit of 32 columns");

    const lw_array of_42_parts = nested(lw_zip(repeated(&room, LW_VALUE(nested(lw_indices(COUNT), 3)), 10)), 1);
    OK(lw_copy(ctx, nested(LW_ZIP(of_42_parts, of_42_parts, of_42_parts), 1), nowhere));
    PAST(nested(LW_ZIP(of_42_parts, of_42_parts, of_42_parts), 2), "128 parts");
}

TEST(nesting_of_items) {
    OK(lw_copy(ctx, nested(lw_indices(COUNT), 32), nested(ALL(results), 32)));
    HOLDS(results, int32_t, 0, 1, 2);
    PAST(nested(lw_indices(COUNT), 33), "at most 32 deep");
    lw_value item = LW_VALUE(1);
    for (int k = 0; k < 100000; k++) item = LW_ITEM(item);
    PAST(lw_constant(item, COUNT), "at most 32 deep");
}

static lw_type bytes(size_t size) {
    char fields[32];
    snprintf(fields, sizeof fields, "lw_u8 at[%zu];", size);
    return lw_struct_type("bytes", fields, size, 1);
}

TEST(size_of_items_and_values) {
    static _Alignas(8) uint8_t items[2][4096] = {{[255] = 5, [4088] = 7}};
    /* A GPU's compiler takes about a minute over 4,096 elements. */
    const lw_type words = lw_struct_type("words", "lw_u64 at[512];", 4096, 8);
    OK(lw_transform(ctx, lw_host(words, items[0], 1), lw_host(words, items[1], 1),
                    LW_FN("{ x.at[511]++; return x; }")));
    assert_true(items[1][255] == 5 && items[1][4088] == 8);
    PAST(lw_host(bytes(4097), items, 1), "at most 4096 bytes");
    PAST(LW_ZIP(lw_host(bytes(4096), items, 1), lw_indices(1)), "at most 4096 bytes");

    OK(lw_fill(ctx, lw_host(bytes(256), items[1], 2), lw_value_of(bytes(256), items[0], 256)));
    assert_int_equal(items[1][511], 5);
    REFUSED(lw_fill(ctx, lw_host(bytes(257), items[1], 2), lw_value_of(bytes(257), items[0], 257)),
            "limit of 256 bytes");
}

static lw_type with_fields(int count) {
    char fields[1024] = "";
    for (int k = 0; k < count; k++) snprintf(fields + strlen(fields), 32, "lw_u8 f%d;", k);
    return lw_struct_type("wide", fields, (size_t)count, 1);
}

TEST(fields_and_text_of_structs) {
    uint8_t items[COUNT][64] = {{[63] = 4}, {[63] = 5}, {[63] = 6}};
    expect_results(LW_MAP(LW_I32, lw_host(with_fields(64), items, COUNT), LW_FN("x.f63")), 4);
    PAST(lw_host(with_fields(65), items, 1), "at most 64 fields");
    char *text = filled(' ', 16385, " int only;");
    assert_int_equal(lw_size_of(lw_struct_type("spacious", text + 1, 4, 4)), 4);
    PAST(lw_host(lw_struct_type("spacious", text, 4, 4), data, 1), "16384 bytes at most");
    free(text);
}

TEST(length_of_code) {
    char *code = filled(' ', 65537, " x + 2"),
         *source = filled(' ', (4 << 20) + 1, " LW_KERNEL void k(LW_GLOBAL int *p) { *p = 9; }");
    expect_results(LW_MAP(LW_I32, ALL(data), LW_FN(code + 1)), 2);
    PAST(LW_MAP(LW_I32, ALL(data), LW_FN(code)), "limit of 65536 bytes");
    const lw_dim3 one = {.x = 1};
    OK(lw_launch(ctx, source + 1, "k", one, one, LW_ARGS(ALL(results))));
    assert_int_equal(results[0], 9);
    REFUSED(lw_launch(ctx, source, "k", one, one, LW_ARGS(ALL(results))), "limit of 4194304 bytes");
    free(code);
    free(source);
}

static lw_array in_brackets(size_t depth) {
    char *code = filled(')', 2 * depth + 1, "");
    memset(code, '(', depth);
    code[depth] = 'x';
    const lw_array view = LW_MAP(LW_I32, ALL(data), LW_FN(code));
    free(code);
    return view;
}

TEST(depth_of_brackets) {
    expect_results(in_brackets(128), 0);
    FAILS(lw_copy(ctx, in_brackets(129), ALL(results)), LW_ERROR_COMPILE, "limit of 128 brackets");
}

TEST(length_of_names) {
    char *name = filled('n', 64, ""), code[128];
    snprintf(code, sizeof code, "x + %s", name + 1);
    expect_results(LW_MAP(LW_I32, ALL(data),
                          lw_make_function(code, (lw_value[]){lw_named(name + 1, LW_VALUE(6)), {.name = NULL}})),
                   6);
    PAST(LW_MAP(LW_I32, ALL(data), lw_make_function("x", (lw_value[]){lw_named(name, LW_VALUE(6)), {.name = NULL}})),
         "at most 63 characters");
    PAST(lw_zip((lw_value[]){lw_named(name, LW_VALUE(ALL(data))), {.name = NULL}}), "at most 63 characters");
    PAST(lw_host(lw_struct_type(name, "int only;", 4, 4), data, 1), "at most 63 characters");
    snprintf(code, sizeof code, "int %s;", name);
    PAST(lw_host(lw_struct_type("named", code, 4, 4), data, 1), "at most 63 characters");
    snprintf(code, sizeof code, "int %s;", name + 1);
    const lw_array structs = lw_host(lw_struct_type(name + 1, code, 4, 4), data, COUNT);
    snprintf(code, sizeof code, "x.%s", name + 1);
    expect_results(LW_MAP(LW_I32, structs, LW_FN(code)), 0);
    free(name);
}

TEST(arguments_of_a_kernel) {
    list room;
    char source[1024] = "LW_KERNEL void k(LW_GLOBAL int *p";
    for (int k = 1; k < 32; k++) snprintf(source + strlen(source), 32, ", int c%d", k);
    snprintf(source + strlen(source), 32, ") { *p = c1 + c31; }");
    const lw_dim3 one = {.x = 1};
    repeated(&room, LW_VALUE(4), 32);
    room.values[0] = LW_VALUE(ALL(results));
    OK(lw_launch(ctx, source, "k", one, one, room.values));
    assert_int_equal(results[0], 8);
    REFUSED(lw_launch(ctx, source, "k", one, one, repeated(&room, LW_VALUE(4), 33)), "more than 32 arguments");
    const uint8_t large[256] = {0};
    REFUSED(lw_launch(ctx, source, "k", one, one, repeated(&room, lw_value_of(bytes(256), large, 256), 16)),
            "limit of 4000 bytes");
}

TEST(items_in_an_array) {
    OK(lw_copy(ctx, lw_slice(LW_MAP(LW_I32, lw_indices(INT64_MAX), LW_FN("x & 7")), INT64_MAX - COUNT, COUNT),
               ALL(results)));
    HOLDS(results, int32_t, 4, 5, 6);
    PAST(lw_indices((uint64_t)INT64_MAX + 1), "its count is negative");
}

SUITE(T(captures), T(depth_of_views), T(columns_and_parts_of_views), T(nesting_of_items), T(size_of_items_and_values),
      T(fields_and_text_of_structs), T(length_of_code), T(depth_of_brackets), T(length_of_names),
      T(arguments_of_a_kernel), T(items_in_an_array))
