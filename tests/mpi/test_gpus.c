/* The choice of a GPU and of staging, over the mock of HIP's two GPUs. It needs two ranks or more. */
#include "ranks.h"

static int is_gpu_aware;

/* The library takes this for MPI's own. */
int MPIX_Query_hip_support(void) { return is_gpu_aware; }

TEST(the_ranks_of_a_node_take_its_gpus_in_turn) {
    MPI_Comm backwards;
    lw_group *own;
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &backwards);
    OK(lw_mpi_open(NULL, backwards, &own));
    assert_int_equal(lw_device_of(lw_mpi_context(own))->description[strlen("Mock ")] - '0', (ranks - 1 - rank) % 2);
    OK(lw_mpi_close(own));
    MPI_Comm_free(&backwards);
}

static bool is_staged_with(const char *choice, int is_aware) {
    lw_group *own;
    is_gpu_aware = is_aware;
    setenv("LANEWORK_MPI_STAGING", choice, 1);
    OK(lw_mpi_adopt(ctx, MPI_COMM_WORLD, &own));
    const bool is_staged = lw_mpi_is_staged(own);
    OK(lw_mpi_close(own));
    return is_staged;
}

TEST(items_are_staged_unless_mpi_or_the_user_says_otherwise) {
    lw_group *own;
    assert_true(is_staged_with("", false) && is_staged_with("1", true));
    assert_false(is_staged_with("", true) || is_staged_with("0", false));
    setenv("LANEWORK_MPI_STAGING", rank == 1 ? "yes" : "", 1);
    REFUSED(lw_mpi_adopt(ctx, MPI_COMM_WORLD, &own), "rank 1: LANEWORK_MPI_STAGING must be 0 or 1");
}

ON_RANKS(T(the_ranks_of_a_node_take_its_gpus_in_turn), T(items_are_staged_unless_mpi_or_the_user_says_otherwise))
