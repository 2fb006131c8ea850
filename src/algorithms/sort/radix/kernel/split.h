/* Lists what a bucket becomes. Each digit's items are a child. A large child is a bucket of the next level, and small
 * neighbours are joined into leaves. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_SPLIT_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_SPLIT_H

#include "algorithms/sort/radix/kernel/lists.h"

/* Adds up tiles' rows, or parts' sums, into where each digit starts among all their items. A thread takes two digits in
 * a chunk of the rows. Has barriers within and after. */
LW_DEVICE void lw_sum_rows(const lw_env *env, LW_LOCAL lw_bench *bench, lw_bool are_parts, lw_u32 first, lw_u32 count) {
    enum { batch = 8, pairs = LW_DIGITS / 2 };
    LW_EACH_SHARE(share, LW_SUMMED_CHUNKS * pairs) {
        const lw_u32 digit = share % pairs * 2, chunk = share / pairs;
        lw_place even = 0, odd = 0;
        LW_NO_UNROLL
        for (lw_u32 done = chunk * batch; done < count; done += LW_SUMMED_CHUNKS * batch) {
            lw_u64 both[batch];
            if (are_parts)
                LW_EACH_ITEM_(batch)
                    both[lw_k_] =
                        *(LW_GLOBAL lw_u64 *)(lw_sums_of(env, first + lw_op_min(done + lw_k_, count - 1)) + digit);
            else
                LW_EACH_ITEM_(batch)
                    both[lw_k_] =
                        *(LW_GLOBAL lw_u32 *)(lw_row_of(env, first + lw_op_min(done + lw_k_, count - 1)) + digit);
            LW_EACH_ITEM_(batch) {
                if (done + lw_k_ >= count) continue;
                even += (lw_u32)(are_parts ? both[lw_k_] : both[lw_k_] & 0xFFFF);
                odd += (lw_u32)(both[lw_k_] >> (are_parts ? 32 : 16));
            }
        }
        bench->room.children.sums[chunk][digit] = even, bench->room.children.sums[chunk][digit + 1] = odd;
    }
    lw_sync();
    LW_EACH_SHARE(digit, LW_DIGITS) {
        lw_place sum = 0;
        LW_EACH_ITEM_(LW_SUMMED_CHUNKS) sum += bench->room.children.sums[lw_k_][digit];
        bench->room.children.starts[digit] = sum;
        bench->room.children.is_head[digit] = false;
    }
    lw_sync();
}

LW_DEVICE void lw_sum_part(const lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 number) {
    const lw_part_of_rows part = lw_parts(env)[number];
    lw_sum_rows(env, bench, false, part.first_row, part.rows);
    LW_EACH_SHARE(digit, LW_DIGITS) lw_sums_of(env, number)[digit] = (lw_u32)bench->room.children.starts[digit];
}

LW_DEVICE lw_extent lw_extent_of(const LW_GLOBAL lw_bucket *bucket) {
    lw_extent extent = {0, 0};
    LW_EACH_ITEM_(LW_HALVES) {
        extent.least |= (lw_code)bucket->least[lw_k_] << 32 * lw_k_;
        extent.greatest |= (lw_code)bucket->greatest[lw_k_] << 32 * lw_k_;
    }
    if (bucket->scale.kind != LW_SURE_SCALE) return extent;
    extent.least = lw_op_max(extent.least, (lw_code)bucket->scale.low);
    extent.greatest = lw_op_min(extent.greatest, (lw_code)bucket->scale.high);
    return extent;
}

