/* A thread reads a part of a row, and keeps in its pool what passes the bound. A full pool is pruned to its k best. */
#include "algorithms/top_k/kernel/arrange.h"

typedef struct {
    LW_GLOBAL lw_candidate *items; /* with room past the capacity for a batch, and for lw_arrange */
    LW_GLOBAL lw_code *leads;      /* of the columns */
    lw_u32 count;
    lw_candidate bound;
} lw_pool;

LW_DEVICE void lw_prune(const lw_env *env, lw_pool *pool) {
    if (pool->count <= lw_wanted(env)) return;
    lw_arrange(pool->items, pool->count, lw_wanted(env) - 1, lw_wanted(env));
    pool->count = lw_wanted(env);
    pool->bound = lw_tighter(pool->bound, pool->items[pool->count - 1]);
}

LW_DEVICE lw_u32 lw_columns(const lw_env *env) {
    return (2 * lw_wanted(env) + (LW_COLUMN_BATCH - 1)) / LW_COLUMN_BATCH * LW_COLUMN_BATCH;
}

/* Takes a tile as about 2k columns. The kth best of their best leads is a bound, which not many more than k pass. */
LW_DEVICE void lw_seed(lw_env *env, lw_pool *pool, lw_u64 start, lw_u64 count) {
    const lw_u32 columns = lw_columns(env);
    LW_GLOBAL lw_code *leads = pool->leads;
    for (lw_u64 column = 0; column < columns; column++) leads[column] = LW_LAST_CODE;
    for (lw_u64 at = 0, column = 0; at + LW_COLUMN_BATCH <= count; at += LW_COLUMN_BATCH) {
        lw_code batch[LW_COLUMN_BATCH];
        LW_AS_VECTOR
        for (lw_u64 k = 0; k < LW_COLUMN_BATCH; k++)
            batch[k] = lw_entrant_lead(env, lw_read_entrant(env, start + at + k));
        LW_AS_VECTOR
        for (lw_u64 k = 0; k < LW_COLUMN_BATCH; k++) leads[column + k] = lw_op_min(leads[column + k], batch[k]);
        column = column + LW_COLUMN_BATCH < columns ? column + LW_COLUMN_BATCH : 0;
    }
    lw_prune(env, pool);
    LW_GLOBAL lw_candidate *bests = pool->items + pool->count;
    for (lw_u64 column = 0; column < columns; column++) bests[column] = lw_join(leads[column], 0, (lw_index)column);
    lw_arrange(bests, columns, lw_wanted(env) - 1, lw_wanted(env));
    pool->bound = lw_tighter(pool->bound, lw_bound_at(lw_lead_of(bests[lw_wanted(env) - 1])));
}

/* A bit for each item whose lead may pass. Where the lead is the whole code, a later equal of the bound cannot. */
LW_DEVICE lw_u32 lw_sift(lw_env *env, lw_candidate bound, lw_u64 start, lw_u64 first, lw_u32 count) {
    const lw_bool loses_ties = LW_READS_KEYS && LW_CODE_WORDS == 1 && lw_index_of(bound) < first;
    const lw_code limit = lw_lead_of(bound) - loses_ties;
    lw_code bits = 0;
    LW_AS_VECTOR
    for (lw_code k = 0; k < count; k++)
        bits |= (lw_code)(lw_entrant_lead(env, lw_read_entrant(env, start + first + k)) <= limit) << k;
    return loses_ties && !lw_lead_of(bound) ? 0 : (lw_u32)bits;
}

/* Returns how many joined the pool. `start` is the row's. */
LW_DEVICE lw_u32 lw_take_batch(lw_env *env, lw_pool *pool, lw_u64 start, lw_u64 first, lw_u32 count) {
    const lw_u32 before = pool->count;
    for (lw_u32 bits = lw_sift(env, pool->bound, start, first, count); bits; bits &= bits - 1) {
        const lw_u64 index = first + lw_lowest_bit(bits);
        const lw_candidate c = lw_candidate_of(env, lw_read_entrant(env, start + index), (lw_index)index);
        pool->items[pool->count] = c;
        pool->count += lw_passes(c, pool->bound);
    }
    return pool->count - before;
}

