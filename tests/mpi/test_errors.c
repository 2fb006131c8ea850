/* What goes wrong on one rank is returned on all, and loses nothing. It needs two ranks or more. */
#include "ranks.h"

enum { COUNT = 100 };
typedef enum { REDUCE, INCLUSIVE, EXCLUSIVE, SELECT, UNIQUE, HISTOGRAM, SORT, REBALANCE, CALLS } call;

/* The output may be the input's memory. */
static lw_status make(call which, lw_group *on, lw_array input, lw_array output) {
    lw_mpi_part part;
    switch (which) {
    case REDUCE: return lw_mpi_reduce(on, input, lw_slice(output, 0, 1), LW_SUM, NULL);
    case INCLUSIVE: return lw_mpi_inclusive_scan(on, input, output, LW_SUM, NULL);
    case EXCLUSIVE: return lw_mpi_exclusive_scan(on, input, output, LW_SUM, NULL);
    case SELECT: return lw_mpi_select(on, input, output, &part, LW_FN("x % 2"), NULL);
    case UNIQUE: return lw_mpi_unique(on, input, output, &part, NULL);
    case HISTOGRAM: return lw_mpi_bincount(on, input, output, NULL);
    case SORT: return lw_mpi_sort(on, input, output, NULL);
    default: return lw_mpi_rebalance(on, input, output, lw_decompose_blocked(COUNT * (uint64_t)ranks, 10));
    }
}

static lw_array falling(void) {
    const lw_array items = on_host(LW_U32, COUNT);
    for (uint32_t k = 0; k < COUNT; k++) ((uint32_t *)lw_data(items))[k] = (COUNT - 1 - k) / 2;
    return items;
}

static void expect_blamed(int culprit) {
    char name[32];
    snprintf(name, sizeof name, ": rank %d: ", culprit);
    assert_non_null(strstr(lw_last_error(), name));
}

TEST(a_refusal_on_one_rank_leaves_every_output_untouched) {
    for (call which = 0; which < CALLS; which++) {
        const int culprit = (int)which % ranks;
        const bool errs = rank == culprit;
        const lw_array input = falling(), output = falling();
        const lw_array read_only = LW_HOST((const uint32_t *)lw_data(output), COUNT);
        REFUSED(make(which, group, errs ? lw_slice(input, 1, COUNT) : input, output), "does not lie within");
        expect_blamed(culprit);
        REFUSED(make(which, group, input, errs ? read_only : output), "const pointer");
        REFUSED(make(which, group, input, errs ? (lw_array){0} : output), "never set");
        FAILS(make(which, group, errs ? LW_MAP(LW_U32, input, LW_FN("x +")) : input, output), LW_ERROR_COMPILE, "x +");
        expect_blamed(culprit);
        SAME(output, input);
        OK(make(which, group, input, output));
        free_arrays();
    }
}

TEST(a_bad_index_on_one_rank_is_everybodys_fault) {
    for (call which = 0; which < CALLS; which++) {
        const int culprit = ranks - 1 - (int)which % ranks;
        const lw_array input = placed(falling()), indices = falling();
        ((uint32_t *)lw_data(indices))[COUNT / 2] = rank == culprit ? 777 : 0;
        FAILS(make(which, group, lw_permute(input, placed(indices)), on_device(LW_U32, COUNT)), LW_ERROR_FAULT,
              "index 777");
        expect_blamed(culprit);
        free_arrays();
    }
}

static void *take(void *left, size_t size, __attribute__((unused)) void *stream) {
    return rank == 1 && (*(int *)left)-- <= 0 ? NULL : aligned_alloc(256, (size + 255) / 256 * 256);
}

static void give_back(__attribute__((unused)) void *left, void *memory, __attribute__((unused)) size_t size,
                      __attribute__((unused)) void *stream) {
    free(memory);
}

static lw_status make_in_place_with_allocations(call which, int left) {
    lw_group *own;
    OK(lw_mpi_open(NULL, MPI_COMM_WORLD, &own));
    OK(lw_set_allocator(lw_mpi_context(own), &(lw_allocator){take, give_back, &left}));
    const lw_array items = falling();
    const lw_status status = make(which, own, items, which == REDUCE ? falling() : items);
    if (status != LW_OK) {
        FAILS(status, LW_ERROR_MEMORY, "rank 1: ");
        SAME(items, falling());
    }
    OK(lw_mpi_close(own));
    free_arrays();
    return status;
}

