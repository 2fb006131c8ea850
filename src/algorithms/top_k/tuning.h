/* The tuning numbers of top-k. */
#ifndef LW_ALGORITHMS_TOP_K_TUNING_H
#define LW_ALGORITHMS_TOP_K_TUNING_H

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

#endif
