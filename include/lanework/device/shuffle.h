/* Values of any plain type, passed between the lanes of a group as 32-bit words. */
#ifndef LANEWORK_DEVICE_SHUFFLE_H
#define LANEWORK_DEVICE_SHUFFLE_H

#include <lanework/device/thread.h>

enum { LW_SHUFFLE_INDEXED_, LW_SHUFFLE_UP_, LW_SHUFFLE_DOWN_, LW_SHUFFLE_XOR_, LW_SHUFFLE_WINDOW_ };

/* Added to a mode: the lanes that call need not be a whole group. Only NVIDIA's hardware must be told. */
enum { LW_AMONG_CALLERS_ = 8 };
#define LW_MODE_(mode) ((mode) % LW_AMONG_CALLERS_)

LW_NEEDS_SHUFFLES_ LW_DEVICE lw_u32 lw_shuffle_word_(lw_u32 word, int mode, lw_u32 operand, lw_u32 width) {
    /* Hardware would wrap a step as long as the group; a step of zero gives the caller's own value. */
    const lw_u32 step = operand < width ? operand : 0;
#if defined(LW_LANES_NVIDIA_)
    const lw_u32 mask = mode & LW_AMONG_CALLERS_ ? __activemask() : lw_group_mask_(width);
    switch (LW_MODE_(mode)) {
    case LW_SHUFFLE_UP_: return __shfl_up_sync(mask, word, step, (int)width);
    case LW_SHUFFLE_DOWN_: return __shfl_down_sync(mask, word, step, (int)width);
    case LW_SHUFFLE_XOR_: return __shfl_xor_sync(mask, word, (int)step, (int)width);
    default: return __shfl_sync(mask, word, (int)operand, (int)width);
    }
#else
    const lw_u32 own = lw_lane() & (width - 1);
    const lw_u32 source = LW_MODE_(mode) == LW_SHUFFLE_UP_     ? own - step
                          : LW_MODE_(mode) == LW_SHUFFLE_DOWN_ ? own + step
                          : LW_MODE_(mode) == LW_SHUFFLE_XOR_  ? own ^ step
                                                               : operand & (width - 1);
    return lw_read_lane_(word, lw_group_start(width) + (source < width ? source : own), width);
#endif
}

/* In a window the result is `operand` lanes on, and is the neighbour's where that is outside the group. Both are
 * shuffled, since only the receiver knows which it needs. */
LW_NEEDS_SHUFFLES_ LW_DEVICE void lw_shuffle_words_(lw_u32 *words, const lw_u32 *neighbour, lw_u32 count, int mode,
                                                    lw_u32 operand, lw_u32 width) {
    const lw_u32 source = LW_MODE_(mode) == LW_SHUFFLE_WINDOW_ ? (lw_lane() & (width - 1)) + operand : operand;
    LW_UNROLL
    for (lw_u32 k = 0; k < count; k++) {
        words[k] = lw_shuffle_word_(words[k], mode, source, width);
        if (LW_MODE_(mode) != LW_SHUFFLE_WINDOW_) continue;
        const lw_u32 other = lw_shuffle_word_(neighbour[k], mode, source, width);
        words[k] = source < width ? words[k] : other;
    }
}

#if defined(LW_TARGET_OPENCL) && LW_PTX_ARCH
/* NVIDIA's OpenCL compiler would put a vector of 64-bit numbers in local memory, to fill it word by word. */
LW_DEVICE void lw_from_words_(void *to, const lw_u32 *words, lw_u32 size) {
    if (size % 16) {
        lw_copy_bytes(to, words, size);
        return;
    }
    LW_UNROLL
    for (lw_u32 k = 0; k < size / 8; k++) {
        const lw_u64 pair = upsample(words[2 * k + 1], words[2 * k]);
        lw_copy_bytes((char *)to + 8 * k, &pair, 8);
    }
}
#else
#define lw_from_words_ lw_copy_bytes
#endif

#define LW_SHUFFLE_IN_PLACE_(variable, neighbour, mode, operand, width)                           \
    lw_u32 lw_words_[2][(sizeof(variable) + 3) / 4] = {{0}};                                      \
    lw_copy_bytes(lw_words_[0], &(variable), sizeof(variable));                                   \
    lw_copy_bytes(lw_words_[1], &(neighbour), sizeof(variable));                                  \
    lw_shuffle_words_(lw_words_[0], lw_words_[1], sizeof lw_words_[0] / 4, mode, operand, width); \
    lw_from_words_(&(variable), lw_words_[0], sizeof(variable))

#if defined(__cplusplus)
template <class T> LW_DEVICE T lw_shuffled_(T value, int mode, lw_u32 operand, lw_u32 width) {
    LW_SHUFFLE_IN_PLACE_(value, value, mode, operand, width);
    return value;
}
template <class T>
LW_DEVICE T lw_windowed_(T current, LW_TYPEOF(current) neighbour, int mode, lw_u32 step, lw_u32 width) {
    LW_SHUFFLE_IN_PLACE_(current, neighbour, mode, step, width);
    return current;
}
#else
#define lw_shuffled_(value, mode, operand, width)                         \
    __extension__({                                                       \
        LW_TYPEOF(value) lw_value_ = (value);                             \
        LW_SHUFFLE_IN_PLACE_(lw_value_, lw_value_, mode, operand, width); \
        lw_value_;                                                        \
    })
#define lw_windowed_(current, neighbour, mode, step, width)                      \
    __extension__({                                                              \
        LW_TYPEOF(current) lw_current_ = (current), lw_neighbour_ = (neighbour); \
        LW_SHUFFLE_IN_PLACE_(lw_current_, lw_neighbour_, mode, step, width);     \
        lw_current_;                                                             \
    })
#endif

/* `width` is a power of two up to LW_WARP_SIZE. `lane` is taken modulo `width`; any other source outside the group
 * gives the caller's own value. A group's lanes call together. */
#define lw_shuffle(value, lane, width) lw_shuffled_(value, LW_SHUFFLE_INDEXED_, lane, width)
#define lw_shuffle_up(value, delta, width) lw_shuffled_(value, LW_SHUFFLE_UP_, delta, width)
#define lw_shuffle_down(value, delta, width) lw_shuffled_(value, LW_SHUFFLE_DOWN_, delta, width)
#define lw_shuffle_xor(value, mask, width) lw_shuffled_(value, LW_SHUFFLE_XOR_, mask, width)
#define lw_broadcast(value, lane, width) lw_shuffle(value, lane, width)

/* A window over two registers, as if the group's `previous` (or `next`) values stood beside its `current` ones. */
#define lw_shuffle_up2(previous, current, delta, width) \
    lw_windowed_(current, previous, LW_SHUFFLE_WINDOW_, 0U - (lw_u32)(delta), width)
#define lw_shuffle_down2(current, next, delta, width) lw_windowed_(current, next, LW_SHUFFLE_WINDOW_, delta, width)

#endif
