/* The lower and upper bounds of many needles. */
#include "algorithms/search/protocol.h"
#include "core/log2.h"
#include "core/staging.h"
#include "core/stride.h"
#include "core/tuning.h"
#include "jit/emit.h"
#include "jit/kernel_cache.h"
#include "record/record.h"

typedef struct {
    const char *call;
    const lw_array *keys, *needles, *output;
    const lw_order_options *order;
    bool is_upper;
} search_request;

typedef struct {
    const search_request *request;
    lw_node keys, needles, output, less;
    lw_type place;
    uint32_t threads, batch, node_bits, leaf_bits, top_bits;
    lw_call call;
} search_job;

static bool differ_only_in_names(lw_type first, lw_type second) {
    bool are_alike = first == second || (lw_is_record(first) && lw_converts(first, second));
    for (unsigned k = 0; are_alike && k < lw_info(first)->field_count; k++)
        are_alike = differ_only_in_names(lw_info(first)->fields[k].type, lw_info(second)->fields[k].type);
    return are_alike;
}

static lw_status check(lw_context *ctx, search_job *job) {
    const search_request *request = job->request;
    lw_call *call = &job->call;
    unsigned samples_word;
    LW_TRY(lw_call_begin(call, ctx, request->call, LW_PLAN_WORDS));
    LW_TRY(lw_call_add_scratch(call, 0, &samples_word));
    LW_TRY(lw_call_add(call, "keys", &request->keys->term, LW_READ | LW_RANDOM, &job->keys));
    LW_TRY(lw_call_add(call, "needles", &request->needles->term, LW_READ, &job->needles));
    LW_TRY(lw_call_add(call, "output", &request->output->term, LW_WRITE, &job->output));
    LW_TRY(lw_call_add_comparison(call, "less", LW_GIVEN(request->order->less), &job->less));
    LW_TRY(lw_check_same_count("output", request->output, "needles", request->needles->term.count));
    LW_TRY(lw_check_counter("output", job->output, request->keys->term.count));

    const lw_type key = job->keys.shape->type, needle = job->needles.shape->type;
    if (!lw_converts(needle, key))
        return lw_refuse("needles: %s does not compare with %s", lw_info(needle)->name, lw_info(key)->name);
    if (job->less.shape && !differ_only_in_names(needle, key))
        return lw_refuse("needles: with less they must have the keys' types; convert them with LW_MAP");
    return lw_call_check_overlap(call);
}

/* There are too few samples for taking them to cost much beside the needles. */
static void plan_samples(search_job *job, uint64_t keys, uint64_t needles, size_t key_size) {
    job->leaf_bits = job->top_bits = 0;
    if (keys < LW_SAMPLED_KEY_BYTES / key_size || needles < LW_SAMPLED_NEEDLES) return;
    job->leaf_bits = job->node_bits;
    while (keys >> job->leaf_bits > needles / LW_NEEDLES_PER_SAMPLE) job->leaf_bits++;
    uint64_t samples = 0;
    for (job->top_bits = job->leaf_bits;; job->top_bits += job->node_bits) {
        samples += lw_level_room(keys, job->top_bits, job->node_bits);
        if (keys >> job->top_bits >> job->node_bits < 2) break;
    }
    lw_call_size_scratch(&job->call, LW_SCRATCH_WORD, lw_scratch_bytes(samples, key_size));
}

static void plan(search_job *job) {
    const lw_device *device = job->call.ctx->device;
    const bool is_loop = device->backend->run_loop;
    const lw_type key = job->keys.shape->type;
    const uint64_t keys = job->request->keys->term.count;
    job->place = lw_counting_type(keys + 1);
    job->threads = lw_striding_threads(device, LW_BLOCK_THREADS);
    job->batch = is_loop ? LW_CPU_NEEDLES : lw_items_in(LW_GPU_NEEDLE_BYTES, job->needles.shape->type, LW_GPU_NEEDLES);
    const uint32_t line_keys = lw_items_in(is_loop ? LW_CPU_LINE_BYTES : LW_GPU_LINE_BYTES, key, UINT32_MAX);
    job->node_bits = lw_log2(line_keys | LW_FEWEST_NODE_KEYS);
    plan_samples(job, keys, job->request->needles->term.count, lw_size_of(key));
}

