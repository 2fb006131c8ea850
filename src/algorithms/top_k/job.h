/* A checked top-k, and its plan. */
#ifndef LW_ALGORITHMS_TOP_K_JOB_H
#define LW_ALGORITHMS_TOP_K_JOB_H

#include "algorithms/sort/job.h"
#include "algorithms/top_k/protocol.h"
#include "core/tuning.h"

_Static_assert((int)LW_TOP_ROWS_WORD == (int)LW_OWN_SORT_WORD, "the words of top-k follow the sort's");

/* Each is a file in kernel/. With the last, nothing is selected before the sort. */
typedef enum { LW_TOP_BY_LANES, LW_TOP_BY_BLOCKS, LW_TOP_BY_DIGITS, LW_TOP_BY_THREADS, LW_TOP_BY_SORT } lw_top_method;

/* What decides a kernel's source, besides the operands. */
typedef struct {
    lw_top_method method;
    lw_type index, candidate; /* the second is 0 if whole rows are sorted */
    uint32_t index_bits;
    uint32_t threads, group, items, sorted_items;
    uint32_t reads_keys;
} lw_top_traits;

typedef struct {
    lw_node keys, output, indices; /* the last has no shape if they are not wanted */
    uint64_t rows, width, k;
    bool smallest;
    lw_claims claims;

    lw_top_traits traits; /* of the first stage */
    uint64_t quota, capacity, workers;
    bool sorts; /* the even store into the odd one, or the keys and their indices into the two */
    lw_node stores[2];
    lw_sort_job sort;
    lw_call call;
} lw_top_job;

typedef struct {
    uint64_t length, parts, part_length;
} lw_top_stage;

/* For a job with results. It adds the scratch, and plans any sort. */
lw_status lw_plan_top_k(lw_top_job *job);
/* How the stage of this number cuts its rows. */
lw_top_stage lw_top_stage_at(const lw_top_job *job, uint32_t number);
/* For the stages after the first. */
lw_top_traits lw_later_top_traits(const lw_top_job *job);

lw_status lw_find_top_kernel(const lw_top_job *job, lw_top_traits traits, lw_kernel **kernel);
lw_status lw_run_top_k(lw_top_job *job);

#endif
