/* A strip is a stretch of whole tiles that one block counts, in each pass of kernel/passes.h. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_STRIPS_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_STRIPS_H

#include "algorithms/sort/radix/kernel/barrier.h"
#include "algorithms/sort/radix/kernel/gather.h"
#include "algorithms/sort/radix/kernel/tables.h"

enum {
    LW_TALLIES = LW_TILE / LW_DIGITS < 32 ? LW_TILE / LW_DIGITS : 32,
    LW_SUMMED_TALLIES = LW_TALLIES < 8 ? LW_TALLIES : 8
};

typedef struct {
    lw_u32 begin, end; /* in tiles */
} lw_strip;

typedef struct {
    lw_u32 number, from, to; /* which digit, and which stores */
} lw_pass;

LW_DEVICE lw_u32 lw_strip_count(const lw_env *env) { return (lw_u32)lw_word(env, LW_STRIPS_WORD); }

LW_DEVICE lw_u32 lw_strip_tiles(const lw_env *env) { return (lw_u32)lw_word(env, LW_STRIP_TILES_WORD); }
LW_DEVICE lw_u32 lw_tile_count(const lw_env *env) { return lw_tiles_in(lw_item_count(env)); }

LW_DEVICE lw_strip lw_strip_at(const lw_env *env, lw_u32 number) {
    const lw_strip strip = {number * lw_strip_tiles(env),
                            lw_op_min((number + 1) * lw_strip_tiles(env), lw_tile_count(env))};
    return strip;
}

/* How often the thread's digit comes before this tile in its strip, where strips have several. */
LW_DEVICE LW_GLOBAL lw_u32 *lw_count_before(const lw_env *env, lw_u32 tile) {
    return (LW_GLOBAL lw_u32 *)(lw_census_of(env) + 1) + (lw_u64)tile * LW_DIGITS + lw_thread();
}

/* Whether each tile has been loaded to be scattered. */
LW_DEVICE LW_GLOBAL lw_u32 *lw_loaded_tiles(const lw_env *env) {
    return lw_count_before(env, lw_tile_count(env)) - lw_thread();
}

LW_DEVICE lw_u32 lw_items_in_tile(const lw_env *env, lw_u32 tile) {
    return lw_piece_count(lw_item_count(env), tile, LW_TILE);
}

LW_DEVICE lw_u32 lw_digit_in(lw_code code, lw_pass pass) {
#if defined(LW_TARGET_CUDA)
    if (LW_HALVES == 1) return __byte_perm((lw_u32)code, 0, 0x4440 + pass.number);
#endif
    return (lw_u32)(code >> pass.number * LW_DIGIT_BITS) % LW_DIGITS;
}

/* Of a whole tile, in any order. Returns false unless the keys are one aligned column of 1 or 2 bytes. */
LW_DEVICE lw_bool lw_load_narrow_codes(const lw_env *env, lw_u32 store, lw_place begin, lw_code *codes) {
#if LW_IS_FLAT && LW_ITEMS % 16 == 0
    enum { pieces = LW_ITEMS * sizeof(lw_key) / 16 };
    const LW_GLOBAL char *from = (const LW_GLOBAL char *)(LW_KEY_COLUMNS(LW_SAME, env, store) + begin);
    lw_u32 words[4 * pieces];
    lw_key keys[LW_ITEMS];
    if (sizeof(lw_key) > 2 || lw_agreed((lw_u64)from % 16)) return false;
    LW_EACH_ITEM_(pieces) lw_load_piece(words + 4 * lw_k_, from + 16 * LW_STRIPED_PLACE, 16);
    lw_copy_bytes(keys, words, sizeof keys);
    LW_EACH_ITEM_(LW_ITEMS) codes[lw_k_] = lw_code_of(env, keys[lw_k_]);
    return true;
#else
    return false;
#endif
}

/* Returns the bits in which codes differ from `first`. Each lane has a tally of its own as far as there is room, so
 * that no two share a bank. */
LW_DEVICE lw_code lw_tally_tile(lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 tile, lw_pass pass, lw_code first) {
    LW_LOCAL lw_u32 *own = bench->room.tallies + lw_thread() % LW_TALLIES;
    const lw_u32 count = lw_items_in_tile(env, tile);
    const lw_place begin = (lw_place)tile * LW_TILE;
    const lw_key_cursor keys = lw_keys_at(env, pass.from, (lw_u64)begin + lw_thread());
    lw_code varying = 0;
    if (lw_agreed(count == LW_TILE)) {
        lw_code codes[LW_ITEMS];
        if (!lw_load_narrow_codes(env, pass.from, begin, codes))
            LW_EACH_ITEM_(LW_ITEMS) codes[lw_k_] = lw_code_of(env, lw_get_key(env, keys, lw_k_ * LW_THREADS));
        LW_EACH_ITEM_(LW_ITEMS) {
            varying |= codes[lw_k_] ^ first;
            (void)lw_atomic_add(own + lw_digit_in(codes[lw_k_], pass) * LW_TALLIES, 1U);
        }
    } else {
        LW_EACH_SHARE(k, count) {
            const lw_code code = lw_code_of(env, lw_get_key(env, keys, k - lw_thread()));
            varying |= code ^ first;
            (void)lw_atomic_add(own + lw_digit_in(code, pass) * LW_TALLIES, 1U);
        }
    }
    return varying;
}

