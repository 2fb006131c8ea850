/* Where a split cuts the codes into buckets. A sample shows where they lie, and so which of their digits are constant.
 */
#ifndef LW_ALGORITHMS_SORT_CPU_KERNEL_CUTS_H
#define LW_ALGORITHMS_SORT_CPU_KERNEL_CUTS_H

#include "algorithms/sort/cpu/kernel/bins.h"

/* Inner steps have 2^shift codes each, from `least` on, and two outer steps take all others. Steps are the buckets,
 * unless each has a share: its first bucket in the upper half, and in the lower how many it is spread over. */
typedef struct {
    lw_code least;
    lw_u32 shift, inner, buckets;
    const lw_u32 *shares;
} lw_cuts;

LW_DEVICE lw_cuts lw_even_cuts(lw_bounds bounds, lw_u64 most_inner) {
    const lw_u32 shift = lw_shift_for(bounds.greatest - bounds.least, most_inner);
    const lw_u32 inner = ((bounds.greatest - bounds.least) >> shift) + 1;
    return (lw_cuts){bounds.least, shift, inner, inner + 2, 0};
}

LW_DEVICE lw_u32 lw_step_of(lw_cuts cuts, lw_code code) {
    const lw_code step = (code - cuts.least) >> cuts.shift;
    return code < cuts.least ? 0 : (step < cuts.inner ? step : cuts.inner) + 1;
}

LW_DEVICE lw_u32 lw_bucket_in(lw_cuts cuts, lw_u32 share, lw_code code) {
    enum { BITS = 8 * sizeof code };
    const lw_u32 fraction = (code - cuts.least) << (BITS - cuts.shift) >> (BITS - 16);
    return (share >> 16) + (fraction * (share & 0xFFFF) >> 16);
}

/* From uneven steps, which no period in the keys follows. */
LW_STEP lw_bounds lw_draw_sample(lw_env *restrict env, const lw_stretch *stretch, lw_number *restrict sample,
                                 lw_u64 count) {
    const lw_u64 step = (stretch->end - stretch->begin) / count;
    lw_bounds bounds = LW_NO_BOUNDS;
    for (lw_u64 k = 0; k < count; k++) {
        LW_KEEP_SCALAR();
        const lw_u64 i = stretch->begin + k * step + (k * k * 40503 % 65536 * step >> 16);
        lw_widen(&bounds, sample[k] = lw_code_of(env, lw_load_key(env, stretch->store, i)));
    }
    return bounds;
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

/* Whether even cuts would leave many differing keys in buckets that are too long for leaves, as they do with floats. */
LW_DEVICE lw_bool lw_is_skewed(const lw_number *sample, lw_cuts cuts, lw_u64 leaves) {
    enum { PARTS = 16, PART = LW_SAMPLES / PARTS };
    lw_u32 dense = 0;
    for (const lw_number *part = sample; part < sample + LW_SAMPLES; part += PART) {
        const lw_u64 steps = lw_step_of(cuts, part[PART - 1]) - lw_step_of(cuts, part[0]) + 1;
        dense += part[0] != part[PART / 2] && part[PART / 2] != part[PART - 1] && steps * PARTS < leaves;
    }
    return dense >= PARTS / 4;
}

/* Finer steps, which get buckets in proportion to their part of a larger sample. Their shares lie in the bench. */
LW_DEVICE lw_cuts lw_share_out(lw_env *env, const lw_bench *bench, const lw_stretch *stretch, lw_cuts steps,
                               lw_u32 inner) {
    const lw_u64 most = min(LW_MOST_SAMPLES, lw_plan(env)->leaf_items) - LW_SAMPLES;
    const lw_u32 count = LW_SAMPLES + min((stretch->end - stretch->begin) / LW_ITEMS_PER_SAMPLE, most);
    lw_u32 *const shares = (lw_u32 *)bench->binned;
    lw_draw_sample(env, stretch, bench->numbers, count);
    __builtin_memset(shares, 0, steps.buckets * sizeof *shares);
    for (lw_u32 k = 0; k < count; k++) shares[lw_step_of(steps, bench->numbers[k])]++;
    for (lw_u32 step = 1, seen = 0, first = 1; step <= steps.inner; step++) {
        seen += shares[step];
        const lw_u32 next = 1 + seen * (inner - 1) / max(count, 1U);
        shares[step] = first << 16 | (next - first);
        first = next;
    }
    shares[0] = 0;
    shares[steps.inner + 1] = (inner + 1) << 16;
    return (lw_cuts){steps.least, steps.shift, steps.inner, inner + 2, shares};
}

LW_STEP lw_cuts lw_choose_cuts(lw_env *env, lw_u32 room, const lw_stretch *stretch, lw_u64 least_buckets) {
    const lw_cpu_sort_plan *plan = lw_plan(env);
    const lw_u64 count = stretch->end - stretch->begin, leaves = count / plan->leaf_items;
    /* The shift may halve the buckets, which should still be leaves. */
    const lw_u64 needed = max(least_buckets, leaves * 9 / 4), usual = min(count / LW_BUCKET_ITEMS, LW_USUAL_BUCKETS);
    const lw_u64 inner = min(max(needed, usual), plan->most_buckets - 2);
    if (stretch->has_fooled_sample) return lw_even_cuts((lw_bounds){stretch->least, stretch->greatest}, inner);

    const lw_bench bench = lw_bench_in(env, room);
    const lw_number *sample =
        lw_sort_numbers(env, &bench, LW_SAMPLES, lw_draw_sample(env, stretch, bench.numbers, LW_SAMPLES));
    const lw_bounds core = lw_core_of(sample);
    const lw_cuts even = lw_even_cuts(core, inner), steps = lw_even_cuts(core, min(LW_MOST_STEPS, plan->leaf_items));
    return steps.shift && leaves < inner && lw_is_skewed(sample, even, leaves)
               ? lw_share_out(env, &bench, stretch, steps, inner)
               : even;
}

/* `starts` has each bucket's, and the stretch's end. A bucket that has most of the items, and no bounds of its own, is
 * cut without a sample. So no input can keep a sort from shrinking either its stretches or their bounds. */
LW_DEVICE lw_stretch lw_bucket(const lw_stretch *whole, lw_cuts cuts, const lw_u64 *starts, lw_u64 number) {
    lw_stretch bucket = {starts[number],  starts[number + 1],           whole->least,
                         whole->greatest, lw_other_store(whole->store), false};
    if (cuts.shares || !number || number > cuts.inner) {
        bucket.has_fooled_sample = bucket.end - bucket.begin > (whole->end - whole->begin) / 2;
        return bucket;
    }
    bucket.least = cuts.least + ((number - 1) << cuts.shift);
    bucket.greatest = bucket.least + min(((lw_u64)1 << cuts.shift) - 1, whole->greatest - bucket.least);
    return bucket;
}

#endif
