/* Gather, scatter and permuted views, with stencils, repeated indices and bad ones. */
#include "support.h"
#include <sys/mman.h>

LW_STRUCT(triple, int32_t first, second, third;);

static sample permutation(lw_type type, size_t count) {
    sample indices = scalar_sample(type, count, 1);
    for (size_t k = 0; k < count; k++) {
        const size_t other = random_below(k + 1);
        set_number(&indices, k, number_of(&indices, other));
        set_number(&indices, other, (long double)k);
    }
    return indices;
}

static void check_move(bool gathers, bool has_stencil, const lw_type *types) {
    const size_t count = random_count();
    sample source = scalar_sample(types[0], count, 100), indices = permutation(types[1], count);
    sample output = scalar_sample(types[2], count, 100),
           stencil = scalar_sample(LW_U8, count, random_below(2) ? 2 : 200);
    for (size_t i = 0; has_stencil && i < count; i++)
        if (number_of(&stencil, i) == 0) set_number(&indices, i, -1);
    publish(&stencil);
    const lw_array marks = has_stencil ? stencil.array : (lw_array){0};
    if (gathers)
        OK(lw_gather(ctx, publish(&source), publish(&indices), publish(&output),
                     &(lw_gather_options){.stencil = marks}));
    else
        OK(lw_scatter(ctx, publish(&source), publish(&indices), publish(&output),
                      &(lw_scatter_options){.stencil = marks}));
    for (size_t i = 0; i < count; i++) {
        if (has_stencil && number_of(&stencil, i) == 0) continue;
        const size_t index = (size_t)number_of(&indices, i);
        set_number(&output, gathers ? i : index, number_of(&source, gathers ? index : i));
    }
    CHECK(source);
    CHECK(indices);
    CHECK(output);
    CHECK(stencil);
}

TEST(random_permutations) {
    const lw_type types[][3] = {{LW_F32, LW_I32, LW_F32}, {LW_U8, LW_U32, LW_U8}, {LW_I16, LW_I64, LW_F64}};
    for (int round = 0; round < 72; round++) check_move(round % 2, round / 2 % 2, types[round / 4 % 3]);
}

/* A CPU reads these indices ahead of their turn. They fill their allocation, so that reading too far is seen. */
TEST(indices_into_a_large_array) {
    enum { ITEMS = 1 << 23, STRIDE = 1000003 };
    lw_array wide, narrow;
    OK(lw_alloc(ctx, LW_I64, ITEMS, &wide));
    OK(lw_alloc(ctx, LW_I32, ITEMS, &narrow));
    const lw_array columns = LW_ZIP(wide, narrow);
    for (int round = 0; round < 8; round++) {
        const size_t count = round % 2 ? tiled_count() : 384 + random_below(3);
        int32_t *places = malloc(count * sizeof *places), *got = calloc(2 * count, sizeof *got);
        for (size_t i = 0; i < count; i++) places[i] = (int32_t)((i + (size_t)round) * STRIDE % ITEMS);
        const lw_array indices = LW_HOST(places, count), numbers = lw_indices(count);
        const lw_array output = LW_ZIP(LW_HOST(got, count), LW_HOST(got + count, count));
        OK(lw_scatter(ctx, LW_ZIP(numbers, indices), indices, columns, NULL));
        OK(lw_gather(ctx, columns, indices, output, NULL));
        for (size_t i = 0; i < count; i++) assert_true(got[i] == (int32_t)i && got[count + i] == places[i]);
        places[count - 1] = INT32_MIN;
        FAILS(lw_gather(ctx, columns, indices, output, NULL), LW_ERROR_FAULT, "index -2147483648");
        free(places);
        free(got);
    }
    OK(lw_free(ctx, wide));
    OK(lw_free(ctx, narrow));
}

/* The simulator is too slow for 2^32 items, but reaches as far in memory that is mostly never touched. */
TEST(indices_and_slices_reach_past_32_bits) {
    if (!runs_on_fibers()) skip();
    const int64_t far = ((int64_t)1 << 32) + 5, count = far + 2, places[] = {far, 5, far / 2};
    const int16_t numbers[] = {1, 2, 3};
    const size_t size = count * sizeof *numbers;
    int16_t *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0),
            got[3];
    assert_true(memory != MAP_FAILED);
    const lw_array all = lw_wrap(LW_I16, memory, count);
    OK(lw_scatter(ctx, ALL(numbers), ALL(places), all, NULL));
    assert_true(memory[far] == 1 && memory[5] == 2 && memory[far / 2] == 3);
    OK(lw_gather(ctx, all, ALL(places), ALL(got), NULL));
    HOLDS(got, int16_t, 1, 2, 3);
    OK(lw_copy(ctx, lw_slice(all, far - 1, 3), ALL(got)));
    HOLDS(got, int16_t, 0, 1, 0);
    munmap(memory, size);
}

