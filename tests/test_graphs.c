/* Warm calls, recorded in a CUDA graph and replayed. */
#include "support.h"
#include <dlfcn.h>

/* Calls a function of CUDA's driver, all of whose arguments fit in a pointer. */
static void call_cuda(const char *name, void *first, void *second, void *third) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    int (*function)(void *, void *, void *) = dlsym(driver, name);
    assert_int_equal(function(first, second, third), 0);
    dlclose(driver);
}

/* Runs the call once, and then records it. The caller destroys the result. */
static void *record(lw_status (*call)(const lw_array *), const lw_array *arrays) {
    void *context, *graph, *runnable;
    OK(call(arrays));
    call_cuda("cuStreamGetCtx", lw_stream(ctx), &context, NULL);
    call_cuda("cuCtxSetCurrent", context, NULL, NULL);
    call_cuda("cuStreamBeginCapture_v2", lw_stream(ctx), NULL, NULL);
    OK(call(arrays));
    call_cuda("cuStreamEndCapture", lw_stream(ctx), &graph, NULL);
    call_cuda("cuGraphInstantiateWithFlags", &runnable, graph, NULL);
    call_cuda("cuGraphDestroy", graph, NULL, NULL);
    return runnable;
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

SUITE(T(a_recorded_scan_replays_after_larger_calls), T(a_recorded_sort_replays_on_other_keys_and_segments))
