/* A CPU merges plain numbers a vector at a time, where it defines LW_MERGED_LANES. */
#ifndef LW_ALGORITHMS_MERGE_KERNEL_VECTORS_H
#define LW_ALGORITHMS_MERGE_KERNEL_VECTORS_H

#include "jit/kernel/cpu_lanes.h"

/* Four lanes are no faster than single items. */
#if !LW_SORTS && defined(LW_PERMUTED_BYTES) && LW_LANE_BYTES && LW_PERMUTED_BYTES >= 8 * LW_LANE_BYTES
#define LW_MERGED_LANES (LW_PERMUTED_BYTES / LW_LANE_BYTES)

enum { LW_VECTOR_STEPS = 64 }; /* between looks for a stretch */

typedef lw_key lw_keys __attribute__((vector_size(LW_MERGED_LANES * sizeof(lw_key))));
/* Signed integers of a type's size, for its bits, for masks and for lanes' numbers. */
#define LW_BITS_OF(type) __typeof__(__builtin_choose_expr(sizeof(type) == 4, (lw_i32)0, (lw_i64)0))
typedef LW_BITS_OF(lw_key) lw_lanes __attribute__((vector_size(sizeof(lw_keys))));

#if LW_IS_DESCENDING
#define LW_LANES_PRECEDE(a, b) LW_LANES_ARE_LESS(b, a)
#else
#define LW_LANES_PRECEDE(a, b) LW_LANES_ARE_LESS(a, b)
#endif
#define LW_LANES_ARE_LESS(a, b) (((a) < (b)) | (((a) == (a)) & ((b) != (b))))

/* Lane k gets item taken[k] of the first run, or where `is_second` is set, item k - taken[k] of the second. */
typedef struct {
    lw_lanes taken, is_second;
} lw_sources;

LW_DEVICE lw_lanes lw_lane_numbers(void) {
    lw_lanes numbers;
    for (lw_u32 k = 0; k < LW_MERGED_LANES; k++) numbers[k] = k;
    return numbers;
}

/* Whether the second run's item `in_second` goes before the first's item `in_first`. */
LW_DEVICE lw_lanes lw_second_leads(lw_keys first, lw_keys second, lw_lanes in_first, lw_lanes in_second) {
    const lw_keys a = LW_PERMUTE(first, in_first), b = LW_PERMUTE(second, in_second);
    return LW_LANES_PRECEDE(b, a);
}

/* Each lane searches both vectors for the item that lands in it. That is stable, and can bring values along. */
LW_DEVICE lw_sources lw_find_sources(lw_keys first, lw_keys second) {
    const lw_lanes k = lw_lane_numbers();
    lw_lanes taken = {0};
#pragma GCC unroll 4
    for (int step = LW_MERGED_LANES / 2; step; step /= 2) {
        const lw_lanes in_second = k - step - taken;
        taken += step & ~((in_second < 0) | lw_second_leads(first, second, taken + (step - 1), in_second));
    }
    return (lw_sources){taken, lw_second_leads(first, second, taken, k - taken)};
}

