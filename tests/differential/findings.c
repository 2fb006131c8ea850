/* The smallest calls that show what random ones have found. It runs on a device whose doubles are hidden. */
#include "../support.h"

TEST(a_discard_needs_no_doubles) {
    assert_false(device()->has_f64);
    const float numbers[] = {3, 1, 2};
    float kept[3] = {0};
    OK(lw_copy(ctx, LW_ZIP(ALL(numbers), ALL(numbers)), LW_ZIP(lw_discard(3), ALL(kept))));
    HOLDS(kept, float, 3, 1, 2);
    OK(lw_transform(ctx, ALL(numbers), lw_discard(3), LW_FN("{ return x / 2; }")));
}

SUITE(T(a_discard_needs_no_doubles))
