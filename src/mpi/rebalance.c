/* Deals the parts of a decomposition to the ranks in turn. */
#include "core/log2.h"
#include "core/numbers.h"
#include "mpi/exchange.h"
#include "mpi/meeting.h"
#include "mpi/rooms.h"
#include <inttypes.h>

/* The part that has item x, in C and as a function's text. */
#define PART_OF_X (x < edge ? x / larger_size : larger_parts + (shift ? (x - edge) >> (shift - 1) : (x - edge) / size))
#define TEXT_OF(...) #__VA_ARGS__
#define EXPANDED_TEXT_OF(...) TEXT_OF(__VA_ARGS__)
#define PART_OF_X_TEXT EXPANDED_TEXT_OF(PART_OF_X)

/* `larger_parts` parts of `larger_size` items end at `edge`, and parts of `size` follow. The last may be cut short. */
typedef struct {
    uint64_t larger_parts, larger_size, edge, size;
    uint32_t shift; /* if `size` is a power of two, its logarithm plus 1; a division would take most of the time */
} sizes;

static sizes sizes_of(lw_decomposition split) {
    const uint64_t size = split.tiles_per_part * split.tile;
    return (sizes){split.larger_parts, size + split.tile, lw_part(split, split.larger_parts).begin, size,
                   size & (size - 1) ? 0 : lw_log2(size) + 1};
}

/* How many of the first `parts` parts the rank gets. */
static uint64_t parts_among(const lw_group *group, int rank, uint64_t parts) {
    return parts > (uint64_t)rank ? (parts - (uint64_t)rank - 1) / (uint64_t)group->size + 1 : 0;
}

/* How many of the first `count` items the rank gets. */
static uint64_t items_among(const lw_group *group, lw_decomposition split, int rank, uint64_t count) {
    if (!count) return 0;
    const sizes all = sizes_of(split);
    const uint64_t x = count - 1, larger_parts = all.larger_parts, larger_size = all.larger_size, edge = all.edge,
                   size = all.size, shift = all.shift, part = PART_OF_X;
    const uint64_t whole =
        parts_among(group, rank, part) * size + parts_among(group, rank, lw_smaller(part, larger_parts)) * split.tile;
    return whole + (part % (uint64_t)group->size == (uint64_t)rank ? count - lw_part(split, part).begin : 0);
}

static bool is_sound(lw_decomposition split) {
    const lw_decomposition again = lw_decompose_aligned(split.count, split.parts, split.tile);
    return !split.count || (split.parts && split.tile && split.tiles == again.tiles &&
                            split.tiles_per_part == again.tiles_per_part && split.larger_parts == again.larger_parts);
}

uint64_t lw_mpi_share(const lw_group *group, lw_decomposition split) {
    return group && is_sound(split) ? items_among(group, split, group->rank, split.count) : 0;
}

static void cut(lw_group *group, lw_decomposition split) {
    const uint64_t *offsets = group->offsets, first = offsets[group->rank], end = offsets[group->rank + 1];
    for (int rank = 0; rank < group->size; rank++) {
        group->sent[rank + 1] =
            group->sent[rank] + items_among(group, split, rank, end) - items_among(group, split, rank, first);
        group->received[rank + 1] = items_among(group, split, group->rank, offsets[rank + 1]);
    }
}

/* Item x of a rank's share lies after what the others get of the parts before it. */
static lw_function place_in_input(const lw_group *group, lw_decomposition split, int rank) {
    const sizes all = sizes_of(split);
    const uint64_t larger_parts = parts_among(group, rank, all.larger_parts), edge = larger_parts * all.larger_size;
    const char *const code =
        "{ const lw_u64 own = " PART_OF_X_TEXT ", part = own * ranks + rank;"
        "  return x + (part - own) * size + (min(part, all_larger) - min(own, larger_parts)) * tile - first; }";
    return LW_FN(code, larger_parts, edge, rank, LW_AS(larger_size, all.larger_size), LW_AS(size, all.size),
                 LW_AS(shift, all.shift), LW_AS(all_larger, all.larger_parts), LW_AS(tile, split.tile),
                 LW_AS(ranks, group->size), LW_AS(first, group->offsets[group->rank]));
}

static lw_array places_for(const lw_group *group, lw_decomposition split, int rank) {
    const uint64_t begin = items_among(group, split, rank, group->offsets[group->rank]);
    const lw_array in_share = lw_slice(lw_indices(split.count), begin, group->sent[rank + 1] - group->sent[rank]);
    return LW_MAP(LW_U64, in_share, place_in_input(group, split, rank));
}

