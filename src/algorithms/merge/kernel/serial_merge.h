/* One thread merges two runs. */
#ifndef LW_ALGORITHMS_MERGE_KERNEL_SERIAL_MERGE_H
#define LW_ALGORITHMS_MERGE_KERNEL_SERIAL_MERGE_H

#include "algorithms/merge/kernel/item.h"

/* A branch on the order would be mispredicted half the time. */
#if LW_IS_LOOP
#include "algorithms/merge/kernel/vectors.h"
#include "jit/kernel/cpu_memory.h"
#define LW_PICK(type, to, first, second, is_first) \
    lw_blend(&(to), &(first), &(second), is_first, sizeof(type), __alignof__(type))
#else
#define LW_PICK(type, to, first, second, is_first) (to) = (is_first) ? (first) : (second)
#endif

enum {
    LW_STRETCH = 16,     /* items of one run in a row, which are then copied together */
    LW_BLIND_STEPS = 64, /* between looks for such a stretch */
    LW_LOPSIDED = 8      /* with one run this many times the other, a branch is mostly predicted */
};

/* Each copy of a wide item is long code, and would take a GPU's compiler seconds. So is any move under a
 * sanitizer. Then these functions exist once. */
#if LW_IS_WIDE && !LW_IS_LOOP && (defined(LW_TARGET_CUDA) || defined(LW_TARGET_HIP))
#define LW_ONCE static __attribute__((device, noinline))
#elif (LW_IS_WIDE && !LW_IS_LOOP) || defined(__SANITIZE_ADDRESS__)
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

LW_ONCE void lw_store_either(lw_env *env, lw_u32 store, lw_place i, lw_item a, lw_item b, lw_bool is_b) {
    lw_item item;
    LW_PICK(lw_key, item.key, b.key, a.key, is_b);
#if LW_HAS_VALUES
    LW_PICK(lw_value, item.value, b.value, a.value, is_b);
#endif
    lw_store_item(env, store, i, item);
}

/* Stores the earlier of two items or the later one, and says whether that is b. */
LW_ONCE lw_bool lw_take(lw_env *env, lw_u32 source, lw_u32 target, lw_place a, lw_place b, lw_place to,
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

LW_DEVICE lw_place lw_left_of(const lw_splits *left, lw_u32 run) { return left->to[run] - left->from[run]; }

/* Of the key that is `ahead` in this run and the other's next one. */
LW_DEVICE lw_bool lw_goes_first(lw_env *env, lw_u32 source, const lw_splits *left, lw_u32 run, lw_place ahead) {
    return lw_second_precedes(env, source, left->from[0] + (run ? 0 : ahead), left->from[1] + (run ? ahead : 0)) == run;
}

/* How many of this run's next items go first, if that is a stretch, or else 0. The other run has items left. */
LW_DEVICE lw_place lw_stretch_of(lw_env *env, lw_u32 source, const lw_splits *left, lw_u32 run) {
    const lw_place most = lw_left_of(left, run);
    if (!LW_IS_LOOP || most < LW_STRETCH || !lw_goes_first(env, source, left, run, LW_STRETCH - 1)) return 0;
    if (lw_goes_first(env, source, left, run, most - 1)) return most;
    lw_place count = LW_STRETCH;
    while (count + LW_STRETCH <= most && lw_goes_first(env, source, left, run, count + LW_STRETCH - 1))
        count += LW_STRETCH;
    return count;
}

/* Until either run ends. */
LW_DEVICE lw_place lw_step_by_branches(lw_env *env, lw_u32 source, lw_u32 target, lw_splits *left, lw_place to) {
    lw_place a = left->from[0], b = left->from[1];
    while (a < left->to[0] && b < left->to[1]) {
        for (; a < left->to[0] && !lw_second_precedes(env, source, a, b); a++)
            lw_move_item(env, lw_run_source(source, 0), a, target, to++);
        if (a == left->to[0]) break;
        do lw_move_item(env, lw_run_source(source, 1), b++, target, to++);
        while (b < left->to[1] && lw_second_precedes(env, source, a, b));
    }
    left->from[0] = a, left->from[1] = b;
    return to;
}

/* Works from both ends at once, since each step waits for the one before. As many steps as the shorter run has items
 * need no bounds. If the ends cross, the order is inconsistent, and the steps are taken back. Only the first run's
 * places and the sums of both are kept, which spares a CPU's registers. */
LW_DEVICE lw_bool lw_step_blindly(lw_env *env, lw_u32 source, lw_u32 target, lw_splits *left, lw_place steps,
                                  lw_place to) {
    lw_place a = left->from[0], a_end = left->to[0], front = a + left->from[1], back = a_end + left->to[1];
    const lw_place shift = to - front;
    for (const lw_place stop = front + steps; front < stop; front++) {
        back--;
        a += !lw_take(env, source, target, a, front - a, front + shift, false);
        a_end -= !lw_take(env, source, target, a_end - 1, back - a_end, back + shift, true);
    }
    const lw_place b = front - a, b_end = back - a_end;
    if (a > a_end || b > b_end) return false;
    left->from[0] = a, left->to[0] = a_end, left->from[1] = b, left->to[1] = b_end;
    return true;
}

LW_DEVICE lw_bool lw_is_lopsided(const lw_splits *left) {
    const lw_place first = lw_left_of(left, 0), second = lw_left_of(left, 1);
    return LW_IS_LOOP && (first / LW_LOPSIDED > second || second / LW_LOPSIDED > first);
}

LW_ONCE void lw_merge_runs(lw_env *env, lw_u32 source, lw_u32 target, lw_splits left, lw_place to) {
    lw_bool is_consistent = true;
    while (lw_left_of(&left, 0) || lw_left_of(&left, 1)) {
        const lw_bool is_rest = !is_consistent || !lw_left_of(&left, 0) || !lw_left_of(&left, 1);
        const lw_place first = is_rest ? lw_left_of(&left, 0) : lw_stretch_of(env, source, &left, 0);
        const lw_place second = first ? 0 : is_rest ? lw_left_of(&left, 1) : lw_stretch_of(env, source, &left, 1);
        if (first || second) {
            const lw_place from = first ? left.from[0] : left.from[1];
            for (lw_place k = 0; k < first + second; k++)
                lw_move_item(env, lw_run_source(source, !first), from + k, target, to + k);
            left.from[0] += first, left.from[1] += second, to += first + second;
#if defined(LW_MERGED_LANES)
        } else if (lw_has_vectors(&left)) {
            is_consistent = lw_step_by_vectors(env, &left, &to);
#endif
        } else if (lw_is_lopsided(&left)) {
            to = lw_step_by_branches(env, source, target, &left, to);
        } else {
            const lw_place steps = lw_clamp(lw_left_of(&left, 0), 0, lw_clamp(lw_left_of(&left, 1), 0, LW_BLIND_STEPS));
            is_consistent = lw_step_blindly(env, source, target, &left, steps, to);
            to += is_consistent ? steps : 0;
        }
    }
}

#endif
