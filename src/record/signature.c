#include "record/signature.h"

#include <string.h>

#define LW_AT(position, kind, name) {#name, LW_IS_##kind, false, position, 0},
#define LW_WITH(struct, options) options
#define LW_SET(struct, kind, name) {#name, LW_IS_##kind, true, 0, offsetof(lw_##struct##_options, name)},
#define SIGNATURE(name, parameters) {"lw_" #name, {parameters}},
const lw_signature lw_signatures[LW_CALL_COUNT] = {LW_CALLS(SIGNATURE)};

const lw_signature *lw_find_signature(const char *name) {
    for (const lw_signature *signature = lw_signatures; signature < lw_signatures + LW_CALL_COUNT; signature++)
        if (strcmp(signature->name, name) == 0) return signature;
    return NULL;
}

const lw_parameter *lw_find_parameter(const lw_signature *signature, const char *name) {
    for (const lw_parameter *parameter = signature->parameters; parameter->name; parameter++)
        if (*parameter->name == *name && strcmp(parameter->name, name) == 0) return parameter;
    return NULL;
}
