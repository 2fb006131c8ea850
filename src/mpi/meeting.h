/* How ranks stay in step. A rank whose own work has failed still comes to the next meeting or agreement, with that
 * status. There all get the status and message of the lowest rank that failed, and so all leave the call together. Both
 * wait for the device first, which brings its faults to light. */
#ifndef LW_MPI_MEETING_H
#define LW_MPI_MEETING_H

#include "mpi/group.h"

typedef struct {
    const char *call;
    uint64_t terms[7]; /* which the ranks must have in common, like the call */
    uint64_t count, wanted;
} lw_agenda;

/* A term for a type. A struct's number depends on what else its process has declared. */
static inline uint64_t lw_type_term(lw_type type) { return type <= LW_F64 ? type : lw_size_of(type) << 8; }

/* Every call's first step together. It sets the group's greetings and offsets. */
lw_status lw_meet(lw_group *group, lw_status status, lw_agenda agenda);

/* The same for `item`, which is one item of `type`. Those of the ranks that have a count are left in `items`, in order,
 * and `before` of them are from lower ranks. */
typedef struct {
    lw_array items;
    uint64_t before;
} lw_shown;

lw_status lw_meet_and_show(lw_group *group, lw_status status, lw_agenda agenda, lw_type type, const void *item,
                           lw_shown *shown);

lw_status lw_agree(lw_group *group, lw_status status);

/* Where all know that this rank has failed. */
lw_status lw_hear_failure(lw_group *group, int rank, lw_status status);

/* Spreads the bits of both over the result. */
static inline uint64_t lw_mix(uint64_t state, uint64_t word) {
    state = (state ^ word) * 0x9E3779B97F4A7C15U + 1;
    state = (state ^ state >> 32) * 0xD6E8FEB86659FD93U;
    return state ^ state >> 32;
}

static inline uint64_t lw_mix_text(uint64_t state, const char *text) {
    while (*text) state = lw_mix(state, (uint64_t)*text++);
    return state;
}

#endif
