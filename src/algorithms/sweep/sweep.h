/* The one engine behind reductions, scans and selections. A sweep cuts the input into tiles, by index alone. Each tile
 * marks its items, publishes their total, learns the total of the tiles before it, and puts out its results. */
#ifndef LW_ALGORITHMS_SWEEP_SWEEP_H
#define LW_ALGORITHMS_SWEEP_SWEEP_H

#include "algorithms/sweep/protocol.h"
#include "core/shape.h"

/* What is NULL or zero is absent. */
typedef struct {
    const char *call, *keys_name, *output_name, *side_name; /* for messages */
    uint8_t kind, measure;
    bool is_reversed;
    bool is_partition; /* the other items follow the selected ones in the output */
    bool stops_early;  /* a total other than init cannot be changed by later items */
    bool counts_items; /* in the output, which must be able to */
    const lw_array *input, *output, *side, *count;
    const lw_array *keys; /* what the predicate or `equal` looks at, if not the input */
    const lw_array *segments;
    uint64_t row_length;
    const lw_function *function, *predicate, *equal;
    const lw_value *init;
    lw_type accumulator;
} lw_sweep;

lw_status lw_run_sweep(lw_context *ctx, const lw_sweep *request);

#endif
