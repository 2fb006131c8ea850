/* Parts of tests that run in a forked process. An assertion that fails there ends it, and so does a hang. */
#ifndef LW_TESTS_CHILDREN_H
#define LW_TESTS_CHILDREN_H

#include "support.h"
#include <sys/types.h>

enum { PATIENCE_SECONDS = 120 };

pid_t start_child(void (*work)(void));
/* As waitpid gives it: 0 if all went well. */
int end_of(pid_t child);
#define IN_CHILD(work) assert_int_equal(end_of(start_child(work)), 0)

/* Zeros that children share with their parent. */
void *shared_memory(size_t size);

#endif
