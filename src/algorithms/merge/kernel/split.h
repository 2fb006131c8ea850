/* Finds where a place of the merge splits each run, with one thread of a GPU.
 *
 * Of the keys that end each run's next step, the least has fewer than LW_WAYS steps of keys before it. So while that
 * many remain to be passed, its step lies before the split. Then the search goes on with steps half as long. They are
 * powers of two, so all threads find the keys of the long ones in the cache. */
#ifndef LW_ALGORITHMS_MERGE_KERNEL_SPLIT_H
#define LW_ALGORITHMS_MERGE_KERNEL_SPLIT_H

#include "algorithms/merge/kernel/portion.h"

/* A step of 2^this leaves at most LW_WAYS of twice that size. */
LW_DEVICE lw_u32 lw_top_step_bits(lw_place left) { return lw_highest_bit((left + LW_WAYS - 1) / LW_WAYS | 1); }

LW_DEVICE lw_u32 lw_sure_steps(lw_place left, lw_u32 bits) {
    const lw_place unsure = (LW_WAYS - 1) * (((lw_place)1 << bits) - 1);
    return left > unsure ? (lw_u32)((left - unsure) >> bits) : 0;
}

/* A run without room for the step gives some other key, which is not compared. That saves a branch. */
LW_DEVICE lw_key lw_key_ending(lw_env *env, const lw_portion *portion, lw_place at, lw_place room, lw_place step) {
    const lw_place place = room >= step ? at + step - 1 : portion->low;
    return lw_load_key(env, lw_run_source(portion->source, place >= lw_run_start(portion, 1)), place);
}

LW_DEVICE void lw_split_at(lw_env *env, const lw_portion *portion, lw_place place, lw_place *split) {
    lw_place left = place - portion->low, rooms[LW_WAYS];
    LW_EACH_ITEM_(LW_WAYS) {
        split[lw_k_] = lw_run_start(portion, lw_k_);
        rooms[lw_k_] = lw_run_start(portion, lw_k_ + 1) - split[lw_k_];
    }
    for (lw_u32 bits = lw_top_step_bits(left); left; bits--) {
        const lw_place step = (lw_place)1 << bits;
        lw_key keys[LW_WAYS];
        LW_EACH_ITEM_(LW_WAYS) keys[lw_k_] = lw_key_ending(env, portion, split[lw_k_], rooms[lw_k_], step);
        for (lw_u32 steps = lw_sure_steps(left, bits); steps; steps--, left -= step) {
            lw_u32 best = 0;
            lw_key key = keys[0];
            lw_place at = 0, room = 0;
            LW_EACH_ITEM_(LW_WAYS) {
                if (rooms[lw_k_] >= step && (!room || LW_PRECEDES(env, keys[lw_k_], key)))
                    best = lw_k_, key = keys[lw_k_], at = split[lw_k_], room = rooms[lw_k_];
            }
            if (steps > 1) key = lw_key_ending(env, portion, at + step, room - step, step);
            LW_EACH_ITEM_(LW_WAYS) {
                if (lw_k_ == best) keys[lw_k_] = key, split[lw_k_] += step, rooms[lw_k_] -= step;
            }
        }
    }
}

#endif
