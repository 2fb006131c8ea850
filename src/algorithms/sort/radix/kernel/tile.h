/* Sorts a tile of a bucket by digit, and notes where each digit starts and what codes the bucket has. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_TILE_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_TILE_H

#include "algorithms/sort/radix/kernel/gather.h"
#include "algorithms/sort/radix/kernel/put.h"
#include "algorithms/sort/radix/kernel/scale.h"
#include "algorithms/sort/radix/kernel/splitters.h"

/* Items that the tile lacks have the last digit. Returns whether the thread has a twin. */
LW_DEVICE lw_bool lw_find_own_digits(const lw_env *env, LW_LOCAL lw_bench *bench, const LW_LOCAL lw_task *task,
                                     const lw_u32 *tokens, lw_u32 *digits) {
    const lw_scale scale = task->bucket.scale;
    const lw_u32 count = task->count;
    lw_box box = lw_empty_box();
    lw_bool has_twins = false;
    const lw_bool searches = lw_agreed(scale.kind == LW_SPLITTER_SCALE);
    if (searches) lw_fetch_splitters(bench->room.tile.splitters, lw_splitters(env, scale.factor));
    LW_EACH_BATCH_OF_ITEMS(done) {
        lw_code codes[LW_BATCH];
        LW_EACH_ITEM_(LW_BATCH) {
            lw_widen_box(&box, codes[lw_k_] = lw_code_of_token(env, bench, tokens[done + lw_k_]));
            has_twins |= lw_is_twin(lw_key_of_token(env, bench, tokens[done + lw_k_]));
        }
        if (searches)
            lw_search_splitters(bench->room.tile.splitters, codes, digits + done);
        else
            lw_find_digits(scale, lw_cells(env), codes, digits + done, LW_BATCH);
    }
    if (lw_agreed(count < LW_TILE))
        LW_EACH_ITEM_(LW_ITEMS) digits[lw_k_] = LW_EXISTS(count) ? digits[lw_k_] : LW_DIGITS - 1;

    lw_post_box(box, bench->extents);
    return has_twins;
}

/* Joins each digit with its rank in the warp. No one can see the order of bare items, so they take their ranks from
 * atomics, unless those would queue for one count or some items are absent. */
LW_DEVICE void lw_rank_own_digits(LW_LOCAL lw_u32 *pairs, lw_bool keeps_order, lw_u32 *digits) {
    const lw_u32 alike = lw_count_bits(lw_ballot(digits[0] == lw_broadcast(digits[0], 0, LW_WARP_SIZE), LW_WARP_SIZE));
    lw_clear_warp_counts_(pairs, LW_DIGITS, LW_WARP_SIZE);
    if (LW_IS_BARE && !lw_any(keeps_order || alike > LW_WARP_SIZE / LW_CROWDED_SHARE, LW_WARP_SIZE)) {
        LW_EACH_ITEM_(LW_ITEMS) {
            const lw_u32 digit = digits[lw_k_], shift = digit % 2 * 16;
            digits[lw_k_] = lw_packed_(digit, lw_atomic_add(pairs + digit / 2, 1U << shift) >> shift & 0xFFFF);
        }
    } else {
        LW_EACH_ITEM_(LW_ITEMS)
            digits[lw_k_] = lw_packed_(
                digits[lw_k_], lw_rank_in_warp_((LW_LOCAL lw_u16 *)pairs, digits[lw_k_], LW_DIGIT_BITS, LW_WARP_SIZE));
    }
}

/* For one warp. */
LW_DEVICE void lw_report_box(const lw_env *env, const LW_LOCAL lw_bench *bench, const LW_LOCAL lw_task *task) {
    const lw_extent box = lw_block_box(bench->extents);
    LW_GLOBAL lw_bucket *bucket = lw_buckets(env, bench->level) + task->errand.bucket;
    if (lw_lane() >= LW_HALVES) return;
    (void)lw_atomic_min(bucket->least + lw_lane(), (lw_u32)((lw_u64)box.least >> 32 * lw_lane()));
    (void)lw_atomic_max(bucket->greatest + lw_lane(), (lw_u32)((lw_u64)box.greatest >> 32 * lw_lane()));
}

/* Replaces the tokens of the thread's own items by those of its stored places. */
LW_DEVICE void lw_order_tile(const lw_env *env, LW_LOCAL lw_bench *bench, const LW_LOCAL lw_task *task,
                             lw_u32 *tokens) {
    const LW_LOCAL lw_u16 *starts = bench->room.tile.ranking.counts[lw_warp()];
    lw_u32 ranks[LW_ITEMS];
    const lw_bool has_twins = lw_find_own_digits(env, bench, task, tokens, ranks);
    lw_rank_own_digits(bench->room.tile.ranking.pairs[lw_warp()],
                       has_twins || (lw_warp() + 1) * LW_WARP_SIZE * LW_ITEMS > task->count, ranks);
    lw_sync();
    if (lw_agreed(lw_warp() == LW_WARPS / 2)) lw_report_box(env, bench, task);
    lw_stack_warps_(bench->room.tile.ranking.pairs[0], LW_DIGITS, LW_WARPS, LW_WARP_SIZE);
    lw_sync();
    const lw_u32 row = task->bucket.first_row + (lw_u32)((task->begin - task->bucket.begin) / LW_TILE);
    LW_EACH_SHARE(k, LW_DIGITS / 2)((LW_GLOBAL lw_u32 *)lw_row_of(env, row))[k] = bench->room.tile.ranking.pairs[0][k];
    LW_EACH_ITEM_(LW_ITEMS) ranks[lw_k_] = (ranks[lw_k_] >> 16) + starts[ranks[lw_k_] & 0xFFFF];
    LW_EACH_ITEM_(LW_ITEMS) bench->room.tile.order[ranks[lw_k_]] = (lw_token)tokens[lw_k_];
    lw_sync();
    lw_read_order(bench->room.tile.order, task, tokens);
}

#endif
