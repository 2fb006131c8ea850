/* Compiled kernels on disk. The cache only saves time, so trouble with it is just a miss. */
#ifndef LW_JIT_DISK_CACHE_H
#define LW_JIT_DISK_CACHE_H

#include "backends/backend.h"

bool lw_disk_cache_read(lw_hash key, lw_bytes *binary);
void lw_disk_cache_write(lw_hash key, lw_bytes binary, uint64_t limit);

#endif
