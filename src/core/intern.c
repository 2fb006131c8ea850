#include "core/intern.h"

#include "core/table.h"
#include <pthread.h>
#include <string.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static lw_table interned;

void lw_lock(void) { pthread_mutex_lock(&mutex); }
void lw_unlock(void) { pthread_mutex_unlock(&mutex); }

__attribute__((constructor)) static void hold_lock_across_fork(void) { pthread_atfork(lw_lock, lw_unlock, lw_unlock); }

const void *lw_intern(const void *bytes, size_t size) {
    lw_lock();
    const lw_entry *entry = lw_table_entry(&interned, bytes, size);
    lw_unlock();
    return entry ? entry->key : NULL;
}

const char *lw_intern_text(const char *text) { return lw_intern(text, strlen(text)); }
