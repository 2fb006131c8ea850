/* Puts out the first k of each row that a sort has left, of candidates or of keys beside their indices in the array.
 * Another pass makes the claims for a permuted output. */
#include "algorithms/top_k/kernel/result.h"

LW_DEVICE void lw_put_sorted(lw_env *env, lw_u64 row, lw_u64 rank) {
#if defined(LW_CANDIDATE_WORDS)
    lw_put_candidate(env, row, rank, lw_store_of(env, 1)[row * lw_word(env, LW_TOP_LENGTH_WORD) + rank]);
#else
    const lw_u64 start = row * lw_word(env, LW_TOP_WIDTH_WORD);
    const lw_key key = ((const LW_GLOBAL lw_key *)lw_memory(env, LW_EVEN_STORE_WORD))[start + rank];
    const LW_GLOBAL lw_index *indices = (const LW_GLOBAL lw_index *)lw_memory(env, LW_ODD_STORE_WORD);
    lw_put_result(env, row, rank, key, LW_HAS_INDICES ? indices[start + rank] - (lw_index)start : 0);
#endif
}

LW_STRIDED_ENTRY(range) {
    lw_env env;
    LW_ENTER_STRIDED(env);
    const lw_u64 k = lw_word(&env, LW_TOP_K_WORD);
    LW_EACH_BATCH(i, range, lw_rows(&env) * k, 1) {
        if (lw_top_pass(&env) == LW_TOP_CLAIM)
            LW_CLAIM(&env, (lw_i64)i, 0);
        else
            lw_put_sorted(&env, i / k, i % k);
    }
    lw_report_fault(&env);
}
