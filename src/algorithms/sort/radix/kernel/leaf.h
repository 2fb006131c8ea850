/* A block sorts a leaf in shared memory, and puts it in the round's target. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_LEAF_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_LEAF_H

#include "algorithms/sort/radix/kernel/by_bins.h"
#include "algorithms/sort/radix/kernel/by_digits.h"
#include "algorithms/sort/radix/kernel/by_runs.h"

enum { LW_TAG_CODE_BITS = 64 - (LW_IS_BUNDLE ? 2 : 1) * LW_LEAF_BITS };

/* The low bits of the codes that tags have no room for. */
LW_DEVICE lw_u32 lw_dropped_bits(lw_extent extent) {
    const lw_u32 bits = lw_bit_length(extent.greatest - extent.least);
    return LW_CODE_WIDTH > LW_TAG_CODE_BITS && bits > LW_TAG_CODE_BITS ? bits - LW_TAG_CODE_BITS : 0;
}

LW_DEVICE lw_tag lw_tag_of(const LW_LOCAL lw_bench *bench, lw_extent extent, lw_code code, lw_u32 k) {
    if (LW_TAGS_ARE_CODES) return code;
    const lw_u64 top =
        (lw_u64)lw_striped_start(bench, k) << LW_TAG_CODE_BITS | (code - extent.least) >> lw_dropped_bits(extent);
    return (lw_tag)(top << LW_LEAF_BITS | (k * LW_THREADS + lw_thread()));
}

/* Loads the codes and finds bounds on them. */
LW_DEVICE lw_extent lw_survey(lw_env *env, LW_LOCAL lw_bench *bench, LW_LOCAL lw_stretch *place, lw_code *codes) {
    const lw_stretch leaf = *place;
    if (lw_is_scout()) lw_prefetch_values(env, leaf);
    const lw_bool has_twins = lw_load_codes(env, leaf, 0, codes, LW_ITEMS);
    lw_sync();
    if (lw_thread() == 0) bench->is_unsorted = bench->busy_rounds[0] = bench->busy_rounds[1] = 0;
    if (LW_TAGS_ARE_CODES && has_twins) (void)lw_atomic_or(&place->has_twins, 1U);
    lw_clear_bins(bench);
    return lw_join_warps(lw_warp_box(codes, LW_ITEMS), bench->extents, true);
}

/* Returns false if the bins are too uneven. A bundle of short segments has those for bins. */
LW_DEVICE lw_bool lw_sort_tags(LW_LOCAL lw_bench *bench, const LW_LOCAL lw_stretch *leaf, lw_extent extent,
                               const lw_code *codes) {
    lw_u32 places[LW_ITEMS], largest = LW_IS_BUNDLE ? bench->longest : 0;
#if defined(LW_TO_F32)
    const lw_bool has_bin_for_each_code = false;
#else
    const lw_bool has_bin_for_each_code = LW_TAGS_ARE_CODES && extent.greatest - extent.least < LW_BINS / 2;
#endif
    LW_EACH_ITEM_(LW_ITEMS) places[lw_k_] = LW_STRIPED_PLACE;
    if (!LW_IS_BUNDLE || lw_agreed(largest > LW_UNBINNED_RUNS * LW_HALF_RUN))
        largest = lw_place_in_bins(bench, leaf, extent, codes, !has_bin_for_each_code, places);
    /* Equal codes are in order as they are, but their places are not. */
    if (!LW_TAGS_ARE_CODES && lw_agreed(largest > LW_MOST_RUNS * LW_HALF_RUN)) return false;
    const lw_u32 count = leaf->count;
    LW_EACH_ITEM_(LW_ITEMS) {
        const lw_tag tag = lw_tag_of(bench, extent, codes[lw_k_], lw_k_);
        if (LW_EXISTS(count)) *lw_tag_at(bench, places[lw_k_]) = tag;
    }
    if (lw_thread() < LW_ITEMS) *lw_tag_at(bench, count + lw_thread()) = ~(lw_tag)0;
    lw_sync();
    return lw_sort_runs(bench, count, has_bin_for_each_code ? 1 : largest);
}

