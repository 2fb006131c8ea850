/* Sorts plain numbers that fit in a core's cache. Counting on their leading bits leaves them in small bins, crowded
 * bins are counted again, and one pass of the network finishes all of them. */
#ifndef LW_ALGORITHMS_SORT_CPU_KERNEL_BINS_H
#define LW_ALGORITHMS_SORT_CPU_KERNEL_BINS_H

#include "algorithms/sort/cpu/kernel/bitonic.h"
#include "algorithms/sort/cpu/kernel/room.h"

typedef struct {
    lw_u32 begin, end;
} lw_crowd;

typedef struct {
    lw_number least, greatest;
} lw_bounds;

typedef struct {
    lw_number *numbers, *binned; /* with the network's margins */
    lw_u16 *tallies;             /* enough for 2^16 numbers, since they never all share a bin */
    lw_crowd *crowds;
    lw_u32 index_bits; /* the lowest of the numbers, which rise among those that agree in the rest */
    /* Counting does not use the memory's bandwidth, so it prefetches the items that are likely to be sorted next. */
    lw_u32 next_store;
    lw_range next;
} lw_bench;

LW_DEVICE lw_bench lw_bench_in(const lw_env *env, lw_u32 room) {
    const lw_u64 margin = LW_NETWORK_MARGIN / sizeof(lw_number);
    return (lw_bench){.numbers = (lw_number *)lw_array_in(env, room, LW_NUMBERS_ARRAY) + margin,
                      .binned = (lw_number *)lw_array_in(env, room, LW_BINNED_ARRAY) + margin,
                      .tallies = lw_array_in(env, room, LW_BIN_TALLIES_ARRAY),
                      .crowds = lw_array_in(env, room, LW_CROWDS_ARRAY)};
}

#define LW_NO_BOUNDS ((lw_bounds){(lw_number)-1, 0})
LW_DEVICE void lw_widen(lw_bounds *bounds, lw_number number) {
    bounds->least = number < bounds->least ? number : bounds->least;
    bounds->greatest = number > bounds->greatest ? number : bounds->greatest;
}

LW_DEVICE lw_u32 lw_width_of(lw_u64 number) { return number ? lw_highest_bit(number) + 1 : 0; }

/* The least shift that leaves the numbers up to `span` with at most `bins` values, which are two or more. */
LW_DEVICE lw_u32 lw_shift_for(lw_u64 span, lw_u64 bins) {
    if (span < bins) return 0;
    const lw_u32 shift = lw_highest_bit(span) - lw_highest_bit(bins);
    return shift + (span >> shift >= bins);
}

LW_DEVICE void lw_look_ahead(const lw_env *env, lw_bench *bench) {
    if (bench->next.begin >= bench->next.end) return;
    lw_prefetch_items(env, bench->next_store, bench->next.begin, LW_COUNTED_TOGETHER / 2, 0);
    bench->next.begin += LW_COUNTED_TOGETHER / 2;
}

/* Bins have 2^shift numbers each, from `least` on. */
typedef struct {
    lw_number least;
    lw_u32 shift;
} lw_bins;

LW_DEVICE lw_u16 *lw_tally_of(const lw_bench *bench, lw_bins bins, lw_u64 k) {
    return bench->tallies + ((bench->numbers[k] - bins.least) >> bins.shift);
}

LW_DEVICE void lw_count_numbers(const lw_env *env, lw_bench *bench, lw_bins bins, lw_crowd crowd) {
    lw_u64 first = crowd.begin;
    for (; first + LW_COUNTED_TOGETHER <= crowd.end; first += LW_COUNTED_TOGETHER) {
        lw_look_ahead(env, bench);
#pragma GCC unroll 8
        for (lw_u64 k = 0; k < LW_COUNTED_TOGETHER; k++) ++*lw_tally_of(bench, bins, first + k);
    }
    for (lw_u64 k = first; k < crowd.end; k++) ++*lw_tally_of(bench, bins, k);
}

/* Turns tallies into starts, four at a time in one word, and adds the bins with more than LW_PHASES to the list that
 * ends at `listed`. Returns its new end. */
