/* Writing to memory through stdio. glibc's open_memstream drops bytes without an error when it cannot grow. */
#ifndef LW_CORE_STREAM_H
#define LW_CORE_STREAM_H

#include "backends/backend.h"
#include <stdio.h>

/* NULL means out of memory. The caller frees the bytes, which are followed by a zero. */
FILE *lw_open_stream(lw_bytes *bytes);
/* Completes the bytes, or fails if any were lost. */
lw_status lw_close_stream(FILE *stream);

#endif
