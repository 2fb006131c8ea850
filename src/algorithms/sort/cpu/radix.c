/* Plans the radix sort on a CPU: how many threads work, and the room that each has. See kernel/radix.h. */
#include "algorithms/sort/job.h"

#include "algorithms/sort/cpu/protocol.h"
#include "core/log2.h"
#include "core/numbers.h"
#include "core/stride.h"
#include "core/tuning.h"

/* A sort may take 4 MiB and a tenth of its items' size besides their copy. Some of that goes to aligning the copy. */
enum { FREE_BYTES = (4 << 20) - (64 << 10), FREE_PART = 10 };

static uint64_t longest_segment(const lw_sort_job *job) { return job->row_length ? job->row_length : job->count; }

/* In bytes. A leaf sorts numbers, which have an item's index below its code unless it is bare. */
typedef struct {
    uint32_t key, value, item, number;
    bool is_bare;
} item_sizes;

static item_sizes sizes_of(const lw_sort_job *job) {
    const uint32_t key = lw_sorted_size(&job->keys), value = job->values.type ? lw_sorted_size(&job->values) : 0;
    const bool is_bare = !value && lw_has_decoder(job->keys.type);
    const uint32_t bits = 8 * key + (is_bare ? 0 : LW_MOST_INDEX_BITS);
    return (item_sizes){key, value, key + value, bits > 32 ? 8 : 4, is_bare};
}

/* A power of two. */
static uint32_t run_items(item_sizes sizes) {
    const uint32_t narrower = sizes.value && sizes.value < sizes.key ? sizes.value : sizes.key;
    return 1U << lw_log2(lw_smaller(LW_CPU_RUN_BYTES / narrower, 4 * LW_CPU_RUN_BYTES / sizes.item));
}

static uint64_t whole_lines(uint64_t bytes) {
    return (bytes + LW_CPU_LINE_BYTES - 1) / LW_CPU_LINE_BYTES * LW_CPU_LINE_BYTES;
}

/* A split's runs use the arrays in which a leaf holds its items. */
static void lay_out_room(const lw_sort_job *job, item_sizes sizes, lw_cpu_sort_plan *plan) {
    const uint64_t items = plan->leaf_items, longest = longest_segment(job);
    uint64_t buckets = 0, held = items, stretches = 0;
    if (longest > items) {
        const uint64_t wanted =
            lw_larger(longest / lw_smaller(LW_CPU_BUCKET_ITEMS, items / 3), plan->workers * LW_CPU_THREAD_BUCKETS);
        const uint64_t run = run_items(sizes), affordable = lw_smaller(4 * items / run, LW_CPU_MOST_BUCKETS);
        buckets = lw_larger(lw_smaller(wanted, affordable), LW_CPU_LEAST_BUCKETS) + 2;
        held = lw_larger(items, buckets * run);
        stretches = longest / lw_smaller(items, LW_CPU_LONE_ITEMS);
    }
    const uint64_t numbers = LW_NETWORK_MARGIN + items * sizes.number + LW_NETWORK_MARGIN;
    const uint64_t bytes[LW_ROOM_ARRAYS] = {[LW_NUMBERS_ARRAY] = numbers,
                                            [LW_BINNED_ARRAY] = numbers,
                                            [LW_HELD_KEYS_ARRAY] = held * sizes.key,
                                            [LW_HELD_VALUES_ARRAY] = held * sizes.value,
                                            [LW_BIN_TALLIES_ARRAY] = (items / LW_CPU_BIN_ITEMS + 5) * sizeof(uint16_t),
                                            [LW_CROWDS_ARRAY] = items / LW_CPU_NETWORK_PHASES * 2 * sizeof(uint32_t),
                                            [LW_TALLIES_ARRAY] = (buckets + 1) * sizeof(uint64_t),
                                            [LW_PLACES_ARRAY] = buckets * sizeof(uint64_t),
                                            [LW_TURNS_ARRAY] = buckets * sizeof(uint32_t),
                                            [LW_TEAM_STARTS_ARRAY] = (buckets + 1) * sizeof(uint64_t),
                                            [LW_OWN_STARTS_ARRAY] = (buckets + 1) * sizeof(uint64_t),
                                            [LW_STRETCHES_ARRAY] = stretches * sizeof(lw_stretch)};
    plan->most_buckets = buckets;
    plan->room_bytes = 0;
    for (int k = 0; k < LW_ROOM_ARRAYS; k++) {
        plan->arrays[k] = plan->room_bytes;
        plan->room_bytes += whole_lines(bytes[k]);
    }
}

