/* Vendors' libraries, loaded at run time so that one binary runs with or without them. */
#ifndef LW_BACKENDS_LIBRARY_H
#define LW_BACKENDS_LIBRARY_H

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

/* For lists of X(member, symbol, parameters), where every function returns an int. */
#define LW_FUNCTION_MEMBER(member, symbol, parameters) int(*member) parameters; // NOLINT(bugprone-macro-parentheses)
#define LW_FUNCTION_NAME(member, symbol, parameters) #symbol,

/* Fills a struct of function pointers from a NULL-terminated list. Returns the first missing name, or NULL. */
static inline const char *lw_load_functions(void *library, const char *const *names, void *functions) {
    for (size_t k = 0; names[k]; k++) {
        void *address = dlsym(library, names[k]);
        if (!address) return names[k];
        memcpy((char *)functions + k * sizeof address, &address, sizeof address);
    }
    return NULL;
}

#endif
