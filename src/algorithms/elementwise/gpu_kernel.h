/* The element-wise kernel for GPUs. A block takes one tile: LW_RUNS runs of LW_RUN items for each thread, striped
 * within its warp. Where misses are skipped, a run without a hit is not stored, and reads only what the test needs. */
#include "algorithms/elementwise/step.h"

enum { LW_TILE_ITEMS = LW_THREADS * LW_RUNS * LW_RUN };

LW_DEVICE void lw_finish_item(lw_env *env, lw_i64 i, lw_row *row, lw_bool is_hit) {
    if (LW_SKIPS_MISSES && !is_hit) return;
    lw_load_row(env, i, row, LW_LOAD_ON_HIT);
    lw_step(env, i, row, is_hit);
#define LW_STORE_ITEM(word, type, alignment, load, is_stored) \
    if (is_stored) LW_ITEMS_OF(word, type)[i] = row->stream_##word;
    LW_STREAMS(LW_STORE_ITEM)
}

LW_DEVICE void lw_do_item(lw_env *env, lw_i64 i) {
    lw_row row;
    lw_load_row(env, i, &row, LW_LOAD_ALWAYS);
    lw_finish_item(env, i, &row, lw_is_hit(env, i, &row));
}

#if LW_IS_PIECEWISE
#include "jit/kernel/pack.h"
#include "jit/kernel/run.h"

#define LW_ROOM_MEMBER(word, type, alignment, load, is_stored) char room_##word[LW_RUN_ROOM(LW_RUN * sizeof(type))];
typedef union __attribute__((aligned(16))) {
    LW_STREAMS(LW_ROOM_MEMBER)
} lw_warp_room;

/* One run of every stream. */
#define LW_RUN_MEMBER(word, type, alignment, load, is_stored) lw_u32 words_##word[LW_RUN_WORDS(LW_RUN * sizeof(type))];
typedef struct {
    LW_STREAMS(LW_RUN_MEMBER)
    lw_bool is_hit[LW_RUN];
    lw_movers changed;
} lw_runs;

#define LW_BYTES_OF(word, type, i) ((LW_GLOBAL char *)(LW_ITEMS_OF(word, type) + (i)))
#define LW_RUN_OF(word, type, alignment)                                                                     \
    lw_make_run(LW_RUN * sizeof(type), alignment, LW_BYTES_OF(word, type, lw_word(env, LW_BODY_BEGIN_WORD)), \
                env->shared)

/* A stream that is only written needs its old items where a run can mix hits and misses. */
#define LW_IS_LOADED(load, is_stored, when) \
    ((load) == (when) && ((when) == LW_LOAD_ALWAYS || !(is_stored) || LW_RUN > 1))

LW_DEVICE lw_movers lw_everyone(void) { return lw_make_movers(true, LW_EVERY_LANE); }

