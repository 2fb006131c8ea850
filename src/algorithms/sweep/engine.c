/* Finds a sweep's kernel and launches it. */
#include "algorithms/sweep/job.h"

#include "core/memory.h"
#include "core/staging.h"
#include "core/tuning.h"
#include "jit/kernel_cache.h"
#include <inttypes.h>

static lw_status find_kernel(const lw_sweep_plan *plan, lw_kernel **kernel) {
    static const char *const names[] = {"lw_total",      "lw_segment_totals", "lw_inclusive", "lw_exclusive",
                                        "lw_neighbours", "lw_selection",      "lw_run_totals"};
    const lw_sweep_job *job = plan->job;
    const lw_sweep *request = job->request;
    const struct {
        void (*generate)(lw_program *, const void *);
        const lw_shape *shapes[9];
        lw_type accumulator, tally, owner;
        uint8_t traits[12];
    } key = {lw_generate_sweep,
             {job->input.shape, job->keys.shape, job->offsets.shape, job->output.shape, job->side.shape,
              job->counter.shape, job->function.shape, job->predicate.shape, job->equal.shape},
             job->accumulator,
             lw_counting_type(job->count),
             job->claims.owner_type,
             {request->kind, job->marks, request->measure, request->is_reversed, request->is_partition,
              request->stops_early, request->init != NULL, plan->is_claiming}};
    const lw_recipe recipe = {names[request->kind], &key, sizeof key, lw_generate_sweep, plan, true};
    return lw_find_kernel(&job->call, &recipe, kernel);
}

/* Whether every item of this input is read before its place is written. */
static bool is_read_first(const lw_sweep_plan *plan, const lw_region *input, const lw_region *output) {
    const lw_sweep_job *job = plan->job;
    const lw_sweep *request = job->request;
    const bool is_key = lw_is_within(job->keys, input->node.word);
    if (!is_key && !lw_is_within(job->input, input->node.word)) return false;
    if (lw_size_of(input->node.shape->type) != lw_size_of(output->node.shape->type)) return false;
    if (LW_SCANS(request->kind)) return !is_key;
    /* Results move towards the start, and a tile that waits writes only once those before it have read. */
    if (!LW_COMPACTS(request->kind) || !plan->waits || request->is_partition) return false;
    if (job->marks != LW_BY_KEYS || (job->keys.shape && !is_key)) return true;
    /* A tile also reads the key before its first. If keys just move, that one can only be replaced by itself. */
    return request->kind == LW_RUN_TOTALS ? lw_same_term(&request->keys->term, &request->side->term)
                                          : lw_same_term(&request->input->term, &request->output->term) && !is_key;
}

/* Returns whether any output is an input. */
static bool plan_snapshots(lw_sweep_job *job, const lw_sweep_plan *plan) {
    bool is_in_place = false;
    for (lw_region *input = job->call.regions; input < job->call.regions + job->call.region_count; input++) {
        const lw_region *output = lw_overwriter_of(&job->call, input);
        if (output && !is_read_first(plan, input, output)) input->access |= LW_SNAPSHOT;
        is_in_place |= output && !(input->access & LW_SNAPSHOT);
    }
    return is_in_place;
}

static uint64_t node_words(const lw_sweep_plan *plan) { return (plan->state_size + 3) / 4; }

/* A board has fewer words than there are tags. */
static lw_status check_tiles(const lw_sweep_plan *plan) {
    const uint64_t most_tiles = ((uint64_t)1 << 30) / node_words(plan);
    if (plan->tiles <= most_tiles) return LW_OK;
    return lw_refuse("input: %" PRIu64 " items are past the limit of about %" PRIu64 " for this call", plan->job->count,
                     most_tiles * (plan->capacity - plan->reach));
}

static lw_status reserve_board(const lw_sweep_plan *plan) {
    const uint64_t nodes =
        plan->stops_early ? 0 : lw_nodes_below((uint32_t)plan->tiles, LW_MAX_LEVELS, plan->radix_bits);
    const size_t size = (LW_BOARD_NODES + nodes * node_words(plan)) * sizeof(uint64_t);
    return lw_reserve_board(plan->job->call.ctx, size > LW_LEAST_BOARD_BYTES ? size : LW_LEAST_BOARD_BYTES);
}

static uint64_t mean_ends(const lw_sweep_plan *plan) {
    const double segments = (double)plan->job->segment_count,
                 share = segments / (segments + (double)plan->job->count + 1);
    return (uint64_t)(share * (plan->capacity - plan->reach) * (1 << LW_MEAN_FRACTION_BITS));
}

static void set_words(lw_sweep_job *job, const lw_sweep_plan *plan, bool is_in_place) {
    const lw_sweep *request = job->request;
    const lw_context *ctx = job->call.ctx;
    uint64_t *words = job->call.words;
    words[LW_COUNT_WORD] = job->count;
    words[LW_TILES_WORD] = plan->tiles;
    if (plan->is_serial)
        words[LW_STREAMING_WORD] =
            !is_in_place && job->count > ctx->device->cache_bytes / (plan->rooms.input + plan->rooms.results);
    else
        words[LW_STEPS_WORD] = plan->steps;
    words[LW_WORKERS_WORD] = plan->workers;
    words[LW_SEGMENTS_WORD] = job->segment_count;
    words[LW_REACH_WORD] = plan->reach;
    words[LW_ROW_LENGTH_WORD] = request->row_length;
    if (job->marks == LW_BY_OFFSETS)
        words[LW_MEAN_ENDS_WORD] = mean_ends(plan);
    else
        words[LW_TILE_ROWS_WORD] = plan->tile_rows;
    words[LW_OUTPUT_COUNT_WORD] = request->output->term.count;
    words[LW_SIDE_COUNT_WORD] = request->side ? request->side->term.count : job->count;
    words[LW_BOARD_SIZE_WORD] = ctx->board_size / sizeof(uint64_t);
    words[LW_BOARD_WORD] = (uintptr_t)ctx->board;
    words[LW_BOARD_WORD + 1] = 0;
}

