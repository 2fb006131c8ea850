/* What this rank has handed to MPI, counted through MPI's profiling interface. */
#ifndef LW_TESTS_MPI_TRAFFIC_H
#define LW_TESTS_MPI_TRAFFIC_H

#include <stdint.h>

typedef struct {
    uint64_t messages, bytes;
    uint64_t collectives, collective_bytes; /* the size of their results */
    const void *last_sent;
} mpi_traffic;

extern mpi_traffic traffic;

/* The next MPI_Isend or MPI_Irecv fails once that many others have been posted, unless it is negative. */
extern int posts_before_failure;
/* That have been posted and not waited for. */
extern int open_requests;

#endif
