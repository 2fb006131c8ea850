/* Contexts on eight threads, with all that they share. `make sanitize-threads` runs this under ThreadSanitizer. */
#include "folders.h"
#include "wrap.h"
#include <omp.h>
#include <pthread.h>

#if defined(__SANITIZE_THREAD__)
#include <sanitizer/tsan_interface.h>

/* The sanitizer cannot see into libgomp. It is told just what a parallel region promises, so nothing is suppressed. */
typedef struct {
    void (*body)(void *);
    void *data;
    char start, end;
} region;

static void run_body(void *data) {
    region *shared = data;
    __tsan_acquire(&shared->start);
    shared->body(shared->data);
    __tsan_release(&shared->end);
}
#endif

WRAP(void, GOMP_parallel, void (*body)(void *), void *data, unsigned threads, unsigned flags) {
#if defined(__SANITIZE_THREAD__)
    region shared = {body, data, 0, 0};
    __tsan_release(&shared.start);
    __real_GOMP_parallel(run_body, &shared, threads, flags);
    __tsan_acquire(&shared.end);
#else
    __real_GOMP_parallel(body, data, threads, flags);
#endif
}

enum { THREADS = 8, ROUNDS = 4, COUNT = 1 << 17, ARRAYS = 20 };

LW_STRUCT(pair, int32_t key, value;);

static pthread_barrier_t barrier;
static lw_array common;
static const char *device_name;

/* cmocka's assertions are for its own thread. */
#define EXPECT(condition) \
    if (!(condition)) return fprintf(stderr, "line %d: %s\n", __LINE__, lw_last_error()), false

/* New entries in each table that the process has. */
static bool declare_things(lw_context *own, int number) {
    char name[32];
    lw_array arrays[ARRAYS];
    snprintf(name, sizeof name, "type_%d", number);
    const lw_type type = lw_struct_type(name, "pair only;", sizeof(pair), _Alignof(pair));
    for (size_t k = 0; k < ARRAYS; k++) EXPECT(lw_alloc(own, type, 1 + k, &arrays[k]) == LW_OK);
    const lw_array zip = lw_zip((lw_value[]){lw_named(name, LW_VALUE(arrays[0])), {.name = NULL}});
    EXPECT(lw_count(LW_MAP(type, zip, LW_FN(name))) == 1 && (lw_data(arrays[1]) || lw_cl_mem(arrays[1], NULL)));
    EXPECT(lw_copy(own, arrays[0], common) == LW_ERROR_ARGUMENT && strstr(lw_last_error(), "lw_copy"));
    for (size_t k = 0; k < ARRAYS; k += 2) EXPECT(lw_free(own, arrays[k]) == LW_OK);
    return true;
}

static bool compute(lw_context *own, int number) {
    const int64_t count = (int64_t)lw_count(common);
    int64_t total = 0, ends[2];
    int32_t marks[4] = {0};
    const pair step = {number, 0};
    lw_array items;
    EXPECT(lw_alloc(own, LW_I64, count, &items) == LW_OK);
    EXPECT(lw_transform(own, common, items, LW_FN("step.key - x", LW_TYPED(LW_TYPE(pair), step))) == LW_OK);
    EXPECT(lw_reduce(own, items, LW_HOST(&total, 1), LW_SUM, NULL) == LW_OK);
    EXPECT(total == number * count - count * (count - 1) / 2);
    EXPECT(lw_copy(own, lw_slice(items, 0, 2), ALL(ends)) == LW_OK && ends[1] == number - 1);
    EXPECT(lw_launch(own,
                     "LW_KERNEL void mark(LW_GLOBAL int *to, int k) { lw_sync(); lw_atomic_add(&to[lw_block()], k); }",
                     "mark", (lw_dim3){.x = LENGTH(marks)}, (lw_dim3){.x = 2}, LW_ARGS(ALL(marks), number)) == LW_OK);
    EXPECT(marks[3] == 2 * number);
    return true;
}

static bool work(int number) {
    lw_context *own;
    EXPECT(lw_list_devices(NULL, 0) > 0 && lw_open(device_name, &own) == LW_OK);
    const bool is_right = declare_things(own, number) && compute(own, number);
    return lw_close(own) == LW_OK && is_right;
}

static void *work_in_rounds(void *thread) {
    bool is_right = true;
    pthread_barrier_wait(&barrier);
    for (int round = 0; round < ROUNDS; round++) is_right &= work(round * THREADS + (int)(intptr_t)thread);
    /* This joins OpenMP's threads. Left to end by themselves, they are cleared away under a lock that is hidden in
     * libc. */
    omp_pause_resource_all(omp_pause_soft);
    return (void *)is_right;
}

TEST(contexts_on_eight_threads_share_a_cold_cache_a_record_and_an_array) {
    pthread_t threads[THREADS];
    device_name = device()->name;
    OK(lw_alloc(ctx, LW_I64, runs_on("sim") ? 100 : COUNT, &common));
    OK(lw_sequence(ctx, common, LW_VALUE(0), LW_VALUE(1)));
    OK(lw_wait(ctx));
    setenv("LANEWORK_RECORD", path_of("record").text, 1);
    assert_int_equal(pthread_barrier_init(&barrier, NULL, THREADS), 0);
    for (intptr_t k = 0; k < THREADS; k++)
        assert_int_equal(pthread_create(&threads[k], NULL, work_in_rounds, (void *)k), 0);
    size_t right = 0;
    for (size_t k = 0; k < THREADS; k++) {
        void *is_right;
        right += pthread_join(threads[k], &is_right) == 0 && is_right;
    }
    assert_int_equal(right, THREADS);
}

SUITE(IN_OWN_FOLDER(contexts_on_eight_threads_share_a_cold_cache_a_record_and_an_array))
