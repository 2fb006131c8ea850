/* Rearranges a block's items through shared memory. With T threads and K items, item k of thread t is number
 * tK + k when blocked and kT + t when striped; warp-striped is striped inside each warp's own run of items. */
#ifndef LANEWORK_DEVICE_EXCHANGE_H
#define LANEWORK_DEVICE_EXCHANGE_H

#include <lanework/device/thread.h>

/* The largest power of two, up to `limit`, that divides `n`. */
#define LW_POWER_IN_(n, limit) (((n) | (limit)) & ~(((n) | (limit)) - 1))

/* A thread moves its blocked run 16 bytes at a time, which is free of bank conflicts unless the run is a multiple of
 * 32 bytes. Then 16 bytes of padding go wherever the runs have come round to the first bank again. */
#define LW_PERIOD_(size, items) ((items)*128 / LW_POWER_IN_((size) * (items), 128))
#define LW_PADDING_(size, items) \
    ((size) * (items) % 32 != 0 || ((size) % 32 == 0 && (items) % 2 != 0) ? 0 : 16 / LW_POWER_IN_(size, 16))

/* The type of an exchange's shared storage. Its other two members only let sizeof recover the shape. */
#define LW_EXCHANGE_STORAGE(type, threads, items)                                                                 \
    union {                                                                                                       \
        __attribute__((aligned(16)))                                                                              \
        type slots[(threads) * (items) +                                                                          \
                   ((threads) * (items)-1) / LW_PERIOD_(sizeof(type), items) * LW_PADDING_(sizeof(type), items)]; \
        char thread_count[threads], item_count[items];                                                            \
    }

typedef struct {
    lw_u32 threads, items, period, padding;
} lw_tile_;

LW_DEVICE lw_tile_ lw_make_tile_(lw_u32 size, lw_u32 threads, lw_u32 items, lw_bool by_rank) {
    lw_tile_ tile;
    tile.threads = threads;
    tile.items = items;
    tile.period = LW_PERIOD_(size, items);
    tile.padding = LW_PADDING_(size, items);
    /* Ranks move items singly, and then a skew of one bank spreads strided ranks best. */
    if (by_rank && tile.padding) tile.padding = size < 4 ? 4 / size : 1;
    return tile;
}

#define LW_TILE_(storage, by_rank) \
    lw_make_tile_(sizeof((storage)->slots[0]), sizeof((storage)->thread_count), sizeof((storage)->item_count), by_rank)

LW_DEVICE lw_u32 lw_slot_(lw_tile_ tile, lw_u32 number) { return number + number / tile.period * tile.padding; }

/* The slot of item k * stride + offset, for offset < stride, as a constant plus one term for every k if it can be. */
LW_DEVICE lw_u32 lw_strided_slot_(lw_tile_ tile, lw_u32 k, lw_u32 stride, lw_u32 offset) {
    if (tile.period % stride == 0) return lw_slot_(tile, k * stride) + offset;
    if (stride % tile.period == 0) return lw_slot_(tile, k * stride) + lw_slot_(tile, offset);
    return lw_slot_(tile, k * stride + offset);
}

LW_DEVICE lw_u32 lw_blocked_slot_(lw_tile_ tile, lw_u32 k) {
    return lw_thread() * tile.items + lw_thread() / (tile.period / tile.items) * tile.padding + k;
}

LW_DEVICE lw_u32 lw_striped_slot_(lw_tile_ tile, lw_u32 k) {
    return lw_strided_slot_(tile, k, tile.threads, lw_thread());
}

LW_DEVICE lw_u32 lw_warp_striped_slot_(lw_tile_ tile, lw_u32 k) {
    const lw_u32 start = lw_warp() * lw_slot_(tile, LW_WARP_SIZE * tile.items);
    if (tile.threads % LW_WARP_SIZE == 0) return start + lw_strided_slot_(tile, k, LW_WARP_SIZE, lw_lane());
    return start + lw_slot_(tile, k * lw_warp_lanes_of_(tile.threads) + lw_lane());
}

/* False for a negative rank and for all-ones in an unsigned type. */
LW_DEVICE lw_bool lw_is_rank_(lw_tile_ tile, lw_u64 rank, lw_u32 rank_size) {
    const lw_u64 all_ones = lw_lane_bits(8 * rank_size), count = (lw_u64)tile.threads * tile.items;
    return rank < (count < all_ones ? count : all_ones);
}

