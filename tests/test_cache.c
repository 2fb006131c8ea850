/* The disk cache and the C compiler. Each test has a cache of its own, in a folder with an awkward name. */
#include "robustness/folders.h"
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    int count;
    char path[PATH_MAX]; /* of any one entry */
    struct stat status;
} listing;

static listing list(const char *path) {
    listing found = {0};
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (entry->d_name[0] == '.') continue;
        found.count++;
        snprintf(found.path, sizeof found.path, "%s/%s", path, entry->d_name);
        assert_int_equal(stat(found.path, &found.status), 0);
    }
    if (folder) closedir(folder);
    return found;
}

static listing list_cache(void) { return list(path_of("lanework").text); }

/* In a new context, which has nothing in memory. */
static int apply_on(const char *device, const char *code, int k) {
    lw_context *fresh;
    int value = 4;
    OK(lw_open(device, &fresh));
    OK(lw_transform(fresh, LW_HOST(&value, 1), LW_HOST(&value, 1), LW_FN(code, k)));
    OK(lw_close(fresh));
    return value;
}

static int apply(const char *code, int k) { return apply_on(NULL, code, k); }

TEST(a_kernel_is_compiled_once_for_all_captured_values) {
    assert_int_equal(apply("x + k", 1), 5);
    const listing first = list_cache();
    assert_int_equal(apply("x + k", 2), 6);
    assert_true(first.count == 1 && list_cache().count == 1 && list_cache().status.st_ino == first.status.st_ino);
    assert_int_equal(first.status.st_mode & 0777, 0600);
    assert_int_equal(list(path_of("").text).count, 1);
    assert_int_equal(list(path_of("").text).status.st_mode & 0777, 0700);
}

TEST(other_text_or_devices_or_options_get_their_own_entry) {
    assert_int_equal(apply("x + k", 1), 5);
    assert_int_equal(apply("10 * x", 1), 40);
    assert_int_equal(apply_on("sim", "LW_WARP_SIZE", 0), 32);
    assert_int_equal(apply_on("sim:64", "LW_WARP_SIZE", 0), 64);
    for (int k = 0; k < 2; k++) {
        setenv("LANEWORK_CFLAGS", k ? "-DCHOICE=8" : " -w  -DCHOICE=7 ", 1);
        assert_int_equal(apply_on("cpu", "CHOICE", 0), 7 + k);
    }
    assert_int_equal(list_cache().count, 6);
}

TEST(an_upgraded_compiler_is_noticed) {
    setenv("LANEWORK_CC", path_of("my cc").text, 1);
    for (int release = 1; release <= 2; release++) {
        write_script("my cc", release == 1 ? "exec cc -DRELEASE=1 \"$@\"" : "exec cc -DRELEASE=2 \"$@\"");
        assert_int_equal(apply_on("cpu", "RELEASE", 0), release);
    }
    lw_context *none;
    setenv("LANEWORK_CC", "cc; true", 1);
    OK(lw_open("cpu", &none));
    FAILS(lw_for_each(none, 1, LW_FN("0")), LW_ERROR_UNAVAILABLE, "cannot start the C compiler 'cc; true'");
    OK(lw_close(none));
    setenv("LANEWORK_CC", "false", 1);
    FAILS(lw_open("sim", &none), LW_ERROR_UNAVAILABLE, "install gcc or clang");
}

TEST(damaged_or_swapped_entries_are_replaced) {
    assert_int_equal(apply("x - k", 1), 3);
    const file_path other = path_of("other");
    assert_int_equal(rename(list_cache().path, other.text), 0);
    assert_int_equal(apply("x + k", 1), 5);
    for (int damage = 0; damage < 4; damage++) {
        const listing entry = list_cache();
        const int file = open(entry.path, O_WRONLY);
        if (damage == 0) assert_int_equal(pwrite(file, "junk", 4, entry.status.st_size / 2), 4);
        if (damage == 1 || damage == 2)
            assert_int_equal(ftruncate(file, damage == 1 ? entry.status.st_size / 2 : 0), 0);
        if (damage == 3) assert_int_equal(rename(other.text, entry.path), 0);
        const ino_t damaged = list_cache().status.st_ino;
        assert_int_equal(apply("x + k", 1), 5);
        assert_int_not_equal(list_cache().status.st_ino, damaged);
        close(file);
    }
}

