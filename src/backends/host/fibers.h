/* Runs one block of a GPU kernel on the calling thread, with a fiber for each of its threads. */
#ifndef LW_BACKENDS_HOST_FIBERS_H
#define LW_BACKENDS_HOST_FIBERS_H

#include "backends/backend.h"
#include <lanework/device/fiber.h>

enum { LW_MAX_FIBERS = 1024, LW_MAX_SHARED_BYTES = 227 * 1024, LW_POISON = 0xA5 };

typedef void lw_fiber_entry(const uint64_t *arguments, lw_fiber *self);
typedef struct lw_scheduler lw_scheduler;

typedef struct {
    lw_fiber_entry *entry;
    const uint64_t *arguments;
    const lw_grid *grid;
    uint32_t warp_size;
    /* With a generator's state, threads run in random order, shared memory starts poisoned and endless polling is
     * reported. Without, they run in order. */
    uint64_t *random;
    lw_bytes shared_variables; /* to poison */
} lw_fiber_launch;

/* Makes *scheduler if it is NULL, and gives it all that blocks of so many threads need. */
lw_status lw_reserve_fibers(lw_scheduler **scheduler, uint32_t threads);
/* It fails only with LW_ERROR_FAULT, such as for a divergent barrier or a deadlock. */
lw_status lw_run_block(lw_scheduler *scheduler, const lw_fiber_launch *launch, uint64_t block);
void lw_free_scheduler(lw_scheduler *scheduler);

static inline uint64_t lw_volume(lw_dim3 size) { return (uint64_t)size.x * size.y * size.z; }

/* A number below `limit`, from a linear congruential generator's high bits. */
static inline uint64_t lw_random_below(uint64_t *state, uint64_t limit) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint64_t)((__uint128_t)limit * *state >> 64);
}

#endif
