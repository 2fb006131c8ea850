#include "core/intern.h"

#include "core/lock.h"
#include "core/table.h"
#include <string.h>

static lw_table interned;

const void *lw_intern(const void *bytes, size_t size) {
    lw_lock();
    const lw_entry *entry = lw_table_entry(&interned, bytes, size);
    lw_unlock();
    return entry ? entry->key : NULL;
}

const char *lw_intern_text(const char *text) { return lw_intern(text, strlen(text)); }
