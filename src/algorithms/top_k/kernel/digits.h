/* For a k that no pool holds. Each launch counts a row's candidates into one table, and the block that finishes last
 * narrows the row's window, until no more than the quota pass it. A last launch hands those on. The grid's y is the
 * part. */
#include "algorithms/top_k/kernel/tile.h"
#include "algorithms/top_k/kernel/window.h"

typedef struct {
    lw_window window;
    lw_span seen; /* by this launch, within the window */
    lw_u32 finished_blocks, handed_on;
} lw_search;
LW_STATIC_ASSERT(sizeof(lw_search) <= LW_TOP_SEARCH_BYTES, "a row's search fits before its table");

typedef struct {
    lw_histogram_room histogram;
    lw_u32 ticket;
} lw_digit_room;

LW_DEVICE LW_GLOBAL lw_search *lw_search_of(const lw_env *env, lw_u64 row) {
    return (LW_GLOBAL lw_search *)(lw_memory(env, LW_TOP_ROOM_WORD) +
                                   row * (LW_TOP_SEARCH_BYTES + LW_BINS * sizeof(lw_tally)));
}

LW_DEVICE LW_GLOBAL lw_tally *lw_table_of(LW_GLOBAL lw_search *search) {
    return (LW_GLOBAL lw_tally *)((LW_GLOBAL char *)search + LW_TOP_SEARCH_BYTES);
}

LW_DEVICE void lw_restart(LW_GLOBAL lw_search *search, lw_window window) {
    const lw_search fresh = {window, lw_no_span(), 0, 0};
    if (lw_thread() == 0) *search = fresh;
    LW_EACH_ITEM_(LW_OWN_BINS) lw_table_of(search)[lw_thread() * LW_OWN_BINS + lw_k_] = 0;
}

LW_DEVICE void lw_conclude(const lw_env *env, LW_LOCAL lw_histogram_room *room, LW_GLOBAL lw_search *search,
                           lw_window window) {
    lw_tally tallies[LW_OWN_BINS];
    LW_EACH_ITEM_(LW_OWN_BINS) {
        tallies[lw_k_] = lw_atomic_load(lw_table_of(search) + lw_thread() * LW_OWN_BINS + lw_k_);
    }
    const lw_span seen = {lw_atomic_load(&search->seen.least), lw_atomic_load(&search->seen.greatest)};
    lw_close_in(env, room, &window, tallies, seen);
    lw_restart(search, window);
}

/* Once the code is settled, the window is a range of indices, and nothing else need be read. */
LW_DEVICE lw_range lw_range_to_count(const lw_env *env, const lw_window *window) {
    lw_range part = lw_part_range(env, lw_block_index(1));
    if (LW_CODE_WORDS == 1 && lw_lead_of(window->low) == lw_lead_of(window->high)) {
        part.begin = lw_op_max(part.begin, (lw_u64)lw_index_of(window->low));
        part.end = lw_op_min(part.end, (lw_u64)lw_index_of(window->high) + 1);
    }
    return part;
}

/* Returns the candidates' offset. */
LW_DEVICE lw_index lw_read_tile(lw_env *env, lw_candidate *candidates, lw_u64 row, lw_index first, lw_index end) {
    lw_entrant items[LW_ITEMS] = {0};
    lw_load_tile(env, items, row, first, end);
    lw_make_candidates(env, candidates, items);
    return lw_offset_in(first);
}

LW_DEVICE void lw_count_part(lw_env *env, LW_LOCAL lw_digit_room *room, lw_u64 row) {
    LW_GLOBAL lw_search *search = lw_search_of(env, row);
    const lw_window window = search->window;
    if (window.through <= lw_quota(env)) return;
    const lw_range part = lw_range_to_count(env, &window);
    lw_span seen = lw_no_span();
    lw_clear_bins(&room->histogram);
    lw_sync();
    for (lw_u64 first = part.begin; first < part.end; first += LW_TILE) {
        lw_candidate candidates[LW_ITEMS];
        const lw_index offset = lw_read_tile(env, candidates, row, (lw_index)first, (lw_index)part.end);
        const lw_u32 own = lw_own_items((lw_index)(part.end - first));
        LW_EACH_ITEM_(LW_ITEMS) {
            const lw_candidate c = lw_moved(candidates[lw_k_], offset);
            if (lw_k_ < own) lw_count_candidate(&room->histogram, &window, window.word, c, &seen);
        }
    }
    seen = lw_block_span(room->histogram.spans[0], seen);
    for (lw_u32 bin = lw_thread(); bin < LW_BINS; bin += LW_THREADS)
        if (room->histogram.bins[bin]) lw_atomic_add(lw_table_of(search) + bin, (lw_tally)room->histogram.bins[bin]);
    if (lw_thread() == 0) {
        lw_atomic_min(&search->seen.least, seen.least);
        lw_atomic_max(&search->seen.greatest, seen.greatest);
    }
    lw_fence();
    lw_sync();
    if (lw_thread() == 0) room->ticket = lw_atomic_add(&search->finished_blocks, 1U);
    lw_sync();
    if (room->ticket + 1 < lw_grid_size(1)) return;
    lw_fence();
    lw_conclude(env, &room->histogram, search, window);
}

LW_DEVICE void lw_hand_part_on(lw_env *env, LW_LOCAL lw_digit_room *room, lw_u64 row) {
    LW_GLOBAL lw_search *search = lw_search_of(env, row);
    LW_GLOBAL lw_candidate *quota = lw_store_of(env, 0) + row * lw_quota(env);
    const lw_candidate bound = search->window.high;
    const lw_range part = lw_part_range(env, lw_block_index(1));
    for (lw_u64 first = part.begin; first < part.end; first += LW_TILE) {
        lw_candidate candidates[LW_ITEMS];
        const lw_index offset = lw_read_tile(env, candidates, row, (lw_index)first, (lw_index)part.end);
        const lw_u32 chosen =
            lw_those_passing(candidates, LW_ITEMS, offset, bound) & lw_own_bits((lw_index)(part.end - first));
        const lw_tally own = lw_count_bits(chosen);
        const lw_tally before = lw_block_exclusive_scan(own, 0, lw_op_add, &room->histogram.scan);
        if (lw_thread() == LW_THREADS - 1 && before + own)
            room->ticket = lw_atomic_add(&search->handed_on, (lw_u32)(before + own));
        lw_sync();
        LW_GLOBAL lw_candidate *to = quota + (chosen ? room->ticket + before : 0);
        LW_EACH_ITEM_(LW_ITEMS)
            if (chosen >> lw_k_ & 1) *to++ = lw_moved(candidates[lw_k_], offset);
    }
    const lw_u64 thread = (lw_u64)lw_block_index(1) * LW_THREADS + lw_thread();
    for (lw_u64 at = search->window.through + thread; at < lw_quota(env); at += (lw_u64)lw_grid_size(1) * LW_THREADS)
        quota[at] = lw_blank();
}

LW_ENTRY(LW_EXACT_THREADS(LW_THREADS)) {
    LW_SHARED lw_digit_room room;
    lw_env env;
    LW_ENTER(env);
    const lw_u64 row = lw_word(&env, LW_TOP_FIRST_ROW_WORD) + lw_block_index(0);
    if (lw_top_pass(&env) == LW_TOP_CLEAR) lw_restart(lw_search_of(&env, row), lw_open_window(&env));
    if (lw_top_pass(&env) == LW_TOP_COUNT) lw_count_part(&env, &room, row);
    if (lw_top_pass(&env) == LW_TOP_HAND_ON) lw_hand_part_on(&env, &room, row);
    lw_report_fault(&env);
}
