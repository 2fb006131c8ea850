/* Chooses how a top-k is found, and gives it memory. The result does not depend on the choice. */
#include "algorithms/top_k/job.h"

#include "core/intern.h"
#include "core/log2.h"
#include "core/numbers.h"
#include "core/stride.h"
#include "core/tuning.h"

static uint32_t power_covering(uint64_t count) { return count > 1 ? 2U << lw_log2(count - 1) : 1; }

/* An index takes the bits that the code leaves in a word of 32 or 64, if they are enough. */
static void lay_out_candidate(lw_top_traits *traits, lw_type key, uint64_t width) {
    const uint32_t code_bits = lw_code_words(key) * lw_code_bits(key), bits = code_bits + lw_log2(width) + 1;
    traits->index = lw_counting_type(width);
    traits->index_bits = 8 * (uint32_t)lw_size_of(traits->index);
    if (bits <= 64) {
        traits->candidate = bits <= 32 ? LW_U32 : LW_U64;
        traits->index_bits = (uint32_t)lw_smaller(traits->index_bits, (bits <= 32 ? 32 : 64) - code_bits);
        return;
    }
    const uint32_t words = (lw_code_words(key) * (uint32_t)lw_size_of(lw_code_type(key)) * 8 + traits->index_bits) / 32;
    char bounds[16];
    snprintf(bounds, sizeof bounds, "[%u]", words);
    lw_field field = {lw_intern_text("words"), NULL, lw_intern_text(bounds), LW_U32, words, 0};
    const char *name = lw_intern_text("lw_top_words");
    traits->candidate = name && field.bounds ? lw_record_type(name, &field, 1) : LW_UNMADE;
}

static uint32_t tile_items(lw_type item) {
    return 1U << lw_log2(lw_items_in(LW_TOP_TILE_BYTES, item, LW_TOP_TILE_ITEMS));
}

static bool plan_lanes(lw_top_job *job, const lw_device *device) {
    lw_top_traits *traits = &job->traits;
    const uint32_t warp = device->info.warp_size;
    if (job->width > (uint64_t)warp * LW_TOP_LANE_ITEMS || job->k > LW_TOP_LANE_K) return false;
    const uint32_t room = power_covering(job->width);
    traits->method = LW_TOP_BY_LANES;
    traits->items = room > 4 * LW_TOP_LANE_ITEMS ? LW_TOP_LANE_ITEMS : LW_TOP_LANE_ITEMS / 2;
    traits->group = (uint32_t)lw_larger(room / traits->items, 1);
    return true;
}

static bool has_few_rows(const lw_top_job *job) { return job->rows <= job->call.ctx->device->info.multiprocessors; }

static uint64_t most_sorted(uint64_t threads) { return threads * (LW_TOP_SORTED_ITEMS - 1); }

/* With some slack, and odd, so that runs spread over the banks. */
static uint64_t sorted_items(uint64_t count, uint32_t threads) {
    return count < threads ? 1 : lw_larger(power_covering(lw_parts_of(count, threads)), 2) + 1;
}

/* Small blocks wait less at their barriers, and large ones are through a lone row sooner. */
static uint32_t choose_threads(const lw_top_job *job, const lw_device *device) {
    uint32_t most = LW_TOP_THREADS;
    if (job->k <= LW_TOP_COUNTED_K && job->rows * job->width / device->info.multiprocessors > LW_TOP_MANY_KEYS)
        most = LW_TOP_FEWER_THREADS;
    const uint32_t for_row = power_covering(lw_smaller(lw_parts_of(job->width, job->traits.items), most));
    const uint32_t for_k = power_covering(lw_parts_of(job->k, LW_TOP_SORTED_ITEMS - 1));
    const uint32_t for_few = has_few_rows(job) ? power_covering(lw_smaller(job->k, LW_TOP_MOST_THREADS)) : 0;
    const uint64_t threads = lw_larger(lw_larger(for_row, for_k), lw_larger(for_few, device->info.warp_size));
    return lw_fitting_threads(device, (uint32_t)threads);
}

