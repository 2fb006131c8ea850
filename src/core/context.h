#ifndef LW_CORE_CONTEXT_H
#define LW_CORE_CONTEXT_H

#include "backends/backend.h"
#include "core/table.h"

typedef enum { LW_LOG_NOTHING, LW_LOG_CALLS, LW_LOG_TIMES } lw_log_level;

typedef struct lw_record lw_record;
/* Gets a binary in place of the device, and may take its memory. */
typedef lw_status (*lw_keeper)(lw_hash bundle_key, lw_bytes *binary);

struct lw_context {
    lw_device *device;
    lw_log_level log;
    lw_record *record;           /* or NULL */
    const void *const *operands; /* of the call that is running: see record/record.h */
    bool is_dry;                 /* see lw_set_dry_run */
    lw_bytes bundle;             /* the user's, or empty */
    lw_keeper keeper;            /* for an imagined device */
    lw_table kernels_by_call;    /* borrows from kernels_by_source */
    lw_table kernels_by_source;  /* so that calls that generate the same source share a kernel */
    lw_allocator allocator;      /* the caller's, or zeros */
    size_t allocations;          /* that have not been released */
    lw_buffer scratch;
    size_t scratch_size;
    bool is_scratch_captured; /* so that a graph may use it until the context closes */
    lw_buffer board;          /* where tiles leave their totals: see algorithms/sweep/kernel/board.h */
    size_t board_size;
    lw_buffer boards[64]; /* by the logarithm of their size; a recorded launch may still use an outgrown one */
};

static inline lw_status lw_check_context(const lw_context *ctx) { return ctx ? LW_OK : lw_refuse("ctx is NULL"); }

/* A device that can only compile, for a target such as sm_90. */
lw_status lw_imagine_device(const char *target, lw_device **device);

/* Waits for the queue, then reports and clears any fault. The message names the call that made it, but where that has
 * the name of the `waiter`, it ends with `own_ending` instead. */
lw_status lw_drain(lw_context *ctx, const char *waiter, const char *own_ending);

#endif