/* A tile is seeded if it is the first, or follows one that brought many candidates, as in keys that get ever better. */
LW_DEVICE void lw_take_tiles(lw_env *env, lw_pool *pool, lw_u64 start, lw_range part) {
    const lw_u64 tile = lw_op_max((lw_u64)LW_TILE, (lw_u64)lw_columns(env) * LW_COLUMN_DEPTH);
    lw_u64 joined = lw_wanted(env);
    for (lw_u64 first = part.begin; first < part.end;) {
        const lw_u64 end = lw_op_min(first + tile, part.end);
        if (joined >= lw_wanted(env) && end - first >= lw_columns(env)) lw_seed(env, pool, start + first, end - first);
        for (joined = 0; first < end; first += LW_BATCH) {
            joined += end - first >= LW_BATCH ? lw_take_batch(env, pool, start, first, LW_BATCH)
                                              : lw_take_batch(env, pool, start, first, (lw_u32)(end - first));
            if (pool->count >= lw_capacity(env)) lw_prune(env, pool);
        }
    }
}

LW_DEVICE void lw_take_part(lw_env *env, lw_pool *pool, lw_u64 row, lw_u64 number) {
    const lw_u64 start = row * lw_word(env, LW_TOP_LENGTH_WORD);
    const lw_range part = lw_part_range(env, number);
    pool->count = 0;
    pool->bound = lw_bound_at(LW_LAST_CODE);
    /* Blanks are equal, which partitions take badly. */
    if (!LW_READS_KEYS || part.end - part.begin > lw_capacity(env)) {
        lw_take_tiles(env, pool, start, part);
        return;
    }
    pool->count = (lw_u32)(part.end - part.begin);
    for (lw_u64 index = part.begin; index < part.end; index++)
        pool->items[index - part.begin] = lw_candidate_of(env, lw_read_entrant(env, start + index), (lw_index)index);
}

LW_DEVICE void lw_empty_pool(lw_env *env, const lw_pool *pool, lw_u64 row, lw_u64 part) {
    const lw_u32 k = lw_wanted(env);
    const lw_bool is_last = lw_top_pass(env) == LW_TOP_PUT;
    lw_arrange(pool->items, pool->count, is_last ? 0 : k - 1, k);
    if (is_last) {
        for (lw_u32 rank = 0; rank < k; rank++) lw_put_candidate(env, row, rank, pool->items[rank]);
        return;
    }
    LW_GLOBAL lw_candidate *to = lw_quota_at(env, row, part);
    for (lw_u32 at = 0; at < k; at++) to[at] = pool->items[at];
    for (lw_u32 at = pool->count; at < k; at++) to[at] = lw_blank();
}

LW_STRIDED_ENTRY(range) {
    lw_env env;
    LW_ENTER_STRIDED(env);
    const lw_u64 parts = lw_word(&env, LW_TOP_PARTS_WORD), workers = lw_word(&env, LW_TOP_WORKERS_WORD);
    LW_EACH_BATCH(worker, range, workers, 1) {
        const lw_u64 size = lw_word(&env, LW_TOP_POOL_BYTES_WORD);
        LW_GLOBAL char *room = lw_memory(&env, LW_TOP_ROOM_WORD) + 2 * worker * size;
        lw_pool pool = {(LW_GLOBAL lw_candidate *)room, (LW_GLOBAL lw_code *)(room + size)};
        const lw_range tasks = lw_part(lw_decompose_uniform(lw_rows(&env) * parts, workers), worker);
        for (lw_u64 task = tasks.begin, row = task / parts, part = task % parts; task < tasks.end; task++) {
            lw_take_part(&env, &pool, row, part);
            lw_empty_pool(&env, &pool, row, part);
            if (++part == parts) row++, part = 0;
        }
    }
    lw_report_fault(&env);
}
