/* LANEWORK_LOG. */
#include "support.h"
#include <regex.h>
#include <unistd.h>

/* Transforms host memory, then gathers by a bad index on the device, and returns what that wrote to standard error. */
static const char *log_of(const char *level) {
    static char text[4096];
    int32_t items[] = {3, 1, 2};
    lw_context *logged;
    lw_array array;
    FILE *file = tmpfile();
    const int real = dup(STDERR_FILENO);
    assert_true(file && real >= 0);
    setenv("LANEWORK_LOG", level, 1);
    OK(lw_open(NULL, &logged));
    OK(lw_alloc(logged, LW_I32, 6, &array));
    dup2(fileno(file), STDERR_FILENO);
    const lw_status negated = lw_transform(logged, ALL(items), ALL(items), LW_FN("-x"));
    lw_status status = lw_copy(logged, lw_permute(lw_slice(array, 0, 2), lw_indices(4)), lw_slice(array, 2, 4));
    dup2(real, STDERR_FILENO);
    close(real);
    OK(negated);
    FAILS(status == LW_OK ? lw_wait(logged) : status, LW_ERROR_FAULT, "out of range");
    OK(lw_close(logged));
    HOLDS(items, int32_t, -3, -1, -2);
    rewind(file);
    text[fread(text, 1, sizeof text - 1, file)] = 0;
    fclose(file);
    return text;
}

static void expect_log(const char *level, const char *ending) {
    char pattern[512];
    snprintf(pattern, sizeof pattern,
             "^lanework: [a-z0-9:]+: (compiled|read) lw_elementwise in [0-9]+ us\n"
             "lanework: [a-z0-9:]+: lw_transform[(]output: 12 B on the host[)]%s\n"
             "lanework: [a-z0-9:]+: (compiled|read) lw_elementwise in [0-9]+ us\n"
             "lanework: [a-z0-9:]+: lw_copy[(]input: 8 B, output: 16 B[)]%s\n$",
             ending, ending);
    regex_t expected;
    assert_int_equal(regcomp(&expected, pattern, REG_EXTENDED | REG_NOSUB), 0);
    const char *text = log_of(level);
    const int mismatch = regexec(&expected, text, 0, NULL, 0);
    regfree(&expected);
    if (mismatch) fail_msg("the log is:\n%s", text);
}

TEST(nothing_is_logged_by_default) { assert_string_equal(log_of(""), ""); }
TEST(calls_and_their_kernels_are_logged) { expect_log("calls", ""); }
TEST(timing_a_call_leaves_its_fault_for_the_caller) { expect_log("times", " took [0-9]+ us"); }

TEST(an_unknown_level_is_refused) {
    lw_context *none;
    setenv("LANEWORK_LOG", "1", 1);
    REFUSED(lw_open(NULL, &none), "LANEWORK_LOG must be calls or times, not '1'");
    assert_null(none);
}

SUITE(T(nothing_is_logged_by_default), T(calls_and_their_kernels_are_logged),
      T(timing_a_call_leaves_its_fault_for_the_caller), T(an_unknown_level_is_refused))
