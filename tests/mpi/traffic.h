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

#endif
