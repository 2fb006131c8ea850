/* Stable ranks by a digit. Each warp counts its own items, a round at a time, and the warps' counts are then stacked.
 */
#ifndef LANEWORK_DEVICE_RADIX_RANK_H
#define LANEWORK_DEVICE_RADIX_RANK_H

#include <lanework/device/block_scan.h>

#if LW_HAS_SHUFFLES

/* More would take registers from the caller's items. */
#if defined(LW_TARGET_HOST)
#define LW_UNROLL_SOME_
#else
#define LW_UNROLL_SOME_ _Pragma("unroll 8")
#endif

#if LW_WARP_SIZE > 32
typedef lw_u64 lw_lane_mask_;
#else
typedef lw_u32 lw_lane_mask_;
#endif

/* The lanes whose digits agree with the caller's in this bit. */
LW_DEVICE lw_lane_mask_ lw_like_lanes_(lw_u32 digit, lw_u32 bit) {
#if defined(LW_LANES_NVIDIA_)
    /* Written so, several bits become predicates in one instruction. The product hides the upper bits from ptxas 13,
     * which would take seven at once and then fail for lack of another. */
    lw_u32 lanes;
    if (bit >= 4) LW_PTX_("mul.hi.u32 %0, %0, %1;" : "+r"(digit) : "r"(1U << (32 - bit / 4 * 4) % 32));
    LW_PTX_ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; @!p not.b32 %0, %0; }"
                     : "=r"(lanes)
                     : "r"(digit & 1U << bit % 4));
    return lanes;
#else
    const lw_bool is_set = digit >> bit & 1;
    return (lw_lane_mask_)(lw_ballot(is_set, LW_WARP_SIZE) ^ (is_set ? 0 : ~(lw_u64)0));
#endif
}

/* The lanes, of the warp's first `lanes`, that have the caller's digit. */
LW_DEVICE lw_lane_mask_ lw_peers_(lw_u32 digit, lw_u32 bits, lw_u32 lanes) {
    lw_lane_mask_ peers = (lw_lane_mask_)lw_lane_bits(lanes);
#if defined(LW_TARGET_HOST)
    /* Each vote would be a switch of fibers. */
    peers &= (lw_lane_mask_)lw_meet_(LW_MEET_MATCH, LW_WARP_SIZE, digit % (1U << bits), 0, 0);
#else
    LW_EACH_ITEM_(bits) peers &= lw_like_lanes_(digit, lw_k_);
#endif
    return peers;
}

/* Adds the peers to their count, and sets `rank` to what that was plus the peers before the caller. */
#define lw_rank_among_(peers, count, rank)                                     \
    do {                                                                       \
        const lw_lane_mask_ lw_earlier_ = ((lw_lane_mask_)1 << lw_lane()) - 1; \
        (rank) = (count) + lw_count_bits((peers)&lw_earlier_);                 \
        lw_sync_warp();                                                        \
        if (!((peers) & ~lw_earlier_ << 1)) (count) = (lw_u16)((rank) + 1);    \
        lw_sync_warp();                                                        \
    } while (0)

/* Counts one item of each of the warp's `lanes`, and returns how many with its digit came before. */
LW_DEVICE lw_u32 lw_rank_in_warp_(LW_LOCAL lw_u16 *counts, lw_u32 digit, lw_u32 bits, lw_u32 lanes) {
    const lw_lane_mask_ peers = lw_peers_(digit, bits, lanes);
    lw_u32 rank;
    lw_rank_among_(peers, counts[digit], rank);
    return rank;
}

/* A word has the counts of two digits, and a lane takes up to four words at a time. */
#define LW_OWN_PAIRS_(digits) ((digits) < 8 ? (digits) / 2 : 4)

LW_DEVICE void lw_clear_warp_counts_(LW_LOCAL lw_u32 *pairs, lw_u32 digits, lw_u32 lanes) {
    const lw_u32 zeros[4] = {0}, own = LW_OWN_PAIRS_(digits);
    for (lw_u32 first = 0; first < digits / 2; first += own * lanes)
        if (first + own * lw_lane() < digits / 2)
            lw_store_shared_piece((LW_LOCAL char *)(pairs + first + own * lw_lane()), zeros, 4 * own);
    lw_sync_warp();
}

/* Turns each warp's count of each digit into the rank of its first. The first warp, which has `lanes`, does it all; the
 * others only join its shuffles, where a device needs that. */
