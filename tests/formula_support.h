/* Arrays that are too large for the host are made from formulas, and checked against formulas, on the device.
 *
 * A formula is a C expression of the index `i` and the array's `length`, followed by any variables that it captures.
 * Macros in it are expanded first. */
#ifndef LW_TESTS_FORMULA_SUPPORT_H
#define LW_TESTS_FORMULA_SUPPORT_H

#include "support.h"

#define FUNCTION_AROUND(before, after, formula, ...) LW_FN(before #formula after, __VA_ARGS__)
#define LENGTH_CAPTURE(count) LW_AS(length, (int64_t)(count))

/* A view of the formula's values. */
#define COMPUTED(type, count, ...) \
    LW_MAP(type, lw_indices(count), FUNCTION_AROUND("", "", __VA_ARGS__, LENGTH_CAPTURE(count)))

typedef struct {
    int64_t wrong, last; /* indices, or -1 */
} findings;

/* Plain stores keep this quick even where every item is wrong. */
#define LOOK_THROUGH(array, found, ...)                                                                       \
    OK(lw_for_each(ctx, lw_count(array),                                                                      \
                   FUNCTION_AROUND("{ if (items[i] != (", ")) *wrong = i; if (i == length - 1) *last = i; }", \
                                   __VA_ARGS__, LENGTH_CAPTURE(lw_count(array)), LW_AS(items, array),         \
                                   LW_AS(wrong, LW_HOST(&(found).wrong, 1)), LW_AS(last, LW_HOST(&(found).last, 1)))))

/* Every item of this plain memory has the formula's value. */
#define EXPECT(array, ...)                                 \
    do {                                                   \
        findings found = {-1, -1};                         \
        LOOK_THROUGH(array, found, __VA_ARGS__);           \
        assert_int_equal(found.wrong, -1);                 \
        assert_int_equal(found.last + 1, lw_count(array)); \
    } while (0)

#endif
