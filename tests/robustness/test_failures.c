/* Each allocation, compile, load, copy, launch and wait of a call fails in turn. A trial has a new context. On cpu and
 * sim it also has a new process, so that the tables of types and shapes, which only grow, lack the same each time. */
#include "core/context.h"

#include "calls.h"
#include "children.h"
#include "folders.h"
#include "injection.h"
#include "jit/bundle.h"
#include "record/signature.h"

enum { IN, SORTED, OUT, SIDE, ARRAYS };
enum { ALL_ON_DEVICE = 0, INPUTS_ON_HOST = 1, OUTPUTS_ON_HOST = 2 };

static struct {
    const call *call;
    step least;
    cache_state cache;
    unsigned placement, failing_step;
    size_t count;
    int32_t *original, *current;
    call_arrays given;
    lw_array inputs, outputs;
    long held;
} trial;

/* What trials tell the parent. */
static struct {
    step failed;
    unsigned injected[STEP_KINDS];
    int32_t expected[];
} * shared;

static size_t most_items(void) { return device()->is_gpu ? 4500000 : 12000; }
static size_t bytes_of(size_t arrays) { return arrays * trial.count * sizeof(int32_t); }
static int open_files(void) { return runs_on_fibers() ? count_files("/proc/self/fd", "", NULL) : 0; }

static lw_array on_host(size_t first) { return LW_HOST(trial.current + first * trial.count, 2 * trial.count); }

static void reset_data(void) {
    memcpy(trial.current, trial.original, bytes_of(ARRAYS));
    if (!(trial.placement & INPUTS_ON_HOST)) OK(lw_copy(trial.given.ctx, on_host(IN), trial.inputs));
    if (!(trial.placement & OUTPUTS_ON_HOST)) OK(lw_copy(trial.given.ctx, on_host(OUT), trial.outputs));
}

static void expect_data(const int32_t *wanted, size_t arrays) {
    if (!(trial.placement & INPUTS_ON_HOST)) OK(lw_copy(trial.given.ctx, trial.inputs, on_host(IN)));
    if (!(trial.placement & OUTPUTS_ON_HOST)) OK(lw_copy(trial.given.ctx, trial.outputs, on_host(OUT)));
    if (wanted) assert_true(memcmp(trial.current, wanted, bytes_of(arrays)) == 0);
}

static void open_trial(void) {
    lw_context *own;
    const size_t count = trial.count;
    trial.held = things_held() + open_files();
    OK(lw_open(NULL, &own));
    watch_device(own);
    if (trial.cache == KERNELS_SEEM_NEW && own->device->backend->find_compiler)
        OK(own->device->backend->find_compiler(own->device));
    trial.inputs = on_host(IN);
    trial.outputs = on_host(OUT);
    if (!(trial.placement & INPUTS_ON_HOST)) OK(lw_alloc(own, LW_I32, 2 * count, &trial.inputs));
    if (!(trial.placement & OUTPUTS_ON_HOST)) OK(lw_alloc(own, LW_I32, 2 * count, &trial.outputs));
    trial.given = (call_arrays){own,
                                lw_slice(trial.inputs, 0, count),
                                lw_slice(trial.inputs, count, count),
                                lw_slice(trial.outputs, 0, count),
                                lw_slice(trial.outputs, count, count),
                                trial.outputs};
    reset_data();
}

static void close_trial(void) {
    OK(lw_close(trial.given.ctx));
    assert_int_equal(things_held() + open_files(), trial.held);
}

static void expect_message(lw_status status, injury hurt, const char *name) {
    const bool is_named = strncmp(lw_last_error(), name, strcspn(name, " ")) == 0;
    const bool has_cause = strstr(lw_last_error(), hurt.failed == HOST_MEMORY ? LW_NO_MEMORY : "it was made to fail");
    const lw_status wanted = hurt.failed == COMPILE                         ? LW_ERROR_COMPILE
                             : hurt.failed == LOAD || hurt.failed == WAIT   ? LW_ERROR_DEVICE
                             : hurt.failed == COPY || hurt.failed == LAUNCH ? status
                                                                            : LW_ERROR_MEMORY;
    if (!is_named || !has_cause || status != wanted) fail_msg("status %d: %s", status, lw_last_error());
}

