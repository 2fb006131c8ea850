/* Every tuning number. The GPU's were measured on an H100 and the CPU's on 16 Xeon cores. */
#ifndef LW_CORE_TUNING_H
#define LW_CORE_TUNING_H

enum {
    /* Element-wise kernels on a GPU. A run is a thread's consecutive items. */
    LW_BLOCK_THREADS = 256,
    LW_COPYING_THREADS = 128,    /* where every item is stored, in runs */
    LW_SPARSE_THREADS = 512,     /* where runs are single items, stored if they are hits */
    LW_MAX_RUN_BYTES = 128,      /* of the widest array, when runs grow to reach pieces of 16 bytes */
    LW_MAX_PIECEWISE_SIZE = 256, /* larger items are moved as the compiler sees fit */
    LW_MAX_TILE_BYTES = 16384,   /* of shared memory for a transposition */
    LW_BYTES_IN_FLIGHT = 32,     /* that a thread loads before it computes */
    LW_MAX_RUNS = 4,
    LW_SPARSE_LANE_SHARE = 2,    /* where no more of a warp has a stencil's hits, numbers are stored one by one, */
    LW_LEAST_LONE_HIT_SIZE = 12, /* and items of this size always are */
    /* In place, items of these sizes gain more from a store soon after the load than from a second run. */
    LW_MIN_PROMPT_SIZE = 2,
    LW_MAX_PROMPT_SIZE = 8,
    LW_GPU_LINE_BYTES = 128,
    LW_SMALL_CALL_ITEMS = 1024, /* for each multiprocessor */

    /* Sweeps on a GPU. A pack is the fewest items that are whole pieces of 16 bytes; a thread takes groups of packs. */
    LW_SWEEP_THREADS = 256,
    LW_RESIDENT_TILES = 4,      /* that share a multiprocessor's shared memory and registers */
    LW_LEAN_RESIDENT_TILES = 5, /* for items of 4, 8 or 16 bytes */
    LW_RESIDENT_RUN_TILES = 3,  /* for the lengths of runs */
    LW_MAX_LEAN_STATE = 16,     /* bytes; past this, registers are not limited */
    LW_LEAST_TILE_BYTES = 16 << 10,
    LW_RESERVED_SHARED_BYTES = 1024, /* by the driver, for each block */
    LW_FEWEST_PACKS = 5,             /* for each thread, or else a block has fewer threads */
    LW_LONE_TILE_PACKS = 9,          /* for each thread, up to which a call is one tile */
    LW_FAMILY_TILE_PACKS = 9,        /* likewise, one family of tiles */
    LW_MAX_PACK_BYTES = 64,
    LW_MAX_GROUP_BYTES = 80,
    LW_SWEEP_BYTES_IN_FLIGHT = 64, /* for each thread, where a view is read through registers */
    LW_DIRECT_THREAD_BYTES = 512,  /* at the most, in a tile whose total is folded in registers; */
    LW_DIRECT_TILES = 2,           /* a multiprocessor gets this many such tiles, */
    LW_DIRECT_SPREAD_PACKS = 4,    /* once their threads have more than this each */
    LW_MAX_DIRECT_STATE = 32,      /* bytes */
    LW_SNAP_ITEMS = 32,            /* how far a tile's start may move, to a segment's or to an aligned item */
    LW_SHORT_SEGMENT_ITEMS = 32,   /* the longest that one thread reduces */
    LW_SHORT_SEGMENT_MEAN = 10,    /* of a tile whose threads try that */
    LW_SEGMENT_BLOCKS = 8,         /* for each multiprocessor; so few segments get a block each, */
    LW_SEGMENT_RUN_LOADS = 32,     /* if each thread of one could load all the items in so many pieces, */
    LW_INTERLEAVED_LOADS = 128,    /* or so many where they may change places */
    LW_SEARCH_TILE_SHARE = 10,     /* a sweep that may stop early has smaller tiles, */
    LW_SEARCHING_BLOCKS = 4,       /* and this many blocks for each multiprocessor */
    LW_FEW_RESULTS = 8,            /* for each lane; so few are stored one by one */
    LW_POLL_NANOSECONDS = 100,     /* between looks at an earlier tile */
    LW_LEAST_BOARD_BYTES = 64 << 10,

