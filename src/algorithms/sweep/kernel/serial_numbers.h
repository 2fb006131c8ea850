/* A CPU's vector of accumulators, where those are numbers that are added. */
#ifndef LW_ALGORITHMS_SWEEP_KERNEL_SERIAL_NUMBERS_H
#define LW_ALGORITHMS_SWEEP_KERNEL_SERIAL_NUMBERS_H

#include "algorithms/sweep/kernel/state.h"

#if LW_IS_LOOP && LW_ADDS
typedef lw_accumulator lw_numbers __attribute__((vector_size(sizeof(lw_vector)), may_alias, aligned(1)));
typedef __typeof__((lw_numbers){0} == 0) lw_lane_mask __attribute__((may_alias, aligned(1)));
enum { LW_NUMBERS = sizeof(lw_numbers) / sizeof(lw_accumulator) };

#define LW_IS_IN_STEP(type) (!LW_IS_REVERSED && __builtin_types_compatible_p(type, lw_accumulator))
#define LW_READS_NUMBERS (lw_input_word && LW_IS_IN_STEP(lw_input_item))

/* Adding -0 changes no number. */
LW_DEVICE lw_numbers lw_shifted_up(lw_numbers numbers, int lanes) {
    lw_numbers shifted = -(lw_numbers){0};
#if defined(__clang__)
#pragma unroll
    for (int k = 0; k < LW_NUMBERS; k++)
        if (k >= lanes) shifted[k] = numbers[k - lanes];
    return shifted;
#else
    lw_lane_mask sources;
#pragma GCC unroll 64
    for (int k = 0; k < LW_NUMBERS; k++) sources[k] = k + LW_NUMBERS - lanes;
    return __builtin_shuffle(shifted, numbers, sources);
#endif
}
#endif

#endif