static lw_status pack_by_rank(lw_group *group, lw_decomposition split, lw_array input, lw_array packed) {
    LW_TRY(lw_make_permutable(group, &input, places_for(group, split, 0)));
    for (int rank = 0; rank < group->size; rank++) {
        const lw_array items = lw_permute(input, places_for(group, split, rank));
        if (group->sent[rank] < group->sent[rank + 1])
            LW_TRY(lw_copy(group->ctx, items, lw_slice(packed, group->sent[rank], lw_count(items))));
    }
    return LW_OK;
}

static bool is_plain(lw_array array, lw_type type) { return lw_data(array) && lw_type_of(array) == type; }

static bool are_apart(lw_array a, lw_array b) {
    const uintptr_t first = (uintptr_t)lw_data(a), second = (uintptr_t)lw_data(b);
    return first && second &&
           (first + lw_count(a) * lw_size_of(lw_type_of(a)) <= second ||
            second + lw_count(b) * lw_size_of(lw_type_of(b)) <= first);
}

/* A GPU's arrays may be pooled, which MPI cannot map. So only a CPU's go to it as they are. */
static lw_status plan(lw_group *group, lw_decomposition split, lw_exchange *exchange) {
    const lw_array input = exchange->source, output = exchange->target;
    const bool is_reachable = !group->is_staged && !lw_device_of(group->ctx)->is_gpu;
    const bool is_in_order = split.parts <= (uint64_t)group->size;
    cut(group, split);
    exchange->sends_directly = is_reachable && is_plain(input, exchange->type);
    exchange->receives_directly = is_reachable && is_plain(output, exchange->type) && are_apart(input, output);
    if (is_in_order) {
        const lw_status status = lw_rehearse_exchange(group, exchange);
        if (status != LW_ERROR_ARGUMENT) return status;
    }

    /* The pieces are scattered, or the rank's own overlaps its new place. */
    LW_TRY(lw_device_room(group, LW_KEYS_ROOM, exchange->type, lw_count(input), &exchange->source));
    exchange->sends_directly = !group->is_staged;
    return is_in_order ? lw_copy(group->ctx, input, exchange->source)
                       : pack_by_rank(group, split, input, exchange->source);
}

/* A view is written piece by piece, so only this would find that it overlaps itself. */
static lw_status check_whole_target(lw_group *group, const lw_exchange *exchange) {
    if (lw_data(exchange->target) || lw_cl_mem(exchange->target, NULL)) return LW_OK;
    lw_array item;
    LW_TRY(lw_device_room(group, LW_KEYS_ROOM, exchange->type, 1, &item));
    const lw_array repeated = lw_permute(item, lw_constant(LW_VALUE(0), lw_count(exchange->target)));
    return LW_DRY(group, lw_copy(group->ctx, repeated, exchange->target));
}

static lw_status check(lw_group *group, const lw_exchange *exchange, lw_decomposition split) {
    LW_TRY(LW_DRY(group, lw_copy(group->ctx, lw_slice(exchange->source, 0, 0), lw_slice(exchange->target, 0, 0))));
    LW_TRY(check_whole_target(group, exchange));
    return is_sound(split) ? LW_OK : lw_refuse("split: it did not come from an lw_decompose function");
}

static lw_status check_counts(const lw_group *group, lw_decomposition split) {
    if (split.count != lw_total(group))
        return lw_refuse("split has %" PRIu64 " items, but the inputs together have %" PRIu64, split.count,
                         lw_total(group));
    for (int rank = 0; rank < group->size; rank++) {
        const uint64_t wanted = group->greetings[rank].wanted, share = items_among(group, split, rank, split.count);
        if (wanted != share)
            return lw_refuse("rank %d: output has %" PRIu64 " items, but its share is %" PRIu64, rank, wanted, share);
    }
    return LW_OK;
}

static lw_status rebalance(lw_group *group, lw_array input, lw_array output, lw_decomposition split) {
    LW_TRY(lw_check_group(group));
    lw_exchange exchange = {input, output, .type = lw_type_of(input)};
    const lw_agenda agenda = {"rebalance",
                              {lw_type_term(exchange.type), split.count, split.parts, split.tile},
                              lw_count(input),
                              lw_count(output)};
    LW_TRY(lw_meet(group, check(group, &exchange, split), agenda));
    LW_TRY(check_counts(group, split));
    lw_status status = plan(group, split, &exchange);
    LW_TRY(lw_run_exchange(group, &exchange, &status));
    return lw_agree(group, status);
}

lw_status lw_mpi_rebalance(lw_group *group, lw_array input, lw_array output, lw_decomposition split) {
    return lw_within(__func__, rebalance(group, input, output, split));
}
