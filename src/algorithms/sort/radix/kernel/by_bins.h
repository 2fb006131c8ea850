/* The quick way to sort a leaf starts here. Its items are counted into about as many bins, by where they lie in its
 * range, and that leaves each near its place. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_BY_BINS_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_BY_BINS_H

#include "algorithms/sort/radix/kernel/bench.h"

enum { LW_SPOT_BINS = LW_IS_BUNDLE ? 1 << 14 : LW_BINS, LW_ABSENT_BIN = LW_BINS + 4 };

LW_DEVICE void lw_clear_bins(LW_LOCAL lw_bench *bench) {
    const lw_u32 zeros[4] = {0};
    LW_EACH_ITEM_(LW_OWN_BINS / 4)
        lw_store_shared_piece((LW_LOCAL char *)(bench->room.binning.bins + 4 * LW_STRIPED_PLACE), zeros, 16);
}

/* Like lw_fraction, without the gap that a zip of two small numbers has between its halves. */
LW_DEVICE lw_u32 lw_fraction_in_box(lw_extent box, lw_code code) {
    const lw_u32 lower_shift = 32 - lw_bit_length(((lw_u32)box.greatest - (lw_u32)box.least) | 1);
    const lw_u32 lower = (lw_u32)code * (1U << lower_shift) - ((lw_u32)box.least << lower_shift);
    if (LW_CODE_WIDTH == 32) return lower;
    const lw_u32 least = (lw_u32)((lw_u64)box.least >> 32), upper = (lw_u32)((lw_u64)code >> 32) - least;
    return (lw_u32)(((lw_u64)upper << 32 | lower) >> lw_bit_length(((lw_u64)box.greatest >> 32) - least));
}

/* A spot is a bin, and 16 bits for the place within it. Floats of several exponents are more even by value than by
 * code. */
LW_DEVICE void lw_find_spots(lw_extent box, const lw_code *codes, lw_u32 *spots) {
#if defined(LW_TO_F32)
    const lw_f32 low = LW_TO_F32(LW_DECODE(box.least ^ LW_FLIP)), high = LW_TO_F32(LW_DECODE(box.greatest ^ LW_FLIP));
    const lw_f32 width = fabsf(high - low);
    if (lw_agreed(width > fminf(fabsf(low), fabsf(high)) && width > 0x1p-90F && width < 0x1p100F)) {
        const lw_f32 factor = (LW_SPOT_BINS - 1) * 0x1p16F / (high - low);
        LW_EACH_ITEM_(LW_ITEMS) spots[lw_k_] = (lw_u32)((LW_TO_F32(LW_DECODE(codes[lw_k_] ^ LW_FLIP)) - low) * factor);
        return;
    }
#endif
    const lw_u32 factor = lw_factor_for(lw_fraction_in_box(box, box.greatest), LW_SPOT_BINS) << 16;
    LW_EACH_ITEM_(LW_ITEMS) spots[lw_k_] = lw_high_product(lw_fraction_in_box(box, codes[lw_k_]), factor);
}

