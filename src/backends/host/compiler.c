#include "backends/host/compiler.h"

#include "jit/file.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_TASK_WORDS = 12 };

/* A private folder for one run of the compiler. */
typedef struct {
    char folder[PATH_MAX - 16], source[PATH_MAX], result[PATH_MAX], log[PATH_MAX];
} workspace;

static lw_status open_workspace(workspace *space) {
    const char *temporary = secure_getenv("TMPDIR");
    if (!temporary || !*temporary) temporary = "/tmp";
    /* A relative path must not look like an option. */
    snprintf(space->folder, sizeof space->folder, "%s%s/lanework-XXXXXX", *temporary == '/' ? "" : "./", temporary);
    if (!mkdtemp(space->folder))
        return lw_fail(LW_ERROR_DEVICE, "cannot make a folder in %s: %s; set TMPDIR", temporary, strerror(errno));
    snprintf(space->source, sizeof space->source, "%s/kernel.c", space->folder);
    snprintf(space->result, sizeof space->result, "%s/result", space->folder);
    snprintf(space->log, sizeof space->log, "%s/log", space->folder);
    return LW_OK;
}

static void close_workspace(const workspace *space) {
    unlink(space->source);
    unlink(space->result);
    unlink(space->log);
    rmdir(space->folder);
}

/* The caller's environment in the C locale, so that the log can be parsed. */
static char **plain_environment(void) {
    size_t count = 0;
    while (environ && environ[count]) count++;
    char **plain = calloc(count + 2, sizeof *plain), **next = plain;
    if (!plain) return NULL;
    *next++ = "LC_ALL=C";
    for (size_t k = 0; k < count; k++)
        if (strncmp(environ[k], "LC_ALL=", strlen("LC_ALL=")) != 0) *next++ = environ[k];
    return plain;
}

/* Returns an errno value. */
static int spawn_and_wait(const char *const *words, const workspace *space, bool *has_failed) {
    char **environment = plain_environment();
    posix_spawn_file_actions_t actions;
    if (!environment || posix_spawn_file_actions_init(&actions)) {
        free(environment);
        return ENOMEM;
    }
    pid_t child = 0;
    int error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, space->source, O_RDONLY, 0);
    if (!error) error = posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, space->log, O_WRONLY | O_CREAT, 0600);
    if (!error) error = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (!error) error = posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environment);
    posix_spawn_file_actions_destroy(&actions);
    free(environment);
    /* A program that ignores SIGCHLD gets no status; then only a missing result shows failure. */
    int status = 0;
    while (!error && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    *has_failed = status != 0;
    return error;
}

static lw_status run_in(const workspace *space, const lw_compiler *compiler, const char *const *task,
                        const char *source, lw_bytes *output) {
    if (!lw_write_file(AT_FDCWD, space->source, source, strlen(source)))
        return lw_fail(LW_ERROR_DEVICE, "cannot write %s: %s", space->source, strerror(errno));
    const char *words[LW_MAX_COMPILER_WORDS + MAX_TASK_WORDS];
    memcpy(words, compiler->words, compiler->word_count * sizeof *words);
    const char **next = words + compiler->word_count;
    *next++ = "-o";
    *next++ = space->result;
    while ((*next++ = *task++)) continue;

    bool has_failed;
    const int error = spawn_and_wait(words, space, &has_failed);
    if (error)
        return lw_fail(LW_ERROR_UNAVAILABLE,
                       "cannot start the C compiler '%s': %s; install gcc or clang, or name one in LANEWORK_CC",
                       words[0], strerror(error));
    if (!has_failed && lw_read_file(AT_FDCWD, space->result, output)) return LW_OK;
    if (lw_read_file(AT_FDCWD, space->log, output)) return LW_ERROR_COMPILE;
    return lw_fail(LW_ERROR_DEVICE, "cannot read %s: %s", space->log, strerror(errno));
}

static lw_status run(const lw_compiler *compiler, const char *const *task, const char *source, lw_bytes *output) {
    workspace space;
    LW_TRY(open_workspace(&space));
    const lw_status status = run_in(&space, compiler, task, source, output);
    close_workspace(&space);
    return status;
}

lw_status lw_compile_library(const lw_compiler *compiler, const char *source, lw_bytes *output) {
    static const char *const task[] = {"-shared", "-x", "c", "-", "-lm", NULL};
    return run(compiler, task, source, output);
}

lw_status lw_name_compiler(lw_compiler *compiler, const char *const *options) {
    static const char *const common[] = {
        "-std=c11", "-fPIC", "-pipe", "-fwrapv", "-fno-strict-aliasing", "-Wl,-Bsymbolic",
        /* Fusing could differ between a loop's vector and scalar forms. The other two change no result. */
        "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math",
        /* What a GPU's compiler refuses. */
        "-Werror=implicit-function-declaration", "-Werror=implicit-int", "-Werror=return-type",
        "-Werror=int-conversion", "-Werror=incompatible-pointer-types", "-Werror=discarded-qualifiers",
        "-Werror=pointer-sign", NULL};
    const char *program = secure_getenv("LANEWORK_CC"), *flags = secure_getenv("LANEWORK_CFLAGS");
    if (!program || !*program) program = "cc";
    const int length = snprintf(compiler->text, sizeof compiler->text, "%s%c%s", program, 0, flags ? flags : "");
    if (length < 0 || (size_t)length >= sizeof compiler->text)
        return lw_refuse("LANEWORK_CC or LANEWORK_CFLAGS is too long");

    const char **next = compiler->words;
    *next++ = compiler->text;
    for (const char *const *option = common; *option; option++) *next++ = *option;
    while (*options) *next++ = *options++;
    char *rest = compiler->text + strlen(program) + 1;
    for (const char *word; (word = strtok_r(rest, " \t\n", &rest)); *next++ = word)
        if (next == compiler->words + LW_MAX_COMPILER_WORDS) return lw_refuse("LANEWORK_CFLAGS has too many words");
    compiler->word_count = (unsigned)(next - compiler->words);
    return LW_OK;
}

lw_status lw_find_compiler(lw_compiler *compiler) {
    if (compiler->is_found) return LW_OK;
    /* The predefined macros name the compiler's version and every instruction set that it will use here. */
    static const char *const task[] = {"-dM", "-E", "-x", "c", "-", NULL};
    lw_bytes macros = {0};
    lw_status status = run(compiler, task, "", &macros);
    if (status == LW_ERROR_COMPILE)
        status = lw_fail(
            LW_ERROR_UNAVAILABLE,
            "the C compiler '%s' does not work; install gcc or clang, or check LANEWORK_CC and LANEWORK_CFLAGS: %s",
            compiler->words[0], (const char *)macros.data);
    if (status == LW_OK) {
        compiler->identity = lw_hash_of(macros.data, macros.size, 0);
        for (unsigned k = 0; k < compiler->word_count; k++)
            compiler->identity = lw_hash_of(compiler->words[k], strlen(compiler->words[k]), compiler->identity.low);
        compiler->is_found = true;
    }
    free(macros.data);
    return status;
}
