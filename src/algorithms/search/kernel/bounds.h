/* Finds the needles' places. The probes of a binary search lie far apart, and each would fill a line of the cache. So
 * where needles are many, a first pass packs the keys that the early steps look at into levels of samples. */
#include "algorithms/search/kernel/bisect.h"
#include "algorithms/search/protocol.h"
#include "jit/kernel/stride.h"

enum { LW_NODE = 1 << LW_NODE_BITS };

/* The keys themselves are the level of 0 bits. */
typedef struct {
    LW_GLOBAL lw_key *samples;
    lw_u32 bits;
} lw_level;

LW_DEVICE lw_place lw_count_at(const lw_env *env, lw_level level) {
    return (lw_place)lw_word(env, LW_KEY_COUNT_WORD) >> level.bits;
}

LW_DEVICE lw_level lw_top_level(const lw_env *env) {
    const lw_level top = {(LW_GLOBAL lw_key *)lw_memory(env, LW_SCRATCH_WORD), (lw_u32)lw_word(env, LW_TOP_BITS_WORD)};
    return top;
}

LW_DEVICE lw_level lw_level_below(const lw_env *env, lw_level level) {
    level.samples += (lw_place)lw_level_room(lw_word(env, LW_KEY_COUNT_WORD), level.bits, LW_NODE_BITS);
    level.bits = level.bits > (lw_u32)lw_word(env, LW_LEAF_BITS_WORD) ? level.bits - LW_NODE_BITS : 0;
    return level;
}

LW_DEVICE void lw_take_sample(lw_env *env, lw_u64 leaf) {
    const lw_u64 end = (leaf + 1) << lw_word(env, LW_LEAF_BITS_WORD);
    const lw_key key = LW_KEY(env, (lw_i64)end - 1, 0);
    for (lw_level level = lw_top_level(env); level.bits; level = lw_level_below(env, level))
        if (end >> level.bits << level.bits == end) level.samples[(end >> level.bits) - 1] = key;
}

/* The last node may not be whole. It then starts earlier, among keys that its needles pass. */
LW_DEVICE lw_level lw_step_down(lw_env *env, lw_level above, const lw_needle *needles, lw_place *places, lw_u32 batch) {
    const lw_level level = lw_level_below(env, above);
    const lw_place choices = (lw_place)1 << (above.bits - level.bits), last = lw_count_at(env, level) - (choices - 1);
    LW_EACH_ITEM_(batch) places[lw_k_] = places[lw_k_] * choices < last ? places[lw_k_] * choices : last;
    if (level.bits)
        lw_bisect(env, true, level.samples, LW_NODE, needles, places, batch);
    else
        lw_bisect(env, false, level.samples, choices, needles, places, batch);
    return level;
}

LW_DEVICE void lw_descend(lw_env *env, lw_level level, const lw_needle *needles, lw_place *places, lw_u32 batch) {
    while (level.bits) level = lw_step_down(env, level, needles, places, batch);
}

LW_DEVICE lw_bool lw_are_near(const lw_place *places, lw_u32 batch, lw_place distance) {
    lw_bool are_near = true;
    LW_EACH_ITEM_(batch) are_near &= places[lw_k_] - places[0] + distance <= 2 * distance;
    return are_near;
}

/* On a GPU, the nodes of needles that lie far apart would push each other out of the cache between probes. So below the
 * levels that always stay there, those go one at a time. */
LW_DEVICE void lw_find_places(lw_env *env, const lw_needle *needles, lw_place *places, lw_u32 batch) {
    lw_level level = lw_top_level(env);
    if (!level.bits) {
        lw_bisect(env, false, level.samples, lw_count_at(env, level) + 1, needles, places, batch);
        return;
    }
    lw_bisect(env, true, level.samples, lw_count_at(env, level) + 1, needles, places, batch);
    while (level.bits && (LW_IS_LOOP || batch == 1 || lw_count_at(env, level) <= LW_CACHED_SAMPLES / LW_NODE))
        level = lw_step_down(env, level, needles, places, batch);
    if (LW_IS_LOOP || batch == 1) return;
    if (lw_are_near(places, batch, lw_count_at(env, level) / LW_NEAR_SHARE + 1))
        lw_descend(env, level, needles, places, batch);
    else
        LW_EACH_ITEM_(batch) lw_descend(env, level, needles + lw_k_, places + lw_k_, 1);
}

/* A batch that is not whole repeats its first needle. */
LW_DEVICE void lw_search_batch(lw_env *env, lw_u64 first, lw_u32 batch) {
    const lw_u64 left = lw_word(env, LW_NEEDLE_COUNT_WORD) - first;
    lw_needle needles[LW_NEEDLES];
    lw_place places[LW_NEEDLES] = {0};
    LW_EACH_ITEM_(batch) {
        const lw_u32 offset = lw_k_ * LW_BATCH_STEP;
        needles[lw_k_] = LW_TO_NEEDLE(LW_NEEDLE(env, (lw_i64)(first + (offset < left ? offset : 0)), 0));
    }
    lw_find_places(env, needles, places, batch);
    LW_EACH_ITEM_(batch) {
        const lw_u32 offset = lw_k_ * LW_BATCH_STEP;
        if (offset < left) LW_PUT(env, (lw_i64)(first + offset), places[lw_k_]);
    }
}

LW_STRIDED_ENTRY(range) {
    lw_env env;
    LW_ENTER_STRIDED(env);
    const lw_u64 pass = lw_word(&env, LW_PASS_WORD);
    if (pass == LW_PASS_PREPARE) {
        LW_EACH_BATCH(leaf, range, lw_word(&env, LW_KEY_COUNT_WORD) >> lw_word(&env, LW_LEAF_BITS_WORD), 1)
            lw_take_sample(&env, leaf);
    } else if (pass == LW_PASS_SINGLE_NEEDLES && LW_NEEDLES > 1) {
        LW_EACH_BATCH(first, range, lw_word(&env, LW_NEEDLE_COUNT_WORD), 1) lw_search_batch(&env, first, 1);
    } else {
        LW_EACH_BATCH(first, range, lw_word(&env, LW_NEEDLE_COUNT_WORD), LW_NEEDLES)
            lw_search_batch(&env, first, LW_NEEDLES);
    }
    lw_report_fault(&env);
}
