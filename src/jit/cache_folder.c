#include "jit/cache_folder.h"

#include "core/tuning.h"
#include "jit/drafts.h"
#include "jit/file.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool lw_cache_path(char path[PATH_MAX]) {
    const char *cache = secure_getenv("XDG_CACHE_HOME");
    const bool has_cache = cache && *cache == '/';
    const char *base = has_cache ? cache : secure_getenv("HOME");
    return base && *base == '/' &&
           snprintf(path, PATH_MAX, "%s%s/lanework/", base, has_cache ? "" : "/.cache") < PATH_MAX;
}

static void make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(path, 0700);
        *slash = '/';
    }
}

/* Somebody else's link could lead to a folder of the user's whose files they chose, such as one of downloads. */
static int open_own(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0) return -1;
    errno = EPERM;
    if (status.st_uid != geteuid() && status.st_uid != 0) return -1;
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC | (S_ISLNK(status.st_mode) ? 0 : O_NOFOLLOW));
}

/* Entries are code, so the folder is used only if nobody else can write to it. They are then reached through the
 * descriptor, where renaming a parent folder cannot swap them. */
int lw_open_cache(bool creates) {
    char path[PATH_MAX];
    errno = ENOENT;
    if (!lw_cache_path(path)) return -1;
    if (creates) make_folders(path);
    /* A last slash would follow any link. */
    *strrchr(path, '/') = 0;
    const int folder = open_own(path);
    if (folder < 0 || lw_is_private(folder)) return folder;
    close(folder);
    return -1;
}

lw_status lw_cache_limit(uint64_t *bytes) {
    enum { MOST_DIGITS = 9 };
    const char *text = secure_getenv("LANEWORK_CACHE_MIB");
    const size_t digits = text ? strspn(text, "0123456789") : 0;
    if (text && (text[digits] || digits > MOST_DIGITS))
        return lw_refuse("LANEWORK_CACHE_MIB must be a whole number of up to %d digits, not '%.32s'", MOST_DIGITS,
                         text);
    *bytes = (digits ? strtoull(text, NULL, 10) : LW_CACHE_MIB) << 20;
    return LW_OK;
}

/* An entry, or the draft of one that a killed process left. Other files are the user's. */
static int is_ours(const struct dirent *file) {
    if (strspn(file->d_name, "0123456789abcdef") != LW_ENTRY_NAME_LENGTH) return false;
    return !file->d_name[LW_ENTRY_NAME_LENGTH] || lw_is_draft_name(file->d_name);
}

typedef struct {
    const char *name;
    struct timespec used;
    uint64_t size;
} entry;

static int by_last_use(const void *first, const void *second) {
    const struct timespec a = ((const entry *)first)->used, b = ((const entry *)second)->used;
    return a.tv_sec != b.tv_sec ? (a.tv_sec > b.tv_sec) - (a.tv_sec < b.tv_sec)
                                : (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

/* Other processes may be deleting too. */
static bool trim(int folder, uint64_t limit, struct dirent *const *files, size_t count, lw_cache_use *left) {
    entry *entries = malloc((count + 1) * sizeof *entries);
    if (!entries) return false;
    for (size_t k = 0; k < count; k++) {
        struct stat status;
        if (fstatat(folder, files[k]->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(status.st_mode)) continue;
        entries[left->files++] = (entry){files[k]->d_name, status.st_mtim, (uint64_t)status.st_size};
        left->bytes += (uint64_t)status.st_size;
    }
    qsort(entries, left->files, sizeof *entries, by_last_use);
    bool can_delete = true;
    for (const entry *oldest = entries; can_delete && left->files && (left->bytes > limit || !limit); oldest++) {
        can_delete = unlinkat(folder, oldest->name, 0) == 0 || errno == ENOENT;
        left->files--, left->bytes -= oldest->size;
    }
    free(entries);
    return can_delete;
}

bool lw_trim_cache(int folder, uint64_t limit, lw_cache_use *left) {
    struct dirent **files;
    const int count = scandirat(folder, ".", &files, is_ours, NULL);
    *left = (lw_cache_use){0, 0};
    if (count < 0) return false;
    const bool is_done = trim(folder, limit, files, (size_t)count, left);
    for (int k = 0; k < count; k++) free(files[k]);
    free(files);
    return is_done;
}
