/* Sorts a tile of a bucket by digit, and notes where each digit starts and what codes the bucket has. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_TILE_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_TILE_H

#include "algorithms/sort/radix/kernel/gather.h"
#include "algorithms/sort/radix/kernel/put.h"
#include "algorithms/sort/radix/kernel/rank.h"
#include "algorithms/sort/radix/kernel/scale.h"
#include "algorithms/sort/radix/kernel/splitters.h"

/* Returns whether the thread has a twin. */
LW_DEVICE lw_bool lw_find_own_digits(const lw_env *env, LW_LOCAL lw_bench *bench, const LW_LOCAL lw_task *task,
                                     const lw_u32 *tokens, lw_u32 *digits) {
    const lw_scale scale = task->bucket.scale;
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
    lw_post_box(box, bench->extents);
    return has_twins;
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
    LW_NO_UNROLL
    for (lw_bool votes = false;; votes = true) {
        lw_u32 digits[LW_ITEMS];
        const lw_bool has_twins = lw_find_own_digits(env, bench, task, tokens, digits);
        const lw_span span = lw_count_digits(bench, task->count, digits);
        if (lw_agreed(lw_warp() == LW_WARPS / 2)) lw_report_box(env, bench, task);
        const lw_u32 row = task->bucket.first_row + (lw_u32)((task->begin - task->bucket.begin) / LW_TILE);
        if (lw_thread() < LW_DIGITS) lw_row_of(env, row)[lw_thread()] = (lw_u16)span.start;
        if (lw_place_tokens(bench, task->count, votes || has_twins, span, digits, tokens)) break;
    }
    lw_read_order(bench->room.tile.order, task, tokens);
}

#endif
