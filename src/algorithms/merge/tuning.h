/* The tuning numbers of merges and merge sorts. */
#ifndef LW_ALGORITHMS_MERGE_TUNING_H
#define LW_ALGORITHMS_MERGE_TUNING_H

enum {
    LW_MERGING_THREADS = 256,
    LW_MERGED_BYTES = 132,          /* of a thread's items, */
    LW_MOST_MERGED_ITEMS = 33,      /* whose count is odd, to avoid bank conflicts */
    LW_MAX_BLOCK_MERGED_SIZE = 128, /* of an item; larger ones are merged by single threads */
    LW_MAX_FOUR_WAY_KEY_SIZE = 32,
    LW_CPU_MERGED_TILE_BYTES = 128 << 10,
    LW_CPU_LEAST_MERGED_TILE = 1024, /* items, where a tile is made smaller to occupy more threads */
    LW_SERIAL_MERGED_TILE_BYTES = 2048,
    LW_COMPARING_WORK = 32,
    LW_SPLITTING_STEPS = 128 /* a split costs as much as merging this many items */
};

#endif
