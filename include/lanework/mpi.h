/* liblanework_mpi: algorithms on an array that is spread over the ranks of a communicator. See docs/mpi.md.
 *
 * Each rank passes its own part, and the parts follow each other in the order of the ranks. A call that returns a
 * status is collective: it waits for the device, and gives every rank the same status and message. */
#ifndef LANEWORK_MPI_H
#define LANEWORK_MPI_H

#include <lanework.h>
#include <lanework/decompose.h>
#include <mpi.h>

#if defined(__cplusplus)
extern "C" {
#endif

/* A communicator's ranks, each with a context. */
typedef struct lw_group lw_group;

/* `name` is as for lw_open. Where it leaves the GPU open, the ranks of a node take the GPUs in turn. */
LW_API lw_status lw_mpi_open(const char *name, MPI_Comm comm, lw_group **group);
/* On the caller's context, which must outlive the group. */
LW_API lw_status lw_mpi_adopt(lw_context *ctx, MPI_Comm comm, lw_group **group);
/* Also closes the context, if lw_mpi_open made it. */
LW_API lw_status lw_mpi_close(lw_group *group);
LW_API lw_context *lw_mpi_context(const lw_group *group);
/* Whether this rank copies items to host memory for MPI. */
LW_API lw_bool lw_mpi_is_staged(const lw_group *group);

/* This rank has `count` of the `total` items, from `offset` on. */
typedef struct lw_mpi_part {
    uint64_t offset, count, total;
} lw_mpi_part;

LW_API lw_status lw_mpi_locate(lw_group *group, uint64_t count, lw_mpi_part *part);

/* These are the calls of <lanework.h>, without segments, row_length or a scan's keys. Every rank gets the whole result
 * of a reduction or histogram. */

LW_API lw_status lw_mpi_reduce(lw_group *group, lw_array input, lw_array output, lw_function function,
                               const lw_reduce_options *options);
LW_API lw_status lw_mpi_inclusive_scan(lw_group *group, lw_array input, lw_array output, lw_function function,
                                       const lw_scan_options *options);
LW_API lw_status lw_mpi_exclusive_scan(lw_group *group, lw_array input, lw_array output, lw_function function,
                                       const lw_scan_options *options);
LW_API lw_status lw_mpi_histogram(lw_group *group, lw_array input, lw_array counts,
                                  const lw_histogram_options *options);
LW_API lw_status lw_mpi_bincount(lw_group *group, lw_array input, lw_array counts, const lw_bincount_options *options);

/* Items stay on their ranks. `part` gets the place of this rank's results among all. */
LW_API lw_status lw_mpi_select(lw_group *group, lw_array input, lw_array output, lw_mpi_part *part,
                               lw_function predicate, const lw_select_options *options);
LW_API lw_status lw_mpi_unique(lw_group *group, lw_array input, lw_array output, lw_mpi_part *part,
                               const lw_unique_options *options);

/* Stable. A rank gets as many items as its output has, and the outputs together have as many as the keys. */
LW_API lw_status lw_mpi_sort(lw_group *group, lw_array keys, lw_array output, const lw_sort_options *options);

/* Part k of `split` goes to rank k, modulo the number of ranks. The output has lw_mpi_share items. */
LW_API lw_status lw_mpi_rebalance(lw_group *group, lw_array input, lw_array output, lw_decomposition split);
LW_API uint64_t lw_mpi_share(const lw_group *group, lw_decomposition split);

#if defined(__cplusplus)
}
#endif

#endif
