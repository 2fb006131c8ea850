/* Compiled kernels on disk. The cache only saves time, so trouble with it is just a miss. */
#ifndef LW_JIT_DISK_CACHE_H
#define LW_JIT_DISK_CACHE_H

#include "backends/backend.h"

bool lw_disk_cache_read(lw_hash key, lw_bytes *binary);
void lw_disk_cache_write(lw_hash key, lw_bytes binary, uint64_t limit);

/* So that processes that miss an entry together compile it once. One gets a claim, which it gives up once it has
 * written the entry or failed. The others wait for that, and get -1. Either should then look for the entry again. */
int lw_claim_cache_entry(lw_hash key);
void lw_give_up_claim(int claim);

#endif
