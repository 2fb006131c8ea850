/* A block's tallies in shared memory, with a copy of each for each bank if they fit. With more bins than fit at all, it
 * caches those that it meets first, which will include any frequent one, and adds the rest to the one table. */
#ifndef LW_ALGORITHMS_HISTOGRAM_KERNEL_COUNTER_H
#define LW_ALGORITHMS_HISTOGRAM_KERNEL_COUNTER_H

#include "algorithms/histogram/kernel/bins.h"

#define LW_NO_BIN UINT32_MAX

/* In halves, since 64-bit atomics are slow in shared memory and some devices have none. */
#define LW_ADD_TO_TALLY(space, tally, amount)                                           \
    do {                                                                                \
        space lw_u32 *lw_halves_ = (space lw_u32 *)(tally);                             \
        const lw_u32 lw_low_ = (lw_u32)(amount);                                        \
        lw_u32 lw_high_ = (lw_u32)((lw_u64)(amount) >> 32);                             \
        if (lw_low_) lw_high_ += lw_atomic_add(lw_halves_, lw_low_) > ~lw_low_;         \
        if (sizeof(lw_tally) == 8 && lw_high_) lw_atomic_add(lw_halves_ + 1, lw_high_); \
    } while (0)

/* Tallies in shared memory, with 2^bits copies of each or, in a cache, 2^bits in all. */
typedef struct {
    lw_u32 bits, count;
    LW_LOCAL lw_tally *tallies;
} lw_slots;

/* A thread's view of its block's tallies. Bytes are counted by value first, so that few have to find a bin. */
typedef struct {
    lw_slots values, bins;
    LW_LOCAL lw_u32 *owners; /* the bin that each slot caches */
    lw_u32 run_bin;          /* a run of items in one bin goes to the cache as one */
    lw_tally run_total;
} lw_counter;

LW_DEVICE lw_counter lw_make_counter(const lw_env *env) {
    const lw_u32 bits = (lw_u32)lw_word(env, LW_CACHES ? LW_SLOT_BITS_WORD : LW_COPY_BITS_WORD);
    lw_counter counter;
    counter.values.bits = bits;
    counter.values.count = LW_VALUES << bits;
    counter.values.tallies = (LW_LOCAL lw_tally *)env->shared;
    counter.bins.bits = LW_VALUES ? 0 : bits;
    counter.bins.count = (LW_CACHES ? 1 : lw_bins(env) + 1) << counter.bins.bits;
    counter.bins.tallies = counter.values.tallies + counter.values.count;
    counter.owners = (LW_LOCAL lw_u32 *)(counter.bins.tallies + counter.bins.count);
    counter.run_bin = lw_bins(env);
    counter.run_total = 0;
    return counter;
}

LW_DEVICE void lw_clear_counter(const lw_counter *counter) {
    for (lw_u32 slot = lw_thread(); slot < counter->values.count + counter->bins.count; slot += LW_THREADS) {
        counter->values.tallies[slot] = 0;
        if (LW_CACHES) counter->owners[slot] = LW_NO_BIN;
    }
}

LW_DEVICE LW_LOCAL lw_tally *lw_copy_of(lw_slots slots, lw_u32 number, lw_u32 copy) {
    return slots.tallies + (copy & ((1U << slots.bits) - 1)) + (number << slots.bits);
}

LW_DEVICE lw_tally lw_sum_of_copies(lw_slots slots, lw_u32 number) {
    lw_tally total = 0;
    for (lw_u32 copy = 0; copy < 1U << slots.bits; copy++) total += *lw_copy_of(slots, number, number + copy);
    return total;
}

LW_DEVICE void lw_end_run(const lw_env *env, const lw_counter *counter) {
    const lw_u32 bin = counter->run_bin, slot = bin * 0x9E3779B1U >> (32 - counter->bins.bits);
    if (bin == lw_bins(env)) return;
    const lw_u32 owner = lw_atomic_compare_exchange(counter->owners + slot, LW_NO_BIN, bin);
    if (owner == bin || owner == LW_NO_BIN)
        LW_ADD_TO_TALLY(LW_LOCAL, counter->bins.tallies + slot, counter->run_total);
    else
        LW_ADD_TO_TALLY(LW_GLOBAL, lw_table(env, 0) + bin, counter->run_total);
}

/* Items outside have a tally of their own, which saves a branch. */
LW_DEVICE void lw_add_to_bins(lw_env *env, lw_counter *counter, const lw_needle *items, lw_u32 count, lw_tally amount) {
    lw_u32 bins[LW_PACK];
    lw_find_bins(env, items, bins, count);
    LW_EACH_ITEM_(count) {
#if LW_CACHES
        if (bins[lw_k_] != counter->run_bin) lw_end_run(env, counter), counter->run_total = 0;
        counter->run_bin = bins[lw_k_];
        counter->run_total += amount;
#else
        LW_ADD_TO_TALLY(LW_LOCAL, lw_copy_of(counter->bins, bins[lw_k_], lw_thread()), amount);
#endif
    }
}

LW_DEVICE void lw_count_items(lw_env *env, lw_counter *counter, const lw_needle *items, lw_u32 count, lw_tally amount) {
#if LW_VALUES
    LW_EACH_ITEM_(count)
        LW_ADD_TO_TALLY(LW_LOCAL, lw_copy_of(counter->values, (lw_u8)items[lw_k_], lw_thread()), amount);
#else
    lw_add_to_bins(env, counter, items, count, amount);
#endif
}

LW_DEVICE void lw_move_values_to_bins(lw_env *env, lw_counter *counter) {
#if LW_VALUES
    for (lw_u32 value = lw_thread(); value < LW_VALUES; value += LW_THREADS) {
        const lw_tally total = lw_sum_of_copies(counter->values, value);
        const lw_needle item = (lw_needle)value;
        if (total) lw_add_to_bins(env, counter, &item, 1, total);
    }
#endif
}

#endif
