#include "backends/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *lw_open_library(const char *stem, int newest, int oldest, const lw_toolkit *toolkit) {
    const char *root = toolkit ? secure_getenv(toolkit->variable) : NULL;
    void *library = NULL;
    for (int major = newest; !library && major >= oldest; major--) {
        char name[NAME_MAX], path[PATH_MAX];
        snprintf(name, sizeof name, "%s.so.%d", stem, major);
        library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
        if (library || !toolkit) continue;
        snprintf(path, sizeof path, "%s/%s/%s", root && *root ? root : toolkit->root, toolkit->folder, name);
        library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    }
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
static void count_forks(void) { pthread_atfork(NULL, NULL, count_fork); }

void lw_watch_forks(lw_driver_state *state) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, count_forks);
    state->forks = forks;
}

bool lw_has_forked(const lw_driver_state *state) { return state->forks != forks; }

lw_status lw_check_driver(const lw_driver_state *state) {
    if (*state->problem) return lw_fail(LW_ERROR_UNAVAILABLE, "%s", state->problem);
    return lw_has_forked(state) ? lw_fail_after_fork(state) : LW_OK;
}
