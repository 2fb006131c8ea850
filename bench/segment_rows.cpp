// Reductions and scans by key, by offsets and by row length.
#include "sweeps.hpp"

#include <cuda/iterator>
#include <thrust/scan.h>
#if defined(__CUDACC__)
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_scan.cuh>
#endif

namespace {

void by_key_rows(sweeper &h, const placement &place, unsigned length) {
    const int n = place.count;
    uint32_t *keys = h.at<uint32_t>(2), *heads = h.output<uint32_t>();
    float *in = h.at<float>(0), *out = h.output<float>(n * sizeof *heads);
    const lw_array count = wrap(h.count(), 1);
    const size_t compared = h.count_bytes + 8 * size_t(n);
    const auto prepare = [&] { h.fill(keys, n, runs_of<uint32_t>{length}), h.fill(in, n, noise<float>()); };
    h.compare(
        row_at("reduce by key", "f32 by u32", place, 8 + 8.0 / length), prepare, h.count(), compared,
        [&] {
            return lw_reduce_by_key(h.ctx, wrap(keys, n), wrap(in, n), wrap(heads, n), wrap(out, n), count, LW_SUM,
                                    nullptr);
        },
        GPU_OR_CPU(
            BY_CUB(DeviceReduce::ReduceByKey, keys, heads, in, out, h.count(), sum_operator::peer(), n),
            BY_THRUST(*h.count() = thrust::reduce_by_key(h.pooled(), keys, keys + n, in, heads, out).first - heads)));

    lw_scan_options options{};
    options.keys = wrap(keys, n);
    h.compare(
        row_at("scan by key", "f32 by u32", place, 12), prepare, out, n * sizeof *out,
        [&] { return lw_inclusive_scan(h.ctx, wrap(in, n), wrap(out, n), LW_SUM, &options); },
        GPU_OR_CPU(BY_CUB(DeviceScan::InclusiveSumByKey, keys, in, out, n, cuda::std::equal_to<>()),
                   BY_THRUST(thrust::inclusive_scan_by_key(h.pooled(), keys, keys + n, in, out))));

    int *lengths = h.output<int>(n * sizeof *heads);
    h.compare(
        row_at("run-length encode", "u32", place, 4 + 8.0 / length), prepare, h.count(), compared,
        [&] { return lw_run_length_encode(h.ctx, wrap(keys, n), wrap(heads, n), wrap(lengths, n), count, nullptr); },
        GPU_OR_CPU(BY_CUB(DeviceRunLengthEncode::Encode, keys, heads, lengths, h.count(), n),
                   BY_THRUST(*h.count() = thrust::reduce_by_key(h.pooled(), keys, keys + n,
                                                                cuda::constant_iterator<int>(1), heads, lengths)
                                              .first -
                                          heads)));
}

// Thrust has no calls that take offsets.
#if defined(__CUDACC__)

int power_law(size_t segment) { return (4 << 20) / (1 + scramble(segment) % (1 << 20)); }
int mostly_empty(size_t segment) { return scramble(segment) % 16 ? 0 : scramble(~segment) % 512; }

// Segments of one length, or of a mix of lengths.
struct segmentation {
    placement place;
    int length;
    int (*mix)(size_t segment) = nullptr;
    bool is_by_row_length = false;

    // Returns the number of segments.
    int write_offsets(const harness &h, int *offsets) const {
        const int n = place.count;
        if (!mix) return h.fill(offsets, n / length + 1, multiples_of<int>{length}), n / length;
        std::vector<int> list{0};
        while (list.back() < n) list.push_back(std::min(n, list.back() + mix(list.size())));
        h.copy(offsets, list.data(), list.size() * sizeof(int));
        must(lw_wait(h.ctx));
        return int(list.size()) - 1;
    }

