#include "algorithms/merge/engine.h"

#include "core/log2.h"
#include "core/numbers.h"
#include "core/stride.h"
#include "core/tuning.h"
#include "jit/emit.h"

static uint32_t item_size(const lw_merge_request *request) {
    return (uint32_t)(lw_size_of(request->key) + (request->value ? lw_size_of(request->value) : 0));
}

static bool is_in_words(lw_type type) { return !type || lw_info(type)->alignment >= sizeof(uint32_t); }
static bool takes_several_loads(lw_type type) { return type && lw_size_of(type) > lw_info(type)->alignment; }

/* A sort is quicker through registers, if an item takes one load. */
static bool copies_words(const lw_merge_request *request) {
    return request->are_columns && is_in_words(request->key) && is_in_words(request->value) &&
           (!request->is_sort || takes_several_loads(request->key) || takes_several_loads(request->value));
}

/* Long runs for each thread save searches and stages. Short ones, in more threads, are done sooner. */
static void choose_block(lw_merge_plan *plan, const lw_device *device, const lw_merge_request *request) {
    const uint32_t fitting = LW_MERGED_BYTES / item_size(request);
    const bool is_tiny = request->is_sort && device->info.is_gpu && item_size(request) <= LW_TINY_SORTED_BYTES &&
                         request->count <= LW_TINY_MERGE_SORT_ITEMS;
    const bool is_quick = is_tiny || (request->is_sort && fitting > LW_MERGED_ITEMS &&
                                      request->count / device->info.multiprocessors < LW_SMALL_MERGE_SORT_ITEMS);
    const uint32_t most = is_tiny            ? LW_TINY_SORTED_ITEMS
                          : is_quick         ? LW_QUICKLY_SORTED_ITEMS
                          : request->is_sort ? LW_SORTED_ITEMS
                                             : LW_MERGED_ITEMS;
    plan->items = (fitting < most ? fitting : most) | 1;
    plan->threads = lw_fitting_threads(device, is_quick ? LW_QUICKLY_SORTING_THREADS : LW_MERGING_THREADS);
}

/* A small sort takes as many tiles as its stages can merge, since smaller ones are sorted sooner. */
static void spread_tiles(lw_merge_plan *plan, const lw_device *device, uint64_t count) {
    uint64_t tiles = 1;
    while (tiles < lw_parts_of(count, plan->tile)) tiles <<= plan->way_bits;
    if (tiles > device->info.multiprocessors) tiles = device->info.multiprocessors;
    const uint64_t tile = lw_parts_of(lw_parts_of(count, tiles), device->info.warp_size) * device->info.warp_size;
    if (tile < plan->tile) plan->tile = (uint32_t)tile;
}

/* Besides its items, each thread has a word of shared memory for its split and one for its segment. */
static bool plan_blocks(lw_merge_plan *plan, const lw_device *device, const lw_merge_request *request) {
    const uint32_t size = item_size(request), warp = device->info.warp_size;
    if (device->backend->run_loop || !device->info.has_independent_warps || size > LW_MAX_BLOCK_MERGED_SIZE)
        return false;
    plan->way_bits = request->is_sort && lw_size_of(request->key) <= LW_MAX_FOUR_WAY_KEY_SIZE ? 2 : 1;
    choose_block(plan, device, request);
    const uint32_t thread_bytes = plan->items * size + 2 * (uint32_t)sizeof(uint32_t);
    while (plan->threads * thread_bytes + LW_ROOM_SPARE_BYTES > device->info.max_shared_bytes && plan->threads)
        plan->threads /= 2;
    if (plan->threads < warp || plan->threads < LW_FEWEST_MERGING_THREADS) return false;
    plan->shared_bytes = plan->threads * thread_bytes + LW_ROOM_SPARE_BYTES;
    plan->is_flat = copies_words(request);
    const uint32_t registers = (plan->items + LW_HELD_MERGED_ITEMS) * (uint32_t)lw_parts_of(size, sizeof(uint32_t)) +
                               (plan->is_flat && !request->is_sort ? LW_FLAT_MERGING_REGISTERS : LW_MERGING_REGISTERS);
    plan->resident_blocks = LW_MULTIPROCESSOR_REGISTERS / plan->threads / registers;
    /* Two merges side by side may each leave a thread half idle. */
    plan->tile = (plan->threads - (plan->way_bits > 1)) * plan->items / warp * warp;
    if (request->is_sort && !plan->has_segments) spread_tiles(plan, device, request->count);
    return true;
}

/* A power of two of tiles wastes no stage. Where a CPU's threads cannot share that evenly, each gets several. */
static uint64_t cpu_tile(const lw_device *device, uint64_t count, uint64_t most) {
    const uint64_t threads = device->info.multiprocessors,
                   wanted = threads & (threads - 1) ? LW_UNEVEN_MERGED_TILES * threads : threads;
    uint64_t tiles = 1;
    while (count / tiles > most || (tiles < wanted && count / tiles / 2 >= LW_CPU_LEAST_MERGED_TILE)) tiles *= 2;
    return count ? lw_parts_of(count, tiles) : 1;
}

