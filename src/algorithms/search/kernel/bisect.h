/* Binary searches side by side, with no branch, so that their loads overlap. Needs the types lw_key, lw_needle and
 * lw_place, LW_KEY(env, i, row), and LW_PASSES(env, key, needle), which holds for the keys before a needle's place. */
#ifndef LW_ALGORITHMS_SEARCH_KERNEL_BISECT_H
#define LW_ALGORITHMS_SEARCH_KERNEL_BISECT_H

#include "jit/kernel/entry.h"

/* Moves each place on by less than `choices`, among the keys or samples from there. That holds whatever their order. */
LW_DEVICE void lw_bisect(lw_env *env, lw_bool has_samples, const LW_GLOBAL lw_key *samples, lw_place choices,
                         const lw_needle *needles, lw_place *places, lw_u32 batch) {
    for (; choices > 1; choices -= choices / 2) {
        LW_EACH_ITEM_(batch) {
            const lw_place probe = places[lw_k_] + (choices / 2 - 1);
            const lw_key key = has_samples ? samples[probe] : LW_KEY(env, (lw_i64)probe, 0);
            /* Of a choice, a CPU's compiler would often make a branch. */
            places[lw_k_] += choices / 2 & (0 - (lw_place)LW_PASSES(env, key, needles[lw_k_]));
        }
    }
}

#endif
