/* What the tests of over 2^32 items share. LANEWORK_TEST_EDGE_BITS, from 18 up, puts another power in the place of 32,
 * so that the tests themselves can be tried without a large GPU. */
#ifndef LW_TESTS_HUGE_SUPPORT_H
#define LW_TESTS_HUGE_SUPPORT_H

#include "formula_support.h"

/* The periods are prime, so an index that is cut to 32 bits finds another number. No pattern has a blank. */
#define PERIOD 251
#define CYCLE(index) ((index) % PERIOD)
#define TAG(index) ((index) % 241)
#define BLANK 255

/* `n` is a 64th past the edge, so that all but one item of each period still reach past it. It has an even number of
 * whole `periods`. */
extern int64_t edge, n, periods;

/* A new context gives each test the device's whole memory, even after a failure. */
int start_afresh(void **state);
#define FRESH(name) cmocka_unit_test_setup(name, start_afresh)

/* Skips the test if the call has met OpenCL's limit on one buffer, often a quarter of the memory. */
#define OK_IF_IT_FITS(call) OK(skip_past_buffer_limit(call))
lw_status skip_past_buffer_limit(lw_status status);

lw_array blanked(lw_array array);
/* These last until the next test. */
lw_array blanks(lw_type type, int64_t count);
lw_array stored(lw_array view);

void set_byte(lw_array bytes, int64_t index, uint8_t value);
static inline lw_array cycles(int64_t count) { return COMPUTED(LW_U8, count, CYCLE(i)); }
static inline lw_array tags(int64_t count) { return COMPUTED(LW_U8, count, TAG(i)); }
/* Cuts n items into rows, after some `empty` segments. */
static inline lw_array offsets_of_rows(int64_t row, int64_t empty) {
    return COMPUTED(LW_I64, empty + n / row + 1, max(i - empty, 0) * row, row, empty);
}

#endif
