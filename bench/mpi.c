/* mpirun -n RANKS mpi ITEMS [JOB]: times each call over ranks that have ITEMS each, and prints CSV. Rows that start
 * with "alone" are the terms of the cost model: a call of one device or of MPI, on all ranks at once. */
#include "../examples/check.h"
#include "../tests/mpi/traffic.h"
#include <inttypes.h>
#include <lanework/mpi.h>
#include <omp.h>
#include <string.h>
#include <unistd.h>

enum { MOST_RUNS = 101, BINS = 256 };

#define RANDOM "lw_u64 z = (x + 1) * 0x9E3779B97F4A7C15; z = (z ^ z >> 31) * 0xD6E8FEB86659FD93; z ^= z >> 32; "

static int rank, ranks;
static const char *only;
static lw_group *group;
static lw_context *ctx;
static uint64_t count, result;
static lw_array in, out, values, values_out, bins;
static lw_mpi_part part;

static lw_status reduce(void) { return lw_mpi_reduce(group, in, LW_HOST(&result, 1), LW_SUM, NULL); }
static lw_status own_reduce(void) { return lw_reduce(ctx, in, LW_HOST(&result, 1), LW_SUM, NULL); }
static lw_status scan(void) { return lw_mpi_inclusive_scan(group, in, out, LW_SUM, NULL); }
static lw_status own_scan(void) { return lw_inclusive_scan(ctx, in, out, LW_SUM, NULL); }
static lw_status keep_odd(void) { return lw_mpi_select(group, in, out, &part, LW_FN("x & 1"), NULL); }
static lw_status own_keep_odd(void) { return lw_select(ctx, in, out, LW_HOST(&result, 1), LW_FN("x & 1"), NULL); }
static lw_status unique(void) { return lw_mpi_unique(group, in, out, &part, NULL); }
static lw_status own_unique(void) { return lw_unique(ctx, in, out, LW_HOST(&result, 1), NULL); }
static lw_histogram_options range(void) { return (lw_histogram_options){LW_VALUE(0), .upper = LW_VALUE(1UL << 32)}; }
static lw_status histogram(void) { return lw_mpi_histogram(group, in, bins, (lw_histogram_options[]){range()}); }
static lw_status own_histogram(void) { return lw_histogram(ctx, in, bins, (lw_histogram_options[]){range()}); }
static lw_status sort(void) { return lw_mpi_sort(group, in, out, &(lw_sort_options){.values = values, values_out}); }
static lw_status own_sort(void) { return lw_sort(ctx, in, out, &(lw_sort_options){.values = values, values_out}); }
static lw_status own_copy(void) { return lw_copy(ctx, in, out); }

/* Parts of 1,024 items are dealt in turn, so nearly all move. */
static lw_status deal(void) {
    const lw_decomposition split = lw_decompose_blocked(count / 1024 * 1024 * ranks, 1024);
    const uint64_t share = lw_mpi_share(group, split);
    return lw_mpi_rebalance(group, lw_slice(in, 0, share), lw_slice(out, 0, share), split);
}

/* The first rank lacks half its items, and the last has them. So each passes as many to the one before. */
static lw_status shift(void) {
    const uint64_t quarter = count / 4, own = 2 * quarter - (rank == 0) * quarter + (rank == ranks - 1) * quarter;
    return lw_mpi_rebalance(group, lw_slice(in, 0, own), lw_slice(out, 0, 2 * quarter),
                            lw_decompose_uniform(2 * quarter * ranks, ranks));
}

static lw_array half_of(lw_array array, uint64_t k) {
    return lw_type_of(array) ? lw_slice(array, k * (count / 2), k ? count - count / 2 : count / 2) : array;
}

static lw_status own_merge(void) {
    return lw_merge(ctx, half_of(in, 0), half_of(in, 1), out,
                    &(lw_merge_options){half_of(values, 0), half_of(values, 1), .values_out = values_out});
}

static lw_status all_to_all(void) {
    const int bytes = (int)(count / ranks * lw_size_of(lw_type_of(in)));
    return MPI_Alltoall(lw_data(in), bytes, MPI_BYTE, lw_data(out), bytes, MPI_BYTE, MPI_COMM_WORLD);
}

