// The survey's sorts, merges, searches and histograms.
#include "../histogram_peer.hpp"
#include "forms.hpp"

#include <thrust/binary_search.h>
#include <thrust/merge.h>
#include <thrust/sort.h>
#if defined(__CUDACC__)
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/device/device_topk.cuh>
#endif

namespace {

// CUB's radix sorts read memory, so a map's items are first written to the buffer that the job leaves free.
template <class F> const typename F::item *in_memory(surveyor &h, int n) {
    if constexpr (F::is_memory) {
        return F::in(h, input);
    } else {
        auto *items = h.column<typename F::item>(counter);
        thrust::copy_n(h.pooled(), F::in(h, input), n, items);
        return items;
    }
}

template <class F> void sort_jobs(surveyor &h, sized<F> s) {
    const int n = int(s.n);
    const auto in = F::in(h, input);
    const auto out = F::out(h, output);
    const uint32_t *values = h.column<uint32_t>(other);
    uint32_t *values_out = h.column<uint32_t>(other_output);
    contender alone, with_values;
#if defined(__CUDACC__)
    if constexpr (F::is_number) {
        const int bits = 8 * sizeof(typename F::item);
        alone = BY_CUB(DeviceRadixSort::SortKeys, in_memory<F>(h, n), out, n, 0, bits);
        with_values = BY_CUB(DeviceRadixSort::SortPairs, in_memory<F>(h, n), out, values, values_out, n, 0, bits);
    } else {
        alone = BY_CUB(DeviceMergeSort::StableSortKeysCopy, in, out, n, cuda::std::less<>());
        with_values = BY_CUB(DeviceMergeSort::SortPairsCopy, in, values, out, values_out, n, cuda::std::less<>());
    }
#else
    // These allocate on several threads at once, which the pool cannot serve.
    alone = BY_THRUST(thrust::copy_n(h.pooled(), in, n, out), thrust::stable_sort(h.policy(), out, out + n));
    with_values = BY_THRUST(thrust::copy_n(h.pooled(), in, n, out), thrust::copy_n(h.pooled(), values, n, values_out),
                            thrust::stable_sort_by_key(h.policy(), out, out + n, values_out));
#endif
    h.time("sort keys", {s.reads(), s.writes()}, OURS(lw_sort, a.input, a.output, nullptr), alone);
    lw_sort_options options{};
    h.time("sort pairs",
           {s.reads(),
            {other, plain_u32, s.n, use::read, keys::random},
            s.writes(),
            {other_output, plain_u32, s.n, use::written}},
           OURS(lw_sort, a.input, a.output, (options.values = a.other, options.values_out = a.other_output, &options)),
           with_values);
}

template <class F> void segment_sort_job(surveyor &h, sized<F> s) {
    const int n = int(s.n);
    auto *out = F::out(h, output);
    const int *offsets = h.column<int>(other);
    [[maybe_unused]] const auto sort_each = [&] {
        thrust::copy_n(h.pooled(), F::in(h, input), n, out);
#pragma omp parallel for schedule(dynamic, 256) if (n > 1 << 12)
        for (int k = 0; k < s.segments(); k++) std::sort(out + offsets[k], out + offsets[k + 1]);
    };
    lw_sort_options options{};
    h.time("sort segments", {s.reads(), s.offsets(), s.writes(use::changed)},
           OURS(lw_sort, a.input, a.output, (options.segments = a.other, &options)),
           GPU_OR_CPU(
               BY_CUB(DeviceSegmentedSort::SortKeys, in_memory<F>(h, n), out, n, s.segments(), offsets, offsets + 1),
               (contender{"OpenMP", sort_each})));
}

// CUB's results are in no order, and so are sorted afterwards.
template <class F> void top_k_job(surveyor &h, sized<F> s) {
    const int n = int(s.n), k = 77;
    const auto in = F::in(h, input);
    auto *out = F::out(h, output);
#if defined(__CUDACC__)
    auto *found = F::out(h, other_output);
    namespace wish = cuda::execution;
    const contender peer = cub_peer(h, [&](void *scratch, size_t &room) {
        const cuda::std::execution::env settings{
            cuda::stream_ref(h.stream()),
            wish::require(wish::determinism::not_guaranteed, wish::output_ordering::unsorted)};
        const cudaError_t error = cub::DeviceTopK::MaxKeys(scratch, room, in, found, n, k, settings);
        if (error || !scratch) return error;
        return cub::DeviceMergeSort::SortKeysCopy(scratch, room, found, out, k, cuda::std::greater<>(), h.stream());
    });
#else
    const contender peer = {"libstdc++", [&] { std::partial_sort_copy(in, in + n, out, out + k, std::greater<>()); }};
#endif
    h.time("top_k", {s.reads(), s.writes(k)}, OURS(lw_top_k, a.input, a.output, nullptr), peer);
}

template <class F> void search_jobs(surveyor &h, sized<F> s) {
    const int n = int(s.n), most = n - n / 3, rest = n / 3;
    const auto in = F::in(h, input), other_in = F::in(h, other);
    const auto out = F::out(h, output);
    const sized<F> first{size_t(most)}, second{size_t(rest)};
    h.time("merge", {first.reads(keys::sorted), second.also_reads(keys::sorted), s.writes()},
           OURS(lw_merge, a.input, a.other, a.output, nullptr),
           GPU_OR_CPU(BY_CUB(DeviceMerge::MergeKeys, in, most, other_in, rest, out, cuda::std::less<>()),
                      BY_THRUST(thrust::merge(h.pooled(), in, in + most, other_in, other_in + rest, out))));
    const lw_array answer = h.answer_array();
    h.time("is_sorted", s.reads(keys::sorted), OURS(lw_is_sorted, a.input, answer, nullptr),
           BY_THRUST(h.answer = thrust::is_sorted(h.pooled(), in, in + n)));

    const sized<F> needles{s.n / 11};
    uint32_t *places = h.column<uint32_t>(output);
    const std::vector<operand> operands = {
        s.reads(keys::sorted), needles.also_reads(), {output, plain_u32, needles.n, use::written}};
    h.time("lower_bound", operands, OURS(lw_lower_bound, a.input, a.other, a.output, nullptr),
           BY_THRUST(thrust::lower_bound(h.pooled(), in, in + n, other_in, other_in + needles.n, places)));
    h.time("upper_bound", operands, OURS(lw_upper_bound, a.input, a.other, a.output, nullptr),
           BY_THRUST(thrust::upper_bound(h.pooled(), in, in + n, other_in, other_in + needles.n, places)));
}

template <class F> void histogram_jobs(surveyor &h, sized<F> s) {
    const int n = int(s.n), bins = 600;
    const auto in = F::in(h, input);
    uint32_t *counts = h.column<uint32_t>(output);
    const operand tallies = {output, plain_u32, bins, use::written};
    const uint32_t width = std::numeric_limits<typename F::item>::max() / bins, upper = width * bins;
    // That is even and the items are odd, since only Lanework's last bin has its upper edge.
    lw_histogram_options options{};
    options.lower = LW_VALUE(0), options.upper = LW_VALUE(upper);
    const operand binned = {input, F::read(), s.n, use::read, keys::odd};
    h.time("histogram", {binned, tallies}, OURS(lw_histogram, a.input, a.output, &options),
           GPU_OR_CPU(BY_CUB(DeviceHistogram::HistogramEven, in, counts, bins + 1, 0U, upper, n),
                      loop_peer(counts, bins, n, [=](int i) { return in[i] / width; })));
    if constexpr (F::is_memory && sizeof(typename F::item) == 4)
        h.time("bincount", {{input, F::read(), s.n, use::read, keys::places, bins}, tallies},
               OURS(lw_bincount, a.input, a.output, nullptr),
               GPU_OR_CPU(BY_CUB(DeviceHistogram::HistogramEven, in, counts, bins + 1, 0U, uint32_t(bins), n),
                          loop_peer(counts, bins, n, [=](int i) { return in[i]; })));
}

template <class F> void all_jobs(surveyor &h, sized<F> s) {
    sort_jobs(h, s);
    search_jobs(h, s);
    if constexpr (F::is_number) segment_sort_job(h, s), top_k_job(h, s), histogram_jobs(h, s);
}

} // namespace

void order_jobs(surveyor &h) {
    survey_forms(h, [&](auto s) { all_jobs(h, s); });
}
