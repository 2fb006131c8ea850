/* Scans and reductions over a block. Operators are as in warp_scan.h. */
#ifndef LANEWORK_DEVICE_BLOCK_SCAN_H
#define LANEWORK_DEVICE_BLOCK_SCAN_H

#include <lanework/device/block_rake.h>

/* For a blocked array of items, in place. Only the tile's first `valid` are touched. They follow what `carry` holds,
 * and it then holds the total, without `init`. lw_sync() before the storage is used again. */
#define lw_block_reduce_items(items, op, valid, carry, storage)                                       \
    do {                                                                                              \
        LW_SCAN_THREADS_(items, false, false, true, false, (carry)->value, op, valid, carry, storage) \
    } while (0)
#define lw_block_inclusive_scan_items(items, op, valid, carry, storage) \
    LW_BLOCK_INCLUSIVE_(items, false, false, op, valid, carry, storage)
#define lw_block_exclusive_scan_items(items, init, op, valid, carry, storage) \
    LW_BLOCK_EXCLUSIVE_(items, false, false, init, op, valid, carry, storage)
#define lw_block_segmented_inclusive_scan_items(items, heads, op, valid, carry, storage) \
    LW_BLOCK_INCLUSIVE_(items, true, (heads)[lw_k_], op, valid, carry, storage)
#define lw_block_segmented_exclusive_scan_items(items, heads, init, op, valid, carry, storage) \
    LW_BLOCK_EXCLUSIVE_(items, true, (heads)[lw_k_], init, op, valid, carry, storage)

/* After a scan, a segment's total stands just before the next head. It goes back from that head's thread, lane or warp.
 */
#define lw_block_segmented_reduce_items(array, heads, op, valid, carry, storage)                                       \
    do {                                                                                                               \
        LW_SCAN_THREADS_(array, true, (heads)[lw_k_], false, false, (carry)->value, op, valid, carry, storage)         \
        lw_bool lw_is_open_ = true;                                                                                    \
        LW_EACH_OWN_(array) {                                                                                          \
            if (lw_is_open_) lw_sum_ = lw_before_, lw_is_open_ = !(heads)[lw_k_];                                      \
            LW_APPEND_(lw_before_, (array)[lw_k_], (lw_k_ || lw_has_before_) && !(heads)[lw_k_], op);                  \
            LW_MOVE_((array)[lw_k_], lw_before_);                                                                      \
        }                                                                                                              \
        const lw_u64 lw_heads_ = LW_VOTES_(!lw_is_open_);                                                              \
        if (lw_mine_.ends_warp) (storage)->parts.has_edge[lw_mine_.warp] = lw_heads_ != 0;                             \
        if (lw_lowest_bit(lw_heads_) == lw_mine_.lane) LW_MOVE_((storage)->parts.edge[lw_mine_.warp], lw_sum_);        \
        const lw_u64 lw_later_ = lw_heads_ & ~lw_lane_bits(lw_mine_.lane + 1);                                         \
        lw_sum_ = LW_OF_LANE_(lw_sum_, lw_lowest_bit(lw_later_));                                                      \
        lw_is_open_ = !lw_later_;                                                                                      \
        lw_sync();                                                                                                     \
        LW_EACH_WARP_((storage)->parts.edge, 1) {                                                                      \
            if (lw_is_open_ && lw_w_ > lw_mine_.warp && (storage)->parts.has_edge[lw_w_])                              \
                LW_MOVE_(lw_sum_, (storage)->parts.edge[lw_w_]), lw_is_open_ = false;                                  \
        }                                                                                                              \
        if (lw_is_open_) lw_sum_ = (carry)->value;                                                                     \
        LW_EACH_ITEM_(LW_EXTENT(array)) {                                                                              \
            const lw_u32 lw_back_ = LW_EXTENT(array) - 1 - lw_k_;                                                      \
            if (lw_k_ && lw_back_ + 1 < lw_mine_.items && (heads)[lw_back_ + 1]) LW_MOVE_(lw_sum_, (array)[lw_back_]); \
            if (lw_back_ < lw_mine_.items) LW_MOVE_((array)[lw_back_], lw_sum_);                                       \
        }                                                                                                              \
    } while (0)

