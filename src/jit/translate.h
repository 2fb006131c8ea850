/* Rewrites the few things in the user's C that a device's compiler would refuse or misread, and no macro can reach. */
#ifndef LW_JIT_TRANSLATE_H
#define LW_JIT_TRANSLATE_H

#include "jit/program.h"

/* Emits the line that starts at `line` within `code`, as one line. */
void lw_translate_line(lw_program *program, const char *code, const char *line);

#endif
