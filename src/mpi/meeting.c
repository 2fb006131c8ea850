#include "mpi/meeting.h"

#include "mpi/rooms.h"
#include <stdio.h>
#include <string.h>

static lw_status after_waiting(const lw_group *group, lw_status status) {
    if (status != LW_OK || !group->ctx) return status;
    return lw_is_dry_run(group->ctx) ? lw_refuse("the context is set to a dry run, which ranks cannot make")
                                     : lw_wait(group->ctx);
}

lw_status lw_hear_failure(lw_group *group, int rank, lw_status status) {
    struct {
        lw_status status;
        char message[4096];
    } failure = {status, ""};
    snprintf(failure.message, sizeof failure.message, "%s", lw_last_error());
    LW_TRY(LW_MPI(Bcast, &failure, sizeof failure, MPI_BYTE, rank, group->comm));
    return lw_fail(failure.status, "rank %d: %s", rank, failure.message);
}

lw_status lw_agree(lw_group *group, lw_status status) {
    status = after_waiting(group, status);
    int failed = status == LW_OK ? group->size : group->rank;
    LW_TRY(LW_MPI(Allreduce, MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MIN, group->comm));
    return failed < group->size ? lw_hear_failure(group, failed, status) : LW_OK;
}

static uint32_t signature_of(const lw_agenda *agenda, uint64_t last_term) {
    uint64_t state = lw_mix_text(last_term, agenda->call);
    for (size_t k = 0; k < sizeof agenda->terms / sizeof *agenda->terms; k++) state = lw_mix(state, agenda->terms[k]);
    return (uint32_t)state;
}

static lw_status greet(lw_group *group, lw_status status, lw_greeting own) {
    lw_greeting *all = group->greetings;
    own.status = status = after_waiting(group, status);
    LW_TRY(LW_MPI(Allgather, &own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, group->comm));
    for (int rank = 0; rank < group->size; rank++)
        if (all[rank].status != LW_OK) return lw_hear_failure(group, rank, status);
    for (int rank = 0; rank < group->size; rank++) {
        if (all[rank].signature != all[0].signature)
            return lw_refuse("ranks 0 and %d differ in their call, types or options", rank);
        if (all[rank].count > INT64_MAX - group->offsets[rank])
            return lw_refuse("the ranks together have more than 2^63 - 1 items");
        group->offsets[rank + 1] = group->offsets[rank] + all[rank].count;
    }
    return LW_OK;
}

lw_status lw_meet(lw_group *group, lw_status status, lw_agenda agenda) {
    return greet(group, status, (lw_greeting){agenda.count, agenda.wanted, .signature = signature_of(&agenda, 0)});
}

/* A small item goes in the greeting, which saves a collective. */
lw_status lw_meet_and_show(lw_group *group, lw_status status, lw_agenda agenda, lw_type type, const void *item,
                           lw_shown *shown) {
    const size_t size = lw_size_of(type);
    const bool is_inline = size <= LW_INLINE_BYTES;
    lw_greeting own = {agenda.count, agenda.wanted, .signature = signature_of(&agenda, lw_type_term(type))};
    if (is_inline && status == LW_OK) memcpy(own.item, item, size);
    lw_array room = {0};
    if (status == LW_OK) status = lw_host_room(group, LW_INBOX, type, (uint64_t)group->size, &room);
    LW_TRY(greet(group, status, own));

    char *items = lw_data(room);
    if (!is_inline) LW_TRY(LW_MPI(Allgather, item, (int)size, MPI_BYTE, items, (int)size, MPI_BYTE, group->comm));
    uint64_t count = 0;
    for (int rank = 0; rank < group->size; rank++) {
        if (rank == group->rank) shown->before = count;
        if (group->greetings[rank].count)
            memmove(items + count++ * size, is_inline ? group->greetings[rank].item : items + (size_t)rank * size,
                    size);
    }
    shown->items = lw_slice(room, 0, count);
    return LW_OK;
}