/* Here `carry` holds the last item. */
#define lw_block_head_flag_items(items, heads, equal, valid, carry, storage) \
    LW_EACH_PAIR_(items, valid, carry, storage, (heads)[lw_k_] = !lw_has_before_ || !(equal(lw_before_, lw_next_)))
#define lw_block_adjacent_difference_items(items, op, valid, carry, storage) \
    LW_EACH_PAIR_(                                                           \
        items, valid, carry, storage, if (lw_has_before_) {                  \
            lw_sum_ = op(lw_before_, lw_next_);                              \
            LW_MOVE_((items)[lw_k_], lw_sum_);                               \
        })

/* For one value a thread, as expressions: a full tile of single items, with nothing before it. */
#define LW_SINGLY_(item, is_head, storage, call, result)                                                          \
    LW_BEGIN_VALUE_                                                                                               \
    LW_LET_(lw_storage_, storage);                                                                                \
    LW_TYPEOF(lw_storage_->parts.total[0]) lw_item_[1];                                                           \
    LW_CARRY(LW_TYPEOF(lw_item_[0])) lw_carry_;                                                                   \
    lw_bool lw_head_[1];                                                                                          \
    lw_carry_.value = lw_item_[0] = (item), lw_carry_.is_set = false, lw_head_[0] = (is_head), (void)lw_head_[0]; \
    call;                                                                                                         \
    LW_END_VALUE_(result)

#define lw_block_reduce(item, op, storage)                                                                       \
    LW_SINGLY_(item, false, storage, lw_block_reduce_items(lw_item_, op, LW_FULL_TILE, &lw_carry_, lw_storage_), \
               lw_carry_.value)
#define lw_block_inclusive_scan(item, op, storage) \
    LW_SINGLY_(item, false, storage,               \
               lw_block_inclusive_scan_items(lw_item_, op, LW_FULL_TILE, &lw_carry_, lw_storage_), lw_item_[0])
#define lw_block_exclusive_scan(item, init, op, storage) \
    LW_SINGLY_(item, false, storage,                     \
               lw_block_exclusive_scan_items(lw_item_, init, op, LW_FULL_TILE, &lw_carry_, lw_storage_), lw_item_[0])
#define lw_block_segmented_reduce(item, is_head, op, storage)                                                  \
    LW_SINGLY_(item, is_head, storage,                                                                         \
               lw_block_segmented_reduce_items(lw_item_, lw_head_, op, LW_FULL_TILE, &lw_carry_, lw_storage_), \
               lw_item_[0])
#define lw_block_segmented_inclusive_scan(item, is_head, op, storage)                                                  \
    LW_SINGLY_(item, is_head, storage,                                                                                 \
               lw_block_segmented_inclusive_scan_items(lw_item_, lw_head_, op, LW_FULL_TILE, &lw_carry_, lw_storage_), \
               lw_item_[0])
#define lw_block_segmented_exclusive_scan(item, is_head, init, op, storage)                                           \
    LW_SINGLY_(                                                                                                       \
        item, is_head, storage,                                                                                       \
        lw_block_segmented_exclusive_scan_items(lw_item_, lw_head_, init, op, LW_FULL_TILE, &lw_carry_, lw_storage_), \
        lw_item_[0])
#define lw_block_head_flag(item, equal, storage)                                                           \
    LW_SINGLY_(item, false, storage,                                                                       \
               lw_block_head_flag_items(lw_item_, lw_head_, equal, LW_FULL_TILE, &lw_carry_, lw_storage_), \
               lw_head_[0])
#define lw_block_adjacent_difference(item, op, storage) \
    LW_SINGLY_(item, false, storage,                    \
               lw_block_adjacent_difference_items(lw_item_, op, LW_FULL_TILE, &lw_carry_, lw_storage_), lw_item_[0])

#endif
