/* Plans and launches the GPU's radix sort. */
#include "algorithms/sort/job.h"

#include "algorithms/sort/radix/protocol.h"
#include "core/log2.h"
#include "core/numbers.h"
#include "core/tuning.h"

enum { LEVELS, LONE, BUNDLES };

typedef struct {
    uint32_t threads, items, bins, resident, shared_bytes;
} block_shape;

typedef struct {
    block_shape shape;
    uint32_t tile, digit_bits;
    lw_type place;
    bool is_segmented;
    uint32_t levels; /* at the most; 0 if every segment fits in a leaf */
    uint64_t buckets, errands, rows;
} radix_plan;

static uint32_t item_size(const lw_sort_job *job) { return lw_sorted_size(&job->keys) + lw_sorted_size(&job->values); }
static bool has_floats(lw_type type) {
    bool has_any = lw_info(type)->kind == LW_KIND_FLOAT;
    for (unsigned k = 0; k < lw_info(type)->field_count; k++) has_any |= has_floats(lw_info(type)->fields[k].type);
    return has_any;
}

/* The items are bare, and have no twins. */
static bool codes_say_all(const lw_sort_job *job) {
    return !job->values.type && lw_has_decoder(job->keys.type) && !has_floats(job->keys.type);
}

static bool is_segmented(const lw_sort_job *job) { return job->offsets.shape || job->segment_count > 1; }

static lw_type place_type(const lw_sort_job *job) { return lw_counting_type(job->count + LW_MOST_TILE_ITEMS); }

/* A bound on the size of lw_bench, for each kernel of the job. */
static uint32_t bench_bytes(const lw_sort_job *job, block_shape shape) {
    const uint64_t count = shape.threads * shape.items, warps = shape.threads / job->call->ctx->device->info.warp_size;
    const uint64_t padded = count * 33 / 8 + 256, place = lw_size_of(place_type(job));
    const uint64_t planning =
        lw_larger(4 * LW_CELLS + 1024, lw_larger(16 * shape.threads + 5120, 2 * count + 512 * warps + 2048));
    const uint64_t least = lw_larger(4 * shape.threads * shape.bins + padded + 288, planning), ranking = 512 * warps;
    const uint64_t by_places = count * item_size(job) + lw_larger(least, 4 * count + ranking),
                   by_codes = lw_larger(least, 8 * count + ranking);
    const bool has_code_tokens = codes_say_all(job) && lw_code_bits(job->keys.type) <= 32;
    const uint64_t sorting = !has_code_tokens    ? by_places
                             : is_segmented(job) ? lw_larger(by_places, by_codes)
                                                 : by_codes;
    const uint64_t gathering = (codes_say_all(job) ? padded : 16) + (count + LW_UNSUMMED_TILES) * place;
    return (uint32_t)(lw_larger(lw_larger(sorting, gathering), count * 9 / 2 + 8 * shape.threads) +
                      LW_NEAR_RUNS * place + count / 4 + 24 * warps + 832);
}

static uint32_t shared_budget(const lw_device *device, uint32_t resident) {
    const uint32_t share = device->multiprocessor_shared_bytes / resident - LW_RESERVED_SHARED_BYTES;
    return (uint32_t)lw_smaller(lw_larger(share, LW_LEAST_SORT_SHARED_BYTES),
                                device->info.max_shared_bytes - LW_RESERVED_SHARED_BYTES);
}

/* Where shared memory is short a block has fewer bins, then fewer threads, and in the end those have fewer items. A
 * thread's bins are an odd number of pieces, which keeps threads in different banks. */
