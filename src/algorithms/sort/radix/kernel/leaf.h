/* A block sorts a leaf in shared memory, and puts it in the round's target. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_LEAF_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_LEAF_H

#include "algorithms/sort/radix/kernel/by_bins.h"
#include "algorithms/sort/radix/kernel/by_digits.h"

enum { LW_TAG_CODE_BITS = 64 - (LW_IS_BUNDLE ? 2 : 1) * LW_LEAF_BITS };

/* The low bits of the codes that tags have no room for. */
LW_DEVICE lw_u32 lw_dropped_bits(lw_extent extent) {
    const lw_u32 bits = lw_bit_length(extent.greatest - extent.least);
    return LW_CODE_WIDTH > LW_TAG_CODE_BITS && bits > LW_TAG_CODE_BITS ? bits - LW_TAG_CODE_BITS : 0;
}

LW_DEVICE lw_tag lw_tag_of(const LW_LOCAL lw_bench *bench, lw_extent extent, lw_code code, lw_u32 place) {
    if (LW_TAGS_ARE_CODES) return code;
    const lw_u64 top =
        (lw_u64)lw_segment_start(bench, place) << LW_TAG_CODE_BITS | (code - extent.least) >> lw_dropped_bits(extent);
    return (lw_tag)(top << LW_LEAF_BITS | place);
}

/* Loads the codes, and returns whether they differ. Codes cannot stand for twins, so those count as a huge bin. */
LW_DEVICE lw_bool lw_survey(lw_env *env, LW_LOCAL lw_bench *bench, lw_stretch leaf, lw_code *codes, lw_extent *extent) {
    lw_key keys[LW_ITEMS] = {0};
    lw_bool has_twins = false;
    lw_load_keys(env, leaf, lw_thread(), LW_THREADS, keys);
    if (lw_warp() == LW_WARPS - 1) lw_prefetch_values(env, leaf.store, leaf.begin, leaf.count);
    if (!LW_IS_BUNDLE) lw_sync();
    lw_clear_bins(bench);
    if (lw_thread() == 0) bench->largest_bin = bench->is_unsorted = 0;
    *extent = lw_no_extent();
    LW_EACH_ITEM_(LW_ITEMS) codes[lw_k_] = lw_code_of(env, keys[lw_k_]);
    LW_EACH_STRIPED(leaf.count) lw_extend(extent, codes[lw_k_]);
#if LW_TAGS_ARE_CODES
    LW_EACH_ITEM_(LW_ITEMS) has_twins |= lw_is_twin(keys[lw_k_]);
#endif
    *extent = lw_block_extent(*extent, bench->extents);
    if (has_twins) (void)lw_atomic_max(&bench->largest_bin, ~0U);
    return extent->least != extent->greatest;
}

/* Returns false if the bins are too uneven. A bundle of short segments has those for bins. */
LW_DEVICE lw_bool lw_sort_tags(const lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 count, lw_extent extent,
                               const lw_code *codes) {
    lw_u32 places[LW_ITEMS], largest = LW_IS_BUNDLE ? bench->longest : ~0U;
    LW_EACH_ITEM_(LW_ITEMS) places[lw_k_] = LW_STRIPED_PLACE;
    if (largest > LW_UNBINNED_RUNS * LW_HALF_RUN) largest = lw_place_in_bins(env, bench, count, extent, codes, places);
#if !defined(LW_TO_F32)
    /* Each code has a bin of its own. */
    if (LW_TAGS_ARE_CODES && extent.greatest - extent.least < LW_BINS / 2 && largest != ~0U) largest = 1;
#endif
    if (largest > LW_MOST_RUNS * LW_HALF_RUN) return false;
    LW_EACH_ITEM_(LW_ITEMS) {
        const lw_bool exists = (lw_i32)(lw_k_ * LW_THREADS) < (lw_i32)(count - lw_thread());
        *lw_tag_at(bench, places[lw_k_]) =
            exists ? lw_tag_of(bench, extent, codes[lw_k_], LW_STRIPED_PLACE) : ~(lw_tag)0;
    }
    lw_sync();
    lw_sort_runs(bench, count, largest);
    return true;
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
    return !bench->is_unsorted;
}

/* All is read before any is written, since the target may be where the leaf lies. */
LW_DEVICE void lw_put_from(lw_env *env, LW_LOCAL lw_bench *bench, lw_stretch leaf, const lw_u32 *sources) {
    lw_key keys[LW_ITEMS] = {0};
    lw_load_keys(env, leaf, lw_thread(), LW_THREADS, keys);
    lw_sync();
    LW_EACH_ITEM_(LW_ITEMS) bench->room.items.keys[LW_STRIPED_PLACE] = keys[lw_k_];
#if LW_HAS_VALUES
    lw_value values[LW_ITEMS] = {0};
    lw_load_values(env, leaf, lw_thread(), LW_THREADS, values);
    LW_EACH_ITEM_(LW_ITEMS) bench->room.items.values[LW_STRIPED_PLACE] = values[lw_k_];
#endif
    lw_sync();
    LW_EACH_STRIPED(leaf.count) {
        const lw_u64 place = leaf.begin + lw_thread() + (lw_u64)(lw_k_ * LW_THREADS);
        lw_store_key(env, lw_target(env), place, bench->room.items.keys[sources[lw_k_]]);
#if LW_HAS_VALUES
        lw_store_value(env, lw_target(env), place, bench->room.items.values[sources[lw_k_]]);
#endif
    }
}

/* A bundle's marks are set and the block has met since it last used the room. Any other leaf sees to that itself. */
LW_DEVICE void lw_sort_leaf(lw_env *env, LW_LOCAL lw_bench *bench, lw_stretch leaf) {
    lw_code codes[LW_ITEMS];
    lw_u32 sources[LW_ITEMS];
    lw_extent extent;
    const lw_bool varies = lw_survey(env, bench, leaf, codes, &extent);
    if (!varies && lw_is_target(env, leaf.store)) return;
    lw_bool has_tags = varies && lw_sort_tags(env, bench, leaf.count, extent, codes);
#if LW_TAGS_ARE_CODES
    if (has_tags) {
        LW_EACH_STRIPED(leaf.count)
        lw_store_key(env, lw_target(env), leaf.begin + lw_thread() + (lw_u64)(lw_k_ * LW_THREADS),
                     lw_key_of(env, *lw_tag_at(bench, LW_STRIPED_PLACE)));
        return;
    }
#else
    if (has_tags && lw_dropped_bits(extent)) has_tags = lw_are_ties_ordered(env, bench, leaf);
#endif
    if (varies && !has_tags)
        lw_sort_by_digits(env, bench, leaf, extent, sources);
    else
        LW_EACH_ITEM_(LW_ITEMS)
            sources[lw_k_] = has_tags ? (lw_u32)*lw_tag_at(bench, LW_STRIPED_PLACE) % LW_LEAF : LW_STRIPED_PLACE;
    lw_put_from(env, bench, leaf, sources);
}

#endif
