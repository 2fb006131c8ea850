/* A split moves a stretch to another store, into buckets of rising codes, and keeps the order within each bucket.
 * These are one thread's steps in it. */
#ifndef LW_ALGORITHMS_SORT_CPU_KERNEL_SPLIT_H
#define LW_ALGORITHMS_SORT_CPU_KERNEL_SPLIT_H

#include "algorithms/sort/cpu/kernel/bins.h"

/* Inner buckets have 2^shift codes each, from `least` on. The first and the last bucket take all others. */
typedef struct {
    lw_code least;
    lw_u32 shift, inner;
} lw_cuts;

LW_DEVICE lw_u32 lw_bucket_of(lw_cuts cuts, lw_code code) {
    const lw_code step = (code - cuts.least) >> cuts.shift;
    return code < cuts.least ? 0 : (step < cuts.inner ? step : cuts.inner) + 1;
}

/* A key that most of a sorted sample has gets a bucket to itself, and a few far keys do not stretch the range. */
LW_DEVICE lw_bounds lw_core_of(const lw_number *sample) {
    enum { HALF = LW_SAMPLES / 2, STRAYS = LW_SAMPLES / 32, FAR = 8 };
    for (lw_u32 k = 0; k < HALF; k++)
        if (sample[k] == sample[k + HALF]) return (lw_bounds){sample[k], sample[k]};
    const lw_bounds all = {sample[0], sample[LW_SAMPLES - 1]}, most = {sample[STRAYS], sample[LW_SAMPLES - 1 - STRAYS]};
    const lw_number span = most.greatest - most.least;
    if (span > (all.greatest - all.least) / FAR) return all;
    return (lw_bounds){most.least - min(most.least - all.least, span / FAR),
                       most.greatest + min(all.greatest - most.greatest, span / FAR)};
}

LW_DEVICE lw_bounds lw_sample_bounds(lw_env *env, lw_u32 room, const lw_stretch *stretch) {
    const lw_bench bench = lw_bench_in(env, room);
    const lw_u64 step = (stretch->end - stretch->begin) / LW_SAMPLES;
    lw_bounds bounds = LW_NO_BOUNDS;
    for (lw_u64 k = 0; k < LW_SAMPLES; k++) {
        /* Uneven steps, which no period in the keys follows. */
        const lw_u64 i = stretch->begin + k * step + (k * k * 40503 % 65536 * step >> 16);
        lw_widen(&bounds, bench.numbers[k] = lw_code_of(env, lw_load_key(env, stretch->store, i)));
    }
    return lw_core_of(lw_sort_numbers(env, &bench, LW_SAMPLES, bounds));
}

/* A sample shows where the codes lie, and so which of their digits are constant. */
LW_STEP lw_cuts lw_choose_cuts(lw_env *restrict env, lw_u32 room, const lw_stretch *stretch, lw_u64 least_buckets) {
    const lw_cpu_sort_plan *plan = lw_plan(env);
    const lw_bounds bounds = stretch->has_fooled_sample ? (lw_bounds){stretch->least, stretch->greatest}
                                                        : lw_sample_bounds(env, room, stretch);
    const lw_u64 count = stretch->end - stretch->begin;
    /* The shift may halve the buckets, which should still be leaves. */
    const lw_u64 needed = max(least_buckets, count / plan->leaf_items * 9 / 4);
    const lw_u64 wanted = max(needed, min(count / LW_BUCKET_ITEMS, LW_USUAL_BUCKETS));
    const lw_u32 shift = lw_shift_for(bounds.greatest - bounds.least, min(wanted, plan->most_buckets - 2));
    return (lw_cuts){bounds.least, shift, ((bounds.greatest - bounds.least) >> shift) + 1};
}

/* `starts` has each bucket's, and the stretch's end. An outer bucket with most of the items is cut without a sample, so
 * that no input can keep a sort from shrinking either its stretches or their bounds. */
LW_DEVICE lw_stretch lw_bucket(const lw_stretch *whole, lw_cuts cuts, const lw_u64 *starts, lw_u64 bucket) {
    const lw_u64 least = bucket ? cuts.least + ((bucket - 1) << cuts.shift) : whole->least;
    const lw_u64 greatest = !bucket               ? cuts.least - 1
                            : bucket > cuts.inner ? whole->greatest
                                                  : least + min(((lw_u64)1 << cuts.shift) - 1, whole->greatest - least);
    const lw_bool is_most = starts[bucket + 1] - starts[bucket] > (whole->end - whole->begin) / 2;
    return (lw_stretch){starts[bucket],
                        starts[bucket + 1],
                        least,
                        greatest,
                        whole->store == LW_SPARE ? LW_HOME : LW_SPARE,
                        is_most && (!bucket || bucket > cuts.inner)};
}

LW_DEVICE lw_bool lw_is_in_order(lw_env *env, lw_u32 store, lw_u64 begin, lw_u64 end) {
    lw_code falls = 0;
    for (lw_u64 i = begin + 1; i < end; i++)
        falls |= lw_code_of(env, lw_load_key(env, store, i)) < lw_code_of(env, lw_load_key(env, store, i - 1));
    return !falls;
}

/* Returns whether all are the same. */
LW_STEP lw_bool lw_find_buckets(lw_env *restrict env, lw_cuts cuts, lw_u32 store, lw_u64 i, lw_u32 *restrict buckets,
                                lw_u64 count) {
    const lw_u32 first = lw_bucket_of(cuts, lw_code_of(env, lw_load_key(env, store, i)));
    lw_u32 differences = 0;
    for (lw_u64 k = 0; k < count; k++) {
        buckets[k] = lw_bucket_of(cuts, lw_code_of(env, lw_load_key(env, store, i + k)));
        differences |= buckets[k] ^ first;
    }
    return !differences;
}

/* Counts a part of the stretch into the room's tallies. One more tally says if any code is less than the one before. */
LW_STEP void lw_count_part(lw_env *restrict env, lw_u32 room, const lw_stretch *stretch, lw_cuts cuts, lw_range part) {
    lw_u64 *const tallies = lw_array_in(env, room, LW_TALLIES_ARRAY);
    const lw_u32 store = stretch->store;
    lw_bool falls = false;
    __builtin_memset(tallies, 0, (cuts.inner + 2) * sizeof *tallies);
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
    tallies[cuts.inner + 2] = falls;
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
    const lw_u32 from = stretch->store, to = from == LW_SPARE ? LW_HOME : LW_SPARE;
    lw_key *const run_keys = lw_array_in(env, room, LW_HELD_KEYS_ARRAY);
    lw_value *const run_values = lw_array_in(env, room, LW_HELD_VALUES_ARRAY);
    lw_u32 buckets[LW_BATCH] = {0}, slots[LW_BATCH + LW_SLOTS_AHEAD] = {0};
    lw_u32 *const turns = lw_array_in(env, room, LW_TURNS_ARRAY);
    const lw_runs runs = {run_keys,          run_values, lw_array_in(env, room, LW_PLACES_ARRAY),
                          lw_phase(env, to), to,         streams};
    for (lw_u64 bucket = 0; bucket < cuts.inner + 2; bucket++) turns[bucket] = runs.places[bucket] + runs.phase;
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
    for (lw_u64 bucket = 0; bucket < cuts.inner + 2; bucket++) lw_flush_run(env, &runs, bucket, turns[bucket] % LW_RUN);
    lw_finish_streaming();
}

#endif
