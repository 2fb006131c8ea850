/* An entry is named by its key, and holds the binary followed by a hash of it that the key seeds. Its time is that of
 * its last use. */
#include "jit/disk_cache.h"

#include "core/numbers.h"
#include "core/tuning.h"
#include "jit/bundle.h"
#include "jit/cache_folder.h"
#include "jit/drafts.h"
#include "jit/file.h"
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char text[LW_ENTRY_NAME_LENGTH + 1];
} entry_name;

static entry_name name_of(lw_hash key) {
    entry_name name;
    snprintf(name.text, sizeof name.text, "%016" PRIx64 "%016" PRIx64, key.high, key.low);
    return name;
}

bool lw_disk_cache_read(lw_hash key, lw_bytes *binary) {
    const int folder = lw_open_cache(false);
    if (folder < 0) return false;
    lw_bytes entry;
    const bool is_found = lw_read_private_file(folder, name_of(key).text, &entry);
    if (is_found) utimensat(folder, name_of(key).text, NULL, AT_SYMLINK_NOFOLLOW);
    close(folder);
    if (!is_found) return false;
    if (entry.size > sizeof(lw_hash)) {
        const size_t size = entry.size - sizeof(lw_hash);
        const lw_hash seal = lw_seal_of(key, (lw_bytes){entry.data, size});
        if (memcmp((char *)entry.data + size, &seal, sizeof seal) == 0) {
            *binary = (lw_bytes){entry.data, size};
            return true;
        }
    }
    free(entry.data);
    return false;
}

/* Measuring the folder is slow, so the key draws lots for it, weighted by the entry's share of the limit. */
static bool must_trim(lw_hash key, size_t size, uint64_t limit) {
    return key.high % limit < LW_CACHE_TRIMS * lw_larger(size, LW_LEAST_CACHED_BYTES);
}

void lw_disk_cache_write(lw_hash key, lw_bytes binary, uint64_t limit) {
    const int folder = binary.size < limit ? lw_open_cache(true) : -1;
    if (folder < 0) return;
    lw_remove_abandoned_drafts(folder, "");
    const lw_hash seal = lw_seal_of(key, binary);
    char *entry = malloc(binary.size + sizeof seal);
    if (entry) {
        memcpy(entry, binary.data, binary.size);
        memcpy(entry + binary.size, &seal, sizeof seal);
        lw_write_file(folder, name_of(key).text, entry, binary.size + sizeof seal);
    }
    free(entry);
    if (must_trim(key, binary.size, limit)) lw_trim_cache(folder, limit, &(lw_cache_use){0});
    close(folder);
}
