/* Scans and reductions over a block. Each thread combines its items, each warp scans its threads' sums, and after one
 * barrier every thread combines the warps' totals. Operators are as in warp_scan.h. */
#ifndef LANEWORK_DEVICE_BLOCK_SCAN_H
#define LANEWORK_DEVICE_BLOCK_SCAN_H

#include <lanework/device/load_store.h>
#include <lanework/device/warp_scan.h>

#if LW_HAS_SHUFFLES
#define LW_LANES_ LW_WARP_SIZE
#define LW_WARP_LOOP_ LW_ITEM_LOOP_
#define LW_VOTES_(vote) lw_ballot(vote, LW_LANES_)
#define LW_OF_LANE_(variable, lane) lw_shuffle(variable, lane, LW_LANES_)
#define LW_OF_LANE_BEFORE_(variable) lw_shuffle_up(variable, 1, LW_LANES_)
#define LW_SCAN_WARP_(variable, reach, op) LW_SCAN_LANES_(variable, reach, op, LW_LANES_)
#else
/* Each thread is a warp of its own. */
#define LW_LANES_ 1
#define LW_WARP_LOOP_
#define LW_VOTES_(vote) (vote)
#define LW_OF_LANE_(variable, lane) (variable)
#define LW_OF_LANE_BEFORE_(variable) (variable)
#define LW_SCAN_WARP_(variable, reach, op) (void)(reach);
#endif
#define LW_WARPS_(threads) (((threads) + LW_LANES_ - 1) / LW_LANES_)

/* The type of the shared storage. `closed` is what a warp's first head ends; `thread_count` is only for sizeof. */
#define LW_SCAN_STORAGE(type, threads)                                                               \
    union {                                                                                          \
        struct {                                                                                     \
            __attribute__((aligned(16))) type total[LW_WARPS_(threads)], closed[LW_WARPS_(threads)]; \
            __attribute__((aligned(4))) lw_u8 has_head[LW_WARPS_(threads)];                          \
        } warps;                                                                                     \
        char (*thread_count)[threads];                                                               \
    }

/* The type of what passes from tile to tile, which every thread holds. It starts as {0}, since there is no identity. */
#define LW_CARRY(type)  \
    struct {            \
        lw_bool is_set; \
        type value;     \
    }

/* A thread's share of a tile. `threads` have items at all, and `ends_warp` marks the last of them in each warp. */
typedef struct {
    lw_u32 threads, items, warp, lane;
    lw_bool ends_warp;
} lw_share_;

LW_DEVICE lw_share_ lw_make_share_(lw_u32 threads, lw_u32 items, lw_i64 valid) {
    const lw_bool is_full = valid >= (lw_i64)threads * items;
    const lw_u32 count = valid < 0 ? 0 : (lw_u32)valid, first = lw_thread() * items;
    lw_share_ share;
    share.threads = is_full ? threads : (count + items - 1) / items;
    share.items = is_full || first + items <= count ? items : first < count ? count - first : 0;
    share.warp = lw_thread() / LW_LANES_;
    share.lane = lw_thread() % LW_LANES_;
    share.ends_warp =
        share.lane == LW_LANES_ - 1 ? share.items != 0 : share.threads % LW_LANES_ && lw_thread() + 1 == share.threads;
    return share;
}

/* The steps below share their variables. `is_head` is an expression of the item lw_k_. No loop or shuffle stands in a
 * condition that is not constant, which PoCL needs. */
#define LW_EACH_OWN_(array)         \
    LW_EACH_ITEM_(LW_EXTENT(array)) \
        if (lw_k_ < lw_mine_.items)
#define LW_EACH_WARP_(storage)                                                 \
    LW_WARP_LOOP_                                                              \
    for (lw_u32 lw_w_ = 0; lw_w_ < LW_EXTENT((storage)->warps.total); lw_w_++) \
        if (lw_w_ * LW_LANES_ < lw_mine_.threads)

