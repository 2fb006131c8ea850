/* Counts of bits. */
#ifndef LANEWORK_DEVICE_BITS_H
#define LANEWORK_DEVICE_BITS_H

#include <lanework/platform.h>

LW_DEVICE lw_u32 lw_count_bits(lw_u64 bits) {
#if defined(LW_TARGET_CUDA)
    return (lw_u32)(__popc((lw_u32)bits) + __popc((lw_u32)(bits >> 32)));
#elif defined(LW_TARGET_OPENCL)
    return popcount((lw_u32)bits) + popcount((lw_u32)(bits >> 32));
#else
    return (lw_u32)__builtin_popcountl(bits);
#endif
}

/* The place of the highest bit that is set. There must be one. */
LW_DEVICE lw_u32 lw_highest_bit(lw_u64 bits) {
#if defined(LW_TARGET_CUDA)
    return 63 - (lw_u32)__clzll((long long)bits);
#elif defined(LW_TARGET_OPENCL)
    return 63 - (lw_u32)clz(bits);
#else
    return 63 - (lw_u32)__builtin_clzl(bits);
#endif
}

/* 64 if none is set. */
LW_DEVICE lw_u32 lw_lowest_bit(lw_u64 bits) { return lw_count_bits(~bits & (bits - 1)); }

#endif
