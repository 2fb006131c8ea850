/* Counts the digits of a level's tiles, and sums them over the whole list, whatever bucket a tile is in. The result is
 * lw_tally: the difference of two says where a tile's items go. It is kept in two parts, a narrow row for each tile and
 * a wide one for each run of tiles, which is called a part. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_COUNT_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_COUNT_H

#include "algorithms/sort/radix/kernel/desk.h"

typedef struct {
    lw_u32 number, tiles, part_bits;
} lw_level;

/* Parts are short where long ones would leave blocks idle. */
LW_DEVICE lw_level lw_level_of(const lw_env *env, lw_u32 number) {
    const lw_u32 tiles = lw_ledger_of(env)->tiles[number], each = tiles / (LW_PARTS_PER_BLOCK * lw_grid_size(0));
    const lw_level level = {number, tiles, lw_highest_bit(lw_op_min(each, (lw_u32)LW_PART_TILES) | 1)};
    return level;
}

/* With room for the tally after the last tile. */
LW_DEVICE lw_u32 lw_parts_of(lw_level level) { return (level.tiles >> level.part_bits) + 1; }

LW_DEVICE LW_GLOBAL lw_place *lw_part_row(const lw_env *env, lw_u32 part) {
    return (LW_GLOBAL lw_place *)lw_table(env, lw_word(env, LW_PART_TABLE_WORD)) + (lw_u64)part * LW_DIGITS;
}

LW_DEVICE LW_GLOBAL lw_u16 *lw_tile_row(const lw_env *env, lw_u32 tile) {
    return (LW_GLOBAL lw_u16 *)lw_table(env, lw_word(env, LW_ROW_TABLE_WORD)) + (lw_u64)tile * LW_DIGITS;
}

/* How many items in the tiles before this one have a digit below `end`. */
LW_DEVICE lw_place lw_tally(const lw_env *env, lw_level level, lw_u32 tile, lw_u32 end) {
    const lw_u32 last = (end - 1) % LW_DIGITS;
    const lw_place tally = lw_part_row(env, tile >> level.part_bits)[last] + lw_tile_row(env, tile)[last];
    return end ? tally : 0;
}

/* That a thread loads at once. */
enum { LW_COUNTED_ITEMS = sizeof(lw_key) * LW_ITEMS > LW_COUNTED_BYTES ? (LW_ITEMS + 1) / 2 : LW_ITEMS };

/* What a thread has seen of one bucket. */
typedef struct {
    lw_u32 bucket;
    lw_extent extent;
    lw_bool has_twins;
} lw_findings;

LW_DEVICE void lw_hand_in(const lw_env *env, lw_level level, lw_findings *findings, lw_u32 next_bucket) {
    const lw_extent extent = lw_warp_extent(findings->extent);
    LW_GLOBAL lw_bucket *bucket = lw_buckets(env, level.number) + findings->bucket;
    if (lw_lane() == 0 && extent.least <= extent.greatest) {
        (void)lw_atomic_min(&bucket->least, (lw_u64)extent.least);
        (void)lw_atomic_max(&bucket->greatest, (lw_u64)extent.greatest);
    }
    if (findings->has_twins) bucket->has_twins = true;
    const lw_findings none = {next_bucket, lw_no_extent(), false};
    *findings = none;
}

LW_DEVICE void lw_count_tile(lw_env *env, LW_LOCAL lw_desk *desk, lw_level level, lw_stretch tile,
                             LW_LOCAL lw_u32 *counts, lw_findings *findings) {
    const lw_scale scale = lw_buckets(env, level.number)[tile.bucket].scale;
    if (lw_agreed(tile.bucket != findings->bucket)) lw_hand_in(env, level, findings, tile.bucket);
    LW_NO_UNROLL
    for (lw_u32 done = 0; done < tile.count; done += LW_COUNTED_ITEMS * LW_THREADS) {
        lw_code codes[LW_COUNTED_ITEMS];
        lw_u32 digits[LW_COUNTED_ITEMS];
        findings->has_twins |= lw_load_codes(env, tile, done, codes, LW_COUNTED_ITEMS);
        LW_EACH_ITEM_(LW_COUNTED_ITEMS) lw_extend(&findings->extent, codes[lw_k_]);
        lw_find_digits(scale, desk->cells, codes, digits, LW_COUNTED_ITEMS);
        LW_EACH_ITEM_(LW_COUNTED_ITEMS)
            (void)lw_atomic_add(counts + (LW_EXISTS(tile.count - done) ? digits[lw_k_] : LW_DIGITS), 1U);
    }
}

