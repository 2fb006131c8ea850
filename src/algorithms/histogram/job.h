/* A checked histogram, and how it is spread over the device. */
#ifndef LW_ALGORITHMS_HISTOGRAM_JOB_H
#define LW_ALGORITHMS_HISTOGRAM_JOB_H

#include "algorithms/histogram/protocol.h"
#include "jit/emit.h"

enum { LW_BYTE_VALUES = 256 };

typedef struct {
    uint8_t rule; /* LW_BY_... */
    uint64_t count, bins;
    lw_node input, counts, edges, weights;
    lw_type tally;
    lw_call call;

    bool caches;        /* the bins do not fit in shared memory */
    bool counts_values; /* of bytes, and only then finds their bins */
    uint32_t threads, shared_bytes;
    uint64_t parts, tables;
} lw_histogram_job;

/* What even edges are worked out in, and what they are rounded to. */
static inline lw_type lw_real_type(const lw_histogram_job *job) {
    return job->call.ctx->device->info.has_f64 ? LW_F64 : LW_F32;
}
static inline lw_type lw_edge_type(const lw_histogram_job *job) {
    const lw_type input = job->input.shape->type;
    return lw_is_integer(input) ? LW_F64 : lw_working_type(input);
}

/* Sets the rule and its words, and the count to 0 if no item can lie inside. */
lw_status lw_divide_range(lw_histogram_job *job, const lw_value *lower, const lw_value *upper);
/* Unused ones after each part's tables. */
uint32_t lw_gap_tallies(const lw_histogram_job *job);
void lw_plan_histogram(lw_histogram_job *job);
/* An lw_recipe's generator, for an lw_histogram_job. */
void lw_generate_histogram(lw_program *program, const void *data);

#endif
