/* Threads that sort together: how they wait for each other, and how they share out items, buckets and segments. */
#ifndef LW_ALGORITHMS_SORT_CPU_KERNEL_TEAM_H
#define LW_ALGORITHMS_SORT_CPU_KERNEL_TEAM_H

#include "algorithms/sort/cpu/kernel/room.h"

int sched_yield(void);

/* As one member sees it. */
typedef struct {
    lw_u32 room, rank, size;
    lw_u64 meetings;
    lw_u64 *starts;      /* of the buckets of its latest split */
    lw_stretch *waiting; /* the top of its stack of stretches to split */
} lw_team;

/* The member that is waited for may need this core. */
LW_STEP void lw_meet_team(const lw_env *env, lw_team *team) {
    if (team->size == 1) return;
    lw_u64 *arrivals = &lw_plan(env)->arrivals;
    const lw_u64 all = ++team->meetings * team->size;
    __atomic_fetch_add(arrivals, 1, __ATOMIC_ACQ_REL);
    for (lw_u64 tries = 0; __atomic_load_n(arrivals, __ATOMIC_ACQUIRE) < all; tries++)
        if (tries > 1 << 12) sched_yield();
}

LW_DEVICE lw_range lw_own_part(const lw_team *team, lw_u64 begin, lw_u64 end) {
    const lw_range part = lw_part(lw_decompose_aligned(end - begin, team->size, LW_BATCH), team->rank);
    return (lw_range){begin + part.begin, begin + part.end};
}

/* The longest part of `count` items that a member sorts alone. In a team of one, that is a leaf. */
LW_DEVICE lw_u64 lw_lone_limit(const lw_env *env, const lw_team *team, lw_u64 count) {
    const lw_u64 leaf = lw_plan(env)->leaf_items;
    return team->size == 1 ? leaf : max(max(LW_LONE_ITEMS, leaf), count / team->size / LW_LONE_PARTS);
}

/* Pieces are buckets with these starts, or without them the segments. */
LW_DEVICE lw_u64 lw_start_of(lw_env *env, const lw_u64 *starts, lw_u64 piece) {
    return starts ? starts[piece] : lw_offset(env, piece);
}

/* Of those that go with a ticket. Each piece weighs as much as its items, and as a few more. */
LW_STEP lw_u64 lw_first_piece(lw_env *restrict env, const lw_u64 *starts, lw_u64 pieces, lw_u64 ticket,
                              lw_u64 tickets) {
    enum { PIECE_WEIGHT = 4 };
    const lw_u64 origin = lw_start_of(env, starts, 0);
    const lw_u64 weight = ((lw_start_of(env, starts, pieces) - origin + pieces * PIECE_WEIGHT) / tickets + 1) * ticket;
    lw_u64 low = 0;
    for (lw_u64 high = pieces; low < high;) {
        const lw_u64 middle = low + (high - low) / 2;
        if (lw_start_of(env, starts, middle) - origin + middle * PIECE_WEIGHT < weight)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Takes the next pieces that follow `taken`, unless there are no more. */
LW_DEVICE lw_bool lw_take_pieces(lw_env *env, const lw_team *team, const lw_u64 *starts, lw_u64 pieces,
                                 lw_range *taken) {
    if (team->size <= 1) {
        *taken = (lw_range){taken->end, pieces};
        return taken->begin < pieces;
    }
    /* A ticket costs as much as sorting dozens of items, and the members wait for each other to take one. */
    const lw_u64 share = (lw_start_of(env, starts, pieces) - lw_start_of(env, starts, 0)) / team->size;
    const lw_u64 tickets = team->size * min(share / LW_TICKET_ITEMS + 1, LW_TICKETS);
    const lw_u64 ticket = __atomic_fetch_add(&lw_plan(env)->tickets, 1, __ATOMIC_RELAXED);
    if (ticket >= tickets) return false;
    *taken = (lw_range){lw_first_piece(env, starts, pieces, ticket, tickets),
                        lw_first_piece(env, starts, pieces, ticket + 1, tickets)};
    return true;
}

#endif
