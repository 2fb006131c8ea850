/* Sorts tags that are near their places. A tag is a token that is a code, or else an item's spot plus its token. In
 * each round a thread sorts a run of them in its registers, and the runs of one round lie halfway between those of the
 * last. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_BY_RUNS_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_BY_RUNS_H

#include "algorithms/sort/radix/kernel/bench.h"

LW_DEVICE LW_LOCAL lw_u32 *lw_tag_at(LW_LOCAL lw_bench *bench, lw_u32 place, lw_u32 step) {
    return lw_padded(bench->room.binning.tags, place, step);
}

LW_DEVICE void lw_order_pair(lw_u32 *first, lw_u32 *second) {
    const lw_u32 a = *first, b = *second;
    *first = lw_op_min(a, b), *second = lw_op_max(a, b);
}

/* Batcher's merge of sorted runs of 2^`run_bits` into runs of twice that. */
LW_DEVICE void lw_merge_runs(lw_u32 *tags, lw_u32 run_bits) {
    LW_UNROLL
    for (lw_u32 step = 0; step < LW_ITEM_BITS; step++) {
        const lw_u32 gap = 1U << run_bits >> step;
        LW_EACH_ITEM_(LW_ITEMS) {
            const lw_bool is_paired = gap && !(lw_k_ & gap) == !step && !((lw_k_ ^ (lw_k_ + gap)) >> (run_bits + 1));
            if (is_paired) lw_order_pair(tags + lw_k_, tags + (lw_k_ + gap) % LW_ITEMS);
        }
    }
}

/* A bin that reaches into m half runs is sorted after m rounds, and so is everything after a round that moves nothing.
 * Returns false if that takes too many, or seems sure to. Without `keeps_order`, tags with one spot may end in any
 * order. */
LW_DEVICE lw_bool lw_sort_runs(LW_LOCAL lw_bench *bench, lw_u32 count, lw_u32 largest_bin, lw_bool keeps_order) {
    const lw_u32 rounds = largest_bin > 1 ? (largest_bin - 2) / LW_HALF_RUN + 2 : 0;
    const lw_u32 ignored = keeps_order || LW_TOKENS_ARE_CODES ? 0 : LW_TILE - 1;
    LW_NO_UNROLL
    for (lw_u32 round = 0; round < rounds; round++) {
        const lw_u32 first = lw_thread() * LW_ITEMS + round % 2 * LW_HALF_RUN;
        LW_LOCAL lw_u32 *front = lw_tag_at(bench, first, 0), *back = lw_tag_at(bench, first + LW_HALF_RUN, 0);
        const lw_bool moves =
            round ? first + LW_HALF_RUN < count && (back[0] | ignored) < front[LW_HALF_RUN - 1] : first < count;
        if (moves) {
            lw_u32 tags[LW_ITEMS];
            LW_EACH_ITEM_(LW_HALF_RUN) tags[lw_k_] = front[lw_k_], tags[LW_HALF_RUN + lw_k_] = back[lw_k_];
            if (round == 0)
                LW_EACH_ITEM_(LW_ITEM_BITS - 1) lw_merge_runs(tags, lw_k_);
            lw_merge_runs(tags, LW_ITEM_BITS - 1);
            LW_EACH_ITEM_(LW_HALF_RUN) front[lw_k_] = tags[lw_k_], back[lw_k_] = tags[LW_HALF_RUN + lw_k_];
        }
        const lw_bool may_stop = round && round + 2 < rounds;
        if (may_stop && moves) (void)lw_atomic_max(bench->busy_rounds + round % 2, round);
        if (round == LW_TRIAL_ROUND && moves) (void)lw_atomic_add(&bench->late_runs, 1U);
        lw_sync();
        if (may_stop && lw_agreed(bench->busy_rounds[round % 2] != round)) break;
        if (round == LW_MOST_ROUNDS) return false;
        if (round == LW_TRIAL_ROUND && lw_agreed(rounds > LW_MOST_ROUNDS && 2 * bench->late_runs > LW_MOST_ROUNDS))
            return false;
    }
    return true;
}

#endif