    /* Sweeps with a thread for each tile. */
    LW_CPU_TILE_BYTES = 64 << 10, /* of the widest array */
    LW_CPU_SWEEP_BATCH_BYTES = 2048,
    LW_CPU_FEWEST_VECTOR_ITEMS = 4, /* of a segment */
    LW_SERIAL_TILE_BYTES = 1024,    /* the same on other devices */
    LW_SERIAL_THREADS = 32,
    LW_SERIAL_RADIX_BITS = 3,

    /* Searches of sorted keys. */
    LW_GPU_NEEDLE_BYTES = 32, /* that a thread searches for side by side, */
    LW_GPU_NEEDLES = 8,       /* in up to this many needles */
    LW_CPU_NEEDLES = 32,
    LW_UNBATCHED_NEEDLES = 16384,   /* for each multiprocessor; fewer get a thread each, */
    LW_KEYS_PER_BATCHED_NEEDLE = 8, /* and so do needles among more keys than this */
    LW_SAMPLED_KEY_BYTES = 1 << 20, /* fewer are searched without samples, */
    LW_SAMPLED_NEEDLES = 1 << 15,   /* and so are keys for fewer needles */
    LW_NEEDLES_PER_SAMPLE = 4,      /* at the least */
    LW_FEWEST_NODE_KEYS = 4,
    LW_CACHED_SAMPLE_BYTES = 32 << 10, /* a level that stays in a GPU's first cache */
    LW_NEAR_NEEDLE_SHARE = 64,         /* needles within this part of the keys share their nodes */
    LW_TESTING_THREADS = 1024,         /* for each multiprocessor, in a test of the order */
    LW_TESTED_BYTES = 64,              /* by each at a time, */
    LW_TESTED_PAIRS = 8,               /* in up to this many pairs */
    LW_TESTED_BATCHES = 8,             /* between its looks at whether another has found the answer */

    /* Sorts. */
    LW_MAX_SORTED_ITEM_BYTES = 80,  /* of a key and its value; past this, values are fetched by their sorted indices */
    LW_MAX_EAGER_KEY_BYTES = 16,    /* of a struct or zip whose fields are all compared, with no branch */
    LW_LEAST_COMPARED_ITEMS = 2048, /* more keys of several words are compared too, */
    LW_MOST_COMPARED_ITEMS = 1 << 17, /* up to this many */
    LW_MAX_RADIX_KEY_BYTES = 32,      /* wider keys are compared */

    /* Sorts that count each item's place. */
    LW_MOST_PLACED_ITEMS = 1 << 14, /* between offsets, on a GPU */
    LW_FEW_PLACED_ITEMS = 512,      /* and elsewhere */
    LW_PLACING_LANES = 8,           /* for each of those */
    LW_LONGEST_PLACED_ROW = 6,
    LW_PLACING_BLOCKS = 32, /* for each multiprocessor, at the most */

