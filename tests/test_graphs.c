/* The caller's CUDA streams, and warm calls that are captured in a graph and replayed. */
#include "call_support.h"
#include <dlfcn.h>

/* Calls a function of CUDA's driver, all of whose arguments fit in a pointer. */
static void call_cuda(const char *name, void *first, void *second, void *third) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    int (*function)(void *, void *, void *) = dlsym(driver, name);
    assert_int_equal(function(first, second, third), 0);
    dlclose(driver);
}

static void enter_primary_context(void) {
    void *context;
    call_cuda("cuStreamGetCtx", lw_stream(ctx), &context, NULL);
    call_cuda("cuCtxSetCurrent", context, NULL, NULL);
}

static void begin_capture(void) {
    enter_primary_context();
    call_cuda("cuStreamBeginCapture_v2", lw_stream(ctx), NULL, NULL);
}

/* The caller destroys the result. */
static void *end_capture(void) {
    void *graph, *runnable;
    call_cuda("cuStreamEndCapture", lw_stream(ctx), &graph, NULL);
    call_cuda("cuGraphInstantiateWithFlags", &runnable, graph, NULL);
    call_cuda("cuGraphDestroy", graph, NULL, NULL);
    return runnable;
}

/* Runs the call once, and then captures it. */
static void *record(lw_status (*call)(const lw_array *), const lw_array *arrays) {
    OK(call(arrays));
    begin_capture();
    OK(call(arrays));
    return end_capture();
}

static void replay_and_expect(void *runnable, lw_array results, lw_function is_wrong) {
    uint64_t wrong;
    call_cuda("cuGraphLaunch", runnable, lw_stream(ctx), NULL);
    OK(lw_count_if(ctx, results, LW_HOST(&wrong, 1), is_wrong));
    assert_int_equal(wrong, 0);
}

static lw_array numbers(uint64_t count) {
    lw_array array;
    OK(lw_alloc(ctx, LW_U32, count, &array));
    OK(lw_fill(ctx, array, LW_VALUE(1)));
    return array;
}

static lw_status scan(const lw_array *arrays) { return lw_inclusive_scan(ctx, arrays[0], arrays[1], LW_SUM, NULL); }
static lw_status sort(const lw_array *arrays) {
    return lw_sort(ctx, arrays[0], arrays[0], &(lw_sort_options){.segments = arrays[1]});
}

/* The reduction outgrows the board that the scan was recorded with, and the sort the scratch. */
TEST(a_recorded_scan_replays_after_larger_calls) {
    if (!runs_on("cuda")) skip();
    const lw_array arrays[] = {numbers(1 << 20), numbers(1 << 20)};
    void *runnable = record(scan, arrays);
    for (uint64_t k = 1, total; k < 4; k++) {
        OK(lw_reduce(ctx, lw_constant(LW_VALUE(1), k << 26), LW_HOST(&total, 1), LW_SUM, NULL));
        assert_int_equal(total, k << 26);
        OK(sort((lw_array[2]){numbers(k << 22)}));
        OK(lw_fill(ctx, arrays[0], LW_VALUE(k)));
        replay_and_expect(runnable, arrays[1], LW_FN("x != k * (i + 1)", k));
    }
    call_cuda("cuGraphExecDestroy", runnable, NULL, NULL);
}

/* The second replay has one long segment, which takes other kernels than the recorded call needed. */
TEST(a_recorded_sort_replays_on_other_keys_and_segments) {
    if (!runs_on("cuda")) skip();
    for (uint64_t segments = 600; segments <= 600000; segments *= 1000) {
        const uint64_t count = 3 * segments;
        const lw_array arrays[] = {numbers(count), numbers(segments + 1)};
        OK(lw_sequence(ctx, arrays[1], LW_VALUE(0), LW_VALUE(3)));
        void *runnable = record(sort, arrays);
        OK(lw_transform(ctx, arrays[0], arrays[0], LW_FN("(i + 2) % 3 + 1")));
        replay_and_expect(runnable, arrays[0], LW_FN("x != i % 3 + 1"));
        OK(lw_transform(ctx, arrays[0], arrays[0], LW_FN("i * 7919 % count", count)));
        OK(lw_fill(ctx, lw_slice(arrays[1], 1, segments), LW_VALUE(count)));
        replay_and_expect(runnable, arrays[0], LW_FN("x != i"));
        call_cuda("cuGraphExecDestroy", runnable, NULL, NULL);
    }
}

