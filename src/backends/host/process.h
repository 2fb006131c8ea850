/* One run of another program, with its input and outputs in memory, so that a full disk loses no message. */
#ifndef LW_BACKENDS_HOST_PROCESS_H
#define LW_BACKENDS_HOST_PROCESS_H

#include "backends/backend.h"

/* The program reaches its folder by a descriptor, where renaming a parent cannot swap it. It is also its TMPDIR. */
#define LW_PROCESS_FOLDER "/proc/self/fd/63"

typedef struct {
    lw_bytes output, log; /* the caller frees them */
    int end;              /* as waitpid gives it, or 0 where this process ignores SIGCHLD */
} lw_outcome;

/* `words` end with NULL, and `folder` may be -1. A program that cannot be started is LW_ERROR_UNAVAILABLE, with only
 * its name and the cause as the message. */
lw_status lw_run_process(const char *const *words, const char *input, int folder, lw_outcome *outcome);

#endif
