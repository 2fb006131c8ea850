/* Moves a thread's run of consecutive items between global memory and registers in aligned pieces of up to 16 bytes,
 * wherever the run starts. A run that is out of step with its pieces is read from one piece more and shifted into
 * place; it is written with the help of the lane before. The launch plan keeps the extra piece inside the array. */
#ifndef LW_JIT_KERNEL_RUN_H
#define LW_JIT_KERNEL_RUN_H

#include <lanework/device.h>

/* The 32-bit words that hold a run of `size` bytes while it moves. */
#define LW_RUN_WORDS(size) (((size) + 3) / 4 + 4)

typedef struct {
    lw_u32 size, piece, alignment; /* constants */
    lw_u32 shift;                  /* bytes past an aligned piece; the same for all threads */
} lw_run;

/* `alignment` is what is known, when compiling, of `first`: the address of any one run. */
LW_DEVICE lw_run lw_make_run(lw_u32 size, lw_u32 alignment, const LW_GLOBAL char *first) {
    lw_run run;
    run.size = size;
    run.alignment = alignment;
    run.piece = LW_POWER_IN_(size, 16);
    if (run.piece < 4 && alignment < run.piece) run.piece = alignment;
    run.shift = alignment < run.piece ? (lw_u32)(lw_u64)first & (run.piece - alignment) : 0;
    return run;
}

LW_DEVICE lw_u32 lw_funnel_shift(lw_u32 low, lw_u32 high, lw_u32 bits) {
#if defined(LW_TARGET_CUDA)
    return __funnelshift_r(low, high, bits);
#else
    return (lw_u32)(((lw_u64)high << 32 | low) >> bits);
#endif
}

/* Drops the first `bytes` of the run and one piece. Every index is a constant, so the words stay in registers. */
LW_DEVICE void lw_drop_bytes(lw_u32 *words, lw_run run, lw_u32 bytes) {
    const lw_u32 count = (run.size + run.piece) / 4;
    LW_UNROLL
    for (lw_u32 step = 2; step > 0; step--) {
        if (4 * step >= run.piece || 4 * step < run.alignment) continue;
        LW_EACH_ITEM_(count - step) words[lw_k_] = bytes & 4 * step ? words[lw_k_ + step] : words[lw_k_];
    }
    if (run.alignment >= 4) return;
    LW_EACH_ITEM_(run.size / 4) words[lw_k_] = lw_funnel_shift(words[lw_k_], words[lw_k_ + 1], bytes % 4 * 8);
}

/* Loading is two steps, so that a thread can start all its loads before it waits for the first. */
LW_DEVICE void lw_start_load(lw_u32 *words, lw_run run, const LW_GLOBAL char *from) {
    lw_load_pieces(words, from - run.shift, run.size, run.piece);
    if (run.shift) lw_load_piece(words + run.size / 4, from - run.shift + run.size, run.piece);
}

LW_DEVICE void lw_finish_load(lw_u32 *words, lw_run run) {
    if (run.shift) lw_drop_bytes(words, run, run.shift);
}

/* Stores bytes [begin, end) of a piece, in units of the items' alignment. */
LW_DEVICE void lw_store_part(LW_GLOBAL char *to, const lw_u32 *words, lw_run run, lw_u32 begin, lw_u32 end) {
    LW_UNROLL
    for (lw_u32 at = 0; at < run.piece; at += run.alignment) {
        const lw_u32 small = words[at / 4] >> at % 4 * 8;
        if (begin <= at && at < end)
            lw_store_piece(to + at, run.alignment < 4 ? &small : words + at / 4, run.alignment);
    }
}

/* A whole warp calls, with consecutive runs. `spare` is room for LW_RUN_WORDS. */
LW_DEVICE void lw_store_run(LW_GLOBAL char *to, const lw_u32 *words, lw_u32 *spare, lw_run run, lw_bool is_stored) {
    if (!run.shift) {
        if (is_stored) lw_store_pieces(to, words, run.size, run.piece);
        return;
    }
    const lw_u64 storing = lw_ballot(is_stored, LW_WARP_SIZE);
    if (!storing) return;
    const lw_u32 piece_words = run.piece / 4, run_words = run.size / 4;
    const lw_u32 *last_piece = words + run_words - piece_words;
    LW_EACH_ITEM_(piece_words) spare[lw_k_] = lw_shuffle_up(last_piece[lw_k_], 1, LW_WARP_SIZE);
    LW_EACH_ITEM_(run_words) spare[piece_words + lw_k_] = words[lw_k_];
    lw_drop_bytes(spare, run, run.piece - run.shift);
    if (!is_stored) return;

    const lw_bool follows_a_store = storing << 1 >> lw_lane() & 1, precedes_a_store = storing >> 1 >> lw_lane() & 1;
    LW_GLOBAL char *start = to - run.shift;
    if (follows_a_store)
        lw_store_piece(start, spare, run.piece);
    else
        lw_store_part(start, spare, run, run.shift, run.piece);
    lw_store_pieces(start + run.piece, spare + piece_words, run.size - run.piece, run.piece);
    if (!precedes_a_store) lw_store_part(to + run.size - run.piece, last_piece, run, run.piece - run.shift, run.piece);
}

/* Item k of a run. Whole words and shifts, unlike copies of bytes, keep compilers from splitting the accesses. */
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
