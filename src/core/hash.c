#include "core/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

lw_hash lw_hash_of(const void *bytes, size_t size, uint64_t seed) {
    const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes, size, seed);
    return (lw_hash){hash.low64, hash.high64};
}
