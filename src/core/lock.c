#include "core/lock.h"

#include <pthread.h>

static pthread_mutex_t tables = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t forks = PTHREAD_RWLOCK_INITIALIZER;
/* The constructor of a library that is being loaded may call Lanework, or fork. */
static _Thread_local unsigned holds;

void lw_lock(void) { pthread_mutex_lock(&tables); }
void lw_unlock(void) { pthread_mutex_unlock(&tables); }

void lw_hold_off_forks(void) {
    if (!holds++) pthread_rwlock_rdlock(&forks);
}

void lw_allow_forks(void) {
    if (!--holds) pthread_rwlock_unlock(&forks);
}

static void before_fork(void) {
    if (!holds) pthread_rwlock_wrlock(&forks);
    lw_lock();
}

static void in_parent(void) {
    lw_unlock();
    if (!holds) pthread_rwlock_unlock(&forks);
}

/* The lock knows its writer by a number that the child does not have. */
static void in_child(void) {
    lw_unlock();
    pthread_rwlock_init(&forks, NULL);
    if (holds) pthread_rwlock_rdlock(&forks);
}

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(before_fork, in_parent, in_child); }
