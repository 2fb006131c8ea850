/* Searches for all boundaries between ranks at once. For each, every rank has a window of its keys that the cut lies
 * in. A round draws pivots from those windows, counts the items before each on all ranks, and narrows the windows to
 * what lies between the nearest two. No two items tie, so a round always excludes some. */
#include "mpi/splitters.h"

#include "core/log2.h"
#include "core/numbers.h"
#include "core/tuning.h"
#include "mpi/meeting.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint64_t target;    /* how many items go before it */
    lw_range own, sums; /* this rank's window, and those of all added up */
} boundary;

typedef struct {
    lw_group *group;
    lw_array sorted;
    const lw_order_options *order;
    size_t key_size, bid_size;
    boundary *boundaries;  /* one before each rank but the first */
    uint64_t round, count; /* of this round's pivots */
    /* For each pivot: */
    uint64_t *places; /* this rank's candidate, and then how many of its items go before the winner */
    uint64_t *lower, *upper;
    uint64_t *sums; /* of the places, followed by the number of ranks that have failed */
    char *keys;
    char *bids; /* a ticket, whose low half is the rank, and a key */
    MPI_Datatype bid_type;
    MPI_Op keep_least;
} search;

static bool is_open(const boundary *b) { return b->sums.begin < b->target && b->target < b->sums.end; }

