/* The tuning numbers of merges and merge sorts. */
#ifndef LW_ALGORITHMS_MERGE_TUNING_H
#define LW_ALGORITHMS_MERGE_TUNING_H

enum {
    LW_MERGING_THREADS = 256,
    LW_FEWEST_MERGING_THREADS = 64,
    LW_MERGED_BYTES = 128,               /* of a thread's items, whose count is then made odd against bank conflicts: */
    LW_MERGED_ITEMS = 17,                /* up to this many in a merge, */
    LW_SORTED_ITEMS = 33,                /* and this many in a sort */
    LW_SMALL_MERGE_SORT_ITEMS = 4 << 10, /* for each multiprocessor; fewer narrow items are sorted quickly: */
    LW_QUICKLY_SORTED_ITEMS = 9,
    LW_QUICKLY_SORTING_THREADS = 512,
    LW_MULTIPROCESSOR_REGISTERS = 64 << 10,
    LW_HELD_MERGED_ITEMS = 3,       /* that a thread has in registers besides its own, */
    LW_MERGING_REGISTERS = 22,      /* and the registers for all else */
    LW_FLAT_MERGING_REGISTERS = 12, /* or this, in a merge of plain memory */
    LW_MAX_BLOCK_MERGED_SIZE = 128, /* of an item; larger ones are merged by single threads */
    LW_MAX_FOUR_WAY_KEY_SIZE = 64,
    LW_BLOCK_SPLIT_PORTIONS = 12, /* for each multiprocessor; fewer are split by a block each */
    LW_MAX_BLENDED_SIZE = 32,     /* of an item that a single thread picks without a branch */
    LW_CPU_MERGED_TILE_BYTES = 128 << 10,
    LW_CPU_LEAST_MERGED_TILE = 1024, /* items, where a tile is made smaller to occupy more threads */
    LW_UNEVEN_MERGED_TILES = 4,      /* for each thread, if their count is no power of two */
    LW_SERIAL_MERGED_TILE_BYTES = 2048,
    LW_COMPARING_WORK = 32,
    LW_SPLITTING_STEPS = 128 /* a split costs as much as merging this many items */
};

#endif