static lw_status add_one_number(void) {
    return MPI_Allreduce(MPI_IN_PLACE, &result, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median of the slowest rank's times, and the most that any rank sent. */
static void time_on(MPI_Comm comm, const char *job, const char *data, lw_status (*call)(void)) {
    double times[MOST_RUNS];
    const int runs = count < 1 << 18 ? MOST_RUNS : 7;
    for (int run = -2; run < runs; run++) {
        MPI_Barrier(comm);
        traffic = (mpi_traffic){0};
        const double start = MPI_Wtime();
        check(call());
        check(lw_wait(ctx));
        times[run < 0 ? 0 : run] = MPI_Wtime() - start;
    }
    uint64_t most[] = {traffic.messages, traffic.bytes, traffic.collectives, traffic.collective_bytes};
    MPI_Allreduce(MPI_IN_PLACE, most, 4, MPI_UINT64_T, MPI_MAX, comm);
    MPI_Allreduce(MPI_IN_PLACE, times, runs, MPI_DOUBLE, MPI_MAX, comm);
    qsort(times, runs, sizeof *times, by_value);
    if (rank) return;
    printf("%s,%s,%s%s,%d,%" PRIu64 ",%.1f", job, data, lw_device_of(ctx)->name,
           lw_mpi_is_staged(group) ? " staged" : "", ranks, count, times[runs / 2] * 1e6);
    for (int k = 0; k < 4; k++) printf(",%" PRIu64, most[k]);
    putchar('\n');
    fflush(stdout);
}

static bool is_wanted(const char *job) { return !only || strstr(job, only); }

static void time_job(const char *job, const char *data, lw_status (*call)(void), lw_status (*alone)(void)) {
    char name[64];
    snprintf(name, sizeof name, "alone: %s", job);
    if (!is_wanted(job)) return;
    if (call) time_on(MPI_COMM_WORLD, job, data, call);
    if (alone) time_on(MPI_COMM_WORLD, name, data, alone);
}

typedef struct {
    const char *name, *code;
    lw_type type;
    bool has_values;
} data_set;

static void take_arrays(const data_set *data, uint64_t first, uint64_t items) {
    values = values_out = (lw_array){0};
    lw_array *all[] = {&in, &out, &values, &values_out};
    for (int k = 0; k < (data->has_values ? 4 : 2); k++)
        check(lw_alloc_unpooled(ctx, k < 2 ? data->type : LW_U32, items, all[k]));
    check(lw_transform(ctx, lw_slice(lw_indices(first + items), first, items), in, LW_FN(data->code)));
    if (data->has_values) check(lw_copy(ctx, lw_indices(items), values));
}

static void free_arrays(void) {
    const lw_array all[] = {in, out, values, values_out};
    for (int k = 0; k < 4; k++) check(lw_free(ctx, all[k]));
}

/* Rank 0 sorts as many items as all ranks had, with a thread for each, while the others sleep. */
static void time_one_process(const data_set *data) {
    if (rank == 0) {
        const int threads = omp_get_max_threads();
        omp_set_num_threads(ranks);
        check(lw_open("cpu", &ctx));
        take_arrays(data, 0, count * ranks);
        time_on(MPI_COMM_SELF, "one process: sort", data->name, own_sort);
        check(lw_close(ctx));
        omp_set_num_threads(threads);
        ctx = lw_mpi_context(group);
    }
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int is_done = 0; !is_done; usleep(10000)) MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
}

static void time_sort(const data_set *data) {
    take_arrays(data, count * rank, count);
    time_job("sort", data->name, sort, own_sort);
    if (!lw_mpi_is_staged(group)) time_job("sort's all-to-all", data->name, NULL, all_to_all);
    for (uint64_t k = 0; k < 2; k++) check(lw_sort(ctx, half_of(in, k), half_of(in, k), NULL));
    time_job("sort's merge", data->name, NULL, own_merge);
    free_arrays();
    if (is_wanted("sort") && strcmp(lw_device_of(ctx)->name, "cpu") == 0) time_one_process(data);
}

int main(int argc, char **argv) {
    static const data_set sets[] = {{"u32", "{ " RANDOM "return z; }", LW_U32, false},
                                    {"u64", "{ " RANDOM "return z; }", LW_U64, false},
                                    {"u32 with u32 values", "{ " RANDOM "return z; }", LW_U32, true},
                                    {"u32 skewed", "{ " RANDOM "return (lw_u32)z >> (z >> 59); }", LW_U32, false},
                                    {"u32 reversed", "~x", LW_U32, false},
                                    {"u32 all equal", "7", LW_U32, false},
                                    {"u32 in runs of 8", "(x + 3) / 8", LW_U32, false}};
    enum { RUNS_OF_8 = sizeof sets / sizeof *sets - 1 };
    count = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
    only = argc > 2 ? argv[2] : NULL;
    if (count < 1024) return fputs("usage: mpi ITEMS [JOB], with 1024 items or more\n", stderr), 2;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    check(lw_mpi_open(NULL, MPI_COMM_WORLD, &group));
    ctx = lw_mpi_context(group);
    check(lw_alloc(ctx, LW_U64, BINS, &bins));
    if (rank == 0) puts("job,data,device,ranks,items_per_rank,us,messages,bytes,collectives,collective_bytes");

    take_arrays(&sets[0], count * rank, count);
    time_job("MPI_Allreduce", "u64", NULL, add_one_number);
    time_job("reduce", "u32", reduce, own_reduce);
    time_job("scan", "u32", scan, own_scan);
    time_job("select", "u32", keep_odd, own_keep_odd);
    time_job("histogram", "u32", histogram, own_histogram);
    time_job("rebalance to neighbours", "u32", shift, NULL);
    time_job("rebalance in turn", "u32", deal, NULL);
    time_job("copy", "u32", NULL, own_copy);
    free_arrays();
    take_arrays(&sets[RUNS_OF_8], count * rank, count);
    time_job("unique", sets[RUNS_OF_8].name, unique, own_unique);
    free_arrays();
    for (int k = 0; k < RUNS_OF_8; k++) time_sort(&sets[k]);
    check(lw_mpi_close(group));
    return MPI_Finalize();
}