/* A freed scratch would go to the next array, which the replay would then overwrite. */
TEST(a_recorded_sort_keeps_its_scratch_when_a_larger_one_follows) {
    if (!runs_on("cuda")) skip();
    for (uint64_t count = 1 << 18; count <= 1 << 26; count <<= 4) {
        const lw_array keys[2] = {numbers(count)}, more[2] = {numbers(2 * count)};
        void *runnable = record(sort, keys);
        OK(sort(more));
        const lw_array bystander = numbers(count);
        OK(lw_transform(ctx, keys[0], keys[0], LW_FN("i * 7919 % count", count)));
        replay_and_expect(runnable, keys[0], LW_FN("x != i"));
        replay_and_expect(runnable, bystander, LW_FN("x != 1"));
        call_cuda("cuGraphExecDestroy", runnable, NULL, NULL);
    }
}

/* Each result feeds the next call, and the last is 1 for each of the 1,000 greatest of 3,000 totals. */
static lw_status pipeline(const lw_array *a) {
    const lw_array items = a[0], offsets = a[1], totals = a[2], best = a[3], count = a[4], marks = a[5];
    lw_status status = lw_inclusive_scan(ctx, items, items, LW_SUM, &(lw_scan_options){.segments = offsets});
    if (!status) status = lw_reduce(ctx, items, totals, LW_MAX, &(lw_reduce_options){.segments = offsets});
    if (!status) status = lw_select(ctx, totals, totals, count, LW_FN("x > 0"), NULL);
    if (!status) status = lw_top_k(ctx, totals, best, NULL);
    if (!status) status = lw_lower_bound(ctx, lw_indices(1 << 30), best, best, NULL);
    return status ? status : lw_bincount(ctx, LW_MAP(LW_U32, best, LW_FN("x / 100")), marks, NULL);
}

TEST(a_recorded_pipeline_replays_on_new_data) {
    if (!runs_on("cuda")) skip();
    const lw_array arrays[] = {numbers(300000), numbers(3001), numbers(3000), numbers(1000), numbers(1), numbers(9000)};
    OK(lw_sequence(ctx, arrays[1], LW_VALUE(0), LW_VALUE(100)));
    void *runnable = record(pipeline, arrays);
    for (int first = 1; first < 6000; first += 2500) {
        OK(lw_transform(ctx, arrays[0], arrays[0], LW_FN("first + i / 100", first)));
        replay_and_expect(runnable, arrays[5], LW_FN("x != (i >= first + 2000 && i < first + 3000)", first));
    }
    call_cuda("cuGraphExecDestroy", runnable, NULL, NULL);
}

TEST(every_warm_call_is_recorded_and_replayed) {
    if (!runs_on("cuda")) skip();
    const call_arrays arrays = allocate_call_arrays(3000000);
    make_every_call(&arrays);
    check_every_call(&arrays);
    begin_capture();
    make_every_call(&arrays);
    void *runnable = end_capture();
    for (int round = 0; round < 2; round++) {
        call_cuda("cuGraphLaunch", runnable, lw_stream(ctx), NULL);
        check_every_call(&arrays);
    }
    call_cuda("cuGraphExecDestroy", runnable, NULL, NULL);
}

TEST(refused_calls_leave_the_capture_sound) {
    if (!runs_on("cuda")) skip();
    const lw_array arrays[] = {numbers(5000), numbers(5000)}, keys[2] = {numbers(1 << 28)};
    uint32_t on_host[5000];
    lw_context *none;
    OK(sort((lw_array[2]){lw_slice(keys[0], 0, 1 << 26)}));
    OK(scan(arrays));
    begin_capture();
    REFUSED(lw_transform(ctx, arrays[0], arrays[0], LW_FN("x + 41")), "it would compile");
    REFUSED(sort(keys), "it would allocate");
    REFUSED(scan((lw_array[]){arrays[0], ALL(on_host)}), "it would touch host memory");
    REFUSED(lw_copy(ctx, arrays[0], ALL(on_host)), "it would touch host memory");
    REFUSED(lw_alloc(ctx, LW_U32, 1, (lw_array[1]){0}), "it would allocate");
    REFUSED(lw_wait(ctx), "it would wait");
    REFUSED(lw_adopt("cuda", lw_stream(ctx), &none), "adopt the stream before");
    OK(scan(arrays));
    void *runnable = end_capture();
    OK(lw_fill(ctx, arrays[0], LW_VALUE(2)));
    replay_and_expect(runnable, arrays[1], LW_FN("x != 2 * (i + 1)"));
    call_cuda("cuGraphExecDestroy", runnable, NULL, NULL);
}

