/* The look-back. Tiles take tickets, so all those before a tile have started. Each publishes its total as a leaf of a
 * tree, and the youngest of a family publishes the parent. A tile's prefix is its elder siblings at every level,
 * combined in a fixed order, so it never depends on timing.
 *
 * Each word of a node is 32 bits of the state beside the sweep's tag, so a node needs no fence and the board no
 * clearing. The tag comes with the ticket, so that a recorded launch can be replayed.
 *
 * Where tiles cannot wait, separate launches fill the same tree, and tags play no part. */
#ifndef LW_ALGORITHMS_SWEEP_KERNEL_BOARD_H
#define LW_ALGORITHMS_SWEEP_KERNEL_BOARD_H

#include "algorithms/sweep/kernel/state.h"

enum { LW_RADIX = 1 << LW_RADIX_BITS, LW_NODE_WORDS = (sizeof(lw_state) + 3) / 4 };

typedef struct {
    lw_u32 tile, tag;
} lw_ticket;

LW_DEVICE LW_GLOBAL lw_u64 *lw_board(const lw_env *env) { return (LW_GLOBAL lw_u64 *)lw_memory(env, LW_BOARD_WORD); }
LW_DEVICE lw_u32 lw_tiles(const lw_env *env) { return (lw_u32)lw_word(env, LW_TILES_WORD); }
LW_DEVICE lw_u32 lw_pass(const lw_env *env) { return (lw_u32)lw_word(env, LW_PASS_WORD); }
LW_DEVICE lw_u64 lw_tile_rows(const lw_env *env) {
    return LW_MARKS == LW_BY_ROWS || (LW_KIND == LW_NEIGHBOURS && !LW_IS_MARKED) ? lw_word(env, LW_TILE_ROWS_WORD) : 0;
}
LW_DEVICE lw_bool lw_uses_board(const lw_env *env) { return lw_tiles(env) > 1 && !lw_tile_rows(env); }
LW_DEVICE lw_u64 lw_tagged(lw_u32 tag, lw_u32 bits) { return tag * ((lw_u64)1 << 32) + bits; }

LW_DEVICE lw_u64 lw_node_word(const lw_env *env, lw_u32 level, lw_u32 node) {
    return LW_BOARD_NODES + (lw_nodes_below(lw_tiles(env), level, LW_RADIX_BITS) + node) * LW_NODE_WORDS;
}

#if LW_WAITS
/* An exchange shows sooner than a store. */
LW_DEVICE void lw_post(LW_GLOBAL lw_u64 *at, lw_u64 word) { (void)lw_atomic_exchange(at, word); }
LW_DEVICE lw_u64 lw_peek(LW_GLOBAL lw_u64 *at) { return lw_atomic_load(at); }

/* The items of the last sweep have pushed the board out of the cache. */
LW_DEVICE void lw_prefetch_node(const lw_env *env, lw_u32 level, lw_u32 node) {
#if LW_PTX_ARCH
    LW_PTX_ volatile("prefetch.global.L2 [%0];" ::"l"(lw_board(env) + lw_node_word(env, level, node)));
#endif
}

/* Tags come round after 2^32 sweeps. Each sweep renews the nodes that it uses and one other word, in turn, so no word
 * gets that old. No tag is zero. */
LW_DEVICE void lw_renew_board(const lw_env *env, lw_u32 tag) {
    const lw_u64 word = tag & (lw_word(env, LW_BOARD_SIZE_WORD) - 1);
    if (word >= lw_node_word(env, LW_MAX_LEVELS, 0)) lw_board(env)[word] = 0;
}

/* For one thread of each tile. */
LW_DEVICE lw_ticket lw_take_ticket(const lw_env *env, lw_u32 place) {
    lw_ticket ticket = {place, 0};
    if (!lw_uses_board(env)) return ticket;
    LW_GLOBAL lw_u64 *counter = lw_board(env) + LW_BOARD_TICKET;
    const lw_u64 drawn = lw_atomic_add(counter, 1);
    ticket.tile = (lw_u32)drawn;
    ticket.tag = (lw_u32)(drawn >> 32) + 1;
    lw_prefetch_node(env, 0, ticket.tile);
    if (ticket.tile % LW_RADIX == 0) lw_prefetch_node(env, 1, ticket.tile / LW_RADIX);
    if (ticket.tile == 0) lw_renew_board(env, ticket.tag);
    if (ticket.tile == lw_tiles(env) - 1) lw_post(counter, lw_tagged(ticket.tag == UINT32_MAX ? 0 : ticket.tag, 0));
    return ticket;
}
#else
LW_DEVICE void lw_post(LW_GLOBAL lw_u64 *at, lw_u64 word) { *at = word; }
LW_DEVICE lw_u64 lw_peek(const LW_GLOBAL lw_u64 *at) { return *at; }

LW_DEVICE lw_ticket lw_take_ticket(const lw_env *env, lw_u32 place) {
    const lw_ticket ticket = {place, 0};
    return ticket;
}
#endif

