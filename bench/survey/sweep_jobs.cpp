// The survey's reductions, scans and selections.
#include "forms.hpp"

#include <cuda/iterator>
#include <thrust/adjacent_difference.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/logical.h>
#include <thrust/partition.h>
#include <thrust/scan.h>
#include <thrust/unique.h>
#if defined(__CUDACC__)
#include <cub/device/device_adjacent_difference.cuh>
#include <cub/device/device_find.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>
#endif

namespace {

template <class Test> struct one_if {
    template <class T> BOTH int operator()(const T &x) const { return Test()(x); }
};

// Some of CUB's calls do not compile for a zip's references.
template <class T> struct as_item {
    BOTH T operator()(const T &x) const { return x; }
};
template <class F, class In> auto by_value(In in) {
    if constexpr (std::is_pointer_v<In> || F::is_number)
        return in;
    else
        return thrust::make_transform_iterator(in, as_item<typename F::item>());
}

// Thrust has no segments.
template <class F, class In, class Out> struct segment_sum {
    In in;
    Out out;
    const int *offsets;
    BOTH void operator()(int k) const {
        out[k] =
            thrust::reduce(thrust::seq, in + offsets[k], in + offsets[k + 1], typename F::item(), typename F::sum());
    }
};

template <class F> void reduce_jobs(surveyor &h, sized<F> s) {
    const int n = int(s.n);
    auto in = F::in(h, input);
    auto out = F::out(h, output);
    int *count = h.column<int>(counter);
    const typename F::item zero{};
    const typename F::sum sum;
    const lw_function add = LW_SUM, is_odd = LW_FN(F::is_odd_text);
    h.time("reduce", {s.reads(), s.writes(1)}, OURS(lw_reduce, a.input, a.output, add, nullptr),
           GPU_OR_CPU(BY_CUB(DeviceReduce::Reduce, in, out, n, sum, zero),
                      BY_THRUST(*out = thrust::reduce(h.pooled(), in, in + n, zero, sum))));

    const int *offsets = h.column<int>(other);
    [[maybe_unused]] const segment_sum<F, decltype(in), decltype(out)> loop{in, out, offsets};
    lw_reduce_options options{};
    h.time(
        "reduce segments", {s.reads(), s.offsets(), s.writes(s.segments())},
        OURS(lw_reduce, a.input, a.output, add, (options.segments = a.other, &options)),
        GPU_OR_CPU(BY_CUB(DeviceSegmentedReduce::Reduce, in, out, s.segments(), offsets, offsets + 1, sum, zero),
                   BY_THRUST(thrust::for_each_n(h.pooled(), thrust::counting_iterator<int>(0), s.segments(), loop))));

    using test = typename F::is_odd;
    h.time("count_if", {s.reads(), s.counts()}, OURS(lw_count_if, a.input, a.count, is_odd),
           GPU_OR_CPU(BY_CUB(DeviceReduce::TransformReduce, in, count, n, cuda::std::plus<>(), one_if<test>(), 0),
                      BY_THRUST(*count = int(thrust::count_if(h.pooled(), in, in + n, test())))));
}

template <class F> void find_jobs(surveyor &h, sized<F> s) {
    const int n = int(s.n);
    const auto in = F::in(h, input);
    int *count = h.column<int>(counter);
    const uint32_t never = 0;
    const typename F::is_absent absent{0};
    const lw_function is_absent = LW_FN(F::is_absent_text, never);
    const lw_function is_present = LW_FN(("!(" + std::string(F::is_absent_text) + ")").c_str(), never);
    const lw_array answer = h.answer_array();
    h.time("find_if", {s.reads(), s.counts()}, OURS(lw_find_if, a.input, a.count, is_absent),
           GPU_OR_CPU(BY_CUB(DeviceFind::FindIf, in, count, absent, n),
                      BY_THRUST(*count = int(thrust::find_if(h.pooled(), in, in + n, absent) - in))));
    h.time("any_of", s.reads(), OURS(lw_any_of, a.input, answer, is_absent),
           BY_THRUST(h.answer = thrust::any_of(h.pooled(), in, in + n, absent)));
    h.time("all_of", s.reads(), OURS(lw_all_of, a.input, answer, is_present),
           BY_THRUST(h.answer = thrust::none_of(h.pooled(), in, in + n, absent)));

    // CUB's extremes are for numbers.
    if constexpr (GPU_OR_CPU(F::is_number, false)) {
#if defined(__CUDACC__)
        auto *extreme = h.column<typename F::item>(other_output);
        h.time("argmin", {s.reads(), s.counts()}, OURS(lw_argmin, a.input, a.count, nullptr),
               BY_CUB(DeviceReduce::ArgMin, in, extreme, count, n));
        h.time("argmax", {s.reads(), s.counts()}, OURS(lw_argmax, a.input, a.count, nullptr),
               BY_CUB(DeviceReduce::ArgMax, in, extreme, count, n));
#endif
    } else {
        h.time("argmin", s.reads(), OURS(lw_argmin, a.input, answer, nullptr),
               BY_THRUST(h.answer = thrust::min_element(h.pooled(), in, in + n) - in));
        h.time("argmax", s.reads(), OURS(lw_argmax, a.input, answer, nullptr),
               BY_THRUST(h.answer = thrust::max_element(h.pooled(), in, in + n) - in));
    }
}

template <class F> void scan_jobs(surveyor &h, sized<F> s) {
    const int n = int(s.n);
    const auto in = F::in(h, input);
    const auto out = F::out(h, output);
    const typename F::item zero{};
    const typename F::sum sum;
    const typename F::difference difference;
    const lw_function add = LW_SUM, subtract = LW_DIFFERENCE;
    h.time("inclusive_scan", {s.reads(), s.writes()}, OURS(lw_inclusive_scan, a.input, a.output, add, nullptr),
           GPU_OR_CPU(BY_CUB(DeviceScan::InclusiveScan, in, out, sum, n),
                      BY_THRUST(thrust::inclusive_scan(h.pooled(), in, in + n, out, sum))));
    h.time("exclusive_scan", {s.reads(), s.writes()}, OURS(lw_exclusive_scan, a.input, a.output, add, nullptr),
           GPU_OR_CPU(BY_CUB(DeviceScan::ExclusiveScan, in, out, sum, zero, n),
                      BY_THRUST(thrust::exclusive_scan(h.pooled(), in, in + n, out, zero, sum))));
    h.time("adjacent_difference", {s.reads(), s.writes()},
           OURS(lw_adjacent_difference, a.input, a.output, subtract, nullptr),
           GPU_OR_CPU(BY_CUB(DeviceAdjacentDifference::SubtractLeftCopy, by_value<F>(in), out, n, difference),
                      BY_THRUST(thrust::adjacent_difference(h.pooled(), in, in + n, out, difference))));
}

template <class F> void key_jobs(surveyor &h, sized<F> s) {
    const int n = int(s.n);
    const auto in = F::in(h, input);
    const auto out = F::out(h, output);
    int *count = h.column<int>(counter);
    const uint32_t *labels = h.column<uint32_t>(other);
    uint32_t *numbers = h.column<uint32_t>(other_output);
    const operand runs = {other, plain_u32, s.n, use::read, keys::runs}, results = s.writes(use::filled_to_count),
                  more_results = {other_output, plain_u32, s.n, use::filled_to_count};
    const typename F::sum sum;
    const cuda::std::equal_to<> equal;
    const lw_function add = LW_SUM;
    lw_scan_options options{};
    h.time("scan by key", {s.reads(), runs, s.writes()},
           OURS(lw_inclusive_scan, a.input, a.output, add, (options.keys = a.other, &options)),
           GPU_OR_CPU(BY_CUB(DeviceScan::InclusiveScanByKey, labels, in, out, sum, n, equal),
                      BY_THRUST(thrust::inclusive_scan_by_key(h.pooled(), labels, labels + n, in, out, equal, sum))));
    h.time("reduce_by_key", {s.reads(), runs, results, more_results, s.counts()},
           OURS(lw_reduce_by_key, a.other, a.input, a.other_output, a.output, a.count, add, nullptr),
           GPU_OR_CPU(
               BY_CUB(DeviceReduce::ReduceByKey, labels, numbers, in, out, count, sum, n),
               BY_THRUST(*count = int(
                             thrust::reduce_by_key(h.pooled(), labels, labels + n, in, numbers, out, equal, sum).first -
                             numbers))));
    h.time("run_length_encode", {s.reads(keys::runs), results, more_results, s.counts()},
           OURS(lw_run_length_encode, a.input, a.output, a.other_output, a.count, nullptr),
           GPU_OR_CPU(BY_CUB(DeviceRunLengthEncode::Encode, by_value<F>(in), out, numbers, count, n),
                      BY_THRUST(*count = int(thrust::reduce_by_key(h.pooled(), in, in + n,
                                                                   cuda::constant_iterator<uint32_t>(1), out, numbers)
                                                 .first -
                                             out))));
}

template <class F> void select_jobs(surveyor &h, sized<F> s) {
    const int n = int(s.n);
    const auto in = F::in(h, input);
    const auto out = F::out(h, output);
    int *count = h.column<int>(counter);
    const operand results = s.writes(use::filled_to_count);
    const typename F::is_odd test;
    const lw_function is_odd = LW_FN(F::is_odd_text);
    const lw_array answer = h.answer_array();
    h.time("select", {s.reads(), results, s.counts()}, OURS(lw_select, a.input, a.output, a.count, is_odd, nullptr),
           GPU_OR_CPU(BY_CUB(DeviceSelect::If, in, out, count, n, test),
                      BY_THRUST(*count = int(thrust::copy_if(h.pooled(), in, in + n, out, test) - out))));
    h.time("unique", {s.reads(keys::runs), results, s.counts()}, OURS(lw_unique, a.input, a.output, a.count, nullptr),
           GPU_OR_CPU(BY_CUB(DeviceSelect::Unique, in, out, count, n),
                      BY_THRUST(*count = int(thrust::unique_copy(h.pooled(), in, in + n, out) - out))));
    // CUB's partition reverses the rest.
    h.time("partition", {s.reads(), s.writes()}, OURS(lw_partition, a.input, a.output, answer, is_odd, nullptr),
           BY_THRUST(h.answer = thrust::count_if(h.pooled(), in, in + n, test),
                     thrust::stable_partition_copy(h.pooled(), in, in + n, out, out + h.answer, test)));
}

} // namespace

void sweep_jobs(surveyor &h) {
    survey_forms(
        h, [&](auto s) { reduce_jobs(h, s), find_jobs(h, s), scan_jobs(h, s), key_jobs(h, s), select_jobs(h, s); });
}
