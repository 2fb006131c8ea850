/* Reads one input of a sweep. It is included for each, with its LW_SOURCE(name), LW_SOURCE_ITEM, LW_SOURCE_READ and
 * LW_SOURCE_STREAMS(X), which lists its plain memory as X(word, type). */

#define LW_STREAM_AT(word, type, i) ((const LW_GLOBAL type *)lw_memory(env, word) + (i))

LW_DEVICE LW_SOURCE_ITEM LW_SOURCE(at)(lw_env *env, lw_i64 i) {
    lw_row row;
#define LW_LOAD_ITEM(word, type) row.stream_##word = *LW_STREAM_AT(word, type, i);
    LW_SOURCE_STREAMS(LW_LOAD_ITEM)
    return LW_SOURCE_READ(env, i, &row);
}

#if LW_IS_LOOP
/* For `count` items from i on, of which the later ones may lie past the end. */
LW_DEVICE void LW_SOURCE(prefetch)(const lw_env *env, lw_i64 i, lw_u32 count) {
#define LW_PREFETCH_LINES(word, type)                             \
    for (lw_u64 at = 0; at < count * sizeof(type); at += LW_LINE) \
        lw_prefetch_to_l2((lw_u64)lw_memory(env, word) + (lw_u64)i * sizeof(type) + at);
    LW_SOURCE_STREAMS(LW_PREFETCH_LINES)
}
#elif !LW_IS_SERIAL

#define LW_PLUS_SIZE(word, type) +sizeof(type) // NOLINT(bugprone-macro-parentheses)
enum {
    LW_SOURCE(bytes) = LW_PACK * (0 LW_SOURCE_STREAMS(LW_PLUS_SIZE)),
    LW_SOURCE(batch) = LW_BYTES_IN_FLIGHT / (LW_SOURCE(bytes) > 16 ? LW_SOURCE(bytes) : 16)
};

#define LW_GROUP_MEMBER(word, type) lw_u32 words_##word[LW_RUN_WORDS(LW_PACK * sizeof(type))];
typedef struct {
    LW_SOURCE_STREAMS(LW_GROUP_MEMBER)
    lw_u32 items[LW_PACKED_WORDS(LW_PACK * sizeof(LW_SOURCE_ITEM))];
} LW_SOURCE(group);

#define LW_GROUP_RUN(word, type)                                       \
    lw_lone_run(lw_make_run(LW_PACK * sizeof(type), __alignof__(type), \
                            (const LW_GLOBAL char *)LW_STREAM_AT(word, type, first), 0))

LW_DEVICE void LW_SOURCE(prefetch)(const lw_env *env, lw_i64 first, lw_u32 count) {
#define LW_PREFETCH_STREAM(word, type) \
    lw_prefetch_part((const LW_GLOBAL char *)LW_STREAM_AT(word, type, first), count * sizeof(type));
    LW_SOURCE_STREAMS(LW_PREFETCH_STREAM)
}

/* A lane starts to load a batch of groups into registers. This may touch 15 bytes on either side. */
LW_DEVICE void LW_SOURCE(start_groups)(const lw_env *env, LW_SOURCE(group) * groups, lw_i64 first, lw_u32 start,
                                       lw_u32 count) {
    LW_EACH_ITEM_(LW_SOURCE(batch)) {
        const lw_u32 at = start + lw_k_ * LW_GROUP_STRIDE;
#define LW_START_GROUP(word, type)                                      \
    lw_start_load(groups[lw_k_].words_##word, LW_GROUP_RUN(word, type), \
                  (const LW_GLOBAL char *)LW_STREAM_AT(word, type, first + at), lw_make_movers(at < count, 0), false);
        LW_SOURCE_STREAMS(LW_START_GROUP)
    }
}

LW_DEVICE void LW_SOURCE(finish_group)(const lw_env *env, LW_SOURCE(group) * group, lw_i64 first) {
#define LW_FINISH_GROUP(word, type) lw_finish_load(group->words_##word, LW_GROUP_RUN(word, type));
    LW_SOURCE_STREAMS(LW_FINISH_GROUP)
}

/* A group's kth item, whose index is i. */
LW_DEVICE LW_SOURCE_ITEM LW_SOURCE(item_of)(lw_env *env, const LW_SOURCE(group) * group, lw_u32 k, lw_i64 i) {
    lw_row row;
#define LW_GET_ITEM(word, type) lw_get_item(&row.stream_##word, sizeof(type), group->words_##word, k);
    LW_SOURCE_STREAMS(LW_GET_ITEM)
    return LW_SOURCE_READ(env, i, &row);
}

