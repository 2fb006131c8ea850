/* Scans and reductions over a group of `width` lanes. `op` names a function or macro of two operands. It need only be
 * associative, gets its operands in the lanes' order, and never sees a lane that takes no part. */
#ifndef LANEWORK_DEVICE_WARP_SCAN_H
#define LANEWORK_DEVICE_WARP_SCAN_H

#include <lanework/device/bits.h>
#include <lanework/device/shuffle.h>
#include <lanework/device/vote.h>

LW_DEVICE lw_u32 lw_group_lane_(lw_u32 width) { return lw_lane() & (width - 1); }

/* Every scan, in place. `reach` is how many lanes before the caller belong to its segment. */
#define LW_SCAN_LANES_(variable, reach, op, width)                                        \
    LW_UNROLL                                                                             \
    for (lw_u32 lw_step_ = 1; lw_step_ < (width); lw_step_ *= 2) {                        \
        const LW_TYPEOF(variable) lw_earlier_ = lw_shuffle_up(variable, lw_step_, width); \
        if (lw_step_ <= (reach)) (variable) = op(lw_earlier_, variable);                  \
    }

/* Only the group's first `valid` lanes take part. The others keep their value. */
#define lw_warp_inclusive_scan_first(value, op, width, valid)                                 \
    LW_BEGIN_VALUE_                                                                           \
    LW_TYPEOF(value) lw_scanned_ = (value);                                                   \
    const lw_u32 lw_width_ = (width), lw_own_ = lw_group_lane_(lw_width_), lw_valid_ = valid; \
    LW_SCAN_LANES_(lw_scanned_, lw_own_ < lw_valid_ ? lw_own_ : 0, op, lw_width_)             \
    LW_END_VALUE_(lw_scanned_)

/* Every lane gets the result of the first `valid`, which is 1 or more. */
#define lw_warp_reduce_first(value, op, width, valid)                                                   \
    LW_BEGIN_VALUE_                                                                                     \
    const lw_u32 lw_lanes_ = (width), lw_taking_ = (valid);                                             \
    const LW_TYPEOF(value) lw_sum_ = lw_warp_inclusive_scan_first(value, op, lw_lanes_, lw_taking_);    \
    LW_END_VALUE_(lw_shuffle(lw_sum_, lw_taking_ - 1, lw_lanes_))

#endif
