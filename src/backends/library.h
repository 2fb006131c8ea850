/* Vendors' libraries, loaded at run time so that one binary runs with or without them. */
#ifndef LW_BACKENDS_LIBRARY_H
#define LW_BACKENDS_LIBRARY_H

#include "core/error.h"
#include <pthread.h>

/* Where a toolkit's libraries are, if not on the library path: in `folder` of what `variable` names, or of `root`. */
typedef struct {
    const char *variable, *root, *folder;
} lw_toolkit;

/* Opens STEM.so.N for the newest N that is found, or gives NULL. `toolkit` may be NULL. The library stays loaded. */
void *lw_open_library(const char *stem, int newest, int oldest, const lw_toolkit *toolkit);

/* Fills a struct of function pointers from a NULL-terminated list. Returns the first missing name, or NULL. */
const char *lw_load_functions(void *library, const char *const *names, void *functions);

/* A driver that has been started, or why not. A forked child lacks its threads, and must not call it. */
typedef struct {
    const char *name;
    char problem[256];
    pthread_once_t once;
    bool has_begun;
    unsigned forks; /* that had made this process when it began to start */
} lw_driver_state;

/* Runs `start` the first time, which may set the problem. Then it is lw_check_driver. */
lw_status lw_start_driver(lw_driver_state *state, void (*start)(void));
bool lw_has_forked(const lw_driver_state *state);
static inline lw_status lw_fail_after_fork(const lw_driver_state *state) {
    return lw_fail(LW_ERROR_UNAVAILABLE, "%s cannot be used after a fork; fork before lw_open", state->name);
}
lw_status lw_check_driver(const lw_driver_state *state);

#endif
