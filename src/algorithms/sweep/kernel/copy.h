/* A warp's copies between global and shared memory, at any alignment. */
#ifndef LW_ALGORITHMS_SWEEP_KERNEL_COPY_H
#define LW_ALGORITHMS_SWEEP_KERNEL_COPY_H

#include "algorithms/sweep/protocol.h"
#include "jit/kernel/async_copy.h"
#include "jit/kernel/entry.h"
#include "jit/kernel/pack.h"
#include "jit/kernel/prefetch.h"
#include "jit/kernel/run.h"

typedef struct {
    lw_u32 begin, count;
} lw_span;

/* The items between a lane's groups, where those pass through registers. */
enum { LW_GROUP_STRIDE = LW_WARP_SIZE * LW_PACK };

/* Of `count` items from index `first`, a multiple of `whole` from `begin` or later. Shifted pieces reach past their
 * items, so those keep clear of the array's ends. */
LW_DEVICE lw_span lw_inner_body(const lw_env *env, lw_u32 begin, lw_i64 first, lw_u32 count, lw_u32 whole,
                                lw_bool may_shift) {
    lw_span body = {may_shift && first + begin < 16 ? begin + 16 : begin, 0};
    const lw_u32 margin = may_shift && (lw_u64)first + count + 16 > lw_word(env, LW_COUNT_WORD) ? 16 : 0;
    if (body.begin + margin < count) body.count = (count - margin - body.begin) / whole * whole;
    return body;
}

/* Does `action` for `at` from `first` up to `size`, four at a time, so that most addresses are constants apart. */
#define LW_EACH_STRIDE(at, first, size, stride, action)                  \
    lw_u32 lw_base_ = (first);                                           \
    LW_NO_UNROLL                                                         \
    for (; lw_base_ + 3 * (stride) < (size); lw_base_ += 4 * (stride)) { \
        LW_EACH_ITEM_(4) {                                               \
            const lw_u64 at = (lw_u64)lw_base_ + lw_k_ * (stride);       \
            action;                                                      \
        }                                                                \
    }                                                                    \
    LW_EACH_ITEM_(3) {                                                   \
        const lw_u64 at = (lw_u64)lw_base_ + lw_k_ * (stride);           \
        if (lw_base_ + lw_k_ * (stride) < (size)) (action);              \
    }

/* Whole pieces, to an aligned place. Memory that is out of step is taken from the piece that it starts in. */
LW_DEVICE void lw_start_copy_in(LW_LOCAL char *to, const LW_GLOBAL char *from, lw_u32 size) {
    from -= (lw_u64)from % 16;
    LW_EACH_STRIDE(at, lw_lane() * 16, size, LW_WARP_SIZE * 16, lw_start_piece(to + at, from + at, 16))
}

/* Then this shifts it into place, with the one piece that is still missing. */
LW_DEVICE void lw_settle_copy_in(LW_LOCAL char *to, const LW_GLOBAL char *from, lw_u32 size, lw_u32 alignment) {
    const lw_run run = lw_make_run(16, alignment, from, 0);
    if (!run.shift || !size) return;
    lw_u32 last[4];
    lw_load_piece(last, from - run.shift + size, 16);
    LW_NO_UNROLL
    for (lw_u32 done = 0; done < size; done += LW_WARP_SIZE * 16) {
        const lw_u32 at = done + lw_lane() * 16;
        lw_u32 words[LW_RUN_WORDS(16)] = {0};
        if (at < size) lw_load_shared_piece(words, to + at, 16);
        if (at + 16 < size) lw_load_shared_piece(words + 4, to + at + 16, 16);
        if (at + 16 == size) lw_copy_bytes(words + 4, last, 16);
        lw_drop_bytes(words, run, run.shift);
        lw_sync_warp();
        if (at < size) lw_store_shared_piece(to + at, words, 16);
    }
    lw_sync_warp();
}

/* `from` is `run.shift` bytes past a piece. */
LW_DEVICE void lw_copy_piece_out(LW_GLOBAL char *to, const LW_LOCAL char *from, lw_run run) {
    lw_u32 words[LW_RUN_WORDS(16)];
    lw_load_shared_piece(words, from - run.shift, 16);
    if (run.shift) lw_load_shared_piece(words + 4, from - run.shift + 16, 16);
    if (run.shift) lw_drop_bytes(words, run, run.shift);
    lw_store_piece(to, words, 16);
}

/* The lanes keep in step with the memory's lines. */
LW_DEVICE void lw_copy_pieces_out(LW_GLOBAL char *to, const LW_LOCAL char *from, lw_u32 size, lw_run run) {
    const lw_u32 first = (lw_lane() * 16 - (lw_u32)(lw_u64)to % 128) % (LW_WARP_SIZE * 16);
    if (run.shift) {
        LW_NO_UNROLL
        for (lw_u32 at = first; at < size; at += LW_WARP_SIZE * 16) lw_copy_piece_out(to + at, from + at, run);
    } else {
        run.shift = 0; /* as a constant */
        LW_EACH_STRIDE(at, first, size, LW_WARP_SIZE * 16, lw_copy_piece_out(to + at, from + at, run))
    }
}

/* Both ends are aligned to `unit`. */
LW_DEVICE void lw_copy_out(LW_GLOBAL char *to, const LW_LOCAL char *from, lw_u32 size, lw_u32 unit) {
    const lw_u32 to_piece = (0 - (lw_u32)(lw_u64)to) % 16, head = to_piece < size ? to_piece : size;
    const lw_u32 body = (size - head) / 16 * 16;
    LW_NO_UNROLL
    for (lw_u32 edge = lw_lane() * unit; edge < size - body; edge += LW_WARP_SIZE * unit) {
        const lw_u32 at = edge < head ? edge : edge + body;
        lw_u32 words[4];
        lw_load_shared_piece(words, from + at, unit);
        lw_store_piece(to + at, words, unit);
    }
    lw_run run = lw_make_run(16, unit, to, 0);
    run.shift = (lw_u32)(lw_u64)(from + head) % 16;
    lw_copy_pieces_out(to + head, from + head, body, run);
}

/* A thread's items, between packed words and their place in a room, which is a multiple of their size. */
#define LW_PACKED_WORDS(size) (((size) + 3) / 4)

LW_DEVICE void lw_load_packed(lw_u32 *words, const LW_LOCAL char *from, lw_u32 size) {
    const lw_u32 piece = LW_POWER_IN_(size, 16);
    LW_EACH_ITEM_(size / piece) lw_load_shared_piece((char *)words + lw_k_ * piece, from + lw_k_ * piece, piece);
}

/* The kth run of `size` bytes among the words. */
LW_DEVICE void lw_store_packed(LW_LOCAL char *to, const lw_u32 *words, lw_u32 size, lw_u32 k) {
    const lw_u32 piece = LW_POWER_IN_(size, 16);
    LW_EACH_ITEM_(size / piece) {
        const lw_u32 byte = k * size + lw_k_ * piece, small = words[byte / 4] >> byte % 4 * 8;
        lw_store_shared_piece(to + lw_k_ * piece, piece < 4 ? &small : words + byte / 4, piece);
    }
}

#endif
