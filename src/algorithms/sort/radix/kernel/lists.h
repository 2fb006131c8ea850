/* The lists of work, which kernels write for later ones: each level's buckets and their tiles, and the leaves. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_LISTS_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_LISTS_H

#include "algorithms/sort/radix/kernel/scale.h"
#include "jit/kernel/prefetch.h"

enum { LW_DIGITS = 1 << LW_DIGIT_BITS };

#if defined(LW_TARGET_CUDA)
#define LW_RADIX_BOUND __launch_bounds__(LW_THREADS, LW_RESIDENT_BLOCKS)
#else
#define LW_RADIX_BOUND LW_EXACT_THREADS(LW_THREADS)
#endif

LW_DEVICE lw_bool lw_has_levels(const lw_env *env) { return lw_word(env, LW_END_PASS_WORD) != 0; }
LW_DEVICE LW_GLOBAL lw_ledger *lw_ledger_of(const lw_env *env) {
    return (LW_GLOBAL lw_ledger *)lw_memory(env, LW_TABLES_WORD);
}

LW_DEVICE LW_GLOBAL char *lw_table(const lw_env *env, int table) {
    return lw_memory(env, LW_TABLES_WORD) +
           lw_table_offset(table, lw_word(env, LW_MOST_BUCKETS_WORD), lw_word(env, LW_MOST_TILES_WORD),
                           lw_word(env, LW_MOST_PARTS_WORD), LW_DIGITS, sizeof(lw_place));
}

LW_DEVICE LW_GLOBAL lw_bucket *lw_buckets(const lw_env *env, lw_u32 level) {
    return (LW_GLOBAL lw_bucket *)lw_table(env, LW_BUCKET_TABLE) +
           level % 2 * (lw_u32)lw_word(env, LW_MOST_BUCKETS_WORD);
}

LW_DEVICE LW_GLOBAL lw_stretch *lw_tiles(const lw_env *env, lw_u32 level) {
    return (LW_GLOBAL lw_stretch *)lw_table(env, LW_TILE_TABLE) + level % 2 * (lw_u32)lw_word(env, LW_MOST_TILES_WORD);
}

LW_DEVICE LW_GLOBAL lw_stretch *lw_leaves(const lw_env *env) {
    return (LW_GLOBAL lw_stretch *)lw_table(env, LW_LEAF_TABLE);
}

LW_DEVICE void lw_add_leaf(const lw_env *env, lw_u64 begin, lw_u32 count, lw_u32 store) {
    const lw_stretch leaf = {begin, 0, (lw_u16)count, (lw_u16)store};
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
    for (lw_u64 k = first; k * LW_TILE < count; k += step) {
        const lw_stretch tile = {begin + k * LW_TILE, listing.bucket,
                                 (lw_u16)lw_op_min(count - k * LW_TILE, (lw_u64)LW_TILE), (lw_u16)store};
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

/* For one warp. */
#define LW_PREFETCH_COLUMN_(column) \
    lw_prefetch_part((const LW_GLOBAL char *)((column) + begin), count *(lw_u32)sizeof *(column));
LW_DEVICE void lw_prefetch_keys(const lw_env *env, lw_u32 store, lw_u64 begin, lw_u32 count) {
    if (LW_KEYS_ARE_PLAIN || store != LW_INPUT) {
        LW_KEY_COLUMNS(LW_PREFETCH_COLUMN_, env, store)
    }
}

LW_DEVICE void lw_prefetch_values(const lw_env *env, lw_u32 store, lw_u64 begin, lw_u32 count) {
#if LW_HAS_VALUES
    if (LW_VALUES_ARE_PLAIN || store != LW_INPUT) {
        LW_VALUE_COLUMNS(LW_PREFETCH_COLUMN_, env, store)
    }
#endif
}

/* Does `action` with each `item` that is `first` + k * `step` in a stretch. A view gets a loop of its own, so that no
 * branch keeps loads apart. */
#define LW_EACH_LOADED_FROM_(name, env, store, stretch, first, step, action)                                     \
    LW_EACH_ITEM_(LW_ITEMS) {                                                                                    \
        if ((lw_i32)(lw_k_ * (step)) >= (lw_i32)((stretch).count - (first))) continue;                           \
        const lw_##name item = lw_load_##name(env, store, (stretch).begin + (first) + (lw_u64)(lw_k_ * (step))); \
        action;                                                                                                  \
    }
#define LW_EACH_LOADED_(name, is_plain, env, stretch, first, step, action)             \
    if (!(is_plain) && (stretch).store == LW_INPUT) {                                  \
        LW_EACH_LOADED_FROM_(name, env, LW_INPUT, stretch, first, step, action)        \
    } else {                                                                           \
        LW_EACH_LOADED_FROM_(name, env, (stretch).store, stretch, first, step, action) \
    }

LW_DEVICE void lw_load_keys(lw_env *env, lw_stretch stretch, lw_u32 first, lw_u32 step, lw_key *keys){
    LW_EACH_LOADED_(key, LW_KEYS_ARE_PLAIN, env, stretch, first, step, keys[lw_k_] = item)}

#if LW_HAS_VALUES
LW_DEVICE void lw_load_values(lw_env *env, lw_stretch stretch, lw_u32 first, lw_u32 step, lw_value *values) {
    LW_EACH_LOADED_(value, LW_VALUES_ARE_PLAIN, env, stretch, first, step, values[lw_k_] = item)
}
#endif

/* The thread's striped items among the first `count`. */
#define LW_STRIPED_PLACE (lw_k_ * LW_THREADS + lw_thread())
#define LW_EACH_STRIPED(count) \
    LW_EACH_ITEM_(LW_ITEMS)    \
        if ((lw_i32)(lw_k_ * LW_THREADS) < (lw_i32)((count)-lw_thread()))
#define LW_EACH_SHARE(k, count) for (lw_u32 k = lw_thread(); (k) < (count); (k) += LW_THREADS)

#endif
