/* What the look-back must get right over time and across threads. It runs on cpu, and looks inside the context. */
#include "algorithms/sweep/protocol.h"
#include "core/context.h"
#include "support.h"
#include <omp.h>

enum { COUNT = 1 << 21, FEW = 20000 };

static void select_all(size_t count) {
    uint32_t selected = 0;
    OK(lw_select(ctx, lw_constant(LW_VALUE(1U), count), lw_discard(count), LW_HOST(&selected, 1), LW_FN("x"), NULL));
    assert_int_equal(selected, count);
}

static size_t words_tagged(uint64_t tag) {
    const uint64_t *board = ctx->board;
    size_t found = 0;
    for (size_t k = LW_BOARD_NODES; k < ctx->board_size / sizeof *board; k++) found += board[k] >> 32 == tag;
    return found;
}

TEST(no_old_node_is_left_when_its_tag_comes_round) {
    select_all(COUNT);
    assert_true(words_tagged(1) > 100);
    const size_t sweeps = 2 * ctx->board_size / sizeof(uint64_t);
    uint64_t *ticket = (uint64_t *)ctx->board + LW_BOARD_TICKET;
    *ticket = (UINT32_MAX - sweeps) << 32;
    for (size_t k = 0; k < sweeps; k++) select_all(FEW);
    assert_int_equal(*ticket, 0);
    assert_int_equal(words_tagged(1), 0);
    select_all(COUNT);
    assert_true(words_tagged(1) > 100);
}

TEST(any_number_of_threads_gives_the_same_bits) {
    static float numbers[COUNT], results[2][COUNT + 1];
    for (size_t i = 0; i < COUNT; i++) numbers[i] = ldexpf((float)random_below(1 << 24), -(int)random_below(12));
    for (int threads = 1; threads < 12; threads += 2) {
        float *got = results[threads > 1];
        omp_set_num_threads(threads);
        OK(lw_inclusive_scan(ctx, ALL(numbers), LW_HOST(got, COUNT), LW_SUM, NULL));
        OK(lw_reduce(ctx, ALL(numbers), LW_HOST(got + COUNT, 1), LW_SUM, NULL));
        assert_true(got[COUNT] > 0);
        if (threads > 1) assert_memory_equal(got, results[0], sizeof results[0]);
    }
}

SUITE(T(no_old_node_is_left_when_its_tag_comes_round), T(any_number_of_threads_gives_the_same_bits))