static void learn_result(void) {
    OK(trial.call->make(&trial.given));
    expect_data(NULL, 0);
    assert_true(memcmp(trial.current, trial.original, bytes_of(ARRAYS)) != 0);
    memcpy(shared->expected, trial.current, bytes_of(ARRAYS));
    close_trial();
}

static void fail_and_retry(void) {
    begin_injection(trial.failing_step, trial.least, trial.cache);
    const lw_status status = trial.call->make(&trial.given);
    const injury hurt = end_injection();
    shared->injected[shared->failed = hurt.failed]++;
    if (status == LW_OK) {
        /* The library can do without some memory, such as that for writing to the cache. */
        assert_in_range(hurt.failed, NO_STEP, HOST_MEMORY);
        expect_data(shared->expected, ARRAYS);
    } else {
        expect_message(status, hurt, trial.call->name);
        const bool is_preparation = hurt.failed < COPY;
        assert_false(hurt.had_launched && is_preparation && hurt.failed != HOST_MEMORY);
        expect_data(trial.original, is_preparation || status != LW_ERROR_DEVICE ? ARRAYS : OUT);
    }
    reset_data();
    OK(trial.call->make(&trial.given));
    expect_data(shared->expected, ARRAYS);
    close_trial();
}

static void run_trial(void (*work)(void)) {
    if (runs_on_fibers()) {
        IN_CHILD(work);
        return;
    }
    open_trial();
    work();
}

static void fail_each_step(const call *tried, step least, cache_state cache, unsigned placement) {
    trial.call = tried;
    trial.least = least;
    trial.cache = cache;
    trial.placement = placement;
    trial.count = tried->is_long ? most_items() : device()->is_gpu ? 200000 : 1000;
    for (size_t k = 0; k < ARRAYS * trial.count; k++)
        trial.original[k] = (int32_t)(k / trial.count == SORTED ? k % trial.count * NUMBERS_BELOW / trial.count
                                      : k / trial.count == IN   ? random_below(NUMBERS_BELOW)
                                                                : random_below(k % 2 ? 8 : INT32_MAX / trial.count));
    if (runs_on_fibers()) open_trial();
    trial.failing_step = 0;
    run_trial(learn_result);
    do {
        trial.failing_step++;
        run_trial(fail_and_retry);
    } while (shared->failed != NO_STEP);
    if (runs_on_fibers()) close_trial();
    trial.call = NULL;
}

static int begin_trials(__attribute__((unused)) void **state) {
    const size_t size = ARRAYS * most_items() * sizeof(int32_t);
    if (!shared) {
        shared = shared_memory(sizeof *shared + size);
        trial.original = malloc(size);
        trial.current = malloc(size);
    }
    memset(shared, 0, sizeof *shared);
    return !trial.original || !trial.current;
}

static int report_trials(__attribute__((unused)) void **state) {
    const unsigned *injected = shared->injected;
    if (trial.call)
        print_error("in %s, with placement %u and step %u failing\n", trial.call->name, trial.placement,
                    trial.failing_step);
    trial.call = NULL;
    print_message("failed %u host and %u device allocations, %u compiles, %u loads, %u copies, %u launches, %u waits\n",
                  injected[HOST_MEMORY], injected[DEVICE_MEMORY], injected[COMPILE], injected[LOAD], injected[COPY],
                  injected[LAUNCH], injected[WAIT]);
    return 0;
}

static const call *call_named(const char *name) {
    for (const call *listed = calls; listed < calls + call_count; listed++)
        if (strncmp(listed->name, name, strlen(name)) == 0 && strchr(" ", listed->name[strlen(name)])) return listed;
    fail_msg("calls.c lacks %s", name);
    return NULL;
}

TEST(every_algorithm_survives_every_failure) {
    for (size_t k = 0; k < LW_CALL_COUNT; k++) call_named(lw_signatures[k].name);
    for (const call *tried = calls; tried < calls + call_count; tried++) {
        fail_each_step(tried, HOST_MEMORY, KERNELS_SEEM_NEW, ALL_ON_DEVICE);
        if (!runs_on("cpu")) fail_each_step(tried, DEVICE_MEMORY, KERNELS_SEEM_NEW, INPUTS_ON_HOST | OUTPUTS_ON_HOST);
    }
    for (step kind = HOST_MEMORY; kind < STEP_KINDS; kind++) assert_int_not_equal(shared->injected[kind], 0);
}

