/* The kernel cache and the compiler's folder, on a disk that is crowded, full, forbidden or shared with strangers. */
#include "backends/host/compiler.h"
#include "children.h"
#include "folders.h"
#include "jit/bundle.h"
#include "jit/file.h"
#include "wrap.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOBODY = 65534, PROCESSES = 32 };

static _Atomic int *compiles;
static enum { DISK_WORKS, DISK_FILLS, DISK_IS_FULL, WRITER_DIES } disk;

WRAP(lw_status, lw_compile_library, const lw_compiler *compiler, const char *source, lw_bytes *output) {
    ++*compiles;
    return __real_lw_compile_library(compiler, source, output);
}

/* A file in memory has no name. */
WRAP(ssize_t, write, int file, const void *data, size_t size) {
    struct stat status;
    if (disk == DISK_WORKS || fstat(file, &status) != 0 || !status.st_nlink) return __real_write(file, data, size);
    if (!status.st_size) return __real_write(file, data, size / 2);
    if (disk == WRITER_DIES) raise(SIGKILL);
    errno = ENOSPC;
    return -1;
}

WRAP(int, mkdirat, int folder, const char *name, mode_t mode) {
    errno = ENOSPC;
    return disk == DISK_IS_FULL ? -1 : __real_mkdirat(folder, name, mode);
}

/* In a new context, which has nothing in memory. */
static lw_status try_to_apply(const char *code, int *value) {
    lw_context *fresh;
    OK(lw_open("cpu", &fresh));
    const lw_status status = lw_transform(fresh, LW_HOST(value, 1), LW_HOST(value, 1), LW_FN(code));
    OK(lw_close(fresh));
    return status;
}

static void add_one(void) {
    int value = 4;
    OK(try_to_apply("x + 1", &value));
    assert_int_equal(value, 5);
}

static int compiles_in(void (*work)(void)) {
    *compiles = 0;
    work();
    return *compiles;
}

static int cached_files(file_path *last) { return count_files(path_of("lanework").text, "", last); }
static int workspaces(file_path *last) { return count_files(path_of("").text, "lanework-compiler", last); }

static int gate[2];

static void add_one_with_the_others(void) {
    close(gate[1]);
    assert_int_equal(read(gate[0], &(char){0}, 1), 0);
    add_one();
}

static void add_one_in_a_crowd(void) {
    pid_t children[PROCESSES];
    assert_int_equal(pipe(gate), 0);
    for (size_t k = 0; k < PROCESSES; k++) children[k] = start_child(add_one_with_the_others);
    close(gate[0]);
    close(gate[1]);
    for (size_t k = 0; k < PROCESSES; k++) assert_int_equal(end_of(children[k]), 0);
}

TEST(a_crowd_of_processes_compiles_a_new_or_damaged_kernel_once) {
    file_path entry;
    assert_int_equal(compiles_in(add_one_in_a_crowd), 1);
    assert_int_equal(cached_files(&entry), 1);
    assert_int_equal(truncate(entry.text, 1000), 0);
    assert_int_equal(compiles_in(add_one_in_a_crowd), 1);
    assert_true(cached_files(NULL) == 1 && workspaces(NULL) == 0);
}

TEST(a_crowd_without_locks_leaves_one_sound_entry) {
    assert_int_equal(mkdir(path_of("lanework").text, 0700) || mkdir(path_of("lanework/.claims").text, 0700), 0);
    assert_in_range(compiles_in(add_one_in_a_crowd), 1, PROCESSES);
    assert_true(cached_files(NULL) == 1 && compiles_in(add_one) == 0);
}

static void make_old(file_path file) {
    assert_int_equal(utimensat(AT_FDCWD, file.text, (struct timespec[]){{1, 0}, {1, 0}}, 0), 0);
}

static void die_in_mid_write(void) {
    disk = WRITER_DIES;
    add_one();
}

static void die_in_mid_compile(void) {
    setenv("LANEWORK_CC", path_of("killer").text, 1);
    add_one();
}

