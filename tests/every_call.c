/* every_call COUNT [dry] makes each algorithm's call, on each kind of operand, and prints a digest after each. */
#include "../examples/check.h"
#include <inttypes.h>

LW_STRUCT(point, float at[2][2]; int8_t tag;);
LW_STRUCT(edge, point ends[2]; lw_f16 weight;);

static lw_context *ctx;
static int32_t *results;
static uint64_t count;

static void digest(lw_status status) {
    check(status);
    uint64_t sum = 0;
    for (uint64_t k = 0; k < 2 * count; k++) sum = 31 * sum + (uint32_t)results[k];
    printf("%" PRIx64 "\n", sum);
}

static void replace_and_compute(lw_array in, lw_array out, lw_function is_small) {
    const lw_value zero = LW_VALUE(0), one = LW_VALUE(1);
    const edge step = {.ends[1].at[1][0] = 2};
    digest(lw_replace_copy(ctx, in, out, one, zero));
    digest(lw_replace(ctx, out, zero, one));
    digest(lw_replace_if(ctx, out, is_small, zero));
    digest(lw_replace_if_stencil(ctx, out, lw_indices(count), is_small, one));
    digest(lw_replace_copy_if(ctx, in, out, is_small, one));
    digest(lw_replace_copy_if_stencil(ctx, in, lw_constant(one, count), out, is_small, zero));
    digest(lw_fill(ctx, out, one));
    digest(lw_sequence(ctx, out, one, LW_VALUE(2.0)));
    digest(lw_copy(ctx, LW_ZIP(in, lw_constant(LW_ITEM(zero, one), count)), LW_ZIP(out, lw_discard(count))));
    digest(
        lw_transform(ctx, in, out, LW_FN("x * step.ends[1].at[1][0] /* \"é%41\" */", LW_TYPED(LW_TYPE(edge), step))));
    digest(lw_for_each(ctx, count, LW_FN("{\n out[i] -= in[i];\n}", in, out)));
    const lw_array backwards = LW_MAP(LW_U32, lw_indices(count), LW_FN("count - 1 - x", count));
    digest(lw_gather(ctx, in, backwards, out, &(lw_gather_options){.stencil = in, .predicate = is_small}));
    digest(lw_scatter(ctx, in, backwards, out, &(lw_scatter_options){.indices_are_unique = true}));
    digest(lw_launch(ctx, "LW_KERNEL void k(LW_GLOBAL int *p, int n, LW_LOCAL int *s) { *s = n; *p = *s; }", "k",
                     (lw_dim3){.x = 1}, (lw_dim3){.y = 1}, LW_ARGS(out, 7, lw_shared(LW_I32, 4))));
}

static void sweep(lw_array in, lw_array out, lw_array side, lw_function is_small) {
    const lw_array first = lw_slice(out, 0, 1), tally = lw_slice(side, 0, 1), offsets = lw_indices(3);
    digest(lw_reduce(ctx, in, first, LW_BIT_XOR, &(lw_reduce_options){.init = LW_VALUE(5), .accumulator = LW_I64}));
    digest(lw_count_if(ctx, in, first, is_small));
    digest(lw_any_of(ctx, in, first, (lw_function){0}));
    digest(lw_all_of(ctx, in, first, is_small));
    digest(lw_find_if(ctx, in, first, is_small));
    digest(lw_argmin(ctx, in, lw_slice(out, 0, 2), &(lw_extreme_options){.segments = offsets}));
    digest(lw_argmax(ctx, in, lw_slice(out, 0, count / 4), &(lw_extreme_options){.row_length = 4}));
    digest(lw_inclusive_scan(ctx, in, out, LW_MAX, &(lw_scan_options){.keys = in, .equal = LW_FN("a / 9 == b / 9")}));
    digest(lw_exclusive_scan(ctx, in, out, LW_SUM, &(lw_scan_options){.reverse = true}));
    digest(lw_adjacent_difference(ctx, out, out, LW_DIFFERENCE, NULL));
    digest(lw_select(ctx, in, out, lw_discard(1), is_small, &(lw_select_options){.rest = side}));
    digest(lw_partition(ctx, lw_indices(count), out, tally, is_small, &(lw_partition_options){.stencil = in}));
    digest(lw_unique(ctx, lw_indices(count), out, tally, &(lw_unique_options){.keys = in}));
    digest(lw_run_length_encode(ctx, in, out, side, lw_discard(1), NULL));
    digest(lw_reduce_by_key(ctx, in, in, lw_discard(count), out, tally, LW_PRODUCT, NULL));
}

static void order(lw_array in, lw_array out, lw_array side) {
    const lw_array all = lw_indices(count), few = lw_slice(out, 0, 3);
    digest(lw_sort(ctx, in, out, &(lw_sort_options){.values = all, .values_out = side, .descending = true}));
    digest(lw_is_sorted(ctx, out, lw_slice(side, 0, 1), &(lw_order_options){.less = LW_FN("a > b")}));
    digest(lw_merge(ctx, all, all, LW_HOST(results, 2 * count), NULL));
    digest(lw_top_k(ctx, lw_permute(in, all), few, &(lw_top_k_options){.smallest = true}));
    digest(lw_lower_bound(ctx, all, in, out, NULL));
    digest(lw_upper_bound(ctx, all, in, out, NULL));
    digest(lw_histogram(ctx, in, few, &(lw_histogram_options){.lower = LW_VALUE(0.5), .upper = LW_VALUE(30)}));
    digest(lw_bincount(ctx, LW_MAP(LW_U8, in, LW_FN("x % 3")), few, &(lw_bincount_options){.weights = in}));
}

int main(int argc, char **argv) {
    count = argc >= 2 ? strtoull(argv[1], NULL, 10) : 0;
    results = calloc(3 * count + 1, sizeof *results);
    if (!results || !count || count % 4) return 2;
    for (uint64_t k = 0; k < count; k++) results[2 * count + k] = (int32_t)(k * k % 97);
    const int limit = 20;
    const lw_function is_small = LW_FN("x < limit", limit);
    const lw_array in = LW_HOST((const int32_t *)results + 2 * count, count);
    const lw_array out = LW_HOST(results, count), side = LW_HOST(results + count, count);
    check(lw_open(NULL, &ctx));
    check(lw_set_dry_run(ctx, argc > 2));
    replace_and_compute(in, out, is_small);
    sweep(in, out, side, is_small);
    order(in, out, side);
    free(results);
    return lw_close(ctx);
}
