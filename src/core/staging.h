/* Gives a call's host arrays and scratch their place on the device, and brings the results back. */
#ifndef LW_CORE_STAGING_H
#define LW_CORE_STAGING_H

#include "core/call.h"

/* The bytes of scratch that staging will ask the context for. */
size_t lw_scratch_needed(const lw_call *call);

/* Before the first launch. Unless it returns LW_OK, nothing is launched and lw_stage_out gets its status. */
lw_status lw_stage_in(lw_call *call);

/* After the last, whose `status` is passed on. A call that touches host memory waits here. */
lw_status lw_stage_out(lw_call *call, lw_status status);

/* Whether a copy of the call's first region to its second is just a transfer between host and device. */
bool lw_is_transfer(const lw_call *call);
lw_status lw_transfer(lw_call *call);

#endif
