/* Takes items to their places by one digit. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_SCATTER_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_SCATTER_H

#include "algorithms/sort/radix/kernel/put.h"
#include "algorithms/sort/radix/kernel/rank.h"
#include "algorithms/sort/radix/kernel/stage.h"

/* Returns the span of the thread's digit, without absent items. With a `strip`, it is that strip's only tile, and its
 * counts are published on the way. Has barriers, the last at its end. */
LW_DEVICE lw_span lw_order_staged(const lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 count, lw_pass pass,
                                  const lw_u32 *strip, lw_code first) {
    LW_NO_UNROLL
    for (lw_bool votes = false;; votes = true) {
        const LW_LOCAL lw_key *keys = bench->keys + lw_afresh(lw_first_own());
        lw_u32 digits[LW_ITEMS];
        lw_code varying = 0;
        LW_EACH_ITEM_(LW_ITEMS) {
            const lw_code code = lw_code_of(env, keys[lw_k_ * LW_WARP_SIZE]);
            varying |= code ^ first;
            digits[lw_k_] = lw_digit_in(code, pass);
        }
        const lw_span span = lw_count_digits(bench, count, digits), present = {span.start, lw_op_min(span.end, count)};
        if (strip && lw_agreed(!votes))
            lw_publish_strip(env, bench, *strip, pass, present.end - present.start, varying);
        if (lw_order_places(bench, count, votes, span, digits)) return present;
    }
}

/* `distance` takes the thread's digit from its places in the order to those in the target. Has a barrier. */
LW_DEVICE void lw_scatter_ordered(lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 count, lw_pass pass,
                                  lw_place distance) {
    if (lw_thread() < LW_DIGITS) bench->room.tile.distances[lw_thread()] = distance;
    lw_sync();
    const lw_key_cursor keys = lw_keys_at(env, pass.to, 0);
#if LW_HAS_VALUES
    const lw_value_cursor values = lw_values_at(env, pass.to, 0);
#endif
    const lw_u32 first = lw_afresh(lw_thread());
    LW_EACH_ITEM_(LW_ITEMS) {
        const lw_u32 token = (bench->room.tile.order + first)[lw_k_ * LW_THREADS];
        const lw_key key = bench->keys[token];
        const lw_place place =
            bench->room.tile.distances[lw_digit_in(lw_code_of(env, key), pass)] + first + lw_k_ * LW_THREADS;
        const lw_bool exists = (lw_i32)(lw_k_ * LW_THREADS) < (lw_i32)(count - first);
        if (exists) lw_put_key(env, keys, place, key);
#if LW_HAS_VALUES
        const lw_value value = bench->values[token];
        if (exists) lw_put_value(env, values, place, value);
#endif
    }
}

/* Neighbouring tiles write parts of one sector, which costs a read and a second write unless they meet in the cache. So
 * blocks take tiles in order. With values that is not enough, and a tile also waits for those before it to be loaded.
 */
LW_DEVICE void lw_scatter_tiles(lw_env *env, LW_LOCAL lw_bench *bench, lw_pass pass) {
    LW_GLOBAL lw_census *census = lw_census_of(env);
    LW_NO_UNROLL
    for (;;) {
        if (lw_thread() == 0) bench->tile = lw_atomic_add(census->tiles_taken + pass.number, 1U);
        lw_sync();
        const lw_u32 tile = bench->tile, count = lw_items_in_tile(env, tile);
        if (lw_agreed(tile >= lw_tile_count(env))) return;
        lw_start_tile(env, bench, pass.from, tile);
        lw_place place = 0;
        if (lw_thread() < LW_DIGITS)
            place = (lw_place)census->places[tile / lw_strip_tiles(env)][lw_thread()] + *lw_count_before(env, tile);
        lw_await_warp_copies();
        if (LW_HAS_VALUES && lw_thread() == 0) (void)lw_atomic_exchange(lw_loaded_tiles(env) + tile, 1U);
        const lw_u32 start = lw_order_staged(env, bench, count, pass, 0, 0).start;
        if (LW_HAS_VALUES && lw_thread() < lw_op_min(tile, lw_strip_count(env)))
            while (!lw_atomic_load(lw_loaded_tiles(env) + tile - 1 - lw_thread())) continue;
        lw_scatter_ordered(env, bench, count, pass, place - start);
    }
}

#if LW_CODES_SAY_ALL
/* Where codes differ in one digit at the most, its counts say what each place gets. Has barriers. */
LW_DEVICE void lw_fill_strips(lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 owned, lw_pass pass, lw_code first) {
    LW_LOCAL lw_place *starts = bench->room.tile.distances;
    const lw_place start = lw_first_place(env, bench, 0, pass);
    if (lw_thread() < LW_DIGITS) starts[lw_thread()] = start;
    lw_sync();
    const lw_u32 shift = pass.number * LW_DIGIT_BITS;
    const lw_key_cursor keys = lw_keys_at(env, lw_target(env), 0);
    for (lw_u32 k = 0; k < owned; k++) {
        const lw_strip strip = lw_strip_at(env, bench->strips[k]);
        const lw_place last = (lw_place)lw_op_min((lw_u64)strip.end * LW_TILE, lw_item_count(env));
        for (lw_place place = (lw_place)strip.begin * LW_TILE + lw_thread(); place < last;) {
            lw_u32 digit = 0;
            for (lw_u32 step = LW_DIGITS / 2; step; step /= 2) digit += starts[digit + step] <= place ? step : 0;
            const lw_place end = digit + 1 < LW_DIGITS ? lw_op_min(starts[digit + 1], last) : last;
            const lw_key key = lw_key_of(env, first ^ (lw_code)(lw_digit_in(first, pass) ^ digit) << shift);
            for (; place < end; place += LW_THREADS) lw_put_key(env, keys, place, key);
        }
    }
}
#else
#define lw_fill_strips(env, bench, owned, pass, first) ((void)0)
#endif

/* To the target. Has barriers. */
LW_DEVICE void lw_move_strip(lw_env *env, LW_LOCAL lw_bench *bench, lw_strip strip, lw_u32 from) {
    LW_NO_UNROLL
    for (lw_u32 tile = strip.begin; lw_agreed(tile < strip.end); tile++) {
        LW_LOCAL lw_task *task = bench->tasks;
        lw_u32 tokens[LW_ITEMS];
        lw_sync();
        if (lw_thread() == 0)
            task->begin = (lw_u64)tile * LW_TILE, task->count = lw_items_in_tile(env, tile),
            task->target = lw_target(env);
        lw_stage_tile(env, bench, from, tile);
        lw_sync();
        LW_EACH_ITEM_(LW_ITEMS) tokens[lw_k_] = lw_stored_place(task, lw_k_);
        lw_put_items(env, bench, task, tokens);
    }
}

#endif