TEST(a_folder_that_others_can_write_to_is_not_used) {
    assert_int_equal(mkdir(path_of("lanework").text, 0700) || chmod(path_of("lanework").text, 0777), 0);
    assert_int_equal(apply("x + k", 1), 5);
    assert_int_equal(list_cache().count, 0);
    setenv("XDG_CACHE_HOME", "/dev/null/nowhere", 1);
    assert_int_equal(apply("x + k", 1), 5);
}

static file_path in_cache(const char *name) {
    char inner[128];
    snprintf(inner, sizeof inner, "lanework/%s", name);
    return path_of(inner);
}

static void plant(const char *name, off_t size, time_t used) {
    const int file = open(in_cache(name).text, O_WRONLY | O_CREAT, 0600);
    assert_int_equal(ftruncate(file, size) || futimens(file, (struct timespec[]){{used, 0}, {used, 0}}) || close(file),
                     0);
}

TEST(the_least_recently_used_entries_go_at_the_limit) {
    const char *const names[] = {"0123456789abcdef0123456789abcdef.0123456789abcdef.tmp",
                                 "1123456789abcdef0123456789abcdef", "2123456789abcdef0123456789abcdef",
                                 "0123456789abcdef0123456789abcdef.notes"};
    setenv("LANEWORK_CACHE_MIB", "1", 1);
    assert_int_equal(apply_on("cpu", "x + k", 1), 5);
    const listing oldest = list_cache();
    assert_int_equal(utimensat(AT_FDCWD, oldest.path, (struct timespec[]){{1, 0}, {1, 0}}, 0), 0);
    for (int k = 0; k < 4; k++) plant(names[k], 600 << 10, k < 3 ? 2 + k : 1);
    assert_int_equal(apply_on("cpu", "x + k", 2), 6);
    assert_int_equal(apply_on("cpu", "x - k", 2), 2);
    for (int k = 0; k < 4; k++) assert_int_equal(access(in_cache(names[k]).text, F_OK) == 0, k >= 2);
    assert_true(access(oldest.path, F_OK) == 0 && list_cache().count == 4);
}

TEST(a_limit_of_zero_keeps_nothing_and_a_bad_one_is_refused) {
    setenv("LANEWORK_CACHE_MIB", "0", 1);
    assert_int_equal(apply("x + k", 1), 5);
    assert_int_equal(list(path_of("").text).count, 0);
    const char *const bad[] = {"1G", "-1", "1.5", "99999999999999999999"};
    for (size_t k = 0; k < LENGTH(bad); k++) {
        int value = 4;
        setenv("LANEWORK_CACHE_MIB", bad[k], 1);
        REFUSED(lw_replace_if(ctx, LW_HOST(&value, 1), LW_FN("x"), LW_VALUE(1)),
                "LANEWORK_CACHE_MIB must be a whole number");
        assert_int_equal(value, 4);
    }
}

SUITE(IN_OWN_FOLDER(a_kernel_is_compiled_once_for_all_captured_values),
      IN_OWN_FOLDER(other_text_or_devices_or_options_get_their_own_entry),
      IN_OWN_FOLDER(an_upgraded_compiler_is_noticed), IN_OWN_FOLDER(damaged_or_swapped_entries_are_replaced),
      IN_OWN_FOLDER(a_folder_that_others_can_write_to_is_not_used),
      IN_OWN_FOLDER(the_least_recently_used_entries_go_at_the_limit),
      IN_OWN_FOLDER(a_limit_of_zero_keeps_nothing_and_a_bad_one_is_refused))
