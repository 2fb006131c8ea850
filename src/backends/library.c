#include "backends/library.h"

#include "core/lock.h"
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *lw_open_library(const char *stem, int newest, int oldest, const lw_toolkit *toolkit) {
    const char *root = toolkit ? secure_getenv(toolkit->variable) : NULL;
    void *library = NULL;
    lw_hold_off_forks();
    for (int major = newest; !library && major >= oldest; major--) {
        char name[NAME_MAX], path[PATH_MAX];
        snprintf(name, sizeof name, "%s.so.%d", stem, major);
        library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
        if (library || !toolkit) continue;
        snprintf(path, sizeof path, "%s/%s/%s", root && *root ? root : toolkit->root, toolkit->folder, name);
        library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    }
    lw_allow_forks();
    return library;
}

const char *lw_load_functions(void *library, const char *const *names, void *functions) {
    for (size_t k = 0; names[k]; k++) {
        void *address = dlsym(library, names[k]);
        if (!address) return names[k];
        memcpy((char *)functions + k * sizeof address, &address, sizeof address);
    }
    return NULL;
}

static unsigned forks;

static void count_fork(void) { forks++; }
__attribute__((constructor)) static void count_forks(void) { pthread_atfork(NULL, NULL, count_fork); }

/* glibc runs a `once` again in a child that was forked in its middle, where the driver is half started. */
lw_status lw_start_driver(lw_driver_state *state, void (*start)(void)) {
    lw_lock();
    if (!state->has_begun) state->forks = forks;
    state->has_begun = true;
    lw_unlock();
    if (!lw_has_forked(state)) pthread_once(&state->once, start);
    return lw_check_driver(state);
}

bool lw_has_forked(const lw_driver_state *state) { return state->forks != forks; }

lw_status lw_check_driver(const lw_driver_state *state) {
    if (*state->problem) return lw_fail(LW_ERROR_UNAVAILABLE, "%s", state->problem);
    return lw_has_forked(state) ? lw_fail_after_fork(state) : LW_OK;
}
