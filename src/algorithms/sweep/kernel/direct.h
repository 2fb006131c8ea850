/* A total whose operands may change places needs no room: a warp folds its part straight from registers. Which lane
 * takes which item follows from the indices alone. */
#ifndef LW_ALGORITHMS_SWEEP_KERNEL_DIRECT_H
#define LW_ALGORITHMS_SWEEP_KERNEL_DIRECT_H

#include "algorithms/sweep/kernel/rooms.h"

#if LW_IS_DIRECT
LW_DEVICE void lw_fold_item(lw_env *env, lw_prefix *own, lw_input_item item, lw_i64 i, lw_bool is_head) {
    lw_advance(env, &own->state.value, own->exists, is_head, lw_operand(env, item, i));
    own->exists = true;
}

LW_DEVICE void lw_fold_groups(lw_env *env, lw_prefix *own, lw_i64 first, lw_u32 count) {
    LW_NO_UNROLL
    for (lw_u32 start = lw_lane() * LW_PACK; start < count; start += lw_input_batch * LW_GROUP_STRIDE) {
        lw_input_group groups[lw_input_batch] = {0};
        lw_input_start_groups(env, groups, first, start, count);
        LW_ITEM_LOOP_
        for (lw_u32 g = 0; g < lw_input_batch; g++) {
            const lw_u32 at = start + g * LW_GROUP_STRIDE;
            if (at >= count) break;
            lw_input_finish_group(env, &groups[g], first);
            LW_EACH_ITEM_(LW_PACK) {
                const lw_i64 i = first + at + lw_k_;
                lw_fold_item(env, own, lw_input_item_of(env, &groups[g], lw_k_, i), i, false);
            }
        }
    }
}

/* The items that no group has. A lane's first is loaded early, so that it waits for memory only once. */
#define LW_EDGE_INDEX(edge) (first + ((edge) < body.begin ? (edge) : (edge) + body.count))

/* The lanes that get items are the warp's first. */
LW_DEVICE lw_prefix lw_fold_part(lw_env *env, lw_tile tile, lw_span part) {
    const lw_i64 first = (lw_i64)(tile.first + part.begin);
    const lw_span body = lw_inner_body(env, 0, first, part.count, LW_PACK, true);
    const lw_u32 edges = part.count - body.count;
    lw_input_item item = {0};
    if (lw_lane() < edges) item = lw_input_at(env, LW_EDGE_INDEX(lw_lane()));
    lw_prefix own = lw_no_prefix(), outer = lw_no_prefix();
    lw_fold_groups(env, &own, first + body.begin, body.count);
    LW_NO_UNROLL
    for (lw_u32 edge = lw_lane(); edge < edges; edge += LW_WARP_SIZE) {
        if (edge >= LW_WARP_SIZE) item = lw_input_at(env, LW_EDGE_INDEX(edge));
        lw_fold_item(env, &outer, item, LW_EDGE_INDEX(edge), LW_EDGE_INDEX(edge) == 0);
    }
    if (outer.exists) lw_append(env, &own, outer.state);
    return own;
}
#endif

#endif
