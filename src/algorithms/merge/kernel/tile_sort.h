/* A block sorts what each segment has in its tile. */
#ifndef LW_ALGORITHMS_MERGE_KERNEL_TILE_SORT_H
#define LW_ALGORITHMS_MERGE_KERNEL_TILE_SORT_H

#include "algorithms/merge/kernel/room.h"

LW_DEVICE lw_u32 lw_slot_of(lw_segment covered, lw_place place) {
    return (lw_u32)(lw_clamp(place, covered.begin, covered.end) - covered.begin);
}

/* Notes the segment of the thread's first item. Bit k of the result says that its items k and k + 1 share one. */
LW_DEVICE lw_u32 lw_link_items(lw_env *env, lw_u64 tile, lw_segment covered, lw_u32 own) {
    const lw_place first = covered.begin + lw_thread() * LW_ITEMS;
    lw_u32 links = own > 1 ? (lw_u32)lw_lane_bits(own - 1) : 0;
    if (!LW_HAS_SEGMENTS || !own) return links;
    lw_segment segment = lw_segment_at(env, tile, first);
    lw_room_of(env)->segments[lw_thread()].begin = (lw_u16)lw_slot_of(covered, segment.begin);
    lw_room_of(env)->segments[lw_thread()].end = (lw_u16)lw_slot_of(covered, segment.end);
    for (; segment.end - first < own; segment = lw_next_segment(env, tile, segment))
        links &= ~(1U << (lw_u32)(segment.end - first - 1));
    return links;
}

/* A warp whose items are all linked tests no links. */
LW_DEVICE void lw_sort_own_items(lw_env *env, lw_u64 tile, lw_segment covered) {
    const lw_u32 place = lw_thread() * LW_ITEMS,
                 own = lw_items_between_(place, (lw_u32)(covered.end - covered.begin), LW_ITEMS);
    const lw_u32 links = lw_link_items(env, tile, covered, own), all = (lw_u32)(lw_lane_bits(LW_ITEMS) >> 1);
    LW_HOLD_ITEMS_(lw_room_of(env));
    lw_sync();
    LW_EACH_ITEM_(LW_ITEMS) LW_GET_ITEM_(lw_room_of(env), place);
    if (lw_all(!own || links == all, LW_WARP_SIZE)) {
        LW_NO_UNROLL
        for (lw_u32 round = 0; round < own; round += 2) {
            LW_SWAP_NEIGHBOURS_(lw_room_of(env), LW_IS_LESS, true)
        }
    } else {
        /* A chain needs as many rounds as it has items. Each shift takes one link off every chain. Adding
         * the chains to the links changes nothing, but keeps the compiler from giving each link a register. */
        LW_NO_UNROLL
        for (lw_u32 chains = links;; chains &= chains >> 1) {
            LW_SWAP_NEIGHBOURS_(lw_room_of(env), LW_IS_LESS, (links | chains) & 1U << lw_k_)
            chains &= chains >> 1;
            if (!chains) break;
        }
    }
    LW_EACH_ITEM_(LW_ITEMS) LW_PUT_ITEM_(lw_room_of(env), place);
}

/* Only the segment that crosses the middle is merged. */
LW_DEVICE lw_merge_part_ lw_sorting_part(const lw_env *env, lw_u32 team, lw_u32 count) {
    lw_merge_part_ part = lw_sorting_part_(team, LW_ITEMS, count);
    if (!LW_HAS_SEGMENTS || part.middle >= part.end) return part;
    const lw_u32 thread = part.leader + team / 2;
    part.begin = (lw_u32)lw_clamp(lw_room_of(env)->segments[thread].begin, part.begin, part.end);
    part.end = (lw_u32)lw_clamp(lw_room_of(env)->segments[thread].end, part.begin, part.end);
    return part;
}

/* The segments at either end may have stages to go, and those between are done. */
LW_DEVICE void lw_store_sorted_tile(lw_env *env, lw_u64 tile, lw_segment covered) {
    const lw_segment head = lw_segment_at(env, tile, covered.begin), tail = lw_segment_at(env, tile, covered.end - 1);
    lw_u32 begin = 0;
    LW_NO_UNROLL
    for (lw_u32 zone = 0; zone < (LW_HAS_SEGMENTS ? 3 : 1); zone++) {
        const lw_u32 end = lw_slot_of(covered, zone == 0 ? head.end : zone == 1 ? tail.begin : tail.end);
        const lw_u32 stages = zone == 1 ? 0 : lw_stages_of(env, zone ? tail : head);
        if (end <= begin) continue;
        lw_store_slots(env, lw_target_before(stages), covered.begin + begin, begin, end - begin);
        begin = end;
    }
}

#endif
