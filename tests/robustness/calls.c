#include "calls.h"

#define CALL(name) static lw_status name(const call_arrays *o)

static uint64_t count_of(const call_arrays *o) { return lw_count(o->in); }
static lw_array first(lw_array array, uint64_t count) { return lw_slice(array, 0, count); }

static lw_function is_small(void) {
    const int limit = 20;
    return LW_FN("x < limit", limit);
}

static lw_array backwards(const call_arrays *o) {
    return LW_MAP(LW_I64, lw_indices(count_of(o)), LW_FN("last - x", LW_AS(last, count_of(o) - 1)));
}

static lw_array halves(lw_array array) { return LW_MAP(LW_F16, array, LW_FN("x % 2")); }

CALL(replace) { return lw_replace(o->ctx, o->out, LW_VALUE(3.0), LW_VALUE(4U)); }
CALL(replace_copy) { return lw_replace_copy(o->ctx, o->in, o->out, LW_VALUE(3), LW_VALUE(4)); }
CALL(replace_if) { return lw_replace_if(o->ctx, o->out, is_small(), LW_VALUE(4)); }
CALL(replace_if_stencil) { return lw_replace_if_stencil(o->ctx, o->out, o->in, is_small(), LW_VALUE(4)); }
CALL(replace_copy_if) { return lw_replace_copy_if(o->ctx, o->in, o->out, is_small(), LW_VALUE(4)); }
CALL(replace_copy_if_stencil) {
    return lw_replace_copy_if_stencil(o->ctx, o->in, o->sorted, o->out, is_small(), LW_VALUE(4));
}
CALL(fill) { return lw_fill(o->ctx, LW_ZIP(o->out, o->side), LW_ITEM(1, 2.0)); }
CALL(sequence) { return lw_sequence(o->ctx, o->out, LW_VALUE(1), LW_VALUE(2.0)); }
CALL(copy) { return lw_copy(o->ctx, o->in, o->out); }

CALL(transform) {
    const struct { int32_t at[2][2]; } step = {{{1, 2}, {3, 4}}};
    const lw_type inner = lw_struct_type("inner", "int32_t at[2][2];", sizeof step, sizeof(int32_t));
    if (!lw_size_of(inner)) return lw_transform(o->ctx, lw_wrap(inner, NULL, 0), o->out, is_small());
    const lw_type outer = lw_struct_type("outer", "inner only;", sizeof step, sizeof(int32_t));
    return lw_transform(
        o->ctx, LW_ZIP(LW_AS(whole, o->in), LW_AS(half, halves(o->sorted))),
        LW_ZIP(LW_AS(p, o->out), LW_AS(q, o->side)),
        LW_FN("(lw_result){x.whole * step.only.at[1][0], x.half + (inner){{{7}}}.at[0][0]}", LW_TYPED(outer, step)));
}

CALL(for_each) {
    return lw_for_each(o->ctx, count_of(o),
                       LW_FN("side[i] = out[i] += in[i]", LW_AS(in, o->in), LW_AS(out, o->out), LW_AS(side, o->side)));
}

CALL(gather) { return lw_gather(o->ctx, o->in, backwards(o), o->out, &(lw_gather_options){.stencil = o->sorted}); }
CALL(scatter) { return lw_scatter(o->ctx, LW_ZIP(o->in, o->sorted), backwards(o), LW_ZIP(o->out, o->side), NULL); }

CALL(launch) {
    const char *source = "LW_KERNEL void add(LW_GLOBAL int *out, int k, LW_LOCAL int *held) {"
                         "    held[lw_thread()] = k; out[lw_block() * 4 + lw_thread()] += held[lw_thread()]; }";
    return lw_launch(o->ctx, source, "add", (lw_dim3){.x = 5}, (lw_dim3){.x = 4},
                     LW_ARGS(o->out, 7, lw_shared(LW_I32, 4)));
}

