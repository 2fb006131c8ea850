/* Scans and reductions over a group of `width` lanes. `op` names a function or macro of two operands. It need only be
 * associative, gets its operands in the lanes' order, and never sees a lane that takes no part. */
#ifndef LANEWORK_DEVICE_WARP_SCAN_H
#define LANEWORK_DEVICE_WARP_SCAN_H

#include <lanework/device/bits.h>
#include <lanework/device/exchange.h>
#include <lanework/device/operators.h>
#include <lanework/device/shuffle.h>
#include <lanework/device/vote.h>

LW_DEVICE lw_u32 lw_group_lane_(lw_u32 width) { return lw_lane() & (width - 1); }

/* The last of the group's first `valid` lanes that the block has. */
LW_DEVICE lw_u32 lw_last_lane_(lw_u32 valid, lw_u32 width) {
    const lw_u32 present = lw_threads() - (lw_thread() & ~(width - 1)), wanted = valid < width ? valid : width;
    return (wanted < present ? wanted : present) - 1;
}

/* A lane's reach is how many lanes before it belong to its segment. `heads` has a bit for each lane that starts one. */
LW_DEVICE lw_u32 lw_reach_among_(lw_u32 valid, lw_u32 lane) { return lane < valid ? lane : 0; }
LW_DEVICE lw_u32 lw_reach_to_head_(lw_u64 heads, lw_u32 lane) {
    return lane - lw_highest_bit((heads & lw_lane_bits(lane + 1)) | 1);
}

/* Steps past the width change nothing. PoCL takes minutes to compile shuffles in conditions, so sub-groups run them
 * unless the width is a constant. */
#if defined(LW_LANES_SUB_GROUP_)
#define LW_RUNS_STEP_(width) (lw_step_ < (width) || !__builtin_constant_p(width))
#else
#define LW_RUNS_STEP_(width) (lw_step_ < (width))
#endif
#define LW_EACH_STEP_(width)                                          \
    LW_ITEM_LOOP_                                                     \
    for (lw_u32 lw_step_ = 1; lw_step_ < LW_WARP_SIZE; lw_step_ *= 2) \
        if (LW_RUNS_STEP_(width))

/* Every scan, in place. */
#define LW_SCAN_LANES_(variable, reach, op, width)                                        \
    LW_EACH_STEP_(width) {                                                                \
        const LW_TYPEOF(variable) lw_earlier_ = lw_shuffle_up(variable, lw_step_, width); \
        const lw_bool lw_reaches_ = lw_step_ <= (reach);                                  \
        if (!LW_PREPEND_IF_(variable, lw_earlier_, lw_reaches_, op) && lw_reaches_)       \
            (variable) = op(lw_earlier_, variable);                                       \
    }

/* Opens an expression, with the names that the macros below use. */
#define LW_BEGIN_GROUP_(value, width) \
    LW_BEGIN_VALUE_                   \
    LW_LET_(lw_own_, value);          \
    const lw_u32 lw_width_ = (width), lw_place_ = lw_group_lane_(lw_width_)
#define LW_AMONG_FIRST_(valid) lw_reach_among_(valid, lw_place_)
#define LW_FROM_HEAD_(is_head) lw_reach_to_head_(lw_ballot(is_head, lw_width_), lw_place_)

#define LW_WARP_INCLUSIVE_(value, reach, op, width)   \
    LW_BEGIN_GROUP_(value, width);                    \
    const lw_u32 lw_reach_ = reach;                   \
    LW_SCAN_LANES_(lw_own_, lw_reach_, op, lw_width_) \
    LW_END_VALUE_(lw_own_)

#define LW_WARP_EXCLUSIVE_(value, reach, init, op, width)                                     \
    LW_BEGIN_GROUP_(value, width);                                                            \
    LW_TYPEOF(lw_own_) lw_sum_ = lw_own_, lw_result_ = (init);                                \
    const lw_u32 lw_reach_ = reach;                                                           \
    LW_SCAN_LANES_(lw_sum_, lw_reach_, op, lw_width_)                                         \
    if (!LW_TAKE_BACK_(lw_sum_, lw_own_, op)) lw_sum_ = lw_shuffle_up(lw_sum_, 1, lw_width_); \
    if (lw_reach_) lw_result_ = op(lw_result_, lw_sum_);                                      \
    LW_END_VALUE_(lw_result_)

