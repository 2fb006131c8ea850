#include "algorithms/sort/radix/plan.h"

#include "algorithms/sort/radix/protocol.h"
#include "core/log2.h"
#include "core/numbers.h"
#include "core/tuning.h"

static uint32_t item_size(const lw_sort_job *job) { return lw_sorted_size(&job->keys) + lw_sorted_size(&job->values); }

/* The items are bare, and have no twins. */
static bool codes_say_all(const lw_sort_job *job) {
    return !job->values.type && lw_has_decoder(job->keys.type) && lw_has_only_integers(job->keys.type);
}

static bool is_segmented(const lw_sort_job *job) { return job->offsets.shape || job->segment_count > 1; }

static lw_type place_type(const lw_sort_job *job) { return lw_counting_type(job->count + LW_MOST_TILE_ITEMS); }

/* A bound on the size of lw_bench, for each kernel of the job. */
static uint32_t bench_bytes(const lw_sort_job *job, lw_radix_shape shape) {
    const uint64_t threads = shape.threads, count = threads * shape.items,
                   warps = threads / job->call->ctx->device->info.warp_size;
    const uint64_t padded = count * 33 / 8 + 256, place = lw_size_of(place_type(job));
    const uint64_t ordering = 2 * count + 4 * warps + 3120; /* besides the counts, or the tokens */
    const uint64_t planning = lw_larger(4 * LW_CELLS + 1024, 16 * threads + 5120);
    const uint64_t least = lw_larger(4 * threads * shape.bins + padded + 288, planning);
    const uint64_t by_places = count * item_size(job) + lw_larger(least, ordering + lw_larger(1024 * warps, 2 * count)),
                   by_codes = lw_larger(least, ordering + lw_larger(1024 * warps, 4 * count));
    const bool has_code_tokens = codes_say_all(job) && lw_code_bits(job->keys.type) <= 32 && !shape.scatters;
    const uint64_t sorting = !has_code_tokens    ? by_places
                             : is_segmented(job) ? lw_larger(by_places, by_codes)
                                                 : by_codes;
    const uint64_t gathering = (codes_say_all(job) ? padded : 16) + (count + LW_UNSUMMED_TILES) * place;
    return (uint32_t)(lw_larger(lw_larger(sorting, gathering), count * 9 / 2 + 8 * threads) + LW_NEAR_RUNS * place +
                      count / 4 + 28 * warps + 1952);
}

static uint32_t shared_budget(const lw_device *device, uint32_t resident) {
    const uint32_t share = device->multiprocessor_shared_bytes / resident - LW_RESERVED_SHARED_BYTES;
    return (uint32_t)lw_smaller(lw_larger(share, LW_LEAST_SORT_SHARED_BYTES),
                                device->info.max_shared_bytes - LW_RESERVED_SHARED_BYTES);
}

/* Where shared memory is short a block has fewer bins, then fewer threads, and in the end those have fewer items. A
 * thread's bins are an odd number of pieces, which keeps threads in different banks. */
static lw_radix_shape fit(const lw_sort_job *job, uint32_t threads, uint32_t items, uint32_t resident, bool scatters) {
    const lw_device *device = job->call->ctx->device;
    lw_radix_shape shape = {
        lw_fitting_threads(device, threads), items, scatters ? 4 : 4 * (items / 5 | 1), resident, 0, scatters};
    while ((shape.shared_bytes = bench_bytes(job, shape)) > shared_budget(device, resident) &&
           shape.threads * shape.items > 128) {
        if (shape.bins > 4)
            shape.bins = 4;
        else
            *(shape.threads > LW_FEWEST_RADIX_THREADS || shape.items == 2 ? &shape.threads : &shape.items) /= 2;
    }
    const uint32_t fitting = device->multiprocessor_shared_bytes / (shape.shared_bytes + LW_RESERVED_SHARED_BYTES);
    shape.resident = (uint32_t)lw_larger(1, lw_smaller(fitting, threads * resident / shape.threads));
    return shape;
}

uint64_t lw_lay_out_radix_tables(const lw_radix_plan *plan, uint64_t *words) {
    const uint64_t parts = plan->rows / LW_PART_TILES * 2;
    const uint64_t sizes[] = {2 * plan->errands * sizeof(lw_errand),
                              (plan->levels > 2 ? 2 : 1) * plan->rows * sizeof(lw_u16) << plan->digit_bits,
                              parts * sizeof(lw_part_of_rows), parts * sizeof(lw_u32) << plan->digit_bits};
    uint64_t offset = LW_BUCKET_TABLE + 2 * plan->buckets * sizeof(lw_bucket);
    for (unsigned k = 0; k < sizeof sizes / sizeof *sizes; offset += sizes[k++])
        if (words) words[LW_ERRAND_TABLE_WORD + k] = offset;
    return plan->levels   ? offset
           : plan->strips ? sizeof(lw_ledger) + sizeof(lw_census) + plan->rows * sizeof(lw_u32) * (LW_MOST_DIGITS + 1)
                          : 0;
}

/* The first two levels promise nothing and each later one settles a digit's bits. Then come the leaves, and their way
 * back. A bucket has at most four errands for each tile of its items, since of two children in a row one is over
 * half a tile, and a level also moves what the last has sorted. */
