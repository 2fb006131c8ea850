/* Reports mistakes against the text that the user wrote, not the kernel around it. */
#ifndef LW_JIT_DIAGNOSTICS_H
#define LW_JIT_DIAGNOSTICS_H

#include "jit/program.h"

/* An open bracket, quote or comment would make the compiler blame the generated code after it. */
lw_status lw_check_brackets(const lw_user_text *text);

/* Sets the message from a compiler's log. */
lw_status lw_explain_log(const lw_program *program, const char *log);

#endif
