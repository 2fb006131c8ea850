/* Puts a tile's tokens in the order of their digits. Each warp counts its own, the counts are stacked, and atomics on
 * them give the places. That is stable if a warp's atomics are served lane by lane, which no GPU promises. So where the
 * order can be seen it is checked, and if it is another the places are found again by votes. */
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

/* Tokens are places here, so in a stable order they fall only where a digit starts. Has a barrier. */
LW_DEVICE lw_bool lw_is_stable(LW_LOCAL lw_bench *bench, lw_span span) {
    const LW_LOCAL lw_token *order = bench->room.tile.order;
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

/* Returns whether the order is right; if not, the caller starts again and `votes`. A warp also votes if its atomics
 * would queue for one count, or if it has absent items. Ends with a barrier. */
LW_DEVICE lw_bool lw_place_tokens(LW_LOCAL lw_bench *bench, lw_u32 count, lw_bool votes, lw_span span,
                                  const lw_u32 *digits, const lw_u32 *tokens) {
    LW_LOCAL lw_u32 *own = bench->room.tile.counts[lw_warp()];
    LW_LOCAL lw_token *order = bench->room.tile.order;
    const lw_u32 alike = lw_count_bits(lw_ballot(digits[0] == lw_broadcast(digits[0], 0, LW_WARP_SIZE), LW_WARP_SIZE));
    const lw_u32 first = LW_TOKENS_ARE_CODES ? 0 : lw_afresh(lw_first_own());
    votes |= (lw_warp() + 1) * LW_WARP_SIZE * LW_ITEMS > count || alike > LW_WARP_SIZE / LW_CROWDED_SHARE;
    if (LW_SHOWS_ORDER && lw_thread() == 0) order[LW_TILE] = LW_TILE - 1;
#define LW_TOKEN_(k) (lw_token)(LW_TOKENS_ARE_CODES ? tokens[k] : first + (k)*LW_WARP_SIZE)
    if (lw_any(votes, LW_WARP_SIZE)) {
        LW_EACH_ITEM_(LW_ITEMS) {
            const lw_lane_mask_ peers = lw_peers_(digits[lw_k_], LW_DIGIT_BITS, LW_WARP_SIZE);
            lw_u32 place;
            lw_rank_among_(peers, own[digits[lw_k_]], place);
            order[place] = LW_TOKEN_(lw_k_);
        }
    } else {
        LW_EACH_BATCH_OF_ITEMS(done) {
            lw_u32 places[LW_BATCH];
            LW_EACH_ITEM_(LW_BATCH) places[lw_k_] = lw_atomic_add(own + digits[done + lw_k_], 1U);
            LW_EACH_ITEM_(LW_BATCH) order[places[lw_k_]] = LW_TOKEN_(done + lw_k_);
        }
    }
    lw_sync();
    return !LW_SHOWS_ORDER || lw_is_stable(bench, span);
}

#endif
