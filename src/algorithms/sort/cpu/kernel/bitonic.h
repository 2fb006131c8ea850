/* A bitonic sort of a few vectors of plain numbers. Every comparison puts the lesser number first, so vectors past the
 * end need not exist. */
#ifndef LW_ALGORITHMS_SORT_CPU_KERNEL_BITONIC_H
#define LW_ALGORITHMS_SORT_CPU_KERNEL_BITONIC_H

#include "algorithms/sort/cpu/kernel/network.h"

/* The lesser of two vectors is quick to find only for 32-bit numbers, and from AVX2 on. */
enum {
    LW_BITONIC_NUMBERS =
        LW_NUMBER_BYTES == 4 && LW_VECTOR_BYTES > 16 ? LW_QUICK_BITONIC_NUMBERS : LW_SLOW_BITONIC_VECTORS *LW_LANES
};

#define LW_PARTNER_LANE(k) (((k) ^ LW_DISTANCE) % LW_LANES)
#define LW_LESSER_FIRST(k) ((k) + (LW_PARTNER_LANE(k) < (k)) * LW_LANES)
#define LW_MIRRORED_LANE(k) (LW_LANES - 1 - (k))

/* Orders each lane k with lane k ^ distance, if there are that many. */
#define LW_ORDER_LANES(numbers, distance)                                                                        \
    if ((distance) < LW_LANES) {                                                                                 \
        enum { LW_DISTANCE = (distance) };                                                                       \
        const lw_numbers other = LW_PICK(numbers, numbers, LW_PARTNER_LANE);                                     \
        (numbers) = LW_PICK(lw_lesser_lanes(numbers, other), lw_greater_lanes(numbers, other), LW_LESSER_FIRST); \
    }

LW_DEVICE lw_numbers lw_sorted_lanes(lw_numbers numbers) {
    LW_ORDER_LANES(numbers, 1)
    if (LW_LANES < 4) return numbers;
    LW_ORDER_LANES(numbers, 3)
    LW_ORDER_LANES(numbers, 1)
    if (LW_LANES < 8) return numbers;
    LW_ORDER_LANES(numbers, 7)
    LW_ORDER_LANES(numbers, 2)
    LW_ORDER_LANES(numbers, 1)
    if (LW_LANES < 16) return numbers;
    LW_ORDER_LANES(numbers, 15)
    LW_ORDER_LANES(numbers, 4)
    LW_ORDER_LANES(numbers, 2)
    LW_ORDER_LANES(numbers, 1)
    return numbers;
}

/* The lanes must be bitonic. */
LW_DEVICE lw_numbers lw_merged_lanes(lw_numbers numbers) {
    LW_ORDER_LANES(numbers, 8)
    LW_ORDER_LANES(numbers, 4)
    LW_ORDER_LANES(numbers, 2)
    LW_ORDER_LANES(numbers, 1)
    return numbers;
}

LW_DEVICE void lw_order_vectors(lw_numbers *first, lw_numbers *second, lw_numbers other) {
    const lw_numbers own = *first;
    *first = lw_lesser_lanes(own, other);
    *second = lw_greater_lanes(own, other);
}

static __attribute__((noinline)) void lw_sort_bitonic(lw_number *numbers, lw_u32 count) {
    const lw_u32 used = (count + LW_LANES - 1) / LW_LANES;
    lw_numbers vectors[LW_BITONIC_NUMBERS / LW_LANES];
    vectors[used - 1] = ~(lw_numbers){0};
    __builtin_memcpy(vectors, numbers, count * sizeof *numbers);
    for (lw_u32 k = 0; k < used; k++) vectors[k] = lw_sorted_lanes(vectors[k]);
    for (lw_u32 half = 1; half < used; half *= 2) {
        /* These visit the k that have the distance's bit. The upper half's lanes stay mirrored, and so bitonic. */
        for (lw_u32 k = half; k < used; k = (k + 1) | half)
            lw_order_vectors(vectors + (k ^ (2 * half - 1)), vectors + k,
                             LW_PICK(vectors[k], vectors[k], LW_MIRRORED_LANE));
        for (lw_u32 distance = half / 2; distance; distance /= 2)
            for (lw_u32 k = distance; k < used; k = (k + 1) | distance)
                lw_order_vectors(vectors + k - distance, vectors + k, vectors[k]);
        for (lw_u32 k = 0; k < used; k++) vectors[k] = lw_merged_lanes(vectors[k]);
    }
    __builtin_memcpy(numbers, vectors, count * sizeof *numbers);
}

#endif
