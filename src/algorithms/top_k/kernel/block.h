/* A block reads a part of a row once, and keeps in its pool what passes the bound. The grid's y is the part. */
#include "algorithms/top_k/kernel/order.h"
#include "jit/kernel/resident.h"

/* A bitonic network. */
LW_DEVICE lw_code lw_order_lanes(lw_code own) {
    LW_EACH_STEP_(LW_WARP_SIZE) {
        LW_ITEM_LOOP_
        for (lw_u32 distance = lw_step_; distance; distance /= 2) {
            const lw_code other = lw_shuffle_xor(own, distance == lw_step_ ? 2 * distance - 1 : distance, LW_WARP_SIZE);
            own = lw_lane() & distance ? lw_op_max(own, other) : lw_op_min(own, other);
        }
    }
    return own;
}

/* A first bound, from each thread's best lead: every warp has its share of k at or below it. */
LW_DEVICE void lw_seed(const lw_env *env, lw_pool *pool, lw_code best) {
    const lw_code ordered = lw_order_lanes(best);
    const lw_bool counts = lw_lane() <= (lw_wanted(env) - 1) / LW_WARPS;
    pool->bound = lw_bound_at(lw_block_greatest(pool->room->leads[0], counts ? ordered : 0));
}

LW_DEVICE lw_code lw_best_lead(const lw_candidate *candidates, lw_u32 chosen) {
    lw_code best = LW_LAST_CODE;
    LW_EACH_ITEM_(LW_ITEMS)
        if (chosen >> lw_k_ & 1) best = lw_op_min(best, lw_lead_of(candidates[lw_k_]));
    return best;
}

/* Offers the items that have a bit in `waiting`, and returns those that found the pool full. */
LW_DEVICE lw_u32 lw_offer(const lw_env *env, lw_pool *pool, const lw_candidate *candidates, lw_index offset,
                          lw_u32 waiting, lw_bool is_first) {
    const lw_code best = lw_best_lead(candidates, ~0U);
    if (LW_SORTED_ITEMS <= 3 && is_first && lw_wanted(env) <= LW_THREADS)
        lw_seed(env, pool, waiting >> (LW_ITEMS - 1) ? best : lw_best_lead(candidates, waiting));
    lw_u32 chosen = 0;
    if (best <= lw_lead_of(pool->bound)) chosen = waiting & lw_those_passing(candidates, LW_ITEMS, offset, pool->bound);
    return lw_add_to_pool(env, pool, candidates, LW_ITEMS, offset, chosen);
}

LW_DEVICE void lw_hand_on(const lw_env *env, const lw_pool *pool, lw_u64 row) {
    LW_GLOBAL lw_candidate *to = lw_quota_at(env, row, lw_block_index(1));
    for (lw_u32 at = lw_thread(); at < lw_quota(env); at += LW_THREADS) {
        lw_candidate c = lw_blank();
        if (at < pool->count) c = pool->items[at];
        to[at] = c;
    }
}

/* In keys that get better all along, every tile would fill the pool. So after its first tile a block takes the last,
 * and then strides back and around by a prime. */
typedef struct {
    lw_index begin, end;
    lw_u32 tiles, stride;
} lw_tour;

LW_DEVICE lw_tour lw_plan_tour(const lw_env *env) {
    const lw_range part = lw_part_range(env, lw_block_index(1));
    const lw_u32 tiles = (lw_u32)((part.end - part.begin + (LW_TILE - 1)) / LW_TILE);
    const lw_tour tour = {(lw_index)part.begin, (lw_index)part.end, tiles, tiles > 2 ? 4294967291U % (tiles - 1) : 0};
    return tour;
}

LW_DEVICE lw_u32 lw_tile_after(lw_tour tour, lw_u32 tile) {
    return !tile ? tour.tiles - 1 : tile > tour.stride ? tile - tour.stride : tile + (tour.tiles - 1 - tour.stride);
}

LW_DEVICE lw_index lw_start_of(lw_tour tour, lw_u32 tile) { return tour.begin + (lw_index)tile * LW_TILE; }

/* Leaves no more than the quota in the pool. A tile is on its way while the one before is worked on. One that fills the
 * pool is loaded again, since keeping it would take registers from the pruning. */
LW_DEVICE void lw_take_part(lw_env *env, lw_pool *pool, lw_u64 row) {
    const lw_tour tour = lw_plan_tour(env);
    lw_entrant items[LW_ITEMS] = {0};
    lw_load_tile(env, items, row, tour.begin, tour.end);
    if (lw_thread() < 2) pool->room->dealt[lw_thread()] = 0;
    lw_sync();
    for (lw_u32 left = tour.tiles, tile = 0, waiting = ~0U; left;) {
        const lw_index first = lw_start_of(tour, tile);
        const lw_u32 next = lw_tile_after(tour, tile);
        lw_candidate candidates[LW_ITEMS];
        lw_make_candidates(env, candidates, items);
        if (left > 1) lw_load_tile(env, items, row, lw_start_of(tour, next), tour.end);
        waiting &= lw_own_bits(tour.end - first);
        waiting = lw_offer(env, pool, candidates, lw_offset_in(first), waiting, !tile && !pool->count);
        const lw_bool is_full = pool->count >= lw_capacity(env);
        if (is_full)
            lw_load_tile(env, items, row, first, tour.end);
        else
            left--, tile = next, waiting = ~0U;
        if (is_full || (!left && pool->count > lw_quota(env))) lw_prune(env, pool);
    }
}

LW_ENTRY(LW_RESIDENT_BOUND) {
    LW_SHARED lw_pool_room room;
    lw_env env;
    LW_ENTER(env);
    const lw_u64 row = lw_word(&env, LW_TOP_FIRST_ROW_WORD) + lw_block_index(0);
    lw_pool pool = {&room, (LW_LOCAL lw_candidate *)env.shared, lw_bound_at(LW_LAST_CODE)};
    lw_take_part(&env, &pool, row);
    if (lw_top_pass(&env) == LW_TOP_PUT)
        lw_put_pool(&env, &pool, row);
    else
        lw_hand_on(&env, &pool, row);
    lw_report_fault(&env);
}