TEST(transfers_survive_every_failure) {
    fail_each_step(call_named("lw_copy"), HOST_MEMORY, KERNELS_SEEM_NEW, INPUTS_ON_HOST);
    fail_each_step(call_named("lw_copy"), HOST_MEMORY, KERNELS_SEEM_NEW, OUTPUTS_ON_HOST);
    fail_each_step(call_named("lw_for_each"), HOST_MEMORY, KERNELS_SEEM_NEW, OUTPUTS_ON_HOST);
}

TEST(compiling_reading_the_cache_and_recording_survive_every_failure) {
    fail_each_step(call_named("lw_launch"), HOST_MEMORY, KERNELS_ARE_NEW, ALL_ON_DEVICE);
    setenv("LANEWORK_RECORD", path_of("record").text, 1);
    fail_each_step(call_named("lw_launch"), HOST_MEMORY, KERNELS_ARE_CACHED, ALL_ON_DEVICE);
}

static lw_status allocate_in(lw_context *own, unsigned kind, const char **name) {
    static const char *const names[] = {"lw_alloc", "lw_alloc_unpooled", "lw_alloc_pinned"};
    lw_array array;
    void *pinned;
    *name = names[kind];
    if (kind < 2) return (kind ? lw_alloc_unpooled : lw_alloc)(own, LW_U16, 100, &array);
    const lw_status status = lw_alloc_pinned(own, 100, &pinned);
    OK(lw_free_pinned(own, pinned));
    return status;
}

/* So many arrays that the table of them grows. */
static void open_and_allocate(void) {
    const long held = things_held() + open_files();
    const char *name = "lw_open";
    lw_context *own = ctx;
    begin_injection(trial.failing_step, HOST_MEMORY, KERNELS_ARE_CACHED);
    lw_status status = lw_open(device()->name, &own);
    assert_true((status == LW_OK) == (own != NULL));
    if (own) watch_device(own);
    for (unsigned k = 0; k < 70 && status == LW_OK; k++) status = allocate_in(own, k < 3 ? k : 0, &name);
    const injury hurt = end_injection();
    shared->injected[shared->failed = hurt.failed]++;
    if (hurt.failed != NO_STEP) expect_message(status, hurt, name);
    if (!own) OK(lw_open(device()->name, &own));
    OK(allocate_in(own, 0, &name));
    OK(lw_close(own));
    assert_int_equal(things_held() + open_files(), held);
}

TEST(opening_and_allocating_survive_every_failure) {
    FILE *bundle = fopen(path_of("bundle").text, "w");
    assert_non_null(bundle);
    const char empty[sizeof LW_BUNDLE_HEADER + sizeof(uint64_t)] = LW_BUNDLE_HEADER;
    assert_int_equal(fwrite(empty, sizeof empty, 1, bundle) + fclose(bundle), 1);
    setenv("LANEWORK_BUNDLE", path_of("bundle").text, 1);
    setenv("LANEWORK_RECORD", path_of("record").text, 1);
    trial.failing_step = 0;
    do {
        trial.failing_step++;
        if (runs_on_fibers())
            IN_CHILD(open_and_allocate);
        else
            open_and_allocate();
    } while (shared->failed != NO_STEP);
}

static int begin_trials_in_folder(void **state) { return begin_trials(state) || make_folder(state); }
static int report_trials_in_folder(void **state) { return report_trials(state) || remove_folder(state); }

#define TRIALS(name) cmocka_unit_test_setup_teardown(name, begin_trials, report_trials)
#define TRIALS_IN_FOLDER(name) cmocka_unit_test_setup_teardown(name, begin_trials_in_folder, report_trials_in_folder)
SUITE(TRIALS_IN_FOLDER(opening_and_allocating_survive_every_failure), TRIALS(every_algorithm_survives_every_failure),
      TRIALS(transfers_survive_every_failure),
      TRIALS_IN_FOLDER(compiling_reading_the_cache_and_recording_survive_every_failure))