static void plan_tables(const lw_sort_job *job, lw_radix_plan *plan) {
    const uint32_t bits = lw_code_bits(job->keys.type);
    const uint64_t tiles = job->count / plan->tile + 1, roots = lw_smaller(tiles, job->segment_count);
    const bool has_one_level = bits <= plan->digit_bits;
    plan->levels = has_one_level ? 2 : 4 + (bits + plan->digit_bits - 1) / plan->digit_bits;
    plan->buckets = has_one_level ? lw_smaller(tiles, roots << bits) : tiles;
    plan->rows = tiles + (has_one_level ? roots : tiles);
    plan->errands = has_one_level ? lw_smaller(4 * tiles, tiles + (roots << bits)) : 6 * tiles;
}

uint32_t lw_sorting_blocks(const lw_sort_job *job, lw_radix_shape shape, uint64_t units) {
    const uint64_t resident = (uint64_t)job->call->ctx->device->info.multiprocessors * shape.resident;
    return (uint32_t)lw_smaller(units, lw_larger(resident, LW_FEWEST_SORTING_BLOCKS));
}

static bool tables_fit(const lw_sort_job *job, const lw_radix_plan *plan) {
    return lw_lay_out_radix_tables(plan, NULL) <=
           lw_scratch_bytes(job->count / 10, item_size(job)) + LW_SORT_TABLE_BYTES;
}

/* Returns whether the array is to be sorted from the lowest digit. A thread then takes each digit's count, and a
 * group's counts have 32 bits. */
static bool plan_strips(const lw_sort_job *job, lw_radix_plan *plan, uint32_t most_short_tiles) {
    const lw_device *device = job->call->ctx->device;
    const uint64_t share = lw_parts_of(job->count, device->info.multiprocessors);
    const uint32_t bits = lw_code_bits(job->keys.type);
    if (plan->is_segmented || !device->keeps_blocks_running) return false;
    const uint64_t most_tiles = bits > 32 ? LW_SCATTERED_WIDE_TILES : most_short_tiles;
    if (bits > LW_SCATTERED_BITS && share > most_tiles * plan->tile) return false;
    lw_radix_plan own = *plan;
    if (job->values.type && share > (uint64_t)LW_LARGE_SCATTER_TILES * plan->tile)
        own.shape = fit(job, LW_LARGE_SCATTER_THREADS, LW_RADIX_ITEMS, 1, true);
    else
        own.shape =
            fit(job, LW_RADIX_THREADS, share <= LW_SMALL_SCATTER_SHARE ? LW_SMALL_SCATTER_ITEMS : LW_RADIX_ITEMS,
                LW_RESIDENT_SORTERS, true);
    own.tile = own.shape.threads * own.shape.items;
    own.digit_bits = LW_DIGIT_BITS;
    own.levels = 0;
    own.only_fills = own.codes_say_all && bits <= LW_DIGIT_BITS;
    const uint64_t tiles = lw_parts_of(job->count, own.tile),
                   strip_tiles = lw_parts_of(tiles, lw_sorting_blocks(job, own.shape, LW_MOST_STRIPS));
    own.strip_tiles = (uint32_t)strip_tiles;
    own.strips = (uint32_t)lw_parts_of(tiles, strip_tiles);
    own.rows = strip_tiles > 1 && !own.only_fills ? tiles : 0;
    if (own.shape.threads < LW_MOST_DIGITS || strip_tiles > UINT32_MAX / LW_GROUP_STRIPS / own.tile ||
        !tables_fit(job, &own))
        return false;
    *plan = own;
    return true;
}

lw_radix_plan lw_plan_radix_sort(const lw_sort_job *job) {
    lw_radix_plan plan = {
        .is_segmented = is_segmented(job), .place = place_type(job), .codes_say_all = codes_say_all(job)};
    plan.shape = fit(job, LW_RADIX_THREADS, LW_RADIX_ITEMS, LW_RESIDENT_SORTERS, false);
    plan.tile = plan.shape.threads * plan.shape.items;
    plan.prefetches = plan.tile * item_size(job) <= LW_PREFETCHED_TILE_BYTES;
    if (job->count <= plan.tile / 2) {
        const uint32_t threads = job->count <= LW_TINY_SORT_ITEMS ? LW_TINY_SORT_THREADS : LW_SMALL_SORT_THREADS;
        const uint32_t items = (job->count <= LW_TINY_SORT_ITEMS ? LW_TINY_SORT_ITEMS : plan.tile / 2) / threads;
        const lw_radix_shape small = fit(job, threads, (uint32_t)lw_larger(items, 2), 1, false);
        const uint32_t tile = small.threads * small.items;
        if (job->count <= tile) plan.shape = small, plan.tile = tile;
    }
    plan.digit_bits = (uint32_t)lw_smaller(LW_DIGIT_BITS, lw_log2(plan.shape.threads));
    if ((job->row_length ? job->row_length : job->count) <= plan.tile || plan_strips(job, &plan, LW_SCATTERED_TILES))
        return plan;
    /* Its leaves are half full as a rule. */
    if (!plan.is_segmented) plan.shape.bins = 4;
    for (plan_tables(job, &plan); !tables_fit(job, &plan) && plan.digit_bits > LW_FEWEST_DIGIT_BITS;
         plan_tables(job, &plan))
        plan.digit_bits--;
    return plan;
}

lw_radix_plan lw_plan_for_skew(const lw_sort_job *job, const lw_radix_plan *plan) {
    lw_radix_plan rival = *plan;
    if (plan->levels) plan_strips(job, &rival, LW_SKEWED_SCATTER_TILES);
    return rival;
}
