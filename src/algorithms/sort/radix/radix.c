/* Plans and launches the GPU's radix sort. */
#include "algorithms/sort/job.h"

#include "algorithms/sort/radix/protocol.h"
#include "core/log2.h"
#include "core/numbers.h"
#include "core/tuning.h"
#include <math.h>

enum { LEVELS, LEAVES, BUNDLES };

typedef struct {
    uint32_t threads, items, resident, shared_bytes;
} block_shape;

typedef struct {
    block_shape level, leaf;
    uint32_t tile, capacity, part_tiles, digit_bits;
    lw_type place;
    bool is_segmented;
    uint32_t levels; /* at the most; 0 if every segment fits in a leaf */
    uint64_t buckets, tiles, parts, leaves;
} radix_plan;

static uint32_t item_size(const lw_sort_job *job) { return lw_sorted_size(&job->keys) + lw_sorted_size(&job->values); }
static bool is_bare(const lw_sort_job *job) { return !job->values.type && lw_has_decoder(job->keys.type); }
static bool is_segmented(const lw_sort_job *job) { return job->offsets.shape || job->segment_count > 1; }

/* An odd number of pieces, which keeps threads in different banks. */
static uint32_t own_bins(uint32_t items) { return 4 * (items / 5 | 1); }

/* These two bound the sizes of lw_bench and lw_desk. */
static uint32_t leaf_bytes(const lw_sort_job *job, uint32_t threads, uint32_t items) {
    const uint32_t code = (uint32_t)lw_size_of(lw_code_type(job->keys.type)), count = threads * items;
    const uint32_t tag = is_bare(job) && !is_segmented(job) ? code : 8,
                   warps = threads / job->call->ctx->device->info.warp_size;
    const uint32_t binning = 4 * threads * own_bins(items) + (count + count * tag / 128) * tag;
    const uint32_t digits = count * (code + 4) + 512 * warps + 8 * threads + 1024;
    return (uint32_t)lw_larger(lw_larger(binning, digits), count * item_size(job)) + count / 4 + 20 * warps + 768;
}

static uint32_t level_bytes(const lw_sort_job *job, uint32_t threads, uint32_t items) {
    const uint32_t warps = threads / job->call->ctx->device->info.warp_size;
    const uint32_t room = (uint32_t)lw_larger(threads * items * item_size(job), LW_MAX_PART_TILES << 10);
    return room + 4 * LW_CELLS + 512 * warps + 3 * 1024 + 512;
}

static uint32_t shared_budget(const lw_device *device, uint32_t resident) {
    const uint32_t share = device->multiprocessor_shared_bytes / resident - LW_RESERVED_SHARED_BYTES;
    return (uint32_t)lw_smaller(lw_larger(share, LW_LEAST_SORT_SHARED_BYTES),
                                device->info.max_shared_bytes - LW_RESERVED_SHARED_BYTES);
}

/* A thread has as many items as its registers hold. Where shared memory is short it gets fewer, and then so does a
 * block threads. */
static block_shape fit(const lw_sort_job *job, block_shape shape, bool is_leaf) {
    const lw_device *device = job->call->ctx->device;
    const uint32_t widest = (uint32_t)lw_larger(lw_sorted_size(&job->keys), lw_sorted_size(&job->values));
    shape.threads = lw_fitting_threads(device, shape.threads);
    while (shape.items > 2 && shape.items * widest > LW_SORTED_THREAD_BYTES) shape.items /= 2;
    for (;;) {
        shape.shared_bytes = (is_leaf ? leaf_bytes : level_bytes)(job, shape.threads, shape.items);
        if (shape.shared_bytes <= shared_budget(device, shape.resident) || (shape.threads <= 64 && shape.items == 2))
            return shape;
        if (shape.threads > 64 && (is_leaf || shape.items <= 8))
            shape.threads /= 2, shape.resident *= 1;
        else
            shape.items = is_leaf ? shape.items / 2 : shape.items - 1;
    }
}

static uint32_t grid_of(const lw_sort_job *job, block_shape shape, uint64_t units) {
    const uint64_t resident = (uint64_t)job->call->ctx->device->multiprocessors * shape.resident;
    return (uint32_t)lw_smaller(units, lw_larger(resident, LW_FEWEST_SORTING_BLOCKS));
}

