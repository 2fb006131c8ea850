/* Merges with a thread for each tile: on a CPU, on a device without independent warps, and for large items. */
#include "algorithms/merge/kernel/item.h"

/* A branch on the order would be mispredicted half the time. */
#if LW_IS_LOOP
#include "jit/kernel/cpu_memory.h"
#define LW_PICK(type, to, first, second, is_first) \
    lw_blend(&(to), &(first), &(second), is_first, sizeof(type), __alignof__(type))
#else
#define LW_PICK(type, to, first, second, is_first) (to) = (is_first) ? (first) : (second)
#endif

enum { LW_TESTED_RUN = 16 }; /* runs from this length are first tested for being in order */

/* Each copy of a wide item is long code, and would take a GPU's compiler seconds. So there is one of each. */
#if LW_IS_WIDE && !LW_IS_LOOP && (defined(LW_TARGET_CUDA) || defined(LW_TARGET_HIP))
#define LW_ONCE static __attribute__((device, noinline))
#elif LW_IS_WIDE && !LW_IS_LOOP
#define LW_ONCE static __attribute__((noinline))
#else
#define LW_ONCE LW_DEVICE
#endif

LW_ONCE void lw_move_item(lw_env *env, lw_u32 source, lw_place from, lw_u32 target, lw_place to) {
    lw_store_item(env, target, to, lw_load_item(env, source, from));
}

/* Whether the key at `b` in the second of two runs goes before that at `a` in the first. */
LW_ONCE lw_bool lw_second_precedes(lw_env *env, lw_u32 source, lw_place a, lw_place b) {
    return LW_PRECEDES(env, lw_load_key(env, lw_run_source(source, 1), b),
                       lw_load_key(env, lw_run_source(source, 0), a));
}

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
#if LW_IS_WIDE
    const lw_bool is_b = lw_second_precedes(env, source, a, b) != is_later;
    lw_move_item(env, lw_run_source(source, is_b), is_b ? b : a, target, to);
#else
    const lw_item first = lw_load_item(env, lw_run_source(source, 0), a),
                  second = lw_load_item(env, lw_run_source(source, 1), b);
    const lw_bool is_b = LW_PRECEDES(env, second.key, first.key) != is_later;
    lw_store_either(env, target, to, first, second, is_b);
#endif
    return is_b;
}

/* Works from both ends at once, since each step waits for the one before. As many steps as the shorter run has items
 * need no bounds. If the ends cross, the order is inconsistent, and what was left is copied. */
LW_DEVICE void lw_merge_runs(lw_env *env, lw_u32 source, lw_u32 target, lw_splits left, lw_place to) {
    for (;;) {
        lw_place a = left.from[0], a_end = left.to[0], b = left.from[1], b_end = left.to[1];
        const lw_place steps = a_end - a < b_end - b ? a_end - a : b_end - b, last = to + (a_end - a) + (b_end - b) - 1;
        if (!steps) break;
        if (steps >= LW_TESTED_RUN && !lw_second_precedes(env, source, a_end - 1, b)) break;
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
    for (lw_place a = left.from[0]; a < left.to[0]; a++) lw_move_item(env, lw_run_source(source, 0), a, target, to++);
    for (lw_place b = left.from[1]; b < left.to[1]; b++) lw_move_item(env, lw_run_source(source, 1), b, target, to++);
}

LW_DEVICE void lw_split_at(lw_env *env, const lw_portion *portion, lw_place place, lw_place *split) {
    const lw_place middle = lw_run_start(portion, 1);
    LW_FIND_SPLIT_(split[0], portion->low, middle, portion->high, place,
                   lw_second_precedes(env, portion->source, lw_first_, lw_second_));
    split[1] = middle + place - split[0];
}

LW_DEVICE void lw_find_splits(lw_env *env, lw_u64 number) {
    const lw_portion portion = lw_portion_of(env, number);
    lw_splits splits;
    lw_split_at(env, &portion, portion.begin, splits.from);
    lw_split_at(env, &portion, portion.end, splits.to);
    lw_keep_splits(env, number, splits);
}

#if LW_SORTS
/* Sorted pairs come from the input, or single wide items. Runs then double until they are one, which leaves `stages`
 * moves. */
LW_DEVICE void lw_sort_part(lw_env *env, lw_place begin, lw_place end, lw_u32 stages) {
    const lw_place first_length = LW_IS_WIDE ? 1 : 2, paired = LW_IS_WIDE ? begin : end - (end - begin) % 2;
    lw_u32 moves = stages + lw_highest_bit((end - begin - 1) / first_length * 2 + 1);
    const lw_u32 target = lw_target_before(moves);
    for (lw_place i = begin; !LW_IS_WIDE && i < paired; i += 2) {
        const lw_item a = lw_load_item(env, LW_INPUT, i), b = lw_load_item(env, LW_INPUT, i + 1);
        const lw_bool is_b = LW_PRECEDES(env, b.key, a.key);
        lw_store_either(env, target, i, a, b, is_b);
        lw_store_either(env, target, i + 1, b, a, is_b);
    }
    for (lw_place i = paired; i < end; i++) lw_move_item(env, LW_INPUT, i, target, i);
    for (lw_place length = first_length; length < end - begin; length *= 2, moves--) {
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
