/* Where a result goes. Needs lw_key, lw_index, LW_PUT_KEY and LW_PUT_INDEX. */
#ifndef LW_ALGORITHMS_TOP_K_KERNEL_RESULT_H
#define LW_ALGORITHMS_TOP_K_KERNEL_RESULT_H

#include "algorithms/top_k/protocol.h"
#include "jit/kernel/stride.h"

LW_DEVICE lw_u64 lw_rows(const lw_env *env) { return lw_word(env, LW_TOP_ROWS_WORD); }
LW_DEVICE lw_u64 lw_top_pass(const lw_env *env) { return lw_word(env, LW_TOP_PASS_WORD); }

LW_DEVICE void lw_put_result(lw_env *env, lw_u64 row, lw_u64 rank, lw_key key, lw_index index) {
    const lw_i64 i = (lw_i64)(row * lw_word(env, LW_TOP_K_WORD) + rank);
    LW_PUT_KEY(env, i, key);
    LW_PUT_INDEX(env, i, index);
}

#endif
