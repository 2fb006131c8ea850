/* Generates and launches the GPU's radix sort. */
#include "algorithms/sort/radix/plan.h"

#include "algorithms/sort/radix/protocol.h"
#include "core/log2.h"
#include "core/numbers.h"
#include "core/tuning.h"

enum { LEVELS, LONE, BUNDLES, PASSES };

static lw_sort_needs needs(const lw_sort_job *job) {
    const lw_radix_plan plan = lw_plan_radix_sort(job), skewed = lw_plan_for_skew(job, &plan);
    return (lw_sort_needs){lw_larger(lw_lay_out_radix_tables(&plan, NULL), lw_lay_out_radix_tables(&skewed, NULL)),
                           plan.levels || plan.strips};
}

static lw_radix_plan plan_of_kind(const lw_sort_job *job, const lw_radix_plan *plan, uint32_t kind) {
    return kind == PASSES ? lw_plan_for_skew(job, plan) : *plan;
}

static bool is_flat(const lw_sorted_items *items) { return lw_is_one_column(items) && items->is_input_plain; }

/* Left alone, the compiler would take so many that half of the blocks fit. */
static void note_registers(lw_program *program, lw_radix_shape shape) {
    const uint64_t threads = (uint64_t)shape.threads * lw_smaller(shape.resident, LW_NOTED_SORTERS);
    const uint64_t registers = lw_smaller(LW_MULTIPROCESSOR_REGISTERS / threads / 8 * 8, 255);
    lw_emit(program, "#define LW_REGISTER_NOTE \"" LW_MOST_REGISTERS "%u\"\n", (unsigned)registers);
}

static void generate(lw_program *program, const void *data) {
    static const char *const files[] = {"algorithms/sort/radix/kernel/levels.h", "algorithms/sort/radix/kernel/lone.h",
                                        "algorithms/sort/radix/kernel/bundles.h",
                                        "algorithms/sort/radix/kernel/passes.h"};
    const lw_sort_variant *variant = data;
    const lw_sort_job *job = variant->job;
    const uint32_t kind = variant->traits & 3;
    const lw_radix_plan usual = lw_plan_radix_sort(job), plan = plan_of_kind(job, &usual, kind);
    const lw_radix_shape shape = plan.shape;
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
        {"SCATTERS", kind == PASSES},
        {"IS_FLAT", is_flat(&job->keys) && is_flat(&job->values)},
        {"ONLY_FILLS", plan.only_fills},
        {"COUNTING_LEAD", LW_COUNTING_LEAD},
        {"OWN_BINS", shape.bins},
        {"CHILD_ITEMS", plan.tile * LW_CHILD_PERCENT / 100},
        {"FULLEST_PERCENT", LW_FULLEST_LEAF_PERCENT},
        {"ROOT_DIGITS", LW_FEWEST_ROOT_DIGITS},
        {"FEWEST_DIGITS", LW_FEWEST_DIGITS},
        {"PART_TILES", LW_PART_TILES},
        {"UNSUMMED_TILES", LW_UNSUMMED_TILES},
        {"NEAR_RUNS", LW_NEAR_RUNS},
        {"PLENTY_ERRANDS", LW_PLENTY_ERRANDS},
        {"DEALING_WARPS", (uint32_t)lw_smaller(LW_DEALING_WARPS, shape.threads / program->device->info.warp_size)},
        {"UNEVEN_HALVES", LW_UNEVEN_SAMPLE_HALVES},
        {"CROWDED_SHARE", LW_CROWDED_DIGIT_SHARE},
        {"UNBINNED_RUNS", LW_UNBINNED_HALF_RUNS},
        {"MOST_RUNS", LW_MOST_HALF_RUNS},
        {"REFINED_RUNS", LW_UNREFINED_HALF_RUNS},
        {"MOST_ROUNDS", LW_MOST_ROUNDS_PER_ITEM * shape.items},
        {"TRIAL_ROUND", LW_TRIAL_ROUND},
        {"UNGUESSED_BITS", LW_UNGUESSED_BITS},
        {"PREFETCHES", plan.prefetches},
        {"FALLING_SHARE", LW_FALLING_TIE_SHARE},
        {"LONGEST_TIE", LW_LONGEST_TIE},
        {"CODES_SAY_ALL", plan.codes_say_all},
        {"COUNTED_SHARE", LW_COUNTED_SHARE},
        {"COUNTED_TILES", LW_COUNTED_TILES},
        {"BUCKET_TILES", LW_BUCKET_TILES}};
    if (program->device->takes_register_note) note_registers(program, shape);
    lw_emit_sorted_items(program, job, shape.threads);
    lw_emit_constants(program, constants, sizeof constants / sizeof *constants);
    lw_emit_typedef(program, "lw_place", plan.place);
    if (lw_info(job->keys.type)->kind == LW_KIND_FLOAT)
        lw_emit_alias(program, "LW_TO_F32", lw_emit_converter(program, job->keys.type, LW_F32));
    lw_emit_file(program, files[kind]);
}