static void generate(lw_program *program, const void *data) {
    const search_job *job = data;
    const lw_type key = job->keys.shape->type, needle = job->less.shape ? key : job->needles.shape->type;
    const lw_constant_macro constants[] = {{"NEEDLES", job->batch},
                                           {"NODE_BITS", job->node_bits},
                                           {"CACHED_SAMPLES", lw_items_in(LW_CACHED_SAMPLE_BYTES, key, UINT32_MAX)},
                                           {"NEAR_SHARE", LW_NEAR_NEEDLE_SHARE}};
    lw_emit_strided(program, job->threads);
    lw_emit_constants(program, constants, sizeof constants / sizeof *constants);
    lw_emit_typedef(program, "lw_key", key);
    lw_emit_typedef(program, "lw_needle", needle);
    lw_emit_typedef(program, "lw_place", job->place);
    lw_emit_alias(program, "LW_KEY", lw_emit_reader(program, "keys", job->keys, LW_DIRECTLY));
    lw_emit_alias(program, "LW_NEEDLE", lw_emit_reader(program, "needles", job->needles, LW_DIRECTLY));
    lw_emit_alias(program, "LW_TO_NEEDLE", lw_emit_converter(program, job->needles.shape->type, needle));
    lw_emit_alias(program, "LW_PUT", lw_emit_number_writer(program, "output", job->output, job->place));

    /* A lower bound passes the keys that go before its needle, and an upper bound those that do not go after. */
    const bool is_upper = job->request->is_upper, starts_with_key = is_upper == job->request->order->descending;
    const lw_name less =
        lw_emit_order(program, job->less, starts_with_key ? key : needle, starts_with_key ? needle : key);
    lw_emit(program, "#define LW_PASSES(env, key, needle) (%s%s(env, %s))\n", is_upper ? "!" : "", less.text,
            starts_with_key ? "key, needle" : "needle, key");
    lw_emit_file(program, "algorithms/search/kernel/bounds.h");
}

static lw_status find_kernel(const search_job *job, lw_kernel **kernel) {
    const uintptr_t key[] = {(uintptr_t)generate,           (uintptr_t)job->keys.shape,
                             (uintptr_t)job->needles.shape, (uintptr_t)job->output.shape,
                             (uintptr_t)job->less.shape,    job->place,
                             job->request->is_upper,        job->request->order->descending};
    return lw_find_kernel(&job->call, &(lw_recipe){"lw_bounds", key, sizeof key, generate, job, true}, kernel);
}

/* On a GPU, batches pay where the needles fill the device and are dense enough to share nodes. */
static bool are_too_few_to_batch(const lw_device *device, uint64_t keys, uint64_t needles) {
    if (device->backend->run_loop) return needles < LW_CPU_NEEDLES / 4;
    return needles < (uint64_t)device->info.multiprocessors * LW_UNBATCHED_NEEDLES ||
           needles < keys / LW_KEYS_PER_BATCHED_NEEDLE;
}

static lw_status launch(search_job *job, lw_kernel *kernel) {
    lw_call *call = &job->call;
    const uint64_t keys = job->request->keys->term.count, needles = job->request->needles->term.count;
    const uint64_t probe_work = LW_INDEXING_WORK + lw_work_of((lw_node[]){job->keys, job->less}, 2);
    call->words[LW_KEY_COUNT_WORD] = keys;
    call->words[LW_NEEDLE_COUNT_WORD] = needles;
    call->words[LW_TOP_BITS_WORD] = job->top_bits;
    call->words[LW_LEAF_BITS_WORD] = job->leaf_bits;
    call->words[LW_PASS_WORD] = LW_PASS_PREPARE;
    if (job->leaf_bits)
        LW_TRY(lw_run_strided(call, kernel, keys >> job->leaf_bits,
                              (lw_stride){job->threads, 0, job->threads, probe_work}));

    const bool are_few = are_too_few_to_batch(call->ctx->device, keys, needles);
    const uint64_t work = (lw_log2(keys) + 1) * probe_work + job->needles.shape->work;
    call->words[LW_PASS_WORD] = are_few ? LW_PASS_SINGLE_NEEDLES : LW_PASS_BATCHES;
    return lw_run_strided(call, kernel, needles,
                          (lw_stride){job->threads, 0, job->threads * (are_few ? 1 : job->batch), work});
}

static lw_status run(lw_context *ctx, search_request request) {
    static const lw_order_options defaults;
    if (!request.order) request.order = &defaults;
    search_job job;
    lw_kernel *kernel;
    job.request = &request;
    LW_TRY(check(ctx, &job));
    plan(&job);
    LW_TRY(find_kernel(&job, &kernel));
    const lw_status status = lw_stage_in(&job.call);
    return lw_stage_out(&job.call, status == LW_OK ? launch(&job, kernel) : status);
}

lw_status lw_lower_bound(lw_context *ctx, lw_array keys, lw_array needles, lw_array output,
                         const lw_order_options *options) {
    LW_OPERANDS(ctx, &keys, &needles, &output, options);
    return lw_within(__func__, run(ctx, (search_request){__func__, &keys, &needles, &output, options, false}));
}

lw_status lw_upper_bound(lw_context *ctx, lw_array keys, lw_array needles, lw_array output,
                         const lw_order_options *options) {
    LW_OPERANDS(ctx, &keys, &needles, &output, options);
    return lw_within(__func__, run(ctx, (search_request){__func__, &keys, &needles, &output, options, true}));
}
