/* A block's shared memory. A bundle is a leaf of several whole segments. */
#ifndef LW_ALGORITHMS_SORT_RADIX_KERNEL_BENCH_H
#define LW_ALGORITHMS_SORT_RADIX_KERNEL_BENCH_H

#include "algorithms/sort/radix/kernel/block.h"

/* A token stands for an item while the block works out their order. It is the item's code where that is narrow and says
 * all. Or else it is the item's place in shared memory, where the items then stay as they were loaded. */
#define LW_TOKENS_ARE_CODES (LW_CODES_SAY_ALL && LW_CODE_BITS <= 32 && !LW_IS_BUNDLE && !LW_SCATTERS)
#if LW_TOKENS_ARE_CODES
typedef lw_u32 lw_token;
#else
typedef lw_u16 lw_token;
#endif

enum {
    LW_BINS = LW_THREADS * LW_OWN_BINS,
    LW_PADDED_TILE = LW_TILE + LW_TILE / 32 + LW_ITEMS + 1,
    LW_OWN_SAMPLES = LW_CELLS / LW_THREADS,
    LW_SORTED_SAMPLES = LW_OWN_SAMPLES < LW_ITEMS / 2 ? LW_OWN_SAMPLES : LW_ITEMS / 2,
    LW_HALF_RUN = LW_ITEMS / 2,
    LW_SUMMED_CHUNKS = LW_PARTS_(LW_THREADS, LW_DIGITS / 2)
};

/* An errand, as a block holds it. Kernels read it again after each barrier, since a compiler
 * would otherwise hold a flag for each of a thread's items. */
typedef struct {
    lw_u64 begin, origin; /* where the items go, and what the places they come from count from */
    lw_u32 count, target, has_twins;
    lw_u32 window;  /* how many rows to look at at once */
    lw_u32 counted; /* the items of a counted bucket up to and with these */
    lw_code least;  /* of such a bucket */
    lw_errand errand;
    lw_bucket bucket, parent; /* if it has them */
} lw_task;

/* What a block has of a level's errands beyond its next task. A number of `errands` or more stands for none. */
typedef struct {
    lw_errand errand;
    lw_u32 number, ticket; /* of that one, and of the one after it */
    lw_u32 level, errands, taken;
} lw_scouting;

/* Of 32 items that are cut into segments, or into the runs that they are gathered from. */
typedef struct __attribute__((aligned(8))) {
    lw_u32 heads; /* a bit for each item but the first that starts one */
    lw_u32 open;  /* the one that the first is in: a segment's start, or a run's number */
} lw_marks;

/* What the steps of a task need for a while. */
typedef union {
    struct {
        __attribute__((aligned(16)))
        lw_u32 bins[LW_BINS + 4 + LW_WARP_SIZE]; /* then their end, and some for absent items */
        union {
            lw_u32 tags[LW_PADDED_TILE];
            lw_u16 lengths[LW_TILE]; /* of segments, by their starts */
        };
    } binning;
    struct {
        union {
            lw_u16 order[LW_TILE + 2]; /* of places, and then one that none is past */
            lw_u32 pairs[LW_TILE / 2 + 1];
        };
        union {
            lw_code splitters[LW_DIGITS];
            lw_place distances[LW_DIGITS]; /* from each digit's places in the order to those in the target */
        };
        lw_u32 rises[LW_WARPS];
        __attribute__((aligned(16))) lw_u32 starts[LW_DIGITS + 1];
        union {
            __attribute__((aligned(16))) lw_u32 counts[LW_WARPS][LW_DIGITS];
            lw_token tokens[LW_TILE];
        };
    } tile;
#if LW_SCATTERS
    lw_u32 tallies[LW_TILE];
#elif LW_HAS_LEVELS
    lw_u32 counts[LW_PADDED_TILE];
    struct {
        lw_u32 cells[LW_CELLS], digits[LW_DIGITS];
    } sample;
    struct {
        lw_place sums[LW_SUMMED_CHUNKS][LW_DIGITS], starts[LW_DIGITS + 1];
        lw_u16 next[LW_DIGITS];
        lw_bool is_head[LW_DIGITS];
    } children;
#endif
} lw_room;

typedef struct {
    union {
        struct {
            lw_room room;
#if !LW_TOKENS_ARE_CODES
            lw_key keys[LW_TILE];
#endif
#if LW_HAS_VALUES
            lw_value values[LW_TILE];
#endif
        };
#if LW_HAS_LEVELS
        LW_SORT_STORAGE(lw_code, LW_THREADS, LW_SORTED_SAMPLES) sample_sort;
        struct {
            lw_u32 kept_counts[LW_CODES_SAY_ALL ? LW_PADDED_TILE : 1];
            lw_place far_runs[LW_TILE + LW_UNSUMMED_TILES];
        };
#endif
    };
    lw_task tasks[2]; /* this and the next */
    lw_extent extents[LW_WARPS];
    lw_u32 totals[2][LW_WARPS];
    lw_u32 is_unsorted, groups, late_runs, busy_rounds[2];
    lw_marks marks[LW_TILE / 32];
#if LW_HAS_LEVELS
    lw_place near_runs[LW_NEAR_RUNS];
    lw_u32 runs, last_tile, last_tile_items; /* where the last run is, and how much of it was taken or skipped */
    lw_u32 tickets[2], turns[LW_WARPS];      /* which task each warp is at */
    lw_scouting scouting;
    __attribute__((aligned(16))) lw_u32 bare_counts[LW_DIGITS + 1]; /* zeros between tiles */
#elif LW_SCATTERS
    lw_place digit_totals[LW_WARPS];
    lw_u32 varying, tile;
    lw_u16 strips[LW_MOST_STRIPS + 1]; /* those of the block, and then a ticket that is none */
#endif
    lw_u32 segments, items, longest, is_spoiled;
    lw_u64 bounds[2];
    lw_u32 root;
} lw_bench;

