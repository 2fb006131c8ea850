/* The element-wise kernel for CPUs: loops over batches of LW_RUN items, which the compiler vectorises. Where misses are
 * skipped, a batch without a hit is not stored. */
#include "algorithms/elementwise/step.h"
#include "jit/kernel/cpu_memory.h"

/* An output is either exactly an input or apart from it. */
#if defined(__clang__)
#define LW_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define LW_INDEPENDENT _Pragma("GCC ivdep")
#endif

/* A replacement within the row is worked out as a hit and as a miss, so that nothing branches on the data. */
#if defined(LW_NEW_VALUE) && !LW_IS_PERMUTED
#define LW_TRIES_BOTH true
#else
#define LW_TRIES_BOTH false
#endif

LW_DEVICE lw_bool lw_test_batch(lw_env *env, lw_i64 first, int count, lw_u8 *is_hit) {
    lw_u8 has_hit = 0;
    LW_INDEPENDENT
    for (int k = 0; k < count; k++) {
        lw_row row;
        lw_load_row(env, first + k, &row, LW_LOAD_ALWAYS);
        is_hit[k] = lw_is_hit(env, first + k, &row);
        has_hit |= is_hit[k];
    }
    return has_hit;
}

#define LW_MAY_STREAM(load, is_stored) ((is_stored) && (load) == LW_LOAD_NEVER)
#define LW_BUFFER_MEMBER(word, type, alignment, load, is_stored) \
    __attribute__((                                              \
        aligned(LW_LINE))) char buffer_##word[LW_LINE + (LW_MAY_STREAM(load, is_stored) ? LW_RUN * sizeof(type) : 0)];
typedef struct {
    LW_STREAMS(LW_BUFFER_MEMBER)
    char never_empty;
} lw_buffers;

/* The hardware's own prefetcher stops at each page, and while a batch is being stored. */
LW_DEVICE void lw_prefetch_streams(const lw_env *env, lw_i64 first) {
#define LW_PREFETCH(word, type, alignment, load, is_stored)                                    \
    for (lw_u64 at = 0; (load) == LW_LOAD_ALWAYS && at < LW_RUN * sizeof(type); at += LW_LINE) \
        lw_prefetch_to_l1((lw_u64)(LW_ITEMS_OF(word, type) + first) + LW_PREFETCH_BYTES + at);
    LW_STREAMS(LW_PREFETCH)
}

/* LW_TARGETS(X) lists the memory that streams of indices lead to, as X(the stream's word, its type, the word of the
 * memory's count, its own word, its items' size). A prefetch cannot fault, so the indices go unchecked. A batch that
 * ends near the end of the last is most likely in order, and is left to the hardware. */
LW_DEVICE void lw_prefetch_targets(const lw_env *env, lw_i64 first) {
#define LW_PREFETCH_TARGET(index_word, index_type, count_word, word, size)                            \
    if (lw_word(env, count_word) > LW_CACHED_BYTES / (size)) {                                        \
        const index_type *indices = LW_ITEMS_OF(index_word, index_type) + first;                      \
        const lw_u64 distance = (lw_u64)indices[LW_RUN - 1] - (lw_u64)indices[-1], near = 2 * LW_RUN; \
        for (int k = 0; distance + near > 2 * near && k < LW_RUN; k++)                                \
            lw_prefetch_to_l2((lw_u64)lw_memory(env, word) + (lw_u64)indices[k] * (size));            \
    }
    LW_TARGETS(LW_PREFETCH_TARGET)
}

LW_DEVICE void lw_do_batch(lw_env *env, lw_range range, lw_i64 first, int count, lw_buffers *buffers) {
    lw_prefetch_streams(env, first);
    if (range.end - (lw_u64)first >= LW_PREFETCH_ITEMS + LW_RUN) lw_prefetch_targets(env, first + LW_PREFETCH_ITEMS);

    lw_u8 is_hit[LW_RUN];
    if (LW_SKIPS_MISSES && !lw_test_batch(env, first, count, is_hit)) return;

    const lw_bool streams = LW_IS_PIECEWISE && lw_word(env, LW_STREAMING_WORD) && count == LW_RUN;
#define LW_CHOOSE_TARGET(word, type, alignment, load, is_stored)                                                       \
    __auto_type target_##word = streams && LW_MAY_STREAM(load, is_stored) ? (type *)(buffers->buffer_##word + LW_LINE) \
                                                                          : LW_ITEMS_OF(word, type) + first;
    LW_STREAMS(LW_CHOOSE_TARGET)

    LW_INDEPENDENT
    for (int k = 0; k < count; k++) {
        lw_row row;
#define LW_FETCH_ITEM(word, type, alignment, load, is_stored)                                                         \
    if ((load) != LW_LOAD_NEVER) {                                                                                    \
        LW_MOVE_ITEM(type, row.stream_##word, LW_ITEMS_OF(word, type)[first + k], LW_ITEMS_OF(word, type)[first + k], \
                     true);                                                                                           \
    }
        LW_STREAMS(LW_FETCH_ITEM)
        const lw_bool hits = LW_SKIPS_MISSES ? is_hit[k] : lw_is_hit(env, first + k, &row);
        lw_row missed = row;
        lw_step(env, first + k, &row, LW_TRIES_BOTH || hits);
        if (LW_TRIES_BOTH) lw_step(env, first + k, &missed, false);
#define LW_STORE_ITEM(word, type, alignment, load, is_stored)                                                  \
    if (is_stored) {                                                                                           \
        LW_MOVE_ITEM(type, target_##word[k], row.stream_##word, missed.stream_##word, !LW_TRIES_BOTH || hits); \
    }
        LW_STREAMS(LW_STORE_ITEM)
    }

#define LW_STREAM_OUT(word, type, alignment, load, is_stored)                                      \
    if (streams && LW_MAY_STREAM(load, is_stored))                                                 \
        lw_stream_out((char *)(LW_ITEMS_OF(word, type) + first), buffers->buffer_##word + LW_LINE, \
                      LW_RUN * sizeof(type), first == (lw_i64)range.begin, range.end - (lw_u64)first < 2 * LW_RUN);
    LW_STREAMS(LW_STREAM_OUT)
}

/* Batches follow the index alone, so an item meets the same instructions at any alignment or thread count. */
LW_LOOP_ENTRY(range, thread, threads) {
    lw_env env;
    LW_ENTER_LOOP(env);
    lw_buffers buffers;
    for (lw_u64 first = range.begin; first < range.end; first += LW_RUN)
        lw_do_batch(&env, range, (lw_i64)first, range.end - first < LW_RUN ? (int)(range.end - first) : LW_RUN,
                    &buffers);
    if (lw_word(&env, LW_STREAMING_WORD)) lw_finish_streaming();
    lw_report_fault(&env);
}
