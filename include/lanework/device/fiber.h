/* What a kernel compiled as C and the scheduler that runs its threads as fibers know of each other. */
#ifndef LANEWORK_DEVICE_FIBER_H
#define LANEWORK_DEVICE_FIBER_H

#include <lanework/platform.h>

typedef enum {
    LW_MEET_BLOCK,
    LW_MEET_WARP,
    LW_MEET_SHUFFLE,
    LW_MEET_BALLOT,
    LW_MEET_MATCH,
    LW_MEET_POLL
} lw_meeting_kind;

/* A point where a thread waits for others. `site` tells one lw_sync from another; its low bits are the line. */
enum { LW_LINE_BITS = 20 };
typedef struct {
    lw_meeting_kind kind;
    lw_u32 width, word, lane, site;
} lw_meeting;

typedef struct {
    lw_u32 index[3], size[3], grid_size[3];
    void *dynamic_shared;
} lw_fiber_block;

typedef struct lw_fiber {
    lw_u32 index[3];
    const lw_fiber_block *block;
    lw_u64 (*meet)(struct lw_fiber *self, const lw_meeting *meeting);
} lw_fiber;

#endif
