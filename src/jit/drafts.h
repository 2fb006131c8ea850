/* Temporary files and folders, named so that those of a killed process can be told from all else. */
#ifndef LW_JIT_DRAFTS_H
#define LW_JIT_DRAFTS_H

#include <limits.h>
#include <stdbool.h>

typedef struct {
    char text[PATH_MAX + 32];
} lw_draft_name;

/* STEM.RANDOM.tmp. Returns false with errno set. */
bool lw_name_draft(const char *stem, lw_draft_name *name);
bool lw_is_draft_name(const char *name);

/* A file, or a private folder with the files in it. */
void lw_remove_draft(int folder, const char *name);
/* The user's drafts whose names have this start, and that nobody has written to for an hour. */
void lw_remove_abandoned_drafts(int folder, const char *start);

#endif