LW_DEVICE void lw_publish(const lw_env *env, lw_u32 tag, lw_u32 level, lw_u32 node, lw_state state) {
    LW_GLOBAL lw_u64 *at = lw_board(env) + lw_node_word(env, level, node);
    lw_u32 words[LW_NODE_WORDS] = {0};
    lw_copy_bytes(words, &state, sizeof state);
    LW_EACH_ITEM_(LW_NODE_WORDS) lw_post(at + lw_k_, lw_tagged(tag, words[lw_k_]));
}

/* Returns whether the tile has more to do in this pass. `publishes` is true in one of its threads. */
LW_DEVICE lw_bool lw_publish_tile(const lw_env *env, lw_ticket ticket, lw_state total, lw_bool publishes) {
    const lw_bool is_due = LW_WAITS ? lw_uses_board(env) : lw_pass(env) == LW_PASS_PUBLISH;
    if (is_due && publishes) lw_publish(env, ticket.tag, 0, ticket.tile, total);
    return LW_WAITS || !is_due;
}

#if LW_IS_LOOP
int sched_yield(void);
#endif

/* The tile that is waited for may need this core, and other blocks the issue slots. */
LW_DEVICE void lw_idle(const lw_env *env, lw_u32 tries) {
#if LW_IS_LOOP
    if (tries > 1 << 12) sched_yield();
#elif LW_PTX_ARCH >= 700
    if (lw_tiles(env) > lw_word(env, LW_WORKERS_WORD)) LW_PTX_ volatile("nanosleep.u32 %0;" ::"n"(LW_IDLE_NANOSECONDS));
#endif
}

LW_DEVICE lw_state lw_await(const lw_env *env, lw_u32 tag, lw_u32 level, lw_u32 node) {
    LW_GLOBAL lw_u64 *at = lw_board(env) + lw_node_word(env, level, node);
    lw_u32 words[LW_NODE_WORDS];
    for (lw_u32 tries = 0;; lw_idle(env, ++tries)) {
        lw_bool is_whole = true;
        LW_EACH_ITEM_(LW_NODE_WORDS) {
            const lw_u64 word = lw_peek(at + lw_k_);
            words[lw_k_] = (lw_u32)word;
            is_whole &= word >> 32 == tag;
        }
        if (is_whole || !LW_WAITS) break;
    }
    lw_state state;
    lw_copy_bytes(&state, words, sizeof state);
    return state;
}

/* One thread's way to combine consecutive nodes. */
LW_DEVICE lw_state lw_await_nodes(lw_env *env, lw_u32 tag, lw_u32 level, lw_u32 first, lw_u32 count) {
    lw_prefix sum = lw_no_prefix();
    for (lw_u32 node = first; node < first + count; node++) lw_append(env, &sum, lw_await(env, tag, level, node));
    return sum.state;
}

/* A thread's job in the passes that build levels. */
LW_DEVICE void lw_build_parent(lw_env *env, lw_u64 parent) {
    const lw_u32 level = lw_pass(env) - LW_PASS_FIRST_LEVEL;
    if (parent >= lw_tiles(env) >> (level + 1) * LW_RADIX_BITS) return;
    lw_publish(env, 0, level + 1, (lw_u32)parent, lw_await_nodes(env, 0, level, (lw_u32)parent * LW_RADIX, LW_RADIX));
}

/* A tile's own node at a level, which is 0 past the top. */
LW_DEVICE lw_u32 lw_ancestor(lw_u32 tile, lw_u32 level) {
    return level * LW_RADIX_BITS < 32 ? tile >> level * LW_RADIX_BITS : 0;
}

LW_DEVICE lw_bool lw_is_youngest(lw_u32 tile, lw_u32 level) {
    return LW_WAITS && lw_ancestor(tile, level + 1) != lw_ancestor(tile + 1, level + 1);
}

/* How many of its nearest elders at a level a tile reads, if nothing before the tile `from` matters to it. */
LW_DEVICE lw_u32 lw_elders(lw_u32 tile, lw_u32 from, lw_u32 level) {
    const lw_u32 all = lw_ancestor(tile, level) % LW_RADIX,
                 needed = lw_ancestor(tile, level) - lw_ancestor(from, level);
    return lw_is_youngest(tile, level) || all < needed ? all : needed;
}

/* Puts a level's elders before the prefix, which has those of the levels below. */
LW_DEVICE void lw_climb(lw_env *env, lw_ticket ticket, lw_u32 level, lw_state elders, lw_state total, lw_bool publishes,
                        lw_prefix *prefix) {
    if (prefix->exists) elders = lw_combine(env, elders, prefix->state);
    prefix->state = elders;
    prefix->exists = true;
    if (publishes && lw_is_youngest(ticket.tile, level))
        lw_publish(env, ticket.tag, level + 1, lw_ancestor(ticket.tile, level + 1), lw_combine(env, elders, total));
}

#endif
