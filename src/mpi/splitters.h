#ifndef LW_MPI_SPLITTERS_H
#define LW_MPI_SPLITTERS_H

#include "mpi/group.h"

/* Each rank has sorted its keys. This sets the group's `sent` to where they must be cut, so that every rank gets the
 * count that it wanted at the last meeting. Among equal keys the lower rank's go first, and then the lower index. */
lw_status lw_find_splitters(lw_group *group, lw_array sorted, const lw_order_options *order);

#endif