/* The least code from `low` to `high` whose digit is at least this, or else `high`. */
LW_DEVICE lw_code lw_first_code(const lw_env *env, lw_scale scale, lw_code low, lw_code high, lw_u32 digit) {
    while (low < high) {
        const lw_code middle = low + (high - low) / 2;
        if (lw_digit_of(scale, lw_cells(env), middle) < digit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

LW_DEVICE lw_extent lw_extent_of_digit(const lw_env *env, const LW_GLOBAL lw_bucket *parent, lw_u32 digit) {
    const lw_scale scale = parent->scale;
    lw_extent extent = lw_extent_of(parent);
    if (scale.kind == LW_SPLITTER_SCALE) {
        const LW_GLOBAL lw_code *splitters = lw_splitters(env, scale.factor) + digit;
        extent.least = lw_op_max(extent.least, splitters[0]);
        if (digit + 1 < LW_DIGITS) extent.greatest = lw_op_min(extent.greatest, (lw_code)(splitters[1] - 1));
        return extent;
    }
    extent.least = lw_first_code(env, scale, extent.least, extent.greatest, digit);
    if (lw_digit_of(scale, lw_cells(env), extent.greatest) != digit)
        extent.greatest = lw_first_code(env, scale, extent.least, extent.greatest, digit + 1) - 1;
    return extent;
}

/* Fewer digits give longer runs to gather. The second level takes as few as an even bucket needs to end in leaves, or
 * in buckets of several tiles if it is too large for that. The later ones take all, which bounds their number. */
LW_DEVICE lw_scale lw_child_scale(const lw_env *env, const LW_GLOBAL lw_bucket *parent, lw_u32 level, lw_u32 digit,
                                  lw_place count) {
    const lw_extent extent = lw_extent_of_digit(env, parent, digit);
    const lw_place wanted =
        count / (count < LW_DIGITS * (LW_TILE - LW_TILE / 32) ? LW_CHILD_ITEMS : LW_BUCKET_TILES * LW_TILE) + 1;
    const lw_bool takes_all = level || wanted > LW_DIGITS || extent.greatest - extent.least < LW_DIGITS;
    return lw_even_scale(extent.least, extent.greatest,
                         takes_all ? LW_DIGITS : lw_op_max((lw_u32)wanted, 0U + LW_FEWEST_DIGITS));
}

/* The first digit after this one whose items do not fit in a leaf that starts here. */
LW_DEVICE lw_u32 lw_leaf_end(const LW_LOCAL lw_place *starts, lw_u32 digit) {
    lw_u32 end = digit + 1;
    for (lw_u32 step = LW_DIGITS / 2; step; step /= 2)
        if (end + step <= LW_DIGITS && starts[end + step] - starts[digit] <= LW_TILE) end += step;
    return end;
}

/* One block counts all the codes, so they must be a small share of the work. */
LW_DEVICE lw_bool lw_can_count(const lw_env *env, lw_code least, lw_code greatest, lw_u64 count) {
    return LW_CODES_SAY_ALL && least != greatest && greatest - least < LW_TILE &&
           count <=
               lw_op_min(lw_item_count(env) / LW_COUNTED_SHARE + LW_COUNTED_TILES * LW_TILE, (lw_u64)INT32_MAX / 2);
}

LW_DEVICE lw_errand lw_counting(lw_errand errand, lw_code least, lw_u64 count) {
    errand.kind = LW_COUNT_CODES, errand.least = least, errand.total = (lw_u32)count;
    return errand;
}

/* Counted codes are written straight to the output, so only those from the spare store may be gathered. */
LW_DEVICE void lw_add_child(const lw_env *env, lw_u32 level, lw_u32 number, lw_u32 digit, lw_u32 end, lw_place start,
                            lw_place count) {
    const LW_GLOBAL lw_bucket *parent = lw_buckets(env, level) + number;
    lw_errand errand =
        lw_plain_errand(LW_SORT_LEAF, parent->begin + start, lw_piece_count(count, 0, LW_TILE), parent->store);
    errand.parent = number, errand.end_tile = lw_tiles_in(parent->count);
    errand.first_digit = (lw_u8)digit, errand.last_digit = (lw_u8)(end - 1);
    if (count > LW_TILE) {
        lw_bucket child = {parent->begin + start, count, lw_child_scale(env, parent, level, digit, count)};
        child.parent = number, child.digit = digit, child.store = lw_other_store(parent->store);
        if (parent->store != LW_SPARE ||
            !lw_can_count(env, (lw_code)child.scale.low, (lw_code)child.scale.high, count)) {
            (void)lw_add_bucket(env, level + 1, child);
            return;
        }
        errand = lw_counting(errand, (lw_code)child.scale.low, count);
    }
    lw_add_errand(env, level + 1, errand);
}

/* A bucket with one code is sorted, and at most has to move. One at home with few codes is counted where it lies. */
LW_DEVICE void lw_split(const lw_env *env, LW_LOCAL lw_bench *bench, lw_u32 level, lw_u32 number) {
    const LW_GLOBAL lw_bucket *bucket = lw_buckets(env, level) + number;
    LW_LOCAL lw_place *starts = bench->room.children.starts;
    const lw_extent extent = lw_extent_of(bucket);
    const lw_u32 tiles = lw_tiles_in(bucket->count), parts = lw_parts_in(bucket->count);
    if (lw_agreed(!lw_has_rows(bucket->scale))) return;
    if (lw_agreed(extent.least == extent.greatest)) {
        LW_EACH_SHARE(k, lw_is_target(env, bucket->store) ? 0 : tiles)
        lw_add_errand(env, level + 1,
                      lw_constant_errand(extent.least, bucket->begin + (lw_u64)k * LW_TILE,
                                         lw_piece_count(bucket->count, k, LW_TILE),
                                         LW_CODES_SAY_ALL ? LW_SPARE : bucket->store));
        return;
    }
    if (lw_agreed(bucket->store == LW_HOME && lw_can_count(env, extent.least, extent.greatest, bucket->count))) {
        const lw_errand whole = lw_plain_errand(LW_COUNT_CODES, bucket->begin, LW_TILE, LW_HOME);
        if (lw_thread() == 0) lw_add_errand(env, level + 1, lw_counting(whole, extent.least, bucket->count));
        return;
    }
    if (lw_thread() == 0) starts[LW_DIGITS] = (lw_place)bucket->count;
    lw_sum_rows(env, bench, parts != 0, parts ? bucket->first_part : bucket->first_row, parts ? parts : tiles);
    LW_EACH_SHARE(digit, LW_DIGITS) bench->room.children.next[digit] = (lw_u16)lw_leaf_end(starts, digit);
    lw_sync();
    for (lw_u32 digit = 0; lw_thread() == 0 && digit < LW_DIGITS; digit = bench->room.children.next[digit])
        bench->room.children.is_head[digit] = true;
    lw_sync();
    LW_EACH_SHARE(digit, LW_DIGITS) {
        const lw_u32 end = bench->room.children.next[digit];
        if (bench->room.children.is_head[digit] && starts[digit] < starts[end])
            lw_add_child(env, level, number, digit, end, starts[digit], starts[end] - starts[digit]);
    }
}

#endif