    /* The radix sort on a GPU. A tile, or a leaf, is what one block holds. */
    LW_RADIX_THREADS = 512,
    LW_RADIX_ITEMS = 16,           /* for each thread */
    LW_FEWEST_RADIX_THREADS = 256, /* before they get fewer items */
    LW_MOST_TILE_ITEMS = 1 << 15,
    LW_RESIDENT_SORTERS = 2,
    LW_NOTED_SORTERS = 4,                  /* at the most, of smaller blocks whose registers are limited by a note */
    LW_LEAST_SORT_SHARED_BYTES = 64 << 10, /* that a block takes if it can, whatever that leaves for others */
    LW_TINY_SORT_ITEMS = 1024, /* an array up to this, or up to half a tile, has fewer items for each thread */
    LW_TINY_SORT_THREADS = 256,
    LW_SMALL_SORT_THREADS = 512,
    LW_FEWEST_SORTING_BLOCKS = 3, /* that a large input gets on any device */
    LW_LEAST_BUNDLE_ITEMS = 2048, /* for a block */
    LW_DIGIT_BITS = 8,
    LW_FEWEST_DIGIT_BITS = 4,            /* where more would make the tables larger than a tenth of the items, */
    LW_SORT_TABLE_BYTES = 4000 << 10,    /* plus this */
    LW_FEWEST_ROOT_DIGITS = 128,         /* for a large array, */
    LW_FEWEST_DIGITS = 32,               /* and for a bucket of the second level */
    LW_BUCKET_TILES = 16,                /* that a bucket is meant to have at the least */
    LW_CHILD_PERCENT = 48,               /* of a leaf, that a bucket's children are meant to be */
    LW_FULLEST_LEAF_PERCENT = 90,        /* on average, before a further level is planned */
    LW_UNEVEN_SAMPLE_HALVES = 5,         /* of its share, that a digit has in a sample that is not taken as even */
    LW_UNSUMMED_TILES = 256,             /* a bucket with more has its rows summed, */
    LW_PART_TILES = 64,                  /* this many at a time */
    LW_NEAR_RUNS = 512,                  /* of a gathered tile, that are noted in shared memory */
    LW_PLENTY_ERRANDS = 5,               /* left for each block, for it to take some ahead of time */
    LW_DEALING_WARPS = 4,                /* of a block */
    LW_PREFETCHED_TILE_BYTES = 32 << 10, /* larger ones would push each other out of the cache */
    LW_COUNTED_SHARE = 100,              /* one block may count the codes of this part of the items, */
    LW_COUNTED_TILES = 2,                /* plus these */
    LW_CROWDED_DIGIT_SHARE = 4,          /* a warp with this part of its lanes on one digit adds them in one atomic */
    LW_UNBINNED_HALF_RUNS = 4,           /* the longest segments that are sorted without bins */
    LW_UNREFINED_HALF_RUNS = 4,          /* the largest bin of codes that is not split */
    LW_MOST_HALF_RUNS = 12,              /* the largest bin of other tags; past this a leaf is sorted by digits, */
    LW_MOST_ROUNDS_PER_ITEM = 3,         /* and so is one that takes more rounds for each item of a thread, */
    LW_TRIAL_ROUND = 4,                  /* or in this one still moves as many runs as a bin for those has, */
    LW_LONGEST_TIE = 12,                 /* or has this many items with one spot and different codes, */
    LW_FALLING_TIE_SHARE = 16,           /* or has such items out of order in this part of its places, */
    LW_UNGUESSED_BITS = 32,              /* by its top ones first if more bits than this vary */

    /* A whole array is sorted from its lowest digit instead, */
    LW_SCATTERED_BITS = 16,          /* if its codes have no more than this, */
    LW_SCATTERED_TILES = 4,          /* or it has no more than this for each multiprocessor, */
    LW_SCATTERED_WIDE_TILES = 2,     /* or than this with codes of over 32 bits. */
    LW_SKEWED_SCATTER_TILES = 16,    /* Up to this, with shorter codes, if its sample calls for splitters. */
    LW_SMALL_SCATTER_SHARE = 2560,   /* With up to this many items for each, */
    LW_SMALL_SCATTER_ITEMS = 4,      /* a thread has these. */
    LW_LARGE_SCATTER_TILES = 8,      /* With values and more tiles than this for each, */
    LW_LARGE_SCATTER_THREADS = 1024, /* it has one block of these, whose longer runs share fewer sectors. */
    LW_CLEARING_BLOCKS = 16,
    LW_COUNTING_LEAD = 2, /* in tiles, of the prefetches in a strip */

    /* Histograms. */
    LW_COUNTING_THREADS = 1024,           /* on each multiprocessor */
    LW_COUNTING_BYTES_IN_FLIGHT = 64,     /* for each thread, */
    LW_COUNTING_LOADS = 8,                /* in up to this many loads */
    LW_COUNTING_BLOCK_ITEMS = 1 << 14,    /* at the least */
    LW_CACHING_BLOCK_ITEMS = 1 << 20,     /* at the most, so that a cache of bins follows the data */
    LW_FEWEST_COUNTING_BLOCKS = 4,        /* that a large input gets on any device */
    LW_ITEMS_PER_TALLY = 4,               /* of a part, at the least, where it has copies or a cache */
    LW_SUMMED_TABLES = 24,                /* that a thread loads from at once */
    LW_MAX_TALLY_COPIES = 32,             /* in shared memory, one for each bank */
    LW_CPU_TALLY_COPIES = 4,              /* so that equal neighbours do not wait for each other, */
    LW_CPU_COPIED_TALLY_BYTES = 32 << 10, /* if they fit in this */
    LW_CPU_TALLY_GAP_BYTES = 4096,        /* between threads' tables, which prefetchers do not cross */
    LW_CPU_COUNTING_BATCH = 128,

