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
    LW_GLOBAL lw_bucket *bucket = lw_buckets(env, bench->scouting.level) + task->errand.bucket;
    if (lw_lane() >= LW_HALVES) return;
    (void)lw_atomic_min(bucket->least + lw_lane(), (lw_u32)((lw_u64)box.least >> 32 * lw_lane()));
    (void)lw_atomic_max(bucket->greatest + lw_lane(), (lw_u32)((lw_u64)box.greatest >> 32 * lw_lane()));
}

LW_DEVICE void lw_note_start(const lw_env *env, const LW_LOCAL lw_task *task, lw_u32 start) {
    const lw_u32 row = task->bucket.first_row + (lw_u32)((task->begin - task->bucket.begin) / LW_TILE);
    if (lw_thread() < LW_DIGITS) lw_row_of(env, row)[lw_thread()] = (lw_u16)start;
}

/* For one warp, which leaves the counts as zeros. */
LW_DEVICE void lw_sum_bare_counts(LW_LOCAL lw_bench *bench) {
    enum { own = LW_PARTS_(LW_DIGITS, LW_WARP_SIZE) };
    const lw_u32 first = lw_lane() * own;
    const lw_bool works = own * LW_WARP_SIZE == LW_DIGITS || first < LW_DIGITS;
    lw_u32 counts[own], sum = 0;
    LW_EACH_ITEM_(own) sum += counts[lw_k_] = works ? bench->bare_counts[first + lw_k_] : 0;
    lw_u32 start = lw_warp_exclusive_scan(sum, 0, lw_op_add, LW_WARP_SIZE);
    if (works) {
        LW_EACH_ITEM_(own) bench->bare_counts[first + lw_k_] = 0;
        LW_EACH_ITEM_(own) bench->room.tile.starts[first + lw_k_] = start, start += counts[lw_k_];
    }
    if (lw_lane() == LW_WARP_SIZE - 1) bench->bare_counts[LW_DIGITS] = 0, bench->room.tile.starts[LW_DIGITS] = start;
}

LW_DEVICE LW_LOCAL lw_token *lw_tile_order(LW_LOCAL lw_bench *bench) {
#if LW_TOKENS_ARE_CODES
    return bench->room.tile.tokens;
#else
    return bench->room.tile.order;
#endif
}

/* No one can see the order of bare items with one digit, so all warps share their counts. Absent items get a digit past
 * the last. Returns false if the tile has twins. */
LW_DEVICE lw_bool lw_order_bare_tile(const lw_env *env, LW_LOCAL lw_bench *bench, LW_LOCAL lw_task *task,
                                     const lw_u32 *tokens) {
    const LW_LOCAL lw_u32 *starts = bench->room.tile.starts;
    lw_u32 ranks[LW_ITEMS];
    if (lw_find_own_digits(env, bench, task, tokens, ranks)) (void)lw_atomic_or(&task->has_twins, 1U);
    const lw_u32 count = task->count;
    if (lw_would_queue(count, ranks)) {
        LW_EACH_ITEM_(LW_ITEMS) {
            const lw_u32 digit = LW_EXISTS(count) ? ranks[lw_k_] : LW_DIGITS;
            ranks[lw_k_] = lw_packed_(digit, lw_count_together(bench->bare_counts, digit));
        }
    } else {
        LW_EACH_ITEM_(LW_ITEMS)
            ranks[lw_k_] = lw_packed_(ranks[lw_k_], lw_atomic_add(bench->bare_counts + ranks[lw_k_], 1U));
    }
    lw_sync();
    if (lw_agreed(lw_warp() == LW_WARPS / 2)) lw_report_box(env, bench, task);
    if (lw_agreed(lw_warp() == 0)) lw_sum_bare_counts(bench);
    const lw_bool has_twins = !LW_CODES_SAY_ALL && lw_agreed(task->has_twins);
    lw_sync();
    if (has_twins) return false;
    lw_note_start(env, task, starts[lw_thread() % LW_DIGITS]);
    LW_EACH_ITEM_(LW_ITEMS) ranks[lw_k_] = (ranks[lw_k_] >> 16) + starts[ranks[lw_k_] & 0xFFFF];
    LW_EACH_ITEM_(LW_ITEMS) lw_tile_order(bench)[ranks[lw_k_]] = (lw_token)tokens[lw_k_];
    lw_sync();
    return true;
}

LW_DEVICE void lw_order_tile_stably(const lw_env *env, LW_LOCAL lw_bench *bench, const LW_LOCAL lw_task *task,
                                    const lw_u32 *tokens) {
    LW_NO_UNROLL
    for (lw_bool votes = false;; votes = true) {
        lw_u32 digits[LW_ITEMS];
        (void)lw_find_own_digits(env, bench, task, tokens, digits);
        const lw_span span = lw_count_digits(bench, task->count, digits);
        if (lw_agreed(lw_warp() == LW_WARPS / 2)) lw_report_box(env, bench, task);
        lw_note_start(env, task, span.start);
        if (lw_order_places(bench, task->count, votes, span, digits)) break;
    }
}

/* Replaces the tokens of the thread's own items by those of its stored places. */
LW_DEVICE void lw_order_tile(const lw_env *env, LW_LOCAL lw_bench *bench, LW_LOCAL lw_task *task, lw_u32 *tokens) {
    if (!LW_IS_BARE || !lw_order_bare_tile(env, bench, task, tokens)) lw_order_tile_stably(env, bench, task, tokens);
    lw_read_order(lw_tile_order(bench), task, tokens);
}

#endif
