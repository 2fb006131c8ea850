/* Each rank sorts its items, sends each other rank one piece of them, and merges the pieces that it gets. */
#include "core/numbers.h"
#include "mpi/exchange.h"
#include "mpi/meeting.h"
#include "mpi/rooms.h"
#include "mpi/splitters.h"
#include <inttypes.h>

/* Sorting again is quicker than merging more runs than this, or several that are shorter than this on average. */
enum { MOST_MERGED_RUNS = 32, SHORTEST_MERGED_RUNS = 4096 };

typedef struct {
    lw_array keys, values;
} items;

typedef struct {
    lw_group *group;
    const lw_sort_options *options;
    items input, output;
    items sorted, spare; /* each has room for the input or the output */
    bool has_values;
} job;

static items slice(const job *self, const items *all, uint64_t begin, uint64_t end) {
    items part = {.keys = lw_slice(all->keys, begin, end - begin)};
    if (self->has_values) part.values = lw_slice(all->values, begin, end - begin);
    return part;
}

static lw_status sort(const job *self, items from, items to) {
    lw_sort_options options = *self->options;
    options.values = from.values;
    options.values_out = to.values;
    return lw_sort(self->group->ctx, from.keys, to.keys, &options);
}

static lw_status merge(const job *self, items first, items second, items to) {
    const lw_merge_options options = {first.values, second.values, to.values, self->options->descending,
                                      self->options->less};
    return lw_merge(self->group->ctx, first.keys, second.keys, to.keys, &options);
}

/* Neighbouring runs are merged until two are left, and those into the output. */
static lw_status merge_runs(const job *self, const uint64_t *cuts, uint64_t runs) {
    const items *from = &self->spare, *to = &self->sorted;
    for (uint64_t width = 1; width < runs; width *= 2) {
        for (uint64_t k = 0; k < runs; k += 2 * width) {
            const uint64_t begin = cuts[k], middle = cuts[lw_smaller(k + width, runs)],
                           end = cuts[lw_smaller(k + 2 * width, runs)];
            LW_TRY(merge(self, slice(self, from, begin, middle), slice(self, from, middle, end),
                         2 * width < runs ? slice(self, to, begin, end) : self->output));
        }
        const items *emptied = from;
        from = to, to = emptied;
    }
    return LW_OK;
}

static lw_status sort_again(const job *self) {
    return sort(self, slice(self, &self->spare, 0, lw_count(self->output.keys)), self->output);
}

static uint64_t count_runs(const lw_group *group) {
    uint64_t runs = 0;
    for (int rank = 0; rank < group->size; rank++) runs += group->received[rank] < group->received[rank + 1];
    return runs;
}

/* The rank's own piece is then still among its sorted items. */
static lw_status merge_at_most_two(const job *self) {
    const lw_group *group = self->group;
    items runs[] = {slice(self, &self->spare, 0, 0), slice(self, &self->spare, 0, 0)}, *next = runs;
    for (int rank = 0; rank < group->size && next < runs + 2; rank++) {
        const uint64_t *cuts = (rank == group->rank ? group->sent : group->received) + rank;
        if (cuts[0] < cuts[1])
            *next++ = slice(self, rank == group->rank ? &self->sorted : &self->spare, cuts[0], cuts[1]);
    }
    return merge(self, runs[0], runs[1], self->output);
}

/* The pieces lie in the order of their ranks, which keeps this stable. */
static lw_status combine(const job *self) {
    const lw_group *group = self->group;
    const uint64_t runs = count_runs(group);
    if (runs <= 2) return merge_at_most_two(self);
    const bool are_many = runs > MOST_MERGED_RUNS && !lw_is_given(&self->options->less.term);
    if (are_many || lw_count(self->output.keys) / runs < SHORTEST_MERGED_RUNS) return sort_again(self);
    uint64_t *cut = group->sent;
    for (int rank = 1; rank <= group->size; rank++)
        if (group->received[rank] > *cut) *++cut = group->received[rank];
    return merge_runs(self, group->sent, runs);
}

/* Whichever way the pieces will be combined. */
static lw_status rehearse_combining(const job *self) {
    const uint64_t count = lw_count(self->output.keys);
    const items first = slice(self, &self->spare, 0, count / 2), second = slice(self, &self->spare, count / 2, count);
    LW_TRY(sort_again(self));
    LW_TRY(merge(self, first, second, slice(self, &self->sorted, 0, count)));
    return merge(self, first, second, self->output);
}

