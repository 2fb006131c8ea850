/* Reductions, scans, selections and histograms over ranks. */
#include "ranks.h"

LW_STRUCT(matrix, uint64_t p, q, r, s;);

#define MATRIX_PRODUCT                                                                                             \
    LW_FN("{ lw_result c; c.p = a.p * b.p + a.q * b.r; c.q = a.p * b.q + a.q * b.s; c.r = a.r * b.p + a.s * b.r; " \
          "c.s = a.r * b.q + a.s * b.s; return c; }")
#define LAST_NOT_ZERO LW_FN("b ? b : a")

/* Their determinants are 1, so no product is zero. */
static lw_array matrices(uint64_t count) {
    const lw_array all = on_host(LW_TYPE(matrix), count);
    for (uint64_t k = 0; k < count; k++) {
        const uint64_t q = random_below(100), r = random_below(100);
        ((matrix *)lw_data(all))[k] = (matrix){1, q, r, 1 + q * r};
    }
    return all;
}

/* Runs of numbers below `limit`, about this long. */
static lw_array numbers(lw_type type, uint64_t count, uint64_t limit, uint64_t run) {
    const lw_array all = on_host(type, count);
    char *items = lw_data(all);
    const size_t size = lw_size_of(type);
    for (uint64_t k = 0; k < count; k++) {
        if (k && random_below(run))
            memcpy(items + k * size, items + (k - 1) * size, size);
        else
            store_number(type, items + k * size, (long double)random_below(limit));
    }
    return all;
}

static void reduce(lw_array all, const layout *parts, lw_type type, lw_function function, lw_reduce_options options) {
    const lw_array wanted = on_host(type, 1), got = placed(wanted);
    const lw_status status = lw_reduce(ctx, all, wanted, function, &options);
    const lw_array input = placed(own_part(all, parts));
    if (status != LW_OK) {
        assert_int_equal(lw_count(all), 0);
        REFUSED(lw_mpi_reduce(group, input, got, function, &options), "no identity");
        return;
    }
    OK(lw_mpi_reduce(group, input, got, function, &options));
    SAME(got, wanted);
}

static void reductions(uint64_t total, const layout *parts, unsigned number) {
    const matrix first = {2, 1, 1, 1};
    const lw_reduce_options none = {0}, init = {.init = LW_TYPED(LW_TYPE(matrix), first)};
    reduce(matrices(total), parts, LW_TYPE(matrix), MATRIX_PRODUCT, number % 3 == 1 ? init : none);
    reduce(numbers(LW_U8, total, 256, 1), parts, LW_U32, LW_SUM, (lw_reduce_options){.init = LW_VALUE(5)});
    reduce(numbers(LW_U32, total, 3, 9), parts, LW_U32, LAST_NOT_ZERO, none);
    /* Neither result can be had from totals of the output's type. */
    reduce(numbers(LW_U32, total, 1000, 1), parts, LW_U8, LW_MIN, none);
    reduce(numbers(LW_BF16, total, 8, 1), parts, LW_BF16, LW_SUM, none);
}

TEST(reductions_keep_order_and_accumulators) { for_each_layout(reductions); }

static void expect_same_sums(lw_group *on) {
    const lw_array items = LW_MAP(LW_F32, lw_indices(9999 * (uint64_t)rank + 1), LW_FN("1.0f / (x + 1 + rank)", rank));
    float sums[MOST_RANKS], sum, first = 0;
    double wanted = 0;
    for (int k = 0; k < ranks; k++)
        for (int x = 0; x <= 9999 * k; x++) wanted += 1.0 / (x + 1 + k);
    for (int run = 0; run < 3; run++) {
        OK(lw_mpi_reduce(on, items, LW_HOST(&sum, 1), LW_SUM, NULL));
        MPI_Allgather(&sum, 1, MPI_FLOAT, sums, 1, MPI_FLOAT, MPI_COMM_WORLD);
        if (!run) first = sum;
        for (int k = 0; k < ranks; k++) assert_true(sums[k] == first && fabs(first / wanted - 1) < 1e-4);
    }
}

TEST(sums_of_floats_have_the_same_bits_on_each_rank_and_run) {
    lw_group *mixed;
    expect_same_sums(group);
    OK(lw_mpi_open(rank % 2 ? "sim" : NULL, MPI_COMM_WORLD, &mixed));
    expect_same_sums(mixed);
    OK(lw_mpi_close(mixed));
}

static void scan(lw_array all, const layout *parts, lw_type type, lw_function function, bool is_inclusive,
                 lw_scan_options options) {
    const lw_array wanted = on_host(type, lw_count(all)), input = placed(own_part(all, parts));
    const lw_array got = type == lw_type_of(all) && random_below(2) ? input : placed(own_part(wanted, parts));
    OK((is_inclusive ? lw_inclusive_scan : lw_exclusive_scan)(ctx, all, wanted, function, &options));
    OK((is_inclusive ? lw_mpi_inclusive_scan : lw_mpi_exclusive_scan)(group, input, got, function, &options));
    SAME(got, own_part(wanted, parts));
}

static void scans(uint64_t total, const layout *parts, unsigned number) {
    const matrix first = {2, 1, 1, 1};
    const lw_array all = matrices(total), bytes = numbers(LW_U8, total, 256, 1);
    scan(all, parts, LW_TYPE(matrix), MATRIX_PRODUCT, true, (lw_scan_options){0});
    scan(all, parts, LW_TYPE(matrix), MATRIX_PRODUCT, false,
         (lw_scan_options){.init = LW_TYPED(LW_TYPE(matrix), first), .reverse = true});
    scan(bytes, parts, LW_U32, LW_SUM, number % 2, (lw_scan_options){0});
    scan(bytes, parts, LW_U32, LW_SUM, number % 2, (lw_scan_options){.init = LW_VALUE(5)});
}

