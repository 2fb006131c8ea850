/* Devices, arrays' lifetimes, threads and fork. */
#include "support.h"
#include <dirent.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static int64_t sum_below(lw_context *on, uint64_t count) {
    int64_t total = 0;
    return lw_for_each(on, count, LW_FN("lw_atomic_add(sum, i)", LW_AS(sum, LW_HOST(&total, 1)))) == LW_OK ? total : -1;
}

static int thread_count(void) {
    DIR *tasks = opendir("/proc/self/task");
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(tasks));) count += entry->d_name[0] != '.';
    closedir(tasks);
    return count;
}

/* First, before anything has started OpenMP's threads. */
TEST(small_arrays_stay_on_one_thread) {
    if (!runs_on("cpu")) skip();
    static float data[1 << 20];
    const int before = thread_count();
    OK(lw_replace_if(ctx, LW_HOST(data, 10000), LW_FN("x < 1"), LW_VALUE(2)));
    assert_int_equal(thread_count(), before);
    OK(lw_replace_if(ctx, ALL(data), LW_FN("x < 1"), LW_VALUE(2)));
    assert_int_equal(thread_count() - before + 1, strtol(lw_device_of(ctx)->description, NULL, 10));
}

TEST(a_named_device_is_never_swapped_for_another) {
    const char *const names[] = {"gpu",       "",       "cuda:99", "cuda:-1",   "cuda:0x", "hip:99",
                                 "opencl:99", "sim:48", "cpu:1",   "simulator", "sim:"};
    for (size_t k = 0; k < LENGTH(names); k++) {
        lw_context *other = ctx;
        FAILS(lw_open(names[k], &other), LW_ERROR_UNAVAILABLE, names[k]);
        assert_null(other);
    }
    REFUSED(lw_open("cpu", NULL), "ctx is NULL");
    OK(lw_close(NULL));
}

TEST(listed_devices_open_or_say_why_not) {
    lw_device_info devices[32];
    const size_t count = lw_list_devices(devices, LENGTH(devices));
    assert_in_range(count, 6, LENGTH(devices));
    for (size_t k = 0; k < count; k++) {
        lw_context *other;
        FAILS(lw_open(devices[k].name, &other), devices[k].is_available ? LW_OK : LW_ERROR_UNAVAILABLE,
              devices[k].is_available ? "" : devices[k].description);
        OK(lw_close(other));
    }
    assert_string_equal(devices[count - 1].name, "sim:64");
    assert_int_equal(devices[count - 1].warp_size, 64);
}

TEST(arrays_know_their_type_count_and_place) {
    lw_array array;
    OK(lw_alloc(ctx, LW_F64, 10, &array));
    const lw_array part = lw_slice(array, 3, 4);
    assert_true(lw_type_of(part) == LW_F64 && lw_count(part) == 4);
    uint64_t offset;
    const void *buffer = lw_cl_mem(part, &offset);
    if (runs_on("opencl"))
        assert_true(buffer && buffer == lw_cl_mem(array, NULL) && offset == 24 && !lw_data(part));
    else
        assert_true(!buffer && lw_data(array) && lw_data(part) == (double *)lw_data(array) + 3);
    assert_null(lw_data(lw_indices(3)));
    REFUSED(lw_free(ctx, part), "it is a slice");
    REFUSED(lw_free(ctx, lw_indices(3)), "did not come from lw_alloc");
    OK(lw_free(ctx, array));
    OK(lw_free(ctx, (lw_array){0}));
}

TEST(stale_and_foreign_arrays_are_refused) {
    lw_array freed, successor, foreign;
    OK(lw_alloc(ctx, LW_I32, 4, &freed));
    OK(lw_free(ctx, freed));
    OK(lw_alloc(ctx, LW_I32, 4, &successor));
    REFUSED(lw_fill(ctx, freed, LW_VALUE(0)), "output: it was freed");
    REFUSED(lw_free(ctx, freed), "it was freed");
    assert_null(lw_data(freed));

    lw_context *other;
    OK(lw_open(runs_on("cpu") ? "sim" : "cpu", &other));
    OK(lw_alloc(other, LW_I32, 4, &foreign));
    REFUSED(lw_copy(ctx, foreign, successor), "input: it is on");
    REFUSED(lw_free(ctx, foreign), "another context");
    OK(lw_close(other));
    REFUSED(lw_copy(ctx, foreign, successor), "its context was closed");
    OK(lw_free(ctx, successor));

    int on_host[4] = {0};
    if (!runs_on_fibers()) REFUSED(lw_fill(ctx, lw_wrap(LW_I32, on_host, 4), LW_VALUE(1)), "use LW_HOST");
    if (!runs_on("opencl")) REFUSED(lw_fill(ctx, lw_wrap_cl_mem(LW_I32, on_host, 0, 4), LW_VALUE(1)), "wraps a cl_mem");
}

