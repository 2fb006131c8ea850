/* Kernels that `lanework precompile` has built. A bundle is LW_BUNDLE_HEADER, the calls that it was built for as in a
 * record, a zero byte, the number of entries in 8 bytes, the entries, and their binaries. */
#ifndef LW_JIT_BUNDLE_H
#define LW_JIT_BUNDLE_H

#include "backends/backend.h"

#define LW_BUNDLE_HEADER "lanework bundle 1\n"

typedef struct {
    lw_hash key, seal;
    uint64_t offset, size; /* from the end of the entries */
} lw_bundle_entry;

/* The library's own, which the build makes. It may be empty. */
extern const lw_bytes lw_built_in_bundle;

lw_hash lw_bundle_key(lw_hash source, const char *target);
static inline lw_hash lw_seal_of(lw_hash key, lw_bytes binary) { return lw_hash_of(binary.data, binary.size, key.low); }

/* Reads the file that LANEWORK_BUNDLE names, if any. */
lw_status lw_read_bundle(lw_bytes *bundle);

/* Copies the kernel for the device's best target that the bundle has. Without one, `binary` is left as it is. */
lw_status lw_search_bundle(lw_bytes bundle, const lw_device *device, lw_hash source, lw_bytes *binary);

#endif