TEST(scans_keep_order_and_apply_init_once) { for_each_layout(scans); }

/* `kept` has the index of each item that one device keeps. */
static void expect_kept(lw_mpi_part part, lw_array got, lw_array all, lw_array kept, const layout *parts) {
    const int64_t *indices = lw_data(kept);
    uint64_t offset = 0, count = 0;
    for (uint64_t k = 0; k < lw_count(kept); k++) {
        offset += (uint64_t)indices[k] < parts->at[rank];
        count += (uint64_t)indices[k] - parts->at[rank] < own_count(parts);
    }
    assert_true(part.offset == offset && part.count == count && part.total == lw_count(kept));
    const lw_array wanted = on_host(lw_type_of(all), count);
    OK(lw_gather(ctx, all, lw_slice(kept, offset, count), wanted, NULL));
    SAME(lw_slice(got, 0, count), wanted);
}

static void unique(lw_array all, lw_array keys, lw_function equal, const layout *parts) {
    const uint64_t total = lw_count(all);
    const lw_array kept = on_host(LW_I64, total), input = placed(own_part(all, parts));
    const lw_array got = random_below(2) ? input : on_device(lw_type_of(all), own_count(parts));
    const bool has_keys = lw_type_of(keys);
    lw_unique_options options = {has_keys ? keys : all, equal};
    uint64_t count;
    lw_mpi_part part;
    OK(lw_unique(ctx, lw_indices(total), kept, LW_HOST(&count, 1), &options));
    options.keys = has_keys ? own_part(keys, parts) : keys;
    OK(lw_mpi_unique(group, input, got, &part, &options));
    expect_kept(part, got, all, lw_slice(kept, 0, count), parts);
}

static void selections(uint64_t total, const layout *parts, unsigned number) {
    const lw_array all = numbers(LW_U32, total, 9, 3), kept = on_host(LW_I64, total), none = {0};
    const lw_array input = placed(own_part(all, parts)), got = number % 2 ? input : placed(own_part(all, parts));
    const lw_function is_odd = LW_FN("x % 2"), plain = {0};
    uint64_t count;
    lw_mpi_part part;
    OK(lw_select(ctx, lw_indices(total), kept, LW_HOST(&count, 1), is_odd, &(lw_select_options){.stencil = all}));
    OK(lw_mpi_select(group, input, got, &part, is_odd, NULL));
    expect_kept(part, got, all, lw_slice(kept, 0, count), parts);

    unique(all, none, plain, parts);
    unique(numbers(LW_U32, total, 1, 1), none, plain, parts);
    unique(numbers(LW_U32, total, 9, total / 2 + 1), none, plain, parts);
    unique(all, matrices(total), LW_FN("a.q < b.q"), parts);
}

TEST(selections_know_their_offsets_and_runs_cross_ranks) { for_each_layout(selections); }

static void histograms(uint64_t total, const layout *parts, __attribute__((unused)) unsigned number) {
    const lw_array all = numbers(LW_U32, total, 100, 2), input = placed(own_part(all, parts));
    const lw_array wanted = on_host(LW_U64, 7), got = placed(wanted);
    const lw_histogram_options range = {LW_VALUE(10), .upper = LW_VALUE(90)};
    OK(lw_histogram(ctx, all, wanted, &range));
    OK(lw_mpi_histogram(group, input, got, &range));
    SAME(got, wanted);

    const lw_array wrapped = on_host(LW_I8, 100), sums = placed(wrapped);
    OK(lw_bincount(ctx, all, wrapped, &(lw_bincount_options){all}));
    OK(lw_mpi_bincount(group, input, sums, &(lw_bincount_options){input}));
    SAME(sums, wrapped);
}

TEST(histograms_add_up_and_weighted_ones_wrap) { for_each_layout(histograms); }

LW_STRUCT(table, uint32_t entries[56];);

TEST(a_view_at_the_limit_of_its_size_works_as_on_one_device) {
    const table ones = {{1}};
    const uint64_t total = 2 * (uint64_t)ranks;
    const lw_array input = LW_MAP(LW_U32, on_host(LW_U32, 2), LW_FN("ones.entries[x]", LW_TYPED(LW_TYPE(table), ones)));
    uint32_t got[2];
    lw_mpi_part part;
    OK(lw_mpi_inclusive_scan(group, input, ALL(got), LW_SUM, &(lw_scan_options){.reverse = true}));
    HOLDS(got, uint32_t, 2 * (ranks - rank), 2 * (ranks - rank) - 1);
    OK(lw_mpi_rebalance(group, input, ALL(got), lw_decompose_blocked(total, 1)));
    HOLDS(got, uint32_t, 1, 1);
    OK(lw_mpi_unique(group, input, ALL(got), &part, NULL));
    assert_int_equal(part.total, 1);
    free_arrays();
}

ON_RANKS(T(a_view_at_the_limit_of_its_size_works_as_on_one_device), T(reductions_keep_order_and_accumulators),
         T(sums_of_floats_have_the_same_bits_on_each_rank_and_run), T(scans_keep_order_and_apply_init_once),
         T(selections_know_their_offsets_and_runs_cross_ranks), T(histograms_add_up_and_weighted_ones_wrap))
