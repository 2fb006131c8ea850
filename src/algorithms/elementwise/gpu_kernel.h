/* The element-wise kernel for GPUs. A block takes one tile: LW_RUNS runs of LW_RUN items for each thread. Where misses
 * are skipped, a run without a hit is not stored, and reads only what the test needs. */
#include "algorithms/elementwise/step.h"
#include "jit/kernel/run.h"

enum { LW_TILE_ITEMS = LW_THREADS * LW_RUNS * LW_RUN };

LW_DEVICE void lw_do_item(lw_env *env, lw_i64 i) {
    lw_row row;
    lw_load_row(env, i, &row, LW_LOAD_ALWAYS);
    const lw_bool is_hit = lw_is_hit(env, i, &row);
    if (LW_SKIPS_MISSES && !is_hit) return;
    lw_load_row(env, i, &row, LW_LOAD_ON_HIT);
    lw_step(env, i, &row, is_hit);
#define LW_STORE_ITEM(word, type, alignment, load, is_stored) \
    if (is_stored) LW_ITEMS_OF(word, type)[i] = row.stream_##word;
    LW_STREAMS(LW_STORE_ITEM)
}

#if LW_IS_PIECEWISE

/* One run of every stream. */
#define LW_RUN_MEMBER(word, type, ...) lw_u32 words_##word[LW_RUN_WORDS(LW_RUN * sizeof(type))];
typedef struct {
    LW_STREAMS(LW_RUN_MEMBER)
    lw_bool is_hit[LW_RUN], is_changed;
} lw_runs;

#define LW_RUN_OF(word, type, alignment)          \
    lw_make_run(LW_RUN * sizeof(type), alignment, \
                (LW_GLOBAL char *)(LW_ITEMS_OF(word, type) + lw_word(env, LW_BODY_BEGIN_WORD)))

/* A stream that is only written needs its old items where a run can mix hits and misses. */
#define LW_IS_LOADED(load, is_stored, when) \
    ((load) == (when) && ((when) == LW_LOAD_ALWAYS || !(is_stored) || LW_RUN > 1))

LW_DEVICE void lw_start_loads(const lw_env *env, lw_i64 first, lw_runs *runs, int when) {
#define LW_START_LOAD(word, type, alignment, load, is_stored)               \
    if (LW_IS_LOADED(load, is_stored, when))                                \
        lw_start_load(runs->words_##word, LW_RUN_OF(word, type, alignment), \
                      (LW_GLOBAL char *)(LW_ITEMS_OF(word, type) + first));
    LW_STREAMS(LW_START_LOAD)
}

LW_DEVICE void lw_finish_loads(const lw_env *env, lw_runs *runs, int when) {
#define LW_FINISH_LOAD(word, type, alignment, load, is_stored) \
    if (LW_IS_LOADED(load, is_stored, when)) lw_finish_load(runs->words_##word, LW_RUN_OF(word, type, alignment));
    LW_STREAMS(LW_FINISH_LOAD)
}

LW_DEVICE void lw_get_row(const lw_runs *runs, lw_u32 k, lw_row *row, int when) {
#define LW_GET_ITEM(word, type, alignment, load, is_stored) \
    if (LW_IS_LOADED(load, is_stored, when)) lw_get_item(&row->stream_##word, sizeof(type), runs->words_##word, k);
    LW_STREAMS(LW_GET_ITEM)
}

LW_DEVICE void lw_test_run(lw_env *env, lw_i64 first, lw_runs *runs) {
    lw_finish_loads(env, runs, LW_LOAD_ALWAYS);
    runs->is_changed = !LW_SKIPS_MISSES;
    LW_UNROLL
    for (lw_u32 k = 0; k < LW_RUN; k++) {
        lw_row row;
        lw_get_row(runs, k, &row, LW_LOAD_ALWAYS);
        runs->is_hit[k] = lw_is_hit(env, first + k, &row);
        runs->is_changed |= runs->is_hit[k];
    }
    if (runs->is_changed) lw_start_loads(env, first, runs, LW_LOAD_ON_HIT);
}

LW_DEVICE void lw_change_run(lw_env *env, lw_i64 first, lw_runs *runs) {
    lw_finish_loads(env, runs, LW_LOAD_ON_HIT);
    const lw_runs before = *runs;
    LW_UNROLL
    for (lw_u32 k = 0; k < LW_RUN; k++) {
        lw_row row;
        lw_get_row(&before, k, &row, LW_LOAD_ALWAYS);
        lw_get_row(&before, k, &row, LW_LOAD_ON_HIT);
        if (LW_SKIPS_MISSES && !runs->is_hit[k]) continue;
        lw_step(env, first + k, &row, runs->is_hit[k]);
#define LW_PUT_ITEM(word, type, alignment, load, is_stored) \
    if (is_stored) lw_put_item(&row.stream_##word, sizeof(type), runs->words_##word, k);
        LW_STREAMS(LW_PUT_ITEM)
    }
}

LW_DEVICE void lw_store_runs(const lw_env *env, lw_i64 first, const lw_runs *runs) {
    lw_runs spare;
#define LW_STORE_RUN(word, type, alignment, load, is_stored)                                                      \
    if (is_stored)                                                                                                \
        lw_store_run((LW_GLOBAL char *)(LW_ITEMS_OF(word, type) + first), runs->words_##word, spare.words_##word, \
                     LW_RUN_OF(word, type, alignment), runs->is_changed);
    LW_STREAMS(LW_STORE_RUN)
}

#define LW_EACH_RUN(first) \
    LW_UNROLL              \
    for (lw_i64 r = 0, first = start; r < LW_RUNS; r++, (first) += LW_THREADS * LW_RUN)

LW_DEVICE void lw_do_runs(lw_env *env, lw_i64 start) {
    lw_runs runs[LW_RUNS] = {{{0}}};
    LW_EACH_RUN(first) lw_start_loads(env, first, &runs[r], LW_LOAD_ALWAYS);
    LW_EACH_RUN(first) lw_test_run(env, first, &runs[r]);
    LW_EACH_RUN(first) {
        if (runs[r].is_changed) lw_change_run(env, first, &runs[r]);
    }
    LW_EACH_RUN(first) lw_store_runs(env, first, &runs[r]);
}

#else

LW_DEVICE void lw_do_runs(lw_env *env, lw_i64 start) {
    LW_EACH_ITEM_(LW_RUNS) lw_do_item(env, start + lw_k_ * LW_THREADS);
}

#endif

LW_ENTRY(LW_THREADS) {
    lw_env env;
    LW_ENTER(env);
    const lw_u64 count = lw_word(&env, LW_COUNT_WORD);
    const lw_u64 begin = lw_word(&env, LW_BODY_BEGIN_WORD), end = lw_word(&env, LW_BODY_END_WORD);
    const lw_i64 block = (lw_i64)(lw_word(&env, LW_FIRST_BLOCK_WORD) + lw_block_index(0));
    if (block >= 0) {
        const lw_range tile = lw_part(lw_decompose_blocked(end - begin, LW_TILE_ITEMS), (lw_u64)block);
        lw_do_runs(&env, (lw_i64)(begin + tile.begin + (lw_u64)lw_thread_index(0) * LW_RUN));
    } else {
        const lw_u64 edge = (lw_u64)~block * LW_THREADS + lw_thread_index(0),
                     i = edge < begin ? edge : edge - begin + end;
        if (i < count) lw_do_item(&env, (lw_i64)i);
    }
    lw_report_fault(&env);
}
