/* The quick way to sort a leaf. Its tags are counted into about as many bins, by where they lie in its range. That
 * leaves each near its place, and threads then sort overlapping runs of them in their registers. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_BY_BINS_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_BY_BINS_H

#include "algorithms/sort/radix/kernel/bench.h"

enum { LW_HALF_RUN = LW_ITEMS / 2, LW_FINE_BINS = LW_IS_BUNDLE ? 1 << 16 : LW_BINS };

LW_DEVICE LW_LOCAL lw_tag *lw_tag_at(LW_LOCAL lw_bench *bench, lw_u32 place) {
    return bench->room.binning.tags + place + place / LW_BANK_TAGS;
}

LW_DEVICE void lw_clear_bins(LW_LOCAL lw_bench *bench) {
    const lw_u32 zeros[4] = {0};
    LW_EACH_ITEM_(LW_OWN_BINS / 4)
        lw_store_shared_piece((LW_LOCAL char *)(bench->room.binning.bins + 4 * LW_STRIPED_PLACE), zeros, 16);
}

/* Floats of several exponents are more even by value than by code. */
LW_DEVICE void lw_find_bins(const lw_env *env, lw_extent extent, const lw_code *codes, lw_u32 *bins) {
#if defined(LW_TO_F32)
    const lw_f32 low = LW_TO_F32(LW_DECODE(extent.least ^ lw_flip(env))),
                 high = LW_TO_F32(LW_DECODE(extent.greatest ^ lw_flip(env)));
    const lw_f32 width = fabsf(high - low);
    if (width > fminf(fabsf(low), fabsf(high)) && width > 0x1p-100F && width < 0x1p100F) {
        const lw_f32 factor = (LW_FINE_BINS - 1) / (high - low);
        LW_EACH_ITEM_(LW_ITEMS)
            bins[lw_k_] = (lw_u32)((LW_TO_F32(LW_DECODE(codes[lw_k_] ^ lw_flip(env))) - low) * factor);
        return;
    }
#endif
    const lw_scale scale = lw_even_scale(extent.least, extent.greatest, LW_FINE_BINS);
    LW_EACH_ITEM_(LW_ITEMS) bins[lw_k_] = lw_scaled(scale, codes[lw_k_]);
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
    if (lw_lane() == LW_WARP_SIZE - 1) bench->totals[lw_warp()] = lw_packed(start + sum, largest);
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
    lw_sync();
    return lw_warp_reduce(largest, lw_op_max, LW_WARP_SIZE);
}

/* Gives each item a place among those of its bin, and returns the size of the largest. In a bundle, a segment has a bin
 * for each of its items. */
LW_DEVICE lw_u32 lw_place_in_bins(const lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 count, lw_extent extent,
                                  const lw_code *codes, lw_u32 *places) {
    LW_LOCAL lw_u32 *bins = bench->room.binning.bins;
    lw_find_bins(env, extent, codes, places);
    LW_EACH_ITEM_(LW_ITEMS) {
        const lw_u32 start = lw_segment_start(bench, LW_STRIPED_PLACE);
        const lw_u32 own =
            LW_IS_BUNDLE ? start + (places[lw_k_] * bench->room.binning.lengths[start] >> 16) : places[lw_k_];
        const lw_u32 bin = LW_EXISTS(count) ? own : LW_BINS + lw_lane();
        places[lw_k_] = lw_packed(bin, lw_atomic_add(bins + bin, 1U));
    }
    lw_sync();
    const lw_u32 largest = lw_sum_bins(bench);
    LW_EACH_ITEM_(LW_ITEMS) places[lw_k_] = bins[places[lw_k_] & 0xFFFF] + (places[lw_k_] >> 16);
    return largest;
}

/* Batcher's merge of sorted runs of 2^`run_bits` into runs of twice that. */
LW_DEVICE void lw_merge_runs(lw_tag *tags, lw_u32 run_bits) {
    LW_UNROLL
    for (lw_u32 step = 0; step < LW_ITEM_BITS; step++) {
        const lw_u32 gap = 1U << run_bits >> step;
        LW_EACH_ITEM_(LW_ITEMS) {
            const lw_u32 other = (lw_k_ + gap) % LW_ITEMS;
            if (!gap || !(lw_k_ & gap) != !step || (lw_k_ ^ (lw_k_ + gap)) >> (run_bits + 1)) continue;
            const lw_tag first = tags[lw_k_], second = tags[other];
            const lw_bool swaps = second < first;
            tags[lw_k_] = swaps ? second : first;
            tags[other] = swaps ? first : second;
        }
    }
}

/* A bin that reaches into m half runs is sorted after m rounds. */
LW_DEVICE void lw_sort_runs(LW_LOCAL lw_bench *bench, lw_u32 count, lw_u32 largest_bin) {
    const lw_u32 rounds = largest_bin > 1 ? (largest_bin - 2) / LW_HALF_RUN + 2 : 0;
    LW_NO_UNROLL
    for (lw_u32 round = 0; round < rounds; round++) {
        const lw_u32 first = lw_thread() * LW_ITEMS + round % 2 * LW_HALF_RUN;
        if (first + round % 2 * LW_HALF_RUN < count) {
            LW_LOCAL lw_tag *front = lw_tag_at(bench, first), *back = lw_tag_at(bench, first + LW_HALF_RUN);
            lw_tag tags[LW_ITEMS];
            LW_EACH_ITEM_(LW_HALF_RUN) tags[lw_k_] = front[lw_k_], tags[LW_HALF_RUN + lw_k_] = back[lw_k_];
            if (round == 0)
                LW_EACH_ITEM_(LW_ITEM_BITS - 1) lw_merge_runs(tags, lw_k_);
            lw_merge_runs(tags, LW_ITEM_BITS - 1);
            LW_EACH_ITEM_(LW_HALF_RUN) front[lw_k_] = tags[lw_k_], back[lw_k_] = tags[LW_HALF_RUN + lw_k_];
        }
        lw_sync();
    }
}

#endif
