/* What all contexts share: one lasting copy of each name, text and shape. */
#ifndef LW_CORE_INTERN_H
#define LW_CORE_INTERN_H

#include <stddef.h>

/* Equal bytes give the same pointer, which lasts as long as the process and is followed by a zero byte. NULL means out
 * of memory. */
const void *lw_intern(const void *bytes, size_t size);
const char *lw_intern_text(const char *text);

#endif
