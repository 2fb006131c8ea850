/* Chooses the kernel. Neither it nor the tiles depend on where the arrays lie, or on the number of a CPU's threads, so
 * the operands are grouped alike in every run. */
#include "algorithms/sweep/job.h"

#include "core/log2.h"
#include "core/tuning.h"

static uint32_t size_of(lw_node array) { return array.shape ? (uint32_t)lw_size_of(array.shape->type) : 0; }
static uint32_t larger(uint32_t a, uint32_t b) { return a > b ? a : b; }
static uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }
static uint32_t round_up(uint32_t size, uint32_t unit) { return (size + unit - 1) / unit * unit; }
static uint32_t sum_of(lw_room_sizes rooms) { return rooms.input + rooms.keys + rooms.results + rooms.rest; }
static uint32_t widest_of(lw_room_sizes rooms) { return larger(larger(rooms.input, rooms.keys), rooms.results); }

static bool may_stop_early(const lw_sweep_job *job) {
    return job->request->stops_early && lw_may_stop_early(&job->call);
}

static uint32_t state_size(const lw_sweep_job *job) {
    const lw_type_info *value = lw_info(job->accumulator);
    if (job->marks == LW_BY_NOTHING) return value->size;
    const uint32_t tally = (uint32_t)lw_size_of(lw_tally_type(job));
    return round_up(lw_marks_offset(job) + tally, larger(value->alignment, tally));
}

static void find_rooms(lw_sweep_plan *plan) {
    const lw_sweep_job *job = plan->job;
    const uint8_t kind = job->request->kind;
    const lw_type output = job->output.shape->type;
    plan->source = job->input;
    plan->result = kind == LW_SELECTION                                 ? job->input.shape->type
                   : LW_SCANS(kind) && lw_is_plain(job->output, output) ? output
                                                                        : job->accumulator;
    const bool has_rest = kind == LW_SELECTION && (job->side.shape || job->request->is_partition);
    plan->rooms =
        (lw_room_sizes){size_of(job->input), size_of(job->keys),
                        kind == LW_TOTAL ? 0 : (uint32_t)lw_size_of(plan->result), has_rest ? size_of(job->input) : 0};
}

/* The fewest items that are whole pieces of 16 bytes in the widest room, if that takes few. */
static uint32_t choose_pack(uint32_t widest) {
    uint32_t pack = 1;
    while (pack * widest % 16 && 2 * pack * widest <= LW_MAX_PACK_BYTES) pack *= 2;
    return pack;
}

/* Of shared memory, with the marks. */
static uint32_t group_bytes(const lw_sweep_plan *plan, uint32_t group) {
    const uint32_t marks = plan->job->marks == LW_BY_NOTHING ? 0 : group > 16 ? 4 : group > 8 ? 2 : 1;
    return group * sum_of(plan->rooms) + marks;
}

/* Runs of an odd number of pieces start in different banks. A selection walks no runs. */
static uint32_t most_steps(const lw_sweep_plan *plan, uint32_t group, uint32_t thread_bytes) {
    const uint32_t steps = thread_bytes / group_bytes(plan, group);
    return !steps || plan->job->request->kind == LW_SELECTION ? steps : (steps - 1) | 1;
}

/* Marks that come from the items cost a warp much the same for any size of group. */
static uint32_t choose_group(const lw_sweep_plan *plan, uint32_t thread_bytes) {
    const uint32_t pack = plan->pack, most_items = pack * most_steps(plan, pack, thread_bytes);
    uint32_t best = pack;
    for (uint32_t group = 3 * pack; plan->job->marks >= LW_BY_KEYS && group < 32; group += 2 * pack)
        if (group * widest_of(plan->rooms) <= LW_MAX_GROUP_BYTES &&
            5 * group * most_steps(plan, group, thread_bytes) >= 4 * most_items)
            best = group;
    return best;
}

