#include "jit/drafts.h"

#include "core/text.h"
#include "jit/file.h"
#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { DIGITS = 16, ABANDONED_SECONDS = 3600 };
#define ENDING ".tmp"

bool lw_name_draft(const char *stem, lw_draft_name *name) {
    uint64_t unique;
    if (getentropy(&unique, sizeof unique) != 0) return false;
    snprintf(name->text, sizeof name->text, "%s.%0*" PRIx64 ENDING, stem, DIGITS, unique);
    return true;
}

bool lw_is_draft_name(const char *name) {
    const size_t length = strlen(name), added = 1 + DIGITS + strlen(ENDING);
    if (length <= added) return false;
    const char *dot = name + length - added;
    return *dot == '.' && strspn(dot + 1, "0123456789abcdef") == DIGITS && strcmp(dot + 1 + DIGITS, ENDING) == 0;
}

static DIR *open_listing(int folder, const char *name) {
    const int opened = openat(folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *listing = opened < 0 ? NULL : fdopendir(opened);
    if (opened >= 0 && !listing) close(opened);
    return listing;
}

void lw_remove_draft(int folder, const char *name) {
    DIR *listing = unlinkat(folder, name, 0) == 0 ? NULL : open_listing(folder, name);
    if (!listing) return;
    if (lw_is_private(dirfd(listing))) {
        for (const struct dirent *file; (file = readdir(listing));) unlinkat(dirfd(listing), file->d_name, 0);
        unlinkat(folder, name, AT_REMOVEDIR);
    }
    closedir(listing);
}

static bool is_abandoned(int folder, const char *name) {
    struct stat status;
    return fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && status.st_uid == geteuid() &&
           status.st_mtime < time(NULL) - ABANDONED_SECONDS;
}

void lw_remove_abandoned_drafts(int folder, const char *start) {
    DIR *listing = open_listing(folder, ".");
    if (!listing) return;
    for (const struct dirent *file; (file = readdir(listing));)
        if (lw_starts_with(file->d_name, start) && lw_is_draft_name(file->d_name) && is_abandoned(folder, file->d_name))
            lw_remove_draft(folder, file->d_name);
    closedir(listing);
}
