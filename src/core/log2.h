#ifndef LW_CORE_LOG2_H
#define LW_CORE_LOG2_H

#include <stdint.h>

/* Rounded down, and 0 for 0. */
static inline uint32_t lw_log2(uint64_t number) { return 63 - (uint32_t)__builtin_clzl(number | 1); }

#endif