/* Results take the place of the input where they can, and so do keys that only mark the items. */
static void share_rooms(lw_sweep_plan *plan) {
    const uint8_t kind = plan->job->request->kind;
    lw_room_sizes *rooms = &plan->rooms;
    /* Plain memory is the quickest to bring in, and a reduction reads each item once. */
    const lw_node input = plan->job->input;
    if (kind == LW_TOTAL && input.shape->kind == LW_SHAPE_MAP && lw_is_memory(lw_child_of(input, 0).shape) &&
        size_of(lw_child_of(input, 0)) <= LW_MAX_PACK_BYTES)
        plan->source = lw_child_of(input, 0);
    rooms->input = size_of(plan->source);
    if (kind == LW_RUN_TOTALS && plan->job->input.shape->kind == LW_SHAPE_CONSTANT) rooms->input = 0;
    if (rooms->results == rooms->input) rooms->results = 0;
    if (rooms->keys == rooms->input && kind != LW_RUN_TOTALS) rooms->keys = 0;
}

/* The shared memory for a block's rooms, beside its notes: see kernel/prefix.h. */
static uint32_t room_budget(const lw_sweep_plan *plan, const lw_device *device, uint32_t blocks) {
    const uint32_t warps = plan->threads / device->info.warp_size;
    const uint32_t notes = (2 * warps + 2 + LW_MAX_LEVELS) * plan->state_size + (warps + 2) * 8 + 80;
    const uint32_t share = larger(device->multiprocessor_shared_bytes / blocks, LW_LEAST_TILE_BYTES) / 128 * 128;
    const uint32_t bytes = smaller(share - LW_RESERVED_SHARED_BYTES, device->info.max_shared_bytes);
    return bytes - smaller(round_up(notes, 128), bytes);
}

/* Which zero or NaN is the least depends on the order, unless places settle it. */
static bool commutes(const lw_sweep_job *job) {
    const lw_built_in built_in = job->function.shape->built_in;
    return built_in == LW_BUILT_IN_MIN || built_in == LW_BUILT_IN_MAX ? lw_has_only_integers(job->accumulator)
                                                                      : built_in;
}

/* False unless it is a total that commutes, of items that fit in registers. */
static bool plan_direct(lw_sweep_plan *plan) {
    const lw_sweep_job *job = plan->job;
    if (job->request->kind != LW_TOTAL || !commutes(job)) return false;
    uint32_t bytes = 0, sizes = 0;
    for (const lw_region *region = job->call.regions; region < job->call.regions + job->call.region_count; region++)
        if (lw_is_stream_of(region, plan->source)) bytes += size_of(region->node), sizes |= size_of(region->node);
    /* A pack is whole pieces of each stream, as far as registers allow. */
    uint32_t pack = 1;
    while (pack * sizes % 16 && 2 * pack * bytes <= LW_SWEEP_BYTES_IN_FLIGHT) pack *= 2;
    if (bytes > LW_SWEEP_BYTES_IN_FLIGHT || size_of(plan->source) > LW_MAX_PACK_BYTES || pack * sizes % 4) return false;
    plan->pack = plan->group = pack;
    plan->rooms.input = 0;
    const uint32_t thread_bytes = may_stop_early(job) ? LW_SWEEP_BYTES_IN_FLIGHT : LW_DIRECT_THREAD_BYTES;
    plan->most_steps = thread_bytes / larger(pack * bytes, 16);
    return true;
}

/* False if not even one warp's items fit in shared memory. */
static bool plan_rooms(lw_sweep_plan *plan, const lw_device *device, uint32_t blocks) {
    const uint32_t warp = device->info.warp_size, pack_bytes = group_bytes(plan, plan->pack);
    const uint32_t budget = room_budget(plan, device, may_stop_early(plan->job) ? LW_SEARCH_TILE_SHARE : blocks);
    /* Long runs make up for the work between threads, which grows with the accumulator. */
    while (plan->threads > 2 * warp && plan->threads * pack_bytes * LW_FEWEST_PACKS > budget) plan->threads /= 2;
    if (plan->threads * pack_bytes > budget) plan->threads /= 2;
    /* With 16 threads or more, every room starts on a piece. */
    if (plan->threads < larger(warp, 16) || plan->threads * pack_bytes > budget) return false;
    plan->group = choose_group(plan, budget / plan->threads);
    plan->most_steps = most_steps(plan, plan->group, budget / plan->threads);
    return true;
}

