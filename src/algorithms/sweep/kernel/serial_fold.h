/* One thread's reduction of some items of a tile. */
#ifndef LW_ALGORITHMS_SWEEP_KERNEL_SERIAL_FOLD_H
#define LW_ALGORITHMS_SWEEP_KERNEL_SERIAL_FOLD_H

#include "algorithms/sweep/kernel/serial_items.h"
#include "algorithms/sweep/kernel/serial_numbers.h"

/* Each lw_fold_lanes takes some operands into `running`, and returns where it stopped. Once the result is certain, the
 * rest can be skipped, unless it has indices to check. */
#define LW_SKIP_REST(p, end) (LW_MAY_SKIP ? (end) : (p))

#if LW_FOLDS
#if LW_IS_LOOP && LW_MEASURE == LW_AS_HIT_PLACE
/* Only the first hit counts. */
LW_DEVICE lw_u64 lw_fold_lanes(lw_env *env, lw_tile tile, const lw_rooms *rooms, lw_u64 p, lw_u64 end,
                               lw_accumulator *running) {
    enum { ROW = 128 };
    for (LW_FLAG_FOR(lw_input_item) has_hit = false; p + ROW <= end; p += ROW) {
        lw_prefetch_ahead(env, tile.first + p, ROW);
        for (lw_u64 k = 0; k < ROW; k++)
            has_hit |= LW_PREDICATE(env, LW_MAPPED(LW_INPUT(p + k), LW_INDEX(p + k)), LW_INDEX(p + k));
        if (has_hit) break;
    }
    for (; p < end && *running == LW_EMPTY(env); p++) *running = LW_OPERAND(p);
    return LW_SKIP_REST(p, end);
}
#elif defined(LW_BEATS_LEAD)
/* A row of records is passed over if each loses by its first field. */
LW_DEVICE lw_u64 lw_fold_lanes(lw_env *env, lw_tile tile, const lw_rooms *rooms, lw_u64 p, lw_u64 end,
                               lw_accumulator *running) {
    enum { ROW = 64 };
    for (; p + ROW <= end; p += ROW) {
        const lw_number best = LW_NUMBER_OF(*running);
        LW_FLAG_FOR(lw_number) may_win = false;
        lw_prefetch_ahead(env, tile.first + p, ROW);
        for (lw_u64 k = 0; k < ROW; k++) may_win |= !(best LW_BEATS_LEAD LW_NUMBER_OF(LW_OPERAND(p + k)));
        for (lw_u64 k = 0; may_win && k < ROW; k++) lw_advance(env, running, true, false, LW_OPERAND(p + k));
    }
    return p;
}
#elif defined(LW_BEATS_NUMBER)
/* Which zero, NaN or place wins depends on the order. So vectors find the best number, and then where it first is. */
enum { LW_LANES = 4 * sizeof(lw_vector) / sizeof(lw_number), LW_STRETCH = 32 * LW_LANES };
#define LW_NUMBER_AT(position) LW_NUMBER_OF(LW_OPERAND(position))
#define LW_BETTER(a, b) ((a)LW_BEATS_NUMBER(b) ? (a) : (b))

/* Of a row or more. A sum is the cheapest way to notice a NaN, though opposite infinities raise `may_have_nan` too. */
LW_DEVICE lw_number lw_best_number(lw_env *env, lw_tile tile, const lw_rooms *rooms, lw_u64 begin, lw_u64 end,
                                   lw_bool *may_have_nan) {
    lw_number lanes[LW_LANES], sums[LW_LANES];
    for (lw_u64 k = 0; k < LW_LANES; k++) sums[k] = lanes[k] = LW_NUMBER_AT(end - LW_LANES + k);
    for (lw_u64 p = begin; p + LW_LANES < end; p += LW_LANES) {
        lw_prefetch_ahead(env, tile.first + p, LW_LANES);
        /* Unrolled any further, it would not be vectorised. */
#pragma GCC unroll 4
        for (lw_u64 k = 0; k < LW_LANES; k++) {
            const lw_number number = LW_NUMBER_AT(p + k);
            sums[k] += lanes[k] = LW_BETTER(lanes[k], number);
        }
    }
#pragma GCC unroll 8
    for (lw_u32 half = LW_LANES / 2; half; half /= 2) {
#pragma GCC unroll 1
        for (lw_u64 k = 0; k < half; k++) lanes[k] = LW_BETTER(lanes[k], lanes[k + half]), sums[k] += sums[k + half];
    }
    *may_have_nan = sums[0] != sums[0];
    return lanes[0];
}

LW_DEVICE lw_u64 lw_place_of(lw_env *env, lw_tile tile, const lw_rooms *rooms, lw_number number, lw_u64 p, lw_u64 end) {
    for (; p + LW_LANES < end; p += LW_LANES) {
        LW_FLAG_FOR(lw_number) is_here = false;
#pragma GCC unroll 4
        for (lw_u64 k = 0; k < LW_LANES; k++) is_here |= LW_NUMBER_AT(p + k) == number;
        if (is_here) break;
    }
    while (p + 1 < end && LW_NUMBER_AT(p) != number) p++;
    return p;
}

