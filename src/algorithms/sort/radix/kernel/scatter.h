/* Moves each tile's items to their children's places, through a sort by digit in shared memory. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_SCATTER_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_SCATTER_H

#include "algorithms/sort/radix/kernel/split.h"

LW_DEVICE lw_u32 lw_first_own(void) { return lw_warp() * LW_WARP_SIZE * LW_ITEMS + lw_lane(); }
LW_DEVICE lw_u32 lw_other_store(lw_u32 store) { return store == LW_SPARE ? LW_HOME : LW_SPARE; }

/* For the scout. A bucket with one digit stays where it is. One with one code is sorted, and its tiles are leaves if
 * they must move. */
LW_DEVICE void lw_fetch_errand(const lw_env *env, LW_LOCAL lw_desk *desk, lw_level level, const lw_shift *shift,
                               LW_LOCAL lw_errand *errand) {
    const lw_u32 number = lw_broadcast(lw_lane() ? 0 : lw_atomic_add(shift->taken, 1U), 0, LW_WARP_SIZE);
    if (lw_lane() == 0) errand->number = number;
    if (number >= level.tiles || lw_lane()) return;
    const lw_stretch tile = lw_tiles(env, level.number)[number];
    const lw_bucket bucket = lw_buckets(env, level.number)[tile.bucket];
    errand->tile = tile;
    errand->scale = bucket.scale;
    errand->bucket_begin = bucket.begin;
    errand->first_tile = bucket.first_tile;
    errand->end_tile = bucket.first_tile + lw_tiles_in(bucket.count);
    errand->keeps_order = bucket.has_twins;
    errand->splits = number == bucket.first_tile && bucket.least != bucket.greatest;
    errand->moves = lw_digit_of(bucket.scale, desk->cells, (lw_code)bucket.least) !=
                    lw_digit_of(bucket.scale, desk->cells, (lw_code)bucket.greatest);
    if (LW_PREFETCHES && errand->moves) lw_prefetch_keys(env, tile);
    if (bucket.least == bucket.greatest && !lw_is_target(env, tile.store))
        lw_add_leaf(env, tile.begin, tile.count, tile.store);
}

/* Where a digit's items go, which a thread holds until the block is done with the last tile's. */
enum { LW_OWN_DIGITS = LW_PARTS_(LW_DIGITS, LW_THREADS) };
typedef struct {
    lw_u32 start, count;
    lw_place place;
} lw_route;

LW_DEVICE lw_route lw_find_route(const lw_env *env, lw_level level, const LW_LOCAL lw_errand *errand, lw_u32 digit) {
    const lw_u32 tile = errand->number;
    const lw_place below = lw_tally(env, level, tile, digit), through = lw_tally(env, level, tile, digit + 1);
    lw_route route;
    route.start = (lw_u32)(lw_tally(env, level, tile + 1, digit) - below);
    route.count = LW_IS_BARE ? (lw_u32)(lw_tally(env, level, tile + 1, digit + 1) - through) - route.start : 0;
    route.place = (lw_place)errand->bucket_begin + lw_tally(env, level, errand->end_tile, digit) + (through - below) -
                  lw_tally(env, level, errand->first_tile, digit + 1);
    return route;
}

/* The digits of a batch of the thread's keys. Those that the tile lacks get `absent`. */
LW_DEVICE void lw_find_own_digits(const lw_env *env, const LW_LOCAL lw_desk *desk, lw_scale scale, const lw_key *keys,
                                  lw_i32 left, lw_u32 absent, lw_u32 *digits) {
    lw_code codes[LW_BATCH];
    LW_EACH_ITEM_(LW_BATCH) codes[lw_k_] = lw_code_of(env, keys[lw_k_]);
    lw_find_digits(scale, desk->cells, codes, digits, LW_BATCH);
    LW_EACH_ITEM_(LW_BATCH) digits[lw_k_] = (lw_i32)(lw_k_ * LW_WARP_SIZE) < left ? digits[lw_k_] : absent;
}

/* Items that the tile lacks have the last digit, and so go after all the others. */
LW_DEVICE void lw_stage_stably(lw_env *env, LW_LOCAL lw_desk *desk, const LW_LOCAL lw_errand *errand,
                               const lw_key *keys) {
    LW_LOCAL lw_u16 *counts = desk->warp_counts[lw_warp()];
    const lw_scale scale = errand->scale;
    const lw_u32 left = errand->tile.count - lw_first_own();
    lw_u32 ranks[LW_ITEMS];
    lw_clear_warp_counts_(counts, LW_DIGITS, LW_WARP_SIZE);
    LW_EACH_BATCH_OF_ITEMS(done) {
        lw_u32 *own = ranks + done;
        lw_find_own_digits(env, desk, scale, keys + done, (lw_i32)(left - done * LW_WARP_SIZE), LW_DIGITS - 1, own);
        LW_EACH_ITEM_(LW_BATCH)
            own[lw_k_] = lw_packed_(own[lw_k_], lw_rank_in_warp_(counts, own[lw_k_], LW_DIGIT_BITS, LW_WARP_SIZE));
    }
    lw_sync();
    LW_EACH_SHARE(digit, LW_DIGITS)
    (void)lw_stack_warps_((LW_LOCAL lw_u16 *)desk->warp_counts + digit, LW_DIGITS, LW_WARPS, desk->starts[digit]);
    lw_sync();
    LW_EACH_ITEM_(LW_ITEMS) {
        ranks[lw_k_] = (ranks[lw_k_] >> 16) + counts[ranks[lw_k_] & 0xFFFF];
        desk->room.tile.keys[ranks[lw_k_]] = keys[lw_k_];
    }
#if LW_HAS_VALUES
    lw_value values[LW_ITEMS];
    lw_load_values(env, errand->tile, lw_first_own(), LW_WARP_SIZE, values, LW_ITEMS);
    LW_EACH_ITEM_(LW_ITEMS) desk->room.tile.values[ranks[lw_k_]] = values[lw_k_];
#endif
}

