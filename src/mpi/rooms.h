/* A group keeps its working memory, so that a warm call allocates nothing. An array lasts until its room is asked for
 * again. With a bad type it is a bad array, which leaves the message to the call that gets the user's own. */
#ifndef LW_MPI_ROOMS_H
#define LW_MPI_ROOMS_H

#include "mpi/group.h"

/* A GPU-aware MPI can reach these. */
lw_status lw_device_room(lw_group *group, lw_room room, lw_type type, uint64_t count, lw_array *array);
lw_status lw_host_room(lw_group *group, lw_room room, lw_type type, uint64_t count, lw_array *array);
lw_status lw_free_rooms(lw_group *group);

/* Replaces a view by a copy in LW_SPARE_KEYS_ROOM if it is too large to be permuted by such indices. */
lw_status lw_make_permutable(lw_group *group, lw_array *array, lw_array indices);

#endif