/* Those of the thread's digit. Has a barrier at its start and at its end. */
LW_DEVICE lw_u32 lw_sum_tallies(const LW_LOCAL lw_bench *bench) {
    lw_u32 sum = 0;
    lw_sync();
    LW_NO_UNROLL
    for (lw_u32 k = 0; k < LW_TALLIES && lw_thread() < LW_DIGITS; k += LW_SUMMED_TALLIES)
        LW_EACH_ITEM_(LW_SUMMED_TALLIES)
            sum += bench->room.tallies[lw_thread() * LW_TALLIES + (lw_thread() + k + lw_k_) % LW_TALLIES];
    lw_sync();
    return sum;
}

/* Returns the count of the thread's digit. Has barriers, the first at its start. */
LW_DEVICE lw_u32 lw_count_strip(lw_env *env, LW_LOCAL lw_bench *bench, lw_strip strip, lw_pass pass, lw_code first,
                                lw_code *varying) {
    lw_u32 count = 0;
    lw_sync();
    LW_EACH_SHARE(k, LW_DIGITS * LW_TALLIES) bench->room.tallies[k] = 0;
    lw_sync();
    LW_NO_UNROLL
    for (lw_u32 tile = strip.begin; lw_agreed(tile < strip.end); tile++) {
        const lw_u32 later = tile + LW_COUNTING_LEAD;
        if (lw_is_scout() && later < strip.end)
            lw_prefetch_keys(env, pass.from, (lw_u64)later * LW_TILE, lw_items_in_tile(env, later));
        if (!LW_ONLY_FILLS && lw_thread() < LW_DIGITS) *lw_count_before(env, tile) = count;
        if (LW_HAS_VALUES && lw_thread() == 0) lw_loaded_tiles(env)[tile] = false;
        *varying |= lw_tally_tile(env, bench, tile, pass, first);
        if (!LW_ONLY_FILLS || lw_agreed(tile + 1 == strip.end)) count = lw_sum_tallies(bench);
    }
    return count;
}

/* A bit for each digit in which a code differs from the first. */
LW_DEVICE void lw_publish_varying(const lw_env *env, LW_LOCAL lw_bench *bench, lw_code varying) {
    lw_u32 digits = 0;
    LW_EACH_ITEM_(LW_CODE_DIGITS) digits |= (lw_u32)((varying >> lw_k_ * LW_DIGIT_BITS) % LW_DIGITS != 0) << lw_k_;
    digits = lw_warp_reduce(digits, LW_EITHER, LW_WARP_SIZE);
    if (lw_lane() == 0 && digits & ~lw_atomic_or(&bench->varying, digits))
        (void)lw_atomic_or(&lw_census_of(env)->varying, digits);
}

/* The count is that of the thread's digit. Has a barrier. */
LW_DEVICE void lw_publish_strip(const lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 strip, lw_pass pass, lw_u32 count,
                                lw_code varying) {
    LW_GLOBAL lw_census *census = lw_census_of(env);
    if (lw_thread() < LW_DIGITS) {
        census->strips[strip][lw_thread()] = count;
        if (count) (void)lw_atomic_add(&census->groups[pass.number][strip / LW_GROUP_STRIPS][lw_thread()], count);
    }
    if (lw_agreed(pass.number == 0)) lw_publish_varying(env, bench, varying);
    lw_report_done(&census->done, 1);
}

/* Where the strip's first item with the thread's digit goes. Has a barrier. */
LW_DEVICE lw_place lw_first_place(const lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 strip, lw_pass pass) {
    const LW_GLOBAL lw_census *census = lw_census_of(env);
    const lw_u32 group = strip / LW_GROUP_STRIPS, groups = LW_PARTS_(lw_strip_count(env), LW_GROUP_STRIPS);
    LW_LOCAL lw_place *of_warps = bench->digit_totals;
    lw_place total = 0, before = 0;
    if (lw_thread() < LW_DIGITS) {
        lw_u32 of_groups[LW_MOST_GROUPS], of_strips[LW_GROUP_STRIPS - 1];
        LW_EACH_ITEM_(LW_MOST_GROUPS)
            of_groups[lw_k_] = lw_k_ < groups ? census->groups[pass.number][lw_k_][lw_thread()] : 0;
        LW_EACH_ITEM_(LW_GROUP_STRIPS - 1)
            of_strips[lw_k_] =
                lw_k_ < strip % LW_GROUP_STRIPS ? census->strips[group * LW_GROUP_STRIPS + lw_k_][lw_thread()] : 0;
        LW_EACH_ITEM_(LW_MOST_GROUPS) total += of_groups[lw_k_], before += lw_k_ < group ? of_groups[lw_k_] : 0;
        LW_EACH_ITEM_(LW_GROUP_STRIPS - 1) before += of_strips[lw_k_];
    }
    const lw_place in_warp = lw_warp_exclusive_scan(total, 0, lw_op_add, LW_WARP_SIZE);
    if (lw_lane() == LW_WARP_SIZE - 1) of_warps[lw_warp()] = in_warp + total;
    lw_sync();
    LW_EACH_ITEM_(LW_DIGITS / LW_WARP_SIZE) before += lw_k_ < lw_warp() ? of_warps[lw_k_] : 0;
    return before + in_warp;
}

#endif
