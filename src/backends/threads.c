#include "backends/threads.h"

#include <lanework/decompose.h>
#include <omp.h>
#include <pthread.h>
#include <string.h>

/* A forked child would wait for ever on a pool of threads that it lacks. OpenMP starts them again when needed. */
static void stop_threads(void) { omp_pause_resource_all(omp_pause_soft); }
static void stop_threads_before_fork(void) { pthread_atfork(stop_threads, NULL, NULL); }

void lw_make_threads_safe_to_fork(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, stop_threads_before_fork);
}

void lw_parallel_copy(void *to, const void *from, size_t size) {
    enum { PAGE = 4096 };
    lw_make_threads_safe_to_fork();
#pragma omp parallel
    {
        const lw_range part =
            lw_part(lw_decompose_aligned(size, (lw_u64)omp_get_num_threads(), PAGE), (lw_u64)omp_get_thread_num());
        memcpy((char *)to + part.begin, (const char *)from + part.begin, part.end - part.begin);
    }
}
