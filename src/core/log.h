/* LANEWORK_LOG: a line on standard error for each kernel that is made and each call that runs. */
#ifndef LW_CORE_LOG_H
#define LW_CORE_LOG_H

#include "core/call.h"

lw_status lw_choose_log(lw_log_level *level);

/* In seconds. */
double lw_now(void);
/* `how` is "compiled", "read" or "unbundled", and `start` is from lw_now. */
void lw_log_kernel(const lw_context *ctx, const char *how, const char *name, double start);

lw_status lw_start_logged_call(lw_call *call);
lw_status lw_end_logged_call(const lw_call *call, lw_status status);

/* These go around a call's work on the device. The second passes on its status. */
static inline lw_status lw_log_start(lw_call *call) { return call->ctx->log ? lw_start_logged_call(call) : LW_OK; }
static inline lw_status lw_log_end(const lw_call *call, lw_status status) {
    return call->ctx->log ? lw_end_logged_call(call, status) : status;
}

#endif
