/* The steps behind block_scan.h. Each thread combines its items. The first threads, the rakers, each combine a run
 * of those sums from shared memory, and only their warps shuffle. They leave each thread what precedes it in place of
 * its sum. */
#ifndef LANEWORK_DEVICE_BLOCK_RAKE_H
#define LANEWORK_DEVICE_BLOCK_RAKE_H

#include <lanework/device/load_store.h>
#include <lanework/device/warp_scan.h>

#if LW_HAS_SHUFFLES
#define LW_LANES_ LW_WARP_SIZE
#define LW_WARP_LOOP_ LW_ITEM_LOOP_
#define LW_VOTES_(vote) lw_ballot(vote, LW_LANES_)
#define LW_OF_LANE_(variable, lane) lw_shuffle(variable, lane, LW_LANES_)
#define LW_OF_LANE_BEFORE_(variable) lw_shuffle_up(variable, 1, LW_LANES_)
#define LW_SCAN_WARP_(variable, reach, op) LW_SCAN_LANES_(variable, reach, op, LW_LANES_)
#else
/* Each thread is a warp of its own. */
#define LW_LANES_ 1
#define LW_WARP_LOOP_
#define LW_VOTES_(vote) (vote)
#define LW_OF_LANE_(variable, lane) (variable)
#define LW_OF_LANE_BEFORE_(variable) (variable)
#define LW_SCAN_WARP_(variable, reach, op) (void)(reach);
#endif
#define LW_PARTS_(count, each) (((count) + (each)-1) / (each))
#define LW_WARPS_(threads) LW_PARTS_(threads, LW_LANES_)

/* Runs fill as few warps as they can with at most 16 words each, and are whole words, to avoid bank conflicts. With
 * runs of one, each thread rakes its own sum in its registers. That is quicker where there is little to shuffle, keeps
 * the storage of large types small, and suits sub-groups, since on PoCL the whole block must reach every shuffle. */
#if defined(LW_LANES_SUB_GROUP_)
#define LW_RUN_(size, warps) 1
#else
#define LW_RUN_(size, warps)                                                                           \
    ((warps) == 1 || LW_PARTS_(size, 4) * (warps) < 4 || (size) > 16 ? 1                               \
                                                                     : LW_EVEN_RUN_(warps,             \
                                                                                    (size) > 8   ? 4   \
                                                                                    : (size) > 4 ? 8   \
                                                                                                 : 16, \
                                                                                    4 / LW_POWER_IN_(size, 4)))
#define LW_EVEN_RUN_(warps, most, unit) (LW_PARTS_(warps, LW_PARTS_(warps, most) * (unit)) * (unit))
#endif
#define LW_RAKING_WARPS_(threads, run) LW_PARTS_(LW_WARPS_(threads), run)
#define LW_RAKERS_(threads, run) ((run) > 1 ? LW_RAKING_WARPS_(threads, run) * LW_LANES_ : 1)

/* Each run's flags take an odd number of words, which spreads them over the banks. */
#define LW_FLAG_BYTES_(run) (4 * (LW_PARTS_(run, 4) | 1))

/* The type of the shared storage. A sum is cut if it starts at a head. `total` is for each warp of rakers, `edge` for
 * what any warp tells its neighbours, and `thread_count` only for sizeof. */
#define LW_SCAN_STORAGE(type, threads) LW_SCAN_STORAGE_(type, threads, LW_RUN_(sizeof(type), LW_WARPS_(threads)))
#define LW_SCAN_STORAGE_(type, threads, run)                                                                   \
    union {                                                                                                    \
        struct {                                                                                               \
            LW_EXCHANGE_STORAGE(type, LW_RAKERS_(threads, run), run) sums;                                     \
            __attribute__((aligned(16))) type total[LW_RAKING_WARPS_(threads, run)], edge[LW_WARPS_(threads)]; \
            __attribute__((aligned(16))) lw_u8 is_cut[LW_RAKERS_(threads, run)][LW_FLAG_BYTES_(run)],          \
                total_is_cut[LW_RAKING_WARPS_(threads, run)], has_edge[LW_WARPS_(threads)];                    \
        } parts;                                                                                               \
        char (*thread_count)[threads];                                                                         \
    }
#define LW_THREADS_OF_(storage) sizeof(*(storage)->thread_count)

/* The type of what passes from tile to tile, which every thread holds. It starts as {0}, since there is no identity. */
#define LW_CARRY(type)  \
    struct {            \
        lw_bool is_set; \
        type value;     \
    }

/* A thread's share of a tile. `threads` have items at all, and `ends_warp` marks the last of them in each warp. */
typedef struct {
    lw_u32 threads, items, warp, lane;
    lw_bool ends_warp;
} lw_share_;

