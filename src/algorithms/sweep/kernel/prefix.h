/* How a block finds what lies before each thread's run: among the lanes, among the warps, and among the tiles. */
#ifndef LW_ALGORITHMS_SWEEP_KERNEL_PREFIX_H
#define LW_ALGORITHMS_SWEEP_KERNEL_PREFIX_H

#include "algorithms/sweep/kernel/rooms.h"

enum { LW_WARPS = LW_THREADS / LW_WARP_SIZE };
#define LW_COMBINE(a, b) lw_combine(env, a, b)

/* What a block's warps tell each other. The rooms follow, and copies to them are much slower unless they start a line.
 */
typedef struct __attribute__((aligned(128))) {
    lw_ticket ticket;
    lw_u32 follows_head;
#if LW_HAS_BOUNDS(LW_MARKS)
    lw_cut cuts[2];
    lw_u32 has_long_segment;
#endif
    lw_state parts[LW_WARPS], elders[LW_MAX_LEVELS];
    lw_prefix before[LW_WARPS + 1]; /* each warp's part, and the tile's end */
    lw_prefix earlier_tiles;
} lw_notes;

/* Returns the state from the warp's first run through this one. */
LW_DEVICE lw_state lw_scan_runs(lw_env *env, LW_LOCAL lw_notes *notes, lw_span run, lw_state own) {
    const lw_u32 runs = lw_count_bits(lw_ballot(run.count > 0, LW_WARP_SIZE));
    const lw_state through = lw_warp_inclusive_scan_first(own, LW_COMBINE, LW_WARP_SIZE, runs);
    if (lw_lane() + 1 == runs) notes->parts[lw_warp()] = through;
    lw_sync();
    return through;
}

/* What the first warp knows: each lane the state from the tile's start through the part of its number. */
typedef struct {
    lw_state through, total;
} lw_parts;

LW_DEVICE lw_parts lw_scan_parts(lw_env *env, LW_LOCAL lw_notes *notes, lw_tile tile, lw_u32 run_length) {
    const lw_bool has_part = lw_nth_span(tile, lw_lane(), LW_WARP_SIZE * run_length).count > 0;
    const lw_u32 count = lw_count_bits(lw_ballot(has_part, LW_WARP_SIZE));
    lw_parts parts;
    parts.through = lw_empty_state(env);
    if (has_part) parts.through = notes->parts[lw_lane()];
    parts.through = lw_warp_inclusive_scan_first(parts.through, LW_COMBINE, LW_WARP_SIZE, count);
    parts.total = lw_shuffle(parts.through, count ? count - 1 : 0, LW_WARP_SIZE);
    if (!has_part) parts.through = parts.total;
    return parts;
}

/* A warp's way to combine a tile's elders at a level. */
LW_DEVICE lw_state lw_await_elders(lw_env *env, lw_ticket ticket, lw_u32 level, lw_u32 count) {
    lw_state elder = {0};
    if (lw_lane() < count)
        elder = lw_await(env, ticket.tag, level, lw_ancestor(ticket.tile, level) - count + lw_lane());
    return lw_warp_reduce_first(elder, LW_COMBINE, LW_WARP_SIZE, count);
}

/* A warp for each level; the first warp gets the result. It passes its family's total on before it waits for the
 * others, or tiles would wait for each other in a chain. */
LW_DEVICE lw_prefix lw_look_back(lw_env *env, LW_LOCAL lw_notes *notes, lw_tile tile, lw_state total) {
    const lw_ticket ticket = tile.ticket;
    lw_prefix prefix = lw_no_prefix();
#if LW_SCANS(LW_KIND) && LW_KIND != LW_NEIGHBOURS && LW_MARKS == LW_BY_KEYS
    /* If the tile before has a head, the others need not be waited for. */
    if (ticket.tile > 1) {
        if (lw_thread() == 0) notes->follows_head = lw_await(env, ticket.tag, 0, ticket.tile - 1).marks != 0;
        lw_sync();
        if (notes->follows_head) tile.from = ticket.tile - 1;
    }
#endif
    if (!lw_uses_board(env) || (tile.from == ticket.tile && !lw_is_youngest(ticket.tile, 0))) return prefix;
    /* Nothing before a closed tile counts in the families that it ends. */
    if (tile.is_closed) {
        LW_NO_UNROLL
        for (lw_u32 level = 0; lw_thread() == 0 && lw_is_youngest(ticket.tile, level); level++)
            lw_publish(env, ticket.tag, level + 1, lw_ancestor(ticket.tile, level + 1), total);
        return prefix;
    }
    LW_NO_UNROLL
    for (lw_u32 level = lw_warp(); lw_ancestor(ticket.tile, level); level += LW_WARPS) {
        const lw_u32 count = lw_elders(ticket.tile, tile.from, level);
        if (!count) continue;
        const lw_state elders = lw_await_elders(env, ticket, level, count);
        if (level == 0)
            lw_climb(env, ticket, 0, elders, total, lw_lane() == 0, &prefix);
        else if (lw_lane() == 0)
            notes->elders[level] = elders;
    }
    if (ticket.tile < LW_RADIX) return prefix;
    lw_sync();
    LW_NO_UNROLL
    for (lw_u32 level = 1; lw_warp() == 0 && lw_ancestor(ticket.tile, level); level++)
        if (lw_elders(ticket.tile, tile.from, level))
            lw_climb(env, ticket, level, notes->elders[level], total, lw_lane() == 0, &prefix);
    return prefix;
}

/* The first warp tells the others what lies before their parts. */
LW_DEVICE void lw_share_prefixes(lw_env *env, LW_LOCAL lw_notes *notes, lw_prefix prefix, lw_parts parts) {
    if (lw_thread() == 0) notes->before[0] = prefix;
    if (lw_thread() < LW_WARPS) {
        lw_append(env, &prefix, parts.through);
        notes->before[lw_thread() + 1] = prefix;
    }
    lw_sync();
}

LW_DEVICE lw_prefix lw_before_run(lw_env *env, LW_LOCAL lw_notes *notes, lw_span run, lw_state through) {
    lw_prefix before = notes->before[lw_warp()];
    const lw_state lanes = lw_shuffle_up(through, 1, LW_WARP_SIZE);
    if (lw_lane() > 0 && run.count) lw_append(env, &before, lanes);
    return lw_unless_void(before);
}

#endif
