/* The shape of a radix sort's blocks on a GPU, and the size of its tables. */
#ifndef LW_ALGORITHMS_SORT_RADIX_PLAN_H
#define LW_ALGORITHMS_SORT_RADIX_PLAN_H

#include "algorithms/sort/job.h"

typedef struct {
    uint32_t threads, items, bins, resident, shared_bytes;
    bool scatters; /* from the lowest digit */
} lw_radix_shape;

typedef struct {
    lw_radix_shape shape;
    uint32_t tile, digit_bits;
    lw_type place;
    bool is_segmented, codes_say_all, prefetches;
    uint32_t strips; /* 0 unless it is sorted from the lowest digit */
    uint32_t strip_tiles;
    bool only_fills; /* since the codes say all and have one digit */
    uint32_t levels; /* at the most; 0 if every segment fits in a leaf */
    uint64_t buckets, errands, rows;
} lw_radix_plan;

lw_radix_plan lw_plan_radix_sort(const lw_sort_job *job);

/* The plan for keys whose sample turns out to be skewed, which may be `plan` itself. */
lw_radix_plan lw_plan_for_skew(const lw_sort_job *job, const lw_radix_plan *plan);

/* For this many units of work. */
uint32_t lw_sorting_blocks(const lw_sort_job *job, lw_radix_shape shape, uint64_t units);

/* Sets the tables' words, unless they are NULL, and returns the size of them all. */
uint64_t lw_lay_out_radix_tables(const lw_radix_plan *plan, uint64_t *words);

#endif
