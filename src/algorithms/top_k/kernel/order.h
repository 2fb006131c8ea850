/* Puts out the k best of a pruned pool. With LW_SORTED_ITEMS, that holds up to so many for each thread. */
#ifndef LW_ALGORITHMS_TOP_K_KERNEL_ORDER_H
#define LW_ALGORITHMS_TOP_K_KERNEL_ORDER_H

#include "algorithms/top_k/kernel/pool.h"
#include <lanework/device/sort.h>

LW_DEVICE lw_u32 lw_rank_among(const lw_pool *pool, lw_candidate c, lw_u32 begin, lw_u32 end) {
    lw_u32 rank = begin;
    /* A bucket has one or two. */
#if LW_SORTED_ITEMS && !defined(LW_TARGET_HOST)
#pragma unroll 1
#endif
    for (lw_u32 other = begin; other < end; other++) rank += lw_precedes(pool->items[other], c);
    return rank;
}

#if !LW_SORTED_ITEMS
LW_DEVICE void lw_put_pool(lw_env *env, const lw_pool *pool, lw_u64 row) {
    for (lw_u32 at = lw_thread(); at < pool->count; at += LW_THREADS) {
        const lw_u32 rank = lw_rank_among(pool, pool->items[at], 0, pool->count);
        if (rank < lw_wanted(env)) lw_put_candidate(env, row, rank, pool->items[at]);
    }
}
#else
/* Candidates are dealt into as many buckets as there are of them, so that few share one and need to be compared. A
 * histogram of their leads says how many buckets each bin gets. Where that fails to part them, the block sorts. */
enum { LW_BUCKETS = LW_THREADS * LW_SORTED_ITEMS };
#define LW_EACH_POOLED(pool)       \
    LW_EACH_ITEM_(LW_SORTED_ITEMS) \
        if (lw_thread() + lw_k_ * LW_THREADS < (pool)->count)

/* Below LW_BINS, and never less for a later candidate: rounding keeps order, and the index adds less than a half. */
LW_DEVICE void lw_find_positions(const lw_env *env, const lw_pool *pool, const lw_candidate *own, lw_f32 *positions) {
    lw_code least = LW_LAST_CODE, greatest = 0;
    LW_EACH_POOLED(pool) {
        least = lw_op_min(least, lw_lead_of(own[lw_k_]));
        greatest = lw_op_max(greatest, lw_lead_of(own[lw_k_]));
    }
    least = ~lw_block_greatest(pool->room->leads[0], ~least);
    greatest = lw_block_greatest(pool->room->leads[1], greatest);
    const lw_f32 scale = (LW_BINS - 2) / ((lw_f32)(greatest - least) + 0.5F);
    const lw_f32 step = LW_CODE_WORDS > 1 ? 0 : 0.499F / (lw_f32)lw_word(env, LW_TOP_WIDTH_WORD);
    LW_EACH_POOLED(pool) {
        positions[lw_k_] = ((lw_f32)(lw_lead_of(own[lw_k_]) - least) + (lw_f32)lw_index_of(own[lw_k_]) * step) * scale;
    }
}

/* Turns tallies, `each` for a thread, into the sums of those before them. */
LW_DEVICE void lw_sum_up(const lw_pool *pool, LW_LOCAL lw_u32 *tallies, lw_u32 each) {
    lw_u32 own[LW_OWN_BINS + LW_SORTED_ITEMS], sum = 0;
    tallies += lw_thread() * each;
    lw_sync();
    LW_EACH_ITEM_(each) own[lw_k_] = sum, sum += tallies[lw_k_];
    const lw_u32 before = lw_block_exclusive_scan(sum, 0, lw_op_add, &pool->room->histogram.scan);
    LW_EACH_ITEM_(each) tallies[lw_k_] = before + own[lw_k_];
    lw_sync();
}

/* The analyser cannot tell that each LW_EACH_POOLED visits the same items. */
/* NOLINTBEGIN(clang-analyzer-core.uninitialized.*,clang-analyzer-core.CallAndMessage) */