/* For a warp: each digit's count becomes that of the digits up to it. */
LW_DEVICE void lw_accumulate_digits(LW_LOCAL lw_u32 *counts) {
    enum { each = LW_PARTS_(LW_DIGITS, LW_WARP_SIZE) };
    const lw_u32 first = lw_lane() * each;
    lw_u32 sums[each], sum = 0;
    LW_EACH_ITEM_(each) sums[lw_k_] = sum += first < LW_DIGITS ? counts[first + lw_k_] : 0;
    sum = lw_warp_exclusive_scan(sum, 0, lw_op_add, LW_WARP_SIZE);
    LW_EACH_ITEM_(each)
        if (first < LW_DIGITS) counts[first + lw_k_] = sum + sums[lw_k_];
}

LW_DEVICE void lw_count_digits(lw_env *env, LW_LOCAL lw_desk *desk, lw_level level, lw_shift *shift) {
    const lw_u32 part_tiles = 1U << level.part_bits;
    lw_findings findings = {0, lw_no_extent(), false};
    LW_EACH_SHARE(k, LW_PART_TILES * LW_DIGITS) desk->room.counts[k / LW_DIGITS][k % LW_DIGITS] = 0;
    for (lw_u32 part = lw_first_ticket(shift, desk, lw_parts_of(level)); part < shift->units;
         part = lw_next_ticket(shift, desk)) {
        const lw_u32 first = part << level.part_bits, tiles = lw_op_min(part_tiles, level.tiles - first);
        const LW_GLOBAL lw_stretch *list = lw_tiles(env, level.number) + first;
        lw_draw_ticket(shift);
        lw_stretch next = list[0];
        LW_NO_UNROLL
        for (lw_u32 k = 0; k < tiles; k++) {
            const lw_stretch tile = next;
            if (k + 1 < tiles) next = list[k + 1];
            lw_count_tile(env, desk, level, tile, desk->room.counts[k], &findings);
        }
        lw_post_ticket(shift, desk);
        lw_sync();
        LW_NO_UNROLL
        for (lw_u32 k = lw_warp(); k < tiles; k += LW_WARPS) lw_accumulate_digits(desk->room.counts[k]);
        lw_sync();
        LW_EACH_SHARE(digit, LW_DIGITS) {
            lw_u32 sum = 0;
            LW_NO_UNROLL
            for (lw_u32 k = 0; k < part_tiles; k++) {
                lw_tile_row(env, first + k)[digit] = (lw_u16)sum;
                sum += desk->room.counts[k][digit];
                desk->room.counts[k][digit] = 0;
            }
            lw_part_row(env, part)[digit] = sum;
        }
        lw_sync();
    }
    lw_hand_in(env, level, &findings, 0);
}

/* Turns the parts' rows into sums of those before them. A block takes a few digits, and a thread a chunk of the rows.
 */
LW_DEVICE void lw_sum_parts(const lw_env *env, LW_LOCAL lw_desk *desk, lw_level level, lw_shift *shift) {
    enum { batch = 8 };
    const lw_u32 chunk = lw_thread() / LW_SUMMED_DIGITS, column = lw_thread() % LW_SUMMED_DIGITS,
                 parts = lw_parts_of(level);
    const lw_u32 each = LW_PARTS_(parts, LW_SUMMED_CHUNKS), end = lw_op_min(parts, (chunk + 1) * each);
    for (lw_u32 unit = lw_first_ticket(shift, desk, LW_DIGITS / LW_SUMMED_DIGITS); unit < shift->units;
         unit = lw_next_ticket(shift, desk)) {
        const lw_u32 digit = unit * LW_SUMMED_DIGITS + column;
        lw_place sum = 0, counts[batch];
        lw_draw_ticket(shift);
        LW_NO_UNROLL
        for (lw_u32 part = chunk * each; part < end; part += batch) {
            LW_EACH_ITEM_(batch) counts[lw_k_] = part + lw_k_ < end ? lw_part_row(env, part + lw_k_)[digit] : 0;
            LW_EACH_ITEM_(batch) sum += counts[lw_k_];
        }
        desk->room.sums[chunk][column] = sum;
        lw_post_ticket(shift, desk);
        lw_sync();
        sum = 0;
        for (lw_u32 earlier = 0; earlier < chunk && chunk * each < end; earlier++)
            sum += desk->room.sums[earlier][column];
        LW_NO_UNROLL
        for (lw_u32 part = chunk * each; part < end; part += batch) {
            LW_EACH_ITEM_(batch) counts[lw_k_] = part + lw_k_ < end ? lw_part_row(env, part + lw_k_)[digit] : 0;
            LW_EACH_ITEM_(batch)
                if (part + lw_k_ < end) lw_part_row(env, part + lw_k_)[digit] = sum, sum += counts[lw_k_];
        }
        lw_sync();
    }
}

#endif
