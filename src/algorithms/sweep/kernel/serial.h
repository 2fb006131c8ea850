/* The sweep with one thread for each tile: for CPUs, for devices whose warps cannot work by themselves, and for items
 * too large for shared memory. */
#include "algorithms/sweep/kernel/search.h"
#include "algorithms/sweep/kernel/serial_fold.h"
#include "algorithms/sweep/kernel/serial_scan.h"

/* A CPU's threads all run at once, so a ticket is needed only for its tag. */
LW_DEVICE lw_tile lw_find_tile(lw_env *env, lw_u32 place) {
    const lw_ticket ticket = {place, lw_take_ticket(env, place).tag};
#if LW_HAS_BOUNDS(LW_MARKS)
    const lw_range covered = lw_covered(env);
    return lw_tile_between(ticket, lw_find_cut(env, covered, ticket.tile, LW_CAPACITY),
                           lw_find_cut(env, covered, ticket.tile + 1, LW_CAPACITY), LW_CAPACITY);
#else
    return lw_tile_of(env, ticket, LW_CAPACITY);
#endif
}

#if LW_COMPACTS(LW_KIND)
/* This gathers the results too, since later tiles may overwrite the input once the total is published. The first run
 * total is of the items before the first head, and lacks what earlier tiles add. */
LW_DEVICE lw_state lw_tile_total(lw_env *env, lw_tile tile, lw_rooms *rooms) {
    lw_state total = lw_empty_state(env);
    lw_u64 marks = 0;
    for (lw_u64 begin = 0; begin < tile.count; begin += LW_BATCH) {
        const lw_u64 end = lw_lesser(begin + LW_BATCH, tile.count);
        lw_prefetch_items(env, tile.first + begin + 2 * LW_BATCH, LW_BATCH);
        lw_mark_items(env, tile, rooms, begin, end);
        if (lw_only_sums(env))
            for (lw_u64 p = begin; p < end; p++) marks += rooms->marks[p];
        else
            marks = lw_gather_marked(env, tile, rooms, begin, end, marks, &total);
    }
    total.marks = (lw_tally)marks;
    return total;
}
#else
/* The position of the tile's last head, or its count. */
LW_DEVICE lw_u64 lw_last_head(lw_env *env, lw_tile tile, const lw_rooms *rooms) {
#if LW_HAS_BOUNDS(LW_MARKS)
    /* Empty segments at the tile's end start after its items. */
    for (lw_u64 after = lw_starts_end(env, tile); after > tile.ends.begin; after--) {
        const lw_u64 start = lw_offset(env, after - 1);
        if (start < tile.first + tile.count) return lw_lesser(start - tile.first, tile.count);
    }
#elif LW_IS_MARKED
    lw_u64 end = tile.count;
    while (end >= LW_BATCH && !lw_has_marks(rooms, end - LW_BATCH, end)) end -= LW_BATCH;
    for (; end; end--)
        if (rooms->marks[end - 1]) return end - 1;
#endif
    return !LW_IS_MARKED && !tile.first ? 0 : tile.count;
}

LW_DEVICE lw_state lw_tile_total(lw_env *env, lw_tile tile, lw_rooms *rooms) {
    lw_state total = lw_empty_state(env);
    if (LW_KEEPS_MARKS) lw_mark_tile(env, tile, rooms);
    if (!tile.count || (LW_KIND != LW_TOTAL && lw_tiles(env) == 1)) return total;
    const lw_u64 head = lw_last_head(env, tile, rooms);
    const lw_bool has_head = head < tile.count;
    total.value = lw_fold(env, tile, rooms, has_head ? head : 0, tile.count, has_head);
#if LW_IS_MARKED
    total.marks = has_head;
#endif
    return total;
}
#endif

LW_DEVICE lw_prefix lw_look_back(lw_env *env, lw_tile tile, lw_state total) {
    const lw_ticket ticket = tile.ticket;
    lw_prefix prefix = lw_no_prefix();
    for (lw_u32 level = 0; lw_ancestor(ticket.tile, level); level++) {
        const lw_u32 count = lw_elders(ticket.tile, tile.from, level);
        const lw_state elders = lw_await_nodes(env, ticket.tag, level, lw_ancestor(ticket.tile, level) - count, count);
        if (count) lw_climb(env, ticket, level, elders, total, true, &prefix);
    }
    return prefix;
}

#if LW_IS_LOOP
#define LW_DRAIN_BYTES(word, first, room, size) \
    lw_write_bytes(lw_memory(env, word) + (first), (const char *)(room), size, lw_word(env, LW_STREAMING_WORD))
#else
#define LW_DRAIN_BYTES(word, first, room, size) ((void)0)
#endif