LW_STATIC_ASSERT(sizeof(lw_bench) <= LW_SHARED_BYTES, "the plan has too little shared memory");

/* A register for this would be spilled, and a spill misses the cache. */
LW_DEVICE LW_LOCAL lw_task *lw_current_task(LW_LOCAL lw_bench *bench) {
#if LW_HAS_LEVELS
    return bench->tasks + bench->turns[lw_warp()];
#else
    return bench->tasks;
#endif
}

/* The last warp finds the next task while the items are on their way. */
LW_DEVICE lw_bool lw_is_scout(void) { return lw_warp() == LW_WARPS - 1; }

#if LW_TOKENS_ARE_CODES
LW_DEVICE lw_key lw_key_of_token(const lw_env *env, const LW_LOCAL lw_bench *bench, lw_u32 token) {
    return lw_key_of(env, token);
}
LW_DEVICE lw_code lw_code_of_token(const lw_env *env, const LW_LOCAL lw_bench *bench, lw_u32 token) { return token; }
#else
LW_DEVICE lw_key lw_key_of_token(const lw_env *env, const LW_LOCAL lw_bench *bench, lw_u32 token) {
    return bench->keys[token];
}
LW_DEVICE lw_code lw_code_of_token(const lw_env *env, const LW_LOCAL lw_bench *bench, lw_u32 token) {
    return lw_code_of(env, bench->keys[token]);
}
#endif

/* The sum of the earlier threads' numbers. Has a barrier. */
LW_DEVICE lw_u32 lw_block_sum_before(LW_LOCAL lw_bench *bench, lw_u32 own) {
    const lw_u32 before = lw_warp_exclusive_scan(own, 0, lw_op_add, LW_WARP_SIZE);
    if (lw_lane() == LW_WARP_SIZE - 1) bench->totals[0][lw_warp()] = before + own;
    lw_sync();
    return before + lw_total_before(bench->totals[0], lw_warp());
}

/* In an array that is padded so that neither runs nor stripes share a bank. The step is a constant multiple of 32. */
LW_DEVICE LW_LOCAL lw_u32 *lw_padded(LW_LOCAL lw_u32 *words, lw_u32 place, lw_u32 step) {
    return words + place + place / 32 + (step + step / 32);
}

/* Whether it holds in any thread. Has barriers. */
LW_DEVICE lw_bool lw_is_anywhere(LW_LOCAL lw_bench *bench, lw_bool holds) {
    holds = lw_any(holds, LW_WARP_SIZE);
    lw_sync();
    if (lw_lane() == 0) bench->totals[1][lw_warp()] = holds;
    lw_sync();
    return lw_agreed(lw_total_before(bench->totals[1], LW_WARPS) != 0);
}

LW_DEVICE void lw_clear_marks(LW_LOCAL lw_bench *bench) {
    LW_EACH_SHARE(k, LW_TILE / 32) bench->marks[k].heads = bench->marks[k].open = 0;
}

LW_DEVICE void lw_mark(LW_LOCAL lw_bench *bench, lw_u32 begin, lw_u32 end, lw_u32 name) {
    if (begin % 32) (void)lw_atomic_or(&bench->marks[begin / 32].heads, 1U << begin % 32);
    LW_NO_UNROLL
    for (lw_u32 word = LW_PARTS_(begin, 32); word * 32 < end; word++) bench->marks[word].open = name;
}

/* With the heads up to item `place` + `step`, where the step is a constant. */
LW_DEVICE lw_marks lw_marks_through(const LW_LOCAL lw_bench *bench, lw_u32 place, lw_u32 step) {
    place += step % 32;
    lw_marks marks = (bench->marks + place / 32)[step / 32];
    marks.heads &= ~0U >> (31 - place % 32);
    return marks;
}

LW_DEVICE lw_u32 lw_segment_start(const LW_LOCAL lw_bench *bench, lw_u32 place, lw_u32 step) {
    if (!LW_IS_BUNDLE) return 0;
    const lw_marks marks = lw_marks_through(bench, place, step);
    const lw_u32 start = (place + step % 32) / 32 * 32 + step / 32 * 32 + lw_highest_bit(marks.heads | 1);
    return marks.heads ? start : marks.open;
}

#endif
