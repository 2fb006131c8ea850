/* The histogram on a GPU. Each block counts chunks from all over the input. */
#include "algorithms/histogram/kernel/counter.h"
#include "jit/kernel/pack.h"

enum { LW_CHUNK_THREADS = LW_THREADS < 32 ? LW_THREADS : 32, LW_CHUNK = LW_CHUNK_THREADS * LW_LOADS * LW_PACK };

/* What a thread has of a chunk in one load. Neighbouring threads take neighbouring packs. */
typedef struct {
    lw_u32 words[4];
    lw_needle item; /* in their place, if packs are single */
    lw_tally weight;
} lw_pack;

LW_DEVICE lw_pack lw_load_pack(lw_env *env, lw_u64 chunk_start, lw_u32 load) {
    const lw_i64 i = (lw_i64)chunk_start + (load * LW_CHUNK_THREADS + lw_thread() % LW_CHUNK_THREADS) * LW_PACK;
    lw_pack pack = {0};
    if (LW_PACK > 1)
        lw_load_piece(pack.words, lw_memory(env, LW_INPUT_WORD) + i * sizeof(lw_needle), 16);
    else
        pack.item = LW_INPUT(env, i, 0);
    pack.weight = LW_WEIGHT(env, i);
    return pack;
}

LW_DEVICE void lw_count_pack(lw_env *env, lw_counter *counter, lw_pack pack) {
    lw_needle items[LW_PACK] = {pack.item};
    LW_EACH_ITEM_(LW_PACK > 1 ? LW_PACK : 0) lw_get_item(&items[lw_k_], sizeof *items, pack.words, lw_k_);
    lw_count_items(env, counter, items, LW_PACK, pack.weight);
}

/* A pack's successor starts to load before it is counted, so that memory is never idle. */
LW_DEVICE void lw_count_chunks(lw_env *env, lw_counter *counter, lw_u64 first, lw_u64 end, lw_u64 step) {
    lw_pack packs[LW_LOADS];
    if (first >= end) return;
    LW_EACH_ITEM_(LW_LOADS) packs[lw_k_] = lw_load_pack(env, first, lw_k_);
    for (; first < end; first += step) {
        LW_EACH_ITEM_(LW_LOADS) {
            const lw_pack pack = packs[lw_k_];
            if (first + step < end) packs[lw_k_] = lw_load_pack(env, first + step, lw_k_);
            lw_count_pack(env, counter, pack);
        }
    }
}

/* Whole chunks start at the first aligned item. The items on either side go one to a thread. */
LW_DEVICE void lw_count_part(lw_env *env, lw_counter *counter) {
    const lw_u64 count = lw_word(env, LW_COUNT_WORD), threads = (lw_u64)lw_grid_size(0) * LW_THREADS;
    const lw_u64 thread = (lw_u64)lw_block_index(0) * LW_THREADS + lw_thread();
    const lw_u64 head = LW_PACK > 1 ? (0 - (lw_u64)lw_memory(env, LW_INPUT_WORD)) % 16 / sizeof(lw_needle) : 0;
    const lw_u64 body = count > head ? (count - head) / LW_CHUNK * LW_CHUNK : 0;
    const lw_u64 step = threads / LW_CHUNK_THREADS * LW_CHUNK;
    lw_count_chunks(env, counter, head + thread / LW_CHUNK_THREADS * LW_CHUNK, head + body, step);
    for (lw_u64 edge = threads - 1 - thread; edge < count - body; edge += threads) {
        const lw_i64 i = (lw_i64)(edge < head ? edge : edge + body);
        const lw_needle item = LW_INPUT(env, i, 0);
        lw_count_items(env, counter, &item, 1, LW_WEIGHT(env, i));
    }
    if (LW_CACHES) lw_end_run(env, counter);
}

LW_DEVICE void lw_pass_tallies_on(lw_env *env, const lw_counter *counter) {
#if LW_CACHES
    for (lw_u32 slot = lw_thread(); slot < counter->bins.count; slot += LW_THREADS)
        if (counter->owners[slot] != LW_NO_BIN)
            LW_ADD_TO_TALLY(LW_GLOBAL, lw_table(env, 0) + counter->owners[slot], counter->bins.tallies[slot]);
#else
    for (lw_u32 bin = lw_thread(); bin < lw_bins(env); bin += LW_THREADS) {
        const lw_tally total = lw_sum_of_copies(counter->bins, bin);
        if (lw_word(env, LW_TABLES_WORD))
            lw_table(env, lw_block_index(0))[bin] = total;
        else
            lw_finish_bin(env, bin, total);
    }
#endif
}

LW_DEVICE lw_tally lw_sum_of_tables(const lw_env *env, lw_u32 bin) {
    const lw_u32 tables = (lw_u32)lw_word(env, LW_TABLES_WORD);
    lw_tally total = 0;
    for (lw_u32 first = 0; first < tables; first += LW_TABLE_LOADS) {
        LW_EACH_ITEM_(LW_TABLE_LOADS) total += first + lw_k_ < tables ? lw_table(env, first + lw_k_)[bin] : 0;
    }
    return total;
}

LW_STRIDED_ENTRY(range) {
    lw_env env;
    LW_ENTER_STRIDED(env);
    const lw_u64 pass = lw_word(&env, LW_PASS_WORD);
    lw_counter counter = lw_make_counter(&env);
    if (pass == LW_PASS_COUNT) lw_clear_counter(&counter);
    lw_sync();
    if (pass == LW_PASS_COUNT) lw_count_part(&env, &counter);
    lw_sync();
    if (pass == LW_PASS_COUNT) lw_move_values_to_bins(&env, &counter);
    if (LW_VALUES) lw_sync();
    if (pass == LW_PASS_COUNT) lw_pass_tallies_on(&env, &counter);
    LW_EACH_BATCH(bin, range, pass == LW_PASS_COUNT ? 0 : lw_bins(&env), 1) {
        if (pass == LW_PASS_CLEAR)
            lw_table(&env, 0)[bin] = 0;
        else
            lw_finish_bin(&env, (lw_i64)bin, lw_sum_of_tables(&env, (lw_u32)bin));
    }
    lw_report_fault(&env);
}