TEST(adopted_streams_keep_order_and_leave_no_context_current) {
    if (!runs_on("cuda")) skip();
    enum { NON_BLOCKING = 1, COUNT = 1 << 26 };
    void *streams[] = {NULL, (void *)1, (void *)2, NULL}, *current;
    const lw_array array = numbers(COUNT);
    OK(lw_wait(ctx));
    enter_primary_context();
    call_cuda("cuStreamCreate", &streams[3], (void *)NON_BLOCKING, NULL);
    call_cuda("cuCtxSetCurrent", NULL, NULL, NULL);
    for (uint64_t k = 0, total; k < LENGTH(streams); k++) {
        lw_context *first, *second;
        OK(lw_adopt("cuda", streams[k], &first));
        OK(lw_adopt("cuda:0", streams[k], &second));
        assert_ptr_equal(lw_stream(first), streams[k]);
        OK(lw_reduce(second, array, LW_HOST(&total, 1), LW_SUM, NULL));
        for (int round = 0; round < 20; round++) OK(lw_transform(first, array, array, LW_FN("x + 1")));
        OK(lw_reduce(second, array, LW_HOST(&total, 1), LW_SUM, NULL));
        assert_int_equal(total, (21 + 20 * k) * COUNT);
        OK(lw_close(first));
        OK(lw_close(second));
        call_cuda("cuCtxGetCurrent", &current, NULL, NULL);
        assert_null(current);
    }
    call_cuda("cuStreamSynchronize", streams[3], NULL, NULL);
    call_cuda("cuStreamDestroy_v2", streams[3], NULL, NULL);
}

TEST(a_stream_of_another_context_is_refused) {
    if (!runs_on("cuda")) skip();
    void *context, *stream;
    lw_context *none;
    call_cuda("cuCtxCreate_v2", &context, NULL, NULL);
    call_cuda("cuStreamCreate", &stream, NULL, NULL);
    REFUSED(lw_adopt("cuda", stream, &none), "not in its GPU's primary context");
    REFUSED(lw_adopt("cuda", NULL, &none), "not in its GPU's primary context");
    call_cuda("cuCtxDestroy_v2", context, NULL, NULL);
}

TEST(a_dry_run_is_enough_before_a_capture) {
    if (!runs_on("cuda")) skip();
    lw_array keys;
    OK(lw_alloc(ctx, LW_I64, 3 << 22, &keys));
    OK(lw_sequence(ctx, keys, LW_VALUE(0), LW_VALUE(-1)));
    OK(lw_set_dry_run(ctx, true));
    OK(lw_sort(ctx, keys, keys, NULL));
    OK(lw_set_dry_run(ctx, false));
    begin_capture();
    OK(lw_sort(ctx, keys, keys, NULL));
    void *runnable = end_capture();
    replay_and_expect(runnable, keys, LW_FN("x != i + 1 - (3 << 22)"));
    call_cuda("cuGraphExecDestroy", runnable, NULL, NULL);
    OK(lw_free(ctx, keys));
}

SUITE(T(a_dry_run_is_enough_before_a_capture), T(a_recorded_sort_keeps_its_scratch_when_a_larger_one_follows),
      T(a_recorded_pipeline_replays_on_new_data), T(refused_calls_leave_the_capture_sound),
      T(adopted_streams_keep_order_and_leave_no_context_current), T(a_stream_of_another_context_is_refused),
      T(a_recorded_scan_replays_after_larger_calls), T(a_recorded_sort_replays_on_other_keys_and_segments),
      T(every_warm_call_is_recorded_and_replayed))