/* Where scratch is short, leaves shrink first, and then fewer threads work. */
static void make_plan(const lw_sort_job *job, lw_cpu_sort_plan *plan) {
    const item_sizes sizes = sizes_of(job);
    const uint64_t count = job->count, bytes = lw_scratch_bytes(count, sizes.item);
    const uint32_t cached = LW_CPU_LEAF_BYTES / (2 * sizes.number + (sizes.is_bare ? 0 : sizes.item));
    plan->workers = 1;
    plan->leaf_items = lw_smaller(lw_smaller(cached, 1 << LW_MOST_INDEX_BITS), longest_segment(job));
    plan->streams = bytes > LW_CPU_LEAST_CACHE_BYTES / 2;
    plan->arrivals = plan->tickets = plan->long_count = 0;
    plan->has_bad_offsets = false;
    plan->first_room = whole_lines(sizeof *plan + count / LW_CPU_LONE_ITEMS * sizeof(lw_range));
    if (count > LW_CPU_LONE_ITEMS && job->call->ctx->device->info.multiprocessors > 1) {
        plan->workers = lw_smaller(job->call->ctx->device->info.multiprocessors, count / LW_CPU_WORKER_ITEMS);
        /* A segment that threads should share must be too long for a leaf. */
        plan->leaf_items =
            lw_smaller(plan->leaf_items, lw_larger(LW_CPU_LONE_ITEMS, count / plan->workers / LW_CPU_LONE_PARTS));
    }
    const uint64_t budget = FREE_BYTES + bytes / FREE_PART - plan->first_room;
    for (;; plan->leaf_items -= plan->leaf_items / 4) {
        lay_out_room(job, sizes, plan);
        if (plan->workers * plan->room_bytes <= budget) return;
        if (plan->leaf_items < LW_CPU_LEAST_LEAF_ITEMS) break;
    }
    plan->workers = lw_larger(1, budget / plan->room_bytes);
}

static lw_sort_needs needs(const lw_sort_job *job) {
    lw_cpu_sort_plan plan;
    make_plan(job, &plan);
    return (lw_sort_needs){plan.first_room + plan.workers * plan.room_bytes, plan.most_buckets != 0};
}

static void generate(lw_program *program, const void *data) {
    const lw_sort_job *job = ((const lw_sort_variant *)data)->job;
    const item_sizes sizes = sizes_of(job);
    const lw_constant_macro constants[] = {
        {"NUMBER_BYTES", sizes.number},
        {"KEY_COLUMN_COUNT", job->keys.column_count},
        {"VALUE_COLUMN_COUNT", job->values.column_count},
        {"BATCH", 1U << lw_log2(lw_larger(LW_CPU_SORT_BATCH_BYTES / sizes.item, LW_CPU_LINE_BYTES))},
        {"RUN", run_items(sizes)},
        {"SAMPLES", LW_CPU_SORT_SAMPLES},
        {"ITEMS_PER_SAMPLE", LW_CPU_ITEMS_PER_SAMPLE},
        {"MOST_SAMPLES", LW_CPU_MOST_SAMPLES},
        {"MOST_STEPS", LW_CPU_MOST_STEPS},
        {"LEAST_BUCKETS", LW_CPU_LEAST_BUCKETS},
        {"BIN_ITEMS", LW_CPU_BIN_ITEMS},
        {"PHASES", LW_CPU_NETWORK_PHASES},
        {"QUICK_BITONIC_NUMBERS", LW_CPU_QUICK_BITONIC_NUMBERS},
        {"SLOW_BITONIC_VECTORS", LW_CPU_SLOW_BITONIC_VECTORS},
        {"RANKED_ITEMS", LW_CPU_RANKED_ITEMS},
        {"LONE_ITEMS", LW_CPU_LONE_ITEMS},
        {"LONE_PARTS", LW_CPU_LONE_PARTS},
        {"TICKETS", LW_CPU_TICKETS},
        {"TICKET_ITEMS", LW_CPU_TICKET_ITEMS},
        {"THREAD_BUCKETS", LW_CPU_THREAD_BUCKETS},
        {"BUCKET_ITEMS", LW_CPU_BUCKET_ITEMS},
        {"USUAL_BUCKETS", LW_CPU_USUAL_BUCKETS},
        {"SLOTS_AHEAD", LW_CPU_SLOTS_AHEAD},
        {"COUNTED_TOGETHER", LW_CPU_COUNTED_TOGETHER},
        {"STREAMED_LEAVES", LW_CPU_STREAMED_LEAVES},
        {"PREFETCH_BYTES", LW_CPU_PREFETCH_BYTES}};
    lw_emit_sorted_items(program, job, 1);
    lw_emit_constants(program, constants, sizeof constants / sizeof *constants);
    lw_emit_typedef(program, "lw_number", sizes.number == 8 ? LW_U64 : LW_U32);
    lw_emit_file(program, "algorithms/sort/cpu/kernel/radix.h");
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
