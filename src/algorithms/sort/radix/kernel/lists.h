/* The lists of work, which kernels write for later ones: each level's buckets and their tiles, and the leaves. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_LISTS_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_LISTS_H

#include "algorithms/sort/radix/kernel/scale.h"
#include "algorithms/sort/radix/kernel/stretch.h"

enum { LW_DIGITS = 1 << LW_DIGIT_BITS };

LW_DEVICE lw_bool lw_has_levels(const lw_env *env) { return lw_word(env, LW_END_PASS_WORD) != 0; }
LW_DEVICE LW_GLOBAL lw_ledger *lw_ledger_of(const lw_env *env) {
    return (LW_GLOBAL lw_ledger *)lw_memory(env, LW_TABLES_WORD);
}

LW_DEVICE LW_GLOBAL char *lw_table(const lw_env *env, lw_u64 offset) { return lw_memory(env, LW_TABLES_WORD) + offset; }

LW_DEVICE LW_GLOBAL lw_bucket *lw_buckets(const lw_env *env, lw_u32 level) {
    return (LW_GLOBAL lw_bucket *)lw_table(env, LW_BUCKET_TABLE) +
           level % 2 * (lw_u32)lw_word(env, LW_MOST_BUCKETS_WORD);
}

LW_DEVICE LW_GLOBAL lw_stretch *lw_tiles(const lw_env *env, lw_u32 level) {
    return (LW_GLOBAL lw_stretch *)lw_table(env, lw_word(env, LW_TILE_TABLE_WORD)) +
           level % 2 * (lw_u32)lw_word(env, LW_MOST_TILES_WORD);
}

LW_DEVICE LW_GLOBAL lw_stretch *lw_leaves(const lw_env *env) {
    return (LW_GLOBAL lw_stretch *)lw_table(env, lw_word(env, LW_LEAF_TABLE_WORD));
}

LW_DEVICE void lw_add_leaf(const lw_env *env, lw_u64 begin, lw_u32 count, lw_u32 store) {
    const lw_stretch leaf = {begin, {0}, (lw_u16)count, (lw_u16)store};
    lw_leaves(env)[lw_atomic_add(&lw_ledger_of(env)->leaves, 1U)] = leaf;
}

LW_DEVICE lw_u32 lw_tiles_in(lw_place count) { return (lw_u32)((count - 1) / LW_TILE + 1); }

/* A bucket's place in the lists, which is past their end only after bad offsets. */
typedef struct {
    lw_u32 bucket, first_tile;
} lw_listing;

LW_DEVICE lw_bool lw_is_listed(const lw_env *env, lw_listing listing, lw_u64 count) {
    return !LW_HAS_OFFSETS || (listing.bucket < lw_word(env, LW_MOST_BUCKETS_WORD) &&
                               (lw_u64)listing.first_tile + lw_tiles_in(count) <= lw_word(env, LW_MOST_TILES_WORD));
}

LW_DEVICE lw_listing lw_add_bucket(const lw_env *env, lw_u32 level, lw_u64 begin, lw_u64 count, lw_scale scale) {
    LW_GLOBAL lw_ledger *ledger = lw_ledger_of(env);
    const lw_listing listing = {lw_atomic_add(ledger->buckets + level, 1U),
                                lw_atomic_add(ledger->tiles + level, lw_tiles_in(count))};
    /* Below the first level, the scale's range is sure. */
    const lw_bool is_constant = level && scale.low == scale.high;
    const lw_bucket bucket = {
        begin, count, is_constant ? scale.low : ~(lw_u64)0, is_constant ? scale.low : 0, scale, listing.first_tile,
        false};
    if (lw_is_listed(env, listing, count)) lw_buckets(env, level)[listing.bucket] = bucket;
    return listing;
}

/* Lists every `step`th tile of a bucket, from `first`. */
LW_DEVICE void lw_add_tiles(const lw_env *env, lw_u32 level, lw_listing listing, lw_u64 begin, lw_u64 count,
                            lw_u32 store, lw_u32 first, lw_u32 step) {
    LW_GLOBAL lw_stretch *tiles = lw_tiles(env, level) + listing.first_tile;
    LW_NO_UNROLL
    for (lw_u64 k = first; k * LW_TILE < count; k += step) {
        const lw_stretch tile = {begin + k * LW_TILE,
                                 {listing.bucket},
                                 (lw_u16)lw_op_min(count - k * LW_TILE, (lw_u64)LW_TILE),
                                 (lw_u16)store};
        tiles[k] = tile;
    }
}

/* A whole segment, by the whole block. */
LW_DEVICE void lw_add_root(const lw_env *env, lw_u64 begin, lw_u64 count, LW_LOCAL lw_listing *listing) {
    if (lw_thread() == 0) *listing = lw_add_bucket(env, 0, begin, count, lw_ledger_of(env)->root);
    lw_sync();
    if (lw_is_listed(env, *listing, count))
        lw_add_tiles(env, 0, *listing, begin, count, lw_source(env), lw_thread(), LW_THREADS);
    lw_sync();
}

#endif
