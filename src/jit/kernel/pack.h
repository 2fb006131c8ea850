/* Items of any size, packed in an array of 32-bit words that stays in registers. */
#ifndef LW_JIT_KERNEL_PACK_H
#define LW_JIT_KERNEL_PACK_H

#include <lanework/device.h>

/* Item k. Whole words and shifts, unlike copies of bytes, keep compilers from splitting the accesses. */
LW_DEVICE void lw_get_item(void *item, lw_u32 size, const lw_u32 *words, lw_u32 k) {
    const lw_u32 unit = LW_POWER_IN_(size, 4);
    LW_UNROLL
    for (lw_u32 at = 0; at < size; at += unit) {
        const lw_u32 byte = k * size + at, bits = words[byte / 4] >> byte % 4 * 8;
        lw_copy_bytes((char *)item + at, &bits, unit);
    }
}

LW_DEVICE lw_u32 lw_insert_bytes(lw_u32 word, lw_u32 bits, lw_u32 byte, lw_u32 size) {
    if (size == 4) return bits;
#if defined(LW_TARGET_CUDA)
    const lw_u32 nibbles = (size == 1 ? 0xFU : 0xFFU) << 4 * byte;
    return __byte_perm(word, bits, (0x3210U & ~nibbles) | (0x54U << 4 * byte & nibbles));
#else
    const lw_u32 mask = (size == 1 ? 0xFFU : 0xFFFFU) << 8 * byte;
    return (word & ~mask) | (bits << 8 * byte & mask);
#endif
}

LW_DEVICE void lw_put_item(const void *item, lw_u32 size, lw_u32 *words, lw_u32 k) {
    const lw_u32 unit = LW_POWER_IN_(size, 4);
    LW_UNROLL
    for (lw_u32 at = 0; at < size; at += unit) {
        const lw_u32 byte = k * size + at;
        lw_u32 bits = 0;
        lw_copy_bytes(&bits, (const char *)item + at, unit);
        words[byte / 4] = lw_insert_bytes(words[byte / 4], bits, byte % 4, unit);
    }
}

#endif
