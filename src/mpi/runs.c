/* The pieces lie in the order of their ranks, so a stable merge or sort of them is stable overall. */
#include "mpi/runs.h"

#include "core/numbers.h"
#include "core/tuning.h"
#include "mpi/rooms.h"

lw_items lw_items_within(const lw_items *all, uint64_t begin, uint64_t end) {
    lw_items part = {.keys = lw_slice(all->keys, begin, end - begin)};
    if (lw_is_given(&all->values.term)) part.values = lw_slice(all->values, begin, end - begin);
    return part;
}

lw_status lw_sort_items(const lw_runs *runs, lw_items from, lw_items to) {
    lw_sort_options options = *runs->options;
    options.values = from.values;
    options.values_out = to.values;
    return lw_sort(runs->group->ctx, from.keys, to.keys, &options);
}

static uint64_t item_count(const lw_runs *runs) { return lw_count(runs->output.keys); }

static lw_status sort_again(const lw_runs *runs) {
    return lw_sort_items(runs, lw_items_within(&runs->received, 0, item_count(runs)), runs->output);
}

static lw_status merge(const lw_runs *runs, lw_items first, lw_items second, lw_items to) {
    const lw_merge_options options = {first.values, second.values, to.values, runs->options->descending,
                                      runs->options->less};
    return lw_merge(runs->group->ctx, first.keys, second.keys, to.keys, &options);
}

static lw_status try_each_way(const lw_runs *runs) {
    const uint64_t count = item_count(runs);
    const lw_items first = lw_items_within(&runs->received, 0, count / 2),
                   second = lw_items_within(&runs->received, count / 2, count);
    LW_TRY(sort_again(runs));
    LW_TRY(merge(runs, first, second, lw_items_within(&runs->sorted, 0, count)));
    return merge(runs, first, second, runs->output);
}

lw_status lw_rehearse_combining(const lw_runs *runs) { return LW_DRY(runs->group, try_each_way(runs)); }

static uint64_t count_runs(const lw_group *group) {
    uint64_t count = 0;
    for (int rank = 0; rank < group->size; rank++) count += group->received[rank] < group->received[rank + 1];
    return count;
}

lw_bool lw_uses_own_piece_in_place(const lw_group *group) { return count_runs(group) <= 2; }

static lw_status merge_at_most_two(const lw_runs *runs) {
    const lw_group *group = runs->group;
    const lw_items none = lw_items_within(&runs->received, 0, 0);
    lw_items pieces[] = {none, none}, *next = pieces;
    for (int rank = 0; rank < group->size && next < pieces + 2; rank++) {
        const bool is_own = rank == group->rank;
        const uint64_t *cuts = (is_own ? group->sent : group->received) + rank;
        if (cuts[0] < cuts[1]) *next++ = lw_items_within(is_own ? &runs->sorted : &runs->received, cuts[0], cuts[1]);
    }
    return merge(runs, pieces[0], pieces[1], runs->output);
}

/* The runs, cut at the same keys into chunks that are merged one after another. */
typedef struct {
    uint64_t run_count, count;
    const uint64_t *cuts; /* chunk c of run k begins at cuts[k * stride + c] */
    uint64_t stride;
    lw_items rooms[2]; /* which a chunk's levels write in turn */
} chunks;

static lw_range range_of(const chunks *all, uint64_t run, uint64_t chunk) {
    const uint64_t *cuts = all->cuts + run * all->stride + chunk;
    return run < all->run_count ? (lw_range){cuts[0], cuts[1]} : (lw_range){0, 0};
}

/* Sets edges[k] to the chunk's items in the runs before k, and returns them all. */
static uint64_t measure_chunk(const chunks *all, uint64_t chunk, uint64_t *edges) {
    for (uint64_t k = 0; k < all->run_count; k++) {
        const lw_range range = range_of(all, k, chunk);
        edges[k + 1] = edges[k] + range.end - range.begin;
    }
    return edges[all->run_count];
}

/* Neighbouring runs are merged until two are left, and those into `output`. */
static lw_status merge_chunk(const lw_runs *runs, const chunks *all, uint64_t chunk, const uint64_t *edges,
                             const lw_items *output) {
    const uint64_t count = all->run_count;
    const lw_items *from = &runs->received;
    for (uint64_t width = 1, level = 0; width < count; width *= 2, level++) {
        const lw_items *to = 2 * width < count ? &all->rooms[level % 2] : output;
        for (uint64_t k = 0; k < count; k += 2 * width) {
            const uint64_t middle = edges[lw_smaller(k + width, count)], end = edges[lw_smaller(k + 2 * width, count)];
            const lw_range first = level ? (lw_range){edges[k], middle} : range_of(all, k, chunk);
            const lw_range second = level ? (lw_range){middle, end} : range_of(all, k + 1, chunk);
            LW_TRY(merge(runs, lw_items_within(from, first.begin, first.end),
                         lw_items_within(from, second.begin, second.end), lw_items_within(to, edges[k], end)));
        }
        from = to;
    }
    return LW_OK;
}

