/* Finds the stable order of a tile's places by their digits. Each warp counts its own, the counts are stacked, and
 * atomics on them give the ranks. That is stable if a warp's atomics are served lane by lane, which no GPU promises. So
 * the order is checked, and if it is another the ranks are found again by votes. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_RANK_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_RANK_H

#include "algorithms/sort/radix/kernel/bench.h"

/* Where the thread's digit lies in the tile's order, if it has one. */
typedef struct {
    lw_u32 start, end;
} lw_span;

/* Items that the tile lacks get the last digit. Has barriers, the last at its end. */
LW_DEVICE lw_span lw_count_digits(LW_LOCAL lw_bench *bench, lw_u32 count, lw_u32 *digits) {
    LW_LOCAL lw_u32 *own = bench->room.tile.counts[lw_warp()], *column = bench->room.tile.counts[0] + lw_thread();
    if (lw_agreed(count < LW_TILE))
        LW_EACH_ITEM_(LW_ITEMS) digits[lw_k_] = LW_EXISTS(count) ? digits[lw_k_] : LW_DIGITS - 1;
    lw_clear_warp_counts_(own, 2 * LW_DIGITS, LW_WARP_SIZE);
    LW_EACH_ITEM_(LW_ITEMS) (void)lw_atomic_add(own + digits[lw_k_], 1U);
    lw_sync();
    lw_u32 total = 0;
    if (lw_thread() < LW_DIGITS)
        LW_EACH_ITEM_(LW_WARPS) total += column[lw_k_ * LW_DIGITS];
    lw_span span;
    span.start = span.end = lw_block_sum_before(bench, total);
    if (lw_thread() < LW_DIGITS) {
        LW_EACH_ITEM_(LW_WARPS) {
            const lw_u32 of_warp = column[lw_k_ * LW_DIGITS];
            column[lw_k_ * LW_DIGITS] = span.end, span.end += of_warp;
        }
    }
    lw_sync();
    return span;
}

/* In a stable order, places fall only where a digit starts. Has a barrier. */
LW_DEVICE lw_bool lw_is_stable(LW_LOCAL lw_bench *bench, lw_span span) {
    const LW_LOCAL lw_u16 *order = bench->room.tile.order;
    const LW_LOCAL lw_u32 *pairs = bench->room.tile.pairs + lw_thread();
    lw_u32 rises = 0;
    LW_EACH_ITEM_(LW_ITEMS / 2) {
        const lw_u32 two = pairs[lw_k_ * LW_THREADS], next_two = two >> 16 | pairs[lw_k_ * LW_THREADS + 1] << 16;
        rises += lw_count_bits((next_two + 0x80008000 - two) & 0x80008000);
    }
    if (span.start && span.start < span.end) rises += order[span.start] < order[span.start - 1];
    rises = lw_warp_reduce(rises, lw_op_add, LW_WARP_SIZE);
    if (lw_lane() == 0) bench->room.tile.rises[lw_warp()] = rises;
    lw_sync();
    return lw_agreed(lw_total_before(bench->room.tile.rises, LW_WARPS) == LW_TILE);
}

/* Whether the warp's atomics would queue for one count, as those of absent items do. */
LW_DEVICE lw_bool lw_would_queue(lw_u32 count, const lw_u32 *digits) {
    const lw_u32 alike = lw_count_bits(lw_ballot(digits[0] == lw_broadcast(digits[0], 0, LW_WARP_SIZE), LW_WARP_SIZE));
    return lw_agreed(alike > LW_WARP_SIZE / LW_CROWDED_SHARE || (lw_warp() + 1) * LW_WARP_SIZE * LW_ITEMS > count);
}

/* Like adding 1 in each lane, but the first lane adds for all that have its digit. */
LW_DEVICE lw_u32 lw_count_together(LW_LOCAL lw_u32 *counts, lw_u32 digit) {
    const lw_bool is_like = digit == lw_broadcast(digit, 0, LW_WARP_SIZE);
    const lw_lane_mask_ like = (lw_lane_mask_)lw_ballot(is_like, LW_WARP_SIZE);
    lw_u32 before = 0;
    if (!is_like || lw_lane() == 0) before = lw_atomic_add(counts + digit, is_like ? lw_count_bits(like) : 1U);
    const lw_u32 first = lw_broadcast(before, 0, LW_WARP_SIZE);
    return is_like ? first + lw_count_bits(like & (((lw_lane_mask_)1 << lw_lane()) - 1)) : before;
}

/* Returns whether the order is right; if not, the caller counts again and `votes`. Ends with a barrier. */
LW_DEVICE lw_bool lw_order_places(LW_LOCAL lw_bench *bench, lw_u32 count, lw_bool votes, lw_span span,
                                  const lw_u32 *digits) {
    const lw_u32 first = lw_afresh(lw_first_own());
    LW_LOCAL lw_u32 *own = bench->room.tile.counts[first / (LW_WARP_SIZE * LW_ITEMS)];
    LW_LOCAL lw_u16 *order = bench->room.tile.order;
    if (lw_thread() == 0) order[LW_TILE] = LW_TILE - 1;
    if (lw_agreed(votes)) {
        LW_EACH_ITEM_(LW_ITEMS) {
            const lw_lane_mask_ peers = lw_peers_(digits[lw_k_], LW_DIGIT_BITS, LW_WARP_SIZE);
            lw_u32 rank;
            lw_rank_among_(peers, own[digits[lw_k_]], rank);
            order[rank] = (lw_u16)(first + lw_k_ * LW_WARP_SIZE);
        }
    } else if (lw_would_queue(count, digits)) {
        LW_EACH_ITEM_(LW_ITEMS) order[lw_count_together(own, digits[lw_k_])] = (lw_u16)(first + lw_k_ * LW_WARP_SIZE);
    } else {
        LW_EACH_BATCH_OF_ITEMS(done) {
            lw_u32 ranks[LW_BATCH];
            LW_EACH_ITEM_(LW_BATCH) ranks[lw_k_] = lw_atomic_add(own + digits[done + lw_k_], 1U);
            LW_EACH_ITEM_(LW_BATCH) order[ranks[lw_k_]] = (lw_u16)(first + (done + lw_k_) * LW_WARP_SIZE);
        }
    }
    lw_sync();
    return lw_is_stable(bench, span);
}

#endif
