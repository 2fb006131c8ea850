/* Kernels for test_block_sort.c. It hides all but the one that it launches, or OpenCL would compile each of them. */
#include <lanework/device.h>
#include <lanework/device/sort.h>

#if !defined(LW_DECLARED_card)
typedef struct {
    lw_i32 rank;
    lw_u32 number;
} card;
#endif

#if !defined(THREADS)
#define THREADS 150
#define ITEMS 3
#endif

enum { TILE = THREADS * ITEMS };

/* A negative rank is no item, and a fault. With `noise`, that many of 256 answers are wrong. */
LW_DEVICE lw_bool ranks_lower(card a, card b, lw_u32 noise, int *faults) {
    *faults += (a.rank < 0) | (b.rank < 0);
    return (a.rank < b.rank) != (((a.number * 977 + b.number) * 0x9E3779B1U >> 24) < noise);
}
#define RANKS_LOWER(a, b) ranks_lower(a, b, noise, &faults)

/* Sorts the block's tile of `keys` alone, and that of `paired` with its `values`. */
#define SORT_BOTH(sort, sort_pairs)                                \
    LW_SHARED union {                                              \
        LW_SORT_STORAGE(card, THREADS, ITEMS) keys;                \
        LW_SORT_PAIRS_STORAGE(card, lw_u64, THREADS, ITEMS) pairs; \
    } storage;                                                     \
    const lw_u64 first = lw_block() * TILE;                        \
    card cards[ITEMS];                                             \
    lw_u64 tags[ITEMS];                                            \
    int faults = 0;                                                \
    lw_load_blocked(keys + first, cards, LW_FULL_TILE);            \
    sort;                                                          \
    lw_store_blocked(cards, keys + first, LW_FULL_TILE);           \
    lw_sync();                                                     \
    lw_load_blocked(paired + first, cards, LW_FULL_TILE);          \
    lw_load_blocked(values + first, tags, LW_FULL_TILE);           \
    sort_pairs;                                                    \
    lw_store_blocked(cards, paired + first, LW_FULL_TILE);         \
    lw_store_blocked(tags, values + first, LW_FULL_TILE);          \
    all_faults[lw_block() * THREADS + lw_thread()] = faults

#if !defined(ONLY) || defined(ONLY_block_sorts)
LW_KERNEL void block_sorts(LW_GLOBAL card *keys, LW_GLOBAL card *paired, LW_GLOBAL lw_u64 *values,
                           const LW_GLOBAL lw_i64 *valids, LW_GLOBAL int *all_faults, lw_u32 width, lw_u32 noise) {
    const lw_i64 valid = valids[lw_block() * THREADS];
    (void)width;
    SORT_BOTH(lw_block_sort(cards, RANKS_LOWER, valid, &storage.keys),
              lw_block_sort_pairs(cards, tags, RANKS_LOWER, valid, &storage.pairs));
}
#endif

#if !defined(ONLY) || defined(ONLY_warp_sorts)
LW_KERNEL void warp_sorts(LW_GLOBAL card *keys, LW_GLOBAL card *paired, LW_GLOBAL lw_u64 *values,
                          const LW_GLOBAL lw_i64 *valids, LW_GLOBAL int *all_faults, lw_u32 width, lw_u32 noise) {
    const lw_i64 valid = valids[lw_block() * THREADS + lw_thread() / width * width];
    SORT_BOTH(lw_warp_sort(cards, RANKS_LOWER, width, valid, &storage.keys),
              lw_warp_sort_pairs(cards, tags, RANKS_LOWER, width, valid, &storage.pairs));
}
#endif

#if !defined(ONLY) || defined(ONLY_single_keys)
/* 40 threads sort the keys 7t mod 40. Then the lanes 8 to 15 alone turn theirs around. */
LW_KERNEL void single_keys(LW_GLOBAL int *out) {
    LW_SHARED LW_SORT_STORAGE(int, 40, 1) storage;
    const int t = (int)lw_thread();
    int key[1] = {7 * t % 40};
    lw_block_sort(key, lw_op_less, LW_FULL_TILE, &storage);
    out[t] = key[0];
#if !defined(WARPS_DEPEND)
    lw_sync();
    if (t / 8 == 1) lw_warp_sort(key, lw_op_greater, 8, LW_FULL_TILE, &storage);
    out[40 + t] = key[0];
#endif
}
#endif

#if !defined(ONLY) || defined(ONLY_radix_ranks)
#if !defined(BITS)
#define BITS 8
#endif

/* Ranks each block's digits in place, and keeps where each digit starts. */
LW_KERNEL void radix_ranks(LW_GLOBAL lw_u32 *all_digits, const LW_GLOBAL lw_i64 *valids, LW_GLOBAL lw_u32 *starts) {
    LW_SHARED LW_RANK_STORAGE(BITS, THREADS) storage;
    lw_u32 digits[ITEMS];
    lw_load_warp_striped(all_digits + lw_block() * TILE, digits, LW_FULL_TILE);
    lw_block_radix_rank(digits, digits, valids[lw_block()], &storage); // NOLINT(bugprone-sizeof-expression)
    lw_store_warp_striped(digits, all_digits + lw_block() * TILE, LW_FULL_TILE);
    for (lw_u32 digit = lw_thread(); digit < 1 << BITS; digit += THREADS)
        starts[(lw_block() << BITS) + digit] = lw_digit_start(digit, &storage);
}
#endif
