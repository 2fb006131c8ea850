/* Tests the order of neighbours, until some thread finds two that are not in it. */
#include "algorithms/search/protocol.h"
#include "jit/kernel/stride.h"

LW_DEVICE lw_bool lw_has_inversion(lw_env *env, lw_u64 first, lw_u32 batch) {
    LW_FLAG_FOR(LW_KEY(env, 0, 0)) inversions = 0;
    LW_EACH_ITEM_(batch) {
        const lw_i64 i = (lw_i64)first + lw_k_ * LW_BATCH_STEP;
        inversions |= LW_PRECEDES(env, LW_KEY(env, i + 1, 0), LW_KEY(env, i, 0));
    }
    return inversions;
}

LW_DEVICE lw_bool lw_batch_has_inversion(lw_env *env, lw_u64 first, lw_u64 pairs) {
    if (first + (LW_PAIRS - 1) * LW_BATCH_STEP < pairs) return lw_has_inversion(env, first, LW_PAIRS);
    return lw_has_inversion(env, first, (lw_u32)(pairs - first - 1) / LW_BATCH_STEP + 1);
}

LW_STRIDED_ENTRY(range) {
    lw_env env;
    LW_ENTER_STRIDED(env);
    LW_GLOBAL lw_u32 *is_settled = (LW_GLOBAL lw_u32 *)lw_memory(&env, LW_SCRATCH_WORD);
    const lw_u64 pairs = lw_word(&env, LW_PASS_WORD) == LW_PASS_PREPARE ? 0 : lw_word(&env, LW_KEY_COUNT_WORD) - 1;
#if LW_IS_LOOP
    lw_u32 is_reported = false;
#else
    /* One thread speaks for its block, or all would queue for the same word. */
    LW_SHARED lw_u32 is_reported;
    if (lw_thread() == 0) is_reported = false;
    lw_sync();
#endif
    if (!pairs) {
        LW_EACH_BATCH(only, range, 1, 1) *is_settled = false, LW_PUT(&env, 0, true);
    } else {
        lw_u32 batches = 0;
        LW_EACH_BATCH(first, range, pairs, LW_PAIRS) {
            const lw_bool is_late = ++batches % LW_BATCHES_PER_LOOK == 0 && lw_atomic_load(is_settled);
            const lw_bool is_found = lw_batch_has_inversion(&env, first, pairs);
            if (is_found && !lw_atomic_or(&is_reported, 1) && !lw_atomic_or(is_settled, 1)) LW_PUT(&env, 0, false);
            if (LW_STOPS_EARLY && (is_found || is_late)) break;
        }
    }
    lw_report_fault(&env);
}