LW_DEVICE lw_share_ lw_make_share_(lw_u32 threads, lw_u32 items, lw_i64 valid) {
    const lw_bool is_full = valid >= (lw_i64)threads * items;
    const lw_u32 count = valid < 0 ? 0 : (lw_u32)valid, first = lw_thread() * items;
    lw_share_ share;
    share.threads = is_full ? threads : (count + items - 1) / items;
    share.items = is_full || first + items <= count ? items : first < count ? count % items : 0;
    share.warp = lw_thread() / LW_LANES_;
    share.lane = lw_thread() % LW_LANES_;
    share.ends_warp =
        share.lane == LW_LANES_ - 1 ? share.items != 0 : share.threads % LW_LANES_ && lw_thread() + 1 == share.threads;
    return share;
}

/* The steps below share their variables. `is_head` is an expression of the item lw_k_. With sub-groups or without
 * shuffles, no loop or shuffle stands in a condition that is not constant, which PoCL needs. */
#define LW_EACH_OWN_(array)         \
    LW_EACH_ITEM_(LW_EXTENT(array)) \
        if (lw_k_ < lw_mine_.items)
#define LW_EACH_WARP_(slots, run)                             \
    LW_WARP_LOOP_                                             \
    for (lw_u32 lw_w_ = 0; lw_w_ < LW_EXTENT(slots); lw_w_++) \
        if (lw_w_ * LW_LANES_ * (run) < lw_mine_.threads)

/* Appends `next` to `sum`, or starts again from it. */
#define LW_APPEND_(sum, next, continues, op)         \
    do {                                             \
        LW_MOVE_(lw_next_, next);                    \
        if (continues) lw_next_ = op(sum, lw_next_); \
        (sum) = lw_next_;                            \
    } while (0)

#define LW_BEGIN_TILE_(array, valid, carry, storage)                                                       \
    LW_STATIC_ASSERT(sizeof((array)[0]) == sizeof((storage)->parts.total[0]) &&                            \
                         sizeof((array)[0]) == sizeof((carry)->value),                                     \
                     "items, carry and storage differ in type");                                           \
    const lw_share_ lw_mine_ = lw_make_share_(LW_THREADS_OF_(storage), LW_EXTENT(array), (lw_i64)(valid)); \
    LW_TYPEOF((carry)->value) lw_sum_ = (carry)->value, lw_before_ = lw_sum_, lw_next_ = lw_sum_;          \
    lw_bool lw_has_before_ = lw_thread() || (carry)->is_set

/* Sets lw_sum_ and lw_is_cut_, if the share has items. */
#define LW_SUM_(share, array, is_head, op)                            \
    LW_EACH_ITEM_(LW_EXTENT(array)) {                                 \
        if (lw_k_ >= (share).items) continue;                         \
        LW_APPEND_(lw_sum_, (array)[lw_k_], lw_k_ && !(is_head), op); \
        lw_is_cut_ = (lw_k_ && lw_is_cut_) || (is_head);              \
    }

/* A raker's items are the sums of its run. It moves even those that do not exist, so that accesses can be wide. */
#define LW_BEGIN_RAKE_(storage)                                                                      \
    const lw_share_ lw_rake_ =                                                                       \
        lw_make_share_(LW_HAS_SHUFFLES && lw_gathers_ ? lw_shape_.threads : LW_THREADS_OF_(storage), \
                       LW_EXTENT(lw_run_), lw_mine_.threads)
#define LW_EACH_IN_RUN_               \
    LW_EACH_ITEM_(LW_EXTENT(lw_run_)) \
        if (lw_gathers_ && lw_rake_.items)
#define LW_LOAD_RUN_(is_segmented, storage)                                              \
    LW_EACH_IN_RUN_ {                                                                    \
        LW_MOVE_(lw_run_[lw_k_], (storage)->parts.sums.slots[LW_BLOCKED_]);              \
        lw_cuts_[lw_k_] = (is_segmented) && (storage)->parts.is_cut[lw_thread()][lw_k_]; \
    }