static lw_status find_kernels(lw_sort_job *job) {
    static const char *const names[] = {"lw_sort_levels", "lw_sort_lone", "lw_sort_bundles", "lw_sort_passes"};
    const lw_radix_plan usual = lw_plan_radix_sort(job);
    for (uint32_t kind = LEVELS; kind <= PASSES; kind++) {
        const lw_radix_plan plan = plan_of_kind(job, &usual, kind);
        const bool is_used[] = {plan.levels, !plan.levels && !plan.strips && !plan.is_segmented, plan.is_segmented,
                                plan.strips};
        const uint64_t traits = kind | (uint64_t)plan.is_segmented << 2 | plan.digit_bits << 4 | plan.place << 8 |
                                plan.shape.items << 16 | (uint64_t)plan.shape.threads << 32;
        if (is_used[kind])
            LW_TRY(lw_find_sort_kernel((lw_sort_variant){job, traits}, names[kind], generate, &job->kernels[kind]));
    }
    return LW_OK;
}

static lw_status run(lw_sort_job *job, int kind, lw_radix_shape shape, uint32_t blocks) {
    lw_device *device = job->call->ctx->device;
    const lw_grid grid = {{blocks, 1, 1}, {shape.threads, 1, 1}, shape.shared_bytes, false};
    return lw_launch_early(device, job->kernels[kind], &grid, lw_call_words(job->call));
}

static lw_status launch_passes(lw_sort_job *job, const lw_radix_plan *plan) {
    uint64_t *words = job->call->words;
    words[LW_STRIPS_WORD] = plan->strips;
    words[LW_STRIP_TILES_WORD] = plan->strip_tiles;
    words[LW_IN_PLACE_WORD] = job->is_in_place || words[LW_ROUND_WORD] + 1 < job->rounds;
    words[LW_PASS_WORD] = LW_PASS_START;
    if (!words[LW_HAS_RIVAL_WORD]) LW_TRY(run(job, PASSES, plan->shape, LW_CLEARING_BLOCKS));
    words[LW_PASS_WORD] = LW_PASS_WORK;
    return run(job, PASSES, plan->shape, plan->strips);
}

static lw_status launch_levels(lw_sort_job *job, lw_radix_plan plan) {
    uint64_t *words = job->call->words;
    const uint32_t end = plan.levels ? LW_PASS_SUM + (plan.levels - 1) * LW_LEVEL_PASSES : 0;
    if (!plan.levels && !plan.is_segmented) return run(job, LONE, plan.shape, 1);
    words[LW_PASS_WORD] = LW_PASS_START;
    words[LW_END_PASS_WORD] = end;
    words[LW_MOST_BUCKETS_WORD] = plan.buckets;
    words[LW_MOST_ERRANDS_WORD] = plan.errands;
    words[LW_MOST_ROWS_WORD] = plan.rows;

    lw_lay_out_radix_tables(&plan, words);
    if (plan.levels) LW_TRY(run(job, LEVELS, plan.shape, 1));
    const uint64_t bundlers =
        lw_smaller(job->segment_count, (job->count + job->segment_count) / LW_LEAST_BUNDLE_ITEMS + 1);
    if (plan.is_segmented) LW_TRY(run(job, BUNDLES, plan.shape, lw_sorting_blocks(job, plan.shape, bundlers)));
    const uint32_t step = job->call->ctx->device->keeps_blocks_running ? end : 1;
    for (uint32_t pass = LW_PASS_WORK; pass < end; pass += step) {
        words[LW_PASS_WORD] = pass;
        words[LW_END_PASS_WORD] = lw_smaller(pass + step, end);
        LW_TRY(run(job, LEVELS, plan.shape, lw_sorting_blocks(job, plan.shape, lw_smaller(plan.rows, plan.errands))));
    }
    return LW_OK;
}

static lw_status launch(lw_sort_job *job) {
    const lw_radix_plan plan = lw_plan_radix_sort(job), skewed = lw_plan_for_skew(job, &plan);
    job->call->words[LW_HAS_RIVAL_WORD] = plan.levels && skewed.strips;
    if (!plan.strips) LW_TRY(launch_levels(job, plan));
    return skewed.strips ? launch_passes(job, &skewed) : LW_OK;
}

const lw_sorter lw_gpu_radix_sorter = {needs, find_kernels, launch};
