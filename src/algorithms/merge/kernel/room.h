/* A block's tile in shared memory, and how items get in and out. Where keys and values are flat, which means one
 * column of plain memory each, neighbouring threads move neighbouring words, whatever an item's size. */
#ifndef LW_ALGORITHMS_MERGE_KERNEL_ROOM_H
#define LW_ALGORITHMS_MERGE_KERNEL_ROOM_H

#include "algorithms/merge/kernel/item.h"
#include "jit/kernel/async_copy.h"

typedef struct {
#if LW_HAS_VALUES
    LW_MERGE_MEMBERS_(lw_key, lw_value, LW_THREADS, LW_ITEMS, true);
#else
    LW_MERGE_MEMBERS_(lw_key, char, LW_THREADS, LW_ITEMS, false);
#endif
    struct {
        lw_u16 begin, end;
    } segments[LW_THREADS]; /* of each thread's first item, in slots */
    lw_splits found;
} lw_room;
LW_STATIC_ASSERT(sizeof(lw_room) <= LW_SHARED_BYTES, "the host gives a block too little shared memory");

/* The runs lie side by side in the slots. */
typedef struct {
    lw_u32 ends[LW_WAYS], count;
} lw_runs;

LW_DEVICE LW_LOCAL lw_room *lw_room_of(const lw_env *env) { return (LW_LOCAL lw_room *)env->shared; }

/* Without asynchronous copies a thread would have few loads in flight. The simulator follows a GPU that has them. */
#if LW_PTX_ARCH >= 800 || defined(LW_TARGET_HOST)
#define LW_COPIES_IN 1
#else
#define LW_COPIES_IN 0
#endif

LW_DEVICE void lw_copy_unit(LW_LOCAL char *slots, LW_GLOBAL char *column, lw_u32 unit, lw_bool is_in) {
    lw_u32 words[2];
    if (is_in) {
        lw_start_piece(slots, column, unit);
    } else {
        lw_load_shared_piece(words, slots, unit);
        lw_store_piece(column, words, unit);
    }
}

/* In batches, so that most addresses are constants apart. */
LW_DEVICE void lw_copy_column(LW_LOCAL char *slots, LW_GLOBAL char *column, lw_u32 size, lw_u32 unit, lw_bool is_in) {
    enum { BATCH = 8 };
    const int stride = LW_THREADS * (int)unit;
    int left = (int)(size - lw_thread() * unit);
    slots += lw_thread() * unit, column += lw_thread() * unit;
    LW_NO_UNROLL
    for (; left > 0; left -= BATCH * stride, slots += BATCH * stride, column += BATCH * stride) {
        LW_EACH_ITEM_(BATCH) {
            if (left > (int)lw_k_ * stride) lw_copy_unit(slots + lw_k_ * stride, column + lw_k_ * stride, unit, is_in);
        }
    }
}

#define LW_COPY_MEMBER_(name)                                                                      \
    lw_copy_column((LW_LOCAL char *)&lw_room_of(env)->name##s[slot],                               \
                   (LW_GLOBAL char *)lw_flat_##name(env, store, place), count * sizeof(lw_##name), \
                   LW_POWER_IN_(__alignof__(lw_##name), 8), is_in)

LW_DEVICE void lw_copy_flat(lw_env *env, lw_u32 store, lw_place place, lw_u32 slot, lw_u32 count, lw_bool is_in) {
#if LW_IS_FLAT
    LW_COPY_MEMBER_(key);
#if LW_HAS_VALUES
    LW_COPY_MEMBER_(value);
#endif
#endif
}

/* The copy of a whole slot is one access. */
#define LW_SET_SLOT_(slots, slot, given)           \
    do {                                           \
        LW_TYPEOF((slots)[0]) lw_whole_ = {given}; \
        LW_MOVE_((slots)[slot], lw_whole_);        \
    } while (0)

LW_DEVICE void lw_set_slot(const lw_env *env, lw_u32 slot, lw_item item) {
    LW_SET_SLOT_(lw_room_of(env)->keys, slot, item.key);
#if LW_HAS_VALUES
    LW_SET_SLOT_(lw_room_of(env)->values, slot, item.value);
#endif
}

LW_DEVICE lw_item lw_slot_item(const lw_env *env, lw_u32 slot) {
    lw_item item;
    LW_LET_(key, lw_room_of(env)->keys[slot]);
    item.key = key.item;
#if LW_HAS_VALUES
    LW_LET_(value, lw_room_of(env)->values[slot]);
    item.value = value.item;
#endif
    return item;
}

/* Slots past the last item get it again, since unconditional loads share their sums and are all in flight together. */
LW_DEVICE void lw_load_views(lw_env *env, lw_u32 source, const lw_splits *splits, const lw_runs *runs) {
    lw_item items[LW_ITEMS];
    LW_EACH_ITEM_(LW_ITEMS) {
        const lw_u32 own = lw_k_ * LW_THREADS + lw_thread(), slot = own < runs->count ? own : runs->count - 1;
        lw_place shift = splits->from[0];
        LW_UNROLL
        for (lw_u32 run = 1; run < LW_WAYS; run++)
            shift = slot < runs->ends[run - 1] ? shift : splits->from[run] - runs->ends[run - 1];
        items[lw_k_] = lw_load_item(env, lw_run_source(source, slot >= runs->ends[0]), shift + slot);
    }
    LW_EACH_ITEM_(LW_ITEMS) lw_set_slot(env, lw_k_ * LW_THREADS + lw_thread(), items[lw_k_]);
}

/* The runs have at least one item. lw_sync() before the slots are read. */
LW_DEVICE lw_runs lw_load_runs(lw_env *env, lw_u32 source, const lw_splits *splits, lw_bool is_flat) {
    lw_runs runs;
    runs.count = 0;
    LW_EACH_ITEM_(LW_WAYS) {
        const lw_u32 count = (lw_u32)(splits->to[lw_k_] - splits->from[lw_k_]);
        if (LW_COPIES_IN && is_flat)
            lw_copy_flat(env, lw_run_source(source, lw_k_), splits->from[lw_k_], runs.count, count, true);
        runs.ends[lw_k_] = runs.count += count;
    }
    if (LW_COPIES_IN && is_flat)
        lw_await_copies();
    else
        lw_load_views(env, source, splits, &runs);
    return runs;
}

LW_DEVICE void lw_store_slots(lw_env *env, lw_u32 target, lw_place place, lw_u32 slot, lw_u32 count) {
    if (LW_OUTPUT_IS_FLAT)
        lw_copy_flat(env, target, place, slot, count, false);
    else
        for (lw_u32 k = lw_thread(); k < count; k += LW_THREADS)
            lw_store_item(env, target, place + k, lw_slot_item(env, slot + k));
}

#endif
