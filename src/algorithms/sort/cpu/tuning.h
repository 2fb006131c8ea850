/* The tuning numbers of the CPU's radix sort. */
#ifndef LW_ALGORITHMS_SORT_CPU_TUNING_H
#define LW_ALGORITHMS_SORT_CPU_TUNING_H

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
    LW_CPU_RANKED_ITEMS = 32,      /* so few are placed by comparing each with each */
    LW_CPU_WORKER_ITEMS = 1 << 12, /* at the least */
    LW_CPU_LONE_ITEMS = 1 << 14,   /* that one thread always sorts alone, */
    LW_CPU_LONE_PARTS = 8,         /* and likewise this part of a thread's share */
    LW_CPU_TICKETS = 32,           /* for each thread, by which buckets or segments are dealt, */
    LW_CPU_TICKET_ITEMS = 1 << 12  /* if each has this many */
};

#endif