#if defined(LW_KEEP_LOOPS)
#define LW_ITEM_LOOP_ _Pragma("nounroll")
#else
#define LW_ITEM_LOOP_ LW_UNROLL
#endif
#define LW_EACH_ITEM_(count) \
    LW_ITEM_LOOP_            \
    for (lw_u32 lw_k_ = 0; lw_k_ < (count); lw_k_++)

#if !defined(LW_MOVE_)
#define LW_MOVE_(to, from) ((to) = (from))
#endif

/* Every exchange. `is_sent`, `to` and `from` are expressions of the tile lw_shape_ and the item lw_k_. */
#define LW_EXCHANGE_(in, out, storage, by_rank, is_sent, to, sync, from) \
    do {                                                                 \
        const lw_tile_ lw_shape_ = LW_TILE_(storage, by_rank);           \
        LW_EACH_ITEM_(sizeof((storage)->item_count)) {                   \
            if (is_sent) LW_MOVE_((storage)->slots[to], (in)[lw_k_]);    \
        }                                                                \
        sync();                                                          \
        LW_EACH_ITEM_(sizeof((storage)->item_count)) {                   \
            LW_MOVE_((out)[lw_k_], (storage)->slots[from]);              \
        }                                                                \
    } while (0)

#if LW_HAS_SHUFFLES
#define LW_SYNC_WARPS_ lw_sync_warp
#else
#define LW_SYNC_WARPS_ lw_sync
#endif

#define LW_BLOCKED_ lw_blocked_slot_(lw_shape_, lw_k_)
#define LW_STRIPED_ lw_striped_slot_(lw_shape_, lw_k_)
#define LW_WARP_STRIPED_ lw_warp_striped_slot_(lw_shape_, lw_k_)
#define LW_RANKED_(ranks) lw_slot_(lw_shape_, (lw_u32)(ranks)[lw_k_])

/* All of a block's threads call together. `out` may be `in`, or have another type. lw_sync() before the storage is
 * used again. */
#define lw_blocked_to_striped(in, out, storage) \
    LW_EXCHANGE_(in, out, storage, false, true, LW_BLOCKED_, lw_sync, LW_STRIPED_)
#define lw_striped_to_blocked(in, out, storage) \
    LW_EXCHANGE_(in, out, storage, false, true, LW_STRIPED_, lw_sync, LW_BLOCKED_)
#define lw_blocked_to_warp_striped(in, out, storage) \
    LW_EXCHANGE_(in, out, storage, false, true, LW_BLOCKED_, LW_SYNC_WARPS_, LW_WARP_STRIPED_)
#define lw_warp_striped_to_blocked(in, out, storage) \
    LW_EXCHANGE_(in, out, storage, false, true, LW_WARP_STRIPED_, LW_SYNC_WARPS_, LW_BLOCKED_)

#define lw_scatter_to_blocked(in, out, ranks, storage) \
    LW_EXCHANGE_(in, out, storage, true, true, LW_RANKED_(ranks), lw_sync, LW_BLOCKED_)
#define lw_scatter_to_striped(in, out, ranks, storage) \
    LW_EXCHANGE_(in, out, storage, true, true, LW_RANKED_(ranks), lw_sync, LW_STRIPED_)
#define lw_scatter_to_striped_guarded(in, out, ranks, storage)                                               \
    LW_EXCHANGE_(in, out, storage, true, lw_is_rank_(lw_shape_, (lw_u64)(ranks)[lw_k_], sizeof((ranks)[0])), \
                 LW_RANKED_(ranks), lw_sync, LW_STRIPED_)
#define lw_scatter_to_striped_flagged(in, out, ranks, valid, storage) \
    LW_EXCHANGE_(in, out, storage, true, (valid)[lw_k_], LW_RANKED_(ranks), lw_sync, LW_STRIPED_)
#define lw_gather_from_striped(in, out, ranks, storage) \
    LW_EXCHANGE_(in, out, storage, true, true, LW_STRIPED_, lw_sync, LW_RANKED_(ranks))

#endif
