/* An entry is named by its key, and holds the binary followed by a hash of it that the key seeds. */
#include "jit/disk_cache.h"

#include "jit/file.h"
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(path, 0700);
        *slash = '/';
    }
}

/* Entries are code, so the folder is used only if nobody else can write to it. They are then reached through the
 * descriptor, where renaming a parent folder cannot swap them. */
static int open_folder(bool creates) {
    const char *cache = secure_getenv("XDG_CACHE_HOME");
    const bool has_cache = cache && *cache == '/';
    const char *base = has_cache ? cache : secure_getenv("HOME");
    char path[PATH_MAX];
    if (!base || *base != '/') return -1;
    if (snprintf(path, sizeof path, "%s%s/lanework/", base, has_cache ? "" : "/.cache") >= PATH_MAX) return -1;
    if (creates) make_folders(path);
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return -1;
    struct stat status;
    if (fstat(folder, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH)))
        return folder;
    close(folder);
    return -1;
}

typedef struct {
    char text[33];
} entry_name;

static entry_name name_of(lw_hash key) {
    entry_name name;
    snprintf(name.text, sizeof name.text, "%016" PRIx64 "%016" PRIx64, key.high, key.low);
    return name;
}

static lw_hash seal_of(lw_hash key, const void *binary, size_t size) { return lw_hash_of(binary, size, key.low); }

bool lw_disk_cache_read(lw_hash key, lw_bytes *binary) {
    const int folder = open_folder(false);
    if (folder < 0) return false;
    lw_bytes entry;
    const bool is_found = lw_read_file(folder, name_of(key).text, &entry);
    close(folder);
    if (!is_found) return false;
    if (entry.size > sizeof(lw_hash)) {
        const size_t size = entry.size - sizeof(lw_hash);
        const lw_hash seal = seal_of(key, entry.data, size);
        if (memcmp((char *)entry.data + size, &seal, sizeof seal) == 0) {
            *binary = (lw_bytes){entry.data, size};
            return true;
        }
    }
    free(entry.data);
    return false;
}

void lw_disk_cache_write(lw_hash key, lw_bytes binary) {
    const int folder = open_folder(true);
    if (folder < 0) return;
    const lw_hash seal = seal_of(key, binary.data, binary.size);
    char *entry = malloc(binary.size + sizeof seal);
    if (entry) {
        memcpy(entry, binary.data, binary.size);
        memcpy(entry + binary.size, &seal, sizeof seal);
        lw_write_file(folder, name_of(key).text, entry, binary.size + sizeof seal);
    }
    free(entry);
    close(folder);
}
