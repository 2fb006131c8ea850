/* Whether keys are in order. */
#include "algorithms/search/protocol.h"
#include "core/staging.h"
#include "core/stride.h"
#include "core/tuning.h"
#include "jit/emit.h"
#include "jit/kernel_cache.h"
#include "record/record.h"

typedef struct {
    lw_node keys, output, less;
    bool descending;
    uint32_t threads, batch;
    lw_call call;
} sorted_job;

static void generate(lw_program *program, const void *data) {
    const sorted_job *job = data;
    const lw_type key = job->keys.shape->type;
    lw_emit_strided(program, job->threads);
    const lw_constant_macro constants[] = {
        {"PAIRS", job->batch}, {"STOPS_EARLY", lw_may_stop_early(&job->call)}, {"BATCHES_PER_LOOK", LW_TESTED_BATCHES}};
    lw_emit_constants(program, constants, sizeof constants / sizeof *constants);
    lw_emit_alias(program, "LW_KEY", lw_emit_reader(program, "keys", job->keys, LW_DIRECTLY));
    lw_emit_alias(program, "LW_PUT", lw_emit_number_writer(program, "output", job->output, LW_BOOL));
    lw_emit(program, "#define LW_PRECEDES(env, a, b) %s(env, %s)\n", lw_emit_order(program, job->less, key, key).text,
            job->descending ? "b, a" : "a, b");
    lw_emit_file(program, "algorithms/search/kernel/sorted.h");
}

/* A GPU gets no more threads than it runs at once, so that they can all stop soon. */
static lw_status launch(sorted_job *job, lw_kernel *kernel, uint64_t count) {
    lw_call *call = &job->call;
    const lw_device *device = call->ctx->device;
    call->words[LW_KEY_COUNT_WORD] = count;
    call->words[LW_PASS_WORD] = LW_PASS_PREPARE;
    LW_TRY(lw_run_strided(call, kernel, 1, (lw_stride){job->threads, 0, 1, 1}));
    call->words[LW_PASS_WORD] = LW_PASS_BATCHES;
    const uint64_t pairs = count ? count - 1 : 0,
                   most = (uint64_t)device->info.multiprocessors * LW_TESTING_THREADS * job->batch;
    const uint64_t work = lw_size_of(job->keys.shape->type) + lw_work_of((lw_node[]){job->keys, job->less}, 2);
    return lw_run_strided(call, kernel, device->backend->run_loop || pairs < most ? pairs : most,
                          (lw_stride){job->threads, 0, job->threads * job->batch, work});
}

static lw_status run(lw_context *ctx, const lw_array *keys, const lw_array *output, const lw_order_options *options) {
    sorted_job job;
    lw_call *call = &job.call;
    unsigned settled_word;
    LW_TRY(lw_call_begin(call, ctx, "lw_is_sorted", LW_PLAN_WORDS));
    LW_TRY(lw_call_add_scratch(call, sizeof(uint32_t), &settled_word));
    LW_TRY(lw_call_add(call, "keys", &keys->term, LW_READ | LW_RANDOM, &job.keys));
    LW_TRY(lw_call_add(call, "output", &output->term, LW_WRITE, &job.output));
    LW_TRY(lw_call_add_comparison(call, "less", options ? LW_GIVEN(options->less) : NULL, &job.less));
    LW_TRY(lw_check_result_count("output", output, 1, "needs"));
    LW_TRY(lw_check_counter("output", job.output, 1));
    LW_TRY(lw_call_check_overlap(call));

    job.descending = options && options->descending;
    job.threads = lw_striding_threads(ctx->device, LW_BLOCK_THREADS);
    job.batch = lw_items_in(ctx->device->backend->run_loop ? LW_CPU_SWEEP_BATCH_BYTES : LW_TESTED_BYTES,
                            job.keys.shape->type, ctx->device->backend->run_loop ? UINT32_MAX : LW_TESTED_PAIRS);
    const uintptr_t key[] = {(uintptr_t)generate, (uintptr_t)job.keys.shape, (uintptr_t)job.output.shape,
                             (uintptr_t)job.less.shape, job.descending};
    lw_kernel *kernel;
    LW_TRY(lw_find_kernel(call, &(lw_recipe){"lw_sorted", key, sizeof key, generate, &job, true}, &kernel));
    const lw_status status = lw_stage_in(call);
    return lw_stage_out(call, status == LW_OK ? launch(&job, kernel, keys->term.count) : status);
}

lw_status lw_is_sorted(lw_context *ctx, lw_array keys, lw_array output, const lw_order_options *options) {
    LW_OPERANDS(ctx, &keys, &output, options);
    return lw_within(__func__, run(ctx, &keys, &output, options));
}
