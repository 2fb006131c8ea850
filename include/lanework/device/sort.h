/* Stable sorts of a blocked array of keys, in place, over a group of lanes or a block. `less` names a function or macro
 * of two keys. Only the first `valid` items are touched or compared. lw_sync() before the storage is used again. */
#ifndef LANEWORK_DEVICE_SORT_H
#define LANEWORK_DEVICE_SORT_H

#include <lanework/device/merge.h>

#define lw_op_less(a, b) ((a) < (b))
#define lw_op_greater(a, b) ((b) < (a))

/* The type of the shared storage, for all of a block's threads, whether they sort together or in groups. */
#define LW_SORT_STORAGE(key_type, threads, items)                 \
    struct {                                                      \
        LW_MERGE_MEMBERS_(key_type, char, threads, items, false); \
    }
#define LW_SORT_PAIRS_STORAGE(key_type, value_type, threads, items)    \
    struct {                                                           \
        LW_MERGE_MEMBERS_(key_type, value_type, threads, items, true); \
    }

/* A barrier for one group, while others may be elsewhere. */
#if !LW_HAS_SHUFFLES
#define LW_SYNC_GROUP_(width) lw_sync()
#elif defined(LW_LANES_NVIDIA_)
#define LW_SYNC_GROUP_(width) __syncwarp(lw_group_mask_(width))
#elif defined(LW_TARGET_HOST)
#define LW_SYNC_GROUP_(width) ((void)lw_meet_(LW_MEET_WARP, width, 0, 0, 0))
#else
#define LW_SYNC_GROUP_(width) lw_sync_warp()
#endif

/* The slot after the last valid item of the threads from `first`, of which the block may lack some. */
LW_DEVICE lw_u32 lw_sorted_end_(lw_u32 first, lw_u32 width, lw_u32 threads, lw_u32 items, lw_i64 valid) {
    const lw_u32 room = (threads % width == 0 || first + width <= threads ? width : threads - first) * items;
    return first * items + (valid >= (lw_i64)room ? room : valid < 0 ? 0 : (lw_u32)valid);
}

/* `take` and `give` move the caller's item lw_k_ to and from the thread's own. `sync` may depend on lw_team_. */
#define LW_SORT_(array, has_values, take, give, less, first, width, valid, storage, sync)                         \
    do {                                                                                                          \
        LW_STATIC_ASSERT(LW_ITEMS_OF_(storage) == LW_EXTENT(array), "the storage is for another count of items"); \
        LW_STATIC_ASSERT(LW_HAS_VALUES_(storage) || !(has_values), "the storage has no room for values");         \
        const lw_u32 lw_width_ = (width), lw_place_ = lw_thread() * LW_EXTENT(array);                             \
        const lw_i64 lw_valid_ = (lw_i64)(valid);                                                                 \
        const lw_u32 lw_end_ =                                                                                    \
            lw_sorted_end_(first, lw_width_, LW_EXTENT((storage)->splits), LW_EXTENT(array), lw_valid_);          \
        const lw_u32 lw_own_ = lw_valid_ >= (lw_i64)(lw_width_ * LW_EXTENT(array))                                \
                                   ? LW_EXTENT(array)                                                             \
                                   : lw_items_between_(lw_place_, lw_end_, LW_EXTENT(array));                     \
        LW_HOLD_ITEMS_(storage);                                                                                  \
        LW_EACH_ITEM_(LW_EXTENT(array)) (take);                                                                   \
        LW_ITEM_LOOP_                                                                                             \
        for (lw_u32 lw_round_ = 0; lw_round_ < LW_EXTENT(array); lw_round_ += 2) {                                \
            LW_SWAP_NEIGHBOURS_(storage, less, lw_k_ + 1 < lw_own_)                                               \
        }                                                                                                         \
        LW_PUT_ITEMS_(storage, lw_place_, lw_own_);                                                               \
        for (lw_u32 lw_team_ = 2; lw_team_ / 2 < lw_width_; lw_team_ *= 2) {                                      \
            const lw_merge_part_ lw_part_ = lw_sorting_part_(lw_team_, LW_EXTENT(array), lw_end_);                \
            LW_MERGE_SLOTS_(storage, lw_part_, less, sync);                                                       \
        }                                                                                                         \
        LW_EACH_ITEM_(LW_EXTENT(array)) {                                                                         \
            if (lw_k_ >= lw_own_) continue;                                                                       \
            LW_GET_ITEM_(storage, lw_place_);                                                                     \
            (give);                                                                                               \
        }                                                                                                         \
    } while (0)

#define LW_TAKE_(held, array) LW_MOVE_((held)[lw_k_].item, (array)[lw_k_])
#define LW_GIVE_(held, array) LW_MOVE_((array)[lw_k_], (held)[lw_k_].item)
#define LW_TAKE_PAIR_(keys, values) (LW_TAKE_(lw_keys_, keys), LW_TAKE_(lw_values_, values))
#define LW_GIVE_PAIR_(keys, values) (LW_GIVE_(lw_keys_, keys), LW_GIVE_(lw_values_, values))

/* `width` is a power of two up to LW_WARP_SIZE, and `valid` counts within each group. A group's lanes call together. */
#define LW_WARP_SORT_(keys, has_values, take, give, less, width, valid, storage)                        \
    LW_SORT_(keys, has_values, take, give, less, lw_thread() & ~(lw_width_ - 1), width, valid, storage, \
             LW_SYNC_GROUP_(lw_width_))
#define lw_warp_sort(keys, less, width, valid, storage) \
    LW_WARP_SORT_(keys, false, LW_TAKE_(lw_keys_, keys), LW_GIVE_(lw_keys_, keys), less, width, valid, storage)
#define lw_warp_sort_pairs(keys, values, less, width, valid, storage) \
    LW_WARP_SORT_(keys, true, LW_TAKE_PAIR_(keys, values), LW_GIVE_PAIR_(keys, values), less, width, valid, storage)

#define LW_BLOCK_SORT_(keys, has_values, take, give, less, valid, storage)                        \
    LW_SORT_(keys, has_values, take, give, less, 0, LW_EXTENT((storage)->splits), valid, storage, \
             LW_SYNC_TEAMS_(lw_team_))
#define lw_block_sort(keys, less, valid, storage) \
    LW_BLOCK_SORT_(keys, false, LW_TAKE_(lw_keys_, keys), LW_GIVE_(lw_keys_, keys), less, valid, storage)
#define lw_block_sort_pairs(keys, values, less, valid, storage) \
    LW_BLOCK_SORT_(keys, true, LW_TAKE_PAIR_(keys, values), LW_GIVE_PAIR_(keys, values), less, valid, storage)

#endif