    /* Copies between pageable memory and a GPU. */
    LW_BOUNCED_BYTES = 512 << 10,         /* and more go through pinned buffers */
    LW_BOUNCE_BYTES = 8 << 20,            /* of each such buffer */
    LW_MAILBOX_BYTES = 2 << 20,           /* for all smaller arrays of a call */
    LW_PARALLEL_LETTER_BYTES = 256 << 10, /* and more are put there by all cores */
    LW_DIRECT_RESULT_BYTES = 256,         /* that any kernel writes straight to the host */

    /* Element-wise kernels on a CPU. Work is counted in bytes that could be copied meanwhile. */
    LW_CPU_LINE_BYTES = 64,
    LW_CPU_BATCH_BYTES = 512, /* of the widest array */
    LW_CPU_PREFETCH_BYTES = 4096,
    LW_CPU_PREFETCH_ITEMS = 256,         /* ahead, through indices; this and the next were measured on 2 EPYC cores */
    LW_CPU_CACHED_BYTES = 16 << 20,      /* a smaller array is not prefetched through indices */
    LW_CPU_LEAST_CACHE_BYTES = 32 << 20, /* A call that touches more than the last cache, taken to be between these, */
    LW_CPU_MOST_CACHE_BYTES = 128 << 20, /* writes past it. */
    LW_CPU_PARALLEL_WORK = 512 << 10,    /* less stays on one thread */
    LW_INDEXING_WORK = 32,
    LW_UNVECTORISED_WORK = 32,
    LW_CALL_WORK = 32,
    LW_LOOP_WORK = 2048
};

enum {
    /* Radix sorts on a CPU. Splits cut an array into buckets, until each is a leaf that a thread sorts in its cache. */
    LW_CPU_SORT_SAMPLES = 256,
    LW_CPU_ITEMS_PER_SAMPLE = 1024, /* of a second sample, for skewed keys, */
    LW_CPU_MOST_SAMPLES = 8192,     /* up to this many, */
    LW_CPU_MOST_STEPS = 4096,       /* which are counted in this many steps */
    LW_CPU_SORT_BATCH_BYTES = 2048,
    LW_CPU_BUCKET_ITEMS = 1 << 12, /* that a split aims at, */
    LW_CPU_USUAL_BUCKETS = 2048,   /* in up to this many buckets, */
    LW_CPU_MOST_BUCKETS = 8192,    /* or this many if they would not be leaves */
    LW_CPU_LEAST_BUCKETS = 32,
    LW_CPU_THREAD_BUCKETS = 16, /* at the least */
    LW_CPU_RUN_BYTES = 128,     /* of the narrower of keys and values, that go to their bucket together */
    LW_CPU_SLOTS_AHEAD = 12,    /* that are prefetched in the runs */
    LW_CPU_STREAMED_LEAVES = 2, /* a thread's part of a split is written past the cache if it has more */
    LW_CPU_LEAF_BYTES = 1 << 20,
    LW_CPU_LEAST_LEAF_ITEMS = 1 << 12, /* if scratch is too short for this, fewer threads work */
    LW_CPU_BIN_ITEMS = 3,              /* a leaf's bins have one to two times as many, on average, */
    LW_CPU_NETWORK_PHASES = 12,        /* and those with more than this are counted again */
    LW_CPU_COUNTED_TOGETHER = 32,
    LW_CPU_QUICK_BITONIC_NUMBERS = 512, /* so few get a bitonic network, and no bins; */
    LW_CPU_SLOW_BITONIC_VECTORS = 16,   /* or this many vectors of them, where those compare slowly */
    LW_CPU_RANKED_ITEMS = 32,           /* so few are placed by comparing each with each */
    LW_CPU_WORKER_ITEMS = 1 << 12,      /* at the least */
    LW_CPU_LONE_ITEMS = 1 << 14,        /* that one thread always sorts alone, */
    LW_CPU_LONE_PARTS = 8,              /* and likewise this part of a thread's share */
    LW_CPU_TICKETS = 32,                /* for each thread, by which buckets or segments are dealt, */
    LW_CPU_TICKET_ITEMS = 1 << 12       /* if each has this many */
};

