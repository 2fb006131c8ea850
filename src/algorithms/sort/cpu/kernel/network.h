/* Odd-even transposition of plain numbers, as a pipeline in vector registers. It sorts an array that is already cut
 * into ascending bins of up to LW_PHASES numbers, wherever the cuts lie. Needs lw_number and LW_NUMBER_BYTES. */
#ifndef LW_ALGORITHMS_SORT_CPU_KERNEL_NETWORK_H
#define LW_ALGORITHMS_SORT_CPU_KERNEL_NETWORK_H

#include "algorithms/sort/cpu/protocol.h"

#if defined(__AVX512F__)
#define LW_VECTOR_BYTES 64
#elif defined(__AVX2__)
#define LW_VECTOR_BYTES 32
#else
#define LW_VECTOR_BYTES 16
#endif
typedef lw_number lw_numbers __attribute__((vector_size(LW_VECTOR_BYTES)));
#define LW_LANES (LW_VECTOR_BYTES / LW_NUMBER_BYTES)

#define LW_LIST_2_(index, k) index(k), index((k) + 1)
#define LW_LIST_4_(index, k) LW_LIST_2_(index, k), LW_LIST_2_(index, (k) + 2)
#define LW_LIST_8_(index, k) LW_LIST_4_(index, k), LW_LIST_4_(index, (k) + 4)
#if LW_LANES == 16
#define LW_LIST_(index) LW_LIST_8_(index, 0), LW_LIST_8_(index, 8)
#elif LW_LANES == 8
#define LW_LIST_(index) LW_LIST_8_(index, 0)
#elif LW_LANES == 4
#define LW_LIST_(index) LW_LIST_4_(index, 0)
#else
#define LW_LIST_(index) LW_LIST_2_(index, 0)
#endif

/* Lane k is lane index(k) of `first` followed by `second`. */
#if defined(__clang__)
#define LW_PICK(first, second, index) __builtin_shufflevector(first, second, LW_LIST_(index))
#else
#define LW_PICK(first, second, index) __builtin_shuffle(first, second, (lw_numbers){LW_LIST_(index)})
#endif
#define LW_EVEN_LANE(k) (2 * (k))
#define LW_ODD_LANE(k) (2 * (k) + 1)
#define LW_EARLIER_LANE(k) (LW_LANES - 1 + (k))
#define LW_LOW_IN_TURN(k) ((k) / 2 + (k) % 2 * LW_LANES)
#define LW_HIGH_IN_TURN(k) (LW_LOW_IN_TURN(k) + LW_LANES / 2)

#if LW_VECTOR_BYTES == 64 && LW_NUMBER_BYTES == 8
#define LW_KEEP_EXTREME_(name, a, b, takes_b) __asm__("vp" name "uq %2, %1, %0" : "=v"(a) : "v"(a), "v"(b))
#elif LW_VECTOR_BYTES > 16 && LW_NUMBER_BYTES == 4
#define LW_KEEP_EXTREME_(name, a, b, takes_b) __asm__("vp" name "ud %2, %1, %0" : "=v"(a) : "v"(a), "v"(b))
#else
#define LW_KEEP_EXTREME_(name, a, b, takes_b) ((a) ^= ((a) ^ (b)) & (lw_numbers)(takes_b))
#endif

LW_DEVICE lw_numbers lw_lesser_lanes(lw_numbers a, lw_numbers b) {
    LW_KEEP_EXTREME_("min", a, b, b < a);
    return a;
}

/* Its test is the same as the other's, so that they can share it. */
LW_DEVICE lw_numbers lw_greater_lanes(lw_numbers a, lw_numbers b) {
    LW_KEEP_EXTREME_("max", b, a, b < a);
    return b;
}

/* Each phase orders the pairs (even[k], odd[k]), and then delays the stream by one number, which pairs each with its
 * other neighbour. Both arrays need margins. */
LW_DEVICE void lw_transpose_bins(lw_number *to, lw_number *from, lw_u32 count) {
    _Static_assert((LW_PHASES + 2 * LW_LANES) * LW_NUMBER_BYTES <= LW_NETWORK_MARGIN, "the margins are too narrow");
    lw_numbers earlier[LW_PHASES] = {0};
    __builtin_memset(from + count, 0xFF, (LW_PHASES + 2 * LW_LANES) * sizeof *from);
    for (lw_u64 at = 0; at < count + LW_PHASES; at += 2 * LW_LANES) {
        lw_numbers first, second;
        __builtin_memcpy(&first, from + at, sizeof first);
        __builtin_memcpy(&second, from + at + LW_LANES, sizeof second);
        lw_numbers even = LW_PICK(first, second, LW_EVEN_LANE), odd = LW_PICK(first, second, LW_ODD_LANE);
#pragma GCC unroll 32
        for (lw_u32 phase = 0; phase < LW_PHASES; phase++) {
            const lw_numbers lesser = lw_lesser_lanes(even, odd), greater = even ^ odd ^ lesser;
            even = LW_PICK(earlier[phase], greater, LW_EARLIER_LANE);
            odd = lesser;
            earlier[phase] = greater;
        }
        first = LW_PICK(even, odd, LW_LOW_IN_TURN);
        second = LW_PICK(even, odd, LW_HIGH_IN_TURN);
        __builtin_memcpy(to + at - LW_PHASES, &first, sizeof first);
        __builtin_memcpy(to + at - LW_PHASES + LW_LANES, &second, sizeof second);
    }
}

#endif
