/* Stable ranks by a digit. Each warp counts its own items, a round at a time, and the warps' counts are then stacked.
 */
#ifndef LANEWORK_DEVICE_RADIX_RANK_H
#define LANEWORK_DEVICE_RADIX_RANK_H

#include <lanework/device/block_scan.h>

#if LW_HAS_SHUFFLES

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

/* Counts one item of each of the warp's `lanes`, and returns how many with its digit came before. */
LW_DEVICE lw_u32 lw_rank_in_warp_(LW_LOCAL lw_u16 *counts, lw_u32 digit, lw_u32 bits, lw_u32 lanes) {
    const lw_lane_mask_ earlier = ((lw_lane_mask_)1 << lw_lane()) - 1;
    lw_lane_mask_ peers = (lw_lane_mask_)lw_lane_bits(lanes);
    LW_EACH_ITEM_(bits) peers &= lw_like_lanes_(digit, lw_k_);
    const lw_u32 rank = counts[digit] + lw_count_bits(peers & earlier);
    lw_sync_warp();
    if (!(peers & ~earlier << 1)) counts[digit] = (lw_u16)(rank + 1);
    lw_sync_warp();
    return rank;
}

LW_DEVICE void lw_clear_warp_counts_(LW_LOCAL lw_u16 *counts, lw_u32 digits, lw_u32 lanes) {
    for (lw_u32 first = 0; first < digits; first += lanes)
        if (first + lw_lane() < digits) counts[first + lw_lane()] = 0;
    lw_sync_warp();
}

/* Turns each warp's count of a digit into the rank of its first, and returns the rank after the last. */
LW_DEVICE lw_u32 lw_stack_warps_(LW_LOCAL lw_u16 *column, lw_u32 digits, lw_u32 warps, lw_u32 rank) {
    LW_EACH_ITEM_(warps) {
        const lw_u32 count = column[lw_k_ * digits];
        column[lw_k_ * digits] = (lw_u16)rank;
        rank += count;
    }
    return rank;
}

#else
LW_NEEDS_SHUFFLES_ lw_u32 lw_rank_in_warp_(LW_LOCAL lw_u16 *counts, lw_u32 digit, lw_u32 bits, lw_u32 lanes);
LW_NEEDS_SHUFFLES_ void lw_clear_warp_counts_(LW_LOCAL lw_u16 *counts, lw_u32 digits, lw_u32 lanes);
LW_NEEDS_SHUFFLES_ lw_u32 lw_stack_warps_(LW_LOCAL lw_u16 *column, lw_u32 digits, lw_u32 warps, lw_u32 rank);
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
#define LW_RANK_STORAGE(bits, threads)                                \
    struct {                                                          \
        lw_u16 counts[LW_PARTS_(threads, LW_WARP_SIZE)][1 << (bits)]; \
        LW_SCAN_STORAGE(lw_u32, threads) scan;                        \
        char (*bit_count)[bits];                                      \
    }

/* After a ranking, and until the storage is used again: the rank of the first item with this digit or a greater one. */
#define lw_digit_start(digit, storage) ((lw_u32)(storage)->counts[0][digit])

/* For warp-striped arrays. ranks[k] becomes the place of digits[k] in a stable sort of the tile's first `valid` by
 * their low bits; the others keep their own places. `ranks` may be `digits`. lw_sync() before the storage is used
 * again. */
#define lw_block_radix_rank(digits, ranks, valid, storage)                                                          \
    do {                                                                                                            \
        const lw_u32 lw_block_ = LW_THREADS_OF_(&(storage)->scan), lw_lanes_ = lw_warp_lanes_of_(lw_block_);        \
        const lw_u32 lw_digits_ = LW_EXTENT((storage)->counts[0]), lw_warps_ = LW_EXTENT((storage)->counts);        \
        const lw_u32 lw_each_ = LW_PARTS_(lw_digits_, lw_block_), lw_first_ = lw_thread() * lw_each_;               \
        const lw_i32 lw_left_ = lw_left_to_rank_((lw_i64)(valid), LW_EXTENT(digits));                               \
        LW_STATIC_ASSERT(LW_THREADS_OF_(&(storage)->scan) * LW_EXTENT(digits) < 1 << 16, "too many items to rank"); \
        lw_u32 lw_ranked_[LW_EXTENT(digits)], lw_count_ = 0;                                                        \
        lw_clear_warp_counts_((storage)->counts[lw_warp()], lw_digits_, lw_lanes_);                                 \
        LW_EACH_ITEM_(LW_EXTENT(digits)) {                                                                          \
            const lw_u32 lw_digit_ =                                                                                \
                ((lw_i32)(lw_k_ * lw_lanes_) < lw_left_ ? (lw_u32)(digits)[lw_k_] : ~0U) % lw_digits_;              \
            lw_ranked_[lw_k_] = lw_packed_(lw_digit_, lw_rank_in_warp_((storage)->counts[lw_warp()], lw_digit_,     \
                                                                       sizeof(*(storage)->bit_count), lw_lanes_));  \
        }                                                                                                           \
        lw_sync();                                                                                                  \
        for (lw_u32 lw_d_ = lw_first_; lw_d_ < lw_first_ + lw_each_ && lw_d_ < lw_digits_; lw_d_++)                 \
            LW_EACH_ITEM_(lw_warps_) lw_count_ += (storage)->counts[lw_k_][lw_d_];                                  \
        lw_count_ = lw_block_exclusive_scan(lw_count_, 0, lw_op_add, &(storage)->scan);                             \
        for (lw_u32 lw_d_ = lw_first_; lw_d_ < lw_first_ + lw_each_ && lw_d_ < lw_digits_; lw_d_++)                 \
            lw_count_ =                                                                                             \
                lw_stack_warps_((LW_LOCAL lw_u16 *)(storage)->counts + lw_d_, lw_digits_, lw_warps_, lw_count_);    \
        lw_sync();                                                                                                  \
        LW_EACH_ITEM_(LW_EXTENT(digits)) {                                                                          \
            (ranks)[lw_k_] = (lw_ranked_[lw_k_] >> 16) + (storage)->counts[lw_warp()][lw_ranked_[lw_k_] & 0xFFFF];  \
        }                                                                                                           \
    } while (0)

#endif