static uint64_t ticket_of(const char *bid) {
    uint64_t ticket;
    memcpy(&ticket, bid, sizeof ticket);
    return ticket;
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI sets the parameters
static void keep_least_tickets(void *theirs, void *ours, int *count, MPI_Datatype *type) {
    int size;
    MPI_Type_size(*type, &size);
    for (size_t at = 0; at < (size_t)*count * (size_t)size; at += (size_t)size)
        if (ticket_of((char *)theirs + at) < ticket_of((char *)ours + at))
            memcpy((char *)ours + at, (char *)theirs + at, (size_t)size);
}

/* A rank wins about in proportion to its window. Positive floats are ordered like their bits. */
static uint64_t draw_ticket(int rank, uint64_t window, uint64_t random) {
    if (!window) return UINT64_MAX;
    const float odds = (float)(random >> 40) / (float)window;
    uint32_t bits;
    memcpy(&bits, &odds, sizeof bits);
    return (uint64_t)bits << 32 | (uint32_t)rank;
}

/* A few candidates are the window's ends, for ranks whose keys do not interleave. Some lie anywhere, which shrinks any
 * window. Half lie around where the cut would be if all ranks had keys alike, as far as chance would then move it. */
static uint64_t draw_candidate(const boundary *b, unsigned k, uint64_t random) {
    const uint64_t window = b->own.end - b->own.begin;
    if (!window) return 0;
    if (k % 8 == 1) return k % 16 == 1 ? b->own.begin : b->own.end - 1;
    if (k % 2) return b->own.begin + random % window;
    const uint64_t guess = (uint64_t)(__extension__(unsigned __int128)(b->target - b->sums.begin) * window /
                                      (b->sums.end - b->sums.begin));
    const uint64_t spread = (uint64_t)1 << lw_log2(window) / 2, place = guess + spread * k / (LW_PIVOTS / 2);
    return b->own.begin + lw_smaller(place > spread ? place - spread : 0, window - 1);
}

static lw_array keys_of(const search *self) {
    return lw_host(lw_type_of(self->sorted), (void *)self->keys, self->count);
}

static void draw_bids(search *self) {
    const lw_group *group = self->group;
    uint64_t random = lw_mix((uint64_t)group->rank << 32, self->round);
    self->count = 0;
    for (const boundary *b = self->boundaries; b < self->boundaries + group->size - 1; b++) {
        for (unsigned k = 0; k < LW_PIVOTS && is_open(b); k++, self->count++) {
            self->places[self->count] = draw_candidate(b, k, random = lw_mix(random, 0));
            const uint64_t ticket = draw_ticket(group->rank, b->own.end - b->own.begin, random = lw_mix(random, 0));
            memcpy(self->bids + self->count * self->bid_size, &ticket, sizeof ticket);
        }
    }
}

static lw_status fetch_candidates(const search *self) {
    if (!lw_count(self->sorted)) return LW_OK;
    LW_TRY(lw_gather(self->group->ctx, self->sorted, LW_HOST(self->places, self->count), keys_of(self), NULL));
    for (uint64_t k = 0; k < self->count; k++)
        memcpy(self->bids + k * self->bid_size + sizeof(uint64_t), self->keys + k * self->key_size, self->key_size);
    return LW_OK;
}

static int winner_of(const search *self, uint64_t k) {
    return (int)(uint32_t)ticket_of(self->bids + k * self->bid_size);
}

static lw_status place_pivots(search *self) {
    const lw_group *group = self->group;
    for (uint64_t k = 0; k < self->count; k++)
        memcpy(self->keys + k * self->key_size, self->bids + k * self->bid_size + sizeof(uint64_t), self->key_size);
    const lw_array lower = LW_HOST(self->lower, self->count), upper = LW_HOST(self->upper, self->count);
    if (group->rank > 0) LW_TRY(lw_lower_bound(group->ctx, self->sorted, keys_of(self), lower, self->order));
    if (group->rank < group->size - 1)
        LW_TRY(lw_upper_bound(group->ctx, self->sorted, keys_of(self), upper, self->order));
    for (uint64_t k = 0; k < self->count; k++) {
        const int winner = winner_of(self, k);
        if (winner != group->rank) self->places[k] = winner < group->rank ? self->lower[k] : self->upper[k];
    }
    return LW_OK;
}

static lw_status refuse_order(void) {
    return lw_refuse("less contradicts itself, or differs between ranks, so the keys have no order");
}

/* Every rank chooses the same pivots here, even if it finds that they make no sense. */
static lw_status narrow(search *self, boundary *b, uint64_t first) {
    const boundary old = *b;
    bool is_within = true;
    for (uint64_t k = first; k < first + LW_PIVOTS; k++) {
        const uint64_t place = self->places[k], before = self->sums[k];
        is_within &= old.own.begin <= place && place <= old.own.end;
        if (before >= b->target && before < b->sums.end) {
            b->sums.end = before;
            b->own.end = place;
        } else if (before < b->target && before >= b->sums.begin) {
            b->sums.begin = before + 1;
            b->own.begin = place + (winner_of(self, k) == self->group->rank);
        }
    }
    return is_within && b->own.begin <= b->own.end ? LW_OK : refuse_order();
}

static lw_status narrow_all(search *self) {
    lw_status status = LW_OK;
    uint64_t first = 0;
    for (boundary *b = self->boundaries; b < self->boundaries + self->group->size - 1; b++) {
        if (!is_open(b)) continue;
        if (narrow(self, b, first) != LW_OK) status = LW_ERROR_ARGUMENT;
        first += LW_PIVOTS;
    }
    return status;
}

static lw_status cut(const search *self) {
    lw_group *group = self->group;
    group->sent[group->size] = lw_count(self->sorted);
    for (int rank = 1; rank < group->size; rank++) {
        const boundary *b = &self->boundaries[rank - 1];
        group->sent[rank] = b->sums.begin == b->target ? b->own.begin : b->own.end;
        if (group->sent[rank] < group->sent[rank - 1]) return refuse_order();
    }
    return LW_OK;
}

static lw_status run_rounds(search *self) {
    lw_group *group = self->group;
    for (lw_status status = LW_OK;; self->round++) {
        draw_bids(self);
        if (!self->count) return lw_agree(group, status == LW_OK ? cut(self) : status);
        if (status == LW_OK) status = fetch_candidates(self);
        const int count = (int)self->count;
        LW_TRY(LW_MPI(Allreduce, MPI_IN_PLACE, self->bids, count, self->bid_type, self->keep_least, group->comm));
        if (status == LW_OK) status = place_pivots(self);
        memcpy(self->sums, self->places, self->count * sizeof *self->sums);
        self->sums[count] = status != LW_OK;
        LW_TRY(LW_MPI(Allreduce, MPI_IN_PLACE, self->sums, count + 1, MPI_UINT64_T, MPI_SUM, group->comm));
        if (self->sums[count]) return lw_agree(group, status);
        status = narrow_all(self);
    }
}

static lw_status begin(search *self) {
    const lw_group *group = self->group;
    const size_t most = LW_PIVOTS * (size_t)group->size;
    self->key_size = lw_size_of(lw_type_of(self->sorted));
    self->bid_size = sizeof(uint64_t) + self->key_size;
    self->boundaries = calloc((size_t)group->size, sizeof *self->boundaries);
    self->places = calloc(most, 4 * sizeof(uint64_t) + self->key_size + self->bid_size);
    if (!self->boundaries || !self->places) return lw_out_of_memory();
    self->lower = self->places + most;
    self->upper = self->lower + most;
    self->sums = self->upper + most;
    self->keys = (char *)(self->sums + most);
    self->bids = self->keys + most * self->key_size;
    uint64_t target = 0;
    for (int rank = 0; rank < group->size - 1; rank++) {
        target += group->greetings[rank].wanted;
        self->boundaries[rank] = (boundary){target, {0, lw_count(self->sorted)}, {0, lw_total(group)}};
    }
    LW_TRY(LW_MPI(Type_contiguous, (int)self->bid_size, MPI_BYTE, &self->bid_type));
    LW_TRY(LW_MPI(Type_commit, &self->bid_type));
    return LW_MPI(Op_create, keep_least_tickets, true, &self->keep_least);
}

lw_status lw_find_splitters(lw_group *group, lw_array sorted, const lw_order_options *order) {
    search self = {group, sorted, order, .bid_type = MPI_DATATYPE_NULL, .keep_least = MPI_OP_NULL};
    const lw_status begun = begin(&self);
    lw_status status = lw_agree(group, begun);
    if (status == LW_OK && begun == LW_OK) status = run_rounds(&self);
    if (self.keep_least != MPI_OP_NULL) MPI_Op_free(&self.keep_least);
    if (self.bid_type != MPI_DATATYPE_NULL) MPI_Type_free(&self.bid_type);
    free(self.boundaries);
    free(self.places);
    return status;
}
