/* How loops on a CPU move items. */
#ifndef LW_JIT_KERNEL_CPU_MEMORY_H
#define LW_JIT_KERNEL_CPU_MEMORY_H

#include <lanework/device.h>

enum { LW_LINE = 64 };

/* GCC takes a function that only prefetches to do nothing, and drops its calls; the empty assembly prevents that.
 * Addresses are integers, since they may lie outside any array. */
#define LW_PREFETCH_(address, locality)                           \
    do {                                                          \
        __builtin_prefetch((const void *)(address), 0, locality); \
        __asm__ volatile("");                                     \
    } while (0)
// NOLINTBEGIN(performance-no-int-to-ptr)
LW_DEVICE void lw_prefetch_to_l1(lw_u64 address) { LW_PREFETCH_(address, 3); }
LW_DEVICE void lw_prefetch_to_l2(lw_u64 address) { LW_PREFETCH_(address, 2); }
// NOLINTEND(performance-no-int-to-ptr)

/* Stores that bypass the cache need not read the line first, which saves a third of a copy's traffic. */
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
#if defined(__AVX512F__)
typedef char lw_vector __attribute__((vector_size(64), may_alias));
#elif defined(__AVX__)
typedef char lw_vector __attribute__((vector_size(32), may_alias));
#else
typedef char lw_vector __attribute__((vector_size(16), may_alias));
#endif
LW_DEVICE void lw_stream_vector(lw_vector *to, lw_vector data) {
#if defined(__AVX__)
    __asm__("vmovntdq %1, %0" : "=m"(*to) : "v"(data));
#else
    __asm__("movntdq %1, %0" : "=m"(*to) : "x"(data));
#endif
}
LW_DEVICE void lw_finish_streaming(void) { __asm__ volatile("sfence" ::: "memory"); }
#else
typedef char lw_vector __attribute__((vector_size(16), may_alias));
LW_DEVICE void lw_stream_vector(lw_vector *to, lw_vector data) { *to = data; }
LW_DEVICE void lw_finish_streaming(void) {}
#endif

/* Bytes [begin, end), which are whole lines of `to`. */
LW_DEVICE void lw_stream_lines(char *to, const char *from, lw_u64 begin, lw_u64 end) {
    for (lw_u64 at = begin; at < end; at += sizeof(lw_vector)) {
        lw_vector data;
        __builtin_memcpy(&data, from + at, sizeof data);
        lw_stream_vector((lw_vector *)(to + at), data);
    }
}

/* Streams one of a series of consecutive batches, of whole lines' size, to any address. The bytes after its last whole
 * line wait for the next batch, in the line of room before `batch`. */
LW_DEVICE void lw_stream_out(char *to, char *batch, lw_u64 size, lw_bool is_first, lw_bool is_last) {
    const lw_u64 shift = (lw_u64)to % LW_LINE;
    if (is_first) __builtin_memcpy(to, batch, LW_LINE - shift);
    lw_stream_lines(to - shift, batch - shift, is_first ? LW_LINE : 0, size);
    if (is_last)
        __builtin_memcpy(to + size - shift, batch + size - shift, shift);
    else if (shift)
        __builtin_memcpy(batch - LW_LINE, batch + size - LW_LINE, LW_LINE);
}

/* A copy whose whole lines may be streamed. */
LW_DEVICE void lw_write_bytes(char *to, const char *from, lw_u64 size, lw_bool streams) {
    const lw_u64 to_line = (0 - (lw_u64)to) % LW_LINE, head = streams && to_line < size ? to_line : size;
    const lw_u64 end = size - (size - head) % LW_LINE;
    if (head) __builtin_memcpy(to, from, head);
    lw_stream_lines(to, from, head, end);
    if (end < size) __builtin_memcpy(to + end, from + end, size - end);
}

/* *to = is_first ? *first : *second, without a branch and one field-sized unit at a time. GCC then keeps a struct in
 * registers and can vectorise over it; copied whole, it goes through memory. */
#define LW_BLEND_UNITS_(unit)                                                                      \
    if (alignment == sizeof(unit)) {                                                               \
        const unit mask = (unit)(0 - (unit)is_first);                                              \
        _Pragma("GCC unroll 32") for (lw_u32 k = 0; k < size / sizeof(unit); k++)((unit *)to)[k] = \
            (((const unit *)first)[k] & mask) | (((const unit *)second)[k] & (unit)~mask);         \
    }
LW_DEVICE void lw_blend(void *to, const void *first, const void *second, lw_bool is_first, lw_u32 size,
                        lw_u32 alignment) {
    LW_BLEND_UNITS_(lw_u8)
    LW_BLEND_UNITS_(lw_u16)
    LW_BLEND_UNITS_(lw_u32)
    LW_BLEND_UNITS_(lw_u64)
}

#define LW_IS_BLENDED(type) (sizeof(type) != __alignof__(type) && sizeof(type) <= 32 * __alignof__(type))
#define LW_MOVE_ITEM(type, to, first, second, is_first)                                  \
    if (LW_IS_BLENDED(type))                                                             \
        lw_blend(&(to), &(first), &(second), is_first, sizeof(type), __alignof__(type)); \
    else                                                                                 \
        (to) = (is_first) ? (first) : (second)

#endif
