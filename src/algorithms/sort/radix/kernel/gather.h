/* Loads a task's items. Below the first level they are a run from each of many tiles, and the block first notes for
 * each run how far its items lie from their places. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_GATHER_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_GATHER_H

#include "algorithms/sort/radix/kernel/bench.h"
#include "algorithms/sort/radix/kernel/tables.h"
#include "jit/kernel/prefetch.h"

#if LW_HAS_LEVELS
LW_DEVICE lw_bool lw_gathers(const LW_LOCAL lw_task *task) { return lw_agreed(task->errand.end_tile != 0); }

#define LW_PREFETCH_RUN_(column) \
    lw_prefetch_lines((const LW_GLOBAL char *)((column) + begin), count *(lw_u32)sizeof *(column));
LW_DEVICE void lw_prefetch_run(const lw_env *env, lw_u32 store, lw_u64 begin, lw_u32 count) {
    LW_KEY_COLUMNS(LW_PREFETCH_RUN_, env, store)
#if LW_HAS_VALUES
    LW_VALUE_COLUMNS(LW_PREFETCH_RUN_, env, store)
#endif
}

/* The first runs have notes of their own. If there are more, all are read from notes that borrow the items' room. */
LW_DEVICE void lw_find_runs(const lw_env *env, LW_LOCAL lw_bench *bench, const LW_LOCAL lw_task *task) {
    const lw_u32 skipped = task->errand.skipped, wanted = skipped + task->count, end_tile = task->errand.end_tile,
                 window = task->window;
    const lw_bool may_be_many = end_tile - task->errand.first_tile > LW_NEAR_RUNS;
    lw_u32 items = 0, runs = 0;
    lw_clear_marks(bench);
    LW_NO_UNROLL
    for (lw_u32 first = task->errand.first_tile; lw_agreed(first < end_tile && items < wanted); first += window) {
        const lw_u32 tile = first + lw_thread();
        lw_run_bounds bounds = {0, 0};
        if (tile < end_tile && lw_thread() < window)
            bounds = lw_run_in(env, task->parent.first_row, task->parent.count, tile, task->errand.first_digit,
                               task->errand.last_digit);
        const lw_u32 start = bounds.start, end = bounds.end;
        const lw_u64 with_runs = lw_ballot(start < end, LW_WARP_SIZE);
        if (lw_lane() == 0) bench->totals[1][lw_warp()] = lw_count_bits(with_runs);
        const lw_u32 before = items + lw_block_sum_before(bench, end - start);
        const lw_u32 run = runs + lw_total_before(bench->totals[1], lw_warp()) +
                           lw_count_bits(with_runs & lw_lane_bits(lw_lane() + 1) >> 1);
        items += lw_total_before(bench->totals[0], LW_WARPS);
        runs += lw_total_before(bench->totals[1], LW_WARPS);
        const lw_u32 low = lw_op_max(before, skipped), high = lw_op_min(before + end - start, wanted);
        if (low < high) {
            const lw_place distance = (lw_place)tile * LW_TILE + start + skipped - before;
            if (run < LW_NEAR_RUNS) bench->near_runs[run] = distance;
            if (may_be_many) bench->far_runs[run] = distance;
            if (high == wanted)
                bench->runs = run + 1, bench->last_tile = tile, bench->last_tile_items = wanted - before;
            lw_mark(bench, low - skipped, high == wanted ? LW_TILE : high - skipped, run);
            lw_prefetch_run(env, task->errand.store, task->origin + (lw_place)(distance + low - skipped), high - low);
        }
        lw_sync();
    }
}

LW_DEVICE lw_u32 lw_run_of(const LW_LOCAL lw_bench *bench, lw_u32 k) {
    const lw_marks marks = lw_marks_through(bench, lw_first_own(), k * LW_WARP_SIZE);
    return marks.open + lw_count_bits(marks.heads);
}
#endif

/* Where the thread's own items lie. The task's last stands in for those that it lacks. A repeated code needs none, but
 * a branch around the loads costs more registers than loading one item costs time. */
