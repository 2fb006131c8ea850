#include "children.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t start_child(void (*work)(void)) {
    fflush(NULL);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child) return child;
    /* Otherwise cmocka would go on to the next test in this process too. */
    const int caught[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGSYS};
    for (size_t k = 0; k < LENGTH(caught); k++) signal(caught[k], SIG_DFL);
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    alarm(PATIENCE_SECONDS);
    work();
    _exit(0);
}

int end_of(pid_t child) {
    int end = -1;
    assert_int_equal(waitpid(child, &end, 0), child);
    return end;
}

void *shared_memory(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_true(memory != MAP_FAILED);
    return memory;
}

/* These suites have no kernel that is worth keeping for other checks. */
__attribute__((constructor)) static void keep_no_sources(void) { unsetenv("LANEWORK_DUMP"); }
