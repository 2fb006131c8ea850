/* A candidate is a key's code followed by its index in the row, as one number. No two of a row are equal, and the k
 * least are the result, in order. So no step needs to be stable.
 *
 * generate.c defines lw_key, lw_code, lw_index and lw_candidate, which is a scalar, or `words` of 32 bits, the highest
 * first. A stage's items are keys, or the candidates of the stage before. */
#ifndef LW_ALGORITHMS_TOP_K_KERNEL_CANDIDATE_H
#define LW_ALGORITHMS_TOP_K_KERNEL_CANDIDATE_H

#include "algorithms/top_k/kernel/result.h"

#define LW_LAST_INDEX ((lw_index)lw_lane_bits(LW_INDEX_BITS))
#define LW_LAST_CODE ((lw_code)lw_lane_bits(LW_CODE_BITS))

LW_DEVICE lw_code lw_top_flip(const lw_env *env) { return (lw_code)lw_word(env, LW_TOP_FLIP_WORD) & LW_LAST_CODE; }
LW_DEVICE lw_u32 lw_wanted(const lw_env *env) { return (lw_u32)lw_word(env, LW_TOP_K_WORD); }
LW_DEVICE lw_u32 lw_quota(const lw_env *env) { return (lw_u32)lw_word(env, LW_TOP_QUOTA_WORD); }
LW_DEVICE lw_u32 lw_capacity(const lw_env *env) { return (lw_u32)lw_word(env, LW_TOP_CAPACITY_WORD); }

/* The lead is the first word of the code. In lw_join, any others are all zeros or all ones. */
#if LW_CANDIDATE_WORDS <= 2
LW_DEVICE lw_bool lw_precedes(lw_candidate a, lw_candidate b) { return a < b; }
LW_DEVICE lw_code lw_lead_of(lw_candidate c) { return (lw_code)(c >> LW_INDEX_BITS); }
LW_DEVICE lw_index lw_index_of(lw_candidate c) { return (lw_index)c & LW_LAST_INDEX; }
LW_DEVICE lw_candidate lw_join(lw_code lead, lw_u32 filler, lw_index index) {
    return (lw_candidate)lead << LW_INDEX_BITS | index;
}
LW_DEVICE lw_candidate lw_moved(lw_candidate c, lw_index offset) {
    return LW_INDEX_BITS == 32 ? lw_join(lw_lead_of(c), 0, lw_index_of(c) + offset) : c + offset;
}
LW_DEVICE lw_u32 lw_word_of(lw_candidate c, lw_u32 word) { return (lw_u32)(word ? c : c >> (8 * sizeof c - 32)); }
LW_DEVICE lw_candidate lw_with_word(lw_candidate c, lw_u32 word, lw_u32 bits) {
    return (lw_candidate)((lw_u64)(word ? lw_word_of(c, 0) : bits) << (8 * sizeof c - 32) | (sizeof c == 4 ? 0
                                                                                             : word        ? bits
                                                                                                    : (lw_u32)c));
}
#else
LW_DEVICE lw_bool lw_precedes(lw_candidate a, lw_candidate b) {
    lw_bool precedes = false;
    LW_EACH_ITEM_(LW_CANDIDATE_WORDS) {
        const lw_u32 word = LW_CANDIDATE_WORDS - 1 - lw_k_;
        precedes = (a.words[word] < b.words[word]) | ((a.words[word] == b.words[word]) & precedes);
    }
    return precedes;
}
LW_DEVICE lw_u64 lw_number_at(lw_candidate c, lw_u32 word, lw_u32 size) {
    return size == 4 ? c.words[word] : (lw_u64)c.words[word] << 32 | c.words[word + size / 8];
}
LW_DEVICE void lw_set_number(lw_candidate *c, lw_u32 word, lw_u32 size, lw_u64 number) {
    LW_EACH_ITEM_(size / 4) c->words[word + lw_k_] = (lw_u32)(number >> (8 * size - 32 * (lw_k_ + 1)));
}
enum { LW_INDEX_AT = LW_CANDIDATE_WORDS - sizeof(lw_index) / 4 };
LW_DEVICE lw_code lw_lead_of(lw_candidate c) { return (lw_code)lw_number_at(c, 0, sizeof(lw_code)); }
LW_DEVICE lw_index lw_index_of(lw_candidate c) { return (lw_index)lw_number_at(c, LW_INDEX_AT, sizeof(lw_index)); }
LW_DEVICE lw_candidate lw_join(lw_code lead, lw_u32 filler, lw_index index) {
    lw_candidate c;
    LW_EACH_ITEM_(LW_CANDIDATE_WORDS) c.words[lw_k_] = filler;
    lw_set_number(&c, 0, sizeof lead, lead);
    lw_set_number(&c, LW_INDEX_AT, sizeof index, index);
    return c;
}
LW_DEVICE lw_candidate lw_moved(lw_candidate c, lw_index offset) {
    lw_set_number(&c, LW_INDEX_AT, sizeof offset, lw_index_of(c) + offset);
    return c;
}
/* Every index is a constant, so the words stay in registers. */
LW_DEVICE lw_u32 lw_word_of(lw_candidate c, lw_u32 word) {
    lw_u32 bits = 0;
    LW_EACH_ITEM_(LW_CANDIDATE_WORDS) bits |= lw_k_ == word ? c.words[lw_k_] : 0;
    return bits;
}
LW_DEVICE lw_candidate lw_with_word(lw_candidate c, lw_u32 word, lw_u32 bits) {
    LW_EACH_ITEM_(LW_CANDIDATE_WORDS) c.words[lw_k_] = lw_k_ == word ? bits : c.words[lw_k_];
    return c;
}
#endif

