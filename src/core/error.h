/* The per-thread message behind lw_last_error. */
#ifndef LW_CORE_ERROR_H
#define LW_CORE_ERROR_H

#include <lanework.h>

#define LW_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

#define lw_fail(status, ...) (lw_set_error(__VA_ARGS__), (lw_status)(status))
#define lw_refuse(...) lw_fail(LW_ERROR_ARGUMENT, __VA_ARGS__)
#define lw_out_of_memory() lw_fail(LW_ERROR_MEMORY, "out of host memory")

/* Passes `status` on, with `where` in front of a failure's message. */
static inline lw_status lw_within(const char *where, lw_status status) {
    return status == LW_OK ? LW_OK : lw_fail(status, "%s: %s", where, lw_last_error());
}

#define LW_TRY(call)                        \
    do {                                    \
        const lw_status tried_ = (call);    \
        if (tried_ != LW_OK) return tried_; \
    } while (0)

#endif
