/* Opening and closing a group. */
#include "mpi/group.h"

#include "core/text.h"
#include "mpi/meeting.h"
#include "mpi/rooms.h"
#include <stdlib.h>
#include <string.h>

/* Open MPI's and MPICH's ways to tell. They are NULL in an MPI that lacks them. */
// NOLINTBEGIN(readability-redundant-declaration)
int MPIX_Query_cuda_support(void) __attribute__((weak));
int MPIX_Query_rocm_support(void) __attribute__((weak));
int MPIX_Query_hip_support(void) __attribute__((weak));
// NOLINTEND(readability-redundant-declaration)

lw_status lw_status_of_mpi(int error, const char *function) {
    if (error == MPI_SUCCESS) return LW_OK;
    char text[MPI_MAX_ERROR_STRING] = "";
    MPI_Error_string(error, text, &(int){0});
    return lw_fail(LW_ERROR_DEVICE, "%s failed: %s", function, text);
}

static bool says_yes(int (*query)(void)) { return query && query(); }

static bool mpi_can_reach(const lw_device_info *device) {
    if (lw_starts_with(device->name, "cuda")) return says_yes(MPIX_Query_cuda_support);
    if (lw_starts_with(device->name, "hip"))
        return says_yes(MPIX_Query_rocm_support) || says_yes(MPIX_Query_hip_support);
    return true;
}

static lw_status choose_staging(lw_group *group) {
    const lw_device_info *device = lw_device_of(group->ctx);
    const char *choice = secure_getenv("LANEWORK_MPI_STAGING");
    const bool is_chosen = choice && *choice;
    if (is_chosen && strcmp(choice, "0") != 0 && strcmp(choice, "1") != 0)
        return lw_refuse("LANEWORK_MPI_STAGING must be 0 or 1, not '%.32s'", choice);
    group->is_staged = lw_starts_with(device->name, "opencl") || (is_chosen ? *choice == '1' : !mpi_can_reach(device));
    return LW_OK;
}

static lw_status check_communicator(MPI_Comm comm) {
    int has_started, has_ended, joins_two;
    LW_TRY(LW_MPI(Initialized, &has_started));
    LW_TRY(LW_MPI(Finalized, &has_ended));
    if (!has_started || has_ended) return lw_refuse("it must come between MPI_Init and MPI_Finalize");
    if (comm == MPI_COMM_NULL) return lw_refuse("comm is MPI_COMM_NULL");
    LW_TRY(LW_MPI(Comm_test_inter, comm, &joins_two));
    return joins_two ? lw_refuse("comm is an intercommunicator") : LW_OK;
}

static lw_status open_own_device(lw_group *group, const char *name) {
    MPI_Comm node;
    int place;
    LW_TRY(LW_MPI(Comm_split_type, group->comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
    const lw_status status = LW_MPI(Comm_rank, node, &place);
    LW_TRY(LW_MPI(Comm_free, &node));
    return status == LW_OK ? lw_open_nth(name, (uint32_t)place, &group->ctx) : status;
}

static lw_status equip(lw_group *group, const char *name) {
    if (group->owns_context) LW_TRY(open_own_device(group, name));
    if (!group->ctx) return lw_refuse("ctx is NULL");
    const size_t size = (size_t)group->size;
    group->greetings = calloc(size, sizeof *group->greetings);
    group->offsets = calloc(3 * (size + 1), sizeof *group->offsets);
    if (!group->greetings || !group->offsets) return lw_out_of_memory();
    group->sent = group->offsets + size + 1;
    group->received = group->sent + size + 1;
    return choose_staging(group);
}

static lw_status compare_devices(lw_group *group) {
    const uint64_t own = lw_mix_text(0, lw_device_of(group->ctx)->description);
    uint64_t common[] = {own, ~own};
    LW_TRY(LW_MPI(Allreduce, MPI_IN_PLACE, common, 2, MPI_UINT64_T, MPI_BAND, group->comm));
    group->are_alike = common[0] == ~common[1];
    return LW_OK;
}

static lw_status leave_context(lw_group *group) {
    const lw_status freed = lw_free_rooms(group);
    const lw_status closed = group->owns_context ? lw_close(group->ctx) : LW_OK;
    group->ctx = NULL;
    return closed == LW_OK ? freed : closed;
}

static lw_status leave_communicator(lw_group *group, lw_status status) {
    free(group->greetings);
    free(group->offsets);
    const lw_status freed = LW_MPI(Comm_free, &group->comm);
    return status == LW_OK ? freed : status;
}

static lw_status begin(lw_group draft, const char *name, MPI_Comm comm, lw_group **group) {
    if (group) *group = NULL;
    LW_TRY(check_communicator(comm));
    LW_TRY(LW_MPI(Comm_rank, comm, &draft.rank));
    LW_TRY(LW_MPI(Comm_size, comm, &draft.size));
    LW_TRY(LW_MPI(Comm_dup, comm, &draft.comm));
    lw_group *made = malloc(sizeof *made);
    lw_status status = equip(&draft, name);
    if (status == LW_OK) status = !group ? lw_refuse("group is NULL") : made ? LW_OK : lw_out_of_memory();
    status = lw_agree(&draft, status);
    if (status == LW_OK) status = compare_devices(&draft);
    if (status == LW_OK && group && made) {
        *made = draft;
        *group = made;
        return LW_OK;
    }
    free(made);
    leave_context(&draft);
    return leave_communicator(&draft, status);
}

lw_status lw_mpi_open(const char *name, MPI_Comm comm, lw_group **group) {
    return lw_within(__func__, begin((lw_group){.owns_context = true}, name, comm, group));
}

lw_status lw_mpi_adopt(lw_context *ctx, MPI_Comm comm, lw_group **group) {
    return lw_within(__func__, begin((lw_group){.ctx = ctx}, NULL, comm, group));
}

lw_status lw_mpi_close(lw_group *group) {
    if (!group) return LW_OK;
    LW_TRY(lw_within(__func__, check_communicator(group->comm)));
    const lw_status status = lw_meet(group, leave_context(group), (lw_agenda){.call = __func__});
    const lw_status left = leave_communicator(group, status);
    free(group);
    return lw_within(__func__, left);
}

lw_context *lw_mpi_context(const lw_group *group) { return group ? group->ctx : NULL; }

lw_bool lw_mpi_is_staged(const lw_group *group) { return group && group->is_staged; }