static bool is_worth_threads(const lw_sweep_plan *plan) {
    const lw_sweep_job *job = plan->job;
    const lw_node nodes[] = {job->input, job->keys, job->output, job->function, job->predicate, job->equal};
    const uint64_t bytes = plan->rooms.input + plan->rooms.keys + plan->rooms.results;
    const bool is_by_item = lw_is_record(job->accumulator) || (job->accumulator && job->marks == LW_BY_KEYS);
    const uint64_t work =
        bytes + (is_by_item ? LW_UNVECTORISED_WORK : 1) + lw_work_of(nodes, sizeof nodes / sizeof *nodes);
    return job->count + job->segment_count > LW_CPU_PARALLEL_WORK / work;
}

/* Runs a pass over some tiles, or over some nodes of a level. */
static lw_status launch(lw_sweep_job *job, const lw_sweep_plan *plan, lw_kernel *kernel, uint32_t pass,
                        lw_range units) {
    lw_call *call = &job->call;
    lw_device *device = call->ctx->device;
    call->words[LW_PASS_WORD] = pass;
    if (device->backend->run_loop) {
        const uint64_t count = units.end - units.begin;
        call->words[LW_FIRST_BLOCK_WORD] = units.begin;
        device->backend->run_loop(device, kernel, count, 1,
                                  pass < LW_PASS_FIRST_LEVEL && count > 1 && is_worth_threads(plan),
                                  lw_call_words(call));
        return LW_OK;
    }
    const bool is_by_thread = plan->is_serial || pass >= LW_PASS_FIRST_LEVEL;
    const uint64_t per_block = is_by_thread ? plan->threads : 1,
                   most = lw_max_grid(device, plan->threads).x * per_block;
    for (uint64_t first = units.begin; first < units.end; first += most) {
        const uint64_t blocks =
            lw_decompose_blocked(units.end - first < most ? units.end - first : most, per_block).parts;
        const lw_grid grid = {{(uint32_t)blocks, 1, 1}, {plan->threads, 1, 1}, plan->shared_bytes, plan->is_serial};
        call->words[LW_FIRST_BLOCK_WORD] = first;
        LW_TRY(device->backend->launch(device, kernel, &grid, lw_call_words(call)));
    }
    return LW_OK;
}

static lw_status run_passes(lw_sweep_job *job, const lw_sweep_plan *plan, lw_kernel *kernel) {
    const lw_range all = {0, plan->tiles}, summing = {plan->waits ? 0 : plan->tiles - 1, plan->tiles};
    if (plan->stops_early && plan->workers)
        return launch(job, plan, kernel, LW_PASS_FINISH,
                      (lw_range){0, plan->tiles < plan->workers ? plan->tiles : plan->workers});
    const bool has_lone_tiles = plan->tile_rows || !plan->steps;
    if (!plan->waits && plan->tiles > 1 && !has_lone_tiles) {
        LW_TRY(launch(job, plan, kernel, LW_PASS_PUBLISH, all));
        uint32_t pass = LW_PASS_FIRST_LEVEL;
        for (uint64_t nodes = plan->tiles >> plan->radix_bits; nodes; nodes >>= plan->radix_bits)
            LW_TRY(launch(job, plan, kernel, pass++, (lw_range){0, nodes}));
    }
    if (job->request->is_partition) LW_TRY(launch(job, plan, kernel, LW_PASS_COUNT, summing));
    return launch(job, plan, kernel, LW_PASS_FINISH, job->request->kind == LW_TOTAL ? summing : all);
}

static lw_status run(lw_context *ctx, const lw_sweep *request) {
    lw_sweep_job job;
    lw_sweep_plan plan;
    lw_kernel *claimer = NULL, *kernel;
    LW_TRY(lw_check_sweep(ctx, request, &job));
    lw_plan_sweep(&job, &plan);
    LW_TRY(check_tiles(&plan));
    LW_TRY(find_kernel(&plan, &kernel));
    plan.is_claiming = job.claims.count;
    if (plan.is_claiming) LW_TRY(find_kernel(&plan, &claimer));
    LW_TRY(reserve_board(&plan));

    const bool is_in_place = plan_snapshots(&job, &plan);
    lw_status status = lw_stage_in(&job.call);
    if (status != LW_OK) return lw_stage_out(&job.call, status);
    set_words(&job, &plan, is_in_place);
    if (claimer) status = run_passes(&job, &plan, claimer);
    if (status == LW_OK) status = run_passes(&job, &plan, kernel);
    /* A sweep that broke off may have left tickets behind. */
    if (status != LW_OK) ctx->board_size = 0;
    return lw_stage_out(&job.call, status);
}

lw_status lw_run_sweep(lw_context *ctx, const lw_sweep *request) { return lw_within(request->call, run(ctx, request)); }
