/* The steps behind sort.h and the library's merges. Two sorted runs lie side by side, from `begin` to `middle` and from
 * there to `end`. Equal keys keep their order. */
#ifndef LANEWORK_DEVICE_MERGE_H
#define LANEWORK_DEVICE_MERGE_H

#include <lanework/device/atomic.h>
#include <lanework/device/exchange.h>

/* The members of shared storage. Without values, there is a single one that is not used. A slot that fills a power of
 * two moves in one access. */
#define LW_SLOT_(type)                                                                                                \
    struct __attribute__((aligned(LW_POWER_IN_(sizeof(type), 16) > __alignof__(type) ? LW_POWER_IN_(sizeof(type), 16) \
                                                                                     : __alignof__(type)))) {         \
        type item;                                                                                                    \
    }
#define LW_MERGE_MEMBERS_(key_type, value_type, threads, items, has_values)                           \
    LW_SLOT_(key_type) keys[(threads) * (items)] __attribute__((aligned(16)));                        \
    LW_SLOT_(value_type) values[(has_values) ? (threads) * (items) : 1] __attribute__((aligned(16))); \
    lw_u32 splits[threads]
#define LW_HAS_VALUES_(storage) (LW_EXTENT((storage)->values) == LW_EXTENT((storage)->keys))
#define LW_ITEMS_OF_(storage) ((lw_u32)LW_EXTENT((storage)->keys) / (lw_u32)LW_EXTENT((storage)->splits))

/* Declares the thread's items, lw_keys_ and lw_values_, which the steps below share. */
#define LW_HOLD_ITEMS_(storage)                                    \
    LW_TYPEOF((storage)->keys[0]) lw_keys_[LW_ITEMS_OF_(storage)]; \
    LW_TYPEOF((storage)->values[0]) lw_values_[LW_ITEMS_OF_(storage)]

#define LW_SWAP_(array, k)                                                                                            \
    do {                                                                                                              \
        LW_TYPEOF((array)[0]) lw_held_;                                                                               \
        LW_MOVE_(lw_held_, (array)[k]), LW_MOVE_((array)[k], (array)[(k) + 1]), LW_MOVE_((array)[(k) + 1], lw_held_); \
    } while (0)

LW_DEVICE lw_u32 lw_even_then_odd_(lw_u32 n, lw_u32 evens) { return n < evens ? 2 * n : 2 * (n - evens) + 1; }

/* Half as many of these as there are items, rounded up, sort a thread's array. `is_linked` says whether the items lw_k_
 * and lw_k_ + 1 both exist and belong together. */
