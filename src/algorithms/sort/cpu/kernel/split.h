/* A split moves a stretch to another store, into buckets of rising codes, and keeps the order within each bucket.
 * These are one thread's steps in it. */
#ifndef LW_ALGORITHMS_SORT_CPU_KERNEL_SPLIT_H
#define LW_ALGORITHMS_SORT_CPU_KERNEL_SPLIT_H

#include "algorithms/sort/cpu/kernel/cuts.h"

LW_DEVICE lw_bool lw_is_in_order(lw_env *env, lw_u32 store, lw_u64 begin, lw_u64 end) {
    lw_code falls = 0;
    for (lw_u64 i = begin + 1; i < end; i++)
        falls |= lw_code_of(env, lw_load_key(env, store, i)) < lw_code_of(env, lw_load_key(env, store, i - 1));
    return !falls;
}

/* Of a batch. Returns whether all are the same. */
LW_STEP lw_bool lw_find_buckets(lw_env *restrict env, lw_cuts cuts, lw_u32 store, lw_u64 i, lw_u32 *restrict buckets,
                                lw_u64 count) {
    for (lw_u64 k = 0; k < count; k++) buckets[k] = lw_step_of(cuts, lw_code_of(env, lw_load_key(env, store, i + k)));
    if (cuts.shares) {
        /* A signed index lets the compiler gather. */
        for (lw_u64 k = 0; k < count; k++)
            buckets[k] =
                lw_bucket_in(cuts, cuts.shares[(lw_i32)buckets[k]], lw_code_of(env, lw_load_key(env, store, i + k)));
    }
    if (buckets[0] != buckets[count - 1]) return false;
    lw_u32 differences = 0;
    for (lw_u64 k = 0; k < count; k++) differences |= buckets[k] ^ buckets[0];
    return !differences;
}

/* Counts a part of the stretch into the room's tallies. One more tally says if any code is less than the one before. */
LW_STEP void lw_count_part(lw_env *restrict env, lw_u32 room, const lw_stretch *stretch, lw_cuts cuts, lw_range part) {
    lw_u64 *const tallies = lw_array_in(env, room, LW_TALLIES_ARRAY);
    const lw_u32 store = stretch->store;
    lw_bool falls = false;
    __builtin_memset(tallies, 0, cuts.buckets * sizeof *tallies);
    for (lw_u64 i = part.begin; i < part.end; i += LW_BATCH) {
        const lw_u64 count = min(LW_BATCH, part.end - i);
        lw_u32 buckets[LW_BATCH];
        lw_prefetch_keys(env, store, i, LW_BATCH, LW_PREFETCH_BYTES);
        falls = falls || !lw_is_in_order(env, store, i - (i > stretch->begin), i + count);
        if (lw_find_buckets(env, cuts, store, i, buckets, count)) {
            tallies[buckets[0]] += count;
            continue;
        }
#pragma GCC unroll 4
        for (lw_u64 k = 0; k < count; k++) tallies[buckets[k]]++;
    }
    tallies[cuts.buckets] = falls;
}

/* Items wait in the room until they fill their bucket's run, which is whole lines of the store. */
typedef struct {
    lw_key *keys;
    lw_value *values;
    lw_u64 *places; /* for each bucket, where the first item that waits will go */
    lw_u64 phase;
    lw_u32 store;
    lw_bool streams;
} lw_runs;

/* Puts out the items that wait in a run, up to its slot `end`. */
LW_STEP void lw_flush_run(lw_env *restrict env, const lw_runs *restrict runs, lw_u64 bucket, lw_u64 end) {
    const lw_u64 place = runs->places[bucket], begin = (place + runs->phase) % LW_RUN, first = bucket * LW_RUN + begin;
    runs->places[bucket] += end - begin;
    if (!runs->streams) lw_prefetch_items(env, runs->store, place + end - begin, LW_RUN, 0);
    if (end - begin == LW_RUN)
        lw_put_items(env, runs->store, place, runs->keys + first, runs->values + first, LW_RUN, runs->streams);
    else
        lw_put(env, runs->store, place, runs->keys + first, runs->values + first, end - begin, runs->streams);
}

/* Moves a part of the stretch to the places that the room has for its buckets. A batch takes its slots before it fills
 * them, or else each look at a bucket's turn would wait to learn where the item before it went. */
LW_STEP void lw_scatter_part(lw_env *restrict env, lw_u32 room, const lw_stretch *stretch, lw_cuts cuts, lw_range part,
                             lw_bool streams) {
    const lw_u32 from = stretch->store, to = lw_other_store(from);
    lw_key *const run_keys = lw_array_in(env, room, LW_HELD_KEYS_ARRAY);
    lw_value *const run_values = lw_array_in(env, room, LW_HELD_VALUES_ARRAY);
    lw_u32 buckets[LW_BATCH] = {0}, slots[LW_BATCH + LW_SLOTS_AHEAD] = {0};
    lw_u32 *const turns = lw_array_in(env, room, LW_TURNS_ARRAY);
    const lw_runs runs = {run_keys,          run_values, lw_array_in(env, room, LW_PLACES_ARRAY),
                          lw_phase(env, to), to,         streams};
    for (lw_u64 bucket = 0; bucket < cuts.buckets; bucket++) turns[bucket] = runs.places[bucket] + runs.phase;
    for (lw_u64 i = part.begin; i < part.end; i += LW_BATCH) {
        const lw_u64 count = min(LW_BATCH, part.end - i);
        lw_key keys[LW_BATCH];
        lw_value values[LW_BATCH];
        lw_prefetch_items(env, from, i, LW_BATCH, LW_PREFETCH_BYTES);
        lw_get(env, from, i, keys, values, count);
        lw_find_buckets(env, cuts, from, i, buckets, count);
#pragma GCC unroll 4
        for (lw_u64 k = 0; k < count; k++) slots[k] = turns[buckets[k]]++;
        for (lw_u64 k = 0; k < LW_BATCH; k++) slots[k] = buckets[k] * LW_RUN + slots[k] % LW_RUN;
#pragma GCC unroll 4
        for (lw_u64 k = 0; k < count; k++) {
            const lw_u64 slot = slots[k];
            lw_prefetch_to_l1((lw_u64)run_keys + slots[k + LW_SLOTS_AHEAD] * sizeof *keys);
            LW_WITH_VALUES(lw_prefetch_to_l1((lw_u64)run_values + slots[k + LW_SLOTS_AHEAD] * sizeof *values);)
            run_keys[slot] = keys[k];
            LW_WITH_VALUES(run_values[slot] = values[k];)
            if (__builtin_expect((slot + 1) % LW_RUN == 0, false)) lw_flush_run(env, &runs, slot / LW_RUN, LW_RUN);
        }
    }
    for (lw_u64 bucket = 0; bucket < cuts.buckets; bucket++) lw_flush_run(env, &runs, bucket, turns[bucket] % LW_RUN);
    lw_finish_streaming();
}

#endif
