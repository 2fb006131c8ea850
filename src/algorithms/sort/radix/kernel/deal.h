/* A warp cuts a new bucket into errands. Where its parent has many tiles, their parts' sums say which of them each
 * errand must look at. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_DEAL_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_DEAL_H

#include "algorithms/sort/radix/kernel/lists.h"

/* Of the parent's items in this part, those that have the digit. */
LW_DEVICE lw_u32 lw_count_in_part(const lw_env *env, const lw_bucket *parent, lw_u32 part, lw_u32 digit) {
    const LW_GLOBAL lw_u32 *starts = lw_sums_of(env, parent->first_part + part);
    return (digit + 1 < LW_DIGITS ? starts[digit + 1] : lw_piece_count(parent->count, part, LW_PART_TILES * LW_TILE)) -
           starts[digit];
}

/* A part has the bucket's items from `begin` to `end`. It is the first or the last for some errands. */
LW_DEVICE void lw_narrow_errands(LW_GLOBAL lw_errand *errands, lw_place count, lw_u32 tiles, lw_u32 part,
                                 lw_place begin, lw_place end) {
    LW_NO_UNROLL
    for (lw_u64 k = begin / LW_TILE; begin < end && k * LW_TILE < end; k++) {
        if (k * LW_TILE >= begin)
            errands[k].first_tile = part * LW_PART_TILES, errands[k].skipped = (lw_u32)(k * LW_TILE - begin);
        if ((k + 1) * LW_TILE <= end || end == count)
            errands[k].end_tile = lw_op_min((part + 1) * LW_PART_TILES, tiles);
    }
}

LW_DEVICE void lw_deal(const lw_env *env, lw_u32 level, lw_u32 number) {
    enum { batch = 4 };
    const LW_GLOBAL lw_bucket *bucket = lw_buckets(env, level) + number;
    const lw_bucket parent = lw_buckets(env, level - 1)[bucket->parent];
    const lw_u32 tiles = lw_tiles_in(parent.count), parts = lw_parts_in(parent.count), digit = bucket->digit;
    const lw_u64 begin = bucket->begin, count = bucket->count;
    LW_GLOBAL lw_errand *errands = lw_errands(env, level) + bucket->first_errand;
    const lw_bool has_rows = lw_has_rows(bucket->scale), gathers = has_rows || !LW_CODES_SAY_ALL;
    lw_errand errand = has_rows ? lw_plain_errand(LW_ORDER_TILE, 0, 0, parent.store)
                                : lw_constant_errand((lw_code)bucket->scale.low, 0, 0, parent.store);
    errand.bucket = number, errand.parent = bucket->parent, errand.end_tile = gathers ? tiles : 0;
    errand.first_digit = errand.last_digit = (lw_u8)digit;
    LW_NO_UNROLL
    for (lw_u64 k = lw_lane(); k * LW_TILE < count; k += LW_WARP_SIZE) {
        errand.begin_and_count = (begin + k * LW_TILE) | (lw_u64)lw_piece_count(count, k, LW_TILE) << LW_BEGIN_BITS;
        if (gathers) errand.skipped = (lw_u32)(k * LW_TILE);
        errands[k] = errand;
    }
    lw_add_parts(env, bucket, lw_lane(), LW_WARP_SIZE);
    lw_sync_warp();
    lw_place before = 0;
    LW_NO_UNROLL
    for (lw_u32 first = 0; lw_agreed(gathers && first < parts); first += batch * LW_WARP_SIZE) {
        const lw_u32 own = first + lw_lane() * batch;
        lw_u32 counts[batch], sum = 0;
        LW_EACH_ITEM_(batch)
            sum += counts[lw_k_] = own + lw_k_ < parts ? lw_count_in_part(env, &parent, own + lw_k_, digit) : 0;
        lw_place place = before + lw_warp_exclusive_scan(sum, 0, lw_op_add, LW_WARP_SIZE);
        LW_EACH_ITEM_(batch)
            lw_narrow_errands(errands, (lw_place)count, tiles, own + lw_k_, place, place + counts[lw_k_]),
                place += counts[lw_k_];
        before = lw_broadcast(place, LW_WARP_SIZE - 1, LW_WARP_SIZE);
    }
}

#endif
