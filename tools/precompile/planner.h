/* Makes recorded calls on a device that is not there, which compiles their kernels and runs nothing. */
#ifndef LW_TOOLS_PRECOMPILE_PLANNER_H
#define LW_TOOLS_PRECOMPILE_PLANNER_H

#include "core/context.h"

typedef struct {
    lw_context context;
    lw_backend idle; /* the target's back end, without its queue */
    lw_fault fault;
} planner;

/* `keep` gets each kernel once. */
lw_status open_planner(planner *plans, const char *target, lw_keeper keep);
void close_planner(planner *plans);

/* At the line's own size, and at all others below 2^32 items. */
lw_status plan_call(planner *plans, const char *line);

#endif