TEST(contexts_on_one_device_share_arrays) {
    lw_context *other;
    lw_array array;
    int got[3];
    OK(lw_open(NULL, &other));
    OK(lw_alloc(other, LW_I32, 3, &array));
    OK(lw_sequence(other, array, LW_VALUE(4), LW_VALUE(1)));
    OK(lw_wait(other));
    OK(lw_transform(ctx, array, ALL(got), LW_FN("2 * x")));
    HOLDS(got, int, 8, 10, 12);
    OK(lw_close(other));
}

TEST(running_out_of_memory_leaves_the_context_usable) {
    lw_array array;
    FAILS(lw_alloc(ctx, LW_F64, (uint64_t)1 << 62, &array), LW_ERROR_MEMORY, "do not fit");
    FAILS(lw_alloc(ctx, LW_U8, (uint64_t)1 << 50, &array), LW_ERROR_MEMORY, "no room");
    assert_int_equal(sum_below(ctx, 101), 5050);
}

/* Hands out the parts of an array of another context. */
typedef struct {
    char *next;
    size_t left, held;
    void *stream;
} arena;

static void *take(void *user, size_t size, void *stream) {
    arena *from = user;
    const size_t taken = (size + 255) / 256 * 256;
    if (taken > from->left) return NULL;
    *from = (arena){from->next + taken, from->left - taken, from->held + size, stream};
    return from->next - taken;
}

static void give_back(void *user, __attribute__((unused)) void *memory, size_t size, void *stream) {
    ((arena *)user)->held -= size;
    assert_ptr_equal(stream, ((arena *)user)->stream);
}

TEST(the_callers_allocator_serves_arrays_and_scratch) {
    lw_context *own;
    lw_array whole, array;
    OK(lw_alloc(ctx, LW_U8, 1 << 20, &whole));
    OK(lw_wait(ctx));
    arena room = {lw_data(whole), 1 << 20, 0, NULL};
    const lw_allocator allocator = {take, give_back, &room};
    if (runs_on("opencl")) {
        REFUSED(lw_set_allocator(ctx, &allocator), "OpenCL cannot reach");
        return;
    }
    REFUSED(lw_set_allocator(ctx, &allocator), "already has memory");
    OK(lw_open(NULL, &own));
    REFUSED(lw_set_allocator(own, &(lw_allocator){.allocate = take}), "needs both functions");
    OK(lw_set_allocator(own, &allocator));
    OK(lw_alloc(own, LW_I32, 1000, &array));
    assert_true(lw_data(array) == lw_data(whole) && room.held == 4000 && room.stream == lw_stream(own));
    int total = 0;
    OK(lw_fill(own, array, LW_VALUE(3)));
    OK(lw_reduce(own, array, LW_HOST(&total, 1), LW_SUM, NULL));
    assert_true(total == 3000 && room.held > 4000);
    OK(lw_free(own, array));
    FAILS(lw_alloc(own, LW_U8, 1 << 20, &array), LW_ERROR_MEMORY, "the allocator has no room");
    room.next += 16;
    REFUSED(lw_alloc(own, LW_U8, 1, &array), "not aligned to 256");
    OK(lw_close(own));
    assert_int_equal(room.held, 0);
    OK(lw_free(ctx, whole));
}

static void *work_alone(void *total) {
    lw_context *own;
    if (lw_open(NULL, &own) != LW_OK) return NULL;
    for (uint64_t count = 0; count < 200; count++) *(int64_t *)total += sum_below(own, count);
    lw_fill(own, lw_indices(1), LW_VALUE(0));
    lw_close(own);
    return NULL;
}

TEST(contexts_on_threads_are_independent) {
    pthread_t threads[4];
    int64_t totals[LENGTH(threads)] = {0};
    REFUSED(lw_wait(NULL), "ctx is NULL");
    for (size_t k = 0; k < LENGTH(threads); k++)
        assert_int_equal(pthread_create(&threads[k], NULL, work_alone, &totals[k]), 0);
    for (size_t k = 0; k < LENGTH(threads); k++) pthread_join(threads[k], NULL);
    for (size_t k = 0; k < LENGTH(threads); k++) assert_int_equal(totals[k], 200 * 199 * 198 / 6);
    assert_string_equal(lw_last_error(), "lw_wait: ctx is NULL");
}

