/* Every algorithm's parameters after `ctx`, for code that treats all calls alike. Define these before LW_CALLS:
 *   LW_AT(position, kind, name)    a parameter, whose type is lw_KIND
 *   LW_WITH(struct, options)       the last one, a pointer to lw_STRUCT_options
 *   LW_SET(struct, kind, name)     one of those options */
#ifndef LW_RECORD_CALLS_H
#define LW_RECORD_CALLS_H

// clang-format off
#define LW_IN_OUT_ LW_AT(0, array, input) LW_AT(1, array, output)
#define LW_SEGMENTS_(of) LW_SET(of, array, segments) LW_SET(of, number, row_length)
#define LW_FOLDS_(of) LW_SET(of, value, init) LW_SET(of, type, accumulator)
#define LW_ORDER_(of) LW_SET(of, bool, descending) LW_SET(of, function, less)
#define LW_MOVE_ LW_AT(0, array, source) LW_AT(1, array, indices) LW_AT(2, array, output)
#define LW_TEST_(result) LW_AT(0, array, input) LW_AT(1, array, result) LW_AT(2, function, predicate)
#define LW_EXTREME_ LW_AT(0, array, input) LW_AT(1, array, index) LW_WITH(extreme, LW_SEGMENTS_(extreme))
#define LW_SCAN_ LW_IN_OUT_ LW_AT(2, function, function) LW_WITH(scan, LW_FOLDS_(scan) LW_SET(scan, bool, reverse) \
    LW_SEGMENTS_(scan) LW_SET(scan, array, keys) LW_SET(scan, function, equal))
#define LW_BOUND_ LW_AT(0, array, keys) LW_AT(1, array, needles) LW_AT(2, array, output) LW_WITH(order, LW_ORDER_(order))

#define LW_CALLS(X) \
    X(replace, LW_AT(0, array, data) LW_AT(1, value, old_value) LW_AT(2, value, new_value)) \
    X(replace_if, LW_AT(0, array, data) LW_AT(1, function, predicate) LW_AT(2, value, new_value)) \
    X(replace_if_stencil, LW_AT(0, array, data) LW_AT(1, array, stencil) LW_AT(2, function, predicate) \
        LW_AT(3, value, new_value)) \
    X(replace_copy, LW_IN_OUT_ LW_AT(2, value, old_value) LW_AT(3, value, new_value)) \
    X(replace_copy_if, LW_IN_OUT_ LW_AT(2, function, predicate) LW_AT(3, value, new_value)) \
    X(replace_copy_if_stencil, LW_AT(0, array, input) LW_AT(1, array, stencil) LW_AT(2, array, output) \
        LW_AT(3, function, predicate) LW_AT(4, value, new_value)) \
    X(copy, LW_IN_OUT_) \
    X(fill, LW_AT(0, array, output) LW_AT(1, value, value)) \
    X(sequence, LW_AT(0, array, output) LW_AT(1, value, start) LW_AT(2, value, step)) \
    X(transform, LW_IN_OUT_ LW_AT(2, function, function)) \
    X(for_each, LW_AT(0, number, count) LW_AT(1, function, function)) \
    X(gather, LW_MOVE_ LW_WITH(gather, LW_SET(gather, array, stencil) LW_SET(gather, function, predicate))) \
    X(scatter, LW_MOVE_ LW_WITH(scatter, LW_SET(scatter, array, stencil) \
        LW_SET(scatter, function, predicate) LW_SET(scatter, bool, indices_are_unique))) \
    X(reduce, LW_IN_OUT_ LW_AT(2, function, function) LW_WITH(reduce, LW_FOLDS_(reduce) LW_SEGMENTS_(reduce))) \
    X(count_if, LW_TEST_(count)) \
    X(any_of, LW_TEST_(output)) \
    X(all_of, LW_TEST_(output)) \
    X(find_if, LW_TEST_(index)) \
    X(argmin, LW_EXTREME_) \
    X(argmax, LW_EXTREME_) \
    X(inclusive_scan, LW_SCAN_) \
    X(exclusive_scan, LW_SCAN_) \
    X(adjacent_difference, LW_SCAN_) \
    X(select, LW_IN_OUT_ LW_AT(2, array, count) LW_AT(3, function, predicate) \
        LW_WITH(select, LW_SET(select, array, stencil) LW_SET(select, array, rest))) \
    X(partition, LW_IN_OUT_ LW_AT(2, array, count) LW_AT(3, function, predicate) \
        LW_WITH(partition, LW_SET(partition, array, stencil))) \
    X(unique, LW_IN_OUT_ LW_AT(2, array, count) \
        LW_WITH(unique, LW_SET(unique, array, keys) LW_SET(unique, function, equal))) \
    X(run_length_encode, LW_AT(0, array, input) LW_AT(1, array, values) LW_AT(2, array, lengths) \
        LW_AT(3, array, count) LW_WITH(run_length, LW_SET(run_length, function, equal))) \
    X(reduce_by_key, LW_AT(0, array, keys) LW_AT(1, array, input) LW_AT(2, array, unique_keys) \
        LW_AT(3, array, output) LW_AT(4, array, count) LW_AT(5, function, function) \
        LW_WITH(reduce_by_key, LW_FOLDS_(reduce_by_key) LW_SET(reduce_by_key, function, equal))) \
    X(sort, LW_AT(0, array, keys) LW_AT(1, array, output) LW_WITH(sort, LW_SET(sort, array, values) \
        LW_SET(sort, array, values_out) LW_ORDER_(sort) LW_SEGMENTS_(sort))) \
    X(merge, LW_AT(0, array, first) LW_AT(1, array, second) LW_AT(2, array, output) \
        LW_WITH(merge, LW_SET(merge, array, first_values) LW_SET(merge, array, second_values) \
        LW_SET(merge, array, values_out) LW_ORDER_(merge))) \
    X(top_k, LW_AT(0, array, keys) LW_AT(1, array, output) LW_WITH(top_k, LW_SET(top_k, array, indices) \
        LW_SET(top_k, bool, smallest) LW_SET(top_k, number, row_length))) \
    X(is_sorted, LW_AT(0, array, keys) LW_AT(1, array, output) LW_WITH(order, LW_ORDER_(order))) \
    X(lower_bound, LW_BOUND_) \
    X(upper_bound, LW_BOUND_) \
    X(histogram, LW_AT(0, array, input) LW_AT(1, array, counts) LW_WITH(histogram, LW_SET(histogram, limit, lower) \
        LW_SET(histogram, limit, upper) LW_SET(histogram, array, edges) LW_SET(histogram, array, weights))) \
    X(bincount, LW_AT(0, array, input) LW_AT(1, array, counts) LW_WITH(bincount, LW_SET(bincount, array, weights))) \
    X(launch, LW_AT(0, text, source) LW_AT(1, text, name) LW_AT(2, dim3, grid) LW_AT(3, dim3, block) \
        LW_AT(4, list, arguments))
// clang-format on

#endif
