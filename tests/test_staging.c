/* Host arrays on their way to a device and back: small ones through the mailbox, and large ones past it. */
#include "support.h"

enum { SMALL = 1000, LARGE = 200000 };

static uint32_t *filled(size_t count, uint32_t with) {
    uint32_t *items = malloc(count * sizeof *items);
    assert_non_null(items);
    for (size_t i = 0; i < count; i++) items[i] = with;
    return items;
}

/* The count decides how much comes back, wherever it lies. */
TEST(a_selection_leaves_the_remainder_of_a_host_output) {
    lw_array on_device;
    OK(lw_alloc(ctx, LW_U16, 1, &on_device));
    for (int round = 0; round < 6; round++) {
        const size_t room = round % 2 ? LARGE : SMALL;
        uint32_t *output = filled(room, 77);
        uint16_t count = 0;
        const lw_array counters[] = {LW_HOST(&count, 1), on_device, lw_discard(1)};
        OK(lw_select(ctx, lw_indices(900), LW_HOST(output, room), counters[round / 2], LW_FN("x % 3 == 1"), NULL));
        for (size_t i = 0; i < room; i++) assert_int_equal(output[i], i < 300 ? 3 * i + 1 : 77);
        assert_int_equal(count, round < 2 ? 300 : 0);
        free(output);
    }
    OK(lw_free(ctx, on_device));
}

TEST(more_small_arrays_than_the_mailbox_holds) {
    enum { COLUMNS = 6, COUNT = 120000 };
    uint32_t *items = filled((size_t)COLUMNS * COUNT, 0);
    lw_value columns[COLUMNS + 1] = {0};
    for (size_t k = 0; k < COLUMNS; k++) {
        for (size_t i = 0; i < COUNT; i++) items[k * COUNT + i] = (uint32_t)(i * COLUMNS + k);
        columns[k] = LW_VALUE(LW_HOST(items + k * COUNT, COUNT));
    }
    const lw_array table = lw_zip(columns);
    OK(lw_transform(ctx, table, table, LW_FN("(lw_result){x._1, x._2, x._3, x._4, x._5, x._0}")));
    for (size_t k = 0; k < COLUMNS; k++)
        for (size_t i = 0; i < COUNT; i++) assert_int_equal(items[k * COUNT + i], i * COLUMNS + (k + 1) % COLUMNS);
    free(items);
}

SUITE(T(a_selection_leaves_the_remainder_of_a_host_output), T(more_small_arrays_than_the_mailbox_holds))
