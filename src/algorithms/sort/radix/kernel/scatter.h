/* Moves each tile's items to their children's places, through a sort by digit in shared memory. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_SCATTER_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_SCATTER_H

#include "algorithms/sort/radix/kernel/split.h"

LW_DEVICE lw_u32 lw_first_own(void) { return lw_warp() * LW_WARP_SIZE * LW_ITEMS + lw_lane(); }
LW_DEVICE lw_bool lw_has_own(lw_stretch tile, lw_u32 k) {
    return (lw_i32)(k * LW_WARP_SIZE) < (lw_i32)(tile.count - lw_first_own());
}

/* Where a digit's items go, which a thread holds until the block is done with the last tile's. */
enum { LW_OWN_DIGITS = LW_PARTS_(LW_DIGITS, LW_THREADS) };
typedef struct {
    lw_u32 start, count;
    lw_place place;
} lw_route;

LW_DEVICE lw_route lw_find_route(const lw_env *env, lw_level level, const LW_GLOBAL lw_bucket *bucket, lw_u32 tile,
                                 lw_u32 digit) {
    const lw_u32 first = bucket->first_tile, end = first + lw_tiles_in(bucket->count);
    const lw_place below = lw_tally(env, level, tile, digit), through = lw_tally(env, level, tile, digit + 1);
    lw_route route;
    route.start = (lw_u32)(lw_tally(env, level, tile + 1, digit) - below);
    route.count = LW_IS_BARE ? (lw_u32)(lw_tally(env, level, tile + 1, digit + 1) - through) - route.start : 0;
    route.place = (lw_place)bucket->begin + lw_tally(env, level, end, digit) + (through - below) -
                  lw_tally(env, level, first, digit + 1);
    return route;
}

/* Items that the tile lacks have the last digit, and so go after all the others. */
LW_DEVICE void lw_stage_stably(lw_env *env, LW_LOCAL lw_desk *desk, lw_scale scale, lw_stretch tile,
                               const lw_key *keys) {
    LW_LOCAL lw_u16 *counts = desk->warp_counts[lw_warp()];
    lw_u32 ranks[LW_ITEMS];
    lw_clear_warp_counts_(counts, LW_DIGITS, LW_WARP_SIZE);
    LW_EACH_ITEM_(LW_ITEMS) {
        const lw_u32 own = lw_digit_of(scale, desk->cells, lw_code_of(env, keys[lw_k_])),
                     digit = lw_has_own(tile, lw_k_) ? own : LW_DIGITS - 1;
        ranks[lw_k_] = digit << 16 | lw_rank_in_warp_(counts, digit, LW_DIGIT_BITS, LW_WARP_SIZE);
    }
    lw_sync();
    LW_EACH_SHARE(digit, LW_DIGITS)
    (void)lw_stack_warps_((LW_LOCAL lw_u16 *)desk->warp_counts + digit, LW_DIGITS, LW_WARPS, desk->starts[digit]);
    lw_sync();
    LW_EACH_ITEM_(LW_ITEMS) {
        ranks[lw_k_] = (ranks[lw_k_] & 0xFFFF) + counts[ranks[lw_k_] >> 16];
        desk->room.tile.keys[ranks[lw_k_]] = keys[lw_k_];
    }
#if LW_HAS_VALUES
    lw_value values[LW_ITEMS] = {0};
    lw_load_values(env, tile, lw_first_own(), LW_WARP_SIZE, values);
    LW_EACH_ITEM_(LW_ITEMS) desk->room.tile.values[ranks[lw_k_]] = values[lw_k_];
#endif
}

LW_DEVICE void lw_stage_in_any_order(const lw_env *env, LW_LOCAL lw_desk *desk, lw_scale scale, lw_stretch tile,
                                     const lw_key *keys) {
    lw_u32 ranks[LW_ITEMS];
    LW_EACH_ITEM_(LW_ITEMS) {
        const lw_u32 digit = lw_digit_of(scale, desk->cells, lw_code_of(env, keys[lw_k_]));
        ranks[lw_k_] = lw_has_own(tile, lw_k_) ? lw_atomic_add(desk->starts + digit, 1U) : 0;
    }
    LW_EACH_ITEM_(LW_ITEMS)
        if (lw_has_own(tile, lw_k_)) desk->room.tile.keys[ranks[lw_k_]] = keys[lw_k_];
}

