/* Moving the chosen items of a vector together, for the sizes that LW_COMPRESSES accepts where it is defined. */
#ifndef LW_JIT_KERNEL_CPU_COMPRESS_H
#define LW_JIT_KERNEL_CPU_COMPRESS_H

#include "jit/kernel/cpu_memory.h"

#if defined(__AVX512VBMI2__) && !defined(__SANITIZE_ADDRESS__)
#define LW_COMPRESSES(size) ((size) <= 8 && ((size) & ((size)-1)) == 0)

/* A bit for each of 64 flags. */
LW_DEVICE lw_u64 lw_bits_of_flags(const lw_u8 *flags) {
    lw_vector vector;
    lw_u64 bits;
    __builtin_memcpy(&vector, flags, sizeof vector);
    __asm__("vptestmb %1, %1, %0" : "=k"(bits) : "v"(vector));
    return bits;
}

/* Copies those of 64 items that have their bit set, and may overwrite a vector's bytes after them. */
LW_DEVICE void lw_compress(char *to, const char *from, lw_u64 bits, lw_u32 size) {
    const lw_u32 lanes = sizeof(lw_vector) / size;
    for (lw_u32 k = 0; k < size; k++) {
        const lw_u64 own = bits >> k * lanes & lw_lane_bits(lanes);
        lw_vector items;
        __builtin_memcpy(&items, from + k * sizeof items, sizeof items);
#define LW_COMPRESS_(bytes, suffix) \
    if (size == (bytes)) __asm__("vpcompress" suffix " %0, %0%{%1%}" : "+v"(items) : "Yk"(own))
        LW_COMPRESS_(1, "b");
        LW_COMPRESS_(2, "w");
        LW_COMPRESS_(4, "d");
        LW_COMPRESS_(8, "q");
        __builtin_memcpy(to, &items, sizeof items);
        to += lw_count_bits(own) * size;
    }
}
#elif defined(__AVX2__) && !defined(__SANITIZE_ADDRESS__)
#define LW_COMPRESSES(size) ((size) == 4 || (size) == 8)
typedef lw_u32 lw_eight __attribute__((vector_size(32)));

LW_DEVICE lw_u64 lw_bits_of_flags(const lw_u8 *flags) {
    lw_u64 bits = 0;
    for (lw_u32 first = 0, own; first < 64; first += sizeof(lw_eight)) {
        lw_eight vector;
        __builtin_memcpy(&vector, flags + first, sizeof vector);
        __asm__("vpmovmskb %1, %0" : "=r"(own) : "x"(vector << 7));
        bits |= (lw_u64)own << first;
    }
    return bits;
}

/* A table has, for each mask, the numbers of the words that it keeps, in four bits each. Each step makes the entries
 * for one lower bit: without its item, and with the item's put in front. */
#define LW_SINGLE_0_(later) (later), (later) << 4
#define LW_SINGLE_1_(later) LW_SINGLE_0_(later), LW_SINGLE_0_((later) << 4 | 1)
#define LW_SINGLE_2_(later) LW_SINGLE_1_(later), LW_SINGLE_1_((later) << 4 | 2)
#define LW_SINGLE_3_(later) LW_SINGLE_2_(later), LW_SINGLE_2_((later) << 4 | 3)
#define LW_SINGLE_4_(later) LW_SINGLE_3_(later), LW_SINGLE_3_((later) << 4 | 4)
#define LW_SINGLE_5_(later) LW_SINGLE_4_(later), LW_SINGLE_4_((later) << 4 | 5)
#define LW_SINGLE_6_(later) LW_SINGLE_5_(later), LW_SINGLE_5_((later) << 4 | 6)
#define LW_PAIR_0_(later) (later), (later) << 8 | 0x10
#define LW_PAIR_1_(later) LW_PAIR_0_(later), LW_PAIR_0_((later) << 8 | 0x32)
#define LW_PAIR_2_(later) LW_PAIR_1_(later), LW_PAIR_1_((later) << 8 | 0x54)

LW_DEVICE void lw_compress(char *to, const char *from, lw_u64 bits, lw_u32 size) {
    static const lw_u32 singles[] = {LW_SINGLE_6_(0U), LW_SINGLE_6_(7U)}, pairs[] = {LW_PAIR_2_(0U), LW_PAIR_2_(0x76U)};
    const lw_u32 lanes = sizeof(lw_eight) / size;
    for (lw_u32 k = 0; k < 2 * size; k++, bits >>= lanes) {
        const lw_u32 own = bits & lw_lane_bits(lanes);
        const lw_eight sources = (size == 4 ? singles : pairs)[own] >> (lw_eight){0, 4, 8, 12, 16, 20, 24, 28};
        lw_eight items;
        __builtin_memcpy(&items, from + k * sizeof items, sizeof items);
        __asm__("vpermd %0, %1, %0" : "+x"(items) : "x"(sources));
        __builtin_memcpy(to, &items, sizeof items);
        to += lw_count_bits(own) * size;
    }
}
#endif

#endif