/* Appends `next` to `sum`, or starts again from it. */
#define LW_APPEND_(sum, next, continues, op)         \
    do {                                             \
        LW_MOVE_(lw_next_, next);                    \
        if (continues) lw_next_ = op(sum, lw_next_); \
        (sum) = lw_next_;                            \
    } while (0)

#define LW_BEGIN_TILE_(array, valid, carry, storage)                                                                \
    LW_STATIC_ASSERT(sizeof((array)[0]) == sizeof((storage)->warps.total[0]) &&                                     \
                         sizeof((array)[0]) == sizeof((carry)->value),                                              \
                     "items, carry and storage differ in type");                                                    \
    const lw_share_ lw_mine_ = lw_make_share_(sizeof(*(storage)->thread_count), LW_EXTENT(array), (lw_i64)(valid)); \
    LW_TYPEOF((carry)->value) lw_sum_ = (carry)->value, lw_before_ = lw_sum_, lw_next_ = lw_sum_;                   \
    lw_bool lw_has_before_ = lw_mine_.warp || (carry)->is_set

/* Two ways to put what precedes the warp in lw_before_ and advance the carry. Few totals are quicker one by one; of
 * many, each lane takes one. */
#define LW_HAS_MANY_WARPS_(threads) \
    (LW_WARPS_(threads) > 8 && LW_WARPS_(threads) <= LW_LANES_ && (threads) % LW_LANES_ == 0)

#define LW_FOLD_TOTALS_(is_segmented, op, carry, storage)                                                    \
    LW_EACH_WARP_(storage) {                                                                                 \
        if (lw_w_ == lw_mine_.warp) lw_before_ = (carry)->value;                                             \
        LW_APPEND_((carry)->value, (storage)->warps.total[lw_w_],                                            \
                   (lw_w_ || (carry)->is_set) && !((is_segmented) && (storage)->warps.has_head[lw_w_]), op); \
        (carry)->is_set = true;                                                                              \
    }

#define LW_SCAN_TOTALS_(is_segmented, op, carry, storage)                                                       \
    const lw_u32 lw_warps_ = LW_WARPS_(lw_mine_.threads), lw_w_ = lw_mine_.lane;                                \
    const lw_bool lw_takes_ = lw_w_ < lw_warps_;                                                                \
    const lw_u64 lw_cuts_ = (is_segmented) ? LW_VOTES_(lw_takes_ && (storage)->warps.has_head[lw_w_]) : 0;      \
    const lw_u32 lw_back_ = lw_takes_ ? lw_reach_to_head_(lw_cuts_, lw_w_) : 0;                                 \
    LW_TYPEOF(lw_sum_) lw_total_ = lw_before_;                                                                  \
    if (lw_takes_)                                                                                              \
        LW_APPEND_(lw_total_, (storage)->warps.total[lw_w_], !lw_w_ && (carry)->is_set && !(lw_cuts_ & 1), op); \
    LW_SCAN_WARP_(lw_total_, lw_back_, op)                                                                      \
    lw_next_ = LW_OF_LANE_(lw_total_, lw_mine_.warp - 1);                                                       \
    if (lw_mine_.warp) lw_before_ = lw_next_;                                                                   \
    (carry)->value = LW_OF_LANE_(lw_total_, lw_warps_ - 1);                                                     \
    if (lw_warps_) (carry)->is_set = true;

