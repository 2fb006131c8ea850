/* What a merge and a merge sort share: the size of their tiles, their kernel, and its passes. */
#ifndef LW_ALGORITHMS_MERGE_ENGINE_H
#define LW_ALGORITHMS_MERGE_ENGINE_H

#include "algorithms/merge/protocol.h"
#include "jit/program.h"

typedef struct {
    lw_type key, value; /* 0 without values */
    uint64_t count;
    uint64_t row_length; /* of a sort in several rows, else 0 */
    uint64_t work;       /* of the user's functions, for an item */
    bool are_columns;    /* runs of keys, and of values, lie in one column of plain memory */
    bool is_sort, has_offsets;
} lw_merge_request;

typedef struct {
    bool is_serial; /* a thread takes a tile, or else a block does */
    bool is_wide;   /* such a thread compares items where they lie, and moves one */
    bool is_flat, has_segments, has_offsets;
    lw_type place;
    uint32_t threads, items, resident_blocks, shared_bytes;
    uint32_t way_bits; /* a stage merges 2^this runs */
    uint32_t tile;
    uint64_t tiles, work;
} lw_merge_plan;

lw_merge_plan lw_plan_merge(const lw_device *device, const lw_merge_request *request);
/* What decides the kernel's source, besides the operands and the device. */
uint64_t lw_merge_traits(const lw_merge_plan *plan);
uint64_t lw_merge_table_bytes(const lw_merge_plan *plan);

/* The kernel, given its items and their order. `layout` is the file that says where the runs lie. */
void lw_emit_merge_kernel(lw_program *program, const lw_merge_plan *plan, const char *layout);

lw_status lw_run_merge_pass(lw_call *call, lw_kernel *kernel, const lw_merge_plan *plan, uint32_t pass, uint64_t tasks);
lw_status lw_run_merge_stage(lw_call *call, lw_kernel *kernel, const lw_merge_plan *plan);

#endif
