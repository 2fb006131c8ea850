/* Picks a column's memory by the store. */
#ifndef LW_ALGORITHMS_SORT_KERNEL_COLUMN_H
#define LW_ALGORITHMS_SORT_KERNEL_COLUMN_H

#include "algorithms/sort/protocol.h"
#include "jit/kernel/entry.h"

/* The words are those of the column in each store. */
LW_DEVICE LW_GLOBAL char *lw_column(const lw_env *env, lw_u32 store, int input_word, int spare_word, int home_word,
                                    lw_u64 byte) {
    /* If the sums came first, a GPU would keep all three in registers. */
    LW_GLOBAL char *input = env->arguments.words[input_word].buffer, *spare = env->arguments.words[spare_word].buffer,
                   *home = env->arguments.words[home_word].buffer;
    const lw_u64 in_input = lw_word(env, input_word + 1), in_spare = lw_word(env, spare_word + 1),
                 in_home = lw_word(env, home_word + 1);
    LW_GLOBAL char *column = (store == LW_INPUT   ? input
                              : store == LW_SPARE ? spare
                                                  : home) +
                             (store == LW_INPUT   ? in_input
                              : store == LW_SPARE ? in_spare
                                                  : in_home) +
                             byte;
#if defined(LW_TARGET_CUDA)
    asm("" : "+l"(column)); /* or else the sum is taken apart, and made again for each item */
    __builtin_assume(__isGlobal(column));
#endif
    return column;
}

#endif