LW_DEVICE lw_crowd *lw_start_bins(lw_u16 *tallies, lw_u64 count, lw_u32 start, lw_crowd *listed) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a word's first tally must be its lowest");
    const lw_u64 ones = 0x0001000100010001;
    for (lw_u64 bin = 0; bin < count; bin += 4) {
        lw_u64 four;
        __builtin_memcpy(&four, tallies + bin, sizeof four);
        if (__builtin_expect(((four + (0x7FFF - LW_PHASES) * ones) | four) & 0x8000 * ones, 0))
            for (lw_u32 k = 0, begin = start; k < 4; begin += tallies[bin + k++])
                if (tallies[bin + k] > LW_PHASES) *listed++ = (lw_crowd){begin, begin + tallies[bin + k]};
        const lw_u64 starts = ((four << 16) + start) * ones;
        __builtin_memcpy(tallies + bin, &starts, sizeof starts);
        start += four * ones >> 48;
    }
    return listed;
}

/* A group takes its places, and prefetches them, before it fills them. */
LW_DEVICE void lw_place_numbers(const lw_env *env, lw_bench *bench, lw_bins bins, lw_crowd crowd) {
    lw_u64 first = crowd.begin;
    for (; first + LW_COUNTED_TOGETHER <= crowd.end; first += LW_COUNTED_TOGETHER) {
        lw_u32 places[LW_COUNTED_TOGETHER];
        lw_look_ahead(env, bench);
#pragma GCC unroll 8
        for (lw_u64 k = 0; k < LW_COUNTED_TOGETHER; k++) {
            places[k] = (*lw_tally_of(bench, bins, first + k))++;
            __builtin_prefetch(bench->binned + places[k], 1);
        }
#pragma GCC unroll 8
        for (lw_u64 k = 0; k < LW_COUNTED_TOGETHER; k++) bench->binned[places[k]] = bench->numbers[first + k];
    }
    for (lw_u64 k = first; k < crowd.end; k++) bench->binned[(*lw_tally_of(bench, bins, k))++] = bench->numbers[k];
}

/* Moves a crowd from `numbers` into its bins, and lists those that are crowded. Returns whether all are in order. */
LW_DEVICE lw_bool lw_bin(const lw_env *env, lw_bench *bench, lw_crowd crowd, lw_bounds bounds, lw_crowd **listed) {
    const lw_number least = bounds.least >> bench->index_bits << bench->index_bits, span = bounds.greatest - least;
    const lw_u32 shift = max(lw_shift_for(span, (crowd.end - crowd.begin) / LW_BIN_ITEMS + 2), bench->index_bits);
    const lw_u64 count = (span >> shift) + 1;
    __builtin_memset(bench->tallies, 0, (count + 3) * sizeof *bench->tallies);
    lw_count_numbers(env, bench, (lw_bins){least, shift}, crowd);
    lw_crowd *const end = lw_start_bins(bench->tallies, count, crowd.begin, *listed);
    lw_place_numbers(env, bench, (lw_bins){least, shift}, crowd);
    if (shift > bench->index_bits) *listed = end;
    return shift == bench->index_bits;
}

/* Copies a crowd back to be counted again, unless it is in order or small enough to sort where it is. */
LW_DEVICE lw_bool lw_reopen(const lw_bench *bench, lw_crowd crowd, lw_bounds *bounds) {
    const lw_number *restrict from = bench->binned;
    lw_number *restrict to = bench->numbers;
    lw_number falls = 0;
    for (lw_u64 k = crowd.begin + 1; k < crowd.end; k++) falls |= from[k] < from[k - 1];
    if (!falls) return false;
    if (crowd.end - crowd.begin <= LW_BITONIC_NUMBERS)
        return lw_sort_bitonic(bench->binned + crowd.begin, crowd.end - crowd.begin), false;
    lw_bounds found = LW_NO_BOUNDS;
    for (lw_u64 k = crowd.begin; k < crowd.end; k++) lw_widen(&found, to[k] = from[k]);
    *bounds = found;
    return true;
}

/* Sorts the bench's numbers, and returns the one of its two arrays that then has them. */
LW_STEP lw_number *lw_sort_numbers(const lw_env *restrict env, const lw_bench *given, lw_u32 count, lw_bounds bounds) {
    if (bounds.least >> given->index_bits == bounds.greatest >> given->index_bits) return given->numbers;
    if (count <= LW_BITONIC_NUMBERS) return lw_sort_bitonic(given->numbers, count), given->numbers;
    lw_bench bench = *given;
    lw_crowd crowd = {0, count}, *listed = bench.crowds;
    for (lw_bool is_first = true, is_open = true; is_open; is_first = false) {
        if (lw_bin(env, &bench, crowd, bounds, &listed) && is_first) return bench.binned;
        for (is_open = false; !is_open && listed > bench.crowds;)
            is_open = lw_reopen(&bench, crowd = *--listed, &bounds);
    }
    lw_transpose_bins(bench.numbers, bench.binned, count);
    return bench.numbers;
}

#endif
