/* Short rows, each in the registers of a group of LW_GROUP lanes. Every lane sorts its own candidates, and then the
 * best of their firsts leaves, k times. A whole warp goes together, so groups past the last row repeat it. */
#include "algorithms/top_k/kernel/candidate.h"

LW_DEVICE void lw_order_pair(lw_candidate *own, lw_u32 first, lw_u32 second) {
    if (second >= LW_ITEMS) return;
    const lw_candidate a = own[first], b = own[second];
    const lw_bool swaps = lw_precedes(b, a);
    own[first] = swaps ? b : a;
    own[second] = swaps ? a : b;
}

/* Batcher's network for up to 8, with the places of a pair as octal digits. */
LW_DEVICE void lw_order_own(lw_candidate *own) {
    const lw_u8 pairs[] = {001, 023, 045, 067, 002, 013, 046, 057, 012, 056,
                           004, 015, 026, 037, 024, 035, 012, 034, 056};
    LW_EACH_ITEM_(LW_ITEMS > 4 ? sizeof pairs : 9) lw_order_pair(own, pairs[lw_k_] / 8, pairs[lw_k_] % 8);
}

LW_DEVICE lw_u32 lw_least_in_group(lw_u32 bits) {
    if (LW_GROUP == LW_WARP_SIZE) return lw_warp_reduce(bits, lw_op_min, LW_WARP_SIZE);
    LW_EACH_STEP_(LW_GROUP) {
        const lw_u32 other = lw_shuffle_xor(bits, lw_step_, LW_WARP_SIZE);
        bits = lw_op_min(bits, other);
    }
    return bits;
}

LW_DEVICE lw_candidate lw_take_best(lw_candidate *own) {
    lw_candidate best = own[0];
    lw_bool has_best = true;
    LW_EACH_ITEM_(LW_CANDIDATE_WORDS) {
        const lw_u32 bits = lw_word_of(own[0], lw_k_), least = lw_least_in_group(has_best ? bits : ~0U);
        has_best &= bits == least;
        best = lw_with_word(best, lw_k_, least);
    }
    if (has_best) {
        LW_EACH_ITEM_(LW_ITEMS - 1) own[lw_k_] = own[lw_k_ + 1];
        own[LW_ITEMS - 1] = lw_blank();
    }
    return best;
}

LW_DEVICE void lw_load_row(lw_env *env, lw_candidate *own, lw_u64 row) {
    const lw_u32 width = (lw_u32)lw_word(env, LW_TOP_WIDTH_WORD);
    LW_EACH_ITEM_(LW_ITEMS) {
        const lw_u32 index = lw_thread() % LW_GROUP + lw_k_ * LW_GROUP;
        own[lw_k_] = lw_candidate_of(env, lw_read_entrant(env, row * width + lw_op_min(index, width - 1)), index);
        if (index >= width) own[lw_k_] = lw_blank();
    }
}

LW_ENTRY(LW_EXACT_THREADS(LW_THREADS)) {
    lw_env env;
    LW_ENTER(env);
    const lw_u32 lane = lw_thread() % LW_GROUP, k = lw_wanted(&env);
    const lw_u64 row =
        lw_word(&env, LW_TOP_FIRST_ROW_WORD) + ((lw_u64)lw_block_index(0) * LW_THREADS + lw_thread()) / LW_GROUP;
    lw_candidate own[LW_ITEMS], result = lw_blank();
    lw_load_row(&env, own, lw_op_min(row, lw_rows(&env) - 1));
    lw_order_own(own);
    for (lw_u32 done = 0; done < k; done += LW_GROUP) {
        const lw_u32 count = lw_op_min(k - done, (lw_u32)LW_GROUP);
        for (lw_u32 rank = 0; rank < count; rank++) {
            const lw_candidate best = lw_take_best(own);
            if (rank == lane) result = best;
        }
        if (lane < count && row < lw_rows(&env)) lw_put_candidate(&env, row, done + lane, result);
    }
    lw_report_fault(&env);
}