/* Leaves the warp's inclusive scan in lw_sum_ and what precedes the warp in lw_before_, and advances the carry. */
#define LW_SCAN_WARPS_(array, is_segmented, is_head, only_total, op, valid, carry, storage)    \
    LW_BEGIN_TILE_(array, valid, carry, storage);                                              \
    lw_bool lw_has_head_ = false;                                                              \
    LW_EACH_OWN_(array) {                                                                      \
        LW_APPEND_(lw_sum_, (array)[lw_k_], lw_k_ && !(is_head), op);                          \
        if (is_head) lw_has_head_ = true;                                                      \
    }                                                                                          \
    const LW_TYPEOF(lw_sum_) lw_own_ = lw_sum_;                                                \
    const lw_u64 lw_heads_ = (is_segmented) ? LW_VOTES_(lw_has_head_) : 0;                     \
    const lw_u32 lw_reach_ = lw_mine_.items ? lw_reach_to_head_(lw_heads_, lw_mine_.lane) : 0; \
    if (!((only_total) && LW_REDUCE_AT_ONCE_(lw_sum_, lw_mine_.items, op, LW_LANES_))) {       \
        LW_SCAN_WARP_(lw_sum_, lw_reach_, op)                                                  \
    }                                                                                          \
    if (lw_mine_.ends_warp) {                                                                  \
        LW_MOVE_((storage)->warps.total[lw_mine_.warp], lw_sum_);                              \
        if (is_segmented) (storage)->warps.has_head[lw_mine_.warp] = lw_heads_ != 0;           \
    }                                                                                          \
    lw_sync();                                                                                 \
    if (!(only_total) && LW_HAS_MANY_WARPS_(sizeof(*(storage)->thread_count))) {               \
        LW_SCAN_TOTALS_(is_segmented, op, carry, storage)                                      \
    } else {                                                                                   \
        LW_FOLD_TOTALS_(is_segmented, op, carry, storage)                                      \
    }                                                                                          \
    (void)&lw_own_, (void)&lw_before_, (void)&lw_has_before_

/* Extends lw_before_ by the sum of the warp's first `lanes`. */
#define LW_APPEND_LANES_(lanes, op)                                                                \
    if (lw_mine_.items && (lanes)) {                                                               \
        LW_APPEND_(lw_before_, lw_sum_, lw_has_before_ && !(lw_heads_ & lw_lane_bits(lanes)), op); \
        lw_has_before_ = true;                                                                     \
    }

/* Makes lw_before_ what precedes the thread. */
#define LW_REACH_THREAD_(is_segmented, op)                                                             \
    if ((is_segmented) || !LW_TAKE_BACK_(lw_sum_, lw_own_, op)) lw_sum_ = LW_OF_LANE_BEFORE_(lw_sum_); \
    LW_APPEND_LANES_(lw_mine_.lane, op)

#define LW_SCAN_OWN_(array, is_head, op)                                                     \
    LW_EACH_OWN_(array) {                                                                    \
        LW_APPEND_(lw_before_, (array)[lw_k_], (lw_k_ || lw_has_before_) && !(is_head), op); \
        LW_MOVE_((array)[lw_k_], lw_before_);                                                \
    }

/* A single item is already in the warp's scan, which saves a shuffle. */
#define LW_BLOCK_INCLUSIVE_(array, is_segmented, is_head, op, valid, carry, storage)    \
    do {                                                                                \
        LW_SCAN_WARPS_(array, is_segmented, is_head, false, op, valid, carry, storage); \
        if (LW_EXTENT(array) == 1) {                                                    \
            LW_APPEND_LANES_(lw_mine_.lane + 1, op)                                     \
            if (lw_mine_.items) LW_MOVE_((array)[0], lw_before_);                       \
        } else {                                                                        \
            LW_REACH_THREAD_(is_segmented, op)                                          \
            LW_SCAN_OWN_(array, is_head, op)                                            \
        }                                                                               \
    } while (0)

#define LW_BLOCK_EXCLUSIVE_(array, is_segmented, is_head, init, op, valid, carry, storage) \
    do {                                                                                   \
        const LW_TYPEOF((carry)->value) lw_init_ = (init);                                 \
        LW_SCAN_WARPS_(array, is_segmented, is_head, false, op, valid, carry, storage);    \
        LW_REACH_THREAD_(is_segmented, op)                                                 \
        lw_sum_ = lw_init_;                                                                \
        if (lw_mine_.items && lw_has_before_) lw_sum_ = op(lw_init_, lw_before_);          \
        LW_EACH_OWN_(array) {                                                              \
            if (is_head) lw_sum_ = lw_init_;                                               \
            lw_before_ = lw_sum_;                                                          \
            LW_APPEND_(lw_sum_, (array)[lw_k_], true, op);                                 \
            LW_MOVE_((array)[lw_k_], lw_before_);                                          \
        }                                                                                  \
    } while (0)

