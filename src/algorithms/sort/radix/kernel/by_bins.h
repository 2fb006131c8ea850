/* The quick way to sort a leaf starts here. Its items are counted into bins by their spots, which leaves each near its
 * place. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_BY_BINS_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_BY_BINS_H

#include "algorithms/sort/radix/kernel/spot.h"

LW_DEVICE void lw_clear_bins(LW_LOCAL lw_bench *bench) {
    const lw_u32 zeros[4] = {0};
    LW_EACH_ITEM_(LW_OWN_BINS / 4)
        lw_store_shared_piece((LW_LOCAL char *)(bench->room.binning.bins + 4 * LW_STRIPED_PLACE), zeros, 16);
}

/* Turns counts into starts, and returns the largest. */
LW_DEVICE lw_u32 lw_sum_bins(LW_LOCAL lw_bench *bench) {
    LW_LOCAL char *own = (LW_LOCAL char *)(bench->room.binning.bins + lw_thread() * LW_OWN_BINS);
    lw_u32 counts[LW_OWN_BINS], sum = 0, largest = 0;
    LW_EACH_ITEM_(LW_OWN_BINS / 4) lw_load_shared_piece(counts + 4 * lw_k_, own + 16 * lw_k_, 16);
    LW_EACH_ITEM_(LW_OWN_BINS) sum += counts[lw_k_], largest = lw_op_max(largest, counts[lw_k_]);
    largest = lw_warp_reduce(largest, lw_op_max, LW_WARP_SIZE);
    if (lw_lane() == 0) bench->totals[1][lw_warp()] = largest;
    lw_u32 start = lw_block_sum_before(bench, sum);
    LW_EACH_ITEM_(LW_WARP_ROUNDS)
        largest = lw_op_max(largest, bench->totals[1][(lw_k_ * LW_WARP_SIZE + lw_lane()) % LW_WARPS]);
    LW_EACH_ITEM_(LW_OWN_BINS) sum = counts[lw_k_], counts[lw_k_] = start, start += sum;
    LW_EACH_ITEM_(LW_OWN_BINS / 4) lw_store_shared_piece(own + 16 * lw_k_, counts + 4 * lw_k_, 16);
    if (lw_thread() == LW_THREADS - 1) bench->room.binning.bins[LW_BINS] = start;
    lw_sync();
    return lw_warp_reduce(largest, lw_op_max, LW_WARP_SIZE);
}

/* Joins each item's bin with its rank there, and returns the size of the largest. */
LW_DEVICE lw_u32 lw_fill_bins(LW_LOCAL lw_bench *bench, lw_u32 count, lw_u32 *bins) {
    LW_EACH_ITEM_(LW_ITEMS) {
        const lw_u32 bin = LW_EXISTS(count) ? bins[lw_k_] : LW_BINS + 4 + lw_lane();
        bins[lw_k_] = lw_packed_(bin, lw_atomic_add(bench->room.binning.bins + bin, 1U));
    }
    lw_sync();
    return lw_sum_bins(bench);
}

/* Bare items get new bins in proportion to how many each has. That parts most repeated codes from their neighbours. */
LW_DEVICE void lw_guess_by_spots(const LW_LOCAL lw_bench *bench, lw_extent box, const lw_code *codes, lw_u32 *spots,
                                 lw_u32 *places) {
    const LW_LOCAL lw_u32 *starts = bench->room.binning.bins;
    /* The shuffles keep the compiler from saving the first products, for which it has no registers. */
    const lw_u32 bins = lw_broadcast(0U + LW_BINS, 0, LW_WARP_SIZE);
    if (LW_TOKENS_ARE_CODES) (void)lw_find_spots(bench, lw_broadcast(box, 0, LW_WARP_SIZE), codes, spots);
    LW_EACH_ITEM_(LW_ITEMS) {
        const lw_u32 bin = places[lw_k_] & 0xFFFF, start = starts[bin];
        places[lw_k_] = start + lw_high_product(spots[lw_k_] * bins, starts[bin + 1] - start);
    }
}

/* A large bin is mostly one repeated code, and its first item most likely has that. Those items belong in the order of
 * their own places, and the others at either end. Has a barrier. */
LW_DEVICE void lw_guess_by_places(LW_LOCAL lw_bench *bench, lw_u32 count, const lw_u32 *spots, lw_u32 *places) {
    const LW_LOCAL lw_u32 *starts = bench->room.binning.bins;
    LW_LOCAL lw_u32 *first_spots = bench->room.binning.tags;
    LW_EACH_ITEM_(LW_ITEMS)
        if (LW_EXISTS(count) && places[lw_k_] <= 0xFFFF) first_spots[starts[places[lw_k_]]] = spots[lw_k_];
    lw_sync();
    const lw_u32 step = ~0U / count, fraction = lw_first_own() * step;
    LW_EACH_ITEM_(LW_ITEMS) {
        const lw_u32 bin = places[lw_k_] & 0xFFFF, start = starts[bin], usual = first_spots[start % LW_TILE];
        const lw_u32 own = spots[lw_k_] < usual   ? 0
                           : spots[lw_k_] > usual ? ~0U
                                                  : fraction + lw_k_ * LW_WARP_SIZE * step;
        places[lw_k_] = start + lw_high_product(own, starts[bin + 1] - start);
    }
}

/* Gives each item a place among those of its bin, and returns the size of the largest. With `may_split`, the items are
 * binned again by a better guess at their places if any bin is large. */
LW_DEVICE lw_u32 lw_place_in_bins(LW_LOCAL lw_bench *bench, const LW_LOCAL lw_task *task, lw_extent box,
                                  const lw_code *codes, lw_u32 *spots, lw_bool may_split, lw_u32 *places) {
    const LW_LOCAL lw_u32 *starts = bench->room.binning.bins;
    LW_EACH_ITEM_(LW_ITEMS) places[lw_k_] = lw_high_product(spots[lw_k_], LW_BINS);
    lw_u32 largest = lw_fill_bins(bench, task->count, places);
    if ((LW_IS_BARE || !LW_IS_BUNDLE) && lw_agreed(may_split && largest > LW_REFINED_RUNS * LW_HALF_RUN)) {
        if (LW_IS_BARE)
            lw_guess_by_spots(bench, box, codes, spots, places);
        else
            lw_guess_by_places(bench, task->count, spots, places);
        LW_EACH_ITEM_(LW_ITEMS) places[lw_k_] = places[lw_k_] * LW_OWN_BINS / LW_ITEMS;
        lw_sync();
        lw_clear_bins(bench);
        lw_sync();
        largest = lw_fill_bins(bench, task->count, places);
    }
    LW_EACH_ITEM_(LW_ITEMS) places[lw_k_] = starts[places[lw_k_] & 0xFFFF] + (places[lw_k_] >> 16);
    return largest;
}

#endif
