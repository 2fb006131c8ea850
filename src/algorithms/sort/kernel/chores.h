/* The passes around a sort: claims for permuted outputs, fetching wide values by their sorted indices, and checking the
 * offsets where there is nothing to sort. */
#include "algorithms/sort/kernel/items.h"
#include "jit/kernel/stride.h"

LW_DEVICE void lw_check_offset(lw_env *env, lw_u64 k) {
    const lw_u64 segment = k ? k - 1 : 0;
    (void)lw_is_sound(env, segment, lw_offset(env, segment), lw_offset(env, k));
}

/* After bad offsets the index may be anything. */
LW_DEVICE void lw_fetch(lw_env *env, lw_u64 i) {
#if LW_FETCHES
    const lw_u64 source = lw_load_value(env, LW_HOME, i);
    if (source < lw_item_count(env)) lw_write_fetched(env, i, lw_read_fetched(env, source));
#endif
}

LW_STRIDED_ENTRY(range) {
    lw_env env;
    LW_ENTER_STRIDED(env);
    const lw_u64 pass = lw_word(&env, LW_PASS_WORD), begin = lw_offset(&env, 0),
                 end = lw_offset(&env, lw_segment_count(&env));
    LW_EACH_BATCH(i, range, pass == LW_PASS_CHECK ? lw_segment_count(&env) + 1 : lw_item_count(&env), 1) {
        const lw_bool is_covered = i >= begin && i < end;
        if (pass == LW_PASS_CHECK) lw_check_offset(&env, i);
        if (pass == LW_PASS_CLAIM && is_covered) LW_CLAIM(&env, (lw_i64)i);
        if (pass == LW_PASS_FETCH && is_covered) lw_fetch(&env, i);
    }
    lw_report_fault(&env);
}
