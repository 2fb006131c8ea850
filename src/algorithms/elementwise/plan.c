/* Decides what a pass loads and stores, and in runs of how many items. All of it follows from the operands' shapes. */
#include "algorithms/elementwise/plan.h"

#include "core/tuning.h"

static bool decides_claims(const lw_job *job, const lw_region *region) {
    return (job->skips_misses && lw_is_within(job->tested, region->node.word)) ||
           (lw_is_within(job->output, region->node.word) && !(region->access & LW_WRITE));
}

static void find_streams(lw_pass *pass) {
    const lw_job *job = pass->job;
    pass->stream_count = 0;
    pass->bytes_per_item = 0;
    for (const lw_region *region = job->call.regions; region < job->call.regions + job->call.region_count; region++) {
        if (!region->node.shape) continue;
        const lw_type_info *info = lw_info(region->node.shape->type);
        pass->bytes_per_item += info->size;
        if (region->access & LW_RANDOM || (pass->is_claiming && !decides_claims(job, region))) continue;
        lw_stream_plan *stream = &pass->streams[pass->stream_count++];
        *stream = (lw_stream_plan){region->node.word, region->node.shape->type, info->size, info->alignment,
                                   LW_LOAD_NEVER,     region->access & LW_WRITE};
        if (job->skips_misses)
            stream->load = lw_is_within(job->tested, stream->word) ? LW_LOAD_ALWAYS : LW_LOAD_ON_HIT;
        else if (region->access & LW_READ)
            stream->load = LW_LOAD_ALWAYS;
    }
}

/* The widest stream that is stored, else the widest: misalignment costs most there. */
static const lw_stream_plan *find_lead(const lw_pass *pass) {
    const lw_stream_plan *lead = NULL;
    for (const lw_stream_plan *s = pass->streams; s < pass->streams + pass->stream_count; s++)
        if (!lead || s->is_stored > lead->is_stored || (s->is_stored == lead->is_stored && s->size > lead->size))
            lead = s;
    return lead;
}

static bool has_permute(const lw_shape *shape) {
    for (unsigned k = 0; shape && k < shape->child_count; k++)
        if (has_permute(shape->children[k].shape)) return true;
    return shape && shape->kind == LW_SHAPE_PERMUTE;
}

static bool is_stored_by_stencil(const lw_job *job) { return job->skips_misses && job->stencil.shape; }

static uint32_t choose_gpu_run(const lw_pass *pass, uint32_t widest, uint32_t narrowest) {
    /* Neighbouring lanes take neighbouring items of a scatter, whose stores then merge where indices are close. */
    if (!pass->is_piecewise || pass->is_permuted) return 1;
    if (is_stored_by_stencil(pass->job) && widest >= LW_LEAST_LONE_HIT_SIZE) return 1;
    uint32_t run = 1;
    while (run * widest % 4 && 2 * run * widest <= LW_MAX_PIECEWISE_SIZE) run *= 2;
    while (run * widest % 16 && 2 * run * widest <= LW_MAX_RUN_BYTES) run *= 2;
    /* Where one hit stores a whole run, short runs are worth more than wide accesses to the narrow arrays. */
    while (!pass->job->skips_misses && run * narrowest % 16 && 2 * run * widest <= LW_MAX_RUN_BYTES) run *= 2;
    return run;
}

static void choose_gpu_tile(lw_pass *pass, uint32_t widest, uint32_t narrowest) {
    pass->run = choose_gpu_run(pass, widest, narrowest);
    uint32_t loaded = 0;
    for (const lw_stream_plan *s = pass->streams; s < pass->streams + pass->stream_count; s++)
        if (s->load == LW_LOAD_ALWAYS) loaded += pass->run * s->size;
    if (!pass->job->skips_misses && loaded < pass->run * widest) loaded = pass->run * widest;
    const bool is_prompt = pass->job->skips_misses && !pass->job->stencil.shape && widest >= LW_MIN_PROMPT_SIZE &&
                           widest <= LW_MAX_PROMPT_SIZE;
    pass->runs = 1;
    while (widest && !is_prompt && pass->runs < LW_MAX_RUNS && pass->runs * loaded < LW_BYTES_IN_FLIGHT &&
           2 * pass->runs * pass->run * widest <= LW_MAX_RUN_BYTES)
        pass->runs *= 2;
    pass->threads = LW_BLOCK_THREADS;
    if (pass->is_piecewise && !pass->job->skips_misses)
        pass->threads = LW_COPYING_THREADS;
    else if (pass->is_piecewise && pass->run == 1 && !pass->is_permuted)
        pass->threads = LW_SPARSE_THREADS;
    while (pass->is_piecewise && pass->threads * pass->run * widest > LW_MAX_TILE_BYTES) pass->threads /= 2;
}

static void choose_cpu_batch(lw_pass *pass, uint32_t widest) {
    /* With 64 items or more, every stream's batch is whole cache lines. */
    pass->run = widest > LW_MAX_PIECEWISE_SIZE ? 1 : LW_CPU_LINE_BYTES;
    while (2 * pass->run * (widest ? widest : 4) <= LW_CPU_BATCH_BYTES) pass->run *= 2;
    pass->runs = pass->threads = 1;
}

void lw_plan_pass(const lw_job *job, bool is_claiming, lw_pass *pass) {
    pass->job = job;
    pass->is_claiming = is_claiming;
    pass->sparse_lanes = 0;
    pass->is_permuted = has_permute(job->output.shape);
    find_streams(pass);
    pass->lead = find_lead(pass);

    uint32_t widest = 0, narrowest = UINT32_MAX;
    for (unsigned k = 0; k < pass->stream_count; k++) {
        if (pass->streams[k].size > widest) widest = pass->streams[k].size;
        if (pass->streams[k].size < narrowest) narrowest = pass->streams[k].size;
    }
    pass->is_piecewise = widest && widest <= LW_MAX_PIECEWISE_SIZE;
    const lw_device *device = job->call.ctx->device;
    if (device->backend->run_loop) {
        choose_cpu_batch(pass, widest);
    } else {
        /* A warp that has no hit skips the shuffles that move pieces. */
        pass->is_piecewise &= device->info.has_independent_warps;
        choose_gpu_tile(pass, widest, narrowest);
        pass->threads = lw_fitting_threads(device, pass->threads);
        const bool stores_numbers = is_stored_by_stencil(job) && !lw_is_record(job->output.shape->type);
        if (stores_numbers && pass->run > 1) pass->sparse_lanes = device->info.warp_size / LW_SPARSE_LANE_SHARE;
    }

    const lw_node nodes[] = {job->input, job->stencil, job->output, job->function, job->predicate};
    pass->work_per_item = pass->bytes_per_item + 1 + lw_work_of(nodes, sizeof nodes / sizeof *nodes);
}
