/* The histogram on a CPU. A batch finds its bins in a vectorised loop, and then counts them into its part's tables in
 * turn. */
#include "algorithms/histogram/kernel/bins.h"
#include "jit/kernel/cpu_memory.h"

LW_DEVICE void lw_count_batch(lw_env *env, lw_tally *const *tables, lw_u64 first, lw_u32 count) {
    lw_needle items[LW_BATCH];
    lw_u32 bins[LW_BATCH];
    for (lw_u64 at = 0; LW_INPUT_WORD && at < sizeof items; at += LW_LINE)
        lw_prefetch_to_l2((lw_u64)lw_memory(env, LW_INPUT_WORD) + first * sizeof *items + LW_PREFETCH_BYTES + at);
    for (lw_u64 k = 0; k < count; k++) items[k] = LW_INPUT(env, (lw_i64)(first + k), 0);
    lw_find_bins(env, items, bins, count);
#if LW_RULE == LW_BY_NUMBER
    lw_u32 greatest = 0;
    for (lw_u64 k = 0; k < count; k++) greatest = bins[k] > greatest ? bins[k] : greatest;
    for (lw_u64 k = 0; greatest == lw_bins(env) && k < count; k++)
        (void)lw_is_in_range(env, (lw_i64)items[k], LW_BINS_WORD);
#endif
    for (lw_u64 row = 0; row < count; row += LW_COPIES) {
#pragma GCC unroll 4
        for (lw_u64 k = 0; k < LW_COPIES; k++)
            if (count == LW_BATCH || row + k < count)
                tables[k][bins[row + k]] += LW_WEIGHT(env, (lw_i64)(first + row + k));
    }
}

LW_DEVICE void lw_count_part(lw_env *env, lw_u64 part) {
    const lw_u64 copies = (lw_u64)1 << lw_word(env, LW_COPY_BITS_WORD);
    const lw_range items =
        lw_part(lw_decompose_aligned(lw_word(env, LW_COUNT_WORD), lw_word(env, LW_PARTS_WORD), LW_BATCH), part);
    lw_tally *tables[LW_COPIES];
    for (lw_u64 k = 0; k < LW_COPIES; k++) tables[k] = lw_table(env, part * copies + k % copies);
    __builtin_memset(tables[0], 0, copies * lw_word(env, LW_TABLE_SIZE_WORD) * sizeof(lw_tally));
    lw_u64 first = items.begin;
    for (; first + LW_BATCH <= items.end; first += LW_BATCH) lw_count_batch(env, tables, first, LW_BATCH);
    if (first < items.end) lw_count_batch(env, tables, first, (lw_u32)(items.end - first));
}

LW_DEVICE void lw_finish_batch(lw_env *env, lw_u64 first, lw_u64 end) {
    const lw_u64 count = end - first < LW_BATCH ? end - first : LW_BATCH;
    lw_tally totals[LW_BATCH] = {0};
    for (lw_u64 table = 0; table < lw_word(env, LW_TABLES_WORD); table++)
        for (lw_u64 k = 0; k < count; k++) totals[k] += lw_table(env, table)[first + k];
    for (lw_u64 k = 0; k < count; k++) lw_finish_bin(env, (lw_i64)(first + k), totals[k]);
}

LW_STRIDED_ENTRY(range) {
    lw_env env;
    LW_ENTER_STRIDED(env);
    if (lw_word(&env, LW_PASS_WORD) == LW_PASS_COUNT) {
        LW_EACH_BATCH(part, range, lw_word(&env, LW_PARTS_WORD), 1) lw_count_part(&env, part);
    } else {
        LW_EACH_BATCH(first, range, lw_bins(&env), LW_BATCH) lw_finish_batch(&env, first, range.end);
    }
    lw_report_fault(&env);
}