static block_shape fit(const lw_sort_job *job, uint32_t threads, uint32_t items, uint32_t resident) {
    const lw_device *device = job->call->ctx->device;
    block_shape shape = {lw_fitting_threads(device, threads), items, 4 * (items / 5 | 1), resident, 0};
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

static uint32_t grid_of(const lw_sort_job *job, block_shape shape, uint64_t units) {
    const uint64_t resident = (uint64_t)job->call->ctx->device->multiprocessors * shape.resident;
    return (uint32_t)lw_smaller(units, lw_larger(resident, LW_FEWEST_SORTING_BLOCKS));
}

/* Sets the tables' words, unless they are NULL, and returns the size of them all. */
static uint64_t lay_out_tables(const radix_plan *plan, uint64_t *words) {
    const uint64_t parts = plan->rows / LW_PART_TILES * 2;
    const uint64_t sizes[] = {2 * plan->errands * sizeof(lw_errand),
                              (plan->levels > 2 ? 2 : 1) * plan->rows * sizeof(lw_u16) << plan->digit_bits,
                              parts * sizeof(lw_part_of_rows), parts * sizeof(lw_u32) << plan->digit_bits};
    uint64_t offset = LW_BUCKET_TABLE + 2 * plan->buckets * sizeof(lw_bucket);
    for (unsigned k = 0; k < sizeof sizes / sizeof *sizes; offset += sizes[k++])
        if (words) words[LW_ERRAND_TABLE_WORD + k] = offset;
    return plan->levels ? offset : 0;
}

/* The first two levels promise nothing and each later one settles a digit's bits. Then come the leaves, and their way
 * back. A bucket has at most four errands for each tile of its items, since of two children in a row one is over
 * half a tile, and a level also moves what the last has sorted. */
static void plan_tables(const lw_sort_job *job, radix_plan *plan) {
    const uint32_t bits = lw_code_bits(job->keys.type);
    const uint64_t tiles = job->count / plan->tile + 1, roots = lw_smaller(tiles, job->segment_count);
    const bool has_one_level = bits <= plan->digit_bits;
    plan->levels = has_one_level ? 2 : 4 + (bits + plan->digit_bits - 1) / plan->digit_bits;
    plan->buckets = has_one_level ? lw_smaller(tiles, roots << bits) : tiles;
    plan->rows = tiles + (has_one_level ? roots : tiles);
    plan->errands = has_one_level ? lw_smaller(4 * tiles, tiles + (roots << bits)) : 6 * tiles;
}

static radix_plan plan_of(const lw_sort_job *job) {
    radix_plan plan = {.is_segmented = is_segmented(job), .place = place_type(job), .digit_bits = LW_DIGIT_BITS};
    plan.shape = fit(job, LW_RADIX_THREADS, LW_RADIX_ITEMS, LW_RESIDENT_SORTERS);
    plan.tile = plan.shape.threads * plan.shape.items;
    if (!plan.is_segmented && job->count <= plan.tile / 2) {
        const uint32_t threads = job->count <= LW_TINY_SORT_ITEMS ? LW_TINY_SORT_THREADS : LW_SMALL_SORT_THREADS;
        const uint32_t items = (job->count <= LW_TINY_SORT_ITEMS ? LW_TINY_SORT_ITEMS : plan.tile / 2) / threads;
        const block_shape small = fit(job, threads, (uint32_t)lw_larger(items, 2), 1);
        if (job->count <= small.threads * small.items) plan.shape = small, plan.tile = small.threads * small.items;
    }
    if ((job->row_length ? job->row_length : job->count) <= plan.tile) return plan;
    const uint64_t allowed = lw_scratch_bytes(job->count / 10, item_size(job)) + LW_SORT_TABLE_BYTES;
    for (plan_tables(job, &plan); lay_out_tables(&plan, NULL) > allowed && plan.digit_bits > LW_FEWEST_DIGIT_BITS;
         plan_tables(job, &plan))
        plan.digit_bits--;
    return plan;
}

static lw_sort_needs needs(const lw_sort_job *job) {
    const radix_plan plan = plan_of(job);
    return (lw_sort_needs){lay_out_tables(&plan, NULL), plan.levels != 0};
}

static void generate(lw_program *program, const void *data) {
    static const char *const files[] = {"algorithms/sort/radix/kernel/levels.h", "algorithms/sort/radix/kernel/lone.h",
                                        "algorithms/sort/radix/kernel/bundles.h"};
    const lw_sort_variant *variant = data;
    const lw_sort_job *job = variant->job;
    const radix_plan plan = plan_of(job);
    const uint32_t kind = variant->traits & 3;
    const block_shape shape = plan.shape;
    const lw_constant_macro constants[] = {
        {"ITEMS", shape.items},
        {"ITEM_BITS", lw_log2(shape.items)},
        {"TILE_BITS", lw_log2(plan.tile)},
        {"RESIDENT_BLOCKS", shape.resident},
        {"SHARED_BYTES", shape.shared_bytes},
        {"DIGIT_BITS", plan.digit_bits},
        {"HAS_LEVELS", kind == LEVELS},
        {"IS_SEGMENTED", kind == LEVELS && plan.is_segmented},
        {"IS_BUNDLE", kind == BUNDLES},
        {"OWN_BINS", shape.bins},
        {"CHILD_ITEMS", plan.tile * LW_CHILD_PERCENT / 100},
        {"FULLEST_PERCENT", LW_FULLEST_LEAF_PERCENT},
        {"ROOT_DIGITS", LW_FEWEST_ROOT_DIGITS},
        {"FEWEST_DIGITS", LW_FEWEST_DIGITS},
        {"PART_TILES", LW_PART_TILES},
        {"UNSUMMED_TILES", LW_UNSUMMED_TILES},
        {"NEAR_RUNS", LW_NEAR_RUNS},
        {"DEALING_WARPS", (uint32_t)lw_smaller(LW_DEALING_WARPS, shape.threads / program->device->info.warp_size)},
        {"UNEVEN_HALVES", LW_UNEVEN_SAMPLE_HALVES},
        {"CROWDED_SHARE", LW_CROWDED_DIGIT_SHARE},
        {"UNBINNED_RUNS", LW_UNBINNED_HALF_RUNS},
        {"MOST_RUNS", LW_MOST_HALF_RUNS},
        {"REFINED_RUNS", LW_UNREFINED_HALF_RUNS},
        {"MOST_ROUNDS", LW_MOST_ROUNDS},
        {"UNGUESSED_BITS", LW_UNGUESSED_BITS},
        {"PREFETCHES", plan.tile * item_size(job) <= LW_PREFETCHED_TILE_BYTES},
        {"LONGEST_TIE", LW_LONGEST_TIE},
        {"CODES_SAY_ALL", codes_say_all(job)},
        {"COUNTED_SHARE", LW_COUNTED_SHARE},
        {"COUNTED_TILES", LW_COUNTED_TILES},
        {"BUCKET_TILES", LW_BUCKET_TILES}};
    lw_emit_sorted_items(program, job, shape.threads);
    lw_emit_constants(program, constants, sizeof constants / sizeof *constants);
    lw_emit_typedef(program, "lw_place", plan.place);
    if (lw_info(job->keys.type)->kind == LW_KIND_FLOAT)
        lw_emit_alias(program, "LW_TO_F32", lw_emit_converter(program, job->keys.type, LW_F32));
    lw_emit_file(program, files[kind]);
}

static lw_status find_kernels(lw_sort_job *job) {
    static const char *const names[] = {"lw_sort_levels", "lw_sort_lone", "lw_sort_bundles"};
    const radix_plan plan = plan_of(job);
    const bool is_used[] = {plan.levels, !plan.levels && !plan.is_segmented, plan.is_segmented};
    const uint64_t traits = (uint64_t)plan.is_segmented << 2 | plan.digit_bits << 4 | plan.place << 8 |
                            plan.shape.items << 16 | (uint64_t)plan.shape.threads << 32;
    for (uint32_t kind = LEVELS; kind <= BUNDLES; kind++)
        if (is_used[kind])
            LW_TRY(
                lw_find_sort_kernel((lw_sort_variant){job, traits | kind}, names[kind], generate, &job->kernels[kind]));
    return LW_OK;
}

static lw_status run(lw_sort_job *job, int kind, block_shape shape, uint64_t units) {
    lw_device *device = job->call->ctx->device;
    const lw_grid grid = {{grid_of(job, shape, units), 1, 1}, {shape.threads, 1, 1}, shape.shared_bytes, false};
    return (1 ? lw_launch_early : device->backend->launch)(device, job->kernels[kind], &grid, lw_call_words(job->call));
}

static lw_status launch(lw_sort_job *job) {
    const radix_plan plan = plan_of(job);
    uint64_t *words = job->call->words;
    const uint32_t end = plan.levels ? LW_PASS_SUM + (plan.levels - 1) * LW_LEVEL_PASSES : 0;
    if (!plan.levels && !plan.is_segmented) return run(job, LONE, plan.shape, 1);
    words[LW_PASS_WORD] = LW_PASS_START;
    words[LW_END_PASS_WORD] = end;
    words[LW_MOST_BUCKETS_WORD] = plan.buckets;
    words[LW_MOST_ERRANDS_WORD] = plan.errands;
    words[LW_MOST_ROWS_WORD] = plan.rows;

    lay_out_tables(&plan, words);
    if (plan.levels) LW_TRY(run(job, LEVELS, plan.shape, 1));
    if (plan.is_segmented)
        LW_TRY(run(job, BUNDLES, plan.shape,
                   lw_smaller(job->segment_count, (job->count + job->segment_count) / LW_LEAST_BUNDLE_ITEMS + 1)));
    const uint32_t step = job->call->ctx->device->keeps_blocks_running ? end : 1;
    for (uint32_t pass = LW_PASS_WORK; pass < end; pass += step) {
        words[LW_PASS_WORD] = pass;
        words[LW_END_PASS_WORD] = lw_smaller(pass + step, end);
        LW_TRY(run(job, LEVELS, plan.shape, lw_smaller(plan.rows, plan.errands)));
    }
    return LW_OK;
}

const lw_sorter lw_gpu_radix_sorter = {needs, find_kernels, launch};
