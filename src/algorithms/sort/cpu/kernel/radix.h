/* The radix sort on a CPU, from the leading digit down, in one launch. All threads split a long stretch together, and
 * then each takes buckets and sorts them alone, as a team of one. Segments are dealt like buckets. Every member of a
 * team makes the same decisions from the same data, so that they meet at the same barriers. */
#include "algorithms/sort/cpu/kernel/leaf.h"
#include "algorithms/sort/cpu/kernel/split.h"
#include "algorithms/sort/cpu/kernel/team.h"

/* From all members' tallies, finds each bucket's start and this member's place in it. Returns whether any items are out
 * of order. */
LW_STEP lw_bool lw_find_places(const lw_env *restrict env, const lw_team *team, lw_u64 begin, lw_u64 buckets) {
    lw_u64 *restrict starts = team->starts, *restrict places = lw_array_in(env, team->room, LW_PLACES_ARRAY);
    __builtin_memset(starts, 0, (buckets + 1) * sizeof *starts);
    for (lw_u32 rank = 0; rank < team->size; rank++) {
        const lw_u64 *restrict tallies = lw_array_in(env, team->room - team->rank + rank, LW_TALLIES_ARRAY);
        if (rank == team->rank) __builtin_memcpy(places, starts, buckets * sizeof *starts);
        for (lw_u64 bucket = 0; bucket <= buckets; bucket++) starts[bucket] += tallies[bucket];
    }
    const lw_bool falls = starts[buckets];
    for (lw_u64 bucket = 0; bucket < buckets; bucket++) {
        const lw_u64 total = starts[bucket];
        starts[bucket] = begin;
        places[bucket] += begin;
        begin += total;
    }
    starts[buckets] = begin;
    return falls;
}

// NOLINTBEGIN(misc-no-recursion): one level deep, from a team to a member alone
static void lw_sort_stretch(lw_env *env, lw_team *team, lw_stretch stretch);

LW_DEVICE lw_bool lw_is_leaf(const lw_env *env, lw_u64 count) { return count <= lw_plan(env)->leaf_items; }

LW_STEP void lw_sort_alone(lw_env *env, const lw_team *team, lw_stretch stretch) {
    const lw_range items = {stretch.begin, stretch.end};
    lw_team alone = {team->room, 0, 1, 0, lw_array_in(env, team->room, LW_OWN_STARTS_ARRAY), team->waiting};
    if (stretch.least == stretch.greatest)
        lw_deliver(env, stretch.store, items);
    else if (lw_is_leaf(env, items.end - items.begin))
        lw_sort_leaf(env, team->room, stretch.store, items);
    else
        lw_sort_stretch(env, &alone, stretch);
}

/* Sorts the stretch, but for its long buckets, which are left waiting. */
LW_DEVICE void lw_split(lw_env *env, lw_team *team, const lw_stretch *stretch) {
    const lw_range part = lw_own_part(team, stretch->begin, stretch->end);
    if (stretch->least == stretch->greatest) {
        lw_deliver(env, stretch->store, part);
        return;
    }
    const lw_cuts cuts =
        lw_choose_cuts(env, team->room, stretch, max(LW_LEAST_BUCKETS, (lw_u64)team->size * LW_THREAD_BUCKETS));
    const lw_u64 buckets = cuts.buckets, count = stretch->end - stretch->begin;
    const lw_u64 limit = lw_lone_limit(env, team, count);
    const lw_bool streams = lw_plan(env)->streams && count > team->size * LW_STREAMED_LEAVES * lw_plan(env)->leaf_items;
    lw_count_part(env, team->room, stretch, cuts, part);
    lw_meet_team(env, team);
    /* No member takes tickets between these two meetings. */
    if (team->size > 1 && !team->rank) lw_plan(env)->tickets = 0;
    const lw_bool falls = lw_find_places(env, team, stretch->begin, buckets);
    if (falls)
        lw_scatter_part(env, team->room, stretch, cuts, part, streams);
    else
        lw_deliver(env, stretch->store, part);
    lw_meet_team(env, team);
    if (!falls) return;

    const lw_u64 *starts = team->starts;
    for (lw_u64 bucket = 0; bucket < buckets; bucket++)
        if (starts[bucket + 1] - starts[bucket] > limit) *team->waiting++ = lw_bucket(stretch, cuts, starts, bucket);
    for (lw_range taken = {0, 0}; lw_take_pieces(env, team, starts, buckets, &taken);)
        for (lw_u64 bucket = taken.begin; bucket < taken.end; bucket++)
            if (starts[bucket + 1] - starts[bucket] <= limit)
                lw_sort_alone(env, team, lw_bucket(stretch, cuts, starts, bucket));
}

