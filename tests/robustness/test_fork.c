/* A forked child works, or is told why not, whatever the parent was doing. */
#include "children.h"
#include "folders.h"
#include "jit/cache_claim.h"
#include "wrap.h"
#include <fcntl.h>
#include <link.h>
#include <omp.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

/* In a new context. The zeros after the hundred numbers make it worth OpenMP's threads. */
static lw_status sum_on(const char *name, int64_t *total) {
    lw_context *own;
    const lw_array numbers = LW_MAP(LW_I64, lw_indices(strcmp(name, "cpu") ? 101 : 300000), LW_FN("x <= 100 ? x : 0"));
    lw_status status = lw_open(name, &own);
    if (status == LW_OK) status = lw_reduce(own, numbers, LW_HOST(total, 1), LW_SUM, NULL);
    return status == LW_OK ? lw_close(own) : (lw_close(own), status);
}

static void sum_on_cpu(void) {
    int64_t total = 0;
    OK(sum_on("cpu", &total));
    assert_int_equal(total, 5050);
}

static void sum_in_child(void) {
    int64_t total = 0;
    if (runs_on_fibers())
        assert_true(sum_on(device()->name, &total) == LW_OK && total == 5050);
    else
        FAILS(sum_on(device()->name, &total), LW_ERROR_UNAVAILABLE, "cannot be used after a fork");
    sum_on_cpu();
}

static void fork_after_own_openmp(void) {
    _Atomic int threads = 0;
    omp_set_num_threads(3);
#pragma omp parallel
    threads++;
    assert_int_equal(threads, 3);
    IN_CHILD(sum_on_cpu);
}

TEST(the_programs_own_openmp_threads_do_not_hang_a_child) { IN_CHILD(fork_after_own_openmp); }

static void sum_in_grandchild(void) {
    sum_in_child();
    IN_CHILD(sum_in_child);
}

TEST(children_and_grandchildren_sum_as_the_parent_did) {
    int64_t total = 0;
    assert_true(sum_on(device()->name, &total) == LW_OK && total == 5050);
    sum_on_cpu();
    IN_CHILD(sum_in_grandchild);
    sum_on_cpu();
}

/* Another thread dwells at one of these places, and the fork is tried then. */
typedef enum { NOWHERE, IN_TABLES, IN_LOADER, WITH_CLAIM, IN_COMPILER, IN_DRIVER_START } place;
static _Thread_local place dwelling;
static sem_t has_arrived;

static void dwell(place here) {
    if (dwelling != here) return;
    dwelling = NOWHERE;
    sem_post(&has_arrived);
    usleep(100000);
}

WRAP(void, lw_lock, void) {
    __real_lw_lock();
    dwell(IN_TABLES);
}

static int dwell_in_loader(__attribute__((unused)) struct dl_phdr_info *module, __attribute__((unused)) size_t size,
                           __attribute__((unused)) void *data) {
    dwell(IN_LOADER);
    return 1;
}

WRAP(void *, dlopen, const char *name, int flags) {
    dl_iterate_phdr(dwell_in_loader, NULL);
    return __real_dlopen(name, flags);
}

WRAP(pid_t, waitpid, pid_t child, int *end, int options) {
    dwell(IN_COMPILER);
    return __real_waitpid(child, end, options);
}

WRAP(void, lw_claim_cache_entry, lw_hash key, lw_cache_claim *claim) {
    __real_lw_claim_cache_entry(key, claim);
    if (dwelling == WITH_CLAIM) dwelling = IN_COMPILER;
}

WRAP(void *, lw_open_library, const char *stem, int newest, int oldest, const void *toolkit) {
    dwell(IN_DRIVER_START);
    return __real_lw_open_library(stem, newest, oldest, toolkit);
}

/* One that the suite has not started. It need not be installed. */
static const char *other_driver(void) { return runs_on("hip") ? "cuda" : "hip"; }

static void *dwell_and_sum(void *where) {
    int64_t total = 0;
    dwelling = (place)(uintptr_t)where;
    const bool is_right =
        sum_on(dwelling == IN_DRIVER_START ? other_driver() : "cpu", &total) == LW_OK && total == 5050;
    return (void *)is_right;
}

static pthread_t send_thread_to(place where) {
    pthread_t thread;
    assert_int_equal(sem_init(&has_arrived, 0, 0), 0);
    assert_int_equal(pthread_create(&thread, NULL, dwell_and_sum, (void *)where), 0);
    assert_int_equal(sem_timedwait(&has_arrived, &(struct timespec){time(NULL) + PATIENCE_SECONDS, 0}), 0);
    return thread;
}

TEST(a_child_of_a_busy_parent_works) {
    const place places[] = {WITH_CLAIM, IN_TABLES, IN_LOADER};
    for (size_t k = 0; k < LENGTH(places); k++) {
        void *is_right;
        const pthread_t thread = send_thread_to(places[k]);
        IN_CHILD(sum_on_cpu);
        assert_true(pthread_join(thread, &is_right) == 0 && is_right);
    }
}

static int ends[2];

static void wait_for_test(void) {
    close(ends[1]);
    assert_int_equal(read(ends[0], &(char){0}, 1), 0);
}

static void become_a_daemon_in_mid_compile(void) {
    send_thread_to(WITH_CLAIM);
    start_child(wait_for_test);
}

TEST(a_child_does_not_keep_the_claims_of_a_parent_that_has_ended) {
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    IN_CHILD(become_a_daemon_in_mid_compile);
    /* A lock that is kept until the child ends would be waited for here, for good. */
    const int claims = open(path_of("lanework/.claims").text, O_RDWR);
    alarm(PATIENCE_SECONDS);
    assert_int_equal(fcntl(claims, F_OFD_SETLKW, &(struct flock){.l_type = F_WRLCK}), 0);
    alarm(0);
    assert_int_equal(close(claims) || close(ends[0]) || close(ends[1]), 0);
}

static void open_half_started_driver(void) {
    lw_context *own;
    FAILS(lw_open(other_driver(), &own), LW_ERROR_UNAVAILABLE, "cannot be used after a fork");
}

TEST(a_driver_that_was_starting_is_not_started_again) {
    /* The search for the best device starts every driver. */
    if (!getenv("LANEWORK_DEVICE")) skip();
    const pthread_t thread = send_thread_to(IN_DRIVER_START);
    IN_CHILD(open_half_started_driver);
    assert_int_equal(pthread_join(thread, NULL), 0);
}

SUITE(T(the_programs_own_openmp_threads_do_not_hang_a_child), T(children_and_grandchildren_sum_as_the_parent_did),
      IN_OWN_FOLDER(a_child_of_a_busy_parent_works),
      IN_OWN_FOLDER(a_child_does_not_keep_the_claims_of_a_parent_that_has_ended),
      T(a_driver_that_was_starting_is_not_started_again))
