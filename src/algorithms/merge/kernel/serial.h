/* Merges with a thread for each tile: on a CPU, on a device without independent warps, and for large items. */
#include "algorithms/merge/kernel/item.h"

/* A branch on the order would be mispredicted half the time. */
#if LW_IS_LOOP
#include "jit/kernel/cpu_memory.h"
#define LW_PICK(type, to, first, second, is_first)                                       \
    if (sizeof(type) <= 16 * __alignof__(type))                                          \
        lw_blend(&(to), &(first), &(second), is_first, sizeof(type), __alignof__(type)); \
    else                                                                                 \
        (to) = (is_first) ? (first) : (second)
#else
#define LW_PICK(type, to, first, second, is_first) (to) = (is_first) ? (first) : (second)
#endif

enum { LW_TESTED_RUN = 16 }; /* runs from this length are first tested for being in order */

LW_DEVICE void lw_store_either(lw_env *env, lw_u32 store, lw_place i, lw_item a, lw_item b, lw_bool is_b) {
    lw_item item;
    LW_PICK(lw_key, item.key, b.key, a.key, is_b);
#if LW_HAS_VALUES
    LW_PICK(lw_value, item.value, b.value, a.value, is_b);
#endif
    lw_store_item(env, store, i, item);
}

/* Stores the earlier of two items or the later one, and says whether that is b. */
LW_DEVICE lw_bool lw_take(lw_env *env, lw_u32 source, lw_u32 target, lw_place a, lw_place b, lw_place to,
                          lw_bool is_later) {
    const lw_item first = lw_load_item(env, lw_run_source(source, 0), a),
                  second = lw_load_item(env, lw_run_source(source, 1), b);
    const lw_bool is_b = LW_PRECEDES(env, second.key, first.key) != is_later;
    lw_store_either(env, target, to, first, second, is_b);
    return is_b;
}

/* Works from both ends at once, since each step waits for the one before. As many steps as the shorter run has items
 * need no bounds. If the ends cross, the order is inconsistent, and what was left is copied. */
LW_DEVICE void lw_merge_runs(lw_env *env, lw_u32 source, lw_u32 target, lw_splits left, lw_place to) {
    for (;;) {
        lw_place a = left.from[0], a_end = left.to[0], b = left.from[1], b_end = left.to[1];
        const lw_place steps = a_end - a < b_end - b ? a_end - a : b_end - b, last = to + (a_end - a) + (b_end - b) - 1;
        if (!steps) break;
        if (steps >= LW_TESTED_RUN && !LW_PRECEDES(env, lw_load_key(env, lw_run_source(source, 1), b),
                                                   lw_load_key(env, lw_run_source(source, 0), a_end - 1)))
            break;
        for (lw_place step = 0; step < steps; step++) {
            const lw_bool starts_with_b = lw_take(env, source, target, a, b, to + step, false);
            const lw_bool ends_with_b = lw_take(env, source, target, a_end - 1, b_end - 1, last - step, true);
            a += 1 - (lw_place)starts_with_b, b += starts_with_b;
            a_end -= 1 - (lw_place)ends_with_b, b_end -= ends_with_b;
        }
        if (a > a_end || b > b_end) break;
        left.from[0] = a, left.to[0] = a_end, left.from[1] = b, left.to[1] = b_end;
        to += steps;
    }
    for (lw_place a = left.from[0]; a < left.to[0]; a++)
        lw_store_item(env, target, to++, lw_load_item(env, lw_run_source(source, 0), a));
    for (lw_place b = left.from[1]; b < left.to[1]; b++)
        lw_store_item(env, target, to++, lw_load_item(env, lw_run_source(source, 1), b));
}

LW_DEVICE void lw_find_splits(lw_env *env, lw_u64 number) {
    const lw_portion portion = lw_portion_of(env, number);
    const lw_place middle = lw_run_start(&portion, 1);
    LW_GLOBAL lw_splits *splits = lw_all_splits(env) + number;
    for (lw_u32 is_end = 0; is_end < 2; is_end++) {
        const lw_place place = is_end ? portion.end : portion.begin;
        LW_GLOBAL lw_place *found = is_end ? splits->to : splits->from;
        lw_place split;
        LW_FIND_SPLIT_(split, portion.low, middle, portion.high, place,
                       LW_PRECEDES(env, lw_load_key(env, lw_run_source(portion.source, 1), lw_second_),
                                   lw_load_key(env, lw_run_source(portion.source, 0), lw_first_)));
        found[0] = split, found[1] = middle + place - split;
    }
    if (lw_do_cross(splits)) lw_accuse(env, LW_SUSPECT_PORTION, number);
}

#if LW_SORTS
/* Pairs come from the input, and then runs double until they are one. That leaves `stages` moves. */
LW_DEVICE void lw_sort_part(lw_env *env, lw_place begin, lw_place end, lw_u32 stages) {
    lw_u32 moves = stages + lw_highest_bit((end - begin - 1) | 1);
    const lw_u32 target = lw_target_before(moves);
    for (lw_place i = begin; i + 1 < end; i += 2) {
        const lw_item a = lw_load_item(env, LW_INPUT, i), b = lw_load_item(env, LW_INPUT, i + 1);
        const lw_bool is_b = LW_PRECEDES(env, b.key, a.key);
        lw_store_either(env, target, i, a, b, is_b);
        lw_store_either(env, target, i + 1, b, a, is_b);
    }
    if ((end - begin) % 2) lw_store_item(env, target, end - 1, lw_load_item(env, LW_INPUT, end - 1));
    for (lw_place length = 2; length < end - begin; length *= 2, moves--) {
        for (lw_place i = begin; i < end; i += 2 * length) {
            const lw_place middle = lw_clamp(i + length, 0, end);
            const lw_splits runs = {{i, middle}, {middle, lw_clamp(middle + length, 0, end)}};
            lw_merge_runs(env, lw_store_before(moves), lw_target_before(moves - 1), runs, i);
        }
    }
}

LW_DEVICE void lw_sort_tile(lw_env *env, lw_u64 tile) {
    const lw_segment covered = lw_covered(env, tile);
    if (covered.begin == covered.end) return;
    for (lw_segment segment = lw_segment_at(env, tile, covered.begin);; segment = lw_next_segment(env, tile, segment)) {
        const lw_bool is_within = segment.begin >= covered.begin && segment.end <= covered.end;
        lw_sort_part(env, lw_clamp(segment.begin, covered.begin, covered.end),
                     lw_clamp(segment.end, covered.begin, covered.end), is_within ? 0 : lw_stages_of(env, segment));
        if (segment.end >= covered.end) return;
    }
}
#endif

LW_STRIDED_ENTRY(range) {
    lw_env env;
    LW_ENTER_STRIDED(env);
    const lw_u64 pass = lw_word(&env, LW_PASS_WORD);
    LW_EACH_BATCH(task, range, lw_word(&env, LW_TASKS_WORD), 1) {
        if (pass == LW_PASS_PREPARE) lw_prepare(&env, task);
#if LW_SORTS
        if (pass == LW_PASS_SORT_TILES) lw_sort_tile(&env, task);
#endif
        if (pass == LW_PASS_SPLIT) lw_find_splits(&env, task);
        if (pass != LW_PASS_MERGE) continue;
        const lw_portion portion = lw_portion_of(&env, task);
        lw_merge_runs(&env, portion.source, portion.target, lw_splits_of(&env, task, &portion), portion.begin);
    }
    lw_report_fault(&env);
}