TEST(each_allocation_may_fail_in_a_call_in_place) {
    if (!runs_on_fibers()) return;
    int failures = 0;
    for (call which = 0; which < CALLS; which++)
        for (int left = 0; make_in_place_with_allocations(which, left) != LW_OK; left++) failures++;
    assert_true(failures >= CALLS);
}

TEST(ranks_that_disagree_are_refused) {
    const lw_array input = falling(), output = falling(), wide = on_host(LW_U64, COUNT);
    for (call which = 0; which < CALLS; which++)
        REFUSED(make(rank == 1 ? (which + 1) % CALLS : which, group, input, output), "ranks 0 and 1 differ");
    REFUSED(lw_mpi_sort(group, rank ? input : wide, output, NULL), "differ in their call, types or options");
    REFUSED(lw_mpi_sort(group, input, output, &(lw_sort_options){.descending = rank == 1}), "differ");
    REFUSED(lw_mpi_bincount(group, input, lw_slice(output, 0, COUNT - !rank), NULL), "differ");
    SAME(output, input);
    free_arrays();
}

TEST(counts_and_options_are_checked) {
    const lw_array input = falling(), output = falling(), shorter = lw_slice(output, 0, COUNT - (rank == 1));
    const uint64_t total = COUNT * (uint64_t)ranks;
    int8_t bytes[COUNT];
    lw_mpi_part part;
    REFUSED(lw_mpi_sort(group, input, shorter, NULL), "the outputs together have");
    REFUSED(lw_mpi_sort(group, input, output, &(lw_sort_options){.values = input}), "set both");
    REFUSED(lw_mpi_sort(group, input, output, &(lw_sort_options){.row_length = 10}), "one device");
    REFUSED(lw_mpi_inclusive_scan(group, input, output, LW_SUM, &(lw_scan_options){.keys = input}), "one device");
    REFUSED(lw_mpi_exclusive_scan(group, input, output, LW_FN("b ? b : a"), NULL), "no identity");
    REFUSED(lw_mpi_rebalance(group, input, shorter, lw_decompose_uniform(total, ranks)), "rank 1: output has 99");
    REFUSED(lw_mpi_rebalance(group, input, output, lw_decompose_uniform(total + 1, ranks)), "the inputs together");
    REFUSED(lw_mpi_rebalance(group, input, output, (lw_decomposition){.count = total, .parts = 2}), "lw_decompose");
    REFUSED(lw_mpi_bincount(group, input, ALL(bytes), NULL), "cannot hold");
    REFUSED(lw_mpi_unique(group, input, output, rank == 1 ? NULL : &part, NULL), "part is NULL");
    REFUSED(lw_mpi_locate(group, INT64_MAX, &part), "more than 2^63 - 1");
    REFUSED(lw_mpi_sort(group, input, output, &(lw_sort_options){input, .values_out = lw_slice(input, 0, 9)}),
            "values_out has 9 items, but output has 100");
    const lw_array both = on_host(LW_U32, 2 * (uint64_t)COUNT);
    REFUSED(lw_mpi_rebalance(group, LW_ZIP(input, output),
                             LW_ZIP(lw_slice(both, 0, COUNT), lw_slice(both, COUNT - 1, COUNT)),
                             lw_decompose_blocked(total, 10)),
            "overlaps");
    OK(lw_set_dry_run(ctx, rank == 1));
    for (call which = 0; which < CALLS; which++) REFUSED(make(which, group, input, output), "dry run");
    assert_int_equal(lw_is_dry_run(ctx), rank == 1);
    OK(lw_set_dry_run(ctx, false));
    REFUSED(lw_mpi_locate(NULL, 1, &part), "group is NULL");
    SAME(output, input);

    /* Every later rank continues the one run, and then starts another. */
    const lw_array two_runs = lw_slice(input, 1, 2);
    ((uint32_t *)lw_data(two_runs))[0] = rank, ((uint32_t *)lw_data(two_runs))[1] = rank + 1;
    OK(lw_mpi_unique(group, two_runs, lw_slice(output, 0, rank ? 1 : 2), &part, NULL));
    assert_int_equal(part.total, ranks + 1);
    FAILS(lw_mpi_unique(group, two_runs, lw_slice(output, 0, rank ? 0 : 2), &part, NULL), LW_ERROR_FAULT, "more than");
    free_arrays();
}