/* Sets the tables' words, unless they are NULL, and returns the size of them all. */
static uint64_t lay_out_tables(const radix_plan *plan, uint64_t *words) {
    const uint64_t sizes[] = {plan->parts * lw_size_of(plan->place) << plan->digit_bits,
                              plan->tiles * sizeof(lw_u16) << plan->digit_bits, 2 * plan->tiles * sizeof(lw_stretch),
                              plan->leaves * sizeof(lw_stretch)};
    uint64_t offset = LW_BUCKET_TABLE + 2 * plan->buckets * sizeof(lw_bucket);
    for (unsigned k = 0; k < sizeof sizes / sizeof *sizes; offset += sizes[k++])
        if (words) words[LW_PART_TABLE_WORD + k] = offset;
    return plan->levels ? offset : 0;
}

/* The first two levels promise nothing, each later one settles a digit's bits, and the last finds one code. Of two
 * leaves in a row the first was too full for the second, so all but those before a bucket or at a bucket's end are half
 * full. */
static void plan_tables(const lw_sort_job *job, radix_plan *plan) {
    const uint32_t bits = lw_code_bits(job->keys.type);
    const uint64_t fitting = job->count / plan->capacity;
    plan->levels = 3 + (bits + plan->digit_bits - 1) / plan->digit_bits;
    plan->buckets = bits < 16 && !plan->is_segmented ? lw_smaller(fitting, 1U << bits) : fitting;
    plan->tiles = job->count / plan->tile + plan->buckets + plan->part_tiles + 1;
    plan->parts = 1 + lw_larger(plan->tiles / plan->part_tiles,
                                lw_smaller(plan->tiles,
                                           2 * LW_PARTS_PER_BLOCK * (uint64_t)grid_of(job, plan->level, plan->tiles)));
    plan->leaves = 2 * fitting + 2 * plan->levels * plan->buckets + plan->tiles;
}

static radix_plan plan_of(const lw_sort_job *job) {
    radix_plan plan = {.is_segmented = is_segmented(job), .place = lw_counting_type(job->count)};
    plan.leaf = fit(job, (block_shape){LW_LEAF_THREADS, LW_LEAF_ITEMS, LW_RESIDENT_LEAVES, 0}, true);
    plan.level = fit(job, (block_shape){LW_LEVEL_THREADS, LW_LEVEL_ITEMS, LW_RESIDENT_LEVELS, 0}, false);
    plan.capacity = plan.leaf.threads * plan.leaf.items;
    plan.tile = (uint32_t)plan.level.threads * plan.level.items;
    /* A tile's row counts the items before it in its part, in 16 bits. */
    plan.part_tiles = 1U << lw_log2(lw_smaller(UINT16_MAX / plan.tile + 1, LW_MAX_PART_TILES));
    plan.digit_bits = LW_DIGIT_BITS;
    if ((job->row_length ? job->row_length : job->count) <= plan.capacity) return plan;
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
    static const char *const files[] = {"algorithms/sort/radix/kernel/levels.h",
                                        "algorithms/sort/radix/kernel/leaves.h",
                                        "algorithms/sort/radix/kernel/bundles.h"};
    const lw_sort_variant *variant = data;
    const lw_sort_job *job = variant->job;
    const radix_plan plan = plan_of(job);
    const uint32_t kind = (uint8_t)variant->traits;
    const block_shape shape = kind == LEVELS ? plan.level : plan.leaf;
    const lw_constant_macro constants[] = {{"ITEMS", shape.items},
                                           {"ITEM_BITS", lw_log2(shape.items)},
                                           {"RESIDENT_BLOCKS", shape.resident},
                                           {"SHARED_BYTES", shape.shared_bytes},
                                           {"TILE", plan.tile},
                                           {"LEAF", plan.capacity},
                                           {"LEAF_BITS", lw_log2(plan.capacity)},
                                           {"DIGIT_BITS", plan.digit_bits},
                                           {"PART_TILES", plan.part_tiles},
                                           {"PARTS_PER_BLOCK", LW_PARTS_PER_BLOCK},
                                           {"IS_SEGMENTED", kind == LEVELS && plan.is_segmented},
                                           {"IS_BUNDLE", kind == BUNDLES},
                                           {"OWN_BINS", own_bins(plan.leaf.items)},
                                           {"CHILD_ITEMS", plan.capacity * LW_CHILD_PERCENT / 100},
                                           {"FEWEST_DIGITS", LW_FEWEST_DIGITS},
                                           {"UNEVEN_HALVES", LW_UNEVEN_SAMPLE_HALVES},
                                           {"CROWDED_SHARE", LW_CROWDED_DIGIT_SHARE},
                                           {"UNBINNED_RUNS", LW_UNBINNED_HALF_RUNS},
                                           {"MOST_RUNS", LW_MOST_HALF_RUNS},
                                           {"UNGUESSED_BITS", LW_UNGUESSED_BITS},
                                           {"PREFETCHES", 2 >> (kind != LEVELS) & 1},
                                           {"PREFETCHES_VALUES", 1},
                                           {"REFINED_RUNS", LW_UNREFINED_HALF_RUNS},
                                           {"MOST_ROUNDS", LW_MOST_ROUNDS},
                                           {"COUNTED_BYTES", LW_COUNTED_BYTES}};
    lw_emit_sorted_items(program, job, shape.threads);
    lw_emit_constants(program, constants, sizeof constants / sizeof *constants);
    lw_emit_typedef(program, "lw_place", plan.place);
    if (lw_info(job->keys.type)->kind == LW_KIND_FLOAT)
        lw_emit_alias(program, "LW_TO_F32", lw_emit_converter(program, job->keys.type, LW_F32));
    lw_emit_file(program, files[kind]);
}

