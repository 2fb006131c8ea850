/* How blocks find the splits of portions: with two threads for each where there are many, or else a block for each. */
#ifndef LW_ALGORITHMS_MERGE_KERNEL_BLOCK_SPLIT_H
#define LW_ALGORITHMS_MERGE_KERNEL_BLOCK_SPLIT_H

#include "algorithms/merge/kernel/room.h"
#include "algorithms/merge/kernel/split.h"

/* Neighbours take a portion's two ends. Blocks take turns with their warps, so that few warps are spread out too. */
LW_DEVICE void lw_split_by_threads(lw_env *env) {
    const lw_u64 warp = lw_word(env, LW_FIRST_TASK_WORD) * (LW_THREADS / LW_WARP_SIZE) +
                        (lw_u64)lw_warp() * lw_grid_size(0) + lw_block_index(0);
    const lw_u64 number = warp * (LW_WARP_SIZE / 2) + lw_lane() / 2;
    const lw_bool exists = number < lw_word(env, LW_TASKS_WORD), is_end = lw_lane() % 2;
    lw_splits splits = {{0}, {0}};
    if (exists) {
        const lw_portion portion = lw_portion_of(env, number);
        lw_split_at(env, &portion, is_end ? portion.end : portion.begin, splits.from);
    }
    LW_EACH_ITEM_(LW_WAYS) splits.to[lw_k_] = lw_shuffle_xor(splits.from[lw_k_], 1, LW_WARP_SIZE);
    if (exists && !is_end) lw_keep_splits(env, number, splits);
}

/* A block takes the steps of split.h many at a time. For each end and run, a window of threads loads the keys that end
 * the next steps, and each finds its key's rank among those of all runs. A window holds more keys than a round takes.
 */
enum {
    LW_WINDOW = LW_THREADS / (2 * LW_WAYS) < LW_WARP_SIZE ? LW_THREADS / (2 * LW_WAYS) : LW_WARP_SIZE,
    LW_ROUND_BITS = LW_WINDOW / LW_WAYS >= 16  ? 4
                    : LW_WINDOW / LW_WAYS >= 8 ? 3
                    : LW_WINDOW / LW_WAYS >= 4 ? 2
                                               : 1
};

/* Of the thread's key in its slot. A window's count of keys stands in its threads' splits. */
LW_DEVICE lw_u32 lw_rank_in_windows(lw_env *env) {
    const LW_LOCAL lw_room *room = lw_room_of(env);
    const LW_LET_(own, room->keys[lw_thread()]);
    const lw_u32 first = lw_thread() / LW_WINDOW * LW_WINDOW;
    lw_u32 rank = lw_thread() - first;
    LW_EACH_ITEM_(LW_WAYS - 1) {
        const lw_u32 other = first ^ (lw_k_ + 1) * LW_WINDOW, count = room->splits[other];
        lw_u32 passed = 0;
        LW_ITEM_LOOP_
        for (lw_u32 stride = LW_WINDOW / 2; stride; stride /= 2) {
            const LW_LET_(theirs, room->keys[other + passed + stride - 1]);
            const LW_TYPEOF(own) earlier = other < first ? theirs : own, later = other < first ? own : theirs;
            if (passed + stride <= count && LW_PRECEDES(env, later.item, earlier.item) == (other > first))
                passed += stride;
        }
        rank += passed;
    }
    return rank;
}

/* With an inconsistent order the windows may pass too few items, or too many. That counts as crossing. */
LW_DEVICE void lw_keep_found_splits(const lw_env *env, lw_u64 number, const lw_portion *portion) {
    lw_splits splits = lw_room_of(env)->found;
    lw_place begin = portion->low, end = portion->low;
    LW_EACH_ITEM_(LW_WAYS) {
        begin += splits.from[lw_k_] - lw_run_start(portion, lw_k_);
        end += splits.to[lw_k_] - lw_run_start(portion, lw_k_);
    }
    if (begin != portion->begin || end != portion->end) splits.from[0] = 1, splits.to[0] = 0;
    lw_keep_splits(env, number, splits);
}

LW_DEVICE void lw_split_by_block(lw_env *env, lw_u64 number) {
    LW_LOCAL lw_room *room = lw_room_of(env);
    const lw_portion portion = lw_portion_of(env, number);
    const lw_u32 own = lw_thread() % LW_WINDOW, run = lw_thread() / LW_WINDOW % LW_WAYS,
                 end = lw_thread() / LW_WINDOW / LW_WAYS;
    const lw_place run_end = lw_run_start(&portion, run + 1);
    lw_place at = lw_run_start(&portion, run), left = end < 2 ? (end ? portion.end : portion.begin) - portion.low : 0;
    for (lw_u32 round = lw_top_step_bits(portion.end - portion.low) / LW_ROUND_BITS + 1; round--;) {
        const lw_u32 bits = round * LW_ROUND_BITS, steps = lw_sure_steps(left, bits);
        const lw_u32 count = (lw_u32)lw_clamp((run_end - at) >> bits, 0, steps);
        if (own < count)
            room->keys[lw_thread()].item =
                lw_load_key(env, lw_run_source(portion.source, run), at + ((lw_place)(own + 1) << bits) - 1);
        room->splits[lw_thread()] = count;
        lw_sync();
        const lw_bool is_passed = own < count && lw_rank_in_windows(env) < steps;
        at += (lw_place)lw_count_bits(lw_ballot(is_passed, LW_WINDOW)) << bits;
        left -= (lw_place)steps << bits;
        lw_sync();
    }
    if (!own && end < 2) (end ? room->found.to : room->found.from)[run] = at;
    lw_sync();
    if (!lw_thread()) lw_keep_found_splits(env, number, &portion);
}

#endif
