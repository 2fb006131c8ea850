/* Maps codes onto digits, keeping their order. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_SCALE_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_SCALE_H

#include "algorithms/sort/radix/kernel/block.h"

LW_DEVICE lw_u32 lw_bit_length(lw_u64 number) { return number ? lw_highest_bit(number) + 1 : 0; }

LW_DEVICE lw_u32 lw_high_product(lw_u32 a, lw_u32 b) {
#if defined(LW_TARGET_CUDA)
    return __umulhi(a, b);
#else
    return (lw_u32)((lw_u64)a * b >> 32);
#endif
}

/* How far a code lies past the low end, where the high end has the top bit set. */
LW_DEVICE lw_u32 lw_fraction(lw_scale scale, lw_code code) {
    if (LW_CODE_WIDTH == 32) return (lw_u32)code * (1U << scale.shift) - ((lw_u32)scale.low << scale.shift);
    return (lw_u32)((lw_code)(code - (lw_code)scale.low) << scale.shift >> (LW_CODE_WIDTH - 32));
}

/* What takes fractions up to `top` onto numbers below `count`, which is at most 2^14. */
LW_DEVICE lw_u32 lw_factor_for(lw_u32 top, lw_u32 count) {
    const lw_u32 fitting = (lw_u32)((lw_f32)count * 0x1p32F / (lw_f32)(top | 1U << 31) - 0.25F);
    return lw_op_max(count, fitting);
}

/* Codes that share a number differ in log2(count) fewer bits. */
LW_DEVICE lw_scale lw_even_scale(lw_code low, lw_code high, lw_u32 count) {
    lw_scale scale = {low, high, count, (lw_u16)(LW_CODE_WIDTH - lw_bit_length((high - low) | 1)), LW_SURE_SCALE};
    scale.factor = lw_factor_for(lw_fraction(scale, high), count);
    return scale;
}

/* The first level's range is a sample's, so codes may lie outside. Where that sample was uneven, the range is cut into
 * cells. Each says how many samples lie before it and in it, and codes are spread evenly over those. */
LW_DEVICE void lw_find_digits(lw_scale scale, const LW_GLOBAL lw_u32 *cells, const lw_code *codes, lw_u32 *digits,
                              lw_u32 count) {
    LW_EACH_ITEM_(count) digits[lw_k_] = lw_fraction(scale, codes[lw_k_]);
    if (scale.kind != LW_SURE_SCALE) {
        const lw_u32 top = lw_fraction(scale, (lw_code)scale.high);
        LW_EACH_ITEM_(count)
            digits[lw_k_] = codes[lw_k_] < (lw_code)scale.low    ? 0
                            : codes[lw_k_] > (lw_code)scale.high ? top
                                                                 : digits[lw_k_];
    }
    if (scale.kind == LW_CELL_SCALE) {
        LW_EACH_ITEM_(count) {
            const lw_u32 cell = cells[digits[lw_k_] >> (32 - LW_CELL_BITS)];
            digits[lw_k_] = (cell & 0xFFFF0000) + (cell & 0xFFFF) * (digits[lw_k_] >> (16 - LW_CELL_BITS) & 0xFFFF);
        }
    }
    LW_EACH_ITEM_(count) digits[lw_k_] = lw_high_product(digits[lw_k_], scale.factor);
}

LW_DEVICE lw_u32 lw_digit_of(lw_scale scale, const LW_GLOBAL lw_u32 *cells, lw_code code) {
    lw_u32 digit;
    lw_find_digits(scale, cells, &code, &digit, 1);
    return digit;
}

#endif
