/* Takes a strip's items to their places by one digit. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_SCATTER_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_SCATTER_H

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
        if (lw_place_tokens(bench, count, votes, span, digits, digits)) return present;
    }
}

LW_DEVICE void lw_scatter_tile(lw_env *env, const LW_LOCAL lw_bench *bench, lw_u32 count, lw_pass pass) {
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

/* A strip of one tile may still be held in shared memory, in order, with the thread's digit at `held_start`. */
LW_DEVICE void lw_scatter_strip(lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 number, lw_pass pass, lw_bool is_held,
                                lw_u32 held_start) {
    lw_place next = lw_first_place(env, bench, number, pass);
    LW_NO_UNROLL
    for (lw_strip rest = lw_strip_at(env, number); lw_agreed(rest.begin < rest.end); rest.begin += LW_TILE) {
        const lw_u32 count = lw_piece_count(rest.end - rest.begin, 0, LW_TILE);
        lw_place distance = next - held_start;
        if (lw_agreed(!is_held)) {
            lw_stage_tile(env, bench, rest, pass);
            const lw_span span = lw_order_staged(env, bench, count, pass, 0, 0);
            distance = next - span.start, next += span.end - span.start;
        }
        if (lw_thread() < LW_DIGITS) bench->room.tile.distances[lw_thread()] = distance;
        lw_sync();
        lw_scatter_tile(env, bench, count, pass);
    }
}

#if LW_CODES_SAY_ALL
/* Where codes differ in one digit alone, its counts say what each place gets. Has barriers. */
LW_DEVICE void lw_fill_strips(lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 owned, lw_pass pass, lw_code first) {
    LW_LOCAL lw_place *starts = bench->room.tile.distances;
    const lw_place start = lw_first_place(env, bench, 0, pass);
    if (lw_thread() < LW_DIGITS) starts[lw_thread()] = start;
    lw_sync();
    const lw_u32 shift = pass.number * LW_DIGIT_BITS;
    const lw_key_cursor keys = lw_keys_at(env, lw_target(env), 0);
    for (lw_u32 k = 0; k < owned; k++) {
        const lw_strip strip = lw_strip_at(env, bench->strips[k]);
        for (lw_place place = strip.begin + lw_thread(); place < strip.end;) {
            lw_u32 digit = 0;
            for (lw_u32 step = LW_DIGITS / 2; step; step /= 2) digit += starts[digit + step] <= place ? step : 0;
            const lw_place end = digit + 1 < LW_DIGITS ? lw_op_min(starts[digit + 1], strip.end) : strip.end;
            const lw_key key = lw_key_of(env, first ^ (lw_code)(lw_digit_in(first, pass) ^ digit) << shift);
            for (; place < end; place += LW_THREADS) lw_put_key(env, keys, place, key);
        }
    }
}
#else
#define lw_fill_strips(env, bench, owned, pass, first) ((void)0)
#endif

LW_DEVICE void lw_move_strip(lw_env *env, lw_strip strip, lw_u32 from) {
    for (lw_place i = strip.begin + lw_thread(); i < strip.end; i += LW_THREADS) {
        const lw_key key = lw_load_key(env, from, i);
#if LW_HAS_VALUES
        lw_store_value(env, lw_target(env), i, lw_load_value(env, from, i));
#endif
        lw_store_key(env, lw_target(env), i, key);
    }
}

#endif
