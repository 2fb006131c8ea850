/* The first words of every call, and its faults, which the host and the kernels agree on. */
#ifndef LW_CORE_CALL_WORDS_H
#define LW_CORE_CALL_WORDS_H

enum { LW_FAULT_WORD, LW_CALL_NAME_WORD, LW_FIRST_PLAN_WORD };

/* The kinds of bad input that only a kernel can see. */
enum { LW_BAD_INDEX, LW_BAD_OFFSETS, LW_EMPTY_SEGMENT, LW_OUTPUT_FULL, LW_REST_FULL, LW_BAD_EDGES, LW_FAULT_KINDS };

#endif
