/* Sorts and rebalancing, which move items between ranks. */
#include "ranks.h"

typedef enum { UNIFORM, FEW, SOME, EQUAL, RISING, FALLING, PATTERNS } pattern;

static lw_array keys_in(pattern kind, lw_type type, uint64_t count) {
    const lw_array all = on_host(type, count);
    const long double odd_ones[] = {NAN, -NAN, 0.0, -0.0, -INFINITY};
    for (uint64_t k = 0; k < count; k++) {
        const uint64_t numbers[PATTERNS] = {
            random_below(1U << 31), random_below(5), random_below(100), 7, k / 3, count - k};
        const long double number = type == LW_F32 && kind == FEW ? odd_ones[numbers[FEW]] : numbers[kind];
        store_number(type, (char *)lw_data(all) + k * lw_size_of(type), number);
    }
    return all;
}

/* `sources` has the first place of each item of the result. */
static uint64_t items_leaving(const uint32_t *sources, const layout *from, const layout *to) {
    uint64_t staying = 0;
    for (uint64_t k = to->at[rank]; k < to->at[rank + 1]; k++) staying += sources[k] - from->at[rank] < own_count(from);
    return own_count(from) - staying;
}

/* With values, they are the items' first places. */
static void sort(lw_array all, const layout *from, const layout *to, bool has_values, lw_sort_options options) {
    const uint64_t total = lw_count(all);
    const lw_array wanted = on_host(lw_type_of(all), total), sources = on_host(LW_U32, total);
    lw_sort_options single = options;
    single.values = lw_indices(total), single.values_out = sources;
    OK(lw_sort(ctx, all, wanted, &single));

    const lw_array keys = placed(own_part(all, from));
    const lw_array got = from == to ? keys : on_device(lw_type_of(all), own_count(to));
    if (has_values)
        options.values = own_part(single.values, from), options.values_out = on_device(LW_U32, own_count(to));
    traffic = (mpi_traffic){0};
    OK(lw_mpi_sort(group, keys, got, &options));
    SAME(got, own_part(wanted, to));
    if (has_values) SAME(options.values_out, own_part(sources, to));
    const size_t item_size = lw_size_of(lw_type_of(all)) + has_values * sizeof(uint32_t);
    assert_int_equal(traffic.bytes, items_leaving(lw_data(sources), from, to) * item_size);
    assert_in_range(traffic.messages, 0, (1 + has_values) * (ranks - 1));
    assert_in_range(traffic.collectives, 1, 30);
}

static void sorts(uint64_t total, const layout *parts, unsigned number) {
    for (pattern kind = 0; kind < PATTERNS; kind++) {
        const layout other = make_layout(total, number + kind);
        sort(keys_in(kind, LW_U32, total), parts, (number + kind) % 3 ? &other : parts, kind == EQUAL || kind == FEW,
             (lw_sort_options){0});
        free_arrays();
    }
}

TEST(a_sort_is_stable_and_exact_and_moves_each_item_once) { for_each_layout(sorts); }

static void orders(uint64_t total, const layout *parts, unsigned number) {
    const layout even = make_layout(total, 0);
    const lw_array all = keys_in(UNIFORM, LW_U32, total);
    if (number % 2) sort(keys_in(FEW, LW_F32, total), parts, &even, false, (lw_sort_options){.descending = true});
    if (number % 2 == 0) sort(all, parts, &even, false, (lw_sort_options){.less = LW_FN("a % 100 < b % 100")});
}

TEST(a_sort_follows_the_order_of_one_device) { for_each_layout(orders); }

/* One core merges these in chunks, unless one key fills most of a rank. */
TEST(long_runs_merge_stably) {
    const uint64_t total = runs_on("cpu") && ranks <= 5 ? 300000 * (uint64_t)ranks : 0;
    const layout even = make_layout(total, 0);
    for (pattern kind = UNIFORM; kind <= SOME; kind++) {
        sort(keys_in(kind, LW_U32, total), &even, &even, true, (lw_sort_options){.descending = kind == SOME});
        free_arrays();
    }
}

TEST(a_sorts_output_may_be_its_keys_shifted) {
    const uint32_t last = 3 * (uint32_t)(ranks - rank) - 1, first = 3 * (uint32_t)rank;
    uint32_t keys[] = {last, last - 1, last - 2, 0};
    OK(lw_mpi_sort(group, LW_HOST(keys, 3), LW_HOST(keys + 1, 3), NULL));
    HOLDS(keys, uint32_t, last, first, first + 1, first + 2);
}