static bool plan_pool(lw_top_job *job, const lw_device *device, uint32_t threads) {
    lw_top_traits *traits = &job->traits;
    const uint64_t k = job->k, size = lw_size_of(traits->candidate);
    const bool counts = k <= lw_smaller(LW_TOP_COUNTED_K, threads);
    /* On an idle device, ordering a whole row is over sooner than pruning it first. */
    const bool keeps_row = has_few_rows(job) && k > threads && job->width <= most_sorted(threads);
    const uint64_t sorted = counts ? 0 : sorted_items(keeps_row ? job->width : k, threads);
    const uint64_t quota = counts      ? lw_larger(job->quota, threads / 2)
                           : keeps_row ? job->width
                                       : lw_smaller(job->quota, threads * sorted);
    const uint64_t least = threads * lw_larger(2 * sorted + 1, LW_TOP_POOLED_ITEMS);
    const uint64_t reserved = LW_RESERVED_SHARED_BYTES + ((2 * sizeof(uint32_t) * threads) << LW_TOP_THREAD_BIN_BITS) +
                              LW_TOP_TILE_ITEMS * size;
    if (sorted > LW_TOP_SORTED_ITEMS || reserved + least * size > device->info.max_shared_bytes) return false;

    /* Unless k is small beside the threads, most of the first tile joins the pool. */
    const uint64_t first_tile = k > threads / 2 ? (uint64_t)threads * traits->items + k : 0;
    const uint64_t wanted = lw_smaller(lw_larger(k * LW_TOP_POOLED_KS, first_tile), job->width + 1);
    job->capacity = lw_larger(lw_smaller(wanted, (device->info.max_shared_bytes - reserved) / size), least);
    job->quota = quota;
    traits->method = LW_TOP_BY_BLOCKS;
    traits->threads = threads;
    traits->sorted_items = (uint32_t)sorted;
    return true;
}

static bool plan_blocks(lw_top_job *job, const lw_device *device) {
    if (job->k > most_sorted(LW_TOP_MOST_THREADS)) return false;
    const uint32_t threads = choose_threads(job, device);
    return plan_pool(job, device, threads) || (threads > LW_TOP_THREADS && plan_pool(job, device, LW_TOP_THREADS));
}

static bool plan_for_warps(lw_top_job *job, const lw_device *device) {
    lw_top_traits *traits = &job->traits;
    traits->threads = LW_TOP_THREADS;
    traits->items = tile_items(job->keys.shape->type);
    job->quota = job->k + job->k / LW_TOP_SLACK_SHARE + LW_TOP_LEAST_SLACK;
    if (plan_lanes(job, device) || plan_blocks(job, device)) return true;
    traits->method = LW_TOP_BY_DIGITS;
    job->sorts = true;
    lw_call_size_scratch(
        &job->call, LW_TOP_ROOM_WORD,
        lw_scratch_bytes(job->rows, LW_TOP_SEARCH_BYTES + (lw_size_of(traits->index) << LW_TOP_DIGIT_BITS)));
    return job->k <= job->width / LW_TOP_SORTED_SHARE && (traits->index == LW_U32 || device->info.has_64_bit_atomics);
}

static bool plan_for_threads(lw_top_job *job, const lw_device *device) {
    lw_top_traits *traits = &job->traits;
    traits->method = LW_TOP_BY_THREADS;
    traits->threads = lw_striding_threads(device, LW_SERIAL_THREADS);
    job->quota = job->k;
    job->capacity = lw_larger(job->k * LW_TOP_POOLED_KS, LW_TOP_RANKED_ITEMS);
    job->workers = (uint64_t)device->info.multiprocessors * traits->threads;
    job->workers = lw_smaller(job->workers, job->rows * lw_top_stage_at(job, 0).parts);
    job->sorts = job->k > LW_TOP_SERIAL_K;
    const uint64_t items = job->capacity + LW_TOP_SIFTED_ITEMS + LW_TOP_RANKED_ITEMS;
    const uint64_t bytes = lw_parts_of(items * lw_size_of(traits->candidate), LW_CPU_LINE_BYTES) * LW_CPU_LINE_BYTES;
    job->call.words[LW_TOP_POOL_BYTES_WORD] = bytes;
    lw_call_size_scratch(&job->call, LW_TOP_ROOM_WORD, lw_scratch_bytes(2 * job->workers, bytes));
    /* A few threads that select are slower than all of them sorting. */
    return !job->sorts || (job->k <= job->width / LW_TOP_SERIAL_SORTED_SHARE &&
                           job->workers * LW_TOP_SERIAL_SORTED_SHARE >= device->info.multiprocessors);
}

