/* Picks a column's memory by the store. */
#ifndef LW_ALGORITHMS_SORT_KERNEL_COLUMN_H
#define LW_ALGORITHMS_SORT_KERNEL_COLUMN_H

#include "algorithms/sort/protocol.h"
#include "jit/kernel/entry.h"

/* The words are those of the column in each store. */
LW_DEVICE LW_GLOBAL char *lw_column(const lw_env *env, lw_u32 store, int input_word, int spare_word, int home_word) {
    LW_GLOBAL char *input = lw_memory(env, input_word), *spare = lw_memory(env, spare_word),
                   *home = lw_memory(env, home_word);
    return store == LW_INPUT ? input : store == LW_SPARE ? spare : home;
}

#endif
