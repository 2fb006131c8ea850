/* The state of a group. Of the core, this folder uses only the public functions, some inline helpers and the tuning
 * table. */
#ifndef LW_MPI_GROUP_H
#define LW_MPI_GROUP_H

#include "core/error.h"
#include <lanework/mpi.h>

/* Memory that the group keeps, by what it is for. */
typedef enum {
    LW_KEYS_ROOM,
    LW_VALUES_ROOM,
    LW_SPARE_KEYS_ROOM,
    LW_SPARE_VALUES_ROOM,
    LW_OUTBOX,
    LW_INBOX,
    LW_ROOMS
} lw_room;

enum { LW_INLINE_BYTES = 16 };

/* What each rank tells all others as a call begins. */
typedef struct {
    uint64_t count, wanted; /* of its input, and of its output where items move */
    uint32_t status, signature;
    char item[LW_INLINE_BYTES];
} lw_greeting;

struct lw_group {
    lw_context *ctx;
    MPI_Comm comm; /* a duplicate, so that no message meets the caller's */
    int rank, size;
    lw_bool owns_context, is_staged;
    lw_bool are_alike;                                     /* all ranks' devices */
    lw_greeting *greetings;                                /* of the last meeting, by rank */
    uint64_t *offsets;                                     /* its counts summed: size + 1 of them */
    uint64_t *sent, *received;                             /* likewise, for an exchange */
    lw_array device_rooms[LW_ROOMS], host_rooms[LW_ROOMS]; /* of bytes */
};

static inline lw_status lw_check_group(const lw_group *group) { return group ? LW_OK : lw_refuse("group is NULL"); }
static inline uint64_t lw_total(const lw_group *group) { return group->offsets[group->size]; }
static inline lw_bool lw_is_given(const lw_term *option) { return option->shape != NULL; }

static inline lw_status lw_refuse_segments(const lw_array *segments, uint64_t row_length) {
    if (!lw_is_given(&segments->term) && !row_length) return LW_OK;
    return lw_refuse("segments and row_length are for the calls of one device");
}

/* Makes these calls as a dry run, so that no rank writes before all know that they can. */
#define LW_DRY(group, calls)                                  \
    __extension__({                                           \
        const lw_bool was_dry_ = lw_is_dry_run((group)->ctx); \
        lw_set_dry_run((group)->ctx, true);                   \
        const lw_status rehearsed_ = (calls);                 \
        lw_set_dry_run((group)->ctx, was_dry_);               \
        rehearsed_;                                           \
    })

/* MPI returns an error only if the caller's communicator has a handler that lets it. */
lw_status lw_status_of_mpi(int error, const char *function);
#define LW_MPI(function, ...) lw_status_of_mpi(MPI_##function(__VA_ARGS__), "MPI_" #function)

#endif
