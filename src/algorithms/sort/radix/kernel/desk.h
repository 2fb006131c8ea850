/* The shared memory of a block that works on levels, and how it takes its share of a pass. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_DESK_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_DESK_H

#include "algorithms/sort/radix/kernel/lists.h"

enum { LW_SUMMED_DIGITS = 8, LW_SUMMED_CHUNKS = LW_THREADS / LW_SUMMED_DIGITS };

/* Digits are found this many at a time, which saves registers. */
enum { LW_BATCH = LW_ITEMS % 4 == 0 ? 4 : LW_ITEMS % 2 == 0 ? 2 : 1 };

#define LW_EACH_BATCH_OF_ITEMS(done) \
    LW_UNROLL                        \
    for (lw_u32 done = 0; (done) < LW_ITEMS; (done) += LW_BATCH)

/* All that a block needs to know to scatter a tile. */
typedef struct {
    lw_stretch tile;
    lw_scale scale;
    lw_u64 bucket_begin;
    lw_u32 number, first_tile, end_tile;
    lw_u32 moves, splits, keeps_order;
} lw_errand;

typedef struct {
    union {
        struct {
            lw_key keys[LW_TILE];
#if LW_HAS_VALUES
            lw_value values[LW_TILE];
#endif
        } tile;
        struct {
            lw_u32 digits[LW_DIGITS];
            lw_extent extents[LW_WARPS];
            LW_SCAN_STORAGE(lw_u32, LW_THREADS) scan;
        } sample;
        lw_u32 counts[LW_PART_TILES][LW_DIGITS + 1]; /* the last for items that a tile lacks */
        lw_place sums[LW_SUMMED_CHUNKS][LW_SUMMED_DIGITS];
        struct {
            lw_place ends[LW_DIGITS];
            lw_u16 next[LW_DIGITS];
            lw_bool is_head[LW_DIGITS];
        } children;
    } room;
    lw_u32 cells[LW_CELLS];
    lw_u16 warp_counts[LW_WARPS][LW_DIGITS];
    lw_u32 starts[LW_DIGITS + 1]; /* of each digit, in the sorted tile */
    lw_place moves[LW_DIGITS];    /* from a place in that tile to one in the store */
    lw_errand errands[3];         /* the last, this and the next */
    lw_u32 tickets[2], is_uneven;
    lw_listing listing;
} lw_desk;

/* A block's progress in a pass. Units go by tickets, so all that are taken have started and a block may wait for them.
 */
typedef struct {
    LW_GLOBAL lw_u32 *taken;
    lw_u32 units, done, next;
} lw_shift;

/* The next ticket is drawn early, and posted when that has stopped being a wait. A barrier comes before it is read. */
LW_DEVICE void lw_draw_ticket(lw_shift *shift) {
    if (lw_thread() == 0) shift->next = lw_atomic_add(shift->taken, 1U);
}

LW_DEVICE void lw_post_ticket(const lw_shift *shift, LW_LOCAL lw_desk *desk) {
    if (lw_thread() == 0) desk->tickets[(shift->done + 1) % 2] = shift->next;
}

LW_DEVICE lw_u32 lw_next_ticket(lw_shift *shift, const LW_LOCAL lw_desk *desk) {
    return desk->tickets[++shift->done % 2];
}

LW_DEVICE lw_u32 lw_first_ticket(lw_shift *shift, LW_LOCAL lw_desk *desk, lw_u32 units) {
    shift->units = units;
    if (lw_thread() == 0) desk->tickets[0] = lw_atomic_add(shift->taken, 1U);
    lw_sync();
    return desk->tickets[0];
}

#endif
