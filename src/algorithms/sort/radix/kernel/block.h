/* How a block's threads share items, and find bounds on their codes. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_BLOCK_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_BLOCK_H

#include "algorithms/sort/kernel/items.h"
#include "algorithms/sort/radix/protocol.h"
#include "jit/kernel/resident.h"

enum {
    LW_TILE = LW_THREADS * LW_ITEMS,
    LW_WARPS = LW_THREADS / LW_WARP_SIZE,
    LW_WARP_ROUNDS = LW_PARTS_(LW_WARPS, LW_WARP_SIZE), /* for a warp's lanes to look at all warps */
    LW_DIGITS = 1 << LW_DIGIT_BITS,
    LW_CODE_WIDTH = 8 * sizeof(lw_code),
    LW_CODE_DIGITS = LW_PARTS_(LW_CODE_BITS, LW_DIGIT_BITS),
    LW_HALVES = LW_CODE_WIDTH / 32,
    LW_BATCH = LW_ITEMS < 4 ? LW_ITEMS : 4 /* items that go through several steps together, which saves registers */
};

/* A thread's own items are warp-striped. These are the place of its item lw_k_, and whether that is among the first
 * `count`. */
LW_DEVICE lw_u32 lw_first_own(void) { return lw_warp() * LW_WARP_SIZE * LW_ITEMS + lw_lane(); }
#define LW_OWN_PLACE (lw_first_own() + lw_k_ * LW_WARP_SIZE)
#define LW_EXISTS(count) ((lw_i32)(lw_k_ * LW_WARP_SIZE) < (lw_i32)((count)-lw_first_own()))
#define LW_STRIPED_PLACE (lw_k_ * LW_THREADS + lw_thread())
#define LW_EACH_SHARE(k, count) LW_NO_UNROLL for (lw_u32 k = lw_thread(); (k) < (count); (k) += LW_THREADS)
#define LW_EACH_BATCH_OF_ITEMS(done) \
    LW_UNROLL                        \
    for (lw_u32 done = 0; (done) < LW_ITEMS; (done) += LW_BATCH)

#define LW_EITHER(a, b) ((a) | (b))

/* A condition that is the same in all threads. A compiler that knows so needs no code for warps that have split. */
LW_DEVICE lw_bool lw_agreed(lw_bool holds) { return LW_PTX_ARCH ? lw_any(holds, LW_WARP_SIZE) : holds; }

/* The same number. A compiler would work out all that follows from a thread's number before a loop, and spill it. */
LW_DEVICE lw_u32 lw_afresh(lw_u32 number) { return LW_PTX_ARCH ? lw_shuffle(number, lw_lane(), LW_WARP_SIZE) : number; }

/* For a warp: the sum of the totals of the warps before `end`. */
LW_DEVICE lw_u32 lw_total_before(const LW_LOCAL lw_u32 *totals, lw_u32 end) {
    lw_u32 sum = 0;
    LW_EACH_ITEM_(LW_WARP_ROUNDS) {
        const lw_u32 warp = lw_k_ * LW_WARP_SIZE + lw_lane(), total = totals[warp % LW_WARPS];
        sum += warp < end ? total : 0;
    }
    return lw_warp_reduce(sum, lw_op_add, LW_WARP_SIZE);
}

typedef struct {
    lw_code least, greatest;
} lw_extent;

/* Bounds that are found for each half of the codes by itself, which is far quicker. They are equal only if the codes
 * are. */
typedef struct {
    lw_u32 least[LW_HALVES], greatest[LW_HALVES];
} lw_box;

LW_DEVICE lw_box lw_empty_box(void) {
    lw_box box;
    LW_EACH_ITEM_(LW_HALVES) box.least[lw_k_] = ~0U, box.greatest[lw_k_] = 0;
    return box;
}

LW_DEVICE void lw_widen_box(lw_box *box, lw_code code) {
    LW_EACH_ITEM_(LW_HALVES) {
        const lw_u32 part = (lw_u32)(code >> 32 * lw_k_);
        box->least[lw_k_] = lw_op_min(box->least[lw_k_], part),
        box->greatest[lw_k_] = lw_op_max(box->greatest[lw_k_], part);
    }
}

LW_DEVICE lw_extent lw_warp_box(lw_box box) {
    lw_extent extent = {0, 0};
    LW_EACH_ITEM_(LW_HALVES) {
        extent.least |= (lw_code)lw_warp_reduce(box.least[lw_k_], lw_op_min, LW_WARP_SIZE) << 32 * lw_k_;
        extent.greatest |= (lw_code)lw_warp_reduce(box.greatest[lw_k_], lw_op_max, LW_WARP_SIZE) << 32 * lw_k_;
    }
    return extent;
}

LW_DEVICE void lw_post_box(lw_box own, LW_LOCAL lw_extent *of_warps) {
    const lw_extent extent = lw_warp_box(own);
    if (lw_lane() == 0) of_warps[lw_warp()] = extent;
}

/* For a warp, after all have posted theirs and met. */
LW_DEVICE lw_extent lw_block_box(const LW_LOCAL lw_extent *of_warps) {
    lw_box box = lw_empty_box();
    LW_EACH_ITEM_(LW_WARP_ROUNDS) {
        const lw_extent other = of_warps[(lw_k_ * LW_WARP_SIZE + lw_lane()) % LW_WARPS];
        lw_widen_box(&box, other.least), lw_widen_box(&box, other.greatest);
    }
    return lw_warp_box(box);
}

/* The least and the greatest of the block's codes. Has barriers before and within. */
LW_DEVICE lw_extent lw_exact_extent(const lw_code *codes, lw_u32 count, LW_LOCAL lw_extent *of_warps) {
    lw_extent own = {codes[0], codes[0]};
    LW_EACH_ITEM_(count)
        own.least = lw_op_min(own.least, codes[lw_k_]), own.greatest = lw_op_max(own.greatest, codes[lw_k_]);
    own.least = lw_warp_reduce(own.least, lw_op_min, LW_WARP_SIZE);
    own.greatest = lw_warp_reduce(own.greatest, lw_op_max, LW_WARP_SIZE);
    lw_sync();
    if (lw_lane() == 0) of_warps[lw_warp()] = own;
    lw_sync();
    LW_NO_UNROLL
    for (lw_u32 warp = 0; warp < LW_WARPS; warp++) {
        const lw_extent other = of_warps[warp];
        own.least = lw_op_min(own.least, other.least), own.greatest = lw_op_max(own.greatest, other.greatest);
    }
    return own;
}

#endif
