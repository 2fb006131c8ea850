/* The library's use of OpenMP's threads. */
#ifndef LW_BACKENDS_THREADS_H
#define LW_BACKENDS_THREADS_H

#include <stddef.h>

/* Call before the first parallel region. */
void lw_make_threads_safe_to_fork(void);

void lw_parallel_copy(void *to, const void *from, size_t size);

#endif
