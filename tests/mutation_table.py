"""The faults that mutations.py puts in, each with a test that must catch it."""

from typing import NamedTuple


class Mutation(NamedTuple):
    name: str
    path: str
    old: str  # which the file has once
    new: str
    suite: str
    test: str
    device: str = "sim"


def without_barrier(name: str, path: str, old: str, suite: str, test: str) -> Mutation:
    return Mutation(f"no barrier {name}", path, old, old.replace("lw_sync()", "(void)0"), suite, test)


DEVICE = "include/lanework/device/"
SWEEP = "src/algorithms/sweep/kernel/"
RADIX = "src/algorithms/sort/radix/kernel/"

# fmt: off
MUTATIONS = [
    Mutation(
        "no barrier in an exchange", DEVICE + "exchange.h",
        "        sync();", "",
        "exchange", "items_convert_on_the_way"),
    without_barrier(
        "before a block's sums are raked", DEVICE + "block_rake.h",
        "= lw_is_cut_; \\\n        lw_sync();",
        "collectives", "block_forms_with_a_partial_warp"),
    without_barrier(
        "after a block's sums are raked", DEVICE + "block_rake.h",
        "if (!lw_one_warp_rakes_) lw_sync();",
        "collectives", "block_forms_with_many_warps_and_single_items"),
    without_barrier(
        "after a sweep's warps have their totals", SWEEP + "prefix.h",
        "= through;\n    lw_sync();",
        "scan", "bytes_are_summed_in_the_output_type"),
    without_barrier(
        "after a sweep's look-back", SWEEP + "prefix.h",
        "return prefix;\n    lw_sync();",
        "scan", "ones_count_up_over_any_number_of_tiles"),
    without_barrier(
        "after a radix sort counts its digits", RADIX + "rank.h",
        "1U);\n    lw_sync();",
        "sort", "constant_digits_are_skipped_in_place_or_not"),
    without_barrier(
        "before a merged tile is stored", "src/algorithms/merge/kernel/block.h",
        "lw_sync();\n    lw_store_slots(",
        "merge", "merges_are_stable_at_any_sizes"),
    without_barrier(
        "after top-k finds its bin", "src/algorithms/top_k/kernel/window.h",
        "lw_sync();\n    window->before",
        "top_k", "a_middling_k"),
    Mutation(
        "operands swapped in a warp's scan", DEVICE + "warp_scan.h",
        "op(lw_earlier_, variable)", "op(variable, lw_earlier_)",
        "collectives", "warp_forms_at_every_width_and_in_partial_warps"),
    Mutation(
        "operands swapped between levels of tiles", SWEEP + "board.h",
        "lw_combine(env, elders, prefix->state)", "lw_combine(env, prefix->state, elders)",
        "scan", "init_comes_first_and_once"),
    Mutation(
        "operands swapped in a family of tiles' total", SWEEP + "board.h",
        "lw_combine(env, elders, total)", "lw_combine(env, total, elders)",
        "scan", "operands_keep_their_order_through_three_levels_of_tiles", "sim:16"),
    Mutation(
        "operands swapped between a CPU's tiles", SWEEP + "state.h",
        "lw_combine(env, prefix.state, state)", "lw_combine(env, state, prefix.state)",
        "reduce", "operands_keep_their_order_after_init", "cpu"),
    Mutation(
        "32 bits for a slice's offset", "src/core/view.c",
        "+= items * lw_size_of(shape->type)", "+= (uint32_t)(items * lw_size_of(shape->type))",
        "large", "byte_offsets_past_32_bits", "cpu"),
    Mutation(
        "32 bits for a scatter's index", "src/jit/emit_view.c",
        '"const lw_i64 at = (lw_i64)%s(env, i, row); if (!lw_is_in_range(env, at, %u)) return; "',
        '"const lw_i64 at = (lw_u32)%s(env, i, row); if (!lw_is_in_range(env, at, %u)) return; "',
        "gather", "indices_and_slices_reach_past_32_bits"),
    Mutation(
        "32 bits for a tile's first item", SWEEP + "tile.h",
        "(lw_u64)ticket.tile * capacity", "ticket.tile * capacity",
        "large", "sums_scans_selections_and_bins_count_past_32_bits", "cpu"),
    Mutation(
        "32 bits for a count of selected items", "src/core/type.h",
        "count >> 32 ? LW_U64 : LW_U32", "LW_U32",
        "large", "sums_scans_selections_and_bins_count_past_32_bits", "cpu"),
    Mutation(
        "ties swapped in a thread's sort", DEVICE + "merge.h",
        "less(lw_keys_[lw_k_ + 1].item, lw_keys_[lw_k_].item)", "!less(lw_keys_[lw_k_].item, lw_keys_[lw_k_ + 1].item)",
        "merge", "a_sort_by_a_table_is_stable_through_several_stages"),
    Mutation(
        "ties left unchecked in a radix sort's ranks", RADIX + "rank.h",
        "return lw_is_stable(bench, span);", "return true;",
        "sort", "values_follow_their_keys_in_a_stable_order"),
    Mutation(
        "ties swapped where places are counted", "src/algorithms/sort/places/kernel.h",
        "k < own ? other <= code", "k > own ? other <= code",
        "sort", "small_calls_with_segments_and_short_rows_are_stable"),
    Mutation(
        "stale counts for a sort of skewed keys", RADIX + "levels.h",
        "lw_clear_census(&env);", "",
        "sort", "integers_are_sorted"),
    Mutation(
        "operands interleaved in a segment's block", SWEEP + "segment.h",
        "enum { LW_RUN_STEP", "#undef LW_INTERLEAVES\n#define LW_INTERLEAVES 1\nenum { LW_RUN_STEP",
        "segments", "few_segments_of_a_small_call_keep_their_order"),
    Mutation(
        "few hits are dropped", "src/algorithms/elementwise/gpu_kernel.h",
        "&row, runs->is_hit[lw_k_]);", "&row, false);",
        "replace", "a_stencil_may_have_hits_at_any_density"),
    Mutation(
        "stale tiles are believed", SWEEP + "board.h",
        "word >> 32 == tag;", "word >> 32 != 0;",
        "scan", "a_scan_never_sees_the_tiles_of_an_earlier_one", "cpu"),
    Mutation(
        "scratch is allocated anew for each call", "src/core/memory.c",
        "if (size <= ctx->scratch_size) {", "if (size < ctx->scratch_size || !size) {",
        "calls", "warm_calls_neither_allocate_nor_wait", "cpu"),
]
# fmt: on
