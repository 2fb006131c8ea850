/* Maps codes onto digits or bins, keeping their order. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_SCALE_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_SCALE_H

#include "algorithms/sort/radix/kernel/stretch.h"

enum { LW_CODE_WIDTH = 8 * sizeof(lw_code) };

typedef struct {
    lw_code least, greatest;
} lw_extent;

LW_DEVICE lw_extent lw_no_extent(void) {
    const lw_extent none = {~(lw_code)0, 0};
    return none;
}

LW_DEVICE void lw_extend(lw_extent *extent, lw_code code) {
    extent->least = lw_op_min(extent->least, code);
    extent->greatest = lw_op_max(extent->greatest, code);
}

LW_DEVICE lw_extent lw_warp_extent(lw_extent own) {
    own.least = lw_warp_reduce(own.least, lw_op_min, LW_WARP_SIZE);
    own.greatest = lw_warp_reduce(own.greatest, lw_op_max, LW_WARP_SIZE);
    return own;
}

/* Bounds on a warp's codes that are found for each half of their bits by itself, since that is far quicker. They are
 * equal only if the codes are.  */
LW_DEVICE lw_extent lw_warp_box(const lw_code *codes, lw_u32 count) {
    lw_extent box = {0, 0};
    LW_UNROLL
    for (lw_u32 shift = 0; shift < LW_CODE_WIDTH; shift += 32) {
        lw_u32 least = ~0U, greatest = 0;
        LW_EACH_ITEM_(count) {
            const lw_u32 part = (lw_u32)(codes[lw_k_] >> shift);
            least = lw_op_min(least, part), greatest = lw_op_max(greatest, part);
        }
        box.least |= (lw_code)lw_warp_reduce(least, lw_op_min, LW_WARP_SIZE) << shift;
        box.greatest |= (lw_code)lw_warp_reduce(greatest, lw_op_max, LW_WARP_SIZE) << shift;
    }
    return box;
}

/* Has a barrier. */
LW_DEVICE lw_extent lw_join_warps(lw_extent own, LW_LOCAL lw_extent *of_warps, lw_bool is_box) {
    enum { each = LW_PARTS_(LW_WARPS, LW_WARP_SIZE) };
    lw_code ends[2 * each];
    if (lw_lane() == 0) of_warps[lw_warp()] = own;
    lw_sync();
    LW_EACH_ITEM_(each) {
        const lw_extent other = of_warps[(lw_k_ * LW_WARP_SIZE + lw_lane()) % LW_WARPS];
        lw_extend(&own, ends[2 * lw_k_] = other.least);
        lw_extend(&own, ends[2 * lw_k_ + 1] = other.greatest);
    }
    return is_box ? lw_warp_box(ends, 2 * each) : lw_warp_extent(own);
}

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
    lw_scale scale = {low, high, count, (lw_u16)(LW_CODE_WIDTH - lw_bit_length((high - low) | 1)), false};
    scale.factor = lw_factor_for(lw_fraction(scale, high), count);
    return scale;
}

LW_DEVICE lw_u32 lw_scaled(lw_scale scale, lw_code code) {
    return lw_high_product(lw_fraction(scale, code), scale.factor);
}

/* The first level's range is a sample's, so codes may lie outside. Where that sample was uneven, the range is cut into
 * cells. Each says how many samples lie before it and in it, and codes are spread evenly over those. */
LW_DEVICE void lw_find_digits(lw_scale scale, const LW_LOCAL lw_u32 *cells, const lw_code *codes, lw_u32 *digits,
                              lw_u32 count) {
    LW_EACH_ITEM_(count) {
        const lw_code code = lw_op_max(codes[lw_k_], (lw_code)scale.low);
        digits[lw_k_] = lw_fraction(scale, lw_op_min(code, (lw_code)scale.high));
    }
    if (scale.uses_cells) {
        LW_EACH_ITEM_(count) {
            const lw_u32 cell = cells[digits[lw_k_] >> (32 - LW_CELL_BITS)];
            digits[lw_k_] = (cell & 0xFFFF0000) + (cell & 0xFFFF) * (digits[lw_k_] >> (16 - LW_CELL_BITS) & 0xFFFF);
        }
    }
    LW_EACH_ITEM_(count) digits[lw_k_] = lw_high_product(digits[lw_k_], scale.factor);
}

LW_DEVICE lw_u32 lw_digit_of(lw_scale scale, const LW_LOCAL lw_u32 *cells, lw_code code) {
    lw_u32 digit;
    lw_find_digits(scale, cells, &code, &digit, 1);
    return digit;
}

#endif
