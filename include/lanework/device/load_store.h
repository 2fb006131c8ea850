/* Moves a block's tile between global memory and each thread's array `items`. Only the tile's first `valid` items are
 * touched, in memory and in `items`; pass LW_FULL_TILE for no checks. Items convert as in assignment. */
#ifndef LANEWORK_DEVICE_LOAD_STORE_H
#define LANEWORK_DEVICE_LOAD_STORE_H

#include <lanework/device/exchange.h>
#include <lanework/device/piece.h>

#define LW_FULL_TILE 0x7FFFFFFFFFFFFFFFL

/* A 32-bit comparison that LW_FULL_TILE folds away. */
LW_DEVICE lw_bool lw_is_valid_(lw_u32 number, lw_i64 valid) {
    return valid > 0xFFFFFFFF || number < (valid < 0 ? 0 : (lw_u32)valid);
}

/* Runs `move` for each valid item lw_k_ of the thread, whose number in the tile is lw_n_. */
#define LW_EACH_VALID_(items, valid, first, stride, move)        \
    do {                                                         \
        const lw_i64 lw_valid_ = (lw_i64)(valid);                \
        const lw_u32 lw_first_ = (first), lw_stride_ = (stride); \
        LW_EACH_ITEM_(LW_EXTENT(items)) {                        \
            const lw_u32 lw_n_ = lw_first_ + lw_k_ * lw_stride_; \
            if (lw_is_valid_(lw_n_, lw_valid_)) (move);          \
        }                                                        \
    } while (0)

#define LW_EACH_BLOCKED_(items, valid, move) LW_EACH_VALID_(items, valid, lw_thread() * LW_EXTENT(items), 1, move)
#define LW_EACH_STRIPED_(items, valid, threads, move) LW_EACH_VALID_(items, valid, lw_thread(), threads, move)
#define LW_EACH_WARP_STRIPED_(items, valid, move) \
    LW_EACH_VALID_(items, valid, lw_warp() * LW_WARP_SIZE * LW_EXTENT(items) + lw_lane(), lw_warp_lanes(), move)

#define lw_load_blocked(tile, items, valid) LW_EACH_BLOCKED_(items, valid, LW_MOVE_((items)[lw_k_], (tile)[lw_n_]))
#define lw_store_blocked(items, tile, valid) LW_EACH_BLOCKED_(items, valid, LW_MOVE_((tile)[lw_n_], (items)[lw_k_]))
#define lw_load_striped(tile, items, valid) \
    LW_EACH_STRIPED_(items, valid, lw_threads(), LW_MOVE_((items)[lw_k_], (tile)[lw_n_]))
#define lw_store_striped(items, tile, valid) \
    LW_EACH_STRIPED_(items, valid, lw_threads(), LW_MOVE_((tile)[lw_n_], (items)[lw_k_]))
#define lw_load_warp_striped(tile, items, valid) \
    LW_EACH_WARP_STRIPED_(items, valid, LW_MOVE_((items)[lw_k_], (tile)[lw_n_]))
#define lw_store_warp_striped(items, tile, valid) \
    LW_EACH_WARP_STRIPED_(items, valid, LW_MOVE_((tile)[lw_n_], (items)[lw_k_]))

/* Blocked items, with striped accesses to memory and an exchange between. */
#define LW_TRANSPOSED_(items, valid, storage, first_half, second_half)                                             \
    do {                                                                                                           \
        LW_STATIC_ASSERT(LW_EXTENT(items) == sizeof((storage)->item_count), "items and storage differ in length"); \
        const lw_tile_ lw_shape_ = LW_TILE_(storage, false);                                                       \
        const lw_i64 lw_count_ = (lw_i64)(valid);                                                                  \
        first_half;                                                                                                \
        lw_sync();                                                                                                 \
        second_half;                                                                                               \
    } while (0)

#define lw_load_transposed(tile, items, valid, storage)                                                                \
    LW_TRANSPOSED_(                                                                                                    \
        items, valid, storage,                                                                                         \
        LW_EACH_STRIPED_(items, lw_count_, lw_shape_.threads, LW_MOVE_((storage)->slots[LW_STRIPED_], (tile)[lw_n_])), \
        LW_EACH_BLOCKED_(items, lw_count_, LW_MOVE_((items)[lw_k_], (storage)->slots[LW_BLOCKED_])))
#define lw_store_transposed(items, tile, valid, storage)                                             \
    LW_TRANSPOSED_(                                                                                  \
        items, valid, storage,                                                                       \
        LW_EACH_BLOCKED_(items, lw_count_, LW_MOVE_((storage)->slots[LW_BLOCKED_], (items)[lw_k_])), \
        LW_EACH_STRIPED_(items, lw_count_, lw_shape_.threads, LW_MOVE_((tile)[lw_n_], (storage)->slots[LW_STRIPED_])))

/* Blocked items, up to 16 bytes at a time where the thread's run is whole and the tile aligned, else singly. */
#define LW_VECTORIZED_(items, tile, valid, in_pieces, singly)                                                  \
    do {                                                                                                       \
        LW_TYPEOF((tile)[0]) lw_run_[LW_EXTENT(items)];                                                        \
        const lw_u32 lw_piece_ = LW_POWER_IN_(sizeof lw_run_, 16), lw_start_ = lw_thread() * LW_EXTENT(items); \
        const lw_i64 lw_count_ = (lw_i64)(valid);                                                              \
        if ((lw_u64)(tile) % lw_piece_ == 0 && lw_is_valid_(lw_start_ + LW_EXTENT(items) - 1, lw_count_)) {    \
            in_pieces;                                                                                         \
        } else {                                                                                               \
            singly;                                                                                            \
        }                                                                                                      \
    } while (0)

#define lw_load_vectorized(tile, items, valid)                                                                       \
    LW_VECTORIZED_(items, tile, valid,                                                                               \
                   lw_load_pieces(lw_run_, (const LW_GLOBAL char *)((tile) + lw_start_), sizeof lw_run_, lw_piece_); \
                   LW_EACH_ITEM_(LW_EXTENT(items)) LW_MOVE_((items)[lw_k_], lw_run_[lw_k_]),                         \
                   lw_load_blocked(tile, items, lw_count_))
#define lw_store_vectorized(items, tile, valid)                                                                  \
    LW_VECTORIZED_(items, tile, valid, LW_EACH_ITEM_(LW_EXTENT(items)) LW_MOVE_(lw_run_[lw_k_], (items)[lw_k_]); \
                   lw_store_pieces((LW_GLOBAL char *)((tile) + lw_start_), lw_run_, sizeof lw_run_, lw_piece_),  \
                   lw_store_blocked(items, tile, lw_count_))

#endif
