/* Each block walks its share of the segments. It sorts as many at a time as fit in a leaf, and lists any that is too
 * long for one as a bucket. */
#include "algorithms/sort/radix/kernel/leaf.h"
#include "algorithms/sort/radix/kernel/lists.h"

enum { LW_OWN_SEGMENTS = 4 };

/* Shares are even in items plus segments. Together they have every segment, whatever the offsets. */
LW_DEVICE lw_u64 lw_first_segment(lw_env *env, lw_u32 block) {
    const lw_u64 segments = lw_segment_count(env);
    if (!LW_HAS_OFFSETS || block == 0 || block == lw_grid_size(0))
        return lw_part(lw_decompose_uniform(segments, lw_grid_size(0)), block).begin;
    const lw_u64 first = lw_offset(env, 0), work = lw_offset(env, segments) - first + segments;
    const lw_u64 place = lw_part(lw_decompose_uniform(work, lw_grid_size(0)), block).begin;
    lw_u64 low = 0, high = segments;
    while (low < high) {
        const lw_u64 step = (high - low - 1) / LW_WARP_SIZE + 1, probe = low + lw_lane() * step;
        const lw_bool is_before = probe < high && lw_offset(env, probe) - first + probe < place;
        const lw_u32 before = lw_count_bits(lw_ballot(is_before, LW_WARP_SIZE));
        high = lw_op_min(high, low + before * step);
        low += before ? (before - 1) * step + 1 : 0;
    }
    return low;
}

LW_DEVICE void lw_mark_segment(LW_LOCAL lw_bench *bench, lw_u32 start, lw_u32 end) {
    bench->room.binning.lengths[start] = (lw_u16)(end - start);
    lw_mark(bench, start, end, start);
}

/* Looks at a batch of segments from `first`, and adds those that fit to the bundle that starts at item `begin`. */
LW_DEVICE void lw_bundle_batch(lw_env *env, LW_LOCAL lw_bench *bench, lw_u64 begin, lw_u64 first, lw_u64 end) {
    lw_range bounds[LW_OWN_SEGMENTS];
    lw_u32 segments = 0, items = 0, longest = 0;
    LW_EACH_ITEM_(LW_OWN_SEGMENTS) {
        const lw_u64 segment = lw_op_min(first + LW_STRIPED_PLACE, end - 1);
        bounds[lw_k_].begin = lw_offset(env, segment), bounds[lw_k_].end = lw_offset(env, segment + 1);
    }
    LW_EACH_ITEM_(LW_OWN_SEGMENTS) {
        const lw_range own = bounds[lw_k_];
        if (first + LW_STRIPED_PLACE >= end) continue;
        if (!lw_is_sound(env, first + LW_STRIPED_PLACE, own.begin, own.end)) (void)lw_atomic_or(&bench->is_spoiled, 1U);
        if (own.begin < begin || own.end < own.begin || own.end - begin > LW_TILE) continue;
        segments++;
        items = (lw_u32)(own.end - begin);
        longest = lw_op_max(longest, (lw_u32)(own.end - own.begin));
        if (own.begin < own.end) lw_mark_segment(bench, (lw_u32)(own.begin - begin), items);
    }
    segments = lw_warp_reduce(segments, lw_op_add, LW_WARP_SIZE);
    items = lw_warp_reduce(items, lw_op_max, LW_WARP_SIZE);
    longest = lw_warp_reduce(longest, lw_op_max, LW_WARP_SIZE);
    if (lw_lane() || !segments) return;
    (void)lw_atomic_add(&bench->segments, segments);
    (void)lw_atomic_max(&bench->items, items);
    (void)lw_atomic_max(&bench->longest, longest);
}

/* Returns how many segments from `first` it has taken. */
LW_DEVICE lw_u32 lw_bundle(lw_env *env, LW_LOCAL lw_bench *bench, lw_u64 begin, lw_u64 first, lw_u64 end) {
    lw_u32 taken = 0;
    lw_sync();
    lw_clear_marks(bench);
    if (lw_thread() == 0) bench->segments = bench->items = bench->longest = bench->is_spoiled = 0;
    for (lw_u32 seen = 0; taken == seen && first + seen < end && seen < LW_TILE; seen += LW_OWN_SEGMENTS * LW_THREADS) {
        lw_sync();
        lw_bundle_batch(env, bench, begin, first + seen, end);
        lw_sync();
        taken = bench->segments;
    }
    return taken;
}

LW_ENTRY(LW_RESIDENT_BOUND) {
    lw_env env;
    LW_ENTER(env);
    lw_note_registers();
    lw_await_earlier_kernels();
    LW_LOCAL lw_bench *bench = (LW_LOCAL lw_bench *)env.shared;
    for (lw_u32 side = lw_warp(); side < 2; side += LW_WARPS) {
        const lw_u64 bound = lw_first_segment(&env, lw_block_index(0) + side);
        if (lw_lane() == 0) bench->bounds[side] = bound;
    }
    lw_sync();
    const lw_u64 end = bench->bounds[1];
    lw_u64 segment = bench->bounds[0], begin = lw_offset(&env, segment);
    while (lw_agreed(segment < end)) {
        const lw_u32 taken = lw_bundle(&env, bench, begin, segment, end);
        if (lw_agreed(bench->is_spoiled)) {
            if (lw_word(&env, LW_END_PASS_WORD)) lw_ledger_of(&env)->is_spoiled = true;
            break;
        }
        const lw_u32 count = bench->items;
        const lw_u64 next = taken ? begin + count : lw_offset(&env, segment + 1);
        if (lw_agreed(!taken)) lw_add_root(&env, bench, begin, next - begin);
        if (lw_agreed(count)) lw_sort_stretch(&env, bench, begin, count);
        segment += taken ? taken : 1;
        begin = next;
    }
    lw_report_fault(&env);
}
