/* A key together with any value. Follows the layout. */
#ifndef LW_ALGORITHMS_MERGE_KERNEL_ITEM_H
#define LW_ALGORITHMS_MERGE_KERNEL_ITEM_H

#include "algorithms/merge/kernel/portion.h"

typedef struct {
    lw_key key;
#if LW_HAS_VALUES
    lw_value value;
#endif
} lw_item;

/* The order as the steps of device/merge.h take it, where `env` is at hand. */
#define LW_IS_LESS(a, b) LW_PRECEDES(env, a, b)

LW_DEVICE lw_item lw_load_item(lw_env *env, lw_u32 store, lw_place i) {
    lw_item item;
    item.key = lw_load_key(env, store, i);
#if LW_HAS_VALUES
    item.value = lw_load_value(env, store, i);
#endif
    return item;
}

LW_DEVICE void lw_store_item(lw_env *env, lw_u32 store, lw_u64 i, lw_item item) {
    lw_store_key(env, store, i, item.key);
#if LW_HAS_VALUES
    lw_store_value(env, store, i, item.value);
#endif
}

#endif
