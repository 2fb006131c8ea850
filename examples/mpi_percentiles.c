/* The percentiles of samples that are spread unevenly over MPI ranks: mpirun -n 4 mpi_percentiles */
#include "check.h"
#include <inttypes.h>
#include <lanework/mpi.h>

static void report(lw_context *ctx, lw_array sorted, lw_range own, uint64_t total) {
    const int percents[] = {1, 50, 99};
    for (int k = 0; k < 3; k++) {
        const uint64_t place = total * percents[k] / 100;
        if (place < own.begin || place >= own.end) continue;
        float sample;
        check(lw_copy(ctx, lw_slice(sorted, place - own.begin, 1), LW_HOST(&sample, 1)));
        printf("%d%% of %" PRIu64 " samples are below %.2f, says %s\n", percents[k], total, sample,
               lw_device_of(ctx)->name);
    }
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    lw_group *group;
    check(lw_mpi_open(NULL, MPI_COMM_WORLD, &group));
    lw_context *ctx = lw_mpi_context(group);

    /* Each rank measures between -1 and 1, and drops what is negative. */
    lw_array samples, sorted;
    lw_mpi_part kept;
    check(lw_alloc(ctx, LW_F32, 100000 * (uint64_t)(rank + 1), &samples));
    check(lw_transform(ctx, lw_indices(lw_count(samples)), samples,
                       LW_FN("(x * 7919 + rank) % 2001 / 1000.0f - 1", rank)));
    check(lw_mpi_select(group, samples, samples, &kept, LW_FN("x >= 0"), NULL));

    /* The sort also evens out the load. */
    const lw_range own = lw_part(lw_decompose_uniform(kept.total, ranks), rank);
    check(lw_alloc(ctx, LW_F32, own.end - own.begin, &sorted));
    check(lw_mpi_sort(group, lw_slice(samples, 0, kept.count), sorted, NULL));
    report(ctx, sorted, own, kept.total);

    check(lw_mpi_close(group));
    return MPI_Finalize();
}
