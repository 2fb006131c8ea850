/* Lists what a bucket becomes. Each digit's items are a child. A large child is a bucket of the next level, and small
 * neighbours are joined into leaves. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_SPLIT_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_SPLIT_H

#include "algorithms/sort/radix/kernel/count.h"

/* The least code from `low` to `high` whose digit is at least this. That of `high` is. */
LW_DEVICE lw_code lw_first_code(lw_scale scale, const LW_LOCAL lw_u32 *cells, lw_code low, lw_code high, lw_u32 digit) {
    while (low < high) {
        const lw_code middle = low + (high - low) / 2;
        if (lw_digit_of(scale, cells, middle) < digit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Fewer digits give longer runs to store. The second level takes as few as its bucket needs if that is even, and the
 * later ones all, which bounds their number. */
LW_DEVICE lw_scale lw_child_scale(const LW_GLOBAL lw_bucket *parent, const LW_LOCAL lw_u32 *cells, lw_u32 level,
                                  lw_u32 digit, lw_place count) {
    const lw_scale scale = parent->scale;
    const lw_code greatest = (lw_code)parent->greatest,
                  low = lw_first_code(scale, cells, (lw_code)parent->least, greatest, digit);
    const lw_code high = lw_digit_of(scale, cells, greatest) == digit
                             ? greatest
                             : lw_first_code(scale, cells, low, greatest, digit + 1) - 1;
    const lw_place needed = lw_op_max(count / LW_CHILD_ITEMS + 1, (lw_place)LW_FEWEST_DIGITS);
    return lw_even_scale(low, high, level || needed > LW_DIGITS || high - low < LW_DIGITS ? LW_DIGITS : (lw_u32)needed);
}

/* The first digit after this one whose items do not fit in a leaf that starts here. */
LW_DEVICE lw_u32 lw_leaf_end(const LW_LOCAL lw_place *ends, lw_u32 digit) {
    const lw_place start = digit ? ends[digit - 1] : 0;
    lw_u32 end = digit + 1;
    for (lw_u32 step = LW_DIGITS / 2; step; step /= 2)
        if (end + step <= LW_DIGITS && ends[end + step - 1] - start <= LW_LEAF) end += step;
    return end;
}

/* By the whole block. The children will lie in `store`. */
LW_DEVICE void lw_split(const lw_env *env, LW_LOCAL lw_desk *desk, lw_level level, const LW_GLOBAL lw_bucket *bucket,
                        lw_u32 store) {
    LW_LOCAL lw_place *ends = desk->room.children.ends;
    const lw_u32 first_tile = bucket->first_tile, end_tile = first_tile + lw_tiles_in(bucket->count);
    lw_sync();
    LW_EACH_SHARE(digit, LW_DIGITS) {
        ends[digit] = lw_tally(env, level, end_tile, digit + 1) - lw_tally(env, level, first_tile, digit + 1);
        desk->room.children.is_head[digit] = false;
    }
    lw_sync();
    LW_EACH_SHARE(digit, LW_DIGITS) desk->room.children.next[digit] = (lw_u16)lw_leaf_end(ends, digit);
    lw_sync();
    for (lw_u32 digit = 0; lw_thread() == 0 && digit < LW_DIGITS; digit = desk->room.children.next[digit])
        desk->room.children.is_head[digit] = true;
    lw_sync();
    LW_EACH_SHARE(digit, LW_DIGITS) {
        const lw_place start = digit ? ends[digit - 1] : 0, count = ends[desk->room.children.next[digit] - 1] - start;
        const lw_u64 begin = bucket->begin + start;
        if (!desk->room.children.is_head[digit] || !count) continue;
        if (count <= LW_LEAF) {
            lw_add_leaf(env, begin, (lw_u32)count, store);
            continue;
        }
        const lw_scale scale = lw_child_scale(bucket, desk->cells, level.number, digit, count);
        lw_add_tiles(env, level.number + 1, lw_add_bucket(env, level.number + 1, begin, count, scale), begin, count,
                     store, 0, 1);
    }
}

#endif
