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
    LW_SOURCE(batch) = LW_BYTES_IN_FLIGHT / (LW_SOURCE(bytes) > 16 ? LW_SOURCE(bytes) : 16),
    LW_SOURCE(is_grouped) = LW_SOURCE(batch) > 0 && !(LW_SOURCE(word) && __alignof__(LW_SOURCE_ITEM) >= 4)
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

/* Whole groups, through registers. This may touch 15 bytes on either side. */
LW_DEVICE void LW_SOURCE(fill_groups)(lw_env *env, LW_LOCAL LW_SOURCE_ITEM *room, lw_i64 first, lw_u32 count) {
    enum { batch = LW_SOURCE(batch) ? LW_SOURCE(batch) : 1, stride = LW_WARP_SIZE * LW_PACK };
    LW_SOURCE(prefetch)(env, first, count);
    for (lw_u32 start = lw_lane() * LW_PACK; start < count; start += batch * stride) {
        LW_SOURCE(group) groups[batch] = {0};
        LW_EACH_ITEM_(batch) {
            const lw_u32 at = start + lw_k_ * stride;
#define LW_START_GROUP(word, type)                                      \
    lw_start_load(groups[lw_k_].words_##word, LW_GROUP_RUN(word, type), \
                  (const LW_GLOBAL char *)LW_STREAM_AT(word, type, first + at), lw_make_movers(at < count, 0), false);
            LW_SOURCE_STREAMS(LW_START_GROUP)
        }
        LW_ITEM_LOOP_
        for (lw_u32 g = 0; g < batch; g++) {
            const lw_u32 at = start + g * stride;
            if (at >= count) break;
#define LW_FINISH_GROUP(word, type) lw_finish_load(groups[g].words_##word, LW_GROUP_RUN(word, type));
            LW_SOURCE_STREAMS(LW_FINISH_GROUP)
            LW_EACH_ITEM_(LW_PACK) {
                lw_row row;
#define LW_GET_ITEM(word, type) lw_get_item(&row.stream_##word, sizeof(type), groups[g].words_##word, lw_k_);
                LW_SOURCE_STREAMS(LW_GET_ITEM)
                const LW_SOURCE_ITEM item = LW_SOURCE_READ(env, first + at + lw_k_, &row);
                lw_put_item(&item, sizeof item, groups[g].items, lw_k_);
            }
            lw_store_packed((LW_LOCAL char *)(room + at), groups[g].items, LW_PACK * sizeof *room, 0);
        }
    }
}

/* A warp starts to bring `count` items to a place in their room. */
LW_DEVICE void LW_SOURCE(fill)(lw_env *env, LW_LOCAL char *bytes, lw_u32 place, lw_i64 first, lw_u32 count) {
    enum { size = sizeof(LW_SOURCE_ITEM), unit = __alignof__(LW_SOURCE_ITEM), whole = 16 / LW_POWER_IN_(size, 16) };
    LW_LOCAL LW_SOURCE_ITEM *room = (LW_LOCAL LW_SOURCE_ITEM *)bytes + place;
    /* The items from `begin` to `end` move faster than one by one. */
    lw_u32 begin = (0 - place) % 16, end = count;
    const LW_GLOBAL char *from = lw_memory(env, LW_SOURCE(word)) + (first + begin) * size;
    if (LW_SOURCE(word) && (lw_u64)from % 16 == 0 && begin < end) {
        end -= (end - begin) % whole;
        lw_start_copy_in((LW_LOCAL char *)(room + begin), from, (end - begin) * size, 16);
    } else if (LW_SOURCE(word) && unit >= 4) {
        begin = 0;
        lw_start_copy_in((LW_LOCAL char *)room, lw_memory(env, LW_SOURCE(word)) + first * size, count * size, unit);
    } else if (LW_SOURCE(is_grouped) && count >= 64) {
        if (first + begin < 16) begin += 16;
        if ((lw_u64)first + count + 16 > lw_word(env, LW_COUNT_WORD)) end -= 16;
        end -= (end - begin) % LW_PACK;
        LW_SOURCE(fill_groups)(env, room + begin, first + begin, end - begin);
    } else {
        begin = end;
        if (!LW_SOURCE(is_grouped)) LW_SOURCE(prefetch)(env, first, count);
    }
    LW_NO_UNROLL
    for (lw_u32 edge = lw_lane(); edge < count - (end - begin); edge += LW_WARP_SIZE) {
        const lw_u32 at = edge < begin ? edge : edge - begin + end;
        room[at] = LW_SOURCE(at)(env, first + at);
    }
}

#endif

#undef LW_SOURCE
#undef LW_SOURCE_ITEM
#undef LW_SOURCE_READ
#undef LW_SOURCE_STREAMS
