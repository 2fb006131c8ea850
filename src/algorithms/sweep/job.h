/* A checked sweep, and how it is cut into tiles. */
#ifndef LW_ALGORITHMS_SWEEP_JOB_H
#define LW_ALGORITHMS_SWEEP_JOB_H

#include "algorithms/sweep/sweep.h"
#include "core/built_in.h"
#include "core/numbers.h"
#include "jit/emit.h"

enum { LW_MAX_ACCUMULATOR_SIZE = 256 };

typedef struct {
    const lw_sweep *request;
    uint8_t marks; /* LW_BY_... */
    uint64_t count, segment_count;
    /* An absent operand has no shape. `empty` is init, else the identity. */
    lw_node input, keys, offsets, output, side, counter, function, predicate, equal, empty;
    lw_type accumulator;
    lw_claims claims;
    lw_call call;
} lw_sweep_job;

/* A tile keeps its items in rooms. These are the bytes that an item takes in each, or 0. */
typedef struct {
    uint32_t input, keys, results, rest;
} lw_room_sizes;

typedef struct {
    const lw_sweep_job *job;
    bool is_claiming;
    /* All of these follow from the device and the shapes. */
    bool is_serial; /* a thread takes a whole tile, and not a block */
    bool waits;     /* for other tiles, so that one launch does */
    bool stops_early;
    bool is_direct;       /* a total that is folded in registers: see kernel/direct.h */
    bool interleaves;     /* the threads of a segment's block: see kernel/segment.h */
    bool prefetches_tile; /* as a block starts, before it has a ticket */
    lw_node source;       /* what a tile keeps of the input: all of it, or the source of its map */
    lw_type result;       /* of the items in the room for results */
    lw_room_sizes rooms;
    uint32_t threads, pack, group, group_bytes, most_steps, resident_blocks, radix_bits, snap, state_size;
    /* And these from the count too. A GPU thread's run is `steps` groups of items, or none if each segment has a block.
     */
    uint32_t steps, capacity, shared_bytes, workers, tile_rows, reach;
    uint64_t tiles;
} lw_sweep_plan;

/* What the predicate or `equal` looks at. */
static inline lw_type lw_tested_type(const lw_sweep_job *job) {
    return job->keys.shape ? job->keys.shape->type : job->input.shape->type;
}

/* Of a state's marks. */
static inline lw_type lw_tally_type(const lw_sweep_job *job) {
    return LW_COMPACTS(job->request->kind) ? lw_counting_type(job->count) : LW_U32;
}

static inline uint32_t lw_marks_offset(const lw_sweep_job *job) {
    const size_t tally = lw_size_of(lw_tally_type(job));
    return (uint32_t)(lw_parts_of(lw_size_of(job->accumulator), tally) * tally);
}

/* Of the items that a compaction moves as they are. */
static inline lw_type lw_moved_type(const lw_sweep_job *job) {
    return job->request->kind == LW_RUN_TOTALS ? lw_tested_type(job) : job->input.shape->type;
}

/* Whether the region's item i is part of the source's. */
static inline bool lw_is_stream_of(const lw_region *region, lw_node source) {
    return lw_is_within(source, region->node.word) && region->node.shape && !(region->access & LW_RANDOM);
}

static inline bool lw_is_plain(lw_node array, lw_type type) {
    return array.shape && lw_is_memory(array.shape) && array.shape->type == type;
}

/* The type that an operator works in. `chosen` may be 0. */
lw_type lw_choose_accumulator(lw_type input, lw_type output, lw_built_in built_in, lw_type chosen);
lw_status lw_check_sweep(lw_context *ctx, const lw_sweep *request, lw_sweep_job *job);
void lw_plan_sweep(const lw_sweep_job *job, lw_sweep_plan *plan);
/* The last step of that. */
void lw_plan_tiles(lw_sweep_plan *plan);
/* An lw_recipe's generator, for an lw_sweep_plan. */
void lw_generate_sweep(lw_program *program, const void *data);

#endif
