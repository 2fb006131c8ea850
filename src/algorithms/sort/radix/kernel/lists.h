/* Adds buckets and errands to a level's lists. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_LISTS_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_LISTS_H

#include "algorithms/sort/radix/kernel/bench.h"
#include "algorithms/sort/radix/kernel/scale.h"
#include "algorithms/sort/radix/kernel/tables.h"

enum { LW_BEGIN_BITS = 48, LW_UNLISTED = INT32_MAX };

LW_DEVICE lw_u32 lw_other_store(lw_u32 store) { return store == LW_SPARE ? LW_HOME : LW_SPARE; }

/* For items that need no gathering. */
LW_DEVICE lw_errand lw_plain_errand(lw_u32 kind, lw_u64 begin, lw_u32 count, lw_u32 store) {
    lw_errand errand = {begin | (lw_u64)count << LW_BEGIN_BITS};
    errand.kind = (lw_u8)kind, errand.store = (lw_u8)store;
    return errand;
}

/* For items that have one code. If that says all they need not be read. */
LW_DEVICE lw_errand lw_constant_errand(lw_code code, lw_u64 begin, lw_u32 count, lw_u32 store) {
    lw_errand errand = lw_plain_errand(LW_CODES_SAY_ALL ? LW_REPEAT_CODE : LW_MOVE_SORTED, begin, count, store);
    errand.least = LW_CODES_SAY_ALL ? code : 0;
    return errand;
}

LW_DEVICE void lw_add_errand(const lw_env *env, lw_u32 level, lw_errand errand) {
    lw_errands(env, level)[lw_atomic_add(&lw_ledger_of(env)->levels[level].errands, 1U)] = errand;
}

/* A bucket that is sure to have one code needs only to be moved, and has no rows. */
LW_DEVICE lw_bool lw_has_rows(lw_scale scale) { return scale.low != scale.high || scale.kind != LW_SURE_SCALE; }

/* Takes room for a bucket's errands, rows and parts, and returns its number. The lists overflow only after bad offsets.
 */
LW_DEVICE lw_u32 lw_add_bucket(const lw_env *env, lw_u32 level, lw_bucket bucket) {
    LW_GLOBAL lw_ledger *ledger = lw_ledger_of(env);
    const lw_u32 tiles = lw_tiles_in(bucket.count), rows = lw_has_rows(bucket.scale) ? tiles : 0;
    const lw_u32 number = lw_atomic_add(&ledger->levels[level].buckets, 1U),
                 first_row = lw_atomic_add(&ledger->levels[level].rows, rows);
    bucket.first_errand = lw_atomic_add(&ledger->levels[level].errands, tiles);
    bucket.first_part = lw_atomic_add(&ledger->levels[level].parts, rows ? lw_parts_in(bucket.count) : 0);
    bucket.first_row = first_row + lw_turn(env, level, LW_MOST_ROWS_WORD);
    bucket.least[0] = bucket.least[1] = ~0U;
    if (LW_HAS_OFFSETS && number >= lw_word(env, LW_MOST_BUCKETS_WORD)) return LW_UNLISTED;
    lw_buckets(env, level)[number] = bucket;
    const lw_bool fits =
        (lw_u64)bucket.first_errand + tiles <= lw_word(env, LW_MOST_ERRANDS_WORD) &&
        bucket.first_part + lw_parts_in(bucket.count) <= lw_word(env, LW_MOST_ROWS_WORD) / LW_PART_TILES * 2;
    return !LW_HAS_OFFSETS || fits ? number : LW_UNLISTED;
}

/* Lists every `step`th part of a bucket, from `first`. */
LW_DEVICE void lw_add_parts(const lw_env *env, const LW_GLOBAL lw_bucket *bucket, lw_u32 first, lw_u32 step) {
    const lw_u32 parts = lw_has_rows(bucket->scale) ? lw_parts_in(bucket->count) : 0;
    LW_NO_UNROLL
    for (lw_u32 k = first; k < parts; k += step) {
        const lw_part_of_rows part = {bucket->first_row + k * LW_PART_TILES,
                                      lw_piece_count(lw_tiles_in(bucket->count), k, LW_PART_TILES)};
        lw_parts(env)[bucket->first_part + k] = part;
    }
}

/* A leaf goes straight to the output only from the spare store, so the first store depends on how many levels even keys
 * would need, unless the second can count them. Where that is more than one, fewer digits give longer runs to gather.
 */
LW_DEVICE lw_bucket lw_plan_root(lw_scale scale, lw_u64 begin, lw_u64 count) {
    const lw_f32 leaves = (lw_f32)count / LW_TILE * (100.0F / LW_FULLEST_PERCENT),
                 children = (lw_f32)count / LW_CHILD_ITEMS;
    const lw_bool may_count = LW_CODES_SAY_ALL && scale.kind == LW_SAMPLED_SCALE;
    const lw_bool needs_more =
        leaves > LW_DIGITS && scale.high - scale.low >= LW_DIGITS * (may_count ? LW_TILE - LW_TILE / 16 : 1);
    const lw_bool needs_three = leaves > LW_DIGITS * LW_DIGITS;
    const lw_f32 wanted =
        needs_three ? LW_ROOT_DIGITS : fmaxf(sqrtf(children), fminf(leaves / LW_BUCKET_TILES, LW_ROOT_DIGITS));
    const lw_u32 digits = needs_more && wanted < LW_DIGITS ? (lw_u32)wanted : LW_DIGITS;
    lw_bucket bucket = {begin, count, scale};
    bucket.store = needs_more && !needs_three ? LW_HOME : LW_SPARE;
    if (scale.kind == LW_CELL_SCALE) bucket.scale.factor = digits << (16 - LW_CELL_BITS);
    if (scale.kind == LW_SAMPLED_SCALE)
        bucket.scale.factor = lw_factor_for(lw_fraction(scale, (lw_code)scale.high), digits);
    return bucket;
}

LW_DEVICE lw_errand lw_root_errand(const lw_env *env, lw_u32 bucket, lw_u64 begin, lw_u64 count, lw_u32 tile) {
    lw_errand errand = lw_plain_errand(LW_ORDER_TILE, begin + (lw_u64)tile * LW_TILE,
                                       lw_piece_count(count, tile, LW_TILE), lw_source(env));
    errand.bucket = bucket;
    return errand;
}

/* A segment, by the whole block. The errands of a whole array need no list. */
LW_DEVICE void lw_add_root(const lw_env *env, LW_LOCAL lw_bench *bench, lw_u64 begin, lw_u64 count) {
    if (lw_thread() == 0) bench->root = lw_add_bucket(env, 0, lw_plan_root(lw_ledger_of(env)->root, begin, count));
    lw_sync();
    if (bench->root != LW_UNLISTED) {
        const LW_GLOBAL lw_bucket *bucket = lw_buckets(env, 0) + bench->root;
        LW_GLOBAL lw_errand *errands = lw_errands(env, 0) + bucket->first_errand;
        LW_EACH_SHARE(k, LW_IS_BUNDLE ? lw_tiles_in(count) : 0)
        errands[k] = lw_root_errand(env, bench->root, begin, count, k);
        lw_add_parts(env, bucket, lw_thread(), LW_THREADS);
    }
    lw_sync();
}

#endif
