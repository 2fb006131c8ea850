/* Histograms. Each rank counts its own items, and MPI adds the tables. */
#include "mpi/exchange.h"
#include "mpi/meeting.h"
#include "mpi/rooms.h"
#include <inttypes.h>

typedef struct {
    lw_group *group;
    lw_array input, counts, table;
    const lw_histogram_options *options;
    const lw_bincount_options *bincount; /* in their place */
} job;

static lw_status count_into(const job *self, lw_array counts) {
    return self->bincount ? lw_bincount(self->group->ctx, self->input, counts, self->bincount)
                          : lw_histogram(self->group->ctx, self->input, counts, self->options);
}

static lw_status deliver(const job *self) { return lw_copy(self->group->ctx, self->table, self->counts); }

/* Unsigned sums wrap as those of `counts` do. Some MPIs saturate those of 8 and 16 bits. */
static lw_type tally_for(lw_type counts) { return counts && lw_size_of(counts) <= sizeof(uint32_t) ? LW_U32 : LW_U64; }

static lw_status count_own(job *self) {
    lw_group *group = self->group;
    LW_TRY(LW_DRY(group, count_into(self, self->counts)));
    LW_TRY(lw_host_room(group, LW_INBOX, tally_for(lw_type_of(self->counts)), lw_count(self->counts), &self->table));
    LW_TRY(LW_DRY(group, deliver(self)));
    return count_into(self, self->table);
}

static lw_status check_capacity(lw_type type, uint64_t total) {
    const size_t bits = type == LW_BOOL ? 1 : 8 * lw_size_of(type) - (type <= LW_I64);
    if (!type || bits == 64 || total >> bits == 0) return LW_OK;
    return lw_refuse("counts: its integers cannot hold numbers up to %" PRIu64, total);
}

static lw_status add_tables(const job *self) {
    const lw_type type = lw_type_of(self->table);
    const lw_decomposition pieces = lw_decompose_blocked(lw_count(self->table), LW_MESSAGE_BYTES / lw_size_of(type));
    for (uint64_t k = 0; k < pieces.parts; k++) {
        const lw_range piece = lw_part(pieces, k);
        LW_TRY(LW_MPI(Allreduce, MPI_IN_PLACE, lw_data(lw_slice(self->table, piece.begin, 1)),
                      (int)(piece.end - piece.begin), type == LW_U32 ? MPI_UINT32_T : MPI_UINT64_T, MPI_SUM,
                      self->group->comm));
    }
    return LW_OK;
}

static lw_status count_all(job *self, const char *call, const lw_array *weights) {
    lw_group *group = self->group;
    LW_TRY(lw_check_group(group));
    const lw_type type = lw_type_of(self->counts);
    const bool is_weighted = lw_is_given(&weights->term);
    const lw_agenda agenda = {call, {type, lw_count(self->counts), is_weighted}, .count = lw_count(self->input)};
    LW_TRY(lw_meet(group, count_own(self), agenda));
    if (!is_weighted) LW_TRY(check_capacity(type, lw_total(group)));
    LW_TRY(add_tables(self));
    return lw_agree(group, deliver(self));
}

lw_status lw_mpi_histogram(lw_group *group, lw_array input, lw_array counts, const lw_histogram_options *options) {
    static const lw_histogram_options defaults;
    job self = {group, input, counts, .options = options ? options : &defaults};
    return lw_within(__func__, count_all(&self, __func__, &self.options->weights));
}

lw_status lw_mpi_bincount(lw_group *group, lw_array input, lw_array counts, const lw_bincount_options *options) {
    static const lw_bincount_options defaults;
    job self = {group, input, counts, .bincount = options ? options : &defaults};
    return lw_within(__func__, count_all(&self, __func__, &self.bincount->weights));
}
