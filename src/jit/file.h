/* Whole files, named from an open folder or AT_FDCWD. On failure errno says why. */
#ifndef LW_JIT_FILE_H
#define LW_JIT_FILE_H

#include "backends/backend.h"

enum { LW_MAX_FILE_SIZE = 1 << 28 };

/* Whether the open file or folder is the user's, and nobody else can write to it. If not, errno is EPERM. */
bool lw_is_private(int file);

/* The contents are followed by a zero byte. */
bool lw_read_open_file(int file, lw_bytes *contents);
/* Links are not followed. */
bool lw_read_file(int folder, const char *name, lw_bytes *contents);
/* The same, if the file is private. */
bool lw_read_private_file(int folder, const char *name, lw_bytes *contents);
/* For a path that the user gave, which may be a link. */
bool lw_read_named_file(const char *path, lw_bytes *contents);

/* For the user alone. Readers see the old file or the whole new one. */
bool lw_write_file(int folder, const char *name, const void *data, size_t size);

bool lw_write_all(int file, const void *data, size_t size);

#endif
