/* What all contexts share: one lock, and one lasting copy of each name, text and shape. */
#ifndef LW_CORE_INTERN_H
#define LW_CORE_INTERN_H

#include <stddef.h>

/* Guards the library's process-wide tables, also across fork. Not recursive. */
void lw_lock(void);
void lw_unlock(void);

/* Equal bytes give the same pointer, which lasts as long as the process and is followed by a zero byte. NULL means out
 * of memory. */
const void *lw_intern(const void *bytes, size_t size);
const char *lw_intern_text(const char *text);

#endif