/* No key has the last index, so a blank follows them all, and the loosest bound lets all but blanks pass. */
LW_DEVICE lw_candidate lw_blank(void) { return lw_join(LW_LAST_CODE, ~0U, LW_LAST_INDEX); }
LW_DEVICE lw_candidate lw_bound_at(lw_code lead) { return lw_join(lead, ~0U, LW_LAST_INDEX - 1); }
LW_DEVICE lw_bool lw_passes(lw_candidate c, lw_candidate bound) { return !lw_precedes(bound, c); }
LW_DEVICE lw_candidate lw_tighter(lw_candidate a, lw_candidate b) { return lw_precedes(a, b) ? a : b; }

LW_DEVICE LW_GLOBAL lw_candidate *lw_store_of(const lw_env *env, lw_u64 stage) {
    LW_GLOBAL char *even = lw_memory(env, LW_EVEN_STORE_WORD), *odd = lw_memory(env, LW_ODD_STORE_WORD);
    return (LW_GLOBAL lw_candidate *)(stage % 2 ? odd : even);
}

/* Where a part's quota goes. */
LW_DEVICE LW_GLOBAL lw_candidate *lw_quota_at(const lw_env *env, lw_u64 row, lw_u64 part) {
    return lw_store_of(env, lw_word(env, LW_TOP_STAGE_WORD)) +
           (row * lw_word(env, LW_TOP_PARTS_WORD) + part) * lw_quota(env);
}

/* Of a row of the stage. */
LW_DEVICE lw_range lw_part_range(const lw_env *env, lw_u64 part) {
    const lw_u64 length = lw_word(env, LW_TOP_LENGTH_WORD), each = lw_word(env, LW_TOP_PART_LENGTH_WORD);
    const lw_range range = {part * each, lw_op_min(length, (part + 1) * each)};
    return range;
}

#if LW_READS_KEYS
typedef lw_key lw_entrant;
LW_DEVICE lw_entrant lw_read_entrant(lw_env *env, lw_u64 i) { return LW_KEY(env, (lw_i64)i, 0); }
LW_DEVICE lw_candidate lw_candidate_of(const lw_env *env, lw_entrant key, lw_index index) {
    lw_candidate c = lw_join(LW_ENCODE(key, 0) ^ lw_top_flip(env), 0, index);
#if LW_CODE_WORDS > 1
    LW_EACH_ITEM_(LW_CODE_WORDS) lw_set_number(&c, 2 * lw_k_, 8, LW_ENCODE(key, lw_k_) ^ lw_top_flip(env));
#endif
    return c;
}
LW_DEVICE lw_code lw_entrant_lead(const lw_env *env, lw_entrant key) { return LW_ENCODE(key, 0) ^ lw_top_flip(env); }
#else
typedef lw_candidate lw_entrant;
LW_DEVICE lw_entrant lw_read_entrant(lw_env *env, lw_u64 i) {
    return lw_store_of(env, lw_word(env, LW_TOP_STAGE_WORD) + 1)[i];
}
LW_DEVICE lw_candidate lw_candidate_of(const lw_env *env, lw_entrant c, lw_index index) { return c; }
LW_DEVICE lw_code lw_entrant_lead(const lw_env *env, lw_entrant c) { return lw_lead_of(c); }
#endif

/* A scalar's code gives it back, unless it is a zero or a NaN, whose bits may differ. Other keys are read again. */
LW_DEVICE lw_key lw_key_of(lw_env *env, lw_u64 row, lw_candidate c) {
#if defined(LW_DECODE)
    const lw_key key = LW_DECODE(lw_lead_of(c) ^ lw_top_flip(env));
    if (LW_IS_CERTAIN(key)) return key;
#endif
    return LW_KEY(env, (lw_i64)(row * lw_word(env, LW_TOP_WIDTH_WORD) + lw_index_of(c)), 0);
}

LW_DEVICE void lw_put_candidate(lw_env *env, lw_u64 row, lw_u64 rank, lw_candidate c) {
    lw_put_result(env, row, rank, lw_key_of(env, row, c), lw_index_of(c));
}

#endif