    template <class Options> Options options(int *offsets, int segments) const {
        Options chosen{};
        if (is_by_row_length)
            chosen.row_length = length;
        else
            chosen.segments = wrap(offsets, segments + 1);
        return chosen;
    }
};

void segmented_rows(sweeper &h, const segmentation &cut) {
    const int n = cut.place.count;
    row reduce = row_at("segmented reduce", "f32", cut.place, 4), scan = row_at("segmented scan", "f32", cut.place, 8);
    if (!h.wants(reduce) && !h.wants(scan)) return;
    float *in = h.at<float>(0), *out = h.output<float>();
    int *offsets = h.at<int>(2);
    const int segments = cut.write_offsets(h, offsets);
    const double offset_bytes = cut.is_by_row_length ? 0 : 4.0 * (segments + 1);
    reduce.bytes += offset_bytes + 4.0 * segments;
    scan.bytes += offset_bytes;
    const auto prepare = [&] { h.fill(in, n, noise<float>()); };

    const auto reduce_options = cut.options<lw_reduce_options>(offsets, segments);
    h.compare(
        reduce, prepare, out, segments * sizeof *out,
        [&] { return lw_reduce(h.ctx, wrap(in, n), wrap(out, segments), LW_SUM, &reduce_options); },
        cut.is_by_row_length ? BY_CUB(DeviceSegmentedReduce::Sum, in, out, segments, cut.length)
                             : BY_CUB(DeviceSegmentedReduce::Sum, in, out, segments, offsets, offsets + 1));

    const auto scan_options = cut.options<lw_scan_options>(offsets, segments);
    h.compare(
        scan, prepare, out, n * sizeof *out,
        [&] { return lw_inclusive_scan(h.ctx, wrap(in, n), wrap(out, n), LW_SUM, &scan_options); },
        BY_CUB(DeviceSegmentedScan::InclusiveSegmentedSum, in, out, offsets, offsets + 1, segments));
}

struct matrix_term {
    const float *values, *vector;
    const int *indices;
    BOTH float operator()(int i) const { return values[i] * vector[indices[i]]; }
};

void sparse_product_row(sweeper &h, const segmentation &cut) {
    const int n = cut.place.count, width = 1 << 20;
    row r = row_at("sparse matrix times vector", "f32", cut.place, 8);
    if (!h.wants(r)) return;
    float *values = h.at<float>(0), *vector = values + n, *out = h.output<float>();
    int *indices = h.at<int>(2), *offsets = indices + n;
    const int segments = cut.write_offsets(h, offsets);
    r.bytes += 8.0 * segments + 4.0 * width;
    const auto prepare = [&] {
        h.fill(values, n, noise<float>());
        h.fill(indices, n, numbers_in<int>{0, width});
        h.fill(vector, width, numbers_in<float>{1, 3}); // positive, since sums may differ in the sign of a zero
    };
    const lw_array value = wrap(values, n), factor = lw_permute(wrap(vector, width), wrap(indices, n));
    const lw_array products = LW_MAP(LW_F32, LW_ZIP(value, factor), LW_FN("x.value * x.factor"));
    const auto terms =
        cuda::make_transform_iterator(cuda::counting_iterator<int>(0), matrix_term{values, vector, indices});
    const auto options = cut.options<lw_reduce_options>(offsets, segments);
    h.compare(
        r, prepare, out, segments * sizeof *out,
        [&] { return lw_reduce(h.ctx, products, wrap(out, segments), LW_SUM, &options); },
        BY_CUB(DeviceSegmentedReduce::Sum, terms, out, segments, offsets, offsets + 1));
}

void offset_rows(sweeper &h) {
    const int n = 1 << 26;
    const auto even = [&](int length) { return segmentation{{"length " + std::to_string(length), n}, length}; };
    const segmentation skewed{{"power law", n}, 0, power_law};
    for (const int length : {4, 32, 256, 4096, 1 << 20, 1 << 24}) segmented_rows(h, even(length));
    segmented_rows(h, skewed);
    segmented_rows(h, {{"mostly empty", n}, 0, mostly_empty});
    for (const int length : {4, 32, 4096, 1 << 20})
        segmented_rows(h, {{"row_length " + std::to_string(length), n}, length, nullptr, true});
    segmented_rows(h, {{harness::waited, 1 << 16}, 256});
    sparse_product_row(h, even(32));
    sparse_product_row(h, skewed);
}

#endif

} // namespace

void segment_rows(sweeper &h) {
    for (const unsigned length : {8, 1, 1000})
        by_key_rows(h, {"runs of " + std::to_string(length), int(h.large / 8)}, length);
    by_key_rows(h, {harness::waited, 1 << 16}, 8);
#if defined(__CUDACC__)
    offset_rows(h);
#endif
}
