/* Where on the device a call's host arrays, snapshots and scratch go. */
#ifndef LW_CORE_PLACES_H
#define LW_CORE_PLACES_H

#include "core/call.h"

/* Host regions that overlap share one span, so that they alias on the device as they do on the host. */
typedef struct {
    uintptr_t begin, end;
    char *letter;  /* its place in the mailbox, if it is small */
    size_t offset; /* in scratch, unless it is direct */
    bool is_uploaded;
    bool is_direct; /* kernels use the letter itself */
} lw_host_span;

typedef struct {
    unsigned span_count;
    lw_host_span spans[LW_MAX_REGIONS];
    size_t offsets[LW_MAX_REGIONS]; /* in scratch, of each region that is scratch or a snapshot */
    size_t scratch_size;
} lw_places;

static inline bool lw_is_staged(const lw_call *call, const lw_region *region) {
    return region->node.shape && lw_is_host_memory(region->node.shape) && !call->ctx->device->uses_host_memory;
}

/* Whether just its first items are written, and the call's counter says how many. */
static inline bool lw_is_counted(const lw_region *region) {
    return (region->access & (LW_COUNTED | LW_RANDOM)) == LW_COUNTED;
}

void lw_find_places(const lw_call *call, lw_places *places);

/* NULL for a region that is empty or not staged. */
const lw_host_span *lw_span_of(const lw_call *call, const lw_places *places, const lw_region *region);

#endif
