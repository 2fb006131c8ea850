/* A thread's own memory, and how it moves items between there and the stores. */
#ifndef LW_ALGORITHMS_SORT_CPU_KERNEL_ROOM_H
#define LW_ALGORITHMS_SORT_CPU_KERNEL_ROOM_H

#include "algorithms/sort/cpu/protocol.h"
#include "algorithms/sort/kernel/items.h"
#include "jit/kernel/cpu_memory.h"

/* Compiled once. Its `env` is restrict, or else each store to an item would seem to change the arguments. */
#define LW_STEP static __attribute__((noinline))

/* Keeps a loop from being vectorised, which would cost the compiler time and a few items more than it saves. */
#define LW_KEEP_SCALAR() __asm__ volatile("")

#if LW_HAS_VALUES
#define LW_WITH_VALUES(...) __VA_ARGS__
#else
#define LW_WITH_VALUES(...)
typedef char lw_value;
#endif

LW_DEVICE lw_cpu_sort_plan *lw_plan(const lw_env *env) { return (lw_cpu_sort_plan *)lw_memory(env, LW_TABLES_WORD); }

LW_DEVICE void *lw_array_in(const lw_env *env, lw_u32 room, lw_u32 array) {
    lw_cpu_sort_plan *plan = lw_plan(env);
    return (char *)plan + plan->first_room + room * plan->room_bytes + plan->arrays[array];
}

LW_DEVICE lw_u32 lw_other_store(lw_u32 store) { return store == LW_SPARE ? LW_HOME : LW_SPARE; }

/* Items from i on, or `ahead` bytes further in each column. */
LW_DEVICE void lw_prefetch_keys(const lw_env *env, lw_u32 store, lw_u64 i, lw_u64 count, lw_u64 ahead) {
#define LW_PREFETCH_COLUMN_(column)                                   \
    for (lw_u64 at = 0; at < count * sizeof *(column); at += LW_LINE) \
        lw_prefetch_to_l2((lw_u64)(column) + i * sizeof *(column) + ahead + at);
    if (LW_KEYS_ARE_PLAIN || store != LW_INPUT) {
        LW_KEY_COLUMNS(LW_PREFETCH_COLUMN_, env, store)
    }
}

LW_DEVICE void lw_prefetch_items(const lw_env *env, lw_u32 store, lw_u64 i, lw_u64 count, lw_u64 ahead) {
    lw_prefetch_keys(env, store, i, count, ahead);
#if LW_HAS_VALUES
    if (LW_VALUES_ARE_PLAIN || store != LW_INPUT) {
        LW_VALUE_COLUMNS(LW_PREFETCH_COLUMN_, env, store)
    }
#endif
}

/* Item i of the store starts a line, or a longer power of two, where i plus this is a multiple of it. */
LW_DEVICE lw_u64 lw_phase(const lw_env *env, lw_u32 store) {
    lw_u64 phase = 0;
#define LW_FIND_PHASE_(column) phase = (lw_u64)(column) % LW_LINE / sizeof *(column);
    LW_KEY_COLUMNS(LW_FIND_PHASE_, env, store)
    return phase;
}

/* How many of the items from i on go in the next batch, so that those after it start on a line of the store. */
LW_DEVICE lw_u64 lw_batch_size(const lw_env *env, lw_u32 store, lw_u64 i, lw_u64 end) {
    return min(end - i, LW_BATCH - (i + lw_phase(env, store)) % LW_LINE);
}

LW_DEVICE void lw_stream_column(void *to, const void *from, lw_u64 size) {
    if (((lw_u64)to | size) % LW_LINE)
        lw_write_bytes(to, from, size, true);
    else
        lw_stream_lines(to, from, 0, size);
}

/* Only keys or values of one column are written past the cache. */
LW_DEVICE void lw_put_items(lw_env *env, lw_u32 store, lw_u64 i, const lw_key *restrict keys,
                            const lw_value *restrict values, lw_u64 count, lw_bool streams) {
#define LW_STREAM_KEYS_(column) lw_stream_column((column) + i, keys, count * sizeof *keys);
#define LW_STREAM_VALUES_(column) lw_stream_column((column) + i, values, count * sizeof *values);
    if (streams && LW_KEY_COLUMN_COUNT == 1 && (LW_KEYS_END_AT_HOME || store != LW_OUTPUT)) {
        LW_KEY_COLUMNS(LW_STREAM_KEYS_, env, store)
    } else {
        for (lw_u64 k = 0; k < count; k++) lw_store_key(env, store, i + k, keys[k]);
    }
#if LW_HAS_VALUES
    if (streams && LW_VALUE_COLUMN_COUNT == 1 && (LW_VALUES_END_AT_HOME || store != LW_OUTPUT)) {
        LW_VALUE_COLUMNS(LW_STREAM_VALUES_, env, store)
    } else {
        for (lw_u64 k = 0; k < count; k++) lw_store_value(env, store, i + k, values[k]);
    }
#endif
}

LW_STEP void lw_put(lw_env *restrict env, lw_u32 store, lw_u64 i, const lw_key *keys, const lw_value *values,
                    lw_u64 count, lw_bool streams) {
    lw_put_items(env, store, i, keys, values, count, streams);
}

LW_STEP void lw_get(lw_env *restrict env, lw_u32 store, lw_u64 i, lw_key *restrict keys, lw_value *restrict values,
                    lw_u64 count) {
    for (lw_u64 k = 0; k < count; k++) keys[k] = lw_load_key(env, store, i + k);
    LW_WITH_VALUES(for (lw_u64 k = 0; k < count; k++) values[k] = lw_load_value(env, store, i + k);)
}

/* Lines that have just been read are in the cache, and are best written there. */
LW_DEVICE lw_bool lw_streams_from(const lw_env *env, lw_u32 store) {
    lw_bool is_same = false;
#define LW_COMPARE_COLUMN_(column) is_same = home == (column);
#define LW_NOTE_COLUMN_(column) home = (column);
    const void *home;
    LW_KEY_COLUMNS(LW_NOTE_COLUMN_, env, LW_HOME)
    LW_KEY_COLUMNS(LW_COMPARE_COLUMN_, env, store)
    return lw_plan(env)->streams && !is_same;
}

/* Brings items that are in order to the target. */
LW_STEP void lw_deliver(lw_env *restrict env, lw_u32 store, lw_range items) {
    if (lw_is_target(env, store)) return;
    lw_key keys[LW_BATCH];
    lw_value values[LW_BATCH];
    for (lw_u64 i = items.begin, count; i < items.end; i += count) {
        count = lw_batch_size(env, LW_HOME, i, items.end);
        lw_prefetch_items(env, store, i, LW_BATCH, LW_PREFETCH_BYTES);
        lw_get(env, store, i, keys, values, count);
        lw_put(env, lw_target(env), i, keys, values, count, lw_streams_from(env, store));
    }
}

#endif
