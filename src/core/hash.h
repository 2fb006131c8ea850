/* A 128-bit hash: wide enough to stand for what was hashed. */
#ifndef LW_CORE_HASH_H
#define LW_CORE_HASH_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t low, high;
} lw_hash;

lw_hash lw_hash_of(const void *bytes, size_t size, uint64_t seed);

#endif
