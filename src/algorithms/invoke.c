/* Any algorithm, called by its signature. */
#include "record/signature.h"

#define LW_AT(position, kind, name)
#define LW_WITH(struct, fields) \
    _Static_assert(sizeof(lw_##struct##_options) <= sizeof((lw_operands *)0)->options, #struct);
#define FITS(name, parameters) parameters
LW_CALLS(FITS)
#undef LW_AT
#undef LW_WITH

#define LW_AT(position, kind, name) , operands->at[position].as_##kind
#define LW_WITH(struct, fields) , (const lw_##struct##_options *)&operands->options
#define CALLER(name, parameters) \
    static lw_status call_##name(lw_context *ctx, const lw_operands *operands) { return lw_##name(ctx parameters); }
LW_CALLS(CALLER)

lw_status lw_invoke(lw_context *ctx, const lw_signature *signature, const lw_operands *operands) {
#define NAME(name, ...) call_##name,
    static lw_status (*const callers[])(lw_context *, const lw_operands *) = {LW_CALLS(NAME)};
    return callers[signature - lw_signatures](ctx, operands);
}
