/* Writes the definitions that step.h and the two kernels build on. */
#include "algorithms/elementwise/plan.h"

#include "core/tuning.h"

/* Peeling items off the front aligns the lead, unless its items can start out of step with their own size. */
static uint32_t known_alignment(const lw_pass *pass, const lw_stream_plan *stream) {
    return stream == pass->lead && stream->size / stream->alignment % 2 ? 16 : stream->alignment;
}

static void define_streams(lw_program *program, const lw_pass *pass) {
    const lw_stream_plan *end = pass->streams + pass->stream_count;
    for (const lw_stream_plan *s = pass->streams; s < end; s++) lw_emit_type(program, s->type);
    lw_emit(program, "#define LW_STREAMS(X)");
    for (const lw_stream_plan *s = pass->streams; s < end; s++)
        lw_emit(program, " X(%u, %s, %u, %d, %d)", s->word, lw_emit_type(program, s->type).text,
                known_alignment(pass, s), s->load, s->is_stored);
    lw_emit(program, "\n#define LW_RUN %u\n#define LW_RUNS %u\n#define LW_THREADS %u\n", pass->run, pass->runs,
            pass->threads);
    lw_emit(program, "#define LW_IS_PIECEWISE %d\n#define LW_SKIPS_MISSES %d\n#define LW_IS_PERMUTED %d\n",
            pass->is_piecewise, pass->job->skips_misses, pass->is_permuted);
    lw_emit(program, "#define LW_SPARSE_LANES %u\n", pass->sparse_lanes);
    lw_emit_file(program, "algorithms/elementwise/row.h");
}

static bool is_always_loaded(const lw_pass *pass, lw_node node) {
    for (const lw_stream_plan *s = pass->streams; s < pass->streams + pass->stream_count; s++)
        if (s->word == node.word) return lw_is_memory(node.shape) && s->load == LW_LOAD_ALWAYS;
    return false;
}

static void list_target(lw_program *program, lw_node permute, unsigned word, lw_type type) {
    const lw_node indices = lw_child_of(permute, 1);
    lw_emit(program, " X(%u, %s, %u, %u, %zu)", indices.word, lw_info(indices.shape->type)->c_name,
            lw_child_of(permute, 0).word - 1, word, lw_size_of(type));
}

/* The plain memory within `node` that is reached at the permutation's own index. */
static void list_columns(lw_program *program, lw_node permute, lw_node node) {
    if (lw_is_memory(node.shape)) list_target(program, permute, node.word, node.shape->type);
    for (unsigned k = 0; lw_is_array(node.shape) && k < node.shape->child_count; k++)
        if (!node.shape->children[k].has_own_count) list_columns(program, permute, lw_child_of(node, k));
}

/* Only indices that will be read in any case, and cost no more than that, are worth reading early. */
static void list_targets(lw_program *program, const lw_pass *pass, lw_node node, bool has_items) {
    if (!node.shape || !lw_is_array(node.shape)) return;
    for (unsigned k = 0; k < node.shape->child_count; k++)
        if (!node.shape->children[k].has_own_count) list_targets(program, pass, lw_child_of(node, k), has_items);
    if (node.shape->kind != LW_SHAPE_PERMUTE || !is_always_loaded(pass, lw_child_of(node, 1))) return;
    if (has_items) list_columns(program, node, lw_child_of(node, 0));
    const unsigned owners = lw_owners_word(&pass->job->claims, node);
    if (owners) list_target(program, node, owners, pass->job->claims.owner_type);
}

static void define_prefetches(lw_program *program, const lw_pass *pass) {
    const lw_job *job = pass->job;
    lw_emit(program, "#define LW_PREFETCH_BYTES %d\n#define LW_PREFETCH_ITEMS %d\n#define LW_CACHED_BYTES %d\n",
            LW_CPU_PREFETCH_BYTES, LW_CPU_PREFETCH_ITEMS, LW_CPU_CACHED_BYTES);
    lw_emit(program, "#define LW_TARGETS(X)");
    if (!job->is_in_place) list_targets(program, pass, job->input, true);
    list_targets(program, pass, job->stencil, true);
    list_targets(program, pass, job->output, !pass->is_claiming);
    lw_emit(program, "\n");
}

static void define_test(lw_program *program, const lw_job *job) {
    if (job->predicate.shape)
        lw_emit_alias(program, "LW_PREDICATE",
                      lw_emit_function(program, "predicate", job->predicate, job->tested.shape->type, LW_BOOL));
    if (job->old_value.shape) {
        lw_emit_alias(program, "LW_OLD_VALUE", lw_emit_reader(program, "old_value", job->old_value, LW_THROUGH_ROW));
        lw_emit_alias(program, "LW_MATCHES", lw_emit_matcher(program, job->old_value.shape->type));
    }
    lw_emit_alias(program, "LW_READ_TESTED",
                  job->stencil.shape ? lw_emit_reader(program, "stencil", job->stencil, LW_THROUGH_ROW)
                                     : (lw_name){"LW_READ_INPUT"});
}

static void define_result(lw_program *program, const lw_job *job) {
    const lw_shape *input = job->input.shape, *output = job->output.shape;
    lw_type result = output ? output->type : 0;
    if (job->new_value.shape)
        lw_emit_alias(program, "LW_NEW_VALUE", lw_emit_reader(program, "new_value", job->new_value, LW_THROUGH_ROW));
    if (input && job->function.shape) {
        lw_emit_alias(program, "LW_FUNCTION",
                      lw_emit_function(program, "function", job->function, input->type, result));
    } else if (input) {
        result = input->type;
    }
    if (!output) return;
    lw_emit_alias(program, "LW_TO_OUTPUT", lw_emit_converter(program, result, output->type));
    lw_emit_alias(program, "LW_WRITE_OUTPUT",
                  lw_emit_writer(program, job->output_name, job->output, LW_THROUGH_ROW, &job->claims));
}

void lw_generate_pass(lw_program *program, const void *data) {
    const lw_pass *pass = data;
    const lw_job *job = pass->job;
    const bool tests = job->tested.shape && (job->skips_misses || !pass->is_claiming);
    define_streams(program, pass);
    if (job->input.shape && !pass->is_claiming)
        lw_emit_alias(program, "LW_READ_INPUT", lw_emit_reader(program, job->input_name, job->input, LW_THROUGH_ROW));
    if (tests) define_test(program, job);
    if (pass->is_claiming)
        lw_emit_alias(program, "LW_CLAIM",
                      lw_emit_claimer(program, job->output_name, job->output, LW_THROUGH_ROW, &job->claims));
    else
        define_result(program, job);
    const bool is_loop = job->call.ctx->device->backend->run_loop;
    if (is_loop) define_prefetches(program, pass);
    lw_emit_file(program, is_loop ? "algorithms/elementwise/cpu_kernel.h" : "algorithms/elementwise/gpu_kernel.h");
}
