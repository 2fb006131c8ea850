/* What the host and the kernel of the CPU's radix sort agree on. The engine's memory starts with an lw_cpu_sort_plan,
 * and then has a room for each worker. */
#ifndef LW_ALGORITHMS_SORT_CPU_PROTOCOL_H
#define LW_ALGORITHMS_SORT_CPU_PROTOCOL_H

#include <lanework/decompose.h>

/* Items that lie in one store, and whose codes are known to lie from `least` to `greatest`. */
typedef struct {
    lw_u64 begin, end, least, greatest;
    lw_u32 store;
    lw_bool has_fooled_sample;
} lw_stretch;

/* The arrays in a room. */
enum {
    LW_NUMBERS_ARRAY,
    LW_BINNED_ARRAY,
    LW_HELD_KEYS_ARRAY,
    LW_HELD_VALUES_ARRAY,
    LW_BIN_TALLIES_ARRAY,
    LW_CROWDS_ARRAY,
    LW_TALLIES_ARRAY,
    LW_PLACES_ARRAY,
    LW_TURNS_ARRAY,
    LW_TEAM_STARTS_ARRAY,
    LW_OWN_STARTS_ARRAY,
    LW_STRETCHES_ARRAY,
    LW_ROOM_ARRAYS
};

enum {
    LW_MOST_INDEX_BITS = 16, /* of the items of a leaf */
    LW_NETWORK_MARGIN = 256  /* bytes that the network may touch at each end of an array */
};

typedef struct {
    lw_u64 workers, first_room, room_bytes, arrays[LW_ROOM_ARRAYS];
    lw_u64 leaf_items;   /* the most that a room sorts without a split */
    lw_u64 most_buckets; /* of a split, with the two outer ones */
    lw_bool streams;

    /* These start as zero. */
    _Alignas(64) lw_u64 arrivals;
    _Alignas(64) lw_u64 tickets;
    _Alignas(64) lw_u64 long_count;
    lw_bool has_bad_offsets;
    lw_range long_segments[];
} lw_cpu_sort_plan;

#endif
