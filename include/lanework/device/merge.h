/* The steps behind sort.h and the library's merges. An item is a struct with the member `key`, and two sorted runs lie
 * side by side, from `begin` to `middle` and from there to `end`. Equal keys keep their order. */
#ifndef LANEWORK_DEVICE_MERGE_H
#define LANEWORK_DEVICE_MERGE_H

#include <lanework/device/atomic.h>
#include <lanework/device/exchange.h>

/* The types of items. One that fills a power of two moves in one access. */
#define LW_LARGER_(a, b) ((a) > (b) ? (a) : (b))
#define LW_ALIGNED_FOR_(size, least) __attribute__((aligned(LW_LARGER_(LW_POWER_IN_(size, 16), least))))
#define LW_KEY_ITEM_(key_type)                                        \
    struct LW_ALIGNED_FOR_(sizeof(key_type), __alignof__(key_type)) { \
        key_type key;                                                 \
    }
#define LW_PAIR_ITEM_(key_type, value_type)                                              \
    struct LW_ALIGNED_FOR_(sizeof(key_type) + sizeof(value_type),                        \
                           LW_LARGER_(__alignof__(key_type), __alignof__(value_type))) { \
        key_type key;                                                                    \
        value_type value;                                                                \
    }

LW_DEVICE lw_u32 lw_even_then_odd_(lw_u32 n, lw_u32 evens) { return n < evens ? 2 * n : 2 * (n - evens) + 1; }

/* Half as many of these as there are items, rounded up, sort a thread's array. `is_linked` says whether the items lw_k_
 * and lw_k_ + 1 both exist and belong together. */
#define LW_SWAP_NEIGHBOURS_(items, less, is_linked)                                      \
    LW_ITEM_LOOP_                                                                        \
    for (lw_u32 lw_pair_ = 0; lw_pair_ + 1 < LW_EXTENT(items); lw_pair_++) {             \
        const lw_u32 lw_k_ = lw_even_then_odd_(lw_pair_, LW_EXTENT(items) / 2);          \
        LW_TYPEOF((items)[0]) lw_left_, lw_right_;                                       \
        LW_MOVE_(lw_left_, (items)[lw_k_]), LW_MOVE_(lw_right_, (items)[lw_k_ + 1]);     \
        if ((is_linked) && less(lw_right_.key, lw_left_.key))                            \
            LW_MOVE_((items)[lw_k_], lw_right_), LW_MOVE_((items)[lw_k_ + 1], lw_left_); \
    }

/* Sets `split` to where the first run stands when their merge has reached `place`. The second then stands at middle +
 * place - split. `is_less` says whether the key at lw_second_ is less than that at lw_first_. Whatever it says, both
 * stand within their runs. */
#define LW_FIND_SPLIT_(split, begin, middle, end, place, is_less)                                \
    do {                                                                                         \
        LW_TYPEOF(split) lw_high_ = (place) < (middle) ? (place) : (middle);                     \
        (split) = (place) - (begin) > (end) - (middle) ? (place) - ((end) - (middle)) : (begin); \
        while ((split) < lw_high_) {                                                             \
            const LW_TYPEOF(split) lw_first_ = (split) + (lw_high_ - (split)) / 2;               \
            const LW_TYPEOF(split) lw_second_ = (middle) + (place)-1 - lw_first_;                \
            const lw_bool lw_is_past_ = is_less;                                                 \
            lw_high_ = lw_is_past_ ? lw_first_ : lw_high_;                                       \
            (split) = lw_is_past_ ? (split) : lw_first_ + 1;                                     \
        }                                                                                        \
    } while (0)

/* A thread's part in a merge in shared memory. The threads from `leader` on make consecutive parts of the result, and
 * this one's starts at `place`, which may be past the end. */
typedef struct {
    lw_u32 begin, middle, end, place, leader;
} lw_merge_part_;

/* In a sort of the slots from `begin` to `end`, where `team` threads of `items` each make a run of two. */
LW_DEVICE lw_merge_part_ lw_sorting_part_(lw_u32 team, lw_u32 items, lw_u32 end) {
    lw_merge_part_ part;
    part.leader = lw_thread() & ~(team - 1);
    part.place = lw_thread() * items;
    part.begin = part.leader * items;
    part.middle = part.begin + team / 2 * items;
    part.end = part.begin + team * items < end ? part.begin + team * items : end;
    return part;
}

/* A barrier for each `team` of threads, which is a power of two, where the whole block calls. */
#if defined(LW_LANES_SUB_GROUP_) || !LW_HAS_SHUFFLES
#define LW_SYNC_TEAMS_(team) lw_sync()
#else
#define LW_SYNC_TEAMS_(team) ((team) <= LW_WARP_SIZE ? lw_sync_warp() : lw_sync())
#endif

/* Offsets in bytes save a shift before each load. */
#define LW_SLOT_AT_(slots, byte) (*(const LW_LOCAL LW_TYPEOF((slots)[0]) *)((const LW_LOCAL char *)(slots) + (byte)))

