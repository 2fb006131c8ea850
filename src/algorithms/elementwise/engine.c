/* Finds a job's kernels and launches them. */
#include "algorithms/elementwise/plan.h"

#include "core/staging.h"
#include "core/tuning.h"
#include "jit/kernel_cache.h"

static lw_status find_kernel(const lw_pass *pass, lw_kernel **kernel) {
    const lw_job *job = pass->job;
    const uintptr_t key[] = {(uintptr_t)lw_generate_pass,
                             (uintptr_t)job->input.shape,
                             (uintptr_t)job->stencil.shape,
                             (uintptr_t)job->output.shape,
                             (uintptr_t)job->function.shape,
                             (uintptr_t)job->predicate.shape,
                             (uintptr_t)job->old_value.shape,
                             (uintptr_t)job->new_value.shape,
                             job->is_in_place,
                             job->claims.count ? job->claims.owner_type : 0,
                             pass->is_claiming};
    const lw_recipe recipe = {
        pass->is_claiming ? "lw_claim" : "lw_elementwise", key, sizeof key, lw_generate_pass, pass, true};
    return lw_find_kernel(&job->call, &recipe, kernel);
}

static uint64_t address_of(const lw_call *call, const lw_stream_plan *stream, uint64_t item) {
    return lw_call_address(call, stream->word) + item * stream->size;
}

/* The items to peel off so that the lead starts a line, or comes as near after one as its items can. */
static uint64_t items_before_line(const lw_call *call, const lw_stream_plan *lead) {
    if (!lead) return 0;
    const uint64_t step = lead->size & (0 - lead->size);
    uint64_t items = 0;
    while ((address_of(call, lead, items) % LW_GPU_LINE_BYTES) >= step) items++;
    return items;
}

static void run_on_cpu(lw_job *job, const lw_pass *pass, lw_kernel *kernel) {
    lw_call *call = &job->call;
    call->words[LW_STREAMING_WORD] = job->count > call->ctx->device->cache_bytes / (pass->bytes_per_item + 1);
    lw_device *device = call->ctx->device;
    device->backend->run_loop(device, kernel, job->count, pass->run,
                              job->count > LW_CPU_PARALLEL_WORK / pass->work_per_item, lw_call_words(call));
}

static lw_range find_body(const lw_job *job, const lw_pass *pass, uint64_t tile) {
    /* A small call ends soonest with a thread for every item. */
    if (job->count <= (uint64_t)job->call.ctx->device->info.multiprocessors * LW_SMALL_CALL_ITEMS)
        return (lw_range){0, 0};
    lw_range body = {items_before_line(&job->call, pass->lead), job->count};
    bool is_shifted = false;
    for (unsigned k = 0; k < pass->stream_count; k++)
        is_shifted |= address_of(&job->call, &pass->streams[k], body.begin) % 16 != 0;
    /* A shifted run is read from up to 15 bytes more on either side. */
    const uint64_t margin = is_shifted ? 16 : 0;
    if (body.begin < margin) body.begin += LW_GPU_LINE_BYTES;
    if (job->count < body.begin + margin) return (lw_range){0, 0};
    body.end = body.begin + (job->count - margin - body.begin) / tile * tile;
    return body;
}

static lw_status run_on_gpu(lw_job *job, const lw_pass *pass, lw_kernel *kernel) {
    lw_call *call = &job->call;
    lw_device *device = call->ctx->device;
    const uint64_t tile = (uint64_t)pass->threads * pass->run * pass->runs;
    const lw_range body = find_body(job, pass, tile);
    const uint64_t edge_blocks = lw_decompose_blocked(job->count - (body.end - body.begin), pass->threads).parts;
    const uint64_t blocks = edge_blocks + lw_decompose_blocked(body.end - body.begin, tile).parts;
    const lw_decomposition launches = lw_decompose_blocked(blocks, lw_max_grid(device, pass->threads).x);
    call->words[LW_BODY_BEGIN_WORD] = body.begin;
    call->words[LW_BODY_END_WORD] = body.end;
    for (uint64_t k = 0; k < launches.parts; k++) {
        const lw_range part = lw_part(launches, k);
        const lw_grid grid = {{(uint32_t)(part.end - part.begin), 1, 1}, {pass->threads, 1, 1}, 0, !pass->is_piecewise};
        call->words[LW_FIRST_BLOCK_WORD] = part.begin - edge_blocks;
        LW_TRY(device->backend->launch(device, kernel, &grid, lw_call_words(call)));
    }
    return LW_OK;
}

static lw_status run_pass(lw_job *job, const lw_pass *pass, lw_kernel *kernel) {
    job->call.words[LW_COUNT_WORD] = job->count;
    if (!job->count) return LW_OK;
    if (!job->call.ctx->device->backend->run_loop) return run_on_gpu(job, pass, kernel);
    run_on_cpu(job, pass, kernel);
    return LW_OK;
}

static bool is_plain_copy(const lw_job *job) {
    const lw_shape *input = job->input.shape, *output = job->output.shape;
    return input && output && lw_is_memory(input) && lw_is_memory(output) && input->type == output->type &&
           !job->function.shape && !job->predicate.shape && !job->old_value.shape;
}

static lw_status run(lw_context *ctx, const lw_elementwise *request) {
    lw_job job;
    LW_TRY(lw_check_job(ctx, request, &job));
    if (is_plain_copy(&job) && lw_is_transfer(&job.call)) return lw_transfer(&job.call);

    lw_pass passes[2];
    lw_kernel *kernels[2];
    const unsigned pass_count = job.claims.count ? 2 : 1;
    for (unsigned k = 0; k < pass_count; k++) {
        lw_plan_pass(&job, k + 1 < pass_count, &passes[k]);
        LW_TRY(find_kernel(&passes[k], &kernels[k]));
    }
    job.call.is_one_pass = true;
    lw_status status = lw_stage_in(&job.call);
    for (unsigned k = 0; k < pass_count && status == LW_OK; k++) status = run_pass(&job, &passes[k], kernels[k]);
    return lw_stage_out(&job.call, status);
}

lw_status lw_run_elementwise(lw_context *ctx, const lw_elementwise *request) {
    return lw_within(request->call, run(ctx, request));
}