TEST(a_comparison_that_contradicts_itself_loses_no_item) {
    const uint64_t count = 3000, total = count * ranks;
    for (uint32_t salt = 1; salt < 20; salt++) {
        const lw_array keys = on_device(LW_U32, count);
        const lw_sort_options options = {.less = LW_FN("(a * 2654435761u ^ b * salt) * 2246822519u >> 31", salt)};
        OK(lw_copy(ctx, lw_slice(lw_indices(total), rank * count, count), keys));
        const lw_status status = lw_mpi_sort(group, keys, keys, &options);
        if (status != LW_OK) REFUSED(status, "contradicts itself");
        const lw_array counts = on_host(LW_U32, total);
        OK(lw_mpi_bincount(group, keys, counts, NULL));
        for (uint64_t k = 0; k < total; k++) assert_int_equal(((uint32_t *)lw_data(counts))[k], 1);
        free_arrays();
    }
}

TEST(each_send_and_receive_may_fail) {
    const lw_array wanted = falling();
    OK(make(SORT, group, falling(), wanted));
    /* Rank 0 has a piece for every other rank, and one from each. */
    for (int earlier = 0; earlier < 2 * (ranks - 1); earlier++) {
        const lw_array output = falling();
        posts_before_failure = rank == 0 ? earlier : -1;
        FAILS(make(SORT, group, falling(), output), LW_ERROR_DEVICE,
              earlier < ranks - 1 ? "rank 0: MPI_Irecv" : "rank 0: MPI_Isend");
        assert_int_equal(open_requests, 0);
        OK(make(SORT, group, falling(), output));
        SAME(output, wanted);
    }
    free_arrays();
}

TEST(a_group_opens_on_all_ranks_or_none) {
    lw_group *own;
    FAILS(lw_mpi_open(rank == 1 ? "abacus" : "cpu", MPI_COMM_WORLD, &own), LW_ERROR_UNAVAILABLE, "rank 1: ");
    assert_null(own);
    REFUSED(lw_mpi_adopt(rank == 1 ? NULL : ctx, MPI_COMM_WORLD, &own), "rank 1: ctx is NULL");
    REFUSED(lw_mpi_adopt(ctx, MPI_COMM_WORLD, rank == 1 ? NULL : &own), "rank 1: group is NULL");
    REFUSED(lw_mpi_open("cpu", MPI_COMM_NULL, &own), "MPI_COMM_NULL");
}

TEST(a_group_keeps_to_its_communicator_and_out_of_the_callers_messages) {
    MPI_Comm half;
    MPI_Request request;
    lw_group *own;
    int key = rank, letter = -1, has_arrived;
    MPI_Comm_split(MPI_COMM_WORLD, rank == 2, -rank, &half);
    MPI_Irecv(&letter, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &request);
    OK(lw_mpi_open(rank ? NULL : "cpu", half, &own));
    OK(lw_mpi_sort(own, LW_HOST(&key, 1), LW_HOST(&key, 1), NULL));
    OK(lw_mpi_close(own));
    const int place = ranks - 1 - rank - (rank < 2 && ranks > 2);
    assert_int_equal(key, rank == 2 ? 2 : place + (place >= 2));
    MPI_Test(&request, &has_arrived, MPI_STATUS_IGNORE);
    assert_false(has_arrived);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_free(&half);
}

ON_RANKS(T(a_refusal_on_one_rank_leaves_every_output_untouched), T(a_bad_index_on_one_rank_is_everybodys_fault),
         T(each_allocation_may_fail_in_a_call_in_place), T(ranks_that_disagree_are_refused),
         T(counts_and_options_are_checked), T(a_comparison_that_contradicts_itself_loses_no_item),
         T(each_send_and_receive_may_fail), T(a_group_opens_on_all_ranks_or_none),
         T(a_group_keeps_to_its_communicator_and_out_of_the_callers_messages))