TEST(columns_are_sorted_in_place) {
    const uint64_t total = 5000 * (uint64_t)ranks;
    const layout parts = make_layout(total, 1);
    const lw_array rows = keys_in(FEW, LW_U8, total), columns = keys_in(UNIFORM, LW_U32, total);
    const lw_array row = placed(own_part(rows, &parts)), column = placed(own_part(columns, &parts));
    OK(lw_mpi_sort(group, LW_ZIP(row, column), LW_ZIP(row, column), NULL));
    OK(lw_sort(ctx, LW_ZIP(rows, columns), LW_ZIP(rows, columns), NULL));
    SAME(row, own_part(rows, &parts));
    SAME(column, own_part(columns, &parts));
    free_arrays();
}

/* Each item is its own first place. */
static void rebalance(const layout *parts, lw_decomposition split, unsigned form) {
    const lw_array places = on_host(LW_U32, split.count);
    uint32_t *dealt = lw_data(places);
    uint64_t share = 0, staying = 0;
    for (uint64_t part = rank; part < split.parts; part += ranks)
        for (uint64_t k = lw_part(split, part).begin; k < lw_part(split, part).end; k++) {
            dealt[share++] = (uint32_t)k;
            staying += k - parts->at[rank] < own_count(parts);
        }
    assert_int_equal(lw_mpi_share(group, split), share);

    const lw_array whole = placed(on_host(LW_U32, split.count + 1)), wanted = lw_slice(places, 0, share);
    const lw_array input = lw_slice(whole, 1, own_count(parts)), apart = placed(on_host(LW_U32, share));
    const lw_array output = form == 0 ? lw_slice(whole, 0, share) : apart, twin = on_device(LW_U64, share);
    OK(lw_copy(ctx, own_part(lw_indices(split.count), parts), input));
    traffic = (mpi_traffic){0};
    if (form < 2) {
        OK(lw_mpi_rebalance(group, input, output, split));
        assert_int_equal(traffic.bytes, (own_count(parts) - staying) * sizeof(uint32_t));
    } else {
        OK(lw_mpi_rebalance(group, LW_ZIP(input, input), LW_ZIP(output, twin), split));
        SAME(twin, wanted);
    }
    SAME(output, wanted);
    free_arrays();
}

static void rebalances(uint64_t total, const layout *parts, unsigned number) {
    const lw_decomposition splits[] = {lw_decompose_uniform(total, ranks),
                                       lw_decompose_trivial(total),
                                       lw_decompose_aligned(total, ranks, 1 + random_below(200)),
                                       lw_decompose_aligned(total, 3 * ranks + 1, 1 + random_below(9)),
                                       lw_decompose_blocked(total, 1 + random_below(3)),
                                       lw_decompose_blocked(total, UINT64_MAX)};
    for (unsigned k = 0; k < LENGTH(splits); k++) rebalance(parts, splits[k], (number + k) % 3);
}

TEST(any_decomposition_is_dealt_in_turn) { for_each_layout(rebalances); }

TEST(plain_memory_goes_to_mpi_itself_unless_it_is_staged) {
    const lw_array input = on_device(LW_U32, rank == 1 ? 9 : 0);
    const lw_decomposition split = lw_decompose_trivial(ranks > 1 ? 9 : 0);
    const char *choice = getenv("LANEWORK_MPI_STAGING");
    if (choice) assert_int_equal(lw_mpi_is_staged(group), *choice == '1');
    if (!choice && !device()->is_gpu) assert_int_equal(lw_mpi_is_staged(group), runs_on("opencl"));
    OK(lw_fill(ctx, input, LW_VALUE(1)));
    OK(lw_mpi_rebalance(group, input, on_device(LW_U32, lw_mpi_share(group, split)), split));
    if (rank == 1) assert_int_equal(traffic.last_sent == lw_data(input), !lw_mpi_is_staged(group) && !device()->is_gpu);
    free_arrays();
}

ON_RANKS(T(a_sort_is_stable_and_exact_and_moves_each_item_once), T(a_sort_follows_the_order_of_one_device),
         T(long_runs_merge_stably), T(a_sorts_output_may_be_its_keys_shifted), T(columns_are_sorted_in_place),
         T(any_decomposition_is_dealt_in_turn), T(plain_memory_goes_to_mpi_itself_unless_it_is_staged))
