/* Brings a tile of the array into shared memory. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_STAGE_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_STAGE_H

#include "algorithms/sort/radix/kernel/strips.h"

/* A warp copies its own items of a whole tile. */
LW_DEVICE void lw_stage_pieces(LW_LOCAL char *to, const LW_GLOBAL char *from, lw_u32 item_size, lw_u32 thread) {
    const lw_u32 size = LW_ITEMS * LW_WARP_SIZE * item_size, lane = thread % LW_WARP_SIZE,
                 first = thread / LW_WARP_SIZE * size + 16 * lane;
    to += first, from += first;
    LW_EACH_ITEM_(LW_PARTS_(size, 16 * LW_WARP_SIZE)) {
        const lw_u32 at = lw_k_ * 16 * LW_WARP_SIZE;
        if (size % (16 * LW_WARP_SIZE) == 0 || at + 16 * lane < size) lw_start_piece(to + at, from + at, 16);
    }
}

/* Returns false unless keys and values are each one aligned column. */
LW_DEVICE lw_bool lw_stage_flat_tile(const lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 store, lw_place begin) {
#if LW_IS_FLAT
    const lw_u32 thread = lw_afresh(lw_thread());
    const LW_GLOBAL char *keys = (const LW_GLOBAL char *)(LW_KEY_COLUMNS(LW_SAME, env, store) + begin);
#if LW_HAS_VALUES
    const LW_GLOBAL char *values = (const LW_GLOBAL char *)(LW_VALUE_COLUMNS(LW_SAME, env, store) + begin);
    if (lw_agreed(((lw_u64)keys | (lw_u64)values) % 16)) return false;
    lw_stage_pieces((LW_LOCAL char *)bench->values, values, sizeof(lw_value), thread);
#else
    if (lw_agreed((lw_u64)keys % 16)) return false;
#endif
    lw_stage_pieces((LW_LOCAL char *)bench->keys, keys, sizeof(lw_key), thread);
#endif
    return LW_IS_FLAT;
}

/* The block has met since it last read its items. Each warp may read its own after lw_await_warp_copies. */
LW_DEVICE void lw_start_tile(lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 store, lw_u32 tile) {
    const lw_u32 count = lw_items_in_tile(env, tile), own = lw_afresh(lw_first_own());
    const lw_place begin = (lw_place)tile * LW_TILE;
    lw_u32 tokens[LW_ITEMS];
    lw_place sources[LW_ITEMS];
    if (lw_agreed(count < LW_TILE) || !lw_stage_flat_tile(env, bench, store, begin)) {
        LW_EACH_ITEM_(LW_ITEMS) sources[lw_k_] = lw_op_min(own + lw_k_ * LW_WARP_SIZE, count - 1);
        lw_stage_items(env, bench, store, begin, own, sources, tokens);
    }
}

LW_DEVICE void lw_stage_tile(lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 store, lw_u32 tile) {
    lw_start_tile(env, bench, store, tile);
    lw_await_warp_copies();
}

#endif
