/* The system's C compiler, started without a shell. */
#ifndef LW_BACKENDS_HOST_COMPILER_H
#define LW_BACKENDS_HOST_COMPILER_H

#include "backends/backend.h"

enum { LW_MAX_COMPILER_WORDS = 64 };

typedef struct {
    const char *words[LW_MAX_COMPILER_WORDS]; /* the program and its options */
    unsigned word_count;
    char text[8192]; /* holds the words that came from the environment */
    bool is_found;
    lw_hash identity; /* of its version, its options and the processor that it targets */
} lw_compiler;

/* LANEWORK_CC or cc, with `options`, which end with NULL and last, and then LANEWORK_CFLAGS. */
lw_status lw_name_compiler(lw_compiler *compiler, const char *const *options);
/* Runs it once, to learn its identity. */
lw_status lw_find_compiler(lw_compiler *compiler);

/* As lw_backend's compile. The binary is a shared library. */
lw_status lw_compile_library(const lw_compiler *compiler, const char *source, lw_bytes *output);

#endif