LW_DEVICE void lw_start_loads(const lw_env *env, lw_i64 first, lw_runs *runs, int when, lw_movers loaders) {
#define LW_START_LOAD(word, type, alignment, load, is_stored)                                                        \
    if (LW_IS_LOADED(load, is_stored, when))                                                                         \
        lw_start_load(runs->words_##word, LW_RUN_OF(word, type, alignment), LW_BYTES_OF(word, type, first), loaders, \
                      LW_SKIPS_MISSES && (is_stored));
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

/* Memory is written in sectors of 32 bytes, and half of one costs more than the whole. With so few items in a run that
 * halves are common, pairs of lanes store together, if both have their old items and their runs line up with a sector.
 */
LW_DEVICE lw_movers lw_storers(const lw_env *env, lw_bool has_hit) {
    const lw_u64 hits = lw_ballot(has_hit, LW_WARP_SIZE), even_lanes = 0x5555555555555555U;
    lw_bool is_paired = LW_RUN == 1 && !LW_IS_PERMUTED;
#define LW_CHECK_PAIRING(word, type, alignment, load, is_stored) \
    if (is_stored)                                               \
        is_paired &= (load) == LW_LOAD_ALWAYS && sizeof(type) == 16 && !LW_RUN_OF(word, type, alignment).shift;
    LW_STREAMS(LW_CHECK_PAIRING)
    const lw_u64 pairs = ((hits | hits >> 1) & even_lanes) * 3;
    return is_paired ? lw_make_movers(lw_has_lane(pairs, lw_lane()), pairs) : lw_make_movers(has_hit, hits);
}

/* Where a warp has few hits, storing them alone costs less than loading their runs. */
LW_DEVICE void lw_finish_sparse_run(lw_env *env, lw_i64 first, lw_runs *runs) {
    if (!runs->changed.lanes || lw_count_bits(runs->changed.lanes) > LW_SPARSE_LANES) return;
    LW_EACH_ITEM_(LW_RUN) {
        lw_row row;
        lw_get_row(runs, lw_k_, &row, LW_LOAD_ALWAYS);
        lw_finish_item(env, first + lw_k_, &row, runs->is_hit[lw_k_]);
    }
    runs->changed = lw_make_movers(false, 0);
}

LW_DEVICE void lw_test_run(lw_env *env, lw_i64 first, lw_runs *runs) {
    lw_finish_loads(env, runs, LW_LOAD_ALWAYS);
    lw_bool has_hit = false;
    LW_UNROLL
    for (lw_u32 k = 0; k < LW_RUN; k++) {
        lw_row row;
        lw_get_row(runs, k, &row, LW_LOAD_ALWAYS);
        runs->is_hit[k] = lw_is_hit(env, first + k, &row);
        has_hit |= runs->is_hit[k];
    }
    runs->changed = LW_SKIPS_MISSES ? lw_storers(env, has_hit) : lw_everyone();
    if (LW_SPARSE_LANES) lw_finish_sparse_run(env, first, runs);
    lw_start_loads(env, first, runs, LW_LOAD_ON_HIT, runs->changed);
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

LW_DEVICE void lw_store_runs(const lw_env *env, lw_i64 first, lw_runs *runs) {
    lw_runs spare;
#define LW_STORE_RUN(word, type, alignment, load, is_stored)                                 \
    if (is_stored)                                                                           \
        lw_store_run(LW_BYTES_OF(word, type, first), runs->words_##word, spare.words_##word, \
                     LW_RUN_OF(word, type, alignment), runs->changed);
    LW_STREAMS(LW_STORE_RUN)
}

#define LW_EACH_RUN \
    LW_UNROLL       \
    for (lw_i64 r = 0, first = start; r < LW_RUNS; r++, first += LW_WARP_SIZE * LW_RUN)

LW_DEVICE void lw_do_runs(lw_env *env, lw_i64 start) {
    lw_runs runs[LW_RUNS] = {{{0}}};
    LW_EACH_RUN lw_start_loads(env, first, &runs[r], LW_LOAD_ALWAYS, lw_everyone());
    LW_EACH_RUN lw_test_run(env, first, &runs[r]);
    LW_EACH_RUN {
        if (runs[r].changed.lanes) lw_change_run(env, first, &runs[r]);
    }
    LW_EACH_RUN {
        if (runs[r].changed.lanes) lw_store_runs(env, first, &runs[r]);
    }
}

#else

typedef char lw_warp_room;

/* PoCL puts barriers into any loop of the user's that it knows every thread to reach, and then sends all threads down
 * the first one's side of the next branch. Behind a test of the thread's own index it leaves the loop alone. */
#if defined(LW_TARGET_OPENCL)
#define LW_EXISTS(i) ((i) < (lw_i64)lw_word(env, LW_COUNT_WORD))
#else
#define LW_EXISTS(i) true
#endif

LW_DEVICE void lw_do_runs(lw_env *env, lw_i64 start) {
    LW_EACH_ITEM_(LW_RUNS) {
        const lw_i64 i = start + lw_k_ * LW_WARP_SIZE;
        if (LW_EXISTS(i)) lw_do_item(env, i);
    }
}

#endif

LW_ENTRY(LW_EXACT_THREADS(LW_THREADS)) {
    LW_SHARED lw_warp_room rooms[LW_THREADS / LW_WARP_SIZE];
    lw_env env;
    LW_ENTER(env);
    env.shared = (LW_LOCAL char *)&rooms[lw_warp()];
    const lw_u64 count = lw_word(&env, LW_COUNT_WORD);
    const lw_u64 begin = lw_word(&env, LW_BODY_BEGIN_WORD), end = lw_word(&env, LW_BODY_END_WORD);
    const lw_i64 block = (lw_i64)(lw_word(&env, LW_FIRST_BLOCK_WORD) + lw_block_index(0));
    if (block >= 0) {
        const lw_range tile = lw_part(lw_decompose_blocked(end - begin, LW_TILE_ITEMS), (lw_u64)block);
        const lw_u32 first_run = lw_warp() * LW_WARP_SIZE * LW_RUNS + lw_lane();
        lw_do_runs(&env, (lw_i64)(begin + tile.begin + (lw_u64)first_run * LW_RUN));
    } else {
        const lw_u64 edge = (lw_u64)~block * LW_THREADS + lw_thread(), i = edge < begin ? edge : edge - begin + end;
        if (i < count) lw_do_item(&env, (lw_i64)i);
    }
    lw_report_fault(&env);
}
