/* A checked element-wise call, and how its memory will be moved. */
#ifndef LW_ALGORITHMS_ELEMENTWISE_PLAN_H
#define LW_ALGORITHMS_ELEMENTWISE_PLAN_H

#include "algorithms/elementwise/engine.h"
#include "algorithms/elementwise/protocol.h"
#include "jit/emit.h"

/* Plain memory whose item i belongs to item i of the call. */
typedef struct {
    unsigned word;
    lw_type type;
    uint32_t size, alignment;
    int load; /* LW_LOAD_... */
    bool is_stored;
} lw_stream_plan;

typedef struct {
    const char *input_name, *output_name;
    uint64_t count;
    /* An absent operand has no shape. In place, the input is the output. */
    lw_node input, stencil, output, function, predicate, old_value, new_value;
    lw_node tested; /* the stencil or the input, if there is a test */
    bool is_in_place, skips_misses;
    lw_claims claims;
    lw_call call;
} lw_job;

/* One kernel of a job. */
typedef struct {
    const lw_job *job;
    bool is_claiming, is_permuted; /* the latter of the output */
    unsigned stream_count;
    lw_stream_plan streams[LW_MAX_REGIONS];
    const lw_stream_plan *lead; /* the stream that the first items are peeled off to align, or NULL */
    bool is_piecewise;          /* there are streams, and their items are small enough to move in registers */
    uint32_t threads;           /* of a GPU's block */
    uint32_t run, runs;         /* consecutive items, and how many such runs a GPU thread takes */
    uint32_t sparse_lanes;      /* with hits in no more lanes, a warp stores them one by one */
    uint64_t bytes_per_item, work_per_item;
} lw_pass;

lw_status lw_check_job(lw_context *ctx, const lw_elementwise *request, lw_job *job);
void lw_plan_pass(const lw_job *job, bool is_claiming, lw_pass *pass);
/* An lw_recipe's generator, for an lw_pass. */
void lw_generate_pass(lw_program *program, const void *data);

#endif