LW_DEVICE void lw_stack_warps_(LW_LOCAL lw_u32 *pairs, lw_u32 digits, lw_u32 warps, lw_u32 lanes) {
    const lw_u32 own = LW_OWN_PAIRS_(digits), words = digits / 2;
#if !defined(LW_LANES_SUB_GROUP_)
    if (lw_warp()) return;
#endif
    for (lw_u32 first = 0, carry = 0; first < words; first += own * lanes) {
        const lw_bool works = lw_warp() == 0 && first + own * lw_lane() < words;
        LW_LOCAL lw_u32 *column = pairs + first + own * lw_lane();
        lw_u32 counts[4] = {0}, sums[4] = {0}, total = 0;
        LW_UNROLL_SOME_
        for (lw_u32 warp = 0; works && warp < warps; warp++) {
            lw_load_shared_piece(counts, (LW_LOCAL char *)(column + warp * words), 4 * own);
            LW_EACH_ITEM_(own) sums[lw_k_] += counts[lw_k_];
        }
        LW_EACH_ITEM_(own) total += (sums[lw_k_] & 0xFFFF) + (sums[lw_k_] >> 16);
        lw_u32 rank = carry + lw_warp_exclusive_scan(total, 0, lw_op_add, LW_WARP_SIZE);
        carry = lw_broadcast(rank + total, lanes - 1, LW_WARP_SIZE);
        LW_EACH_ITEM_(own) {
            const lw_u32 second = rank + (sums[lw_k_] & 0xFFFF), next = second + (sums[lw_k_] >> 16);
            sums[lw_k_] = rank | second << 16, rank = next;
        }
        LW_UNROLL_SOME_
        for (lw_u32 warp = 0; works && warp < warps; warp++) {
            lw_load_shared_piece(counts, (LW_LOCAL char *)(column + warp * words), 4 * own);
            lw_store_shared_piece((LW_LOCAL char *)(column + warp * words), sums, 4 * own);
            LW_EACH_ITEM_(own) sums[lw_k_] += counts[lw_k_];
        }
    }
}

#else
LW_NEEDS_SHUFFLES_ lw_u32 lw_rank_in_warp_(LW_LOCAL lw_u16 *counts, lw_u32 digit, lw_u32 bits, lw_u32 lanes);
LW_NEEDS_SHUFFLES_ void lw_clear_warp_counts_(LW_LOCAL lw_u32 *pairs, lw_u32 digits, lw_u32 lanes);
LW_NEEDS_SHUFFLES_ void lw_stack_warps_(LW_LOCAL lw_u32 *pairs, lw_u32 digits, lw_u32 warps, lw_u32 lanes);
#endif

/* Two numbers below 2^16 in one register. A compiler would see through shifts, and keep them apart. */
LW_DEVICE lw_u32 lw_packed_(lw_u32 low, lw_u32 high) {
#if defined(LW_TARGET_CUDA)
    return __byte_perm(low, high, 0x5410);
#else
    return low | high << 16;
#endif
}

/* How many valid items lie from the thread's first on. */
LW_DEVICE lw_i32 lw_left_to_rank_(lw_i64 valid, lw_u32 items) {
    return (valid < 0         ? 0
            : valid > 1 << 16 ? 1 << 16
                              : (lw_i32)valid) -
           (lw_i32)(lw_warp() * LW_WARP_SIZE * items + lw_lane());
}

/* The type of the shared storage, for digits of `bits` bits. */
#define LW_RANK_STORAGE(bits, threads)                                                                 \
    union {                                                                                            \
        __attribute__((aligned(16))) lw_u32 pairs[LW_PARTS_(threads, LW_WARP_SIZE)][1 << (bits) >> 1]; \
        lw_u16 counts[LW_PARTS_(threads, LW_WARP_SIZE)][1 << (bits)];                                  \
        char (*thread_count)[threads], (*bit_count)[bits];                                             \
    }

/* After a ranking, and until the storage is used again: the rank of the first item with this digit or a greater one. */
#define lw_digit_start(digit, storage) ((lw_u32)(storage)->counts[0][digit])

/* For warp-striped arrays. ranks[k] becomes the place of digits[k] in a stable sort of the tile's first `valid` by
 * their low bits; the others keep their own places. `ranks` may be `digits`. lw_sync() before the storage is used
 * again. */
#define lw_block_radix_rank(digits, ranks, valid, storage)                                                         \
    do {                                                                                                           \
        const lw_u32 lw_block_ = LW_THREADS_OF_(storage), lw_lanes_ = lw_warp_lanes_of_(lw_block_);                \
        const lw_u32 lw_digits_ = LW_EXTENT((storage)->counts[0]), lw_warps_ = LW_EXTENT((storage)->counts);       \
        const lw_i32 lw_left_ = lw_left_to_rank_((lw_i64)(valid), LW_EXTENT(digits));                              \
        LW_STATIC_ASSERT(LW_THREADS_OF_(storage) <= 0xFFFF / LW_EXTENT(digits), "too many items to rank");         \
        lw_u32 lw_ranked_[LW_EXTENT(digits)];                                                                      \
        lw_clear_warp_counts_((storage)->pairs[lw_warp()], lw_digits_, lw_lanes_);                                 \
        LW_EACH_ITEM_(LW_EXTENT(digits)) {                                                                         \
            const lw_u32 lw_digit_ =                                                                               \
                ((lw_i32)(lw_k_ * lw_lanes_) < lw_left_ ? (lw_u32)(digits)[lw_k_] : ~0U) % lw_digits_;             \
            lw_ranked_[lw_k_] = lw_packed_(lw_digit_, lw_rank_in_warp_((storage)->counts[lw_warp()], lw_digit_,    \
                                                                       sizeof(*(storage)->bit_count), lw_lanes_)); \
        }                                                                                                          \
        lw_sync();                                                                                                 \
        lw_stack_warps_((storage)->pairs[0], lw_digits_, lw_warps_, lw_op_min(lw_block_, (lw_u32)LW_WARP_SIZE));   \
        lw_sync();                                                                                                 \
        LW_EACH_ITEM_(LW_EXTENT(digits)) {                                                                         \
            (ranks)[lw_k_] = (lw_ranked_[lw_k_] >> 16) + (storage)->counts[lw_warp()][lw_ranked_[lw_k_] & 0xFFFF]; \
        }                                                                                                          \
    } while (0)

#endif