#define LW_SWAP_NEIGHBOURS_(storage, less, is_linked)                                                  \
    LW_ITEM_LOOP_                                                                                      \
    for (lw_u32 lw_pair_ = 0; lw_pair_ + 1 < LW_EXTENT(lw_keys_); lw_pair_++) {                        \
        const lw_u32 lw_k_ = lw_even_then_odd_(lw_pair_, LW_EXTENT(lw_keys_) / 2);                     \
        const lw_bool lw_swaps_ = (is_linked) && less(lw_keys_[lw_k_ + 1].item, lw_keys_[lw_k_].item); \
        if (lw_swaps_) LW_SWAP_(lw_keys_, lw_k_);                                                      \
        if (lw_swaps_ && LW_HAS_VALUES_(storage)) LW_SWAP_(lw_values_, lw_k_);                         \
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

/* In a sort of the slots up to `end`, where each `team` of threads merges what its two halves have sorted. */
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

LW_DEVICE lw_u32 lw_rescale_(lw_u32 byte, lw_u32 size, lw_u32 new_size) {
    return new_size % size ? size % new_size ? byte / size * new_size : byte / (size / new_size)
                           : byte * (new_size / size);
}

/* Takes the thread's items from the slots `a` to `a_end` and `b` to `b_end`, as far as those go. There is at least one.
 */
#define LW_MERGE_ITEMS_(storage, a, a_end, b, b_end, less)                                                        \
    do {                                                                                                          \
        const lw_u32 lw_size_ = sizeof lw_keys_[0], lw_a_end_ = (a_end)*lw_size_, lw_b_end_ = (b_end)*lw_size_;   \
        lw_u32 lw_a_ = (a)*lw_size_, lw_b_ = (b)*lw_size_;                                                        \
        LW_TYPEOF(lw_keys_[0]) lw_left_, lw_right_;                                                               \
        LW_MOVE_(lw_left_, LW_SLOT_AT_((storage)->keys, lw_a_ < lw_a_end_ ? lw_a_ : lw_b_));                      \
        LW_MOVE_(lw_right_, LW_SLOT_AT_((storage)->keys, lw_b_ < lw_b_end_ ? lw_b_ : lw_a_));                     \
        LW_EACH_ITEM_(LW_EXTENT(lw_keys_)) {                                                                      \
            const lw_bool lw_takes_b_ =                                                                           \
                lw_b_ < lw_b_end_ && (lw_a_ >= lw_a_end_ || less(lw_right_.item, lw_left_.item));                 \
            const lw_u32 lw_taken_ = lw_takes_b_ ? lw_b_ : lw_a_;                                                 \
            LW_MOVE_(lw_keys_[lw_k_], lw_left_);                                                                  \
            if (lw_takes_b_) LW_MOVE_(lw_keys_[lw_k_], lw_right_);                                                \
            if (LW_HAS_VALUES_(storage) && (lw_takes_b_ | (lw_a_ < lw_a_end_)))                                   \
                LW_MOVE_(lw_values_[lw_k_],                                                                       \
                         LW_SLOT_AT_((storage)->values, lw_rescale_(lw_taken_, lw_size_, sizeof lw_values_[0]))); \
            if (lw_takes_b_) lw_b_ += lw_size_;                                                                   \
            if (!lw_takes_b_) lw_a_ += lw_size_;                                                                  \
            if (lw_takes_b_ & (lw_b_ < lw_b_end_)) LW_MOVE_(lw_right_, LW_SLOT_AT_((storage)->keys, lw_b_));      \
            if (!lw_takes_b_ & (lw_a_ < lw_a_end_)) LW_MOVE_(lw_left_, LW_SLOT_AT_((storage)->keys, lw_a_));      \
        }                                                                                                         \
    } while (0)

/* Between the thread's item lw_k_ and its slot, counted from `place`. */
#define LW_GET_ITEM_(storage, place)                                                                    \
    do {                                                                                                \
        LW_MOVE_(lw_keys_[lw_k_], ((storage)->keys + (place))[lw_k_]);                                  \
        if (LW_HAS_VALUES_(storage)) LW_MOVE_(lw_values_[lw_k_], ((storage)->values + (place))[lw_k_]); \
    } while (0)
#define LW_PUT_ITEM_(storage, place)                                                                    \
    do {                                                                                                \
        LW_MOVE_(((storage)->keys + (place))[lw_k_], lw_keys_[lw_k_]);                                  \
        if (LW_HAS_VALUES_(storage)) LW_MOVE_(((storage)->values + (place))[lw_k_], lw_values_[lw_k_]); \
    } while (0)

#define LW_PUT_ITEMS_(storage, place, count)                                 \
    do {                                                                     \
        if ((count) == LW_EXTENT(lw_keys_)) {                                \
            LW_EACH_ITEM_(LW_EXTENT(lw_keys_)) LW_PUT_ITEM_(storage, place); \
        } else if (count) {                                                  \
            LW_EACH_ITEM_(LW_EXTENT(lw_keys_)) {                             \
                if (lw_k_ < (count)) LW_PUT_ITEM_(storage, place);           \
            }                                                                \
        }                                                                    \
    } while (0)

LW_DEVICE lw_u32 lw_items_between_(lw_u32 place, lw_u32 end, lw_u32 most) {
    return place >= end ? 0 : end - place < most ? end - place : most;
}

/* It compares copies. NVIDIA's OpenCL compiler may never finish if a struct is passed straight from shared memory. */
#define LW_SLOT_IS_LESS_(storage, a, b, less)                         \
    LW_BEGIN_VALUE_ LW_TYPEOF(lw_keys_[0]) lw_one_, lw_another_;      \
    LW_MOVE_(lw_one_, (storage)->keys[a]);                            \
    LW_MOVE_(lw_another_, (storage)->keys[b]);                        \
    const lw_bool lw_is_less_ = less(lw_one_.item, lw_another_.item); \
    LW_END_VALUE_(lw_is_less_)

/* Merges in place, by way of each thread's items. The barrier `sync` covers the threads of the merge. An inconsistent
 * `less` can make their splits cross, which would lose some items and double others. A thread that sees this spoils the
 * leader's split, and then the slots stay as they are. */
#define LW_MERGE_SLOTS_(storage, part, less, sync)                                                             \
    do {                                                                                                       \
        const lw_u32 lw_count_ =                                                                               \
            (part).middle < (part).end ? lw_items_between_((part).place, (part).end, LW_EXTENT(lw_keys_)) : 0; \
        lw_u32 lw_split_ = 0;                                                                                  \
        (sync);                                                                                                \
        if (lw_count_)                                                                                         \
            LW_FIND_SPLIT_(lw_split_, (part).begin, (part).middle, (part).end, (part).place,                   \
                           LW_SLOT_IS_LESS_(storage, lw_second_, lw_first_, less));                            \
        (storage)->splits[lw_thread()] = lw_split_;                                                            \
        (sync);                                                                                                \
        if (lw_count_) {                                                                                       \
            const lw_u32 lw_next_ =                                                                            \
                (part).place + lw_count_ < (part).end ? (storage)->splits[lw_thread() + 1] : (part).middle;    \
            const lw_u32 lw_other_ = (part).middle + (part).place - lw_split_;                                 \
            if (lw_next_ - lw_split_ > lw_count_)                                                              \
                (void)lw_atomic_or(&(storage)->splits[(part).leader], ~0U);                                    \
            else                                                                                               \
                LW_MERGE_ITEMS_(storage, lw_split_, lw_next_, lw_other_,                                       \
                                lw_other_ + lw_count_ - (lw_next_ - lw_split_), less);                         \
        }                                                                                                      \
        (sync);                                                                                                \
        if ((storage)->splits[(part).leader] != ~0U) LW_PUT_ITEMS_(storage, (part).place, lw_count_);          \
    } while (0)

#endif
