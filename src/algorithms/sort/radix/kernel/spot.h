/* A spot is a guess at where an item of a leaf belongs, as a fraction of the leaf. It never falls as codes rise, and
 * those of different segments differ. It leaves its low bits for a token that is a place. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_SPOT_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_SPOT_H

#include "algorithms/sort/radix/kernel/bench.h"
#include "algorithms/sort/radix/kernel/scale.h"

enum { LW_SPOT_BITS = 32 - LW_TILE_BITS };

/* Finds the thread's codes, and finds bounds on the leaf's. A box is far too wide for small numbers of both signs.
 * Has a barrier. */
LW_DEVICE lw_extent lw_survey(const lw_env *env, LW_LOCAL lw_bench *bench, LW_LOCAL lw_task *task, const lw_u32 *tokens,
                              lw_code *codes) {
    lw_box own = lw_empty_box();
    lw_bool has_twins = false;
    LW_EACH_ITEM_(LW_ITEMS) {
        lw_widen_box(&own, codes[lw_k_] = lw_code_of_token(env, bench, tokens[lw_k_]));
        has_twins |= lw_is_twin(lw_key_of_token(env, bench, tokens[lw_k_]));
    }
    if (has_twins) (void)lw_atomic_or(&task->has_twins, 1U);
    lw_post_box(own, bench->extents);
    lw_sync();
    const lw_extent box = lw_block_box(bench->extents);
    if (LW_HALVES == 1 || !lw_agreed(((lw_u64)box.greatest >> 32) - ((lw_u64)box.least >> 32) == 1)) return box;
    const lw_extent exact = lw_exact_extent(codes, LW_ITEMS, bench->extents);
    return (lw_u64)(exact.greatest - exact.least) >> 32 ? box : exact;
}

/* Like lw_fraction, without the gap that a zip of two small numbers has between its halves. */
LW_DEVICE lw_u32 lw_fraction_in_box(lw_extent box, lw_code code) {
    const lw_u64 span = (lw_code)(box.greatest - box.least), past = (lw_code)(code - box.least);
    const lw_u32 lower = (lw_u32)past * (1U << (31 - lw_highest_bit((lw_u32)span | 1)));
    return LW_HALVES == 1 ? lower : (lw_u32)((past >> 32 << 32 | lower) >> (lw_bit_length(span >> 32) & 63));
}

/* Returns how many top bits of the spots tell different codes apart, or more than they have. Floats of several
 * exponents are more even by value than by code. */
LW_DEVICE lw_u32 lw_spread_codes(lw_extent box, const lw_code *codes, lw_u32 *spots) {
#if defined(LW_TO_F32)
    const lw_f32 low = LW_TO_F32(LW_DECODE(box.least ^ LW_FLIP)), high = LW_TO_F32(LW_DECODE(box.greatest ^ LW_FLIP)),
                 width = fabsf(high - low);
    if (lw_agreed(width > fminf(fabsf(low), fabsf(high)) && width > 0x1p-90F && width < 0x1p100F)) {
        const lw_f32 factor = 0x1.FFFp31F / (high - low);
        LW_EACH_ITEM_(LW_ITEMS) spots[lw_k_] = (lw_u32)((LW_TO_F32(LW_DECODE(codes[lw_k_] ^ LW_FLIP)) - low) * factor);
        return LW_CODE_WIDTH;
    }
#endif
    const lw_u64 span = (lw_code)(box.greatest - box.least);
    const lw_u32 stretch = (lw_factor_for(lw_fraction_in_box(box, box.greatest), 1 << 14) - (1 << 14)) << 18;
    LW_EACH_ITEM_(LW_ITEMS) {
        const lw_u32 fraction = lw_fraction_in_box(box, codes[lw_k_]);
        spots[lw_k_] = fraction + lw_high_product(fraction, stretch);
    }
    return lw_bit_length(span >> 32) + lw_bit_length((lw_u32)span | 1);
}

LW_DEVICE lw_u32 lw_find_spots(const LW_LOCAL lw_bench *bench, lw_extent box, const lw_code *codes, lw_u32 *spots) {
    const lw_u32 telling_bits = lw_spread_codes(box, codes, spots);
    LW_EACH_ITEM_(LW_IS_BUNDLE ? LW_ITEMS : 0) {
        const lw_u32 start = lw_segment_start(bench, lw_first_own(), lw_k_ * LW_WARP_SIZE),
                     length = bench->room.binning.lengths[start];
        spots[lw_k_] = (start << LW_SPOT_BITS) + (spots[lw_k_] >> LW_TILE_BITS) * length;
    }
    LW_EACH_ITEM_(LW_TOKENS_ARE_CODES ? 0 : LW_ITEMS) spots[lw_k_] &= ~(LW_TILE - 1U);
    return LW_IS_BUNDLE ? LW_CODE_WIDTH : telling_bits;
}

#endif
