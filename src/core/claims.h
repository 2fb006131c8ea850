/* Where an output's indices repeat and an item takes several stores, a first pass records which i may write each
 * target. */
#ifndef LW_CORE_CLAIMS_H
#define LW_CORE_CLAIMS_H

#include "core/call.h"

typedef struct {
    unsigned count;
    lw_type owner_type;
    struct {
        unsigned permute_word, owners_word;
    } list[LW_TERM_WORDS]; /* enough for two outputs */
} lw_claims;

/* None yet, for a call of `count` items. */
static inline void lw_begin_claims(lw_claims *claims, uint64_t count) {
    claims->count = 0;
    claims->owner_type = lw_counting_type(count);
}

/* Adds scratch for each permutation of the output that needs it. The output may be absent. */
lw_status lw_add_claims(lw_call *call, lw_claims *claims, lw_node output, bool is_in_place);

/* Where the words of a permutation's owners start, or 0 if it has no claims. */
unsigned lw_owners_word(const lw_claims *claims, lw_node permute);

#endif