static lw_status find_kernels(lw_sort_job *job) {
    static const char *const names[] = {"lw_sort_levels", "lw_sort_leaves", "lw_sort_bundles"};
    const radix_plan plan = plan_of(job);
    const bool is_used[] = {plan.levels, plan.levels || !plan.is_segmented, plan.is_segmented};
    for (uint32_t kind = LEVELS; kind <= BUNDLES; kind++) {
        const lw_sort_variant variant = {job, kind | plan.digit_bits << 8 | plan.place << 16 |
                                                  (uint32_t)plan.is_segmented << 24};
        if (is_used[kind]) LW_TRY(lw_find_sort_kernel(variant, names[kind], generate, &job->kernels[kind]));
    }
    return LW_OK;
}

static lw_status run(lw_sort_job *job, int kind, block_shape shape, uint64_t units) {
    lw_device *device = job->call->ctx->device;
    const lw_grid grid = {{grid_of(job, shape, units), 1, 1}, {shape.threads, 1, 1}, shape.shared_bytes, false};
    return device->backend->launch(device, job->kernels[kind], &grid, lw_call_words(job->call));
}

/* All digits if one level may do, and else as few as two levels need. */
static uint32_t root_digits(const lw_sort_job *job, const radix_plan *plan) {
    const uint32_t digits = 1U << plan->digit_bits;
    const double children =
        (double)job->count / (double)job->segment_count / (plan->capacity * LW_CHILD_PERCENT / 100.0);
    if (children < 2 * digits || lw_code_bits(job->keys.type) <= 2 * plan->digit_bits) return digits;
    return lw_smaller(digits, lw_larger((uint64_t)sqrt(children), digits / 2));
}

static lw_status launch(lw_sort_job *job) {
    const radix_plan plan = plan_of(job);
    uint64_t *words = job->call->words;
    const uint32_t end = plan.levels ? 1 + plan.levels * LW_LEVEL_PASSES : 0;
    words[LW_PASS_WORD] = LW_PASS_START;
    words[LW_END_PASS_WORD] = end;
    words[LW_MOST_BUCKETS_WORD] = plan.buckets;
    words[LW_MOST_TILES_WORD] = plan.tiles;
    lay_out_tables(&plan, words);
    words[LW_ROOT_DIGITS_WORD] = root_digits(job, &plan);
    if (plan.levels) LW_TRY(run(job, LEVELS, plan.level, 1));
    if (plan.is_segmented)
        LW_TRY(run(job, BUNDLES, plan.leaf,
                   lw_smaller(job->segment_count, (job->count + job->segment_count) / LW_LEAST_BUNDLE_ITEMS + 1)));
    const uint32_t step = job->call->ctx->device->keeps_blocks_running ? end : 1;
    for (uint32_t pass = LW_PASS_COUNT; pass < end; pass += step) {
        words[LW_PASS_WORD] = pass;
        words[LW_END_PASS_WORD] = lw_smaller(pass + step, end);
        LW_TRY(run(job, LEVELS, plan.level, lw_larger(plan.tiles, 32)));
    }
    return plan.levels || !plan.is_segmented ? run(job, LEAVES, plan.leaf, plan.levels ? plan.leaves : 1) : LW_OK;
}

const lw_sorter lw_gpu_radix_sorter = {needs, find_kernels, launch};