/* Bare items take their ranks from atomics, unless those would queue for one digit. */
LW_DEVICE void lw_stage_tile(lw_env *env, LW_LOCAL lw_desk *desk, lw_level level, lw_u32 number, lw_stretch tile,
                             lw_u32 turn) {
    const LW_GLOBAL lw_bucket *bucket = lw_buckets(env, level.number) + tile.bucket;
    const lw_scale scale = bucket->scale;
    const lw_bool has_twins = bucket->has_twins;
    lw_key keys[LW_ITEMS] = {0};
    lw_route routes[LW_OWN_DIGITS];
    lw_load_keys(env, tile, lw_first_own(), LW_WARP_SIZE, keys);
    if (lw_warp() == LW_WARPS - 1) lw_prefetch_values(env, tile.store, tile.begin, tile.count);
    LW_EACH_ITEM_(LW_OWN_DIGITS)
        if (LW_STRIPED_PLACE < LW_DIGITS) routes[lw_k_] = lw_find_route(env, level, bucket, number, LW_STRIPED_PLACE);
    lw_sync();
    LW_EACH_ITEM_(LW_OWN_DIGITS) {
        if (LW_STRIPED_PLACE >= LW_DIGITS) continue;
        desk->starts[LW_STRIPED_PLACE] = routes[lw_k_].start;
        desk->moves[LW_STRIPED_PLACE] = routes[lw_k_].place - routes[lw_k_].start;
        if (routes[lw_k_].count > LW_TILE / LW_CROWDED_SHARE) (void)lw_atomic_exchange(desk->is_uneven, turn);
    }
    if (LW_IS_BARE) lw_sync();
    if (LW_IS_BARE && !has_twins && desk->is_uneven[0] != turn)
        lw_stage_in_any_order(env, desk, scale, tile, keys);
    else
        lw_stage_stably(env, desk, scale, tile, keys);
}

LW_DEVICE void lw_put_tile(lw_env *env, const LW_LOCAL lw_desk *desk, lw_scale scale, lw_u32 count, lw_u32 store) {
    LW_EACH_STRIPED(count) {
        const lw_key key = desk->room.tile.keys[LW_STRIPED_PLACE];
        const lw_place place = desk->moves[lw_digit_of(scale, desk->cells, lw_code_of(env, key))] + LW_STRIPED_PLACE;
        lw_store_key(env, store, place, key);
#if LW_HAS_VALUES
        lw_store_value(env, store, place, desk->room.tile.values[LW_STRIPED_PLACE]);
#endif
    }
}

/* A bucket with one digit stays where it is. One with one code is sorted, and its tiles are leaves if they must move.
 */
LW_DEVICE void lw_scatter(lw_env *env, LW_LOCAL lw_desk *desk, lw_level level, lw_shift *shift) {
    const LW_GLOBAL lw_stretch *list = lw_tiles(env, level.number);
    if (lw_thread() == 0) desk->is_uneven[0] = 0;
    lw_u32 number = lw_first_ticket(shift, desk, level.tiles);
    lw_stretch next = list[lw_op_min(number, level.tiles - 1)];
    while (number < level.tiles) {
        const lw_stretch tile = next;
        const LW_GLOBAL lw_bucket *bucket = lw_buckets(env, level.number) + tile.bucket;
        const lw_scale scale = bucket->scale;
        const lw_code least = (lw_code)bucket->least, greatest = (lw_code)bucket->greatest;
        const lw_bool moves = lw_digit_of(scale, desk->cells, least) != lw_digit_of(scale, desk->cells, greatest);
        const lw_bool splits = number == bucket->first_tile && least != greatest;
        const lw_u32 to = tile.store == LW_SPARE ? LW_HOME : LW_SPARE;
        lw_draw_ticket(shift);
        if (moves) lw_stage_tile(env, desk, level, number, tile, shift->done + 1);
        if (least == greatest && lw_thread() == 0 && !lw_is_target(env, tile.store))
            lw_add_leaf(env, tile.begin, tile.count, tile.store);
        lw_post_ticket(shift, desk);
        lw_sync();
        number = lw_next_ticket(shift, desk);
        next = list[lw_op_min(number, level.tiles - 1)];
        if (LW_PREFETCHES && lw_warp() == LW_WARPS - 1 && number < level.tiles)
            lw_prefetch_keys(env, next.store, next.begin, next.count);
        if (moves) lw_put_tile(env, desk, scale, tile.count, to);
        if (splits) lw_split(env, desk, level, bucket, moves ? to : tile.store);
    }
}

#endif