TEST(predicates_see_the_stencil) {
    const int source[] = {10, 20, 30}, indices[] = {2, 99, 0};
    const float marks[] = {1, 0.25F, 2};
    int output[] = {0, 0, 0};
    OK(lw_gather(ctx, ALL(source), ALL(indices), ALL(output), &(lw_gather_options){ALL(marks), LW_FN("x > 0.5")}));
    HOLDS(output, int, 30, 0, 10);
    REFUSED(lw_gather(ctx, ALL(source), ALL(indices), ALL(output), &(lw_gather_options){.predicate = LW_FN("x")}),
            "needs a stencil");
    REFUSED(lw_gather(ctx, ALL(source), ALL(marks), ALL(output), NULL), "lw_gather: indices: indices must be integers");
    REFUSED(lw_gather(ctx, ALL(source), ALL(indices), ALL(output), &(lw_gather_options){.stencil = LW_ZIP(ALL(marks))}),
            "stencil: structs");
    FAILS(lw_gather(ctx, ALL(source), LW_MAP(LW_I32, ALL(indices), LW_FN("y")), ALL(output), NULL), LW_ERROR_COMPILE,
          "indices, line 1");
    OK(lw_gather(ctx, lw_host(LW_I32, NULL, 0), ALL(indices), ALL(output),
                 &(lw_gather_options){ALL(marks), LW_FN("x > 9")}));
    HOLDS(output, int, 30, 0, 10);
    FAILS(lw_gather(ctx, lw_host(LW_I32, NULL, 0), ALL(indices), ALL(output), NULL), LW_ERROR_FAULT, "out of range");
    REFUSED(lw_scatter(ctx, ALL(source), ALL(output), ALL(output), NULL), "output overlaps indices");
    REFUSED(lw_scatter(ctx, LW_HOST(source, 2), ALL(indices), ALL(output), NULL),
            "source has 2 items, but indices has 3");
    REFUSED(lw_gather(ctx, ALL(output), ALL(indices), ALL(output), NULL), "output overlaps source");
}

TEST(a_gather_may_overwrite_its_indices) {
    sample source = scalar_sample(LW_I32, tiled_count(), 1000), indices = permutation(LW_I32, source.count);
    OK(lw_gather(ctx, publish(&source), publish(&indices), indices.array, NULL));
    for (size_t i = 0; i < indices.count; i++)
        set_number(&indices, i, number_of(&source, (size_t)number_of(&indices, i)));
    CHECK(source);
    CHECK(indices);
}

TEST(repeated_indices_leave_one_whole_item) {
    enum { TARGETS = 7 };
    const uint64_t count = runs_on("sim") ? 5000 : 3000000;
    const lw_array indices = LW_MAP(LW_I32, lw_indices(count), LW_FN("x % 7"));
    const lw_array items =
        LW_MAP(LW_TYPE(triple), lw_indices(count), LW_FN("{ triple t; t.first = t.second = t.third = x; return t; }"));
    for (int round = 0; round < 10; round++) {
        triple structs[TARGETS];
        int32_t columns[3][TARGETS];
        OK(lw_scatter(ctx, items, indices, lw_host(LW_TYPE(triple), structs, TARGETS), NULL));
        OK(lw_scatter(ctx, items, indices, LW_ZIP(ALL(columns[0]), ALL(columns[1]), ALL(columns[2])), NULL));
        for (int k = 0; k < TARGETS; k++) {
            assert_true(structs[k].first % TARGETS == k && structs[k].first == structs[k].second &&
                        structs[k].first == structs[k].third);
            assert_true(columns[0][k] % TARGETS == k && columns[0][k] == columns[1][k] &&
                        columns[0][k] == columns[2][k]);
        }
    }
}