/* Leaves the pool in the order of the buckets, and gives each candidate the places that its bucket has. */
LW_DEVICE void lw_deal(const lw_env *env, const lw_pool *pool, const lw_candidate *own, lw_u32 *begins, lw_u32 *ends) {
    LW_LOCAL lw_u32 *bins = pool->room->histogram.bins, *buckets = (LW_LOCAL lw_u32 *)(pool->items + LW_BUCKETS);
    lw_f32 positions[LW_SORTED_ITEMS];
    lw_u32 numbers[LW_SORTED_ITEMS], turns[LW_SORTED_ITEMS];
    lw_clear_bins(&pool->room->histogram);
    LW_EACH_ITEM_(LW_SORTED_ITEMS) buckets[lw_thread() + lw_k_ * LW_THREADS] = 0;
    if (lw_thread() == 0) buckets[LW_BUCKETS] = pool->count;
    lw_find_positions(env, pool, own, positions);
    LW_EACH_POOLED(pool) lw_atomic_add(&bins[(lw_u32)positions[lw_k_]], 1U);
    lw_sum_up(pool, bins, LW_OWN_BINS);
    LW_EACH_POOLED(pool) {
        const lw_u32 bin = (lw_u32)positions[lw_k_], size = bins[bin + 1] - bins[bin];
        const lw_u32 within = (lw_u32)((positions[lw_k_] - (lw_f32)bin) * (lw_f32)size);
        numbers[lw_k_] = bins[bin] + lw_op_min(within, size - 1);
        turns[lw_k_] = lw_atomic_add(&buckets[numbers[lw_k_]], 1U);
    }
    lw_sum_up(pool, buckets, LW_SORTED_ITEMS);
    LW_EACH_POOLED(pool) {
        begins[lw_k_] = buckets[numbers[lw_k_]];
        ends[lw_k_] = buckets[numbers[lw_k_] + 1];
        pool->items[begins[lw_k_] + turns[lw_k_]] = own[lw_k_];
    }
}

LW_DEVICE void lw_sort_pool(const lw_pool *pool) {
    typedef LW_SORT_STORAGE(lw_candidate, LW_THREADS, LW_SORTED_ITEMS) lw_sort_room;
    LW_STATIC_ASSERT(sizeof(lw_sort_room) <= (2 * LW_SORTED_ITEMS + 1) * LW_THREADS * sizeof(lw_candidate),
                     "the sort's storage fits in the least pool");
    LW_LOCAL lw_candidate *run = pool->items + lw_thread() * LW_SORTED_ITEMS;
    lw_candidate own[LW_SORTED_ITEMS];
    LW_EACH_ITEM_(LW_SORTED_ITEMS) own[lw_k_] = run[lw_k_];
    lw_sync();
    lw_block_sort(own, lw_precedes, pool->count, (LW_LOCAL lw_sort_room *)pool->items);
    lw_sync();
    LW_EACH_ITEM_(LW_SORTED_ITEMS) run[lw_k_] = own[lw_k_];
}

LW_DEVICE void lw_put_pool(lw_env *env, const lw_pool *pool, lw_u64 row) {
    lw_candidate own[LW_SORTED_ITEMS];
    lw_u32 begins[LW_SORTED_ITEMS], ends[LW_SORTED_ITEMS], fullest = 0;
    LW_EACH_ITEM_(LW_SORTED_ITEMS) own[lw_k_] = pool->items[lw_thread() + lw_k_ * LW_THREADS];
    lw_deal(env, pool, own, begins, ends);
    LW_EACH_POOLED(pool) fullest = lw_op_max(fullest, ends[lw_k_] - begins[lw_k_]);
    if (lw_block_greatest(pool->room->leads[0], fullest) > LW_FULLEST_BUCKET) {
        lw_sort_pool(pool);
    } else {
        LW_EACH_POOLED(pool) begins[lw_k_] = lw_rank_among(pool, own[lw_k_], begins[lw_k_], ends[lw_k_]);
        lw_sync();
        LW_EACH_POOLED(pool) pool->items[begins[lw_k_]] = own[lw_k_];
    }
    lw_sync();
    for (lw_u32 rank = lw_thread(); rank < lw_wanted(env); rank += LW_THREADS)
        lw_put_candidate(env, row, rank, pool->items[rank]);
}
/* NOLINTEND(clang-analyzer-core.uninitialized.*,clang-analyzer-core.CallAndMessage) */
#endif

#endif
