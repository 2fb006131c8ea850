/* Counts and messages past 2^31, on two ranks. A run with a stride leaves out the sort, which takes 14 GiB. */
#include "ranks.h"

static const uint64_t many = ((uint64_t)1 << 31) + 5;

static void expect_none(lw_array items, lw_function is_wrong) {
    uint64_t wrong;
    OK(lw_count_if(ctx, items, LW_HOST(&wrong, 1), is_wrong));
    assert_int_equal(wrong, 0);
}

/* Byte i of rank 1 is i / 2^24, and rank 0 has none. */
static lw_array rising(void) {
    const lw_array bytes = on_device(LW_U8, many);
    if (rank == 1) OK(lw_transform(ctx, lw_indices(many), bytes, LW_FN("x >> 24")));
    return lw_slice(bytes, 0, rank == 1 ? many : 0);
}

TEST(one_piece_of_over_two_gibibytes_arrives_whole) {
    const lw_array input = rising(), output = on_device(LW_U8, rank ? 0 : many);
    OK(lw_mpi_rebalance(group, input, output, lw_decompose_trivial(many)));
    expect_none(output, LW_FN("x != i >> 24"));
    free_arrays();
}

TEST(a_sort_cuts_past_two_to_the_31) {
    if (kernel_stride() > 1) return;
    const lw_array input = rising(), output = on_device(LW_U8, rank ? 2 : many - 2);
    OK(lw_mpi_sort(group, input, output, NULL));
    expect_none(output, LW_FN("x != (rank ? 128 : i >> 24)", rank));
    free_arrays();
}

TEST(totals_and_offsets_pass_two_to_the_32) {
    const lw_array ones = lw_constant(LW_VALUE((uint8_t)1), many);
    uint64_t sum;
    lw_mpi_part part;
    OK(lw_mpi_reduce(group, ones, LW_HOST(&sum, 1), LW_SUM, NULL));
    assert_int_equal(sum, 2 * many);
    OK(lw_mpi_select(group, ones, lw_discard(many), &part, (lw_function){0}, NULL));
    assert_true(part.offset == rank * many && part.count == many && part.total == 2 * many);
}

ON_RANKS(T(one_piece_of_over_two_gibibytes_arrives_whole), T(a_sort_cuts_past_two_to_the_31),
         T(totals_and_offsets_pass_two_to_the_32))
