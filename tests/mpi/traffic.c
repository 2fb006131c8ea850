#include "traffic.h"

#include <mpi.h>
#include <stdbool.h>

mpi_traffic traffic;
int posts_before_failure = -1, open_requests;

static bool may_post(void) {
    if (posts_before_failure >= 0 && posts_before_failure-- == 0) return false;
    open_requests++;
    return true;
}

static uint64_t bytes_of(int count, MPI_Datatype type) {
    int size;
    MPI_Type_size(type, &size);
    return (uint64_t)count * size;
}

static void note_collective(uint64_t bytes, MPI_Comm has_them_from_each) {
    int ranks;
    MPI_Comm_size(has_them_from_each, &ranks);
    traffic.collectives++;
    traffic.collective_bytes += bytes * ranks;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int MPI_Isend(const void *data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm, MPI_Request *request) {
    traffic.messages++;
    traffic.bytes += bytes_of(count, type);
    traffic.last_sent = data;
    return !may_post() ? MPI_ERR_INTERN : PMPI_Isend(data, count, type, to, tag, comm, request);
}

int MPI_Irecv(void *data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm, MPI_Request *request) {
    return !may_post() ? MPI_ERR_INTERN : PMPI_Irecv(data, count, type, from, tag, comm, request);
}

int MPI_Wait(MPI_Request *request, MPI_Status *status) {
    open_requests--;
    return PMPI_Wait(request, status);
}

int MPI_Allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
    note_collective(bytes_of(count, type), MPI_COMM_SELF);
    return PMPI_Allreduce(in, out, count, type, op, comm);
}

int MPI_Bcast(void *data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
    note_collective(bytes_of(count, type), MPI_COMM_SELF);
    return PMPI_Bcast(data, count, type, root, comm);
}

int MPI_Allgather(const void *in, int given, MPI_Datatype in_type, void *out, int count, MPI_Datatype type,
                  MPI_Comm comm) {
    note_collective(bytes_of(count, type), comm);
    return PMPI_Allgather(in, given, in_type, out, count, type, comm);
}

int MPI_Alltoall(const void *in, int given, MPI_Datatype in_type, void *out, int count, MPI_Datatype type,
                 MPI_Comm comm) {
    note_collective(bytes_of(count, type), comm);
    return PMPI_Alltoall(in, given, in_type, out, count, type, comm);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
