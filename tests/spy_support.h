/* Counts what the library asks of the test's device, by standing in for its back end. */
#ifndef LW_TESTS_SPY_SUPPORT_H
#define LW_TESTS_SPY_SUPPORT_H

#include "support.h"

typedef struct {
    size_t allocations, releases, waits, host_copies, launches;
    uint64_t most_blocks; /* of a launch, or items of a loop */
} requests;

typedef enum { PASS_LAUNCHES_ON, DROP_LAUNCHES } spy_mode;

void start_spying(spy_mode mode);
requests stop_spying(void);

#endif
