/* One thread's scan of a batch of items. */
#ifndef LW_ALGORITHMS_SWEEP_KERNEL_SERIAL_SCAN_H
#define LW_ALGORITHMS_SWEEP_KERNEL_SERIAL_SCAN_H

#include "algorithms/sweep/kernel/serial_items.h"
#include "algorithms/sweep/kernel/serial_numbers.h"

#if LW_SCANS(LW_KIND)
#if LW_IS_LOOP && LW_ADDS && LW_KIND != LW_NEIGHBOURS
#define LW_SCANS_VECTORS (LW_BATCH % LW_NUMBERS == 0)

/* A whole batch without a head, in logarithmic steps within each vector. Conversions are loops of their own. */
LW_DEVICE void lw_scan_vectors(lw_env *env, lw_tile tile, const lw_rooms *rooms, lw_u64 begin, lw_accumulator *running,
                               lw_result_item *results) {
    __attribute__((aligned(LW_LINE))) lw_accumulator staged[LW_BATCH];
    const lw_accumulator *from = staged;
    lw_accumulator *to = LW_IS_IN_STEP(lw_result_item) ? (lw_accumulator *)results : staged;
    if (LW_READS_NUMBERS)
        from = (const lw_accumulator *)lw_memory(env, lw_input_word) + tile.first + begin;
    else
        for (lw_u64 k = 0; k < LW_BATCH; k++) staged[k] = LW_OPERAND(begin + k);

    lw_numbers carried = *running + -(lw_numbers){0};
    for (lw_u64 at = 0; at < LW_BATCH; at += LW_NUMBERS) {
        lw_numbers own = *(const lw_numbers *)(from + at);
#pragma GCC unroll 8
        for (int step = 0; step < __builtin_ctz(LW_NUMBERS); step++) own += lw_shifted_up(own, 1 << step);
        *(lw_numbers *)(to + at) = carried + (LW_KIND == LW_EXCLUSIVE ? lw_shifted_up(own, 1) : own);
        carried += own[LW_NUMBERS - 1];
    }
    *running = carried[0];
    for (lw_u64 k = 0; !LW_IS_IN_STEP(lw_result_item) && k < LW_BATCH; k++)
        results[LW_IS_REVERSED ? LW_BATCH - 1 - k : k] = LW_TO_RESULT(staged[k]);
}
#else
#define LW_SCANS_VECTORS false
#define lw_scan_vectors(env, tile, rooms, begin, running, results) ((void)0)
#endif

/* Leaves the results in the order of memory. */
LW_DEVICE void lw_scan_batch(lw_env *env, lw_tile tile, const lw_rooms *rooms, lw_u64 begin, lw_u32 count,
                             lw_prefix *before, lw_result_item *results) {
    lw_accumulator running = before->state.value;
    const lw_bool is_plain = before->exists && !lw_has_marks(rooms, begin, begin + count);
#define LW_RESULT(k) results[LW_IS_REVERSED ? count - 1 - (k) : (k)]
    if (LW_KIND == LW_NEIGHBOURS && is_plain) {
        LW_RESULT(0) = LW_TO_RESULT(LW_OPERATOR(env, running, LW_OPERAND(begin)));
        for (lw_u64 k = 1; k < count; k++)
            LW_RESULT(k) = LW_TO_RESULT(LW_OPERATOR(env, LW_OPERAND(begin + k - 1), LW_OPERAND(begin + k)));
        running = LW_OPERAND(begin + count - 1);
    } else if (LW_SCANS_VECTORS && is_plain && count == LW_BATCH) {
        lw_scan_vectors(env, tile, rooms, begin, &running, results);
    } else {
        const lw_bool starts = LW_IS_MARKED ? rooms->marks[begin] : !before->exists;
        LW_RESULT(0) = LW_TO_RESULT(lw_advance(env, &running, before->exists, starts, LW_OPERAND(begin)));
        for (lw_u64 k = 1; k < count; k++) {
            const lw_bool is_head = LW_IS_MARKED && rooms->marks[begin + k];
            LW_RESULT(k) = LW_TO_RESULT(lw_advance(env, &running, true, is_head, LW_OPERAND(begin + k)));
        }
    }
    before->state.value = running;
    before->exists = true;
}
#endif

#endif
