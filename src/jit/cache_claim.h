/* So that processes that miss an entry of the cache together compile it once. */
#ifndef LW_JIT_CACHE_CLAIM_H
#define LW_JIT_CACHE_CLAIM_H

#include "core/hash.h"

/* Zeros are a claim that was never made. */
typedef struct lw_cache_claim {
    struct lw_cache_claim *next, **link; /* among those that the process holds */
    int file;
} lw_cache_claim;

/* One caller gets the claim, and gives it up once it has written the entry or failed. The others wait for that. Either
 * should then look for the entry again. */
void lw_claim_cache_entry(lw_hash key, lw_cache_claim *claim);
void lw_give_up_claim(lw_cache_claim *claim);

#endif
