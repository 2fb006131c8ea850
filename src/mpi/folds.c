/* Reduce and the scans. Each rank folds its own items, and those totals are then folded in the order of the ranks. */
#include "mpi/meeting.h"
#include "mpi/rooms.h"
#include <string.h>

/* A value or accumulator of any type. */
typedef struct {
    uint64_t words[LW_TERM_WORDS];
} any_value;

typedef struct {
    lw_group *group;
    lw_array input, output;
    lw_function function;
    lw_value init;
    lw_type accumulator;
    any_value own_total, folded;
} job;

static lw_array array_of(const job *self, any_value *value) { return lw_host(self->accumulator, value, 1); }

static lw_value value_of(const job *self, const any_value *value) {
    return lw_value_of(self->accumulator, value, lw_size_of(self->accumulator));
}

static lw_status fold(const job *self, lw_array items, lw_value init, lw_array result) {
    const lw_reduce_options options = {.init = init, .accumulator = self->accumulator};
    return lw_reduce(self->group->ctx, items, result, self->function, &options);
}

static lw_status fold_own(job *self, lw_array items) {
    return lw_count(self->input) ? fold(self, items, (lw_value){0}, array_of(self, &self->own_total)) : LW_OK;
}

static lw_status fold_totals(job *self, lw_array totals) {
    return fold(self, totals, self->init, array_of(self, &self->folded));
}

static lw_status meet(job *self, lw_status status, const char *call, bool reverse, lw_shown *totals) {
    const lw_agenda agenda = {call, {lw_is_given(&self->init.term), reverse}, .count = lw_count(self->input)};
    return lw_meet_and_show(self->group, status, agenda, self->accumulator, &self->own_total, totals);
}

static lw_status deliver(job *self) { return lw_copy(self->group->ctx, array_of(self, &self->folded), self->output); }

static lw_status prepare_reduce(job *self, const lw_reduce_options *options) {
    LW_TRY(lw_refuse_segments(&options->segments, options->row_length));
    /* An empty rank needs no identity, unless all are empty. */
    const bool lacks_items = !lw_count(self->input) && !lw_is_given(&self->init.term);
    const lw_value init = lacks_items ? value_of(self, &self->folded) : self->init;
    LW_TRY(LW_DRY(self->group, fold(self, self->input, init, self->output)));
    const lw_array one_total = array_of(self, &self->own_total);
    LW_TRY(
        LW_DRY(self->group, self->group->are_alike ? fold(self, one_total, self->init, self->output) : deliver(self)));
    return fold_own(self, self->input);
}

/* One rank folds for all, where devices of different kinds could round differently. */
static lw_status fold_for_all(job *self, lw_array totals) {
    lw_group *group = self->group;
    struct {
        uint64_t status;
        any_value folded;
    } news = {group->rank == 0 ? fold_totals(self, totals) : LW_OK, {{0}}};
    news.folded = self->folded;
    const size_t size = sizeof news.status + lw_size_of(self->accumulator);
    LW_TRY(LW_MPI(Bcast, &news, (int)size, MPI_BYTE, 0, group->comm));
    self->folded = news.folded;
    return news.status == LW_OK ? LW_OK : lw_hear_failure(group, 0, (lw_status)news.status);
}

static lw_status reduce(job *self, const lw_reduce_options *options) {
    lw_shown totals;
    LW_TRY(lw_check_group(self->group));
    self->init = options->init;
    self->accumulator = lw_accumulator_of(self->input, self->output, self->function, options->accumulator);
    LW_TRY(meet(self, prepare_reduce(self, options), "reduce", false, &totals));
    if (!lw_total(self->group)) return lw_agree(self->group, fold(self, self->input, self->init, self->output));
    if (self->group->are_alike) return lw_agree(self->group, fold(self, totals.items, self->init, self->output));
    LW_TRY(fold_for_all(self, totals.items));
    return lw_agree(self->group, deliver(self));
}

lw_status lw_mpi_reduce(lw_group *group, lw_array input, lw_array output, lw_function function,
                        const lw_reduce_options *options) {
    static const lw_reduce_options defaults;
    job self = {group, input, output, .function = function};
    return lw_within(__func__, reduce(&self, options ? options : &defaults));
}

