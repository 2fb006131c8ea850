/* What every sort's kernel knows of its items: their stores, their order and their segments.
 *
 * generate.c defines the types lw_key and lw_value, and LW_KEY_COLUMNS(X, env, store), which is X(pointer) for each
 * column in a store that is memory, and LW_VALUE_COLUMNS. The merge sorter gets LW_PRECEDES(env, a, b). The others get
 * the type lw_code, which has LW_CODE_BITS that matter. */
#ifndef LW_ALGORITHMS_SORT_KERNEL_ITEMS_H
#define LW_ALGORITHMS_SORT_KERNEL_ITEMS_H

#include "algorithms/sort/kernel/column.h"

#define LW_HOME_IS_OUTPUT (LW_KEYS_END_AT_HOME && LW_VALUES_END_AT_HOME)

/* A cursor, from lw_keys_at(env, store, first) or lw_values_at, has found a store's columns for a loop. If the store is
 * not constant that loop has a branch, unless the input is plain or home the output. */
#define LW_DEFINE_MOVES_(name, is_plain, ends_at_home)                                           \
    LW_DEVICE lw_##name lw_get_##name(lw_env *env, lw_##name##_cursor at, lw_u64 i) {            \
        if (!(is_plain) && at.store == LW_INPUT) return lw_read_##name(env, at.first + i);       \
        lw_##name item;                                                                          \
        lw_get_##name##_columns(at, i, &item);                                                   \
        return item;                                                                             \
    }                                                                                            \
    LW_DEVICE void lw_put_##name(lw_env *env, lw_##name##_cursor at, lw_u64 i, lw_##name item) { \
        if (!(ends_at_home) && at.store == LW_OUTPUT)                                            \
            lw_write_##name(env, at.first + i, item);                                            \
        else                                                                                     \
            lw_put_##name##_columns(at, i, &item);                                               \
    }                                                                                            \
    LW_DEVICE lw_##name lw_load_##name(lw_env *env, lw_u32 store, lw_u64 i) {                    \
        return lw_get_##name(env, lw_##name##s_at(env, store, 0), i);                            \
    }                                                                                            \
    LW_DEVICE void lw_store_##name(lw_env *env, lw_u32 store, lw_u64 i, lw_##name item) {        \
        lw_put_##name(env, lw_##name##s_at(env, store, 0), i, item);                             \
    }
LW_DEFINE_MOVES_(key, LW_KEYS_ARE_PLAIN, LW_KEYS_END_AT_HOME)
#if LW_HAS_VALUES
LW_DEFINE_MOVES_(value, LW_VALUES_ARE_PLAIN, LW_VALUES_END_AT_HOME)
#endif

/* Where a round finds its items, and where it leaves them. */
LW_DEVICE lw_u32 lw_round(const lw_env *env) { return LW_ROUNDS > 1 ? (lw_u32)lw_word(env, LW_ROUND_WORD) : 0; }
LW_DEVICE lw_u32 lw_source(const lw_env *env) { return lw_round(env) == LW_ROUNDS - 1 ? LW_INPUT : LW_HOME; }
LW_DEVICE lw_u32 lw_target(const lw_env *env) { return lw_round(env) ? LW_HOME : LW_OUTPUT; }
/* Whether items in this store need not move to reach the target. */
LW_DEVICE lw_bool lw_is_target(const lw_env *env, lw_u32 store) {
    return store == LW_HOME && (LW_HOME_IS_OUTPUT || lw_round(env));
}

#if defined(LW_ENCODE)
/* Rising codes are the sort's order, descending or not. */
#define LW_FLIP (LW_IS_DESCENDING ? (lw_code)lw_lane_bits(LW_CODE_BITS) : 0)
LW_DEVICE lw_code lw_code_of(const lw_env *env, lw_key key) { return LW_ENCODE(key, lw_round(env)) ^ LW_FLIP; }
#endif

/* Items are bare if their codes say all about them, but for twins. Then no one can see whether a step was stable. */
#if defined(LW_DECODE) && !LW_HAS_VALUES
#define LW_IS_BARE 1
LW_DEVICE lw_key lw_key_of(const lw_env *env, lw_code code) { return LW_DECODE(code ^ LW_FLIP); }

/* A twin has another key's code: it is -0, or a NaN but the usual one. */
LW_DEVICE lw_bool lw_is_twin(lw_key key) { return LW_IS_TWIN(key); }
#else
#define LW_IS_BARE 0
#define lw_is_twin(key) ((void)(key), false)
#endif

LW_DEVICE lw_u64 lw_item_count(const lw_env *env) { return lw_word(env, LW_COUNT_WORD); }
LW_DEVICE lw_u64 lw_segment_count(const lw_env *env) { return lw_word(env, LW_SEGMENTS_WORD); }

/* For k up to the count of segments. It may be anything, and a negative one is huge. */
LW_DEVICE lw_u64 lw_offset(lw_env *env, lw_u64 k) {
#if LW_HAS_OFFSETS
    return (lw_u64)LW_OFFSET(env, (lw_i64)k, 0);
#else
    return k * lw_word(env, LW_ROW_LENGTH_WORD);
#endif
}

/* Reports a segment that is not. Sound segments overlap only if some other is unsound. */
LW_DEVICE lw_bool lw_is_sound(const lw_env *env, lw_u64 segment, lw_u64 begin, lw_u64 end) {
    if (!LW_HAS_OFFSETS || (begin <= end && end <= lw_item_count(env))) return true;
    lw_raise_fault(env, LW_BAD_OFFSETS, segment);
    return false;
}

#endif