LW_DEVICE lw_u64 lw_fold_lanes(lw_env *env, lw_tile tile, const lw_rooms *rooms, lw_u64 p, lw_u64 end,
                               lw_accumulator *running) {
    /* Loads that straddle lines are half as fast. */
    const lw_u64 address =
        lw_input_word ? (lw_u64)lw_memory(env, lw_input_word) + tile.first * sizeof(lw_input_item) : 0;
    for (; address && end - p > LW_STRETCH &&
           (address + p * sizeof(lw_input_item)) % sizeof(lw_vector) >= sizeof(lw_input_item);
         p++)
        lw_advance(env, running, true, false, LW_OPERAND(p));
    lw_number best = LW_NUMBER_OF(*running);
    lw_u64 found = end;
    for (lw_u64 stop; p + LW_LANES <= end && best == best; p = stop) {
        lw_bool may_have_nan;
        stop = end - p < LW_STRETCH + LW_LANES ? end : p + LW_STRETCH;
        const lw_number rival = lw_best_number(env, tile, rooms, p, stop, &may_have_nan);
        if (may_have_nan) break;
        if (rival LW_BEATS_NUMBER best) best = rival, found = p;
    }
    if (found < end) *running = LW_OPERAND(lw_place_of(env, tile, rooms, best, found, end));
    for (; p < end && LW_NUMBER_OF(*running) == LW_NUMBER_OF(*running); p++)
        lw_advance(env, running, true, false, LW_OPERAND(p));
    return LW_SKIP_REST(p, end);
}
#elif LW_IS_LOOP && LW_COMMUTES
enum { LW_LANES = 4 * sizeof(lw_vector) / sizeof(lw_accumulator) };

/* Takes whole rows of `width` operands into `running`, and returns where it stopped. */
LW_DEVICE lw_u64 lw_fold_rows(lw_env *env, lw_tile tile, const lw_rooms *rooms, lw_u64 begin, lw_u64 end,
                              lw_accumulator *running, lw_u32 width) {
    if (end - begin < 2 * width) return begin;
    lw_accumulator lanes[LW_LANES];
    for (lw_u64 k = 0; k < width; k++) lanes[k] = LW_OPERAND(begin + k);
    lw_u64 p = begin + width;
    for (; p + width <= end; p += width) {
        lw_prefetch_ahead(env, tile.first + p, width);
        for (lw_u64 k = 0; k < width; k++) lanes[k] = LW_OPERATOR(env, lanes[k], LW_OPERAND(p + k));
    }
#pragma GCC unroll 8
    for (lw_u32 half = width / 2; half; half /= 2)
        for (lw_u64 k = 0; k < half; k++) lanes[k] = LW_OPERATOR(env, lanes[k], lanes[k + half]);
    *running = LW_OPERATOR(env, *running, lanes[0]);
    return p;
}

#if LW_ADDS
/* The last vector runs on into the tile's next segments, and adds -0 for those items. So only one branch depends on the
 * length. */
LW_DEVICE lw_u64 lw_add_vectors(lw_env *env, lw_tile tile, lw_u64 p, lw_u64 end, lw_accumulator *running) {
    if (end - p < LW_FEWEST_VECTOR_ITEMS || end + LW_NUMBERS > tile.count) return p;
    const lw_numbers nothing = -(lw_numbers){0};
    lw_numbers sums = nothing;
    lw_lane_mask lanes;
    for (int k = 0; k < LW_NUMBERS; k++) lanes[k] = k;
    for (; p < end; p += LW_NUMBERS) {
        const lw_numbers operands =
            *(const lw_numbers *)((const lw_accumulator *)lw_memory(env, lw_input_word) + tile.first + p);
        const lw_lane_mask exists = lanes < (__typeof__(lanes[0]))lw_lesser(end - p, LW_NUMBERS);
        sums += (lw_numbers)(((lw_lane_mask)operands & exists) | ((lw_lane_mask)nothing & ~exists));
    }
#pragma GCC unroll 8
    for (int step = 0; step < __builtin_ctz(LW_NUMBERS); step++) sums += lw_shifted_up(sums, 1 << step);
    *running += sums[LW_NUMBERS - 1];
    return end;
}
#endif

/* Narrow rows serve short segments, and what wide ones leave. For sums of integers a compiler does better. */
LW_DEVICE lw_u64 lw_fold_lanes(lw_env *env, lw_tile tile, const lw_rooms *rooms, lw_u64 begin, lw_u64 end,
                               lw_accumulator *running) {
    begin = lw_fold_rows(env, tile, rooms, begin, end, running, LW_LANES);
    if (LW_KIND != LW_SEGMENT_TOTALS) return begin;
#if LW_ADDS
    if (LW_READS_NUMBERS) return lw_add_vectors(env, tile, begin, end, running);
#endif
    return LW_LANES > 8 && !LW_ADDS_INTEGERS ? lw_fold_rows(env, tile, rooms, begin, end, running, 8) : begin;
}
#else
#define lw_fold_lanes(env, tile, rooms, begin, end, running) (begin)
#endif

/* At least one item, of one segment. */
LW_DEVICE lw_accumulator lw_fold(lw_env *env, lw_tile tile, const lw_rooms *rooms, lw_u64 begin, lw_u64 end,
                                 lw_bool is_head) {
    if (LW_KIND == LW_NEIGHBOURS) return LW_OPERAND(end - 1);
    lw_accumulator running = {0};
    lw_advance(env, &running, false, is_head, LW_OPERAND(begin));
    for (lw_u64 p = lw_fold_lanes(env, tile, rooms, begin + 1, end, &running); p < end; p++)
        lw_advance(env, &running, true, false, LW_OPERAND(p));
    return running;
}
#endif

#endif
