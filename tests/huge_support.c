#include "huge_support.h"

int64_t edge, n, periods;

int start_afresh(__attribute__((unused)) void **state) {
    const char *given = getenv("LANEWORK_TEST_EDGE_BITS");
    const long bits = given ? strtol(given, NULL, 10) : 32;
    assert_in_range(bits, 18, 32);
    edge = (int64_t)1 << bits;
    periods = (edge + edge / 64) / PERIOD / 2 * 2;
    n = periods * PERIOD;

    lw_context *used = ctx;
    OK(lw_open(NULL, &ctx));
    OK(lw_close(used));
    return 0;
}

lw_status skip_past_buffer_limit(lw_status status) {
    if (status == LW_ERROR_MEMORY && strstr(lw_last_error(), "its largest is")) skip();
    return status;
}

lw_array blanked(lw_array array) {
    OK(lw_fill(ctx, array, LW_VALUE(BLANK)));
    return array;
}

lw_array blanks(lw_type type, int64_t count) {
    lw_array array;
    OK_IF_IT_FITS(lw_alloc(ctx, type, count, &array));
    return blanked(array);
}

lw_array stored(lw_array view) {
    const lw_array array = blanks(lw_type_of(view), (int64_t)lw_count(view));
    OK(lw_copy(ctx, view, array));
    return array;
}

void set_byte(lw_array bytes, int64_t index, uint8_t value) {
    OK(lw_copy(ctx, LW_HOST(&value, 1), lw_slice(bytes, index, 1)));
}
