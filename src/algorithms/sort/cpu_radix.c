/* Plans the radix sort on a CPU: how many threads work, and the room that each has. See kernel/cpu_radix.h. */
#include "algorithms/sort/job.h"

#include "algorithms/sort/cpu_tuning.h"
#include "algorithms/sort/kernel/cpu_plan.h"
#include "core/log2.h"
#include "core/stride.h"
#include "core/tuning.h"

/* A sort may take 4 MiB and a tenth of its items' size besides their copy. Some of that goes to aligning the copy. */
enum { FREE_BYTES = (4 << 20) - (64 << 10), FREE_PART = 10 };

static uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

static uint32_t value_size(const lw_sort_job *job) { return job->values.type ? lw_sorted_size(&job->values) : 0; }
static uint32_t item_size(const lw_sort_job *job) { return lw_sorted_size(&job->keys) + value_size(job); }
static uint64_t longest_segment(const lw_sort_job *job) { return job->row_length ? job->row_length : job->count; }
static bool is_bare(const lw_sort_job *job) { return !job->values.type && lw_has_decoder(job->keys.type); }

/* A leaf sorts numbers, which have an item's index below its code unless it is bare. */
static uint32_t number_size(const lw_sort_job *job) {
    return lw_code_bits(job->keys.type) + (is_bare(job) ? 0 : lw_log2(LW_CPU_MOST_LEAF_ITEMS)) > 32 ? 8 : 4;
}

/* A power of two. */
static uint32_t run_items(const lw_sort_job *job) {
    const uint32_t key = lw_sorted_size(&job->keys), value = value_size(job);
    const uint64_t items = LW_CPU_RUN_BYTES / (value && value < key ? value : key);
    return 1U << lw_log2(smaller(items, 4 * LW_CPU_RUN_BYTES / item_size(job)));
}

static uint64_t whole_lines(uint64_t bytes) {
    return (bytes + LW_CPU_LINE_BYTES - 1) / LW_CPU_LINE_BYTES * LW_CPU_LINE_BYTES;
}

/* A split's runs use the arrays in which a leaf holds its items. */
static void lay_out_room(const lw_sort_job *job, lw_cpu_sort_plan *plan) {
    const uint64_t items = plan->leaf_items, run = run_items(job);
    const bool splits = longest_segment(job) > items;
    const uint64_t buckets = plan->most_buckets =
        splits ? smaller(larger(2 * items / run, LW_CPU_LEAST_BUCKETS),
                         smaller(LW_CPU_MOST_BUCKETS,
                                 larger(job->count / LW_CPU_BUCKET_ITEMS * 2, plan->workers * LW_CPU_TICKETS))) +
                     2
               : 0;
    const uint64_t held = larger(items, buckets * run), numbers = items * number_size(job) + 2 * LW_NETWORK_MARGIN;
    const uint64_t sizes[LW_ROOM_ARRAYS] = {
        [LW_NUMBERS_ARRAY] = numbers,
        [LW_BINNED_ARRAY] = numbers,
        [LW_HELD_KEYS_ARRAY] = held * lw_sorted_size(&job->keys),
        [LW_HELD_VALUES_ARRAY] = held * value_size(job),
        [LW_BIN_TALLIES_ARRAY] = (items / LW_CPU_BIN_ITEMS + 2) * sizeof(uint32_t),
        [LW_CROWDS_ARRAY] = items / LW_CPU_NETWORK_PHASES * 2 * sizeof(uint32_t),
        [LW_TALLIES_ARRAY] = (buckets + 1) * sizeof(uint64_t),
        [LW_PLACES_ARRAY] = buckets * sizeof(uint64_t),
        [LW_SLOTS_ARRAY] = buckets * sizeof(uint32_t),
        [LW_TEAM_STARTS_ARRAY] = (buckets + 1) * sizeof(uint64_t),
        [LW_OWN_STARTS_ARRAY] = (buckets + 1) * sizeof(uint64_t),
        [LW_STRETCHES_ARRAY] =
            splits * (longest_segment(job) / smaller(items, LW_CPU_LONE_ITEMS) + 1) * sizeof(lw_stretch)};
    plan->room_bytes = 0;
    for (int k = 0; k < LW_ROOM_ARRAYS; k++) {
        plan->arrays[k] = plan->room_bytes;
        plan->room_bytes += whole_lines(sizes[k]);
    }
}