/* Only the group's first `valid` lanes take part. The others keep their value, or get `init`. */
#define lw_warp_inclusive_scan_first(value, op, width, valid) \
    LW_WARP_INCLUSIVE_(value, LW_AMONG_FIRST_(valid), op, width)
#define lw_warp_exclusive_scan_first(value, init, op, width, valid) \
    LW_WARP_EXCLUSIVE_(value, LW_AMONG_FIRST_(valid), init, op, width)

/* Every lane gets the result of the first `valid`, which is 1 or more. */
#define lw_warp_reduce_first(value, op, width, valid)                                   \
    LW_BEGIN_GROUP_(value, width);                                                      \
    const lw_u32 lw_taking_ = (valid);                                                  \
    if (!LW_REDUCE_AT_ONCE_(lw_own_, lw_place_ < lw_taking_, op, lw_width_)) {          \
        LW_SCAN_LANES_(lw_own_, LW_AMONG_FIRST_(lw_taking_), op, lw_width_)             \
        lw_own_ = lw_shuffle(lw_own_, lw_last_lane_(lw_taking_, lw_width_), lw_width_); \
    }                                                                                   \
    LW_END_VALUE_(lw_own_)

#define lw_warp_reduce(value, op, width) lw_warp_reduce_first(value, op, width, LW_WARP_SIZE)
#define lw_warp_inclusive_scan(value, op, width) LW_WARP_INCLUSIVE_(value, lw_place_, op, width)
#define lw_warp_exclusive_scan(value, init, op, width) LW_WARP_EXCLUSIVE_(value, lw_place_, init, op, width)

/* A segment starts at the group's first lane and at each head. Every lane gets its segment's reduction. */
#define lw_warp_segmented_reduce(value, is_head, op, width)                                     \
    LW_BEGIN_GROUP_(value, width);                                                              \
    const lw_u64 lw_heads_ = lw_ballot(is_head, lw_width_);                                     \
    const lw_u64 lw_tails_ = lw_heads_ >> 1 | (lw_u64)1 << lw_last_lane_(lw_width_, lw_width_); \
    const lw_u32 lw_reach_ = lw_reach_to_head_(lw_heads_, lw_place_);                           \
    LW_SCAN_LANES_(lw_own_, lw_reach_, op, lw_width_)                                           \
    LW_END_VALUE_(lw_shuffle(lw_own_, lw_place_ + lw_lowest_bit(lw_tails_ >> lw_place_), lw_width_))
#define lw_warp_segmented_inclusive_scan(value, is_head, op, width) \
    LW_WARP_INCLUSIVE_(value, LW_FROM_HEAD_(is_head), op, width)
#define lw_warp_segmented_exclusive_scan(value, is_head, init, op, width) \
    LW_WARP_EXCLUSIVE_(value, LW_FROM_HEAD_(is_head), init, op, width)

#define lw_warp_head_flag(value, equal, width)                                   \
    LW_BEGIN_GROUP_(value, width);                                               \
    const LW_TYPEOF(lw_own_) lw_earlier_ = lw_shuffle_up(lw_own_, 1, lw_width_); \
    LW_END_VALUE_((lw_bool)(lw_place_ == 0 || !(equal(lw_earlier_, lw_own_))))

#define lw_warp_adjacent_difference(value, op, width)                            \
    LW_BEGIN_GROUP_(value, width);                                               \
    const LW_TYPEOF(lw_own_) lw_earlier_ = lw_shuffle_up(lw_own_, 1, lw_width_); \
    if (lw_place_) lw_own_ = op(lw_earlier_, lw_own_);                           \
    LW_END_VALUE_(lw_own_)

#endif
