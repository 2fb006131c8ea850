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
    LW_HALF_RUN = LW_ITEMS / 2,
    LW_BANK_TAGS = 128 / sizeof(lw_tag),
    LW_HEAD_WORDS = LW_IS_BUNDLE ? LW_LEAF / 32 : 1,
    LW_LEAF_DIGIT_BITS = 8
};

/* Of 32 items in a bundle. */
typedef struct __attribute__((aligned(8))) {
    lw_u32 heads;      /* a bit for each that starts a segment */
    lw_u32 open_start; /* of the segment that the first is in */
} lw_marks;

typedef struct {
    union {
        struct {
            __attribute__((aligned(16)))
            lw_u32 bins[LW_BINS + 4 + LW_WARP_SIZE]; /* then their end, and some for absent items */
            union {
                lw_tag tags[LW_LEAF + LW_LEAF / LW_BANK_TAGS + LW_ITEMS + 1];
                lw_u16 lengths[LW_LEAF]; /* of segments, by their starts */
            };
        } binning;
        struct {
            lw_code codes[LW_LEAF];
            lw_u16 orders[2][LW_LEAF];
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
    lw_u32 is_unsorted, busy_rounds[2];

    lw_marks marks[LW_HEAD_WORDS];
    lw_u32 segments, items, longest, is_spoiled;
    lw_u64 bounds[2];
    lw_listing listing;
} lw_bench;

LW_STATIC_ASSERT(sizeof(lw_bench) <= LW_SHARED_BYTES, "the plan has too little shared memory");

/* Where the segment starts that has item `place` + `whole_words` * 32. */
LW_DEVICE lw_u32 lw_start_past(const LW_LOCAL lw_bench *bench, lw_u32 place, lw_u32 whole_words) {
    if (!LW_IS_BUNDLE) return 0;
    const lw_marks marks = (bench->marks + place / 32)[whole_words];
    const lw_u32 heads = marks.heads & ~0U >> (31 - place % 32),
                 start = (place / 32 + whole_words) * 32 + lw_highest_bit(heads | 1);
    return heads ? start : marks.open_start;
}

LW_DEVICE lw_u32 lw_segment_start(const LW_LOCAL lw_bench *bench, lw_u32 place) {
    return lw_start_past(bench, place, 0);
}
LW_DEVICE lw_u32 lw_striped_start(const LW_LOCAL lw_bench *bench, lw_u32 k) {
    return lw_start_past(bench, lw_thread(), k * LW_THREADS / 32);
}

#endif
