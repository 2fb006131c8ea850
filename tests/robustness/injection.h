/* Makes one of the library's steps fail, and keeps count of what it holds. */
#ifndef LW_TESTS_INJECTION_H
#define LW_TESTS_INJECTION_H

#include "support.h"

typedef enum { NO_STEP, HOST_MEMORY, COMPILE, LOAD, DEVICE_MEMORY, COPY, LAUNCH, WAIT, STEP_KINDS } step;

typedef struct {
    step failed;
    bool had_launched; /* by then */
} injury;

/* What is done about the cache on disk until the end of the injection. */
typedef enum {
    KERNELS_ARE_CACHED,
    KERNELS_SEEM_NEW, /* the library asks for a compile, and gets the cached binary */
    KERNELS_ARE_NEW
} cache_state;

/* Adds the context's device to what is watched. The host's memory always is. */
void watch_device(lw_context *context);

/* Steps count from 1, leaving out the kinds before `least`. */
void begin_injection(unsigned failing_step, step least, cache_state cache);
injury end_injection(void);

/* Blocks, mappings, streams, buffers and kernels, but not the process-wide tables, which never shrink. */
long things_held(void);

#endif