static lw_top_stage cut(const lw_top_job *job, uint64_t length, lw_top_traits traits) {
    const uint64_t multiprocessors = job->call.ctx->device->info.multiprocessors;
    uint64_t tile = (uint64_t)traits.threads * traits.items, least = job->quota * LW_TOP_PART_QUOTAS;
    uint64_t tasks = multiprocessors * lw_larger(LW_TOP_BUSY_THREADS / traits.threads, 1);
    if (traits.method == LW_TOP_BY_THREADS) {
        tile = LW_TOP_SIFTED_ITEMS;
        least = lw_larger(job->k * LW_TOP_SERIAL_SORTED_SHARE, LW_TOP_SERIAL_PART);
        tasks = multiprocessors * traits.threads * (job->rows > 1 ? LW_TOP_SERIAL_TASKS : 1);
    } else if (traits.method == LW_TOP_BY_DIGITS) {
        least = tile * LW_TOP_DIGIT_TILES;
    } else if (length <= tile * LW_TOP_UNSPLIT_TILES) {
        least = length;
    }
    const uint64_t parts = lw_larger(lw_smaller(tasks / lw_larger(job->rows, 1), length / lw_larger(least, 1)), 1);
    const uint64_t part_length = lw_parts_of(lw_parts_of(length, tile), parts) * tile;
    return (lw_top_stage){length, lw_parts_of(length, part_length), part_length};
}

lw_top_traits lw_later_top_traits(const lw_top_job *job) {
    lw_top_traits traits = job->traits;
    traits.reads_keys = false;
    if (traits.method == LW_TOP_BY_BLOCKS) traits.items = tile_items(traits.candidate);
    return traits;
}

lw_top_stage lw_top_stage_at(const lw_top_job *job, uint32_t number) {
    if (!number) return cut(job, job->width, job->traits);
    return cut(job, lw_top_stage_at(job, number - 1).parts * job->quota, lw_later_top_traits(job));
}

static lw_status add_stores(lw_top_job *job, lw_type even, uint64_t even_count, lw_type odd, uint64_t odd_count) {
    LW_TRY(lw_call_add_scratch_array(&job->call, even, even_count, &job->stores[0]));
    return lw_call_add_scratch_array(&job->call, odd, odd_count, &job->stores[1]);
}

static lw_status plan_sort(lw_top_job *job, lw_node input, lw_node output, uint64_t row_length) {
    lw_sort_job *sort = &job->sort;
    sort->keys.input = input;
    sort->keys.output = output;
    sort->count = job->rows * row_length;
    sort->segment_count = job->rows;
    sort->row_length = row_length;
    return lw_plan_sort(sort);
}

static lw_status plan_sorting_rows(lw_top_job *job) {
    const uint64_t count = job->rows * job->width;
    job->traits = (lw_top_traits){.method = LW_TOP_BY_SORT, .index = lw_counting_type(count)};
    job->sorts = true;
    lw_call_size_scratch(&job->call, LW_TOP_ROOM_WORD, 0);
    LW_TRY(add_stores(job, job->keys.shape->type, count, job->traits.index, job->indices.shape ? count : 0));
    job->sort.descending = !job->smallest;
    if (job->indices.shape) {
        const lw_array indices = lw_indices(count);
        LW_TRY(lw_call_add(&job->call, "indices", &indices.term, LW_READ, &job->sort.values.input));
        job->sort.values.output = job->stores[1];
    }
    return plan_sort(job, job->keys, job->stores[0], job->width);
}

lw_status lw_plan_top_k(lw_top_job *job) {
    const lw_device *device = job->call.ctx->device;
    const lw_type key = job->keys.shape->type;
    const bool has_warps = !device->backend->run_loop && device->info.has_independent_warps &&
                           device->info.max_block_threads >= LW_TOP_THREADS;
    job->traits = (lw_top_traits){.reads_keys = true};
    job->sorts = false;
    job->quota = job->capacity = job->workers = 0;
    if (lw_size_of(key) > LW_MAX_RADIX_KEY_BYTES || job->k >> 30) return plan_sorting_rows(job);
    lay_out_candidate(&job->traits, key, job->width);
    LW_TRY(lw_check_type(job->traits.candidate));
    if (!(has_warps ? plan_for_warps : plan_for_threads)(job, device)) return plan_sorting_rows(job);

    const lw_type candidate = job->traits.candidate;
    const uint64_t parts = job->traits.method == LW_TOP_BY_DIGITS ? 1 : lw_top_stage_at(job, 0).parts;
    const uint64_t row = parts > 1 || job->sorts ? parts * job->quota : 0;
    const uint64_t later_row = job->sorts ? row : row ? lw_top_stage_at(job, 1).parts * job->quota : 0;
    LW_TRY(add_stores(job, candidate, job->rows * row, candidate, job->rows * later_row));
    return job->sorts ? plan_sort(job, job->stores[0], job->stores[1], row) : LW_OK;
}
