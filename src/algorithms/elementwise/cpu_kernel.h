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

/* A replacement that only changes the row is worked out as a hit and as a miss, so that nothing branches on the data.
 */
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

LW_DEVICE void lw_do_batch(lw_env *env, lw_i64 first, int count) {
    /* The hardware's own prefetcher stops at each page, and while the batch is being stored. */
#define LW_PREFETCH(word, type, alignment, load, is_stored)                                    \
    for (lw_u64 at = 0; (load) == LW_LOAD_ALWAYS && at < LW_RUN * sizeof(type); at += LW_LINE) \
        __builtin_prefetch((char *)(LW_ITEMS_OF(word, type) + first) + LW_PREFETCH_BYTES + at);
    LW_STREAMS(LW_PREFETCH)

    lw_u8 is_hit[LW_RUN];
    if (LW_SKIPS_MISSES && !lw_test_batch(env, first, count, is_hit)) return;

    const lw_bool may_stream = LW_IS_PIECEWISE && lw_word(env, LW_STREAMING_WORD) && count == LW_RUN;
#define LW_CHOOSE_TARGET(word, type, alignment, load, is_stored)                                               \
    __attribute__((aligned(LW_LINE))) type buffer_##word[(is_stored) && (load) == LW_LOAD_NEVER ? LW_RUN : 1]; \
    const lw_bool streams_##word = (is_stored) && (load) == LW_LOAD_NEVER && may_stream &&                     \
                                   (lw_u64)(LW_ITEMS_OF(word, type) + first) % LW_LINE == 0;                   \
    __auto_type target_##word = streams_##word ? buffer_##word : LW_ITEMS_OF(word, type) + first;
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

#define LW_STREAM_OUT(word, type, ...) \
    if (streams_##word) lw_stream_out(LW_ITEMS_OF(word, type) + first, buffer_##word, sizeof buffer_##word);
    LW_STREAMS(LW_STREAM_OUT)
}

LW_LOOP_ENTRY(range) {
    lw_env env;
    LW_ENTER_LOOP(env);
    const lw_i64 padding = (lw_i64)lw_word(&env, LW_PADDING_WORD), end = (lw_i64)range.end - padding;
    for (lw_i64 batch = (lw_i64)range.begin - padding; batch < end; batch += LW_RUN) {
        const lw_i64 first = batch < 0 ? 0 : batch;
        lw_do_batch(&env, first, (int)((end - batch < LW_RUN ? end : batch + LW_RUN) - first));
    }
    if (lw_word(&env, LW_STREAMING_WORD)) lw_finish_streaming();
    lw_report_fault(&env);
}