/* Turns counts into starts, and returns the largest. */
LW_DEVICE lw_u32 lw_sum_bins(LW_LOCAL lw_bench *bench) {
    LW_LOCAL char *own = (LW_LOCAL char *)(bench->room.binning.bins + lw_thread() * LW_OWN_BINS);
    lw_u32 counts[4], sum = 0, largest = 0;
    LW_UNROLL
    for (lw_u32 at = 0; at < 4 * LW_OWN_BINS; at += 16) {
        lw_load_shared_piece(counts, own + at, 16);
        LW_EACH_ITEM_(4) sum += counts[lw_k_], largest = lw_op_max(largest, counts[lw_k_]);
    }
    lw_u32 start = lw_warp_exclusive_scan(sum, 0, lw_op_add, LW_WARP_SIZE);
    largest = lw_warp_reduce(largest, lw_op_max, LW_WARP_SIZE);
    if (lw_lane() == LW_WARP_SIZE - 1) bench->totals[lw_warp()] = lw_packed_(start + sum, largest);
    lw_sync();
    sum = 0;
    LW_EACH_ITEM_(LW_PARTS_(LW_WARPS, LW_WARP_SIZE)) {
        const lw_u32 warp = lw_k_ * LW_WARP_SIZE + lw_lane(), total = bench->totals[warp % LW_WARPS];
        sum += warp < lw_warp() ? total & 0xFFFF : 0;
        largest = lw_op_max(largest, total >> 16);
    }
    start += lw_warp_reduce(sum, lw_op_add, LW_WARP_SIZE);
    LW_UNROLL
    for (lw_u32 at = 0; at < 4 * LW_OWN_BINS; at += 16) {
        lw_load_shared_piece(counts, own + at, 16);
        LW_EACH_ITEM_(4) sum = counts[lw_k_], counts[lw_k_] = start, start += sum;
        lw_store_shared_piece(own + at, counts, 16);
    }
    if (lw_thread() == LW_THREADS - 1) bench->room.binning.bins[LW_BINS] = start;
    lw_sync();
    return lw_warp_reduce(largest, lw_op_max, LW_WARP_SIZE);
}

/* Replaces each item's bin by that and its rank there, and returns the size of the largest. */
LW_DEVICE lw_u32 lw_fill_bins(LW_LOCAL lw_bench *bench, lw_u32 count, lw_u32 *bins) {
    LW_EACH_ITEM_(LW_ITEMS) {
        const lw_u32 bin = LW_EXISTS(count) ? bins[lw_k_] : LW_ABSENT_BIN + lw_lane();
        bins[lw_k_] = lw_packed_(bin, lw_atomic_add(bench->room.binning.bins + bin, 1U));
    }
    lw_sync();
    return lw_sum_bins(bench);
}

/* A segment, or a bin that is split again, has bins in proportion to its items. */
LW_DEVICE lw_u32 lw_bin_within(lw_u32 start, lw_u32 length, lw_u32 sixteen_bits) {
    return (start + (sixteen_bits * length >> 16)) * LW_OWN_BINS / LW_ITEMS;
}

/* Gives each item a place among those of its bin, and returns the size of the largest. With `may_split`, large bins are
 * split once, which parts most repeated codes from their neighbours. */
LW_DEVICE lw_u32 lw_place_in_bins(LW_LOCAL lw_bench *bench, const LW_LOCAL lw_stretch *leaf, lw_extent box,
                                  const lw_code *codes, lw_bool may_split, lw_u32 *places) {
    const LW_LOCAL lw_u32 *starts = bench->room.binning.bins;
    lw_find_spots(box, codes, places);
    LW_EACH_ITEM_(LW_ITEMS) {
        const lw_u32 start = lw_striped_start(bench, lw_k_);
        places[lw_k_] = LW_IS_BUNDLE ? lw_bin_within(start, bench->room.binning.lengths[start], places[lw_k_] >> 14)
                                     : places[lw_k_] >> 16;
    }
    lw_u32 largest = lw_fill_bins(bench, leaf->count, places);
    if (LW_TAGS_ARE_CODES && lw_agreed(may_split && largest > LW_REFINED_RUNS * LW_HALF_RUN)) {
        /* The shuffle keeps the compiler from saving the first spots for this. */
        lw_find_spots(lw_broadcast(box, 0, LW_WARP_SIZE), codes, places);
        LW_EACH_ITEM_(LW_ITEMS) {
            const lw_u32 bin = places[lw_k_] >> 16;
            places[lw_k_] = lw_bin_within(starts[bin], starts[bin + 1] - starts[bin], places[lw_k_] & 0xFFFF);
        }
        lw_sync();
        lw_clear_bins(bench);
        lw_sync();
        largest = lw_fill_bins(bench, leaf->count, places);
    }
    LW_EACH_ITEM_(LW_ITEMS) places[lw_k_] = starts[places[lw_k_] & 0xFFFF] + (places[lw_k_] >> 16);
    return largest;
}

#endif
