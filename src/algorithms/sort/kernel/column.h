/* Moves a column's items, and picks its memory by the store. */
#ifndef LW_ALGORITHMS_SORT_KERNEL_COLUMN_H
#define LW_ALGORITHMS_SORT_KERNEL_COLUMN_H

#include "algorithms/sort/protocol.h"
#include "jit/kernel/async_copy.h"
#include "jit/kernel/entry.h"

/* The ways to move one column of an item. What is staged in shared memory has arrived after lw_await_copies. */
#define LW_GET_(item, place) (*(item) = *(place))
#define LW_PUT_(item, place) (*(place) = *(item))
#define LW_STAGE_(item, place) \
    if (sizeof *(item) != __alignof__(*(item)) || !lw_start_copy(item, place, sizeof *(item))) LW_GET_(item, place)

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