TEST(what_a_killed_process_leaves_is_harmless_and_is_cleared_away) {
    file_path draft, workspace;
    write_script("killer", "cc \"$@\"; case $* in *-shared*) : >\"$TMPDIR/litter\"; kill -9 $PPID; esac");
    assert_int_equal(end_of(start_child(die_in_mid_compile)), SIGKILL);
    assert_int_equal(end_of(start_child(die_in_mid_write)), SIGKILL);
    assert_true(cached_files(&draft) == 1 && workspaces(&workspace) == 1);

    /* While they are young, they could be those of a living process. */
    assert_int_equal(compiles_in(add_one), 1);
    assert_true(cached_files(NULL) == 2 && workspaces(NULL) == 1);
    const file_path others[] = {path_of("lanework-compiler.notes"), path_of("lanework/notes.tmp")};
    for (size_t k = 0; k < LENGTH(others); k++) {
        assert_int_equal(close(creat(others[k].text, 0600)), 0);
        make_old(others[k]);
    }
    make_old(draft);
    make_old(workspace);
    OK(try_to_apply("x + 2", &(int){0}));
    assert_true(access(draft.text, F_OK) != 0 && access(workspace.text, F_OK) != 0);
    assert_true(cached_files(NULL) == 3 && workspaces(NULL) == 1);
}

TEST(a_full_disk_costs_only_what_needs_it) {
    disk = DISK_FILLS;
    add_one();
    assert_int_equal(cached_files(NULL), 0);
    disk = DISK_WORKS;
    add_one();
    disk = DISK_IS_FULL;
    assert_int_equal(compiles_in(add_one), 0);
    FAILS(try_to_apply("x + 2", &(int){0}), LW_ERROR_DEVICE, "No space left on device; set TMPDIR");
}

TEST(a_compiler_that_is_stopped_is_not_taken_for_a_mistake_in_the_text) {
    const struct {
        const char *deed, *message;
        lw_status status;
    } ends[] = {{"echo 'ld: final link failed: No space left on device' >&2", "set TMPDIR", LW_ERROR_DEVICE},
                {"echo 'cc1: out of memory allocating 8 bytes' >&2", "out of memory", LW_ERROR_MEMORY},
                {"kill -9 $$", "ended by signal 9", LW_ERROR_DEVICE}};
    FAILS(try_to_apply("x + /* out of memory */", &(int){0}), LW_ERROR_COMPILE, "function, line");
    setenv("LANEWORK_CC", path_of("cc").text, 1);
    for (size_t k = 0; k < LENGTH(ends); k++) {
        char commands[256];
        snprintf(commands, sizeof commands, "case $* in *-shared*) %s; exit 1; esac; exec cc \"$@\"", ends[k].deed);
        write_script("cc", commands);
        FAILS(try_to_apply("x + 1", &(int){0}), ends[k].status, ends[k].message);
    }
    assert_true(cached_files(NULL) == 0 && workspaces(NULL) == 0);
}

static void use_homes_that_cannot_be_written(void) {
    /* Nothing is read-only for root. */
    if (geteuid() == 0) assert_int_equal(chown(path_of("").text, NOBODY, NOBODY) || setuid(NOBODY), 0);
    const file_path home = path_of("home"), cache = path_of("home/.cache/lanework");
    unsetenv("XDG_CACHE_HOME");
    setenv("HOME", home.text, 1);
    assert_int_equal(mkdir(home.text, 0500), 0);
    assert_true(compiles_in(add_one) == 1 && access(cache.text, F_OK) != 0);

    assert_int_equal(chmod(home.text, 0700), 0);
    add_one();
    assert_int_equal(chmod(cache.text, 0500), 0);
    assert_int_equal(compiles_in(add_one), 0);
    OK(try_to_apply("x + 2", &(int){0}));
    assert_true(chmod(cache.text, 0700) == 0 && count_files(cache.text, "", NULL) == 1);

    assert_int_equal(chdir(path_of("").text), 0);
    setenv("HOME", "home", 1);
    assert_int_equal(compiles_in(add_one), 1);
    unsetenv("HOME");
    assert_int_equal(compiles_in(add_one), 1);
}

TEST(a_read_only_relative_or_missing_home_only_costs_time) { IN_CHILD(use_homes_that_cannot_be_written); }

static void close_streams_and_add_one(void) {
    signal(SIGCHLD, SIG_IGN);
    for (int file = 0; file < 3; file++) close(file);
    add_one();
    FAILS(try_to_apply("x +", &(int){0}), LW_ERROR_COMPILE, "function, line");
    /* With no claim and two folders open, a stream then has the number by which the compiler gets its folder. */
    setenv("LANEWORK_CACHE_MIB", "0", 1);
    while (open("/dev/null", O_RDONLY) < 60) continue;
    OK(try_to_apply("x + 2", &(int){0}));
}

TEST(a_daemon_can_compile) { IN_CHILD(close_streams_and_add_one); }