static void make_plan(const lw_sort_job *job, lw_cpu_sort_plan *plan) {
    const uint64_t bytes = lw_scratch_bytes(job->count, item_size(job));
    const uint64_t threads = job->count > LW_CPU_LONE_ITEMS ? job->call->ctx->device->multiprocessors : 1;
    const uint64_t cached = LW_CPU_LEAF_BYTES / (2 * number_size(job) + (is_bare(job) ? 0 : item_size(job)));
    *plan = (lw_cpu_sort_plan){.workers = larger(1, smaller(threads, job->count / LW_CPU_WORKER_ITEMS)),
                               .leaf_items = smaller(smaller(cached, LW_CPU_MOST_LEAF_ITEMS), longest_segment(job)),
                               .bucket_items = LW_CPU_BUCKET_ITEMS,
                               .streams = bytes > LW_CPU_STREAMING_BYTES / 2};
    /* Where threads may share a segment, it must be too long for a leaf. */
    if (plan->workers > 1 && longest_segment(job) > LW_CPU_LONE_ITEMS)
        plan->leaf_items =
            smaller(plan->leaf_items, larger(LW_CPU_LONE_ITEMS, job->count / plan->workers / LW_CPU_LONE_PARTS));
    plan->first_room = whole_lines(sizeof *plan + job->count / LW_CPU_LONE_ITEMS * sizeof(lw_range));
    const uint64_t budget = FREE_BYTES + bytes / FREE_PART - plan->first_room;
    for (;; plan->leaf_items -= plan->leaf_items / 4) {
        lay_out_room(job, plan);
        if (plan->room_bytes <= budget / plan->workers || plan->leaf_items < LW_CPU_LEAST_LEAF_ITEMS) break;
    }
    plan->workers = larger(1, smaller(plan->workers, budget / plan->room_bytes));
}

static lw_sort_needs needs(const lw_sort_job *job) {
    lw_cpu_sort_plan plan;
    make_plan(job, &plan);
    return (lw_sort_needs){plan.first_room + plan.workers * plan.room_bytes, plan.most_buckets != 0};
}

static void generate(lw_program *program, const void *data) {
    const lw_sort_job *job = ((const lw_sort_variant *)data)->job;
    const lw_constant_macro constants[] = {
        {"NUMBER_BYTES", number_size(job)},
        {"KEY_COLUMN_COUNT", job->keys.column_count},
        {"VALUE_COLUMN_COUNT", job->values.column_count},
        {"BATCH", 1U << lw_log2(larger(LW_CPU_SORT_BATCH_BYTES / item_size(job), LW_CPU_LINE_BYTES))},
        {"RUN", run_items(job)},
        {"SAMPLES", LW_CPU_SORT_SAMPLES},
        {"LEAST_BUCKETS", LW_CPU_LEAST_BUCKETS},
        {"BIN_ITEMS", LW_CPU_BIN_ITEMS},
        {"PHASES", LW_CPU_NETWORK_PHASES},
        {"RANKED_ITEMS", LW_CPU_RANKED_ITEMS},
        {"LONE_ITEMS", LW_CPU_LONE_ITEMS},
        {"LONE_PARTS", LW_CPU_LONE_PARTS},
        {"TICKETS", LW_CPU_TICKETS},
        {"STREAMED_LEAVES", LW_CPU_STREAMED_LEAVES},
        {"PREFETCH_BYTES", LW_CPU_PREFETCH_BYTES}};
    lw_emit_sorted_items(program, job, 1);
    lw_emit_constants(program, constants, sizeof constants / sizeof *constants);
    lw_emit_typedef(program, "lw_number", number_size(job) == 8 ? LW_U64 : LW_U32);
    lw_emit_file(program, "algorithms/sort/kernel/cpu_radix.h");
}

static lw_status find_kernels(lw_sort_job *job) {
    return lw_find_sort_kernel((lw_sort_variant){job, 0}, "lw_radix_sort", generate, job->kernels);
}

static lw_status launch(lw_sort_job *job) {
    lw_cpu_sort_plan *plan = (lw_cpu_sort_plan *)lw_call_address(job->call, LW_TABLES_WORD);
    make_plan(job, plan);
    return lw_run_strided(job->call, job->kernels[0], plan->workers, (lw_stride){1, 0, 1, LW_CPU_PARALLEL_WORK});
}

const lw_sorter lw_cpu_radix_sorter = {needs, find_kernels, launch};
