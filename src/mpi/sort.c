/* Each rank sorts its items, sends each other rank one piece of them, and merges the pieces that it gets. */
#include "core/numbers.h"
#include "mpi/exchange.h"
#include "mpi/meeting.h"
#include "mpi/rooms.h"
#include "mpi/runs.h"
#include "mpi/splitters.h"
#include <inttypes.h>

static lw_status take_rooms(lw_runs *runs, const lw_items *input, lw_type value_type) {
    lw_group *group = runs->group;
    const lw_type key_type = lw_type_of(input->keys);
    const uint64_t count = lw_larger(lw_count(input->keys), lw_count(runs->output.keys));
    LW_TRY(lw_device_room(group, LW_KEYS_ROOM, key_type, count, &runs->sorted.keys));
    LW_TRY(lw_device_room(group, LW_SPARE_KEYS_ROOM, key_type, count, &runs->received.keys));
    if (!lw_is_given(&input->values.term)) return LW_OK;
    LW_TRY(lw_device_room(group, LW_VALUES_ROOM, value_type, count, &runs->sorted.values));
    return lw_device_room(group, LW_SPARE_VALUES_ROOM, value_type, count, &runs->received.values);
}

static lw_status check_options(const lw_sort_options *options, const lw_items *output) {
    LW_TRY(lw_refuse_segments(&options->segments, options->row_length));
    if (lw_is_given(&options->values.term) != lw_is_given(&options->values_out.term))
        return lw_refuse("set both values and values_out, or neither");
    const uint64_t keys = lw_count(output->keys), values = lw_count(output->values);
    if (!lw_type_of(output->keys) || !lw_type_of(output->values) || keys == values) return LW_OK;
    return lw_refuse("values_out has %" PRIu64 " items, but output has %" PRIu64, values, keys);
}

/* One rank needs no more than lw_sort, unless that refuses how its arrays overlap. */
static bool can_sort_alone(const lw_runs *runs, const lw_items *input) {
    return runs->group->size == 1 && LW_DRY(runs->group, lw_sort_items(runs, *input, runs->output)) == LW_OK;
}

static lw_status sort_own(lw_runs *runs, const lw_items *input, lw_type value_type) {
    LW_TRY(take_rooms(runs, input, value_type));
    const lw_items sorted = lw_items_within(&runs->sorted, 0, lw_count(input->keys));
    LW_TRY(LW_DRY(runs->group, lw_sort_items(runs, *input, sorted)));
    LW_TRY(lw_rehearse_combining(runs));
    return lw_sort_items(runs, *input, sorted);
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
        from, to, lw_type_of(from), !group->is_staged, !group->is_staged, lw_uses_own_piece_in_place(group)};
    return lw_run_exchange(group, &exchange, status);
}

static lw_status sort_all(lw_runs *runs, const lw_items *input) {
    lw_group *group = runs->group;
    LW_TRY(lw_check_group(group));
    const lw_order_options order = {runs->options->descending, runs->options->less};
    /* Values are converted before they travel, since indices are wider than most outputs. */
    const lw_type value_type = lw_type_of(lw_type_of(runs->output.values) ? runs->output.values : input->values);
    const lw_agenda agenda = {"sort",
                              {lw_type_term(lw_type_of(input->keys)), lw_type_term(value_type), order.descending,
                               lw_is_given(&order.less.term)},
                              lw_count(input->keys),
                              lw_count(runs->output.keys)};
    lw_status status = check_options(runs->options, &runs->output);
    const bool is_alone = status == LW_OK && can_sort_alone(runs, input);
    if (status == LW_OK && !is_alone) status = sort_own(runs, input, value_type);
    LW_TRY(lw_meet(group, status, agenda));
    if (is_alone) return lw_agree(group, lw_sort_items(runs, *input, runs->output));
    LW_TRY(check_wanted_counts(group));
    LW_TRY(lw_find_splitters(group, lw_slice(runs->sorted.keys, 0, agenda.count), &order));
    LW_TRY(learn_received_cuts(group));
    LW_TRY(move(group, runs->sorted.keys, runs->received.keys, &status));
    if (value_type) LW_TRY(move(group, runs->sorted.values, runs->received.values, &status));
    return lw_agree(group, status == LW_OK ? lw_combine_runs(runs) : status);
}

lw_status lw_mpi_sort(lw_group *group, lw_array keys, lw_array output, const lw_sort_options *options) {
    static const lw_sort_options defaults;
    if (!options) options = &defaults;
    lw_runs runs = {group, options, .output = {output, options->values_out}};
    return lw_within(__func__, sort_all(&runs, &(lw_items){keys, options->values}));
}
