/* The headers and kernels that the build puts into the library: see cmake/embed.cmake. */
#ifndef LW_JIT_EMBEDDED_H
#define LW_JIT_EMBEDDED_H

enum { LW_MAX_EMBEDDED_FILES = 256 };

typedef struct {
    const char *path; /* as an #include spells it */
    const unsigned char *text;
} lw_embedded_file;

/* Ends with a NULL path. */
extern const lw_embedded_file lw_embedded_files[];

#endif
