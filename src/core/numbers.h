/* Small sums that plans share. */
#ifndef LW_CORE_NUMBERS_H
#define LW_CORE_NUMBERS_H

#include <lanework/decompose.h>
#include <stdint.h>

static inline uint64_t lw_smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t lw_larger(uint64_t a, uint64_t b) { return a > b ? a : b; }
static inline uint64_t lw_parts_of(uint64_t count, uint64_t each) { return lw_decompose_blocked(count, each).parts; }
static inline uint64_t lw_greatest_common_divisor(uint64_t a, uint64_t b) {
    return b ? lw_greatest_common_divisor(b, a % b) : a;
}

#endif
