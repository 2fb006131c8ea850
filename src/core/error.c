#include "core/error.h"

#include "core/c_locale.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[4096];

void lw_format(char *text, size_t size, const char *format, va_list arguments) {
    const locale_t outer = lw_enter_c_locale();
    vsnprintf(text, size, format, arguments);
    lw_leave_c_locale(outer);
}

void lw_set_error(const char *format, ...) {
    char next[sizeof message];
    va_list arguments;
    va_start(arguments, format);
    lw_format(next, sizeof next, format, arguments);
    va_end(arguments);
    memcpy(message, next, strlen(next) + 1);
}

lw_status lw_fail_by_errno(lw_status status, const char *format, ...) {
    const int cause = errno;
    char what[sizeof message];
    va_list arguments;
    va_start(arguments, format);
    lw_format(what, sizeof what, format, arguments);
    va_end(arguments);
    const locale_t outer = lw_enter_c_locale();
    lw_set_error("%s: %s", what, cause == ENOMEM ? LW_NO_MEMORY : strerror(cause));
    lw_leave_c_locale(outer);
    return cause == ENOMEM ? LW_ERROR_MEMORY : status;
}

lw_status lw_reject(const char *flaw) {
    const char *cause = strstr(flaw, LW_NO_MEMORY);
    return lw_fail(cause && strcmp(cause, LW_NO_MEMORY) == 0 ? LW_ERROR_MEMORY : LW_ERROR_ARGUMENT, "%s", flaw);
}

const char *lw_last_error(void) { return message; }