TEST(structs_scatter_with_or_without_the_promise) {
    const triple items[] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
    const uint8_t indices[] = {3, 0, 1}, marks[] = {1, 1, 0};
    for (int is_promised = 0; is_promised < 2; is_promised++) {
        triple out[4] = {{0}};
        OK(lw_scatter(ctx, lw_host(LW_TYPE(triple), items, 3), ALL(indices), lw_host(LW_TYPE(triple), out, 4),
                      &(lw_scatter_options){.stencil = ALL(marks), .indices_are_unique = is_promised}));
        HOLDS(out, int32_t, 4, 5, 6, 0, 0, 0, 0, 0, 0, 1, 2, 3);
    }
}

TEST(each_permuted_column_gets_whole_items) {
    const triple items[] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
    const int same[] = {1, 1, 1}, reversed[] = {2, 1, 0}, numbers[] = {10, 20, 30};
    triple structs[2] = {{0}};
    int moved[3], plain[3];
    const lw_array input = LW_ZIP(lw_host(LW_TYPE(triple), items, 3), ALL(numbers), ALL(numbers));
    const lw_array output = LW_ZIP(lw_permute(lw_host(LW_TYPE(triple), structs, 2), ALL(same)),
                                   lw_permute(ALL(moved), ALL(reversed)), ALL(plain));
    OK(lw_replace_copy_if(ctx, input, output, LW_FN("x._1 == 20"), LW_ITEM(LW_ITEM(4, 5, 6), 0, -1)));
    assert_true(structs[1].first % 3 == 1 && structs[1].second == structs[1].first + 1 &&
                structs[1].third == structs[1].first + 2);
    HOLDS(moved, int, 30, 0, 10);
    HOLDS(plain, int, 10, -1, 30);
}

TEST(a_permuted_view_changes_each_item_once) {
    int data[] = {10, 20, 30, 40};
    const int order[] = {3, 1, 0}, repeats[] = {0, 1, 0, 0, 1, 1};
    const lw_array view = lw_permute(lw_permute(ALL(data), ALL(order)), ALL(repeats));
    OK(lw_transform(ctx, view, view, LW_FN("x + 1")));
    HOLDS(data, int, 10, 21, 30, 41);
    OK(lw_replace_if(ctx, view, LW_FN("x > 30"), LW_VALUE(0)));
    HOLDS(data, int, 10, 21, 30, 0);
}

TEST(bad_indices_are_reported_and_touch_nothing_else) {
    const size_t count = tiled_count();
    const int64_t bad[] = {-1, (int64_t)count, INT64_MIN, (int64_t)1 << 32};
    for (size_t k = 0; k < 2 * LENGTH(bad); k++) {
        const int64_t index = bad[k / 2];
        sample source = scalar_sample(LW_I16, count, 1), output = scalar_sample(LW_I16, count, 1),
               indices = permutation(LW_I64, count);
        set_number(&indices, random_below(count), (long double)index);
        const lw_array from = publish(&source), to = publish(&output), by = publish(&indices);
        const lw_status status = k % 2 ? lw_gather(ctx, from, by, to, NULL) : lw_scatter(ctx, from, by, to, NULL);
        char text[80];
        const char *call = k % 2 ? "lw_gather" : "lw_scatter";
        if (status == LW_OK)
            snprintf(text, sizeof text, "lw_wait: index %ld was out of range in %s", index, call);
        else
            snprintf(text, sizeof text, "%s: index %ld was out of range", call, index);
        FAILS(status == LW_OK ? lw_wait(ctx) : status, LW_ERROR_FAULT, text);
        CHECK(source);
        CHECK(output);
        CHECK(indices);
    }
}

TEST(the_first_fault_waits_for_close) {
    lw_context *own;
    lw_array data;
    OK(lw_open(NULL, &own));
    OK(lw_alloc(own, LW_I64, 4, &data));
    OK(lw_gather(own, lw_indices(2), lw_constant(LW_VALUE(2), 4), data, NULL));
    OK(lw_scatter(own, lw_indices(5), lw_indices(5), data, NULL));
    FAILS(lw_close(own), LW_ERROR_FAULT, "lw_close: index 2 was out of range in lw_gather");
}

SUITE(T(random_permutations), T(indices_into_a_large_array), T(indices_and_slices_reach_past_32_bits),
      T(predicates_see_the_stencil), T(a_gather_may_overwrite_its_indices), T(repeated_indices_leave_one_whole_item),
      T(structs_scatter_with_or_without_the_promise), T(each_permuted_column_gets_whole_items),
      T(a_permuted_view_changes_each_item_once), T(bad_indices_are_reported_and_touch_nothing_else),
      T(the_first_fault_waits_for_close))
