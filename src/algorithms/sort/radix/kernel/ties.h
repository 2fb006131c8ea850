/* Neighbours with one spot may have different codes. Such groups are few and short, and a thread sorts each. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_TIES_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_TIES_H

#include "algorithms/sort/radix/kernel/by_runs.h"

LW_DEVICE lw_bool lw_tie(lw_u32 tag, lw_u32 other) { return (tag ^ other) < LW_TILE; }
LW_DEVICE lw_code lw_tagged_code(const lw_env *env, const LW_LOCAL lw_bench *bench, lw_u32 tag) {
    return lw_code_of_token(env, bench, tag % LW_TILE);
}

LW_DEVICE lw_bool lw_falls_after(const lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 place) {
    return lw_tagged_code(env, bench, *lw_tag_at(bench, place + 1, 0)) <
           lw_tagged_code(env, bench, *lw_tag_at(bench, place, 0));
}

/* For a place where the codes of a group fall: the group's first and last, if that is the first such place. A long
 * group is reported. */
LW_DEVICE lw_u32 lw_claim_group(const lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 place, lw_u32 count) {
    const lw_u32 tag = *lw_tag_at(bench, place, 0);
    lw_u32 first = place, last = place + 1;
    LW_NO_UNROLL
    for (; first && last - first < LW_LONGEST_TIE && lw_tie(tag, *lw_tag_at(bench, first - 1, 0)); first--)
        if (lw_falls_after(env, bench, first - 1)) return 0;
    while (last + 1 < count && last - first < LW_LONGEST_TIE && lw_tie(tag, *lw_tag_at(bench, last + 1, 0))) last++;
    if (last - first < LW_LONGEST_TIE) return lw_packed_(first, last);
    (void)lw_atomic_or(&bench->is_unsorted, 1U);
    return 0;
}

LW_DEVICE void lw_sort_group(const lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 first, lw_u32 last) {
    LW_NO_UNROLL
    for (lw_u32 next = first + 1; next <= last; next++) {
        LW_NO_UNROLL
        for (lw_u32 place = next; place > first && lw_falls_after(env, bench, place - 1); place--) {
            const lw_u32 tag = *lw_tag_at(bench, place, 0);
            *lw_tag_at(bench, place, 0) = *lw_tag_at(bench, place - 1, 0), *lw_tag_at(bench, place - 1, 0) = tag;
        }
    }
}

/* Returns false if some group is too long, or they are too many. The bins' room holds the list of groups. */
LW_DEVICE lw_bool lw_settle_ties(const lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 count) {
    LW_LOCAL lw_u32 *groups = bench->room.binning.bins;
    lw_u32 ties = 0;
    LW_EACH_ITEM_(LW_ITEMS) {
        const lw_bool is_tie = lw_tie(*lw_tag_at(bench, lw_thread(), lw_k_ * LW_THREADS),
                                      *lw_tag_at(bench, lw_thread() + 1, lw_k_ * LW_THREADS));
        ties |= (lw_u32)is_tie << lw_k_;
    }
    lw_u32 falls = 0;
    for (; ties; ties &= ties - 1) {
        const lw_u32 k = lw_lowest_bit(ties), place = k * LW_THREADS + lw_thread();
        if (place + 1 >= count) break;
        falls |= (lw_u32)lw_falls_after(env, bench, place) << k;
    }
    if (lw_warp_reduce(lw_count_bits(falls), lw_op_add, LW_WARP_SIZE) > LW_WARP_SIZE * LW_ITEMS / LW_FALLING_SHARE)
        falls = 0, (void)lw_atomic_or(&bench->is_unsorted, 1U);
    for (; falls; falls &= falls - 1) {
        const lw_u32 group = lw_claim_group(env, bench, lw_lowest_bit(falls) * LW_THREADS + lw_thread(), count);
        const lw_u32 number = group ? lw_atomic_add(&bench->groups, 1U) : LW_BINS;
        if (number < LW_BINS) groups[number] = group;
    }
    lw_sync();
    if (lw_agreed(bench->is_unsorted || bench->groups > LW_BINS)) return false;
    LW_EACH_SHARE(k, bench->groups) lw_sort_group(env, bench, groups[k] & 0xFFFF, groups[k] >> 16);
    lw_sync();
    return true;
}

#endif
