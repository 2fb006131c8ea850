/* Finds where a place of the merge splits each run, with a lane for each run. Of the keys that end each run's next
 * step, the least has fewer than LW_WAYS steps of keys before it. While that many remain to be passed, its step lies
 * before the split. Lanes rank a window of such keys, take all the steps that they can, and go on with shorter ones. */
#ifndef LW_ALGORITHMS_MERGE_KERNEL_SPLIT_H
#define LW_ALGORITHMS_MERGE_KERNEL_SPLIT_H

#include "algorithms/merge/kernel/portion.h"

enum { LW_WINDOW = LW_WAYS * ((1 << LW_STEP_BITS) - 1) };

/* How many of the lane's `count` keys are among the least `wanted` of all runs. The whole warp calls. */
LW_DEVICE lw_u32 lw_own_among_least(lw_env *env, const lw_key *keys, lw_u32 count, lw_u32 wanted) {
    const lw_u32 run = lw_lane() % LW_WAYS;
    lw_u32 ranks[LW_WINDOW], own = 0;
    LW_EACH_ITEM_(LW_WINDOW) ranks[lw_k_] = lw_k_;
    LW_ITEM_LOOP_
    for (lw_u32 other = 1; other < LW_WAYS; other++) {
        const lw_u32 their_count = lw_shuffle_xor(count, other, LW_WARP_SIZE);
        const lw_bool wins_ties = (run ^ other) > run;
        LW_ITEM_LOOP_
        for (lw_u32 n = 0; n < LW_WINDOW; n++) {
            const lw_key theirs = lw_shuffle_xor(keys[n], other, LW_WARP_SIZE);
            LW_EACH_ITEM_(LW_WINDOW - n) {
                const lw_key earlier = wins_ties ? keys[lw_k_] : theirs, later = wins_ties ? theirs : keys[lw_k_];
                ranks[lw_k_] += n < their_count && lw_k_ < count && LW_PRECEDES(env, later, earlier) == wins_ties;
            }
        }
    }
    LW_EACH_ITEM_(LW_WINDOW) own += lw_k_ < count && ranks[lw_k_] < wanted;
    return own;
}

/* Where the lane's run stands after `left` items of the merge. */
LW_DEVICE lw_place lw_find_split(lw_env *env, lw_u32 source, lw_place at, lw_place end, lw_place left) {
    lw_key keys[LW_WINDOW] = {0};
    for (int bits = (int)lw_word(env, LW_TOP_BITS_WORD); bits >= 0; bits -= LW_STEP_BITS) {
        const lw_place step = (lw_place)1 << bits, unsure = (LW_WAYS - 1) * (step - 1);
        const lw_u32 wanted = left > unsure ? (lw_u32)((left - unsure) >> bits) : 0;
        const lw_u32 count = (lw_u32)lw_clamp((end - at) >> bits, 0, wanted);
        LW_EACH_ITEM_(LW_WINDOW) {
            if (lw_k_ < count) keys[lw_k_] = lw_load_key(env, source, at + (lw_k_ + 1) * step - 1);
        }
        at += lw_own_among_least(env, keys, count, wanted) * step;
        left -= wanted * step;
    }
    return at;
}

/* Neighbouring lanes take the runs at a portion's start, and then those at its end. */
LW_DEVICE void lw_find_splits(lw_env *env) {
    const lw_u64 warp = lw_word(env, LW_FIRST_TASK_WORD) * (LW_THREADS / LW_WARP_SIZE) +
                        (lw_u64)lw_warp() * lw_grid_size(0) + lw_block_index(0);
    const lw_u64 first = warp * (LW_WARP_SIZE / (2 * LW_WAYS)), last = lw_word(env, LW_TASKS_WORD) - 1;
    if (first > last) return;
    const lw_u64 number = first + lw_lane() / (2 * LW_WAYS);
    const lw_u32 run = lw_lane() % LW_WAYS, is_end = lw_lane() / LW_WAYS % 2;
    const lw_portion portion = lw_portion_of(env, number < last ? number : last);
    const lw_place start = lw_run_start(&portion, run), rank = (is_end ? portion.end : portion.begin) - portion.low;
    const lw_place split =
        lw_find_split(env, lw_run_source(portion.source, run), start, lw_run_start(&portion, run + 1), rank);

    /* With an inconsistent order the lanes may also have passed too few items, or too many. */
    lw_place passed = split - start;
    for (lw_u32 other = 1; other < LW_WAYS; other *= 2) passed += lw_shuffle_xor(passed, other, LW_WARP_SIZE);
    const lw_place from = passed == rank ? split : ~(lw_place)0, to = lw_shuffle_xor(from, LW_WAYS, LW_WARP_SIZE);
    if (is_end || number > last) return;
    const lw_bool is_sound = from <= to && to != ~(lw_place)0;
    lw_all_splits(env)[number].from[run] = is_sound ? from : 1;
    lw_all_splits(env)[number].to[run] = is_sound ? to : 0;
    if (!is_sound) lw_accuse(env, LW_SUSPECT_PORTION, number);
}

#endif
