/* Moves a thread's run of consecutive items between global memory and registers in aligned pieces of up to 16 bytes,
 * wherever the run starts. A whole warp calls together, with consecutive runs.
 *
 * A run that is out of step with its pieces is read from one piece more and shifted into place, and written with the
 * help of the lane before. The launch plan keeps the extra piece inside the array. Runs of several pieces are
 * transposed in shared memory, so that the lanes of each access touch consecutive pieces. */
#ifndef LW_JIT_KERNEL_RUN_H
#define LW_JIT_KERNEL_RUN_H

#include <lanework/device.h>

/* The 32-bit words that hold a run of `size` bytes while it moves. */
#define LW_RUN_WORDS(size) (((size) + 3) / 4 + 4)

#define LW_IS_TRANSPOSED(size) ((size) % 4 == 0 && (size) != LW_POWER_IN_(size, 16))
/* The bytes of shared memory that a warp needs, with room for an exchange's padding. */
#define LW_RUN_ROOM(size) (LW_IS_TRANSPOSED(size) ? LW_WARP_SIZE * (size)*9 / 8 : 16)

typedef struct {
    lw_u32 size, piece, alignment; /* constants */
    lw_bool is_transposed;         /* likewise */
    lw_u32 shift;                  /* bytes past an aligned piece; the same for all threads */
    LW_LOCAL char *room;
} lw_run;

/* `alignment` is what is known, when compiling, of `first`: the address of any one run. */
LW_DEVICE lw_run lw_make_run(lw_u32 size, lw_u32 alignment, const LW_GLOBAL char *first, LW_LOCAL char *room) {
    lw_run run;
    run.size = size;
    run.alignment = alignment;
    run.piece = LW_POWER_IN_(size, 16);
    if (run.piece < 4 && alignment < run.piece) run.piece = alignment;
    run.shift = alignment < run.piece ? (lw_u32)(lw_u64)first & (run.piece - alignment) : 0;
    run.is_transposed = LW_IS_TRANSPOSED(size);
    run.room = room;
    return run;
}

/* The same run, for a thread that loads by itself and needs no room. */
LW_DEVICE lw_run lw_lone_run(lw_run run) {
    run.is_transposed = false;
    return run;
}

/* The threads that take part in a move: this one's own part, and a bit for each lane. */
typedef struct {
    lw_bool self;
    lw_u64 lanes;
} lw_movers;

#define LW_EVERY_LANE (~(lw_u64)0)

LW_DEVICE lw_movers lw_make_movers(lw_bool self, lw_u64 lanes) {
    lw_movers movers;
    movers.self = self;
    movers.lanes = lanes;
    return movers;
}

LW_DEVICE lw_bool lw_has_lane(lw_u64 lanes, lw_u32 lane) { return lanes == LW_EVERY_LANE || lanes >> lane & 1; }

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

/* Where piece k of this lane lies among the warp's pieces, when they are striped over the lanes. */
LW_DEVICE lw_u32 lw_striped_piece(lw_u32 k) { return k * LW_WARP_SIZE + lw_lane(); }

/* From this lane's run to its kth striped piece, in bytes. */
LW_DEVICE lw_i32 lw_striped_offset(lw_run run, lw_u32 k) {
    return (lw_i32)(lw_striped_piece(k) * run.piece - lw_lane() * run.size);
}

LW_DEVICE void lw_transpose_pieces(lw_u32 *to, const lw_u32 *from, lw_run run, lw_bool to_striped) {
    const lw_u32 count = run.size / run.piece, step = run.piece / 4;
    const lw_tile_ tile = lw_make_tile_(run.piece, LW_WARP_SIZE, count, false);
    const lw_u32 blocked = lw_slot_(tile, lw_lane() * count);
#define LW_PIECE_ROOM(is_striped) \
    (run.room + run.piece * ((is_striped) ? lw_strided_slot_(tile, lw_k_, LW_WARP_SIZE, lw_lane()) : blocked + lw_k_))
    LW_EACH_ITEM_(count) lw_store_shared_piece(LW_PIECE_ROOM(!to_striped), from + lw_k_ * step, run.piece);
    lw_sync_warp();
    LW_EACH_ITEM_(count) lw_load_shared_piece(to + lw_k_ * step, LW_PIECE_ROOM(to_striped), run.piece);
    lw_sync_warp();
}

