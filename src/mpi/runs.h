/* The end of a sort: a rank makes one sorted array of the pieces that it got, which the group's `received` delimits. */
#ifndef LW_MPI_RUNS_H
#define LW_MPI_RUNS_H

#include "mpi/group.h"

/* `values` is all zeros where there are none. */
typedef struct {
    lw_array keys, values;
} lw_items;

typedef struct {
    lw_group *group;
    const lw_sort_options *options;
    lw_items sorted, received; /* the rank's own items, and the pieces; each has room for either */
    lw_items output;
} lw_runs;

lw_items lw_items_within(const lw_items *all, uint64_t begin, uint64_t end);
lw_status lw_sort_items(const lw_runs *runs, lw_items from, lw_items to);

/* Whether the rank's own piece is read where it was sorted, and so need not be among those received. */
lw_bool lw_uses_own_piece_in_place(const lw_group *group);

/* A dry run of each way that the pieces may be combined. */
lw_status lw_rehearse_combining(const lw_runs *runs);
/* It overwrites both rooms, and the group's `sent` and `offsets`. */
lw_status lw_combine_runs(const lw_runs *runs);

#endif