LW_DEVICE void lw_stage_in_any_order(const lw_env *env, LW_LOCAL lw_desk *desk, const LW_LOCAL lw_errand *errand,
                                     const lw_key *keys) {
    const lw_scale scale = errand->scale;
    const lw_u32 left = errand->tile.count - lw_first_own();
    LW_EACH_BATCH_OF_ITEMS(done) {
        lw_u32 ranks[LW_BATCH];
        lw_find_own_digits(env, desk, scale, keys + done, (lw_i32)(left - done * LW_WARP_SIZE), LW_DIGITS, ranks);
        LW_EACH_ITEM_(LW_BATCH) ranks[lw_k_] = lw_atomic_add(desk->starts + ranks[lw_k_], 1U);
        LW_EACH_ITEM_(LW_BATCH) desk->room.tile.keys[ranks[lw_k_]] = keys[done + lw_k_];
    }
}

/* Bare items take their ranks from atomics, unless those would queue for one digit. */
LW_DEVICE void lw_stage_tile(lw_env *env, LW_LOCAL lw_desk *desk, lw_level level, LW_LOCAL lw_errand *errand) {
    lw_key keys[LW_ITEMS];
    lw_route routes[LW_OWN_DIGITS] = {0};
    if (LW_PREFETCHES_VALUES && lw_is_scout()) lw_prefetch_values(env, errand->tile);
    lw_load_keys(env, errand->tile, lw_first_own(), LW_WARP_SIZE, keys, LW_ITEMS);
    LW_EACH_ITEM_(LW_OWN_DIGITS)
        if (LW_EXISTS(LW_DIGITS)) routes[lw_k_] = lw_find_route(env, level, errand, LW_STRIPED_PLACE);
    lw_sync();
    LW_EACH_ITEM_(LW_OWN_DIGITS) {
        if (!LW_EXISTS(LW_DIGITS)) continue;
        desk->starts[LW_STRIPED_PLACE] = routes[lw_k_].start;
        desk->moves[LW_STRIPED_PLACE] = routes[lw_k_].place - routes[lw_k_].start;
        if (routes[lw_k_].count > LW_TILE / LW_CROWDED_SHARE) (void)lw_atomic_or(&errand->keeps_order, 1U);
    }
    if (LW_IS_BARE && lw_thread() == 0) desk->starts[LW_DIGITS] = errand->tile.count;
    if (LW_IS_BARE) lw_sync();
    if (LW_IS_BARE && lw_agreed(!errand->keeps_order))
        lw_stage_in_any_order(env, desk, errand, keys);
    else
        lw_stage_stably(env, desk, errand, keys);
    lw_sync();
}

LW_DEVICE void lw_put_tile(lw_env *env, const LW_LOCAL lw_desk *desk, const LW_LOCAL lw_errand *errand) {
    const lw_scale scale = errand->scale;
    const lw_u32 count = errand->tile.count, store = lw_other_store(errand->tile.store);
    const lw_key_cursor keys_out = lw_keys_at(env, store, 0);
#if LW_HAS_VALUES
    const lw_value_cursor values_out = lw_values_at(env, store, 0);
#endif
    LW_EACH_BATCH_OF_ITEMS(done) {
        const lw_u32 skipped = done * LW_THREADS;
        lw_key keys[LW_BATCH];
        lw_u32 digits[LW_BATCH];
        LW_EACH_ITEM_(LW_BATCH) keys[lw_k_] = desk->room.tile.keys[skipped + LW_STRIPED_PLACE];
        lw_find_own_digits(env, desk, scale, keys, LW_TILE, 0, digits);
        LW_EACH_ITEM_(LW_BATCH) {
            const lw_place place = desk->moves[digits[lw_k_]] + skipped + LW_STRIPED_PLACE;
            if (LW_EXISTS(count - skipped)) lw_put_key(env, keys_out, place, keys[lw_k_]);
#if LW_HAS_VALUES
            const lw_value value = desk->room.tile.values[skipped + LW_STRIPED_PLACE];
            if (LW_EXISTS(count - skipped)) lw_put_value(env, values_out, place, value);
#endif
        }
    }
}

LW_DEVICE void lw_scatter(lw_env *env, LW_LOCAL lw_desk *desk, lw_level level, lw_shift *shift) {
    shift->units = level.tiles;
    lw_sync();
    if (lw_is_scout()) lw_fetch_errand(env, desk, level, shift, desk->errands);
    lw_sync();
    for (; lw_agreed(desk->errands[shift->done % 3].number < level.tiles); shift->done++) {
        LW_LOCAL lw_errand *errand = desk->errands + shift->done % 3;
        if (lw_is_scout()) lw_fetch_errand(env, desk, level, shift, desk->errands + (shift->done + 1) % 3);
        if (lw_agreed(errand->moves)) {
            lw_stage_tile(env, desk, level, errand);
            lw_put_tile(env, desk, errand);
        } else {
            lw_sync();
        }
        if (lw_agreed(errand->splits))
            lw_split(env, desk, level, lw_buckets(env, level.number) + errand->tile.bucket,
                     errand->moves ? lw_other_store(errand->tile.store) : errand->tile.store);
    }
}

#endif
