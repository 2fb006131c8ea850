/* Cuts a sweep into tiles: the part of its plan that follows from the counts. */
#include "algorithms/sweep/job.h"

#include "core/tuning.h"

/* Differences that are not in place need no look-back. */
static bool has_lone_differences(const lw_sweep_job *job) {
    if (job->request->kind != LW_NEIGHBOURS || job->marks != LW_BY_NOTHING) return false;
    for (const lw_region *input = job->call.regions; input < job->call.regions + job->call.region_count; input++)
        if (lw_overwriter_of(&job->call, input)) return false;
    return true;
}

/* Small calls spread over the device in short runs, unless fewer tiles save a level of the look-back. */
static uint32_t choose_steps(const lw_sweep_plan *plan, const lw_device *device) {
    const lw_sweep_job *job = plan->job;
    const uint64_t work = job->count + job->segment_count, family = device->info.warp_size;
    const uint64_t packs = lw_parts_of(work, (uint64_t)plan->threads * plan->pack);
    const uint64_t wave =
        (uint64_t)device->info.multiprocessors * (plan->is_direct ? LW_DIRECT_TILES : LW_RESIDENT_TILES);
    const bool spreads = has_lone_differences(job) || (plan->is_direct && packs > wave * LW_DIRECT_SPREAD_PACKS);
    const uint64_t tiles = spreads                                  ? wave
                           : packs <= LW_LONE_TILE_PACKS            ? 1
                           : packs <= family * LW_FAMILY_TILE_PACKS ? family
                                                                    : device->info.multiprocessors;
    const uint64_t tile_items = lw_parts_of(work, tiles) + (LW_HAS_BOUNDS(job->marks) ? LW_SNAP_ITEMS : 0);
    const uint64_t steps = lw_parts_of(tile_items, (uint64_t)plan->threads * plan->group);
    if (steps >= plan->most_steps) return plan->most_steps;
    return (job->request->kind == LW_SELECTION || plan->is_direct) && steps ? (uint32_t)steps : (uint32_t)steps | 1;
}

static void set_steps(lw_sweep_plan *plan, uint32_t steps) {
    plan->steps = steps;
    plan->capacity = plan->threads * plan->group * steps;
    plan->shared_bytes = plan->threads * plan->group_bytes * steps;
}

/* Tiles of whole rows need no look-back, which is worth some empty room. Multiples of 16 rows keep them aligned. */
static uint32_t choose_tile_rows(const lw_sweep_plan *plan) {
    const uint64_t length = plan->job->request->row_length;
    if (!length || plan->is_serial) return 0;
    const uint32_t fitting = (uint32_t)(plan->capacity / length), rows = fitting < 64 ? fitting : fitting / 16 * 16;
    return rows * length >= plan->capacity * 5 / 8 ? rows : 0;
}

/* A small call has room to spare for whole segments. Its tiles then need not look back, and so can be many and short.
 * Returns their stride. */
static uint32_t spread_segments(lw_sweep_plan *plan, uint64_t work, uint32_t longest) {
    const uint32_t step_items = plan->threads * plan->group;
    const uint64_t even = lw_parts_of(work, plan->job->call.ctx->device->info.multiprocessors);
    const uint32_t stride = even < longest ? (uint32_t)lw_larger(even, step_items / 2) : longest;
    const uint32_t steps = (uint32_t)lw_parts_of(stride * 3 / 2 + plan->snap, step_items) | 1;
    set_steps(plan, (uint32_t)lw_smaller(steps, plan->most_steps));
    return stride;
}

/* Segments count as items, so that no mix of lengths crowds a tile: see kernel/tile.h. */
static void cut_tiles(lw_sweep_plan *plan) {
    const lw_sweep_job *job = plan->job;
    plan->snap = LW_HAS_BOUNDS(job->marks)
                     ? (uint32_t)lw_smaller((plan->is_serial ? 1 : plan->threads) * plan->group / 4, LW_SNAP_ITEMS)
                     : 0;
    plan->tile_rows = choose_tile_rows(plan);
    const uint64_t work = job->count + job->segment_count;
    uint32_t stride = plan->capacity - plan->snap;
    if (plan->snap && !plan->tile_rows && work > stride && plan->steps < plan->most_steps)
        stride = spread_segments(plan, work, stride);
    plan->tiles = plan->tile_rows ? lw_parts_of(job->segment_count, plan->tile_rows) : lw_parts_of(work, stride);
    if (!plan->tiles) plan->tiles = 1;
    plan->reach = plan->capacity - stride;
    if (!plan->is_serial && has_lone_differences(job)) plan->tile_rows = 1;
}

/* The call must be small, since any one segment may have all the items. */
static void give_segments_blocks(lw_sweep_plan *plan) {
    const lw_sweep_job *job = plan->job;
    const uint64_t most_blocks = (uint64_t)job->call.ctx->device->info.multiprocessors * LW_SEGMENT_BLOCKS;
    const uint32_t loads = plan->threads * (plan->interleaves ? LW_INTERLEAVED_LOADS : LW_SEGMENT_RUN_LOADS);
    if (job->marks != LW_BY_OFFSETS || plan->is_serial || !job->segment_count || job->segment_count > most_blocks ||
        job->count > loads / lw_parts_of(lw_size_of(job->input.shape->type), 16))
        return;
    set_steps(plan, 0);
    plan->tiles = job->segment_count;
}

void lw_plan_tiles(lw_sweep_plan *plan) {
    if (!plan->is_serial) set_steps(plan, choose_steps(plan, plan->job->call.ctx->device));
    cut_tiles(plan);
    give_segments_blocks(plan);
}
