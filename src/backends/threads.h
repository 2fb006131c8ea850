/* The library's use of OpenMP's threads. */
#ifndef LW_BACKENDS_THREADS_H
#define LW_BACKENDS_THREADS_H

#include <stddef.h>

void lw_parallel_copy(void *to, const void *from, size_t size);

#endif
