/* Votes within a group of `width` lanes. A lane that the block lacks does not vote. */
#ifndef LANEWORK_DEVICE_VOTE_H
#define LANEWORK_DEVICE_VOTE_H

#include <lanework/device/thread.h>

/* Bit k is the vote of the group's lane k. */
LW_NEEDS_SHUFFLES_ LW_DEVICE lw_u64 lw_ballot(lw_bool vote, lw_u32 width) {
    return lw_warp_ballot_(vote, width) >> lw_group_start(width) & lw_lane_bits(width);
}

LW_NEEDS_SHUFFLES_ LW_DEVICE lw_bool lw_any(lw_bool vote, lw_u32 width) { return lw_ballot(vote, width) != 0; }
LW_NEEDS_SHUFFLES_ LW_DEVICE lw_bool lw_all(lw_bool vote, lw_u32 width) { return !lw_any(!vote, width); }

#endif
