/* Moves items between ranks, each once. */
#ifndef LW_MPI_EXCHANGE_H
#define LW_MPI_EXCHANGE_H

#include "mpi/group.h"

/* A longer message is cut up, since MPI counts in int. */
enum { LW_MESSAGE_BYTES = 1 << 30 };

/* The group's `sent` cuts the source into a piece for each rank, and `received` the target into a piece from each. */
typedef struct {
    lw_array source, target;
    lw_type type; /* that items travel as */
    /* Whether MPI may use that array itself. Otherwise it is copied to an outbox, or from an inbox. */
    lw_bool sends_directly, receives_directly;
    lw_bool skips_own_piece; /* which the caller then takes from the source */
} lw_exchange;

/* Checks all that an exchange will write. */
lw_status lw_rehearse_exchange(lw_group *group, const lw_exchange *exchange);

/* It begins with an agreement on `status`, and must be followed by one on what it leaves there. */
lw_status lw_run_exchange(lw_group *group, const lw_exchange *exchange, lw_status *status);

#endif
