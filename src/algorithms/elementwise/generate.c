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
    lw_emit(program, "#define LW_PREFETCH_BYTES %d\n", LW_CPU_PREFETCH_BYTES);
    lw_emit_file(program, "algorithms/elementwise/row.h");
}

static void define(lw_program *program, const char *alias, lw_name name) {
    lw_emit(program, "#define %s %s\n", alias, name.text);
}

static void define_test(lw_program *program, const lw_job *job) {
    if (job->predicate.shape)
        define(program, "LW_PREDICATE",
               lw_emit_function(program, "predicate", job->predicate, job->tested.shape->type, LW_BOOL));
    if (job->old_value.shape) {
        define(program, "LW_OLD_VALUE", lw_emit_reader(program, "old_value", job->old_value));
        define(program, "LW_MATCHES", lw_emit_matcher(program, job->old_value.shape->type));
    }
    define(program, "LW_READ_TESTED",
           job->stencil.shape ? lw_emit_reader(program, "stencil", job->stencil) : (lw_name){"LW_READ_INPUT"});
}

static void define_result(lw_program *program, const lw_job *job) {
    const lw_shape *input = job->input.shape, *output = job->output.shape;
    lw_type result = output ? output->type : 0;
    if (job->new_value.shape) define(program, "LW_NEW_VALUE", lw_emit_reader(program, "new_value", job->new_value));
    if (input && job->function.shape) {
        define(program, "LW_FUNCTION", lw_emit_function(program, "function", job->function, input->type, result));
    } else if (input) {
        result = input->type;
    }
    if (!output) return;
    define(program, "LW_TO_OUTPUT", lw_emit_converter(program, result, output->type));
    define(program, "LW_WRITE_OUTPUT", lw_emit_writer(program, job->output_name, job->output, &job->claims));
}

void lw_generate_pass(lw_program *program, const void *data) {
    const lw_pass *pass = data;
    const lw_job *job = pass->job;
    const bool tests = job->tested.shape && (job->skips_misses || !pass->is_claiming);
    define_streams(program, pass);
    if (job->input.shape && !pass->is_claiming)
        define(program, "LW_READ_INPUT", lw_emit_reader(program, job->input_name, job->input));
    if (tests) define_test(program, job);
    if (pass->is_claiming)
        define(program, "LW_CLAIM", lw_emit_claimer(program, job->output_name, job->output, &job->claims));
    else
        define_result(program, job);
    lw_emit_file(program, job->call.ctx->device->backend->run_loop ? "algorithms/elementwise/cpu_kernel.h"
                                                                   : "algorithms/elementwise/gpu_kernel.h");
}
