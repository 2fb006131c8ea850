/* Compares random calls with serial references, on LANEWORK_DEVICE. A shape is an algorithm with its types, views and
 * options, and its cases differ in what needs no new kernel: sizes, items, alignments and captured values.
 *
 *   LANEWORK_TEST_SEED     the first shape (1); the algorithms take turns, so a round of shapes reaches them all
 *   LANEWORK_TEST_SHAPES   how many shapes (one round)
 *   LANEWORK_TEST_CASE     each shape's first case (0)
 *   LANEWORK_TEST_CASES    how many cases each has (85)
 *   LANEWORK_TEST_FILTER   a pattern for the algorithms whose shapes are run (*)
 *   LANEWORK_TEST_SECONDS  after which no shape is begun (no limit) */
#include "algorithms.h"
#include "verdict.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    const char *name;
    void (*try_case)(void);
    unsigned share;
    uint64_t compared;
} algorithm;

#define ENTRY(name, share) {#name, try_##name, share, 0},
static algorithm algorithms[] = {ALGORITHMS(ENTRY)};

static char how_to_repeat[256];
static uint64_t refusals;

static uint64_t setting(const char *name, uint64_t otherwise) {
    const char *given = getenv(name);
    return given ? strtoull(given, NULL, 10) : otherwise;
}

/* A round has each algorithm once, and then those again that have a greater share. */
static size_t plan_round(algorithm **turns) {
    size_t count = 0;
    for (unsigned pass = 0; pass < MOST_SHARE; pass++)
        for (size_t k = 0; k < LENGTH(algorithms); k++)
            if (algorithms[k].share > pass) turns[count++] = &algorithms[k];
    return count;
}

static void report_crash(int signal_number) {
    const char *const parts[] = {"CRASHED ", description(), ". ", how_to_repeat};
    for (size_t k = 0; k < LENGTH(parts); k++)
        if (write(STDOUT_FILENO, parts[k], strlen(parts[k])) < 0) break;
    raise(signal_number);
}

static void catch_crashes(void) {
    const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTERM};
    const struct sigaction action = {.sa_handler = report_crash, .sa_flags = SA_RESETHAND};
    for (size_t k = 0; k < LENGTH(signals); k++) sigaction(signals[k], &action, NULL);
}

static bool passes(algorithm *a, uint64_t shape, uint64_t number) {
    snprintf(how_to_repeat, sizeof how_to_repeat,
             "Repeat with LANEWORK_DEVICE=%s LANEWORK_TEST_SEED=%" PRIu64
             " LANEWORK_TEST_SHAPES=1 LANEWORK_TEST_CASE=%" PRIu64 " LANEWORK_TEST_CASES=1\n",
             device()->name, shape, number);
    begin_draws(shape, number);
    clear_arena();
    begin_regions();
    begin_views();
    begin_verdict();
    describe("lw_%s", a->name);
    a->try_case();
    const char *complaint = verdict();
    if (complaint) printf("FAILED %s: %s. %s", description(), complaint, how_to_repeat);
    *(has_forbidden_overlap() ? &refusals : &a->compared) += !complaint;
    return !complaint;
}

static void print_totals(uint64_t shapes, uint64_t failures) {
    uint64_t total = 0;
    for (size_t k = 0; k < LENGTH(algorithms); k++) total += algorithms[k].compared;
    printf("%s: %" PRIu64 " of %" PRIu64 " shapes failed, %" PRIu64 " overlaps were refused, and %" PRIu64
           " cases agreed:",
           device()->name, failures, shapes, refusals, total);
    for (size_t k = 0; k < LENGTH(algorithms); k++) printf(" %s %" PRIu64, algorithms[k].name, algorithms[k].compared);
    printf("\n");
}

int main(void) {
    algorithm *turns[MOST_SHARE * LENGTH(algorithms)];
    const uint64_t round = plan_round(turns), seed = setting("LANEWORK_TEST_SEED", 1);
    const uint64_t shapes = setting("LANEWORK_TEST_SHAPES", round), first_case = setting("LANEWORK_TEST_CASE", 0);
    const uint64_t cases = setting("LANEWORK_TEST_CASES", 85), seconds = setting("LANEWORK_TEST_SECONDS", UINT64_MAX);
    const char *filter = getenv("LANEWORK_TEST_FILTER");
    const time_t start = time(NULL);
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (lw_open(NULL, &ctx) != LW_OK) return puts(lw_last_error()), 1;
    catch_crashes();
    open_arena();

    uint64_t tried = 0, failures = 0;
    for (uint64_t shape = seed; shape - seed < shapes && (uint64_t)(time(NULL) - start) < seconds; shape++) {
        algorithm *a = turns[(shape - 1) % round];
        if (filter && fnmatch(filter, a->name, 0)) continue;
        uint64_t passed = 0;
        while (passed < cases && passes(a, shape, first_case + passed)) passed++;
        failures += passed < cases;
        tried++;
    }
    print_totals(tried, failures);
    OK(lw_close(ctx));
    return failures || !tried;
}
