/* The first words of every call, which the host and the kernels agree on. */
#ifndef LW_CORE_CALL_WORDS_H
#define LW_CORE_CALL_WORDS_H

enum { LW_FAULT_WORD, LW_CALL_NAME_WORD, LW_FIRST_PLAN_WORD };

#endif
