#include "ranks.h"

lw_group *group;
int rank, ranks;

static int by_value(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

layout make_layout(uint64_t total, unsigned kind) {
    layout parts = {{0}};
    const int lone = (int)random_below(ranks);
    for (int k = 1; k < ranks; k++) {
        const uint64_t anywhere = random_below(total + 1) >> random_below(2) * 8;
        const uint64_t edges[LAYOUT_KINDS] = {total * k / ranks, anywhere, k % 2 ? parts.at[k - 1] : anywhere,
                                              k > lone ? total : 0};
        parts.at[k] = edges[kind % LAYOUT_KINDS];
    }
    parts.at[ranks] = total;
    qsort(parts.at, ranks, sizeof *parts.at, by_value);
    return parts;
}

static struct {
    lw_array device;
    void *host;
} kept[64];
static size_t kept_count;

lw_array on_host(lw_type type, uint64_t count) {
    assert_true(kept_count < LENGTH(kept));
    void *memory = kept[kept_count++].host = calloc(count + 1, lw_size_of(type));
    return lw_host(type, memory, count);
}

lw_array on_device(lw_type type, uint64_t count) {
    assert_true(kept_count < LENGTH(kept));
    OK(lw_alloc(ctx, type, count, &kept[kept_count].device));
    return kept[kept_count++].device;
}

lw_array placed(lw_array items) {
    const lw_array copy = ((random_below(3) + rank) % 3 ? on_device : on_host)(lw_type_of(items), lw_count(items));
    OK(lw_copy(ctx, items, copy));
    return copy;
}

void free_arrays(void) {
    for (; kept_count; kept_count--) {
        free(kept[kept_count - 1].host);
        OK(lw_free(ctx, kept[kept_count - 1].device));
    }
    memset(kept, 0, sizeof kept);
}

void expect_same(lw_array got, lw_array wanted, const char *file, int line) {
    const lw_array fetched = on_host(lw_type_of(wanted), lw_count(wanted));
    expect_status(lw_copy(ctx, got, fetched), LW_OK, "", file, line);
    if (!lw_count(wanted) ||
        memcmp(lw_data(fetched), lw_data(wanted), lw_count(wanted) * lw_size_of(lw_type_of(wanted))) == 0)
        return;
    print_error("rank %d of %d has other items than one device gives\n", rank, ranks);
    _fail(file, line);
}

void for_each_layout(void (*run)(uint64_t total, const layout *parts, unsigned number)) {
    const uint64_t many = runs_on("sim") ? 14000 : tiled_count() + 5000 * (uint64_t)ranks * ranks;
    for (unsigned number = 0; number <= 3 * LAYOUT_KINDS; number++) {
        const uint64_t totals[] = {1 + random_below(ranks), random_below(500), many + random_below(1000), 0};
        const uint64_t total = totals[number / LAYOUT_KINDS];
        const layout parts = make_layout(total, number);
        run(total, &parts, number);
        free_arrays();
    }
}

TEST(a_group_opens) { OK(lw_mpi_adopt(ctx, MPI_COMM_WORLD, &group)); }
TEST(the_group_closes) { OK(lw_mpi_close(group)); }

int run_on_ranks(const char *name, const struct CMUnitTest *tests, size_t count) {
    struct CMUnitTest all[32] = {T(a_group_opens)};
    if (count + 2 > LENGTH(all)) return 1;
    memcpy(all + 1, tests, count * sizeof *tests);
    all[count + 1] = (struct CMUnitTest)T(the_group_closes);
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    /* The other ranks would wait for one that went on to its next test. */
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    if (ranks > MOST_RANKS || (rank && !freopen("/dev/null", "w", stdout))) return 1;
    const int failures = run_suite(name, all, count + 2);
    if (!failures) MPI_Finalize();
    return failures;
}