/* Fills `items` from the slots `a` to `a_end` and `b` to `b_end`, as far as those go. There is at least one. */
#define LW_MERGE_ITEMS_(items, slots, a, a_end, b, b_end, less)                                                 \
    do {                                                                                                        \
        const lw_u32 lw_size_ = sizeof((items)[0]), lw_a_end_ = (a_end)*lw_size_, lw_b_end_ = (b_end)*lw_size_; \
        lw_u32 lw_a_ = (a)*lw_size_, lw_b_ = (b)*lw_size_;                                                      \
        LW_TYPEOF((items)[0]) lw_left_, lw_right_;                                                              \
        LW_MOVE_(lw_left_, LW_SLOT_AT_(slots, lw_a_ < lw_a_end_ ? lw_a_ : lw_b_));                              \
        LW_MOVE_(lw_right_, LW_SLOT_AT_(slots, lw_b_ < lw_b_end_ ? lw_b_ : lw_a_));                             \
        LW_EACH_ITEM_(LW_EXTENT(items)) {                                                                       \
            const lw_bool lw_takes_b_ =                                                                         \
                lw_b_ < lw_b_end_ && (lw_a_ >= lw_a_end_ || less(lw_right_.key, lw_left_.key));                 \
            LW_MOVE_((items)[lw_k_], lw_left_);                                                                 \
            if (lw_takes_b_) LW_MOVE_((items)[lw_k_], lw_right_);                                               \
            if (lw_takes_b_) lw_b_ += lw_size_;                                                                 \
            if (!lw_takes_b_) lw_a_ += lw_size_;                                                                \
            if (lw_takes_b_ & (lw_b_ < lw_b_end_)) LW_MOVE_(lw_right_, LW_SLOT_AT_(slots, lw_b_));              \
            if (!lw_takes_b_ & (lw_a_ < lw_a_end_)) LW_MOVE_(lw_left_, LW_SLOT_AT_(slots, lw_a_));              \
        }                                                                                                       \
    } while (0)

/* Writes the first `count` items to the slots from `place`. */
#define LW_PUT_ITEMS_(items, slots, place, count)                                               \
    do {                                                                                        \
        if ((count) == LW_EXTENT(items)) {                                                      \
            LW_EACH_ITEM_(LW_EXTENT(items)) LW_MOVE_((slots)[(place) + lw_k_], (items)[lw_k_]); \
        } else if (count) {                                                                     \
            LW_EACH_ITEM_(LW_EXTENT(items)) {                                                   \
                if (lw_k_ < (count)) LW_MOVE_((slots)[(place) + lw_k_], (items)[lw_k_]);        \
            }                                                                                   \
        }                                                                                       \
    } while (0)

LW_DEVICE lw_u32 lw_items_between_(lw_u32 place, lw_u32 end, lw_u32 most) {
    return place >= end ? 0 : end - place < most ? end - place : most;
}

/* Merges in place, by way of each thread's array `items`. `splits` has a word for each thread, and the barrier `sync`
 * covers the threads of the merge. An inconsistent `less` can make their splits cross, which would lose some items and
 * double others. A thread that sees this spoils the leader's split, and then the slots stay as they are. */
#define LW_MERGE_SLOTS_(items, slots, splits, part, less, sync)                                                        \
    do {                                                                                                               \
        const lw_u32 lw_count_ =                                                                                       \
            (part).middle < (part).end ? lw_items_between_((part).place, (part).end, LW_EXTENT(items)) : 0;            \
        lw_u32 lw_split_ = 0;                                                                                          \
        sync;                                                                                                          \
        if (lw_count_)                                                                                                 \
            LW_FIND_SPLIT_(lw_split_, (part).begin, (part).middle, (part).end, (part).place,                           \
                           less((slots)[lw_second_].key, (slots)[lw_first_].key));                                     \
        (splits)[lw_thread()] = lw_split_;                                                                             \
        sync;                                                                                                          \
        if (lw_count_) {                                                                                               \
            const lw_u32 lw_next_ = (part).place + lw_count_ < (part).end ? (splits)[lw_thread() + 1] : (part).middle; \
            const lw_u32 lw_other_ = (part).middle + (part).place - lw_split_;                                         \
            if (lw_next_ - lw_split_ > lw_count_)                                                                      \
                (void)lw_atomic_or(&(splits)[(part).leader], ~0U);                                                     \
            else                                                                                                       \
                LW_MERGE_ITEMS_(items, slots, lw_split_, lw_next_, lw_other_,                                          \
                                lw_other_ + lw_count_ - (lw_next_ - lw_split_), less);                                 \
        }                                                                                                              \
        sync;                                                                                                          \
        if ((splits)[(part).leader] != ~0U) LW_PUT_ITEMS_(items, slots, (part).place, lw_count_);                      \
    } while (0)

#endif