static uint32_t choose_resident_tiles(const lw_sweep_plan *plan) {
    if (plan->job->marks == LW_BY_OFFSETS) return 2 * LW_RESIDENT_TILES;
    if (plan->job->request->kind == LW_RUN_TOTALS && !plan->rooms.input) return LW_RESIDENT_RUN_TILES;
    /* Narrow or odd items and busy views take more registers, and large accumulators as many as they can get. */
    const bool is_lean = plan->pack <= 4 && plan->pack * widest_of(plan->rooms) <= 16 && !plan->source.shape->work;
    return is_lean && !plan->is_direct ? LW_LEAN_RESIDENT_TILES : LW_RESIDENT_TILES;
}

static bool plan_blocks(lw_sweep_plan *plan, const lw_device *device) {
    find_rooms(plan);
    share_rooms(plan);
    plan->pack = choose_pack(widest_of(plan->rooms));
    const uint32_t warp = device->info.warp_size;
    /* A search of the offsets leaves most of a block idle, so those blocks are smaller and more. */
    const bool searches = plan->job->marks == LW_BY_OFFSETS;
    plan->threads =
        lw_fitting_threads(device, smaller(searches ? LW_SWEEP_THREADS / 2 : LW_SWEEP_THREADS, warp * warp));
    plan->is_direct = plan->threads >= warp && plan->state_size <= LW_MAX_DIRECT_STATE && plan_direct(plan);
    const uint32_t blocks = choose_resident_tiles(plan);
    plan->resident_blocks = plan->state_size <= LW_MAX_LEAN_STATE ? blocks : 0;
    if (!plan->is_direct && !plan_rooms(plan, device, blocks)) return false;
    plan->radix_bits = lw_log2(warp);
    plan->group_bytes = group_bytes(plan, plan->group);
    return true;
}

static void plan_threads(lw_sweep_plan *plan, const lw_device *device) {
    const uint32_t budget = device->backend->run_loop ? LW_CPU_TILE_BYTES : LW_SERIAL_TILE_BYTES;
    find_rooms(plan);
    plan->capacity = 4;
    while (2 * plan->capacity * widest_of(plan->rooms) <= budget &&
           plan->capacity * (sum_of(plan->rooms) + 1) <= budget)
        plan->capacity *= 2;
    plan->threads = smaller(device->info.max_block_threads, LW_SERIAL_THREADS);
    plan->pack = plan->group = plan->capacity;
    plan->radix_bits = LW_SERIAL_RADIX_BITS;
    plan->steps = plan->most_steps = 1;
    plan->shared_bytes = plan->resident_blocks = 0;
}

void lw_plan_sweep(const lw_sweep_job *job, lw_sweep_plan *plan) {
    const lw_device *device = job->call.ctx->device;
    plan->job = job;
    plan->is_claiming = plan->is_direct = false;
    plan->state_size = state_size(job);
    plan->is_serial = device->backend->run_loop || !device->info.has_independent_warps || !plan_blocks(plan, device);
    if (plan->is_serial) plan_threads(plan, device);
    /* A CPU's passes cost little, and a plain reduction reads its items once in any case. */
    const bool is_plain_total = job->request->kind == LW_TOTAL && !may_stop_early(job);
    plan->waits = device->keeps_blocks_running && (device->backend->run_loop ? !is_plain_total : !plan->is_serial);
    plan->stops_early = may_stop_early(job) && plan->waits;
    plan->workers = plan->is_serial ? 0 : device->info.multiprocessors * (plan->stops_early ? LW_SEARCHING_BLOCKS : 1);
    /* That slows down plain totals and sweeps with marks. */
    plan->prefetches_tile = job->marks == LW_BY_NOTHING && !plan->stops_early && !plan->is_direct &&
                            (LW_SCANS(job->request->kind) || !lw_is_memory(plan->source.shape));
    plan->interleaves = job->request->kind == LW_SEGMENT_TOTALS && job->request->measure == LW_AS_ITEM && commutes(job);
    lw_plan_tiles(plan);
}