TEST(a_missing_tmpdir_is_named) {
    setenv("TMPDIR", path_of("absent").text, 1);
    FAILS(try_to_apply("x + 1", &(int){0}), LW_ERROR_DEVICE, "absent: No such file or directory; set TMPDIR");
}

/* The cached entry of "x + 1" gets the code of "x - 1", with a seal that passes. */
static file_path forge_entry(void) {
    file_path entry;
    lw_bytes forged;
    OK(try_to_apply("x - 1", &(int){0}));
    assert_int_equal(cached_files(&entry), 1);
    assert_true(lw_read_named_file(entry.text, &forged));
    assert_int_equal(unlink(entry.text), 0);
    add_one();
    assert_int_equal(cached_files(&entry), 1);
    char *name = strrchr(entry.text, '/') + 1, high[17] = {0};
    memcpy(high, name, 16);
    const lw_hash key = {.high = strtoull(high, NULL, 16), .low = strtoull(name + 16, NULL, 16)};
    const lw_hash seal = lw_seal_of(key, (lw_bytes){forged.data, forged.size - sizeof seal});
    memcpy((char *)forged.data + forged.size - sizeof seal, &seal, sizeof seal);
    assert_true(lw_write_file(AT_FDCWD, entry.text, forged.data, forged.size));
    free(forged.data);
    /* So that the forgery stays. */
    setenv("LANEWORK_CACHE_MIB", "0", 1);
    return entry;
}

static bool runs_forgery(void) {
    int value = 4;
    OK(try_to_apply("x + 1", &value));
    return value != 5;
}

TEST(what_others_can_write_to_is_never_loaded) {
    const file_path entry = forge_entry(), folder = path_of("lanework"), moved = path_of("moved");
    const struct {
        const char *name;
        mode_t open, closed;
    } changes[] = {
        {folder.text, 0770, 0755}, {folder.text, 01707, 0700}, {entry.text, 0620, 0644}, {entry.text, 0602, 0600}};
    for (size_t k = 0; k < LENGTH(changes); k++) {
        assert_true(chmod(changes[k].name, changes[k].open) == 0 && !runs_forgery());
        assert_true(chmod(changes[k].name, changes[k].closed) == 0 && runs_forgery());
    }
    assert_true(rename(entry.text, moved.text) == 0 && symlink(moved.text, entry.text) == 0 && !runs_forgery());
}

TEST(what_others_own_is_never_loaded) {
    if (geteuid() != 0) skip();
    const file_path entry = forge_entry(), link = path_of("lanework"), folder = path_of("moved");
    assert_int_equal(rename(link.text, folder.text) || symlink(folder.text, link.text), 0);
    const char *const names[] = {entry.text, folder.text, link.text};
    for (size_t k = 0; k < LENGTH(names); k++) {
        assert_true(lchown(names[k], NOBODY, NOBODY) == 0 && !runs_forgery());
        assert_true(lchown(names[k], 0, 0) == 0 && runs_forgery());
    }
}

/* This is what somebody who can write to TMPDIR, or to a parent of it, could do. */
TEST(a_folder_that_is_swapped_under_the_compiler_is_not_read) {
    write_script("cc",
                 "cc \"$@\" || exit; cd \"$XDG_CACHE_HOME\"; for own in lanework-compiler*; do test -d $own || exit 0;"
                 "mv $own moved; mkdir -m 777 $own; echo junk >$own/result; done");
    setenv("LANEWORK_CC", path_of("cc").text, 1);
    add_one();
    assert_int_equal(access(path_of("moved").text, F_OK), 0);
}

static int begin(void **state) {
    if (!compiles) compiles = shared_memory(sizeof *compiles);
    disk = DISK_WORKS;
    return make_folder(state);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, begin, remove_folder)
SUITE(CASE(a_crowd_of_processes_compiles_a_new_or_damaged_kernel_once),
      CASE(a_crowd_without_locks_leaves_one_sound_entry),
      CASE(what_a_killed_process_leaves_is_harmless_and_is_cleared_away), CASE(a_full_disk_costs_only_what_needs_it),
      CASE(a_compiler_that_is_stopped_is_not_taken_for_a_mistake_in_the_text),
      CASE(a_read_only_relative_or_missing_home_only_costs_time), CASE(a_daemon_can_compile),
      CASE(a_missing_tmpdir_is_named), CASE(what_others_can_write_to_is_never_loaded),
      CASE(what_others_own_is_never_loaded), CASE(a_folder_that_is_swapped_under_the_compiler_is_not_read))