LW_STEP void lw_sort_stretch(lw_env *env, lw_team *team, lw_stretch stretch) {
    const lw_stretch *const bottom = team->waiting;
    for (;; stretch = *--team->waiting) {
        lw_split(env, team, &stretch);
        if (team->waiting == bottom) return;
    }
}
// NOLINTEND(misc-no-recursion)

LW_DEVICE lw_stretch lw_segment(const lw_env *env, lw_range items) {
    return (lw_stretch){items.begin, items.end, 0, lw_lane_bits(LW_CODE_BITS), lw_source(env), false};
}

/* Checks the offsets, since segments that overlap could make a split stray, and lists those that need the team. */
LW_DEVICE void lw_survey_segments(lw_env *env, const lw_team *team, lw_u64 limit) {
    lw_cpu_sort_plan *plan = lw_plan(env);
    const lw_range own = lw_part(lw_decompose_uniform(lw_segment_count(env), team->size), team->rank);
    if (!LW_HAS_OFFSETS && lw_offset(env, 1) <= limit) return;
    for (lw_u64 segment = own.begin; segment < own.end; segment++) {
        const lw_range items = {lw_offset(env, segment), lw_offset(env, segment + 1)};
        if (!lw_is_sound(env, segment, items.begin, items.end)) {
            __atomic_store_n(&plan->has_bad_offsets, true, __ATOMIC_RELAXED);
            return;
        }
        if (items.end - items.begin <= limit) continue;
        const lw_u64 number = __atomic_fetch_add(&plan->long_count, 1, __ATOMIC_RELAXED);
        if (number < lw_item_count(env) / LW_LONE_ITEMS) plan->long_segments[number] = items;
    }
}

LW_DEVICE void lw_sort_segments(lw_env *env, lw_team *team) {
    const lw_cpu_sort_plan *plan = lw_plan(env);
    const lw_u64 limit = team->size > 1 ? lw_lone_limit(env, team, lw_item_count(env)) : lw_item_count(env);
    lw_survey_segments(env, team, limit);
    lw_meet_team(env, team);
    if (plan->has_bad_offsets) return;
    const lw_bool has_short = plan->long_count < lw_segment_count(env);
    for (lw_range taken = {0, 0}; has_short && lw_take_pieces(env, team, 0, lw_segment_count(env), &taken);)
        for (lw_u64 segment = taken.begin; segment < taken.end; segment++) {
            const lw_range items = {lw_offset(env, segment), lw_offset(env, segment + 1)};
            if (lw_is_leaf(env, items.end - items.begin))
                lw_sort_leaf(env, team->room, lw_source(env), items);
            else if (items.end - items.begin <= limit)
                lw_sort_alone(env, team, lw_segment(env, items));
        }
    for (lw_u64 k = 0; k < plan->long_count; k++) lw_sort_stretch(env, team, lw_segment(env, plan->long_segments[k]));
}

LW_LOOP_ENTRY(range, thread, threads) {
    lw_env env;
    LW_ENTER_LOOP(env);
    const lw_u32 workers = min(threads, lw_plan(&env)->workers);
    if (thread >= workers) return;
    lw_team team = {.room = thread, .rank = thread, .size = workers};
    team.starts = lw_array_in(&env, thread, LW_TEAM_STARTS_ARRAY);
    team.waiting = lw_array_in(&env, thread, LW_STRETCHES_ARRAY);
    lw_sort_segments(&env, &team);
    lw_finish_streaming();
    lw_report_fault(&env);
}
