#include "core/claims.h"

/* Whether one store writes the whole item. */
static bool is_indivisible(const lw_shape *target) {
    return lw_is_memory(target) && lw_info(target->type)->size == lw_info(target->type)->alignment;
}

lw_status lw_add_claims(lw_call *call, lw_claims *claims, lw_node output, bool is_in_place) {
    if (!output.shape) return LW_OK;
    for (unsigned k = 0; output.shape->kind == LW_SHAPE_ZIP && k < output.shape->child_count; k++)
        LW_TRY(lw_add_claims(call, claims, lw_child_of(output, k), is_in_place));
    if (output.shape->kind != LW_SHAPE_PERMUTE) return LW_OK;
    /* In place, a repeated index would also apply the function twice. */
    if (is_indivisible(output.shape->children[0].shape) && !is_in_place) return LW_OK;
    const uint64_t targets = lw_child_count(output, 0, call->words, 0), size = lw_size_of(claims->owner_type);
    claims->list[claims->count].permute_word = output.word;
    return lw_call_add_scratch(call, lw_scratch_bytes(targets, size), &claims->list[claims->count++].owners_word);
}

unsigned lw_owners_word(const lw_claims *claims, lw_node permute) {
    for (unsigned k = 0; k < claims->count; k++)
        if (claims->list[k].permute_word == permute.word) return claims->list[k].owners_word;
    return 0;
}