LW_DEVICE void LW_SOURCE(fill_groups)(lw_env *env, LW_LOCAL LW_SOURCE_ITEM *room, lw_i64 first, lw_u32 count) {
    enum { batch = LW_SOURCE(batch) ? LW_SOURCE(batch) : 1 };
    for (lw_u32 start = lw_lane() * LW_PACK; start < count; start += batch * LW_GROUP_STRIDE) {
        LW_SOURCE(group) groups[batch] = {0};
        LW_SOURCE(start_groups)(env, groups, first, start, count);
        LW_ITEM_LOOP_
        for (lw_u32 g = 0; g < batch; g++) {
            const lw_u32 at = start + g * LW_GROUP_STRIDE;
            if (at >= count) break;
            LW_SOURCE(finish_group)(env, &groups[g], first);
            LW_EACH_ITEM_(LW_PACK) {
                const LW_SOURCE_ITEM item = LW_SOURCE(item_of)(env, &groups[g], lw_k_, first + at + lw_k_);
                lw_put_item(&item, sizeof item, groups[g].items, lw_k_);
            }
            lw_store_packed((LW_LOCAL char *)(room + at), groups[g].items, LW_PACK * sizeof *room, 0);
        }
    }
}

/* Of plain memory. */
LW_DEVICE const LW_GLOBAL char *LW_SOURCE(address)(const lw_env *env, lw_i64 i) {
    return lw_memory(env, LW_SOURCE(word)) + i * sizeof(LW_SOURCE_ITEM);
}

/* The items that move in pieces, of `count` from index `first` that go to `place` in their room. */
LW_DEVICE lw_span LW_SOURCE(body)(const lw_env *env, lw_u32 place, lw_i64 first, lw_u32 count) {
    const lw_u32 whole = LW_SOURCE(word) ? 16 / LW_POWER_IN_(sizeof(LW_SOURCE_ITEM), 16) : LW_PACK;
    const lw_u32 begin = (0 - place) % 16;
    const lw_bool may_shift = !LW_SOURCE(word) || (lw_u64)LW_SOURCE(address)(env, first + begin) % 16;
    return lw_inner_body(env, begin, first, LW_SOURCE(word) || LW_SOURCE(batch) ? count : 0, whole, may_shift);
}

/* A warp starts to bring those items in. */
LW_DEVICE void LW_SOURCE(fill)(lw_env *env, LW_LOCAL char *bytes, lw_u32 place, lw_i64 first, lw_u32 count) {
    LW_LOCAL LW_SOURCE_ITEM *room = (LW_LOCAL LW_SOURCE_ITEM *)bytes + place;
    const lw_span body = LW_SOURCE(body)(env, place, first, count);
    if (LW_SOURCE(word)) {
        lw_start_copy_in((LW_LOCAL char *)(room + body.begin), LW_SOURCE(address)(env, first + body.begin),
                         body.count * sizeof *room);
    } else {
        if (!LW_PREFETCHES_TILE) LW_SOURCE(prefetch)(env, first, count);
        if (LW_SOURCE(batch)) LW_SOURCE(fill_groups)(env, room + body.begin, first + body.begin, body.count);
    }
    LW_NO_UNROLL
    for (lw_u32 edge = lw_lane(); edge < count - body.count; edge += LW_WARP_SIZE) {
        const lw_u32 at = edge < body.begin ? edge : edge + body.count;
        room[at] = LW_SOURCE(at)(env, first + at);
    }
}

/* Follows lw_await_warp_copies. */
LW_DEVICE void LW_SOURCE(settle)(lw_env *env, LW_LOCAL char *bytes, lw_u32 place, lw_i64 first, lw_u32 count) {
    if (!LW_SOURCE(word)) return;
    const lw_span body = LW_SOURCE(body)(env, place, first, count);
    lw_settle_copy_in(bytes + (place + body.begin) * sizeof(LW_SOURCE_ITEM),
                      LW_SOURCE(address)(env, first + body.begin), body.count * sizeof(LW_SOURCE_ITEM),
                      __alignof__(LW_SOURCE_ITEM));
}

#endif

#undef LW_SOURCE
#undef LW_SOURCE_ITEM
#undef LW_SOURCE_READ
#undef LW_SOURCE_STREAMS
