/* The layout of lw_merge: two runs, whose places are numbered as if the second input followed the first. A store is
 * the number of an input, or 2 for the output. */
#define LW_SORTS 0
#define LW_HAS_OFFSETS 0
#include "algorithms/merge/kernel/portion.h"

LW_DEVICE lw_portion lw_portion_of(lw_env *env, lw_u64 tile) {
    lw_portion portion = {0};
    portion.high = (lw_place)lw_word(env, LW_COUNT_WORD);
    portion.begin = lw_tile_edge(env, tile, 0, portion.high);
    portion.end = lw_tile_edge(env, tile + 1, 0, portion.high);
    portion.second = lw_word(env, LW_FIRST_COUNT_WORD);
    portion.length = portion.high;
    portion.target = 2;
    return portion;
}

#define lw_run_source(source, run) (run)

#define LW_DEFINE_LOAD_(name)                                                                     \
    LW_DEVICE lw_##name lw_load_##name(lw_env *env, lw_u32 input, lw_place i) {                   \
        if (input) return lw_second_##name(env, i - (lw_place)lw_word(env, LW_FIRST_COUNT_WORD)); \
        return lw_first_##name(env, i);                                                           \
    }
LW_DEFINE_LOAD_(key)
#if LW_HAS_VALUES
LW_DEFINE_LOAD_(value)
#endif

#define LW_OUTPUT_IS_FLAT LW_IS_FLAT
#define LW_FLAT_(name, env, store, i)                                  \
    ((LW_GLOBAL lw_##name *)lw_memory(env, lw_##name##_words(store)) + \
     ((i) - ((store) == 1 ? lw_word(env, LW_FIRST_COUNT_WORD) : 0)))
#define lw_flat_key(env, store, i) LW_FLAT_(key, env, store, i)
#define lw_flat_value(env, store, i) LW_FLAT_(value, env, store, i)

LW_DEVICE void lw_prepare(lw_env *env, lw_u64 i) {
    lw_claim_key(env, i);
#if LW_HAS_VALUES
    lw_claim_value(env, i);
#endif
}