static void plan_threads(lw_merge_plan *plan, const lw_device *device, const lw_merge_request *request) {
    const uint32_t size = item_size(request);
    const uint64_t tile = device->backend->run_loop ? cpu_tile(device, request->count, LW_CPU_MERGED_TILE_BYTES / size)
                                                    : lw_parts_of(LW_SERIAL_MERGED_TILE_BYTES, size);
    plan->is_serial = true;
    plan->is_wide = size > LW_MAX_BLENDED_SIZE;
    plan->threads = lw_striding_threads(device, LW_SERIAL_THREADS);
    plan->items = plan->way_bits = 1;
    plan->shared_bytes = 0;
    plan->tile = (uint32_t)tile;
}

lw_merge_plan lw_plan_merge(const lw_device *device, const lw_merge_request *request) {
    lw_merge_plan plan = {.has_segments = request->has_offsets || request->row_length,
                          .has_offsets = request->has_offsets,
                          .work = LW_COMPARING_WORK + item_size(request) + request->work};
    if (!plan_blocks(&plan, device, request)) plan_threads(&plan, device, request);
    plan.place = plan.is_serial || request->count >> 31 ? LW_U64 : LW_U32;
    /* Short rows do not cross the edges of tiles. */
    if (request->row_length && request->row_length < plan.tile) plan.tile -= plan.tile % (uint32_t)request->row_length;
    plan.tiles = lw_parts_of(request->count, plan.tile);
    return plan;
}

uint64_t lw_merge_traits(const lw_merge_plan *plan) {
    return (uint64_t)plan->threads << 32 | plan->items << 16 | plan->place << 1 | plan->has_segments;
}

/* A tile has a portion for a segment that enters it, and one for a segment that leaves it. */
static uint64_t portions_of(const lw_merge_plan *plan) { return plan->tiles << plan->has_segments; }

uint64_t lw_merge_table_bytes(const lw_merge_plan *plan) {
    return (LW_SUSPECTS + (plan->has_offsets ? plan->tiles + 1 : 0)) * sizeof(uint64_t) +
           (2 * portions_of(plan) << plan->way_bits) * lw_size_of(plan->place);
}

void lw_emit_merge_kernel(lw_program *program, const lw_merge_plan *plan, const char *layout) {
    const lw_constant_macro constants[] = {{"IS_SERIAL", plan->is_serial}, {"HAS_SEGMENTS", plan->has_segments},
                                           {"ITEMS", plan->items},         {"SHARED_BYTES", plan->shared_bytes},
                                           {"IS_WIDE", plan->is_wide},     {"IS_FLAT", plan->is_flat},
                                           {"WAY_BITS", plan->way_bits},   {"RESIDENT_BLOCKS", plan->resident_blocks}};
    lw_emit_constants(program, constants, sizeof constants / sizeof *constants);
    lw_emit_typedef(program, "lw_place", plan->place);
    lw_emit_file(program, layout);
    lw_emit_file(program, plan->is_serial ? "algorithms/merge/kernel/serial.h" : "algorithms/merge/kernel/block.h");
}

/* Few warps are spread over the device, since each waits for memory throughout. */
static uint64_t splitting_blocks(const lw_device *device, const lw_merge_plan *plan, uint64_t portions) {
    const uint64_t needed = lw_parts_of(2 * portions, plan->threads);
    return needed > device->info.multiprocessors ? needed : device->info.multiprocessors;
}

lw_status lw_run_merge_pass(lw_call *call, lw_kernel *kernel, const lw_merge_plan *plan, uint32_t pass,
                            uint64_t tasks) {
    lw_device *device = call->ctx->device;
    call->words[LW_PASS_WORD] = pass;
    call->words[LW_TILE_WORD] = plan->tile;
    call->words[LW_TILES_WORD] = plan->tiles;
    call->words[LW_TASKS_WORD] = tasks;
    if (plan->is_serial || pass == LW_PASS_PREPARE) {
        const uint64_t steps = pass == LW_PASS_PREPARE ? 1 : pass == LW_PASS_SPLIT ? LW_SPLITTING_STEPS : plan->tile;
        const uint64_t levels = pass == LW_PASS_SORT_TILES ? lw_log2(plan->tile) + 1 : 1;
        return lw_run_strided(call, kernel, tasks,
                              (lw_stride){plan->threads, 0, plan->threads, steps * levels * plan->work});
    }
    const bool splits = pass == LW_PASS_SPLIT;
    const uint64_t blocks = splits ? splitting_blocks(device, plan, tasks) : tasks;
    const lw_decomposition launches = lw_decompose_blocked(blocks, lw_max_grid(device, plan->threads).x);
    for (uint64_t k = 0; k < launches.parts; k++) {
        const lw_range part = lw_part(launches, k);
        const lw_grid grid = {
            {(uint32_t)(part.end - part.begin), 1, 1}, {plan->threads, 1, 1}, splits ? 0 : plan->shared_bytes, false};
        call->words[LW_FIRST_TASK_WORD] = part.begin;
        LW_TRY(lw_launch_early(device, kernel, &grid, lw_call_words(call)));
    }
    return LW_OK;
}

lw_status lw_run_merge_stage(lw_call *call, lw_kernel *kernel, const lw_merge_plan *plan) {
    const uint64_t portions = portions_of(plan);
    const bool are_few =
        !plan->is_serial && portions / call->ctx->device->info.multiprocessors < LW_BLOCK_SPLIT_PORTIONS;
    if (plan->tiles > 1)
        LW_TRY(lw_run_merge_pass(call, kernel, plan, are_few ? LW_PASS_SPLIT_FEW : LW_PASS_SPLIT, portions));
    return lw_run_merge_pass(call, kernel, plan, LW_PASS_MERGE, portions);
}