/* Neighbours whose tags tie but for their places may differ in the dropped bits. */
LW_DEVICE lw_bool lw_are_ties_ordered(lw_env *env, LW_LOCAL lw_bench *bench, lw_stretch leaf) {
    LW_EACH_SHARE(k, leaf.count - 1U) {
        const lw_u64 first = *lw_tag_at(bench, k), second = *lw_tag_at(bench, k + 1);
        if ((first ^ second) >> LW_LEAF_BITS) continue;
        if (lw_code_of(env, lw_load_key(env, leaf.store, leaf.begin + second % LW_LEAF)) <
            lw_code_of(env, lw_load_key(env, leaf.store, leaf.begin + first % LW_LEAF)))
            (void)lw_atomic_or(&bench->is_unsorted, 1U);
    }
    lw_sync();
    return lw_agreed(!bench->is_unsorted);
}

/* All is read before any is written, since the target may be where the leaf lies. */
LW_DEVICE void lw_put_from(lw_env *env, LW_LOCAL lw_bench *bench, const LW_LOCAL lw_stretch *leaf,
                           const lw_u32 *sources) {
    lw_key keys[LW_ITEMS];
    lw_load_keys(env, *leaf, lw_thread(), LW_THREADS, keys, LW_ITEMS);
    lw_sync();
    LW_EACH_ITEM_(LW_ITEMS) bench->room.items.keys[LW_STRIPED_PLACE] = keys[lw_k_];
#if LW_HAS_VALUES
    lw_value values[LW_ITEMS];
    lw_load_values(env, *leaf, lw_thread(), LW_THREADS, values, LW_ITEMS);
    LW_EACH_ITEM_(LW_ITEMS) bench->room.items.values[LW_STRIPED_PLACE] = values[lw_k_];
#endif
    lw_sync();
    const lw_u32 count = leaf->count;
    const lw_key_cursor keys_out = lw_keys_at(env, lw_target(env), leaf->begin + lw_thread());
#if LW_HAS_VALUES
    const lw_value_cursor values_out = lw_values_at(env, lw_target(env), keys_out.first);
#endif
    LW_EACH_ITEM_(LW_ITEMS) {
        const lw_key key = bench->room.items.keys[sources[lw_k_]];
        if (LW_EXISTS(count)) lw_put_key(env, keys_out, lw_k_ * LW_THREADS, key);
#if LW_HAS_VALUES
        const lw_value value = bench->room.items.values[sources[lw_k_]];
        if (LW_EXISTS(count)) lw_put_value(env, values_out, lw_k_ * LW_THREADS, value);
#endif
    }
}

#if LW_TAGS_ARE_CODES
LW_DEVICE void lw_put_tags(lw_env *env, LW_LOCAL lw_bench *bench, lw_stretch leaf) {
    const lw_key_cursor keys_out = lw_keys_at(env, lw_target(env), leaf.begin + lw_thread());
    LW_EACH_ITEM_(LW_ITEMS) {
        const lw_key key = lw_key_of(env, lw_striped_tag(bench, lw_k_));
        if (LW_EXISTS(leaf.count)) lw_put_key(env, keys_out, lw_k_ * LW_THREADS, key);
    }
}
#endif

/* Codes cannot stand for twins, so a leaf that has some is sorted by digits. */
LW_DEVICE void lw_sort_leaf(lw_env *env, LW_LOCAL lw_bench *bench, LW_LOCAL lw_stretch *leaf) {
    lw_code codes[LW_ITEMS];
    lw_u32 sources[LW_ITEMS];
    const lw_extent extent = lw_survey(env, bench, leaf, codes);
    const lw_bool varies = lw_agreed(extent.least != extent.greatest);
    if (!varies && lw_agreed(lw_is_target(env, leaf->store))) return;
    lw_bool has_tags = varies && lw_agreed(!leaf->has_twins) && lw_sort_tags(bench, leaf, extent, codes);
#if LW_TAGS_ARE_CODES
    if (has_tags) {
        lw_put_tags(env, bench, *leaf);
        return;
    }
#else
    if (LW_CODE_WIDTH > LW_TAG_CODE_BITS && has_tags && lw_agreed(lw_dropped_bits(extent)))
        has_tags = lw_are_ties_ordered(env, bench, *leaf);
#endif
    if (has_tags)
        LW_EACH_ITEM_(LW_ITEMS) sources[lw_k_] = (lw_u32)lw_striped_tag(bench, lw_k_) % LW_LEAF;
    else if (varies)
        lw_sort_by_digits(env, bench, *leaf, extent, sources);
    else
        LW_EACH_ITEM_(LW_ITEMS) sources[lw_k_] = LW_STRIPED_PLACE;
    lw_put_from(env, bench, leaf, sources);
}

#endif
