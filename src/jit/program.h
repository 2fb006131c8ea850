/* The source of one kernel while it is being put together. */
#ifndef LW_JIT_PROGRAM_H
#define LW_JIT_PROGRAM_H

#include "core/call.h"
#include "jit/embedded.h"
#include <stdio.h>

/* The name of something generated. */
typedef struct {
    char text[96];
} lw_name;

/* Text that a user wrote, which errors are reported against. Both strings outlive the program. */
typedef struct {
    const char *label, *code;
} lw_user_text;

enum { LW_MAX_USER_TEXTS = 6 * LW_TERM_WORDS };

typedef struct {
    const lw_device *device;
    FILE *out;
    lw_bytes source;
    lw_status status; /* the first failure */
    lw_name entry;
    bool is_included[LW_MAX_EMBEDDED_FILES];
    lw_table declared_types; /* lw_type to its number in this program */
    unsigned name_count, text_count;
    lw_user_text texts[LW_MAX_USER_TEXTS];
} lw_program;

/* Starts with device.h, the environment of functions, and the arguments of `call`. */
lw_status lw_program_begin(lw_program *program, const lw_call *call, const char *entry, bool has_flat_blocks);
/* Completes `source`. It follows every lw_program_begin that succeeds. */
lw_status lw_program_end(lw_program *program);
void lw_program_free(lw_program *program);

void lw_emit(lw_program *program, const char *format, ...) LW_PRINTF(2);
/* An embedded file and what it includes, each once. */
void lw_emit_file(lw_program *program, const char *path);
/* A file that is emitted anew each time, for the macros that are defined then. */
void lw_emit_template(lw_program *program, const char *path);

/* What is emitted between these two calls counts as part of `code` in error messages. */
void lw_begin_user_text(lw_program *program, const char *label, const char *code);
void lw_end_user_text(lw_program *program);
/* The code itself, in between. */
void lw_emit_user_text(lw_program *program);

/* lw_STEM_N. Numbers follow the order of use, so that a call generates the same source in every process. */
lw_name lw_new_name(lw_program *program, const char *stem);
void lw_emit_alias(lw_program *program, const char *alias, lw_name name);

/* Each becomes the macro LW_NAME. */
typedef struct {
    const char *name;
    uint32_t value;
} lw_constant_macro;
void lw_emit_constants(lw_program *program, const lw_constant_macro *constants, size_t count);
/* What jit/kernel/stride.h needs, and views that are reached directly. */
void lw_emit_strided(lw_program *program, uint32_t threads);

/* The file that the compiler is told user text N is in. */
#define LW_USER_FILE "lw_text_"

#endif