TEST(a_forked_child_works_or_is_told_why_not) {
    const int64_t count = 100000, expected = count * (count - 1) / 2;
    assert_int_equal(sum_below(ctx, count), expected);
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        const int64_t total = sum_below(ctx, count);
        const bool is_right = runs_on_fibers() ? total == expected : total == -1 && strstr(lw_last_error(), "fork");
        lw_close(ctx);
        _exit(!is_right);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    assert_int_equal(sum_below(ctx, count), expected);
}

TEST(pinned_memory_is_host_memory) {
    const uint64_t count = 3 << 20;
    void *memory;
    lw_array array;
    OK(lw_alloc_pinned(ctx, count * sizeof(int64_t), &memory));
    OK(lw_alloc(ctx, LW_I64, count, &array));
    memset(memory, 1, count * sizeof(int64_t));
    OK(lw_copy(ctx, lw_host(LW_I64, memory, count), array));
    OK(lw_fill(ctx, lw_slice(array, count - 1, 1), LW_VALUE(5)));
    OK(lw_copy(ctx, array, lw_host(LW_I64, memory, count)));
    HOLDS((int64_t *)memory + count - 2, int64_t, 0x0101010101010101, 5);
    OK(lw_free(ctx, array));
    OK(lw_free_pinned(ctx, memory));
    FAILS(lw_alloc_pinned(ctx, (size_t)1 << 60, &memory), LW_ERROR_MEMORY, "lw_alloc_pinned");
    assert_null(memory);
}

TEST(a_dry_run_refuses_what_a_real_one_would_and_writes_nothing) {
    int numbers[] = {3, 1, 2};
    lw_array array;
    OK(lw_alloc_unpooled(ctx, LW_I32, 3, &array));
    OK(lw_fill(ctx, array, LW_VALUE(7)));
    OK(lw_set_dry_run(ctx, true));
    OK(lw_fill(ctx, array, LW_VALUE(8)));
    OK(lw_copy(ctx, ALL(numbers), array));
    OK(lw_copy(ctx, array, ALL(numbers)));
    OK(lw_reduce(ctx, array, LW_HOST(numbers, 1), LW_SUM, NULL));
    REFUSED(lw_copy(ctx, lw_slice(array, 0, 2), lw_slice(array, 1, 2)), "overlaps");
    FAILS(lw_transform(ctx, array, array, LW_FN("x +")), LW_ERROR_COMPILE, "function");
    OK(lw_set_dry_run(ctx, false));
    HOLDS(numbers, int, 3, 1, 2);
    OK(lw_copy(ctx, array, ALL(numbers)));
    HOLDS(numbers, int, 7, 7, 7);
    OK(lw_free(ctx, array));
}

TEST(a_fault_names_its_call_once) {
    int item = 0;
    lw_array queued;
    const lw_array outside = lw_permute(lw_indices(1), lw_slice(lw_indices(8), 7, 1));
    FAILS(lw_copy(ctx, outside, LW_HOST(&item, 1)), LW_ERROR_FAULT, "");
    assert_string_equal(lw_last_error(), "lw_copy: index 7 was out of range");
    OK(lw_alloc(ctx, LW_I32, 1, &queued));
    OK(lw_copy(ctx, outside, queued));
    FAILS(lw_copy(ctx, queued, LW_HOST(&item, 1)), LW_ERROR_FAULT, "out of range in this call or an earlier one");
    OK(lw_free(ctx, queued));
}

SUITE(T(small_arrays_stay_on_one_thread), T(a_named_device_is_never_swapped_for_another),
      T(listed_devices_open_or_say_why_not), T(arrays_know_their_type_count_and_place),
      T(stale_and_foreign_arrays_are_refused), T(contexts_on_one_device_share_arrays),
      T(running_out_of_memory_leaves_the_context_usable), T(the_callers_allocator_serves_arrays_and_scratch),
      T(contexts_on_threads_are_independent), T(a_forked_child_works_or_is_told_why_not),
      T(pinned_memory_is_host_memory), T(a_fault_names_its_call_once),
      T(a_dry_run_refuses_what_a_real_one_would_and_writes_nothing))
