/* What holds for every algorithm's call. */
#include "call_support.h"
#include "spy_support.h"

TEST(no_items_are_a_valid_input) {
    const call_arrays arrays = allocate_call_arrays(0);
    make_every_call(&arrays);
    check_every_call(&arrays);
}

TEST(warm_calls_neither_allocate_nor_wait) {
    const call_arrays arrays = allocate_call_arrays(device()->is_gpu ? 9000000 : 45000);
    start_spying(PASS_LAUNCHES_ON);
    make_every_call(&arrays);
    assert_true(stop_spying().allocations > 0);
    check_every_call(&arrays);

    start_spying(PASS_LAUNCHES_ON);
    make_every_call(&arrays);
    const requests warm = stop_spying();
    check_every_call(&arrays);
    assert_true(warm.launches > 0);
    assert_int_equal(warm.allocations + warm.releases, 0);
    assert_int_equal(warm.waits + warm.host_copies, 0);
}

SUITE(T(no_items_are_a_valid_input), T(warm_calls_neither_allocate_nor_wait))
