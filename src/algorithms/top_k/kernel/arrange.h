/* One thread puts some places of a pool right, by partitions without branches. */
#ifndef LW_ALGORITHMS_TOP_K_KERNEL_ARRANGE_H
#define LW_ALGORITHMS_TOP_K_KERNEL_ARRANGE_H

#include "algorithms/top_k/kernel/candidate.h"

/* GCC would unroll a short loop whole, and then fail to vectorise it. */
#if defined(LW_TARGET_HOST) && !defined(__clang__)
#define LW_AS_VECTOR _Pragma("GCC unroll 4")
#else
#define LW_AS_VECTOR
#endif

/* Each counts those before it. A constant number of `lanes` lets that be vectorised. */
LW_DEVICE void lw_rank_few(LW_GLOBAL lw_candidate *items, lw_u32 count, lw_u32 lanes) {
    lw_candidate own[LW_FEW];
    lw_rank ranks[LW_FEW];
    for (lw_u32 k = 0; k < lanes; k++) own[k] = items[k], ranks[k] = 0;
    for (lw_u32 other = 0; other < count; other++) {
        const lw_candidate c = items[other];
        LW_AS_VECTOR
        for (lw_u32 k = 0; k < lanes; k++) ranks[k] += lw_precedes(c, own[k]);
    }
    for (lw_u32 k = 0; k < count; k++) items[ranks[k]] = own[k];
}

/* The median of three, from places that follow no pattern in the keys. */
LW_DEVICE lw_u32 lw_choose_pivot(const LW_GLOBAL lw_candidate *items, lw_u32 count, lw_u32 salt) {
    const lw_u32 third = count / 3, a = (lw_u32)((lw_u64)salt * third >> 32), b = a + third, c = b + third;
    const lw_bool a_before_b = lw_precedes(items[a], items[b]);
    return a_before_b == lw_precedes(items[b], items[c]) ? b : a_before_b == lw_precedes(items[a], items[c]) ? c : a;
}

/* Returns where the pivot ends up. */
LW_DEVICE lw_u32 lw_partition_at(LW_GLOBAL lw_candidate *items, lw_u32 count, lw_u32 pivot_at) {
    const lw_candidate pivot = items[pivot_at];
    LW_GLOBAL lw_candidate *split = items, *last = items + count - 1;
    items[pivot_at] = *last;
    for (LW_GLOBAL lw_candidate *at = items; at < last; at++) {
        const lw_candidate c = *at;
        *at = *split;
        *split = c;
        split += lw_precedes(c, pivot);
    }
    *last = *split;
    *split = pivot;
    return (lw_u32)(split - items);
}

/* Places from `first` to before `end` get what a sort would put there, and those before them the lesser candidates. It
 * reads up to LW_FEW past the count. */
static __attribute__((noinline)) void lw_arrange(LW_GLOBAL lw_candidate *items, lw_u32 count, lw_u32 first,
                                                 lw_u32 end) {
    /* The smaller side goes first, so few wait. */
    lw_u32 lows[33], highs[33], waiting = 1, salt = count;
    lows[0] = 0, highs[0] = count;
    while (waiting--) {
        const lw_u32 low = lows[waiting], high = highs[waiting], size = high - low;
        if (high <= first || low >= end) continue;
        if (size <= LW_FEW / 2) {
            lw_rank_few(items + low, size, LW_FEW / 2);
        } else if (size <= LW_FEW) {
            lw_rank_few(items + low, size, LW_FEW);
        } else {
            salt = salt * 747796405U + 2891336453U;
            const lw_u32 split = low + lw_partition_at(items + low, size, lw_choose_pivot(items + low, size, salt));
            const lw_u32 left = waiting + (split - low < high - split), right = 2 * waiting + 1 - left;
            lows[left] = low, highs[left] = split;
            lows[right] = split + 1, highs[right] = high;
            waiting += 2;
        }
    }
}

#endif