enum {
    /* Merges and merge sorts. */
    LW_MERGING_THREADS = 256,
    LW_FEWEST_MERGING_THREADS = 64,
    LW_MERGED_BYTES = 128,               /* of a thread's items, whose count is then made odd against bank conflicts: */
    LW_MERGED_ITEMS = 17,                /* up to this many in a merge, */
    LW_SORTED_ITEMS = 33,                /* and this many in a sort */
    LW_SMALL_MERGE_SORT_ITEMS = 4 << 10, /* for each multiprocessor; fewer narrow items are sorted quickly: */
    LW_QUICKLY_SORTED_ITEMS = 9,
    LW_QUICKLY_SORTING_THREADS = 512,
    LW_TINY_MERGE_SORT_ITEMS = 1500, /* in all, */
    LW_TINY_SORTED_BYTES = 16,       /* each of up to this; those threads then have fewer still: */
    LW_TINY_SORTED_ITEMS = 3,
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

enum {
    /* Top-k on a GPU. A quota is k and some slack, which saves finding the kth exactly. */
    LW_TOP_THREADS = 256,
    LW_TOP_MOST_THREADS = 512,
    LW_TOP_FEWER_THREADS = 128,     /* for a k that is counted, */
    LW_TOP_MANY_KEYS = 1 << 15,     /* among this many keys for each multiprocessor */
    LW_TOP_RESIDENT_THREADS = 1024, /* that share a multiprocessor's registers */
    LW_TOP_BUSY_THREADS = 768,      /* on each; rows are cut into parts until there are as many */
    LW_TOP_TILE_BYTES = 64,         /* for each thread, */
    LW_TOP_TILE_ITEMS = 16,         /* in up to this many items */
    LW_TOP_SLACK_SHARE = 8,
    LW_TOP_LEAST_SLACK = 16,
    LW_TOP_POOLED_KS = 3,
    LW_TOP_POOLED_ITEMS = 4, /* for each thread, at the least */
    LW_TOP_THREAD_BIN_BITS = 2,
    LW_TOP_COUNTED_K = 96,      /* more are dealt into buckets, */
    LW_TOP_SORTED_ITEMS = 9,    /* up to this many for each thread, */
    LW_TOP_FULLEST_BUCKET = 48, /* and sorted if a bucket gets more than this */
    LW_TOP_UNSPLIT_TILES = 6,   /* of a row, which take no longer than a launch */
    LW_TOP_PART_QUOTAS = 4,     /* in the length of a part, at the least */
    LW_TOP_LANE_ITEMS = 8,      /* of a short row */
    LW_TOP_LANE_K = 64,
    LW_TOP_DIGIT_BITS = 11,
    LW_TOP_DIGIT_TILES = 2,  /* of a part, at the least */
    LW_TOP_SORTED_SHARE = 3, /* of a row; for a larger k that no pool holds, the row is sorted */

    /* Top-k with a thread for each part. */
    LW_TOP_SERIAL_K = 2048,         /* more are handed to the sort, */
    LW_TOP_SERIAL_SORTED_SHARE = 8, /* and so is the row for more than this part of it */
    LW_TOP_SERIAL_PART = 1 << 15,
    LW_TOP_SERIAL_TASKS = 4, /* for each thread, if rows are few */
    LW_TOP_SERIAL_TILE = 8192,
    LW_TOP_COLUMN_DEPTH = 8, /* at the least */
    LW_TOP_COLUMN_BATCH = 16,
    LW_TOP_SIFTED_ITEMS = 32,
    LW_TOP_RANKED_ITEMS = 32,  /* more are partitioned, */
    LW_TOP_RANKED_RECORDS = 6, /* or more than this, of over 64 bits */
    LW_TOP_RESULT_WORK = 256
};

enum {
    /* The kernel cache. */
    LW_CACHE_MIB = 512,
    LW_CLAIM_POLL_MS = 5,
    LW_CLAIM_PATIENCE_MS = 30000,   /* with another process that is compiling the same kernel */
    LW_CACHE_TRIMS = 128,           /* on average, while as much as the limit is written, */
    LW_LEAST_CACHED_BYTES = 8 << 10 /* where an entry counts as this or more */
};

/* Sorts over MPI ranks */
enum {
    LW_PIVOTS = 32,                   /* for each boundary between ranks, in a round */
    LW_MOST_MERGED_RUNS = 32,         /* more are sorted again, */
    LW_SHORTEST_MERGED_RUNS = 4096,   /* and so are several that are shorter than this on average */
    LW_MERGED_CHUNK_BYTES = 512 << 10 /* twice this stays in a core's cache */
};

#endif
