/* Gather and scatter: copies from and to a permuted view. */
#include "algorithms/elementwise/engine.h"
#include "core/built_in.h"
#include "core/call.h"
#include "record/record.h"

/* `other` is the array that has an item for each index. */
static lw_status check(const lw_array *permuted, const lw_array *indices, const lw_array *other, const char *other_name,
                       const lw_array *stencil, const lw_function *predicate) {
    if (lw_is_bad(&permuted->term)) {
        /* The indices are to blame if they also spoil a sound array. */
        const lw_array trial = lw_permute(lw_indices(1), *indices);
        LW_TRY(lw_check_term("indices", &trial.term));
    }
    if (!lw_is_bad(&other->term)) LW_TRY(lw_check_same_count(other_name, other, "indices", indices->term.count));
    if (predicate->term.shape && !stencil->term.shape) return lw_refuse("predicate: it needs a stencil to look at");
    if (!predicate->term.shape && lw_is_record(lw_type_of(*stencil)))
        return lw_refuse("stencil: structs and zips need a predicate");
    return LW_OK;
}

static lw_status run(lw_context *ctx, lw_elementwise request, const lw_array *stencil, lw_function predicate) {
    request.input_name = "source";
    if (stencil->term.shape) {
        if (!predicate.term.shape) predicate = lw_default_predicate();
        request.stencil = stencil;
        request.predicate = &predicate;
    }
    return lw_run_elementwise(ctx, &request);
}

lw_status lw_gather(lw_context *ctx, lw_array source, lw_array indices, lw_array output,
                    const lw_gather_options *options) {
    LW_OPERANDS(ctx, &source, &indices, &output, options);
    static const lw_gather_options defaults;
    if (!options) options = &defaults;
    const lw_array gathered = lw_permute(source, indices);
    LW_TRY(lw_within(__func__, check(&gathered, &indices, &output, "output", &options->stencil, &options->predicate)));
    return run(ctx, (lw_elementwise){.call = __func__, .input = &gathered, .output = &output}, &options->stencil,
               options->predicate);
}

lw_status lw_scatter(lw_context *ctx, lw_array source, lw_array indices, lw_array output,
                     const lw_scatter_options *options) {
    LW_OPERANDS(ctx, &source, &indices, &output, options);
    static const lw_scatter_options defaults;
    if (!options) options = &defaults;
    const lw_array scattered = lw_permute(output, indices);
    LW_TRY(lw_within(__func__, check(&scattered, &indices, &source, "source", &options->stencil, &options->predicate)));
    const lw_elementwise request = {
        .call = __func__, .input = &source, .output = &scattered, .indices_are_unique = options->indices_are_unique};
    return run(ctx, request, &options->stencil, options->predicate);
}
