#include "backends/host/process.h"

#include "core/text.h"
#include "jit/file.h"
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3, FOLDER_DESCRIPTOR = 63 };

/* The caller's, but in the C locale, so that the log can be parsed. */
static char **make_environment(bool has_folder) {
    size_t count = 0;
    while (environ && environ[count]) count++;
    char **made = calloc(count + 3, sizeof *made), **next = made;
    if (!made) return NULL;
    *next++ = "LC_ALL=C";
    if (has_folder) *next++ = "TMPDIR=" LW_PROCESS_FOLDER;
    for (size_t k = 0; k < count; k++)
        if (!lw_starts_with(environ[k], "LC_ALL=") && !(has_folder && lw_starts_with(environ[k], "TMPDIR=")))
            *next++ = environ[k];
    return made;
}

/* Its number is neither a standard stream's nor the folder's, so that handing those over cannot replace it. */
static int open_stream(void) {
    const int made = memfd_create("lanework", MFD_CLOEXEC);
    if (made < 0 || (made >= STREAMS && made != FOLDER_DESCRIPTOR)) return made;
    const int moved = fcntl(made, F_DUPFD_CLOEXEC, FOLDER_DESCRIPTOR + 1);
    close(made);
    return moved;
}

/* Returns an errno value. */
static int spawn(const char *const *words, const int *streams, int folder, pid_t *child) {
    char **environment = make_environment(folder >= 0);
    posix_spawn_file_actions_t actions;
    if (!environment || posix_spawn_file_actions_init(&actions)) {
        free(environment);
        return ENOMEM;
    }
    int error = folder < 0 ? 0 : posix_spawn_file_actions_adddup2(&actions, folder, FOLDER_DESCRIPTOR);
    for (int k = 0; k < STREAMS && !error; k++) error = posix_spawn_file_actions_adddup2(&actions, streams[k], k);
    if (!error) error = posix_spawnp(child, words[0], &actions, NULL, (char *const *)words, environment);
    posix_spawn_file_actions_destroy(&actions);
    free(environment);
    return error;
}

static lw_status run_with(const char *const *words, const char *input, int *streams, int folder, lw_outcome *outcome) {
    for (int k = 0; k < STREAMS; k++) {
        streams[k] = open_stream();
        if (streams[k] < 0) return lw_fail_by_errno(LW_ERROR_DEVICE, "cannot make a file in memory");
    }
    if (!lw_write_all(streams[STDIN_FILENO], input, strlen(input)) || lseek(streams[STDIN_FILENO], 0, SEEK_SET) != 0)
        return lw_fail_by_errno(LW_ERROR_DEVICE, "cannot write the input of '%s'", words[0]);
    pid_t child = 0;
    errno = spawn(words, streams, folder, &child);
    if (errno) return lw_fail_by_errno(LW_ERROR_UNAVAILABLE, "'%s'", words[0]);
    while (waitpid(child, &outcome->end, 0) < 0 && errno == EINTR) continue;
    if (lw_read_open_file(streams[STDOUT_FILENO], &outcome->output) &&
        lw_read_open_file(streams[STDERR_FILENO], &outcome->log))
        return LW_OK;
    return lw_fail_by_errno(LW_ERROR_DEVICE, "cannot read the output of '%s'", words[0]);
}

lw_status lw_run_process(const char *const *words, const char *input, int folder, lw_outcome *outcome) {
    int streams[STREAMS] = {-1, -1, -1};
    *outcome = (lw_outcome){.end = 0};
    const lw_status status = run_with(words, input, streams, folder, outcome);
    for (int k = 0; k < STREAMS; k++)
        if (streams[k] >= 0) close(streams[k]);
    return status;
}
