/* A group of LW_LANES finds one item's place, by counting the items of its segment that go before it. */
#include "algorithms/sort/kernel/items.h"
#include "jit/kernel/stride.h"

/* The item's segment. It is empty if the item has none, or the offsets are bad. */
LW_DEVICE lw_range lw_segment_of(lw_env *env, lw_u64 i) {
    lw_u64 segment = 0;
#if LW_HAS_OFFSETS
    for (lw_u64 choices = lw_segment_count(env); choices > 1; choices -= choices / 2)
        segment += lw_offset(env, segment + choices / 2) <= i ? choices / 2 : 0;
#else
    const lw_u64 length = lw_word(env, LW_ROW_LENGTH_WORD);
    segment = lw_item_count(env) >> 32 ? i / length : (lw_u32)i / (lw_u32)length;
#endif
    lw_range bounds = {lw_offset(env, segment), lw_offset(env, segment + 1)};
    if (i < bounds.begin || i >= bounds.end || bounds.end > lw_item_count(env)) bounds.begin = bounds.end = 0;
    return bounds;
}

LW_DEVICE void lw_move_item(lw_env *env, lw_u32 from, lw_u64 i, lw_u32 to, lw_u64 place) {
    const lw_key key = lw_load_key(env, from, i);
#if LW_HAS_VALUES
    lw_store_value(env, to, place, lw_load_value(env, from, i));
#endif
    lw_store_key(env, to, place, key);
}

/* Of the segment's keys, those that are this lane's share and go before key number `own`. */
LW_DEVICE lw_u32 lw_count_earlier(lw_env *env, lw_key_cursor keys, lw_u32 length, lw_u32 own) {
    const lw_code code = lw_code_of(env, lw_get_key(env, keys, own));
    lw_u32 earlier = 0;
    for (lw_u32 k = lw_thread() % LW_LANES; k < length; k += LW_LANES) {
        const lw_code other = lw_code_of(env, lw_get_key(env, keys, k));
        earlier += k < own ? other <= code : other < code;
    }
    return earlier;
}

LW_DEVICE void lw_place_item(lw_env *env, lw_u32 store, lw_u64 i) {
    const lw_range bounds = lw_segment_of(env, i);
    const lw_u32 length = (lw_u32)(bounds.end - bounds.begin);
    if (!length) return;
    lw_u32 earlier = lw_count_earlier(env, lw_keys_at(env, store, bounds.begin), length, (lw_u32)(i - bounds.begin));
    if (LW_LANES > 1) earlier = lw_warp_reduce(earlier, lw_op_add, LW_LANES);
    if (lw_thread() % LW_LANES == 0) lw_move_item(env, store, i, lw_target(env), bounds.begin + earlier);
}

LW_STRIDED_ENTRY(range) {
    lw_env env;
    LW_ENTER_STRIDED(env);
    lw_await_earlier_kernels();
    const lw_u64 count = lw_item_count(&env), pass = lw_word(&env, LW_PASS_WORD);
    if (pass == LW_PASS_SET_ASIDE) {
        const lw_u64 begin = lw_offset(&env, 0), end = lw_offset(&env, lw_segment_count(&env));
        LW_EACH_BATCH(i, range, count, 1) {
            if (i >= begin && i < end) lw_move_item(&env, lw_source(&env), i, LW_SPARE, i);
        }
    } else {
        const lw_u32 store = LW_KEYS_ARE_PLAIN && pass == LW_PASS_PLACE_INPUT ? LW_INPUT : LW_SPARE;
        LW_EACH_BATCH(lane, range, count * LW_LANES, 1) lw_place_item(&env, store, lane / LW_LANES);
        LW_EACH_BATCH(k, range, LW_HAS_OFFSETS ? lw_segment_count(&env) : 0, 1)
            (void)lw_is_sound(&env, k, lw_offset(&env, k), lw_offset(&env, k + 1));
    }
    lw_report_fault(&env);
}
