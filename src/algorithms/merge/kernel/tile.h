/* A block's tile in shared memory. */
#ifndef LW_ALGORITHMS_MERGE_KERNEL_TILE_H
#define LW_ALGORITHMS_MERGE_KERNEL_TILE_H

#include "algorithms/merge/kernel/item.h"

typedef struct {
    lw_item slots[LW_THREADS * LW_ITEMS];
    lw_u32 splits[LW_THREADS];
    struct {
        lw_u16 begin, end;
    } segments[LW_THREADS]; /* of each thread's first item, in slots */
} lw_room;

/* The runs lie side by side in the slots. */
typedef struct {
    lw_u32 ends[LW_WAYS], count;
} lw_runs;

#define LW_IS_LESS(a, b) LW_PRECEDES(env, a, b)

LW_DEVICE LW_LOCAL lw_room *lw_room_of(const lw_env *env) { return (LW_LOCAL lw_room *)env->shared; }

/* All of a thread's loads are in flight together. */
LW_DEVICE lw_runs lw_load_runs(lw_env *env, lw_u32 source, const lw_splits *splits) {
    lw_runs runs;
    lw_place shifts[LW_WAYS];
    int left[LW_WAYS];
    lw_item items[LW_ITEMS];
    runs.count = 0;
    LW_EACH_ITEM_(LW_WAYS) {
        shifts[lw_k_] = splits->from[lw_k_] - runs.count + lw_thread();
        runs.ends[lw_k_] = runs.count += (lw_u32)(splits->to[lw_k_] - splits->from[lw_k_]);
        left[lw_k_] = (int)(runs.count - lw_thread());
    }
    LW_EACH_ITEM_(LW_ITEMS) {
        const int offset = (int)lw_k_ * LW_THREADS;
        lw_place shift = shifts[0];
        LW_UNROLL
        for (lw_u32 run = 1; run < LW_WAYS; run++) shift = offset < left[run - 1] ? shift : shifts[run];
        if (offset < left[LW_WAYS - 1])
            items[lw_k_] = lw_load_item(env, lw_run_source(source, offset >= left[0]), shift + (lw_u32)offset);
    }
    LW_EACH_ITEM_(LW_ITEMS) {
        if ((int)lw_k_ * LW_THREADS < left[LW_WAYS - 1])
            LW_MOVE_(lw_room_of(env)->slots[lw_k_ * LW_THREADS + lw_thread()], items[lw_k_]);
    }
    return runs;
}

/* Slot 0 belongs to the place `first`. */
LW_DEVICE void lw_store_slots(lw_env *env, lw_u32 target, lw_place first, lw_u32 begin, lw_u32 end) {
    const int left = (int)(end - begin - lw_thread());
    const lw_u64 place = first + begin + lw_thread();
    const LW_LOCAL lw_item *slots = lw_room_of(env)->slots + begin + lw_thread();
    LW_EACH_ITEM_(LW_ITEMS) {
        if ((int)lw_k_ * LW_THREADS < left)
            lw_store_item(env, target, place + lw_k_ * LW_THREADS, slots[lw_k_ * LW_THREADS]);
    }
}

/* Four runs become two, each with as many threads as it needs, and then those become one. */
LW_DEVICE lw_merge_part_ lw_merging_part(const lw_runs *runs, lw_u32 level) {
    const lw_u32 early = runs->ends[LW_WAYS / 2 - 1], early_threads = (early + LW_ITEMS - 1) / LW_ITEMS;
    const lw_bool is_last = level == LW_WAY_BITS - 1, is_late = !is_last && lw_thread() >= early_threads;
    lw_merge_part_ part;
    part.leader = is_late ? early_threads : 0;
    part.begin = is_late ? early : 0;
    part.middle = is_last ? early : is_late ? runs->ends[LW_WAYS - 2] : runs->ends[0];
    part.end = is_last || is_late ? runs->count : early;
    return part;
}

/* The threads of a merge are within one `team`. */
LW_DEVICE void lw_merge_slots(lw_env *env, lw_merge_part_ part, lw_u32 team) {
    lw_item items[LW_ITEMS];
    part.place = part.begin + (lw_thread() - part.leader) * LW_ITEMS;
    if (part.begin >= part.middle) part.end = 0;
    LW_MERGE_SLOTS_(items, lw_room_of(env)->slots, lw_room_of(env)->splits, part, LW_IS_LESS, LW_SYNC_TEAMS_(team));
}

#endif
