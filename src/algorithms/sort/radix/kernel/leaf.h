/* A block sorts a leaf in shared memory. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_LEAF_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_LEAF_H

#include "algorithms/sort/radix/kernel/by_bins.h"
#include "algorithms/sort/radix/kernel/by_digits.h"
#include "algorithms/sort/radix/kernel/gather.h"
#include "algorithms/sort/radix/kernel/put.h"
#include "algorithms/sort/radix/kernel/ties.h"

/* Returns false if the spots are too uneven. A bundle of short segments has those for bins. */
LW_DEVICE lw_bool lw_sort_tags(const lw_env *env, LW_LOCAL lw_bench *bench, const LW_LOCAL lw_task *task, lw_extent box,
                               const lw_code *codes) {
    const lw_bool keeps_order = !LW_IS_BARE || task->has_twins;
    lw_u32 spots[LW_ITEMS], places[LW_ITEMS], largest = LW_IS_BUNDLE ? bench->longest : 0;
    const lw_u32 telling_bits = lw_find_spots(bench, box, codes, spots);
    const lw_bool bins_suffice = !keeps_order && telling_bits <= lw_highest_bit(LW_BINS);
    /* One stable pass does better than bins and ties. */
    if (!LW_IS_BUNDLE && lw_agreed(keeps_order && telling_bits <= LW_DIGIT_BITS)) return false;
    if (LW_IS_BUNDLE && lw_agreed(largest <= LW_UNBINNED_RUNS * LW_HALF_RUN)) {
        LW_EACH_ITEM_(LW_ITEMS) places[lw_k_] = LW_OWN_PLACE;
        lw_sync();
    } else {
        largest =
            lw_place_in_bins(bench, task, box, codes, spots, !LW_IS_BARE || (!keeps_order && !bins_suffice), places);
    }
    if (lw_agreed(keeps_order && largest > LW_MOST_RUNS * LW_HALF_RUN)) return false;
    const lw_u32 count = task->count;
    LW_EACH_ITEM_(LW_ITEMS)
        if (LW_EXISTS(count))
            *lw_tag_at(bench, places[lw_k_], 0) =
                LW_TOKENS_ARE_CODES ? (lw_u32)codes[lw_k_] : spots[lw_k_] + LW_OWN_PLACE;
    if (lw_thread() < LW_ITEMS) *lw_tag_at(bench, count + lw_thread(), 0) = ~0U;
    lw_sync();
    if (!lw_sort_runs(bench, count, bins_suffice ? 1 : largest, keeps_order)) return false;
    return LW_TOKENS_ARE_CODES || lw_agreed(telling_bits <= LW_SPOT_BITS) || lw_settle_ties(env, bench, count);
}

LW_DEVICE void lw_keep_order(LW_LOCAL lw_bench *bench, lw_u32 *tokens) {
    lw_lay_out_tokens(bench, tokens);
    lw_read_order(bench->room.tile.tokens, lw_current_task(bench), tokens);
}

/* Replaces the tokens of the thread's own items by those of its stored places. Codes that fail to be sorted as tags are
 * taken back from there, which saves holding them. */
LW_DEVICE void lw_order_leaf(const lw_env *env, LW_LOCAL lw_bench *bench, LW_LOCAL lw_task *task, lw_u32 *tokens) {
    lw_code codes[LW_ITEMS];
    if (lw_thread() == 0)
        bench->is_unsorted = bench->groups = bench->late_runs = bench->busy_rounds[0] = bench->busy_rounds[1] = 0;
    lw_clear_bins(bench);
    const lw_extent box = lw_survey(env, bench, task, tokens, codes);
    if (lw_agreed(box.least == box.greatest || task->errand.kind == LW_MOVE_SORTED)) {
        lw_keep_order(bench, tokens);
    } else if (lw_sort_tags(env, bench, task, box, codes)) {
        LW_EACH_ITEM_(LW_ITEMS) {
            const lw_u32 tag =
                *lw_tag_at(bench, lw_stored_place(task, lw_k_ != 0), lw_k_ ? (lw_k_ - 1) * LW_THREADS : 0);
            tokens[lw_k_] = LW_TOKENS_ARE_CODES ? tag : tag % LW_TILE;
        }
    } else {
        LW_EACH_ITEM_(LW_TOKENS_ARE_CODES ? LW_ITEMS : 0)
            tokens[lw_k_] = *lw_tag_at(bench, lw_op_min(LW_OWN_PLACE, task->count - 1), 0);
        lw_sort_by_digits(env, bench, task->count, box, tokens);
        lw_keep_order(bench, tokens);
    }
}

/* Sorts these items of the round's source. A bundle meanwhile prefetches those that follow. */
LW_DEVICE void lw_sort_stretch(lw_env *env, LW_LOCAL lw_bench *bench, lw_u64 begin, lw_u32 count) {
    LW_LOCAL lw_task *task = bench->tasks;
    lw_u32 tokens[LW_ITEMS];
    if (lw_thread() == 0) {
        task->begin = task->origin = begin, task->count = count, task->has_twins = false;
        task->errand.kind = LW_SORT_LEAF, task->errand.store = (lw_u8)lw_source(env), task->target = lw_target(env);
    }
    lw_sync();
    lw_start_loads(env, bench, task, tokens);
    if (LW_IS_BUNDLE && lw_is_scout())
        lw_prefetch_items(env, lw_source(env), begin + count,
                          lw_piece_count(lw_item_count(env) - begin - count, 0, LW_TILE));
    lw_await_copies();
    lw_order_leaf(env, bench, task, tokens);
    lw_put_items(env, bench, task, tokens);
}

#endif