#define LW_DEFINE_MOVE_(name)                                                                                       \
    LW_DEVICE void lw_move_##name##s(lw_env *env, lw_sources sources, lw_place a, lw_place b, lw_place to) {        \
        typedef LW_BITS_OF(lw_##name) vector __attribute__((vector_size(LW_MERGED_LANES * sizeof(lw_##name))));     \
        const vector taken = __builtin_convertvector(sources.taken, vector),                                        \
                     is_second = __builtin_convertvector(sources.is_second, vector),                                \
                     k = __builtin_convertvector(lw_lane_numbers(), vector);                                        \
        vector first, second;                                                                                       \
        __builtin_memcpy(&first, lw_flat_##name(env, 0, a), sizeof first);                                          \
        __builtin_memcpy(&second, lw_flat_##name(env, 1, b), sizeof second);                                        \
        const vector items = (LW_PERMUTE(first, taken) & ~is_second) | (LW_PERMUTE(second, k - taken) & is_second); \
        __builtin_memcpy(lw_flat_##name(env, 2, to), &items, sizeof items);                                         \
    }
LW_DEFINE_MOVE_(key)
#if LW_HAS_VALUES
LW_DEFINE_MOVE_(value)
#endif

/* A vector of each run, from places a and b. */
typedef struct {
    lw_place a, b;
    lw_keys first, second;
    lw_lanes is_late; /* the first's lanes that lie in the later half of both merged */
    lw_u32 late;      /* how many; the next step depends only on this */
} lw_window;

LW_DEVICE lw_window lw_window_at(lw_env *env, lw_place a, lw_place b) {
    const lw_lanes k = lw_lane_numbers();
    lw_window window = {.a = a, .b = b};
    __builtin_memcpy(&window.first, lw_flat_key(env, 0, a), sizeof(lw_keys));
    __builtin_memcpy(&window.second, lw_flat_key(env, 1, b), sizeof(lw_keys));
    window.is_late = lw_second_leads(window.first, window.second, k, LW_MERGED_LANES - 1 - k);
    window.late = lw_count_bits(LW_SIGN_BITS(window.is_late));
    return window;
}

/* These two store half of a window's items in order. They return false instead if its runs are not sorted, and the
 * lanes would lose an item. */

LW_DEVICE lw_bool lw_merge_by_search(lw_env *env, const lw_window *window, lw_place to) {
    const lw_lanes k = lw_lane_numbers();
    const lw_sources sources = lw_find_sources(window->first, window->second);
    const lw_lanes taken_next = sources.taken + 1 + sources.is_second;
    const lw_lanes expected = (LW_PERMUTE(sources.taken, k + 1) & (k < LW_MERGED_LANES - 1)) |
                              ((k == LW_MERGED_LANES - 1) & (int)(LW_MERGED_LANES - window->late));
    if (LW_SIGN_BITS(taken_next != expected)) return false;
    lw_move_keys(env, sources, window->a, window->b, to);
#if LW_HAS_VALUES
    lw_move_values(env, sources, window->a, window->b, to);
#endif
    return true;
}

LW_DEVICE lw_keys lw_either(lw_keys first, lw_keys second, lw_lanes is_second) {
    return (lw_keys)(((lw_lanes)first & ~is_second) | ((lw_lanes)second & is_second));
}

/* Equal integers cannot be told apart, so a bitonic network will do. It is shorter, and can give either half. */
LW_DEVICE lw_bool lw_merge_by_network(lw_env *env, const lw_window *window, lw_place to, lw_bool gives_later) {
    const lw_lanes k = lw_lane_numbers();
    const lw_u32 early = LW_SIGN_BITS(window->is_late) ^ lw_lane_bits(LW_MERGED_LANES);
    if (early & (early + 1)) return false;
    const lw_keys mirrored = LW_PERMUTE(window->second, LW_MERGED_LANES - 1 - k);
    lw_keys keys = lw_either(window->first, mirrored, gives_later ? ~window->is_late : window->is_late);
#pragma GCC unroll 4
    for (int distance = LW_MERGED_LANES / 2; distance; distance /= 2) {
        const lw_keys other = LW_PERMUTE(keys, k ^ distance);
        keys = lw_either(keys, other, LW_LANES_PRECEDE(other, keys) ^ ((k & distance) != 0));
    }
    __builtin_memcpy(lw_flat_key(env, 2, to), &keys, sizeof keys);
    return true;
}

LW_DEVICE lw_bool lw_has_vectors(const lw_splits *left) {
    return left->to[0] - left->from[0] >= LW_MERGED_LANES && left->to[1] - left->from[1] >= LW_MERGED_LANES;
}

/* While both runs have a vector left, or until they turn out not to be sorted. A network works from both ends, since
 * each step waits for the one before. */
LW_DEVICE lw_bool lw_step_by_vectors(lw_env *env, lw_splits *runs, lw_place *to) {
    const lw_bool are_bare_integers = !LW_HAS_VALUES && (lw_key)0.5 == 0;
    const lw_place shift = *to - runs->from[0] - runs->from[1];
    lw_splits left = *runs;
    lw_bool is_sound = true;
    for (lw_u32 steps = 0; steps < LW_VECTOR_STEPS && lw_has_vectors(&left); steps++) {
        const lw_window front = lw_window_at(env, left.from[0], left.from[1]);
        is_sound = are_bare_integers ? lw_merge_by_network(env, &front, front.a + front.b + shift, false)
                                     : lw_merge_by_search(env, &front, front.a + front.b + shift);
        if (!is_sound) break;
        left.from[0] += LW_MERGED_LANES - front.late, left.from[1] += front.late;
        if (!are_bare_integers || !lw_has_vectors(&left)) continue;

        const lw_window back = lw_window_at(env, left.to[0] - LW_MERGED_LANES, left.to[1] - LW_MERGED_LANES);
        is_sound = lw_merge_by_network(env, &back, back.a + back.b + shift + LW_MERGED_LANES, true);
        if (!is_sound) break;
        left.to[0] -= back.late, left.to[1] -= LW_MERGED_LANES - back.late;
    }
    *runs = left;
    *to = left.from[0] + left.from[1] + shift;
    return is_sound;
}
#endif

#endif