static lw_status take_rooms(job *self, lw_type value_type) {
    lw_group *group = self->group;
    const lw_type key_type = lw_type_of(self->input.keys);
    const uint64_t count = lw_larger(lw_count(self->input.keys), lw_count(self->output.keys));
    LW_TRY(lw_device_room(group, LW_KEYS_ROOM, key_type, count, &self->sorted.keys));
    LW_TRY(lw_device_room(group, LW_SPARE_KEYS_ROOM, key_type, count, &self->spare.keys));
    if (!self->has_values) return LW_OK;
    LW_TRY(lw_device_room(group, LW_VALUES_ROOM, value_type, count, &self->sorted.values));
    return lw_device_room(group, LW_SPARE_VALUES_ROOM, value_type, count, &self->spare.values);
}

static items own_sorted(const job *self) { return slice(self, &self->sorted, 0, lw_count(self->input.keys)); }

static lw_status prepare(job *self, lw_type value_type) {
    LW_TRY(lw_refuse_segments(&self->options->segments, self->options->row_length));
    if (self->has_values != lw_is_given(&self->output.values.term))
        return lw_refuse("set both values and values_out, or neither");
    const uint64_t keys = lw_count(self->output.keys), values = lw_count(self->output.values);
    if (lw_type_of(self->output.keys) && lw_type_of(self->output.values) && keys != values)
        return lw_refuse("values_out has %" PRIu64 " items, but output has %" PRIu64, values, keys);
    if (self->group->size == 1) return LW_OK;
    LW_TRY(take_rooms(self, value_type));
    LW_TRY(LW_DRY(self->group, sort(self, self->input, own_sorted(self))));
    LW_TRY(LW_DRY(self->group, rehearse_combining(self)));
    return sort(self, self->input, own_sorted(self));
}

static lw_status check_wanted_counts(const lw_group *group) {
    uint64_t wanted = 0;
    for (int rank = 0; rank < group->size && wanted <= INT64_MAX; rank++)
        wanted += lw_smaller(group->greetings[rank].wanted, (uint64_t)INT64_MAX + 1);
    if (wanted == lw_total(group)) return LW_OK;
    return lw_refuse("the outputs together have %" PRIu64 " items, but the keys have %" PRIu64, wanted,
                     lw_total(group));
}

static lw_status learn_received_cuts(lw_group *group) {
    uint64_t *counts = group->received + 1;
    for (int rank = 0; rank < group->size; rank++) counts[rank] = group->sent[rank + 1] - group->sent[rank];
    LW_TRY(LW_MPI(Alltoall, MPI_IN_PLACE, 1, MPI_UINT64_T, counts, 1, MPI_UINT64_T, group->comm));
    for (int rank = 1; rank < group->size; rank++) counts[rank] += counts[rank - 1];
    return LW_OK;
}

static lw_status move(lw_group *group, lw_array from, lw_array to, lw_status *status) {
    const lw_exchange exchange = {
        from, to, lw_type_of(from), !group->is_staged, !group->is_staged, count_runs(group) <= 2};
    return lw_run_exchange(group, &exchange, status);
}

static lw_status sort_all(job *self) {
    lw_group *group = self->group;
    LW_TRY(lw_check_group(group));
    const lw_order_options order = {self->options->descending, self->options->less};
    /* Values are converted before they travel, since indices are wider than most outputs. */
    const lw_type value_type = lw_type_of(lw_type_of(self->output.values) ? self->output.values : self->input.values);
    const lw_agenda agenda = {"sort",
                              {lw_type_term(lw_type_of(self->input.keys)), lw_type_term(value_type), order.descending,
                               lw_is_given(&order.less.term)},
                              lw_count(self->input.keys),
                              lw_count(self->output.keys)};
    LW_TRY(lw_meet(group, prepare(self, value_type), agenda));
    if (group->size == 1) return lw_agree(group, sort(self, self->input, self->output));
    LW_TRY(check_wanted_counts(group));
    LW_TRY(lw_find_splitters(group, own_sorted(self).keys, &order));
    LW_TRY(learn_received_cuts(group));
    lw_status status = LW_OK;
    LW_TRY(move(group, self->sorted.keys, self->spare.keys, &status));
    if (self->has_values) LW_TRY(move(group, self->sorted.values, self->spare.values, &status));
    return lw_agree(group, status == LW_OK ? combine(self) : status);
}

lw_status lw_mpi_sort(lw_group *group, lw_array keys, lw_array output, const lw_sort_options *options) {
    static const lw_sort_options defaults;
    if (!options) options = &defaults;
    job self = {group,
                options,
                {keys, options->values},
                {output, options->values_out},
                .has_values = lw_is_given(&options->values.term)};
    return lw_within(__func__, sort_all(&self));
}
