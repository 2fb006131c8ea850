/* A block closes in on the kth candidate, by histograms of one word at a time. Needs LW_BIN_BITS and lw_tally. */
#ifndef LW_ALGORITHMS_TOP_K_KERNEL_WINDOW_H
#define LW_ALGORITHMS_TOP_K_KERNEL_WINDOW_H

#include "algorithms/top_k/kernel/candidate.h"

enum { LW_BINS = 1 << LW_BIN_BITS, LW_OWN_BINS = LW_BINS / LW_THREADS, LW_WARPS = LW_THREADS / LW_WARP_SIZE };

/* The kth lies from `low` to `high`, which agree before `word` and leave the later words open. */
typedef struct {
    lw_candidate low, high;
    lw_u32 word;
    lw_tally before, through; /* how many candidates precede `low`, and how many pass `high` */
} lw_window;

/* Of one word. */
typedef struct {
    lw_u32 least, greatest;
} lw_span;

typedef struct {
    __attribute__((aligned(16))) lw_u32 bins[LW_BINS];
    LW_SCAN_STORAGE(lw_tally, LW_THREADS) scan;
    lw_span spans[2][LW_WARPS];
    lw_u32 bin;
    lw_tally before, through;
} lw_histogram_room;

LW_DEVICE lw_window lw_open_window(const lw_env *env) {
    const lw_index last = (lw_index)lw_lane_bits(lw_highest_bit(lw_word(env, LW_TOP_WIDTH_WORD)) + 1);
    const lw_window window = {lw_join(0, 0, 0), lw_join(LW_LAST_CODE, ~0U, last), 0, 0, ~(lw_tally)0};
    return window;
}

LW_DEVICE lw_span lw_no_span(void) {
    const lw_span span = {~0U, 0};
    return span;
}

LW_DEVICE lw_span lw_span_of(const lw_window *window, lw_u32 word) {
    const lw_span span = {lw_word_of(window->low, word), lw_word_of(window->high, word)};
    return span;
}

LW_DEVICE void lw_widen(lw_span *span, lw_u32 bits) {
    span->least = lw_op_min(span->least, bits);
    span->greatest = lw_op_max(span->greatest, bits);
}

LW_DEVICE lw_span lw_warp_span(lw_span span) {
    span.least = lw_warp_reduce(span.least, lw_op_min, LW_WARP_SIZE);
    span.greatest = lw_warp_reduce(span.greatest, lw_op_max, LW_WARP_SIZE);
    return span;
}

/* Between them, a warp's lanes read what every warp has left. */
enum { LW_WARPS_PER_LANE = (LW_WARPS + LW_WARP_SIZE - 1) / LW_WARP_SIZE };
LW_DEVICE lw_u32 lw_warp_to_read(lw_u32 k) { return (k * LW_WARP_SIZE + lw_lane()) % LW_WARPS; }

/* It has one barrier, and needs another before `slots` are used again. */
LW_DEVICE lw_span lw_block_span(LW_LOCAL lw_span *slots, lw_span own) {
    own = lw_warp_span(own);
    if (lw_lane() == 0) slots[lw_warp()] = own;
    lw_sync();
    if (LW_WARPS == 1) return own;
    LW_EACH_ITEM_(LW_WARPS_PER_LANE) {
        const lw_span other = slots[lw_warp_to_read(lw_k_)];
        own.least = lw_op_min(own.least, other.least);
        own.greatest = lw_op_max(own.greatest, other.greatest);
    }
    return lw_warp_span(own);
}

/* A word that is settled gives way to the next. */
LW_DEVICE void lw_narrow(lw_window *window, lw_span span) {
    window->low = lw_with_word(window->low, window->word, span.least);
    window->high = lw_with_word(window->high, window->word, span.greatest);
    window->word += span.least == span.greatest;
}

LW_DEVICE lw_u32 lw_shift_for(lw_span span) {
    return lw_highest_bit((span.greatest - span.least) | (LW_BINS - 1)) + 1 - LW_BIN_BITS;
}

LW_DEVICE void lw_clear_bins(LW_LOCAL lw_histogram_room *room) {
    LW_EACH_ITEM_(LW_OWN_BINS) room->bins[lw_thread() * LW_OWN_BINS + lw_k_] = 0;
}

/* Counts a candidate if it is within the window. `word` is the window's; the first is cheaper where it is a constant.
 */
LW_DEVICE void lw_count_candidate(LW_LOCAL lw_histogram_room *room, const lw_window *window, lw_u32 word,
                                  lw_candidate c, lw_span *seen) {
    const lw_span span = lw_span_of(window, word);
    const lw_u32 bits = lw_word_of(c, word);
    if (word ? lw_precedes(c, window->low) | lw_precedes(window->high, c)
             : bits - span.least > span.greatest - span.least)
        return;
    lw_widen(seen, bits);
    lw_atomic_add(&room->bins[(bits - span.least) >> lw_shift_for(span)], 1U);
}

/* Narrows the window to the bin of the kth candidate, and to the span that was seen, which settles a word at once if
 * all agree on it. Each thread has the tallies of consecutive bins. */
LW_DEVICE void lw_close_in(const lw_env *env, LW_LOCAL lw_histogram_room *room, lw_window *window,
                           const lw_tally *tallies, lw_span seen) {
    lw_tally sum = 0;
    LW_EACH_ITEM_(LW_OWN_BINS) sum += tallies[lw_k_];
    lw_tally before = lw_block_exclusive_scan(sum, window->before, lw_op_add, &room->scan);
    if (before < lw_wanted(env) && before + sum >= lw_wanted(env)) {
        LW_EACH_ITEM_(LW_OWN_BINS) {
            if (before < lw_wanted(env)) {
                room->bin = lw_thread() * LW_OWN_BINS + lw_k_;
                room->before = before;
                room->through = before + tallies[lw_k_];
            }
            before += tallies[lw_k_];
        }
    }
    lw_sync();
    window->before = room->before;
    window->through = room->through;
    const lw_span span = lw_span_of(window, window->word);
    const lw_u32 shift = lw_shift_for(span), start = span.least + (room->bin << shift);
    seen.least = lw_op_max(seen.least, start);
    seen.greatest = start + lw_op_min(seen.greatest - start, (1U << shift) - 1);
    lw_narrow(window, seen);
}

#endif