/* Runs `step` for each item lw_next_, with the one before it in lw_before_ if lw_has_before_. */
#define LW_EACH_PAIR_(array, valid, carry, storage, step)                                                     \
    do {                                                                                                      \
        LW_BEGIN_TILE_(array, valid, carry, storage);                                                         \
        LW_EACH_OWN_(array) LW_MOVE_(lw_sum_, (array)[lw_k_]);                                                \
        if (lw_mine_.ends_warp) LW_MOVE_((storage)->warps.total[lw_mine_.warp], lw_sum_);                     \
        lw_sum_ = LW_OF_LANE_BEFORE_(lw_sum_);                                                                \
        lw_sync();                                                                                            \
        if (lw_mine_.warp && lw_mine_.items) LW_MOVE_(lw_before_, (storage)->warps.total[lw_mine_.warp - 1]); \
        if (lw_mine_.lane) lw_before_ = lw_sum_, lw_has_before_ = true;                                       \
        if (lw_mine_.threads) {                                                                               \
            LW_MOVE_((carry)->value, (storage)->warps.total[(lw_mine_.threads - 1) / LW_LANES_]);             \
            (carry)->is_set = true;                                                                           \
        }                                                                                                     \
        LW_EACH_OWN_(array) {                                                                                 \
            LW_MOVE_(lw_next_, (array)[lw_k_]);                                                               \
            step;                                                                                             \
            lw_before_ = lw_next_, lw_has_before_ = true;                                                     \
        }                                                                                                     \
    } while (0)

/* For a blocked array of items, in place. Only the tile's first `valid` are touched. They follow what `carry` holds,
 * and it then holds the total, without `init`. lw_sync() before the storage is used again. */
#define lw_block_reduce_items(items, op, valid, carry, storage)               \
    do {                                                                      \
        LW_SCAN_WARPS_(items, false, false, true, op, valid, carry, storage); \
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
        LW_SCAN_WARPS_(array, true, (heads)[lw_k_], false, op, valid, carry, storage);                                 \
        LW_REACH_THREAD_(true, op)                                                                                     \
        lw_bool lw_is_open_ = true;                                                                                    \
        LW_EACH_OWN_(array) {                                                                                          \
            if (lw_is_open_) lw_sum_ = lw_before_, lw_is_open_ = !(heads)[lw_k_];                                      \
            LW_APPEND_(lw_before_, (array)[lw_k_], (lw_k_ || lw_has_before_) && !(heads)[lw_k_], op);                  \
            LW_MOVE_((array)[lw_k_], lw_before_);                                                                      \
        }                                                                                                              \
        if (lw_lowest_bit(lw_heads_) == lw_mine_.lane) LW_MOVE_((storage)->warps.closed[lw_mine_.warp], lw_sum_);      \
        const lw_u64 lw_later_ = lw_heads_ & ~lw_lane_bits(lw_mine_.lane + 1);                                         \
        lw_sum_ = LW_OF_LANE_(lw_sum_, lw_lowest_bit(lw_later_));                                                      \
        lw_is_open_ = !lw_later_;                                                                                      \
        lw_sync();                                                                                                     \
        LW_EACH_WARP_(storage) {                                                                                       \
            if (lw_is_open_ && lw_w_ > lw_mine_.warp && (storage)->warps.has_head[lw_w_])                              \
                LW_MOVE_(lw_sum_, (storage)->warps.closed[lw_w_]), lw_is_open_ = false;                                \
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
    LW_TYPEOF(lw_storage_->warps.total[0]) lw_item_[1];                                                           \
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
