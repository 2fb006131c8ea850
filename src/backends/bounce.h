/* Large copies between pageable memory and a GPU. A driver makes them on one thread. They go faster in chunks through
 * pinned buffers, which all cores fill or empty while the GPU moves the other. */
#ifndef LW_BACKENDS_BOUNCE_H
#define LW_BACKENDS_BOUNCE_H

#include "backends/backend.h"

enum { LW_BOUNCE_BUFFERS = 2 };

typedef struct {
    void *memory; /* LW_BOUNCE_BYTES, pinned */
    void *handle; /* of that memory, where the back end needs one */
    void *event;  /* follows the last copy that used it */
} lw_bounce_buffer;

typedef struct {
    /* Makes whatever the buffer still lacks. */
    lw_status (*make)(lw_device *device, lw_bounce_buffer *bounce);
    /* Queues a copy from or to the buffer's memory, and its event; or without a buffer, just the copy. */
    lw_status (*queue)(lw_device *device, lw_copy_job copy, lw_bounce_buffer *bounce);
    lw_status (*wait)(lw_device *device, lw_bounce_buffer *bounce);
} lw_bounce_steps;

lw_status lw_bounce(lw_device *device, const lw_bounce_steps *steps, lw_bounce_buffer *buffers, lw_copy_job copy);

#endif