CALL(reduce) {
    return lw_reduce(o->ctx, LW_ZIP(LW_AS(p, o->in), LW_AS(q, halves(o->in))),
                     first(LW_ZIP(LW_AS(r, o->out), LW_AS(s, o->side)), 1), LW_MIN, NULL);
}
CALL(count_if) { return lw_count_if(o->ctx, o->in, first(o->out, 1), is_small()); }
CALL(any_of) { return lw_any_of(o->ctx, o->in, first(o->out, 1), (lw_function){0}); }
CALL(all_of) { return lw_all_of(o->ctx, o->in, first(o->out, 1), is_small()); }
CALL(find_if) { return lw_find_if(o->ctx, o->in, first(o->out, 1), is_small()); }
CALL(argmin) { return lw_argmin(o->ctx, o->in, first(o->out, 2), &(lw_extreme_options){.segments = lw_indices(3)}); }
CALL(argmax) { return lw_argmax(o->ctx, o->in, first(o->out, 1), NULL); }
CALL(inclusive_scan) { return lw_inclusive_scan(o->ctx, o->in, o->out, LW_MAX, &(lw_scan_options){.keys = o->out}); }
CALL(exclusive_scan) { return lw_exclusive_scan(o->ctx, o->out, o->out, LW_SUM, NULL); }
CALL(adjacent_difference) { return lw_adjacent_difference(o->ctx, o->out, o->out, LW_DIFFERENCE, NULL); }
CALL(selection) { return lw_select(o->ctx, o->out, o->out, first(o->side, 1), is_small(), NULL); }
CALL(partition) { return lw_partition(o->ctx, o->out, o->out, first(o->side, 1), is_small(), NULL); }
CALL(unique) { return lw_unique(o->ctx, o->sorted, o->out, first(o->side, 1), NULL); }
CALL(run_length_encode) { return lw_run_length_encode(o->ctx, o->sorted, o->out, o->side, lw_discard(1), NULL); }
CALL(reduce_by_key) { return lw_reduce_by_key(o->ctx, o->sorted, o->in, o->out, o->side, lw_discard(1), LW_SUM, NULL); }

CALL(sort) { return lw_sort(o->ctx, o->out, o->out, &(lw_sort_options){.values = o->side, .values_out = o->side}); }
CALL(sort_by_comparison) { return lw_sort(o->ctx, o->out, o->out, &(lw_sort_options){.less = LW_FN("a > b")}); }
CALL(sort_segments) {
    const lw_array offsets = LW_MAP(LW_I64, lw_indices(4), LW_FN("x * x * x * n / 27", LW_AS(n, count_of(o))));
    return lw_sort(o->ctx, o->out, o->out, &(lw_sort_options){.segments = offsets});
}
CALL(is_sorted) { return lw_is_sorted(o->ctx, o->sorted, first(o->out, 1), NULL); }
CALL(merge) { return lw_merge(o->ctx, o->sorted, o->sorted, o->both, NULL); }
CALL(merge_zips) {
    return lw_merge(o->ctx, first(LW_ZIP(LW_AS(p, o->sorted)), 9), first(LW_ZIP(LW_AS(q, o->sorted)), 9),
                    first(LW_ZIP(o->out), 18), NULL);
}
CALL(top_k) {
    return lw_top_k(o->ctx, LW_MAP(LW_I64, o->in, LW_FN("x")), first(o->out, 3),
                    &(lw_top_k_options){.indices = first(o->side, 3)});
}
CALL(lower_bound) { return lw_lower_bound(o->ctx, o->sorted, o->in, o->out, NULL); }
CALL(upper_bound) { return lw_upper_bound(o->ctx, o->sorted, o->out, o->out, NULL); }
CALL(histogram) {
    return lw_histogram(o->ctx, o->in, first(o->out, 7),
                        &(lw_histogram_options){.lower = LW_VALUE(0.5), .upper = LW_VALUE(30)});
}
CALL(bincount) {
    return lw_bincount(o->ctx, o->in, first(o->out, NUMBERS_BELOW), &(lw_bincount_options){.weights = o->sorted});
}

#define OF(name) \
    { "lw_" #name, name, false }

const call calls[] = {OF(replace),
                      OF(replace_copy),
                      OF(replace_if),
                      OF(replace_if_stencil),
                      OF(replace_copy_if),
                      OF(replace_copy_if_stencil),
                      OF(fill),
                      OF(sequence),
                      OF(copy),
                      OF(transform),
                      OF(for_each),
                      OF(gather),
                      OF(scatter),
                      OF(launch),
                      OF(reduce),
                      OF(count_if),
                      OF(any_of),
                      OF(all_of),
                      OF(find_if),
                      OF(argmin),
                      OF(argmax),
                      OF(inclusive_scan),
                      OF(exclusive_scan),
                      OF(adjacent_difference),
                      {"lw_select", selection, false},
                      OF(partition),
                      OF(unique),
                      OF(run_length_encode),
                      OF(reduce_by_key),
                      {"lw_sort in place", sort, true},
                      {"lw_sort by comparison", sort_by_comparison, true},
                      {"lw_sort by segments", sort_segments, true},
                      OF(is_sorted),
                      OF(merge),
                      {"lw_merge of zips", merge_zips, false},
                      OF(top_k),
                      OF(lower_bound),
                      OF(upper_bound),
                      OF(histogram),
                      OF(bincount)};
const size_t call_count = LENGTH(calls);
