/* Select and unique, whose items stay on their ranks, and the place of a rank's items among all. */
#include "mpi/meeting.h"
#include "mpi/rooms.h"
#include <inttypes.h>
#include <string.h>

static lw_status check_part(const lw_mpi_part *part) { return part ? LW_OK : lw_refuse("part is NULL"); }

static lw_status locate(lw_group *group, lw_status status, uint64_t count, lw_mpi_part *part) {
    LW_TRY(lw_meet(group, status == LW_OK ? check_part(part) : status, (lw_agenda){"locate", .count = count}));
    if (part) *part = (lw_mpi_part){group->offsets[group->rank], count, lw_total(group)};
    return LW_OK;
}

lw_status lw_mpi_locate(lw_group *group, uint64_t count, lw_mpi_part *part) {
    return lw_within(__func__, group ? locate(group, LW_OK, count, part) : lw_check_group(group));
}

static lw_status select_all(lw_group *group, lw_array input, lw_array output, lw_mpi_part *part, lw_function predicate,
                            const lw_select_options *options) {
    LW_TRY(lw_check_group(group));
    uint64_t count = 0;
    const lw_array counter = LW_HOST(&count, 1);
    lw_status status = check_part(part);
    if (status == LW_OK) status = LW_DRY(group, lw_select(group->ctx, input, output, counter, predicate, options));
    LW_TRY(lw_meet(group, status, (lw_agenda){.call = "select"}));
    status = lw_select(group->ctx, input, output, counter, predicate, options);
    return locate(group, status, count, part);
}

lw_status lw_mpi_select(lw_group *group, lw_array input, lw_array output, lw_mpi_part *part, lw_function predicate,
                        const lw_select_options *options) {
    return lw_within(__func__, select_all(group, input, output, part, predicate, options));
}

typedef struct {
    lw_group *group;
    lw_array input, output, keys;
    const lw_unique_options *options;
    lw_array ends; /* on the host: the last key, and then the one before the first; the first */
    lw_array runs; /* set if the first run continues another rank's: all go here, and that one is dropped */
    uint64_t count;
} unique_job;

static lw_status find_runs(unique_job *job, lw_array output) {
    return lw_unique(job->group->ctx, job->input, output, LW_HOST(&job->count, 1), job->options);
}

static lw_status fetch_ends(unique_job *job) {
    lw_group *group = job->group;
    const uint64_t count = lw_count(job->keys);
    LW_TRY(LW_DRY(group, find_runs(job, job->output)));
    if (!count) return LW_OK;
    LW_TRY(lw_copy(group->ctx, lw_slice(job->keys, count - 1, 1), lw_slice(job->ends, 0, 1)));
    return lw_copy(group->ctx, lw_slice(job->keys, 0, 1), lw_slice(job->ends, 1, 1));
}

static lw_status copy_later_runs(const unique_job *job, uint64_t count) {
    return lw_copy(job->group->ctx, lw_slice(job->runs, 1, count), lw_slice(job->output, 0, count));
}

static lw_status look_back(unique_job *job, const lw_shown *last_keys) {
    lw_group *group = job->group;
    const uint64_t count = lw_count(job->input);
    if (!count || !last_keys->before) return LW_OK;
    memcpy(lw_data(job->ends), lw_data(lw_slice(last_keys->items, last_keys->before - 1, 1)),
           lw_size_of(lw_type_of(job->ends)));
    const lw_unique_options options = {.equal = job->options->equal};
    LW_TRY(lw_unique(group->ctx, job->ends, lw_discard(2), LW_HOST(&job->count, 1), &options));
    if (job->count != 1) return LW_OK;
    LW_TRY(lw_device_room(group, LW_KEYS_ROOM, lw_type_of(job->input), count, &job->runs));
    LW_TRY(LW_DRY(group, find_runs(job, job->runs)));
    return LW_DRY(group, copy_later_runs(job, 0));
}

static lw_status keep_runs(unique_job *job) {
    if (!lw_is_given(&job->runs.term)) return find_runs(job, job->output);
    LW_TRY(find_runs(job, job->runs));
    if (--job->count <= lw_count(job->output)) return copy_later_runs(job, job->count);
    return lw_fail(LW_ERROR_FAULT, "there were %" PRIu64 " results, more than an output holds", job->count);
}

static lw_status unique_all(unique_job *job, lw_mpi_part *part) {
    lw_group *group = job->group;
    LW_TRY(lw_check_group(group));
    job->keys = lw_is_given(&job->options->keys.term) ? job->options->keys : job->input;
    const lw_type type = lw_type_of(job->keys);
    lw_status status = check_part(part);
    if (status == LW_OK) status = lw_host_room(group, LW_OUTBOX, type, 2, &job->ends);
    if (status == LW_OK) status = fetch_ends(job);
    const lw_agenda agenda = {"unique", {lw_is_given(&job->options->equal.term)}, .count = lw_count(job->input)};
    lw_shown last_keys;
    LW_TRY(lw_meet_and_show(group, status, agenda, type, lw_data(job->ends), &last_keys));
    LW_TRY(lw_agree(group, look_back(job, &last_keys)));
    status = keep_runs(job);
    return locate(group, status, job->count, part);
}

lw_status lw_mpi_unique(lw_group *group, lw_array input, lw_array output, lw_mpi_part *part,
                        const lw_unique_options *options) {
    static const lw_unique_options defaults;
    unique_job job = {group, input, output, .options = options ? options : &defaults};
    return lw_within(__func__, unique_all(&job, part));
}