/* Puts `count` items of a room into the sink `name`. */
#define LW_DRAIN(name, room, first, count)                                                         \
    do {                                                                                           \
        const lw_u64 lw_first_ = (first), lw_count_ = (count), lw_size_ = sizeof *(room);          \
        if (LW_IS_LOOP && lw_##name##_word)                                                        \
            LW_DRAIN_BYTES(lw_##name##_word, lw_first_ *lw_size_, room, lw_count_ *lw_size_);      \
        else                                                                                       \
            for (lw_u64 k = 0; k < lw_count_; k++) lw_##name##_put(env, lw_first_ + k, (room)[k]); \
    } while (0)

/* `next` is where this thread's next tile starts, which it fetches meanwhile. */
LW_DEVICE void lw_put_results(lw_env *env, lw_tile tile, lw_rooms *rooms, lw_prefix before, lw_state total,
                              lw_u64 next) {
#if LW_SCANS(LW_KIND)
    for (lw_u64 begin = 0; begin < tile.count; begin += LW_BATCH) {
        const lw_u32 count = (lw_u32)lw_lesser(LW_BATCH, tile.count - begin);
        lw_prefetch_items(env, next + begin, LW_BATCH);
        const lw_i64 first = lw_index_of(env, tile.first + begin, count);
        lw_result_item *results = rooms->results;
#if LW_IS_LOOP && lw_output_word
        /* In place, a difference would overwrite the item that the next one needs. */
        const lw_bool is_apart = lw_input_word && lw_memory(env, lw_input_word) != lw_memory(env, lw_output_word);
        if (!lw_word(env, LW_STREAMING_WORD) && (LW_KIND != LW_NEIGHBOURS || is_apart))
            results = (lw_result_item *)lw_memory(env, lw_output_word) + first;
#endif
        lw_scan_batch(env, tile, rooms, begin, count, &before, results);
        if (results == rooms->results) LW_DRAIN(output, results, first, count);
    }
#elif LW_KIND == LW_SEGMENT_TOTALS
    for (lw_u64 segment = tile.ends.begin; segment < tile.ends.end; segment++) {
        const lw_range bounds = lw_bounds(env, segment);
        lw_check_bounds(env, segment, bounds);
        const lw_bool is_whole = bounds.begin >= tile.first;
        const lw_u64 begin = is_whole ? bounds.begin - tile.first : 0, end = bounds.end - tile.first;
        lw_state own = {0};
        lw_prefetch_ahead(env, bounds.begin, 1);
        if (begin < end && end <= tile.count) {
            own.value = lw_fold(env, tile, rooms, begin, end, is_whole);
            if (!is_whole) own = lw_after(env, before, own);
        }
        lw_finish_segment(env, segment, bounds, own.value);
    }
#elif LW_COMPACTS(LW_KIND)
    const lw_u64 marks_before = before.exists ? before.state.marks : 0;
    const lw_u32 marks = (lw_u32)total.marks;
#if LW_KIND == LW_RUN_TOTALS
    if (marks && before.exists)
        rooms->results[0] =
            rooms->marks[0] ? before.state.value : LW_OPERATOR(env, before.state.value, rooms->results[0]);
#endif
    const lw_share output = lw_output_share(env, marks_before, marks);
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): lw_tile_total has set as many results as it counted
    LW_DRAIN(output, rooms->results + output.skipped, output.first, output.count);
    const lw_share side = lw_side_share(env, tile.first, tile.count, marks_before, marks);
    if (LW_HAS_SIDE) LW_DRAIN(side, rooms->side, side.first, side.count);
#endif
}

/* The thread's next tile is `stride` tiles on. */
LW_DEVICE void lw_sweep_tile(lw_env *env, lw_u32 place, lw_u32 stride) {
    const lw_tile tile = lw_find_tile(env, place);
    lw_rooms rooms;
    lw_fill_rooms(env, tile, &rooms);
    const lw_state total = lw_tile_total(env, tile, &rooms);
    /* These keep a CPU's reads before the tile's total, and its writes after the earlier ones. */
    if (LW_WAITS && LW_COMPACTS(LW_KIND)) lw_fence();
    if (!lw_publish_tile(env, tile.ticket, total, true)) return;
    const lw_prefix before = lw_look_back(env, tile, total);
    if (LW_WAITS && LW_COMPACTS(LW_KIND)) lw_fence();
    if (!lw_only_sums(env))
        lw_put_results(env, tile, &rooms, lw_unless_void(before), total, tile.first + (lw_u64)stride * tile.count);
    if (lw_is_last(env, tile.ticket)) lw_finish_sweep(env, lw_after(env, before, total));
}

/* A thread's job in any pass. */
LW_DEVICE void lw_take_place(lw_env *env, lw_u64 place, lw_u32 stride) {
    if (!LW_WAITS && lw_pass(env) >= LW_PASS_FIRST_LEVEL)
        lw_build_parent(env, place);
    else
        lw_sweep_tile(env, (lw_u32)place, stride);
}

#if LW_IS_LOOP
LW_LOOP_ENTRY(range, thread, threads) {
    lw_env env;
    LW_ENTER_LOOP(env);
#if LW_STOPS_EARLY
    lw_rooms rooms;
    for (lw_ticket ticket; (ticket = lw_next_to_search(&env, LW_CAPACITY)).tile < lw_tiles(&env);)
        lw_report_total(&env, lw_tile_total(&env, lw_tile_of(&env, ticket, LW_CAPACITY), &rooms));
    lw_leave_search(&env, threads);
#else
    /* Threads that wait for each other take tiles in turn. Each gets the same ones in every call, which its cache may
     * hold. The turns rotate, since tiles that lie a power of two apart would share a part of that cache. */
    const lw_u64 end = LW_WAITS ? lw_tiles(&env) : range.end;
    for (lw_u64 k = LW_WAITS ? thread : range.begin, stride; k < end; k += stride) {
        stride = !LW_WAITS ? 1 : k % threads ? threads - 1 : 2 * threads - 1;
        lw_take_place(&env, lw_word(&env, LW_FIRST_BLOCK_WORD) + k, (lw_u32)stride);
    }
    if (lw_word(&env, LW_STREAMING_WORD)) lw_finish_streaming();
#endif
    lw_report_fault(&env);
}
#else
LW_ENTRY(LW_EXACT_THREADS(LW_THREADS)) {
    lw_env env;
    LW_ENTER(env);
    const lw_u64 place = lw_word(&env, LW_FIRST_BLOCK_WORD) + (lw_u64)lw_block_index(0) * LW_THREADS + lw_thread();
    if (place < lw_tiles(&env)) lw_take_place(&env, place, 0);
    lw_report_fault(&env);
}
#endif