typedef lw_status scanner(lw_context *, lw_array, lw_array, lw_function, const lw_scan_options *);

static lw_status scan_from(const job *self, scanner *scan, lw_scan_options options, lw_value init) {
    options.init = init;
    return scan(self->group->ctx, self->input, self->output, self->function, &options);
}

static lw_status fold_own_backwards(job *self) {
    lw_array items = self->input;
    const uint64_t last = lw_count(items) - 1;
    const lw_array places = LW_MAP(LW_U64, lw_indices(last + 1), LW_FN("last - x", last));
    LW_TRY(lw_make_permutable(self->group, &items, places));
    return fold_own(self, lw_permute(items, places));
}

static lw_status prepare_scan(job *self, scanner *scan, const lw_scan_options *options) {
    lw_group *group = self->group;
    LW_TRY(lw_refuse_segments(&options->segments, options->row_length));
    if (lw_is_given(&options->keys.term)) return lw_refuse("keys are for the scans of one device");
    LW_TRY(LW_DRY(group, scan_from(self, scan, *options, self->init)));
    const int earlier = options->reverse ? group->size - 1 - group->rank : group->rank;
    if (earlier) {
        LW_TRY(LW_DRY(group, fold_totals(self, array_of(self, &self->own_total))));
        LW_TRY(LW_DRY(group, scan_from(self, scan, *options, value_of(self, &self->folded))));
    }
    /* Nobody needs the last rank's total. */
    if (earlier == group->size - 1) return LW_OK;
    return options->reverse ? fold_own_backwards(self) : fold_own(self, self->input);
}

/* The totals of the ranks that this one follows, in the order of the scan. It has a total among them itself. */
static lw_array earlier_totals(const lw_shown *totals, bool reverse) {
    if (!reverse) return lw_slice(totals->items, 0, totals->before);
    const uint64_t count = lw_count(totals->items) - totals->before - 1;
    const lw_array later = lw_slice(totals->items, totals->before + 1, count);
    const size_t size = lw_size_of(lw_type_of(later));
    char *items = lw_data(later), held[sizeof(any_value)];
    for (uint64_t k = 0; k < count / 2; k++) {
        char *first = items + k * size, *second = items + (count - 1 - k) * size;
        memcpy(held, first, size);
        memcpy(first, second, size);
        memcpy(second, held, size);
    }
    return later;
}

static lw_status finish_scan(job *self, scanner *scan, const lw_scan_options *options, const lw_shown *totals) {
    if (!lw_count(self->input)) return LW_OK;
    const lw_array earlier = earlier_totals(totals, options->reverse);
    if (!lw_count(earlier)) return scan_from(self, scan, *options, self->init);
    LW_TRY(fold_totals(self, earlier));
    return scan_from(self, scan, *options, value_of(self, &self->folded));
}

static lw_status scan_all(job *self, const char *call, scanner *scan, const lw_scan_options *options) {
    static const lw_scan_options defaults;
    if (!options) options = &defaults;
    lw_shown totals;
    LW_TRY(lw_check_group(self->group));
    self->init = options->init;
    self->accumulator = lw_accumulator_of(self->input, self->output, self->function, options->accumulator);
    LW_TRY(meet(self, prepare_scan(self, scan, options), call, options->reverse, &totals));
    return lw_agree(self->group, finish_scan(self, scan, options, &totals));
}

lw_status lw_mpi_inclusive_scan(lw_group *group, lw_array input, lw_array output, lw_function function,
                                const lw_scan_options *options) {
    job self = {group, input, output, .function = function};
    return lw_within(__func__, scan_all(&self, __func__, lw_inclusive_scan, options));
}

lw_status lw_mpi_exclusive_scan(lw_group *group, lw_array input, lw_array output, lw_function function,
                                const lw_scan_options *options) {
    job self = {group, input, output, .function = function};
    return lw_within(__func__, scan_all(&self, __func__, lw_exclusive_scan, options));
}