/* Evenly spaced keys of the longest run. */
static lw_status pick_chunk_keys(const lw_runs *runs, const chunks *whole, uint64_t count, uint64_t *places,
                                 lw_array *keys) {
    lw_range longest = {0, 0};
    for (uint64_t k = 0; k < whole->run_count; k++) {
        const lw_range run = range_of(whole, k, 0);
        if (run.end - run.begin > longest.end - longest.begin) longest = run;
    }
    for (uint64_t k = 0; k < count; k++) places[k] = longest.begin + (longest.end - longest.begin) / count * k;
    LW_TRY(lw_host_room(runs->group, LW_KEYS_ROOM, lw_type_of(runs->received.keys), count, keys));
    return lw_gather(runs->group->ctx, runs->received.keys, LW_HOST(places, count), *keys, NULL);
}

static lw_status cut_chunks(const lw_runs *runs, const chunks *whole, chunks *cut) {
    const lw_order_options order = {runs->options->descending, runs->options->less};
    lw_array table, keys;
    LW_TRY(lw_host_room(runs->group, LW_VALUES_ROOM, LW_U64, cut->run_count * cut->stride, &table));
    uint64_t *row = lw_data(table);
    cut->cuts = row;
    LW_TRY(pick_chunk_keys(runs, whole, cut->count, row, &keys));
    for (uint64_t k = 0; k < cut->run_count; k++, row += cut->stride) {
        const lw_range run = range_of(whole, k, 0);
        LW_TRY(lw_lower_bound(runs->group->ctx, lw_items_within(&runs->received, run.begin, run.end).keys, keys,
                              LW_HOST(row, cut->count), &order));
        row[0] = run.begin;
        /* They could fall if `less` contradicts itself. */
        for (uint64_t c = 1; c < cut->count; c++) row[c] = lw_larger(row[c - 1], run.begin + row[c]);
        row[cut->count] = run.end;
    }
    return LW_OK;
}

/* One core keeps a chunk in its cache through all the levels, where each would otherwise wait for memory. That only
 * saves time, so trouble leaves the runs whole. */
static chunks choose_chunks(const lw_runs *runs, const chunks *whole) {
    const lw_device_info *device = lw_device_of(runs->group->ctx);
    const size_t size = lw_size_of(lw_type_of(runs->sorted.keys)) + lw_size_of(lw_type_of(runs->sorted.values));
    const uint64_t count = item_count(runs) * size / LW_MERGED_CHUNK_BYTES, half = item_count(runs) / 2;
    chunks cut = {
        whole->run_count, count, NULL, count + 1, {runs->sorted, lw_items_within(&runs->sorted, half, 2 * half)}};
    if (device->multiprocessors > 1 || count <= 2 || cut_chunks(runs, whole, &cut) != LW_OK) return *whole;
    for (uint64_t chunk = 0; chunk < count; chunk++)
        if (measure_chunk(&cut, chunk, runs->group->offsets) > half) return *whole;
    return cut;
}

static lw_status merge_many(const lw_runs *runs, uint64_t run_count) {
    const lw_group *group = runs->group;
    uint64_t *cut = group->sent, *edges = group->offsets;
    for (int rank = 1; rank <= group->size; rank++)
        if (group->received[rank] > *cut) *++cut = group->received[rank];
    const chunks all = choose_chunks(runs, &(chunks){run_count, 1, group->sent, 1, {runs->sorted, runs->received}});
    for (uint64_t chunk = 0, begin = 0; chunk < all.count; chunk++, begin += edges[run_count]) {
        const lw_items output = lw_items_within(&runs->output, begin, begin + measure_chunk(&all, chunk, edges));
        LW_TRY(merge_chunk(runs, &all, chunk, edges, &output));
    }
    return LW_OK;
}

lw_status lw_combine_runs(const lw_runs *runs) {
    if (lw_uses_own_piece_in_place(runs->group)) return merge_at_most_two(runs);
    const uint64_t count = count_runs(runs->group);
    const bool are_many = count > LW_MOST_MERGED_RUNS && !lw_is_given(&runs->options->less.term);
    return are_many || item_count(runs) / count < LW_SHORTEST_MERGED_RUNS ? sort_again(runs) : merge_many(runs, count);
}