/* Stores each raking warp's total, and leaves the sum of the warp's earlier runs in lw_sum_ and lw_is_cut_. */
#define LW_RAKE_UP_(is_segmented, only_total, op, storage)                                     \
    LW_BEGIN_RAKE_(storage);                                                                   \
    LW_LOAD_RUN_(is_segmented, storage)                                                        \
    LW_SUM_(lw_rake_, lw_run_, lw_cuts_[lw_k_], op)                                            \
    const LW_TYPEOF(lw_sum_) lw_own_ = lw_sum_;                                                \
    const lw_u64 lw_heads_ = (is_segmented) ? LW_VOTES_(lw_rake_.items && lw_is_cut_) : 0;     \
    const lw_u32 lw_reach_ = lw_rake_.items ? lw_reach_to_head_(lw_heads_, lw_rake_.lane) : 0; \
    if (!((only_total) && LW_REDUCE_AT_ONCE_(lw_sum_, lw_rake_.items, op, LW_LANES_))) {       \
        LW_SCAN_WARP_(lw_sum_, lw_reach_, op)                                                  \
    }                                                                                          \
    if (lw_rake_.ends_warp) {                                                                  \
        LW_MOVE_((storage)->parts.total[lw_rake_.warp], lw_sum_);                              \
        if (is_segmented) (storage)->parts.total_is_cut[lw_rake_.warp] = lw_heads_ != 0;       \
    }                                                                                          \
    if (!(only_total) && ((is_segmented) || !LW_TAKE_BACK_(lw_sum_, lw_own_, op)))             \
        lw_sum_ = LW_OF_LANE_BEFORE_(lw_sum_);                                                 \
    lw_is_cut_ = (lw_heads_ & lw_lane_bits(lw_rake_.lane + 1) >> 1) != 0;

/* Advances the carry, and puts what precedes a raking warp in lw_before_. */
#define LW_FOLD_TOTALS_(is_segmented, op, carry, storage)                                                        \
    lw_sync();                                                                                                   \
    LW_EACH_WARP_((storage)->parts.total, LW_EXTENT(lw_run_)) {                                                  \
        if (lw_w_ && lw_w_ == lw_mine_.warp) lw_before_ = (carry)->value;                                        \
        LW_APPEND_((carry)->value, (storage)->parts.total[lw_w_],                                                \
                   (lw_w_ || (carry)->is_set) && !((is_segmented) && (storage)->parts.total_is_cut[lw_w_]), op); \
        (carry)->is_set = true;                                                                                  \
    }

/* Replaces each sum by what precedes it, with `init`, which the other threads then need not apply. To keep a run in
 * registers over a barrier would cost occupancy. */
#define LW_RAKE_DOWN_(is_segmented, has_init, op, storage)                                                             \
    LW_BEGIN_RAKE_(storage);                                                                                           \
    if (!lw_one_warp_rakes_) LW_LOAD_RUN_(is_segmented, storage)                                                       \
    if (lw_rake_.items && lw_rake_.lane)                                                                               \
        LW_APPEND_(lw_before_, lw_sum_, (lw_was_set_ || (!lw_one_warp_rakes_ && lw_rake_.warp)) && !lw_is_cut_, op);   \
    if (has_init) {                                                                                                    \
        lw_sum_ = lw_init_;                                                                                            \
        if (lw_rake_.items && lw_has_before_) lw_sum_ = op(lw_init_, lw_before_);                                      \
        lw_before_ = lw_sum_;                                                                                          \
    }                                                                                                                  \
    LW_EACH_IN_RUN_ {                                                                                                  \
        lw_sum_ = lw_before_;                                                                                          \
        if ((has_init) && lw_cuts_[lw_k_]) lw_before_ = lw_init_;                                                      \
        if (lw_k_ + 1 < lw_rake_.items)                                                                                \
            LW_APPEND_(lw_before_, lw_run_[lw_k_], (has_init) || ((lw_k_ || lw_has_before_) && !lw_cuts_[lw_k_]), op); \
        LW_MOVE_(lw_run_[lw_k_], lw_sum_);                                                                             \
    }                                                                                                                  \
    LW_EACH_IN_RUN_ LW_MOVE_((storage)->parts.sums.slots[LW_BLOCKED_], lw_run_[lw_k_]);

/* Advances the carry and, unless `only_total`, puts what precedes the thread in lw_before_. One raking warp needs no
 * totals, so they can wait for the last barrier. */
