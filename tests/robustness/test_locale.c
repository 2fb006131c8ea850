/* Turkish has a decimal comma, its own cases of the letter i, and translations of the system's messages. */
#include "children.h"
#include "folders.h"
#include "jit/file.h"
#include <locale.h>
#include <unistd.h>

static struct {
    double results[2];
    int counts[2];
    char messages[4096];
} * seen;
static unsigned run;

static void note(lw_status status) {
    const size_t used = strlen(seen[run].messages);
    assert_int_not_equal(status, LW_OK);
    snprintf(seen[run].messages + used, sizeof seen->messages - used, "%s\n", lw_last_error());
}

static void use_the_library(void) {
    lw_context *own;
    const struct { double Index[2]; } item = {{0.25, 1e10}};
    const lw_type type = lw_struct_type("Item", "double Index[2];", sizeof item, sizeof(double));
    const lw_array results = ALL(seen[run].results), counts = ALL(seen[run].counts);
    setenv("LANEWORK_RECORD", path_of(run ? "record 1" : "record 0").text, 1);
    OK(lw_open(NULL, &own));
    OK(lw_transform(own, lw_indices(2), results, LW_FN("i * 1.5 + item.Index[0] + 0x1.8p1f", LW_TYPED(type, item))));
    lw_histogram_options range = {.lower = LW_VALUE(0.5), .upper = LW_VALUE(2.75)};
    OK(lw_histogram(own, lw_indices(1000), counts, &range));
    range.upper = LW_VALUE(0.25);
    note(lw_histogram(own, lw_indices(1000), counts, &range));
    note(lw_fill(own, LW_HOST(&run, 1), LW_VALUE(1234.5)));
    note(lw_transform(own, results, results, LW_FN("1.5 * missing")));
    OK(lw_close(own));
    setenv("LANEWORK_BUNDLE", "/absent", 1);
    note(lw_open(NULL, &own));
    unsetenv("LANEWORK_BUNDLE");
}

static void speak_turkish(void) {
    char number[8];
    assert_int_equal(setenv("LOCPATH", LOCALES, 1) || setenv("LC_ALL", "tr_TR", 1), 0);
    assert_non_null(setlocale(LC_ALL, ""));
    snprintf(number, sizeof number, "%.1f", 0.5);
    assert_string_equal(number, "0,5");
}

TEST(a_locale_changes_no_result_message_record_or_kernel) {
    lw_bytes records[2];
    seen = shared_memory(2 * sizeof *seen);
    speak_turkish();
    use_the_library();
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_int_equal(count_files(path_of("lanework").text, "", NULL), 2);

    assert_true(unsetenv("LC_ALL") == 0 && setlocale(LC_ALL, "C"));
    run = 1;
    use_the_library();
    /* Another source or key would have made another entry. */
    assert_int_equal(count_files(path_of("lanework").text, "", NULL), 2);
    for (run = 0; run < 2; run++) {
        HOLDS(seen[run].results, double, 3.25, 4.75);
        HOLDS(seen[run].counts, int, 1, 1);
    }
    assert_string_equal(seen[0].messages, seen[1].messages);
    assert_true(lw_read_named_file(path_of("record 0").text, &records[0]) &&
                lw_read_named_file(path_of("record 1").text, &records[1]));
    assert_string_equal(records[0].data, records[1].data);
    free(records[0].data);
    free(records[1].data);
}

SUITE(IN_OWN_FOLDER(a_locale_changes_no_result_message_record_or_kernel))
