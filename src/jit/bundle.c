#include "jit/bundle.h"

#include "core/text.h"
#include "jit/file.h"
#include <stdlib.h>

lw_hash lw_bundle_key(lw_hash source, const char *target) {
    const lw_hash parts[] = {source, lw_hash_of(target, strlen(target), 0)};
    return lw_hash_of(parts, sizeof parts, 0);
}

typedef struct {
    const char *entries, *binaries;
    uint64_t count, binaries_size;
} contents;

static lw_status damaged(void) { return lw_fail(LW_ERROR_DEVICE, "the bundle is damaged; copy or build it again"); }

static lw_status open_contents(lw_bytes bundle, contents *found) {
    const char *calls_end = memchr(bundle.data, 0, bundle.size), *end = (const char *)bundle.data + bundle.size;
    if (!calls_end || (size_t)(end - calls_end) < 1 + sizeof found->count) return damaged();
    memcpy(&found->count, calls_end + 1, sizeof found->count);
    found->entries = calls_end + 1 + sizeof found->count;
    if (found->count > (size_t)(end - found->entries) / sizeof(lw_bundle_entry)) return damaged();
    found->binaries = found->entries + found->count * sizeof(lw_bundle_entry);
    found->binaries_size = (size_t)(end - found->binaries);
    return LW_OK;
}

static lw_status read_bundle(const char *path, lw_bytes *bundle) {
    if (!lw_read_named_file(path, bundle)) return lw_fail_by_errno(LW_ERROR_UNAVAILABLE, "%s", path);
    if (!lw_starts_with(bundle->data, LW_BUNDLE_HEADER))
        return lw_refuse("%s is no bundle; lanework precompile makes one from a record", path);
    return open_contents(*bundle, &(contents){0});
}

lw_status lw_read_bundle(lw_bytes *bundle) {
    const char *path = lw_named_bundle();
    return path ? lw_within("LANEWORK_BUNDLE", read_bundle(path, bundle)) : LW_OK;
}

static lw_status copy_binary(const contents *all, lw_bundle_entry entry, lw_bytes *binary) {
    if (entry.offset > all->binaries_size || entry.size > all->binaries_size - entry.offset) return damaged();
    const lw_bytes stored = {(void *)(all->binaries + entry.offset), entry.size};
    const lw_hash seal = lw_seal_of(entry.key, stored);
    if (memcmp(&seal, &entry.seal, sizeof seal) != 0) return damaged();
    *binary = (lw_bytes){malloc(stored.size + 1), stored.size};
    if (!binary->data) return lw_out_of_memory();
    memcpy(binary->data, stored.data, stored.size);
    return LW_OK;
}

lw_status lw_search_bundle(lw_bytes bundle, const lw_device *device, lw_hash source, lw_bytes *binary) {
    contents all;
    if (!bundle.size) return LW_OK;
    LW_TRY(open_contents(bundle, &all));
    for (const char *const *target = device->targets; *target; target++) {
        const lw_hash key = lw_bundle_key(source, *target);
        for (uint64_t k = 0; k < all.count; k++) {
            lw_bundle_entry entry;
            memcpy(&entry, all.entries + k * sizeof entry, sizeof entry);
            if (memcmp(&entry.key, &key, sizeof key) == 0) return copy_binary(&all, entry, binary);
        }
    }
    return LW_OK;
}
