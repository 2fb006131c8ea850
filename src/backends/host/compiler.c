#include "backends/host/compiler.h"

#include "backends/host/process.h"
#include "core/text.h"
#include "jit/drafts.h"
#include "jit/file.h"
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_TASK_WORDS = 12 };
#define WORKSPACE_STEM "lanework-compiler"
#define RESULT "result"

/* A private folder for one run of the compiler. */
typedef struct {
    int parent, folder;
    lw_draft_name name;
} workspace;

static lw_status open_workspace(workspace *space) {
    const char *temporary = secure_getenv("TMPDIR");
    if (!temporary || !*temporary) temporary = "/tmp";
    space->parent = open(temporary, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (space->parent >= 0) lw_remove_abandoned_drafts(space->parent, WORKSPACE_STEM ".");
    if (space->parent >= 0 && lw_name_draft(WORKSPACE_STEM, &space->name) &&
        mkdirat(space->parent, space->name.text, 0700) == 0)
        space->folder = openat(space->parent, space->name.text, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (space->folder >= 0 && lw_is_private(space->folder)) return LW_OK;
    const lw_status status = lw_fail_by_errno(LW_ERROR_DEVICE, "cannot make a private folder in %s", temporary);
    return lw_fail(status, "%s; set TMPDIR", lw_last_error());
}

static void close_workspace(const workspace *space) {
    if (space->folder >= 0) {
        close(space->folder);
        lw_remove_draft(space->parent, space->name.text);
    }
    if (space->parent >= 0) close(space->parent);
}

/* Tells a compiler that was stopped from one that found a mistake. Indented lines quote the source. */
static lw_status check_trouble(const lw_outcome *outcome) {
    static const struct {
        const char *sign, *advice;
        lw_status status;
    } troubles[] = {{"No space left on device", "; set TMPDIR", LW_ERROR_DEVICE},
                    {"Disk quota exceeded", "; set TMPDIR", LW_ERROR_DEVICE},
                    {"signal terminated program", "", LW_ERROR_DEVICE},
                    {"terminated with signal", "", LW_ERROR_DEVICE},
                    {"out of memory", "", LW_ERROR_MEMORY},
                    {"memory exhausted", "", LW_ERROR_MEMORY}};
    if (WIFSIGNALED(outcome->end))
        return lw_fail(LW_ERROR_DEVICE, "the C compiler was ended by signal %d", WTERMSIG(outcome->end));
    for (const char *line = outcome->log.data; *line; line += strspn(line, "\n")) {
        const size_t length = strcspn(line, "\n");
        for (size_t k = 0; k < sizeof troubles / sizeof *troubles && *line != ' '; k++)
            if (memmem(line, length, troubles[k].sign, strlen(troubles[k].sign)))
                return lw_fail(troubles[k].status, "the C compiler failed: %.*s%s", (int)length, line,
                               troubles[k].advice);
        line += length;
    }
    return LW_OK;
}

static lw_status run(const lw_compiler *compiler, const char *const *task, const char *source, int folder,
                     lw_outcome *outcome) {
    const char *words[LW_MAX_COMPILER_WORDS + MAX_TASK_WORDS];
    memcpy(words, compiler->words, compiler->word_count * sizeof *words);
    for (const char **next = words + compiler->word_count; (*next++ = *task++);) continue;
    const lw_status status = lw_run_process(words, source, folder, outcome);
    if (status == LW_ERROR_UNAVAILABLE)
        return lw_fail(status, "cannot start the C compiler %s; install gcc or clang, or name one in LANEWORK_CC",
                       lw_last_error());
    return status == LW_OK && outcome->end ? check_trouble(outcome) : status;
}

/* A program that ignores SIGCHLD gets no status; then only a missing result shows failure. */
static lw_status take_result(int folder, lw_outcome *outcome, lw_bytes *output) {
    if (!outcome->end && fstatat(folder, RESULT, &(struct stat){0}, 0) == 0)
        return lw_read_file(folder, RESULT, output)
                   ? LW_OK
                   : lw_fail_by_errno(LW_ERROR_DEVICE, "cannot read the compiled kernel");
    *output = outcome->log;
    outcome->log.data = NULL;
    return LW_ERROR_COMPILE;
}

lw_status lw_compile_library(const lw_compiler *compiler, const char *source, lw_bytes *output) {
    static const char result[] = LW_PROCESS_FOLDER "/" RESULT;
    static const char *const task[] = {"-o", result, "-shared", "-x", "c", "-", "-lm", NULL};
    workspace space = {.folder = -1};
    lw_outcome outcome = {.end = 0};
    lw_status status = open_workspace(&space);
    if (status == LW_OK) status = run(compiler, task, source, space.folder, &outcome);
    if (status == LW_OK) status = take_result(space.folder, &outcome, output);
    free(outcome.output.data);
    free(outcome.log.data);
    close_workspace(&space);
    return status;
}

lw_status lw_name_compiler(lw_compiler *compiler, const char *const *options) {
    static const char *const common[] = {
        "-std=c11", "-fPIC", "-pipe", "-fwrapv", "-fno-strict-aliasing", "-Wl,-Bsymbolic",
        /* Fusing could differ between a loop's vector and scalar forms. The other two change no result. */
        "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math",
        /* With it, GCC turns a test of one bit into a conversion that it cannot vectorise. */
        "-fno-tree-vrp",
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
    lw_outcome outcome;
    lw_status status = run(compiler, task, "", -1, &outcome);
    if (status == LW_OK && (outcome.end || !outcome.output.size))
        status = lw_fail(
            LW_ERROR_UNAVAILABLE,
            "the C compiler '%s' does not work; install gcc or clang, or check LANEWORK_CC and LANEWORK_CFLAGS: %s",
            compiler->words[0], (const char *)outcome.log.data);
    if (status == LW_OK) {
        compiler->identity = lw_hash_of(outcome.output.data, outcome.output.size, 0);
        for (unsigned k = 0; k < compiler->word_count; k++)
            compiler->identity = lw_hash_of(compiler->words[k], strlen(compiler->words[k]), compiler->identity.low);
        compiler->is_found = true;
    }
    free(outcome.output.data);
    free(outcome.log.data);
    return status;
}