#define LW_SCAN_THREADS_(array, is_segmented, is_head, only_total, has_init, init, op, valid, carry, storage)         \
    const LW_TYPEOF((carry)->value) lw_init_ = (init);                                                                \
    LW_BEGIN_TILE_(array, valid, carry, storage);                                                                     \
    LW_TYPEOF(lw_sum_) lw_run_[sizeof((storage)->parts.sums.item_count)];                                             \
    lw_bool lw_cuts_[LW_EXTENT(lw_run_)], lw_is_cut_ = false;                                                         \
    const lw_tile_ lw_shape_ = LW_TILE_(&(storage)->parts.sums, true);                                                \
    const lw_bool lw_gathers_ = LW_EXTENT(lw_run_) > 1, lw_one_warp_rakes_ = LW_EXTENT((storage)->parts.total) == 1;  \
    const lw_bool lw_rakes_ = !LW_HAS_SHUFFLES || !lw_gathers_ || lw_thread() < lw_shape_.threads,                    \
                  lw_was_set_ = (carry)->is_set;                                                                      \
    LW_SUM_(lw_mine_, array, is_head, op)                                                                             \
    lw_run_[0] = lw_sum_, lw_cuts_[0] = lw_is_cut_;                                                                   \
    if (lw_gathers_) {                                                                                                \
        LW_MOVE_((storage)->parts.sums.slots[lw_slot_(lw_shape_, lw_thread())], lw_sum_);                             \
        if (is_segmented)                                                                                             \
            (storage)->parts.is_cut[lw_thread() / LW_EXTENT(lw_run_)][lw_thread() % LW_EXTENT(lw_run_)] = lw_is_cut_; \
        lw_sync();                                                                                                    \
    }                                                                                                                 \
    if (lw_rakes_) {                                                                                                  \
        LW_RAKE_UP_(is_segmented, only_total, op, storage)                                                            \
    }                                                                                                                 \
    if (!lw_one_warp_rakes_) {                                                                                        \
        LW_FOLD_TOTALS_(is_segmented, op, carry, storage)                                                             \
    }                                                                                                                 \
    if (!(only_total) && lw_rakes_) {                                                                                 \
        LW_RAKE_DOWN_(is_segmented, has_init, op, storage)                                                            \
    }                                                                                                                 \
    if (lw_one_warp_rakes_) {                                                                                         \
        LW_FOLD_TOTALS_(is_segmented, op, carry, storage)                                                             \
    }                                                                                                                 \
    if (!(only_total) && lw_gathers_) {                                                                               \
        if (!lw_one_warp_rakes_) lw_sync();                                                                           \
        LW_MOVE_(lw_before_, (storage)->parts.sums.slots[lw_slot_(lw_shape_, lw_thread())]);                          \
    }

#define LW_BLOCK_INCLUSIVE_(array, is_segmented, is_head, op, valid, carry, storage)                            \
    do {                                                                                                        \
        LW_SCAN_THREADS_(array, is_segmented, is_head, false, false, (carry)->value, op, valid, carry, storage) \
        LW_EACH_OWN_(array) {                                                                                   \
            LW_APPEND_(lw_before_, (array)[lw_k_], (lw_k_ || lw_has_before_) && !(is_head), op);                \
            LW_MOVE_((array)[lw_k_], lw_before_);                                                               \
        }                                                                                                       \
    } while (0)

#define LW_BLOCK_EXCLUSIVE_(array, is_segmented, is_head, init, op, valid, carry, storage)           \
    do {                                                                                             \
        LW_SCAN_THREADS_(array, is_segmented, is_head, false, true, init, op, valid, carry, storage) \
        LW_EACH_OWN_(array) {                                                                        \
            if (is_head) lw_before_ = lw_init_;                                                      \
            lw_sum_ = lw_before_;                                                                    \
            LW_APPEND_(lw_before_, (array)[lw_k_], true, op);                                        \
            LW_MOVE_((array)[lw_k_], lw_sum_);                                                       \
        }                                                                                            \
    } while (0)

/* Runs `step` for each item lw_next_, with the one before it in lw_before_ if lw_has_before_. */
#define LW_EACH_PAIR_(array, valid, carry, storage, step)                                                    \
    do {                                                                                                     \
        LW_BEGIN_TILE_(array, valid, carry, storage);                                                        \
        LW_EACH_OWN_(array) LW_MOVE_(lw_sum_, (array)[lw_k_]);                                               \
        if (lw_mine_.ends_warp) LW_MOVE_((storage)->parts.edge[lw_mine_.warp], lw_sum_);                     \
        lw_sum_ = LW_OF_LANE_BEFORE_(lw_sum_);                                                               \
        lw_sync();                                                                                           \
        if (lw_mine_.warp && lw_mine_.items) LW_MOVE_(lw_before_, (storage)->parts.edge[lw_mine_.warp - 1]); \
        if (lw_mine_.lane) lw_before_ = lw_sum_;                                                             \
        if (lw_mine_.threads) {                                                                              \
            LW_MOVE_((carry)->value, (storage)->parts.edge[(lw_mine_.threads - 1) / LW_LANES_]);             \
            (carry)->is_set = true;                                                                          \
        }                                                                                                    \
        LW_EACH_OWN_(array) {                                                                                \
            LW_MOVE_(lw_next_, (array)[lw_k_]);                                                              \
            step;                                                                                            \
            lw_before_ = lw_next_, lw_has_before_ = true;                                                    \
        }                                                                                                    \
    } while (0)

#endif
