/* A block's candidates so far, in shared memory and in no order. When the pool is full, it is pruned to a quota that
 * has the k best, and that tightens the bound which newcomers must pass. */
#ifndef LW_ALGORITHMS_TOP_K_KERNEL_POOL_H
#define LW_ALGORITHMS_TOP_K_KERNEL_POOL_H

#include "algorithms/top_k/kernel/tile.h"
#include "algorithms/top_k/kernel/window.h"

/* Places are dealt by two counters in turn, which only ever rise. So one barrier is enough for each deal. */
typedef struct {
    lw_histogram_room histogram;
    lw_code leads[2][LW_WARPS];
    lw_u32 dealt[2], end;
} lw_pool_room;

typedef struct {
    LW_LOCAL lw_pool_room *room;
    LW_LOCAL lw_candidate *items; /* with room past the capacity for one thread's */
    lw_candidate bound;
    lw_u32 count, turn, dealt, dealt_next;
} lw_pool;

/* It has one barrier, and needs another before `slots` are used again. */
LW_DEVICE lw_code lw_block_greatest(LW_LOCAL lw_code *slots, lw_code own) {
    own = lw_warp_reduce(own, lw_op_max, LW_WARP_SIZE);
    if (lw_lane() == 0) slots[lw_warp()] = own;
    lw_sync();
    if (LW_WARPS == 1) return own;
    LW_EACH_ITEM_(LW_WARPS_PER_LANE) own = lw_op_max(own, slots[lw_warp_to_read(lw_k_)]);
    return lw_warp_reduce(own, lw_op_max, LW_WARP_SIZE);
}

/* Adds the chosen candidates of the threads that come before the pool is full. Returns those that are left out. */
LW_DEVICE lw_u32 lw_add_to_pool(const lw_env *env, lw_pool *pool, const lw_candidate *candidates, lw_u32 count,
                                lw_index offset, lw_u32 chosen) {
    LW_LOCAL lw_u32 *counter = &pool->room->dealt[pool->turn];
    if (chosen) {
        const lw_u32 own = lw_count_bits(chosen);
        const lw_u32 place = pool->count + lw_atomic_add(counter, own) - pool->dealt;
        if (place < lw_capacity(env)) {
            LW_LOCAL lw_candidate *to = pool->items + place;
            if (place + own >= lw_capacity(env)) pool->room->end = place + own;
            /* Whole runs would all start in one bank. */
            if (own == count) {
                LW_EACH_ITEM_(count) to[lw_k_ ^ lw_lane() % count] = lw_moved(candidates[lw_k_], offset);
            } else {
                LW_EACH_ITEM_(count)
                    if (chosen >> lw_k_ & 1) *to++ = lw_moved(candidates[lw_k_], offset);
            }
            chosen = 0;
        }
    }
    lw_sync();
    const lw_u32 dealt = *counter;
    pool->count += dealt - pool->dealt;
    if (pool->count >= lw_capacity(env)) pool->count = pool->room->end;
    pool->dealt = pool->dealt_next;
    pool->dealt_next = dealt;
    pool->turn ^= 1;
    return chosen;
}

LW_DEVICE lw_span lw_count_pool(const lw_pool *pool, const lw_window *window, lw_u32 word) {
    lw_span seen = lw_no_span();
    for (lw_u32 at = lw_thread(); at < pool->count; at += LW_THREADS)
        lw_count_candidate(&pool->room->histogram, window, word, pool->items[at], &seen);
    return seen;
}

LW_DEVICE lw_candidate lw_find_bound(const lw_env *env, const lw_pool *pool) {
    LW_LOCAL lw_histogram_room *room = &pool->room->histogram;
    lw_window window = lw_open_window(env);
    lw_span seen = lw_no_span();
    for (lw_u32 at = lw_thread(); at < pool->count; at += LW_THREADS) lw_widen(&seen, lw_word_of(pool->items[at], 0));
    lw_clear_bins(room);
    lw_narrow(&window, lw_block_span(room->spans[0], seen));
    while (window.through > lw_quota(env)) {
        seen = window.word ? lw_count_pool(pool, &window, window.word) : lw_count_pool(pool, &window, 0);
        seen = lw_block_span(room->spans[1], seen);
        lw_tally tallies[LW_OWN_BINS];
        LW_EACH_ITEM_(LW_OWN_BINS) tallies[lw_k_] = room->bins[lw_thread() * LW_OWN_BINS + lw_k_];
        lw_clear_bins(room);
        lw_close_in(env, room, &window, tallies, seen);
    }
    return window.high;
}

/* Survivors never land past the batch that has just been read. */
LW_DEVICE void lw_prune(const lw_env *env, lw_pool *pool) {
    pool->bound = lw_tighter(pool->bound, lw_find_bound(env, pool));
    const lw_u32 count = pool->count;
    pool->count = 0;
    for (lw_u32 first = 0; first < count; first += LW_THREADS * LW_PRUNED_ITEMS) {
        lw_candidate batch[LW_PRUNED_ITEMS];
        LW_EACH_ITEM_(LW_PRUNED_ITEMS) {
            const lw_u32 at = first + lw_thread() + lw_k_ * LW_THREADS;
            batch[lw_k_] = lw_blank();
            if (at < count) batch[lw_k_] = pool->items[at];
        }
        lw_sync();
        lw_add_to_pool(env, pool, batch, LW_PRUNED_ITEMS, 0, lw_those_passing(batch, LW_PRUNED_ITEMS, 0, pool->bound));
    }
}

#endif
