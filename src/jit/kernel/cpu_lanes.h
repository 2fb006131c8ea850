/* Steps across the lanes of a vector of 4- or 8-byte numbers. A CPU has them where LW_PERMUTED_BYTES is defined, for
 * vectors of that size or of 32 bytes. */
#ifndef LW_JIT_KERNEL_CPU_LANES_H
#define LW_JIT_KERNEL_CPU_LANES_H

#include <lanework/device.h>

#if defined(__AVX512DQ__)
#define LW_PERMUTED_BYTES 64
#elif defined(__AVX2__)
#define LW_PERMUTED_BYTES 32
#endif

/* Lane k is lane numbers[k] of the vector, modulo its lanes. There are at least 8. */
#if defined(__clang__)
#define LW_PERMUTE(vector, numbers)                                                        \
    __extension__({                                                                        \
        __typeof__((vector) + 0) lw_permuted_;                                             \
        if (sizeof((vector)[0]) == 4)                                                      \
            __asm__("vpermd %1, %2, %0" : "=v"(lw_permuted_) : "v"(vector), "v"(numbers)); \
        else                                                                               \
            __asm__("vpermq %1, %2, %0" : "=v"(lw_permuted_) : "v"(vector), "v"(numbers)); \
        lw_permuted_;                                                                      \
    })
#else
#define LW_PERMUTE(vector, numbers) __builtin_shuffle(vector, numbers)
#endif

/* A bit for each lane. Without AVX-512 the lanes must have 4 bytes. */
#define LW_SIGN_BITS(vector)             \
    __extension__({                      \
        lw_u32 lw_bits_;                 \
        LW_GET_SIGNS_(lw_bits_, vector); \
        lw_bits_;                        \
    })
#if defined(__AVX512DQ__)
#define LW_GET_SIGNS_(bits, vector)                            \
    if (sizeof((vector)[0]) == 4)                              \
        __asm__("vpmovd2m %1, %0" : "=k"(bits) : "v"(vector)); \
    else                                                       \
        __asm__("vpmovq2m %1, %0" : "=k"(bits) : "v"(vector))
#else
#define LW_GET_SIGNS_(bits, vector) __asm__("vmovmskps %1, %0" : "=r"(bits) : "x"(vector))
#endif

#endif