/* Asking for the whole line makes a later store to a part of it cheaper. */
LW_DEVICE void lw_load_for_update(lw_u32 *words, const LW_GLOBAL char *from, lw_u32 size) {
#if LW_PTX_ARCH >= 750
    if (size == 16) {
        LW_PTX_("ld.global.L2::128B.v4.u32 {%0, %1, %2, %3}, [%4];"
                : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                : "l"(from)
                : "memory");
        return;
    }
#endif
    lw_load_piece(words, from, size);
}

/* Loading is two steps, so that a thread can start all its loads before it waits for the first. */
LW_DEVICE void lw_start_load(lw_u32 *words, lw_run run, const LW_GLOBAL char *from, lw_movers loaders,
                             lw_bool is_updated) {
    const lw_u32 count = run.size / run.piece;
    from -= run.shift;
    if (run.is_transposed) {
        LW_EACH_ITEM_(count) {
            if (lw_has_lane(loaders.lanes, lw_striped_piece(lw_k_) / count))
                lw_load_piece(words + lw_k_ * run.piece / 4, from + lw_striped_offset(run, lw_k_), run.piece);
        }
    } else if (loaders.self) {
        if (is_updated && count == 1)
            lw_load_for_update(words, from, run.piece);
        else
            lw_load_pieces(words, from, run.size, run.piece);
    }
    if (run.shift && loaders.self) lw_load_piece(words + run.size / 4, from + run.size, run.piece);
}

LW_DEVICE void lw_finish_load(lw_u32 *words, lw_run run) {
    if (run.is_transposed) lw_transpose_pieces(words, words, run, false);
    if (run.shift) lw_drop_bytes(words, run, run.shift);
}

/* Stores the run's aligned pieces, but for the first piece of those that are not among `whole`. It uses up `words`. */
LW_DEVICE void lw_store_aligned(LW_GLOBAL char *to, lw_u32 *words, lw_run run, lw_movers storers, lw_movers whole) {
    const lw_u32 count = run.size / run.piece;
    if (!run.is_transposed) {
        if (whole.self) lw_store_pieces(to, words, run.size, run.piece);
        return;
    }
    lw_transpose_pieces(words, words, run, true);
    LW_EACH_ITEM_(count) {
        const lw_u32 number = lw_striped_piece(lw_k_);
        if (lw_has_lane(number % count ? storers.lanes : whole.lanes, number / count))
            lw_store_piece(to + lw_striped_offset(run, lw_k_), words + lw_k_ * run.piece / 4, run.piece);
    }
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

/* It uses up `words`. `spare` is room for LW_RUN_WORDS. */
LW_DEVICE void lw_store_run(LW_GLOBAL char *to, lw_u32 *words, lw_u32 *spare, lw_run run, lw_movers storers) {
    if (!run.shift) {
        lw_store_aligned(to, words, run, storers, storers);
        return;
    }
    const lw_u32 piece_words = run.piece / 4, run_words = run.size / 4, lane = lw_lane();
    const lw_u32 *last_piece = words + run_words - piece_words;
    LW_EACH_ITEM_(piece_words) spare[lw_k_] = lw_shuffle_up(last_piece[lw_k_], 1, LW_WARP_SIZE);
    LW_EACH_ITEM_(run_words) spare[piece_words + lw_k_] = words[lw_k_];
    lw_drop_bytes(spare, run, run.piece - run.shift);

    /* A piece that two runs share is stored whole by the later, if both are stored, and else in part. */
    const lw_u64 joined = storers.lanes & storers.lanes << 1 & lw_lane_bits(LW_WARP_SIZE);
    const lw_bool joins_previous = joined >> lane & 1, joins_next = joined >> 1 >> lane & 1;
    if (storers.self && !joins_previous) lw_store_part(to - run.shift, spare, run, run.shift, run.piece);
    if (storers.self && !joins_next)
        lw_store_part(to + run.size - run.piece, last_piece, run, run.piece - run.shift, run.piece);
    lw_store_aligned(to - run.shift, spare, run, storers, lw_make_movers(joins_previous, joined));
}

#endif
