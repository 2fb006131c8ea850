#include "mpi/exchange.h"

#include "core/numbers.h"
#include "mpi/meeting.h"
#include "mpi/rooms.h"
#include <stdlib.h>

/* The source or the target. A box lacks the rank's own piece, which never leaves the device. */
typedef struct {
    lw_array array, box;
    const uint64_t *cuts;
    lw_range own;
    bool is_direct;
} side;

static uint64_t own_count(const side *self) { return self->own.end - self->own.begin; }

static lw_status open_side(lw_group *group, const lw_exchange *exchange, lw_room room, side *self) {
    const bool sends = room == LW_OUTBOX;
    const uint64_t *cuts = sends ? group->sent : group->received;
    *self = (side){.array = sends ? exchange->source : exchange->target,
                   .cuts = cuts,
                   .own = {cuts[group->rank], cuts[group->rank + 1]},
                   .is_direct = sends ? exchange->sends_directly : exchange->receives_directly};
    if (self->is_direct) return LW_OK;
    return (group->is_staged ? lw_host_room : lw_device_room)(group, room, exchange->type,
                                                              cuts[group->size] - own_count(self), &self->box);
}

/* Between the array and its box. */
static lw_status copy_others(const lw_group *group, const side *self, bool packs) {
    const uint64_t begins[] = {0, self->own.end}, counts[] = {self->own.begin, self->cuts[group->size] - self->own.end};
    for (unsigned k = 0; k < 2 && !self->is_direct; k++) {
        const lw_array items = lw_slice(self->array, begins[k], counts[k]);
        const lw_array boxed = lw_slice(self->box, k * counts[0], counts[k]);
        if (counts[k]) LW_TRY(lw_copy(group->ctx, packs ? items : boxed, packs ? boxed : items));
    }
    return LW_OK;
}

static lw_array own_piece(const side *self) { return lw_slice(self->array, self->own.begin, own_count(self)); }

/* The source has been read by the time that any other piece could overwrite it. */
static lw_status deliver(const lw_group *group, const lw_exchange *exchange, const side *source, const side *target) {
    if (!exchange->skips_own_piece) LW_TRY(lw_copy(group->ctx, own_piece(source), own_piece(target)));
    return copy_others(group, target, false);
}

static lw_status prepare(lw_group *group, const lw_exchange *exchange, side *source, side *target) {
    LW_TRY(open_side(group, exchange, LW_OUTBOX, source));
    LW_TRY(open_side(group, exchange, LW_INBOX, target));
    return LW_DRY(group, deliver(group, exchange, source, target));
}

lw_status lw_rehearse_exchange(lw_group *group, const lw_exchange *exchange) {
    side source, target;
    return prepare(group, exchange, &source, &target);
}

typedef struct {
    MPI_Request *requests;
    int count;
} posted;

/* Without a message, the peer would wait for ever. So it gets an empty one, and hears why in the next agreement. */
static lw_status post_send(const lw_group *group, const char *bytes, int size, int peer, MPI_Request *request,
                           lw_status *status) {
    if (*status == LW_OK) *status = LW_MPI(Isend, bytes, size, MPI_BYTE, peer, 0, group->comm, request);
    return *status == LW_OK ? LW_OK : LW_MPI(Isend, bytes, 0, MPI_BYTE, peer, 0, group->comm, request);
}

/* It receives, unless there is a status for sending. */
static lw_status post(const lw_group *group, const side *self, size_t item_size, posted *list, lw_status *sending) {
    char *start = lw_data(self->is_direct ? self->array : self->box);
    /* Each rank starts with another, so that none is the first stop of all. */
    for (int step = 1; step < group->size; step++) {
        const int peer = (group->rank + (sending ? step : group->size - step)) % group->size;
        const uint64_t gap = !self->is_direct && peer > group->rank ? own_count(self) : 0;
        const uint64_t end = (self->cuts[peer + 1] - gap) * item_size;
        for (uint64_t at = (self->cuts[peer] - gap) * item_size; at < end; at += LW_MESSAGE_BYTES) {
            const int size = (int)lw_smaller(end - at, LW_MESSAGE_BYTES);
            MPI_Request *request = &list->requests[list->count];
            LW_TRY(sending ? post_send(group, start + at, size, peer, request, sending)
                           : LW_MPI(Irecv, start + at, size, MPI_BYTE, peer, 0, group->comm, request));
            list->count++;
        }
    }
    return LW_OK;
}

/* No request outlives the call, whose memory the caller may then free. */
static lw_status complete(posted *list, int receives, lw_status status) {
    for (int k = 0; k < receives && status != LW_OK; k++) MPI_Cancel(&list->requests[k]);
    for (int k = 0; k < list->count; k++) {
        const int error = MPI_Wait(&list->requests[k], MPI_STATUS_IGNORE);
        if (status == LW_OK) status = lw_status_of_mpi(error, "MPI_Wait");
    }
    free(list->requests);
    return status;
}

lw_status lw_run_exchange(lw_group *group, const lw_exchange *exchange, lw_status *status) {
    const size_t item_size = lw_size_of(exchange->type);
    side source, target;
    posted list = {NULL, 0};
    if (*status == LW_OK) *status = prepare(group, exchange, &source, &target);
    if (*status == LW_OK) *status = copy_others(group, &source, true);
    if (*status == LW_OK) {
        const uint64_t bytes = (group->sent[group->size] + group->received[group->size]) * item_size;
        list.requests = calloc(2 * (size_t)group->size + bytes / LW_MESSAGE_BYTES, sizeof(MPI_Request));
        /* Nothing is sent before the agreement, so until then receives can be taken back. */
        *status = list.requests ? post(group, &target, item_size, &list, NULL) : lw_out_of_memory();
    }
    const int receives = list.count;
    if (*status != LW_OK) return complete(&list, receives, lw_agree(group, *status));
    lw_status shared = lw_agree(group, LW_OK);
    if (shared == LW_OK) shared = post(group, &source, item_size, &list, status);
    shared = complete(&list, receives, shared);
    if (shared == LW_OK && *status == LW_OK) *status = deliver(group, exchange, &source, &target);
    return shared;
}