LW_DEVICE void lw_find_sources(const LW_LOCAL lw_bench *bench, const LW_LOCAL lw_task *task, lw_place *sources) {
    lw_place last = LW_CODES_SAY_ALL && task->errand.kind == LW_REPEAT_CODE ? 0 : task->count - 1;
    LW_EACH_ITEM_(LW_ITEMS) sources[lw_k_] = LW_OWN_PLACE;
#if LW_HAS_LEVELS
    /* Runs rise, so the last item lies furthest. Places past it are marked as its run's. */
    if (lw_agreed(task->errand.end_tile && bench->runs <= LW_NEAR_RUNS)) {
        last += bench->near_runs[bench->runs - 1];
        LW_EACH_ITEM_(LW_ITEMS) sources[lw_k_] += bench->near_runs[lw_run_of(bench, lw_k_)];
    } else if (lw_gathers(task)) {
        last += bench->far_runs[bench->runs - 1];
        LW_EACH_ITEM_(LW_ITEMS) sources[lw_k_] += bench->far_runs[lw_run_of(bench, lw_k_)];
        lw_sync();
    }
#endif
    LW_EACH_ITEM_(LW_ITEMS) sources[lw_k_] = lw_op_min(sources[lw_k_], last);
}

#if LW_TOKENS_ARE_CODES
#define LW_ADMIT_(name, item) tokens[lw_k_] = lw_code_of(env, item)
#define LW_ADMIT_COLUMNS_(name) LW_ADMIT_(name, lw_get_##name(env, name##s, sources[lw_k_]))
#else
#define LW_ADMIT_(name, item) (bench->name##s + own)[lw_k_ * LW_WARP_SIZE] = (item)
#define LW_ADMIT_COLUMNS_(name) \
    lw_stage_##name##_columns(name##s, sources[lw_k_], bench->name##s + own + lw_k_ * LW_WARP_SIZE)
#endif

/* A view gets a loop of its own, so that no branch keeps loads apart. */
#define LW_START_LOADS_(name, is_plain)                                                               \
    const lw_##name##_cursor name##s = lw_##name##s_at(env, store, origin);                           \
    if (!(is_plain) && name##s.store == LW_INPUT)                                                     \
        LW_EACH_ITEM_(LW_ITEMS) LW_ADMIT_(name, lw_read_##name(env, name##s.first + sources[lw_k_])); \
    else                                                                                              \
        LW_EACH_ITEM_(LW_ITEMS) LW_ADMIT_COLUMNS_(name)

/* The block has met since it last read its items. The thread may use the tokens of its own after lw_await_copies. */
LW_DEVICE void lw_stage_items(lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 store, lw_u64 origin, lw_u32 own,
                              const lw_place *sources, lw_u32 *tokens) {
    LW_EACH_ITEM_(LW_ITEMS) tokens[lw_k_] = LW_OWN_PLACE;
    LW_START_LOADS_(key, LW_KEYS_ARE_PLAIN);
#if LW_HAS_VALUES
    LW_START_LOADS_(value, LW_VALUES_ARE_PLAIN);
#endif
}

LW_DEVICE void lw_start_loads(lw_env *env, LW_LOCAL lw_bench *bench, const LW_LOCAL lw_task *task, lw_u32 *tokens) {
    lw_place sources[LW_ITEMS];
    lw_find_sources(bench, task, sources);
    lw_stage_items(env, bench, task->errand.store, task->origin, lw_first_own(), sources, tokens);
}

/* For a warp. */
#define LW_PREFETCH_COLUMN_(column) \
    lw_prefetch_part((const LW_GLOBAL char *)((column) + begin), count *(lw_u32)sizeof *(column));
LW_DEVICE void lw_prefetch_keys(const lw_env *env, lw_u32 store, lw_u64 begin, lw_u32 count) {
    if (LW_KEYS_ARE_PLAIN || store != LW_INPUT) {
        LW_KEY_COLUMNS(LW_PREFETCH_COLUMN_, env, store)
    }
}

LW_DEVICE void lw_prefetch_items(const lw_env *env, lw_u32 store, lw_u64 begin, lw_u32 count) {
    lw_prefetch_keys(env, store, begin, count);
#if LW_HAS_VALUES
    if (LW_VALUES_ARE_PLAIN || store != LW_INPUT) {
        LW_VALUE_COLUMNS(LW_PREFETCH_COLUMN_, env, store)
    }
#endif
}

#endif
