/* The shared memory of a block that sorts leaves. A bundle is a leaf of several whole segments. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_BENCH_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_BENCH_H

#include "algorithms/sort/radix/kernel/lists.h"

/* A tag stands for an item, and tags rise as the sorted items do. It is the item's code if that is all there is to it.
 * Or else it is the start of its segment, the top of its code and its place. */
#define LW_TAGS_ARE_CODES (LW_IS_BARE && !LW_IS_BUNDLE)
#if LW_TAGS_ARE_CODES
typedef lw_code lw_tag;
#else
typedef lw_u64 lw_tag;
#endif

enum {
    LW_BINS = LW_THREADS * LW_OWN_BINS,
    LW_BANK_TAGS = 128 / sizeof(lw_tag),
    LW_HEAD_WORDS = LW_IS_BUNDLE ? LW_LEAF / 32 : 1,
    LW_LEAF_DIGIT_BITS = 8
};

typedef struct {
    union {
        struct {
            __attribute__((aligned(16))) lw_u32 bins[LW_BINS + LW_WARP_SIZE]; /* the last for items that a leaf lacks */
            union {
                lw_tag tags[LW_LEAF + LW_LEAF / LW_BANK_TAGS + LW_ITEMS + 1];
                lw_u16 lengths[LW_LEAF]; /* of segments, by their starts */
            };
        } binning;
        struct {
            lw_code codes[LW_LEAF];
            lw_u16 order[LW_LEAF];
            LW_RANK_STORAGE(LW_LEAF_DIGIT_BITS, LW_THREADS) ranking;
        } digits;
        struct {
            lw_key keys[LW_LEAF];
#if LW_HAS_VALUES
            lw_value values[LW_LEAF];
#endif
        } items;
    } room;
    lw_stretch leaves[3]; /* the last, this and the next */
    lw_extent extents[LW_WARPS];
    lw_u32 totals[LW_WARPS];
    lw_u32 is_unsorted;

    lw_u32 heads[LW_HEAD_WORDS];       /* a bit for each segment's first item */
    lw_u16 open_starts[LW_HEAD_WORDS]; /* of the segment that has each word's first item */
    lw_u32 segments, items, longest, is_spoiled;
    lw_u64 bounds[2];
    lw_listing listing;
} lw_bench;

LW_STATIC_ASSERT(sizeof(lw_bench) <= LW_SHARED_BYTES, "the plan has too little shared memory");

LW_DEVICE lw_u32 lw_segment_start(const LW_LOCAL lw_bench *bench, lw_u32 place) {
    if (!LW_IS_BUNDLE) return 0;
    const lw_u32 heads = bench->heads[place / 32] & ~0U >> (31 - place % 32);
    return heads ? place / 32 * 32 + lw_highest_bit(heads) : bench->open_starts[place / 32];
}

#endif
