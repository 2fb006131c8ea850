/* The folder of compiled kernels, $XDG_CACHE_HOME/lanework, and its size. */
#ifndef LW_JIT_CACHE_FOLDER_H
#define LW_JIT_CACHE_FOLDER_H

#include "core/error.h"
#include <limits.h>

/* An entry's name is this many hexadecimal digits. */
enum { LW_ENTRY_NAME_LENGTH = 32 };

/* Returns false if the user has no home. */
bool lw_cache_path(char path[PATH_MAX]);
/* Returns -1 with errno set, which is EPERM if somebody else owns it or can write to it. */
int lw_open_cache(bool creates);
lw_status lw_cache_limit(uint64_t *bytes);

typedef struct {
    uint64_t files, bytes;
} lw_cache_use;

/* Deletes the least recently used entries until the rest fit. Returns false with errno set. */
bool lw_trim_cache(int folder, uint64_t limit, lw_cache_use *left);

#endif
