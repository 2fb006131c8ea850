/* Stores a task's items in its target. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_PUT_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_PUT_H

#include "algorithms/sort/radix/kernel/bench.h"

/* The thread's kth place. Places are striped, and turned so that warps store whole sectors: parts of one cost far more.
 */
LW_DEVICE lw_u32 lw_stored_place(const LW_LOCAL lw_task *task, lw_u32 k) {
    const lw_u32 place = k * LW_THREADS + lw_thread() - (lw_u32)task->begin % 32;
    return k ? place : place % LW_TILE;
}

/* Each of the thread's places gets the item of its token. */
LW_DEVICE void lw_put_items(lw_env *env, const LW_LOCAL lw_bench *bench, const LW_LOCAL lw_task *task,
                            const lw_u32 *tokens) {
    const lw_u32 count = task->count, target = task->target;
    LW_UNROLL
    for (lw_u32 is_rest = 0; is_rest < 2; is_rest++) {
        const lw_u32 first = lw_stored_place(task, is_rest);
        const lw_key_cursor keys = lw_keys_at(env, target, task->begin + first);
#if LW_HAS_VALUES
        const lw_value_cursor values = lw_values_at(env, target, keys.first);
#endif
        LW_EACH_ITEM_(is_rest ? LW_ITEMS - 1 : 1) {
            const lw_bool exists = (lw_i32)(lw_k_ * LW_THREADS) < (lw_i32)(count - first);
            const lw_key key = lw_key_of_token(env, bench, tokens[is_rest + lw_k_]);
            if (exists) lw_put_key(env, keys, lw_k_ * LW_THREADS, key);
#if LW_HAS_VALUES
            const lw_value value = bench->values[tokens[is_rest + lw_k_]];
            if (exists) lw_put_value(env, values, lw_k_ * LW_THREADS, value);
#endif
        }
    }
}

LW_DEVICE void lw_read_order(const LW_LOCAL lw_token *order, const LW_LOCAL lw_task *task, lw_u32 *tokens) {
    LW_EACH_ITEM_(LW_ITEMS) tokens[lw_k_] = order[lw_stored_place(task, lw_k_)];
}

#endif
