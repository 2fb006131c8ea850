#include "backends/threads.h"

#include <lanework/decompose.h>
#include <omp.h>
#include <pthread.h>
#include <string.h>

/* A forked child would wait for ever on a pool of threads that it lacks. OpenMP starts them again when needed. */
static void stop_threads(void) { omp_pause_resource_all(omp_pause_soft); }

/* From the start, since the pool may be the program's own, and the child the first to open a context. */
__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(stop_threads, NULL, NULL); }

void lw_parallel_copy(void *to, const void *from, size_t size) {
    enum { PAGE = 4096 };
#pragma omp parallel
    {
        const lw_range part =
            lw_part(lw_decompose_aligned(size, (lw_u64)omp_get_num_threads(), PAGE), (lw_u64)omp_get_thread_num());
        memcpy((char *)to + part.begin, (const char *)from + part.begin, part.end - part.begin);
    }
}
