/* A record is a text file of calls, from which `lanework precompile` plans kernels. docs/precompile.md has its format.
 */
#ifndef LW_RECORD_RECORD_H
#define LW_RECORD_RECORD_H

#include "core/call.h"
#include "record/signature.h"

#define LW_RECORD_HEADER "lanework record 1\n"

/* A record's words for terms by their lw_shape_kind, and for lw_built_in. Those that it never has are NULL. */
extern const char *const lw_term_words[LW_SHAPE_CONST_HOST + 1];
extern const char *const lw_built_in_words[];

/* Every algorithm begins with this. It takes the address of each parameter after `ctx`, but for the options themselves.
 */
#define LW_OPERANDS(ctx, ...) lw_note_operands(ctx, (const void *[]){__VA_ARGS__})
static inline void lw_note_operands(lw_context *ctx, const void *const *operands) {
    if (ctx) ctx->operands = operands;
}

/* Opens the file that LANEWORK_RECORD names, if any. */
lw_status lw_open_record(lw_context *ctx);
void lw_close_record(lw_context *ctx);
/* Adds a call that has found its kernels, unless this context has added the same before. */
lw_status lw_record_call(const lw_call *call);

#endif
