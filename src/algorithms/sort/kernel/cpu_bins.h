/* Sorts plain numbers that fit in a core's cache. Counting on their leading bits leaves them in small bins, crowded
 * bins are counted again, and one pass of the network finishes all of them. */
#ifndef LW_ALGORITHMS_SORT_KERNEL_CPU_BINS_H
#define LW_ALGORITHMS_SORT_KERNEL_CPU_BINS_H

#include "algorithms/sort/kernel/cpu_network.h"
#include "algorithms/sort/kernel/cpu_room.h"

typedef struct {
    lw_u32 begin, end;
} lw_crowd;

typedef struct {
    lw_number least, greatest;
} lw_bounds;

typedef struct {
    lw_number *numbers, *binned; /* with the network's margins */
    lw_u32 *tallies;
    lw_crowd *crowds;
    lw_u32 index_bits; /* the lowest of the numbers, which rise among those that agree in the rest */
    /* Counting does not use the memory's bandwidth, so it prefetches the items that are likely to be sorted next. */
    lw_u32 next_store;
    lw_range next;
} lw_bench;

enum { LW_COUNTED_TOGETHER = 32 };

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

#define LW_EACH_COUNTED(k, crowd, statement)                                                           \
    {                                                                                                  \
        lw_u64 k = (crowd).begin;                                                                      \
        while ((k) + LW_COUNTED_TOGETHER <= (crowd).end) {                                             \
            lw_look_ahead(env, bench);                                                                 \
            _Pragma("GCC unroll 8") for (lw_u32 n = 0; n < LW_COUNTED_TOGETHER; n++, (k)++) statement; \
        }                                                                                              \
        _Pragma("GCC unroll 1") for (; (k) < (crowd).end; (k)++) statement;                            \
    }

/* Moves a crowd from `numbers` into its bins, and adds those that are crowded to the list that ends at `listed`.
 * Returns the list's new end, or NULL if the bins are in order already. */
LW_DEVICE lw_crowd *lw_bin(const lw_env *env, lw_bench *bench, lw_crowd crowd, lw_bounds bounds, lw_crowd *listed) {
    const lw_number *const from = bench->numbers, least = bounds.least >> bench->index_bits << bench->index_bits;
    lw_number *const to = bench->binned;
    lw_u32 *const tallies = bench->tallies;
    const lw_u32 shift = lw_larger(lw_shift_for(bounds.greatest - least, (crowd.end - crowd.begin) / LW_BIN_ITEMS + 2),
                                   bench->index_bits);
    const lw_u32 most = shift == bench->index_bits ? (lw_u32)-1 : LW_PHASES;
    const lw_u64 bins = ((bounds.greatest - least) >> shift) + 1;
    __builtin_memset(tallies, 0, bins * sizeof *tallies);
    LW_EACH_COUNTED(k, crowd, tallies[(from[k] - least) >> shift]++)
    lw_u32 start = crowd.begin;
#pragma GCC unroll 4
    for (lw_u64 bin = 0; bin < bins; bin++) {
        const lw_u32 tally = tallies[bin];
        if (__builtin_expect(tally > most, false)) *listed++ = (lw_crowd){start, start + tally};
        tallies[bin] = start;
        start += tally;
    }
    LW_EACH_COUNTED(k, crowd, {
        const lw_number number = from[k];
        to[tallies[(number - least) >> shift]++] = number;
    })
    return shift == bench->index_bits ? 0 : listed;
}

/* Copies a crowd back to be counted again, unless it is in order. */
LW_DEVICE lw_bool lw_reopen(const lw_bench *bench, lw_crowd crowd, lw_bounds *bounds) {
    const lw_number *restrict from = bench->binned;
    lw_number *restrict to = bench->numbers;
    lw_number falls = 0;
    for (lw_u64 k = crowd.begin + 1; k < crowd.end; k++) falls |= from[k] < from[k - 1];
    if (!falls) return false;
    lw_bounds found = LW_NO_BOUNDS;
    for (lw_u64 k = crowd.begin; k < crowd.end; k++) lw_widen(&found, to[k] = from[k]);
    *bounds = found;
    return true;
}

/* Sorts the bench's numbers, and returns the one of its two arrays that then has them. */
LW_STEP lw_number *lw_sort_numbers(const lw_env *restrict env, const lw_bench *given, lw_u32 count, lw_bounds bounds) {
    if (bounds.least >> given->index_bits == bounds.greatest >> given->index_bits) return given->numbers;
    lw_bench bench = *given;
    lw_crowd crowd = {0, count}, *listed = bench.crowds;
    for (lw_bool is_first = true, is_open = true; is_open; is_first = false) {
        lw_crowd *const end = lw_bin(env, &bench, crowd, bounds, listed);
        if (!end && is_first) return bench.binned;
        listed = end ? end : listed;
        for (is_open = false; !is_open && listed > bench.crowds;)
            is_open = lw_reopen(&bench, crowd = *--listed, &bounds);
    }
    lw_transpose_bins(bench.numbers, bench.binned, count);
    return bench.numbers;
}

#endif
