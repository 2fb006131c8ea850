/* How a block's threads share the items of a tile or a leaf. Kernels keep a stretch in shared memory and read it again
 * after each barrier, since a compiler would otherwise hold a flag for each of a thread's items. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_STRETCH_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_STRETCH_H

#include "algorithms/sort/kernel/items.h"
#include "algorithms/sort/radix/protocol.h"
#include "jit/kernel/prefetch.h"

enum { LW_WARPS = LW_THREADS / LW_WARP_SIZE };

#if defined(LW_TARGET_CUDA)
#define LW_RADIX_BOUND __launch_bounds__(LW_THREADS, LW_RESIDENT_BLOCKS)
#else
#define LW_RADIX_BOUND LW_EXACT_THREADS(LW_THREADS)
#endif

/* Whether the thread's striped item lw_k_ is among the first `count`. */
#define LW_STRIPED_PLACE (lw_k_ * LW_THREADS + lw_thread())
#define LW_EXISTS(count) ((lw_i32)(lw_k_ * LW_THREADS) < (lw_i32)((count)-lw_thread()))
#define LW_EACH_SHARE(k, count) LW_NO_UNROLL for (lw_u32 k = lw_thread(); (k) < (count); (k) += LW_THREADS)

/* A condition that is the same in all threads. A compiler that knows so needs no code for warps that have split. */
LW_DEVICE lw_bool lw_agreed(lw_bool holds) { return LW_PTX_ARCH ? lw_any(holds, LW_WARP_SIZE) : holds; }

/* The last warp looks ahead for the block. */
LW_DEVICE lw_bool lw_is_scout(void) { return lw_warp() == LW_WARPS - 1; }

/* Loads items `first` + k * `step`. The last stands in for those that the stretch lacks. A view gets a loop of its own,
 * so that no branch keeps loads apart. */
#define LW_PREFETCH_COLUMN_(column) \
    lw_prefetch_part((const LW_GLOBAL char *)((column) + stretch.begin), stretch.count *(lw_u32)sizeof *(column));
#define LW_DEFINE_LOADS_(name, is_plain, columns)                                                                      \
    LW_DEVICE void lw_get_##name##s(lw_env *env, lw_##name##_cursor at, lw_u32 first, lw_u32 step, lw_u32 last,        \
                                    lw_##name *items, lw_u32 count) {                                                  \
        LW_EACH_ITEM_(count) items[lw_k_] = lw_get_##name(env, at, lw_op_min(first + lw_k_ * step, last));             \
    }                                                                                                                  \
    LW_DEVICE void lw_load_##name##s(lw_env *env, lw_stretch stretch, lw_u32 first, lw_u32 step, lw_##name *items,     \
                                     lw_u32 count) {                                                                   \
        if (!(is_plain) && stretch.store == LW_INPUT)                                                                  \
            lw_get_##name##s(env, lw_##name##s_at(env, LW_INPUT, stretch.begin), first, step, stretch.count - 1U,      \
                             items, count);                                                                            \
        else                                                                                                           \
            lw_get_##name##s(env, lw_##name##s_at(env, stretch.store, stretch.begin), first, step, stretch.count - 1U, \
                             items, count);                                                                            \
    }                                                                                                                  \
    LW_DEVICE void lw_prefetch_##name##s(const lw_env *env, lw_stretch stretch) {                                      \
        if ((is_plain) || stretch.store != LW_INPUT) {                                                                 \
            columns(LW_PREFETCH_COLUMN_, env, stretch.store)                                                           \
        }                                                                                                              \
    }
LW_DEFINE_LOADS_(key, LW_KEYS_ARE_PLAIN, LW_KEY_COLUMNS)
#if LW_HAS_VALUES
LW_DEFINE_LOADS_(value, LW_VALUES_ARE_PLAIN, LW_VALUE_COLUMNS)
#else
#define lw_prefetch_values(env, stretch) ((void)0)
#endif

/* Striped, from `first` on. Returns whether the thread has seen a twin. */
LW_DEVICE lw_bool lw_load_codes(lw_env *env, lw_stretch stretch, lw_u32 first, lw_code *codes, lw_u32 count) {
    lw_key keys[LW_ITEMS];
    lw_bool has_twins = false;
    lw_load_keys(env, stretch, first + lw_thread(), LW_THREADS, keys, count);
    LW_EACH_ITEM_(count) codes[lw_k_] = lw_code_of(env, keys[lw_k_]);
#if LW_IS_BARE
    LW_EACH_ITEM_(count) has_twins |= lw_is_twin(keys[lw_k_]);
#endif
    return has_twins;
}

#endif
