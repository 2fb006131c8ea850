/* Numbers and the system's messages are written alike whatever locale the program has set. */
#ifndef LW_CORE_C_LOCALE_H
#define LW_CORE_C_LOCALE_H

#include <locale.h>

/* For this thread, until lw_leave_c_locale gets the result. libc has this locale ready, and allocates nothing. */
static inline locale_t lw_enter_c_locale(void) { return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)); }
static inline void lw_leave_c_locale(locale_t outer) { uselocale(outer); }

#endif
