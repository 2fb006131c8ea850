/* The per-thread message behind lw_last_error. */
#ifndef LW_CORE_ERROR_H
#define LW_CORE_ERROR_H

#include <lanework.h>
#include <stdarg.h>

#define LW_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* vsnprintf in the C locale. */
void lw_format(char *text, size_t size, const char *format, va_list arguments);

#define lw_fail(status, ...) (lw_set_error(__VA_ARGS__), (lw_status)(status))
#define lw_refuse(...) lw_fail(LW_ERROR_ARGUMENT, __VA_ARGS__)
#define LW_NO_MEMORY "out of host memory"
#define lw_out_of_memory() lw_fail(LW_ERROR_MEMORY, LW_NO_MEMORY)

/* Adds what errno says to the message. A lack of memory gets its own status. */
lw_status lw_fail_by_errno(lw_status status, const char *format, ...) LW_PRINTF(2);

/* Fails for a bad term or type. Those keep only a message, which ends with LW_NO_MEMORY where that is the cause. */
lw_status lw_reject(const char *flaw);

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
