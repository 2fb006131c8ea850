/* The one engine behind the element-wise algorithms. For each i it does
 *
 *     if (is a hit) output[i] = new_value, else function(input[i]), else input[i];
 *     else if (there is a new_value) output[i] = input[i];
 *
 * where a hit is an item of the stencil, else of the input, that meets the predicate or matches old_value. With
 * neither, all items are hits. */
#ifndef LW_ALGORITHMS_ELEMENTWISE_ENGINE_H
#define LW_ALGORITHMS_ELEMENTWISE_ENGINE_H

#include <lanework.h>

/* What is NULL is absent. */
typedef struct {
    const char *call, *input_name, *output_name; /* for messages; the last two default to "input" and "output" */
    const lw_array *input, *stencil, *output;
    const lw_function *function, *predicate;
    const lw_value *old_value, *new_value;
    bool indices_are_unique;
} lw_elementwise;

lw_status lw_run_elementwise(lw_context *ctx, const lw_elementwise *request);

#endif
