/* What the mock of HIP's runtime has seen. */
#ifndef LW_TESTS_MOCK_HIP_H
#define LW_TESTS_MOCK_HIP_H

#include <stdint.h>

typedef struct {
    int current_device, last_error;
    int live_objects;    /* streams, events, modules and memory */
    int misplaced_calls; /* on a stream of a device that was not current */
    unsigned machine;    /* of the last code object, as its ELF flags number it */
    unsigned launches;
    int is_capturing;
    int captured_syncs;        /* calls that would have spoilt a capture */
    uint64_t most_row_threads; /* of any launch */
} mock_record;

extern mock_record mock;

#endif
