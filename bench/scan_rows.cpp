// Scans of a whole array, and adjacent differences.
#include "sweeps.hpp"

#include <cuda/std/iterator>
#include <thrust/adjacent_difference.h>
#include <thrust/scan.h>
#if defined(__CUDACC__)
#include <cub/device/device_adjacent_difference.cuh>
#include <cub/device/device_scan.cuh>
#endif

namespace {

template <class Op, class In, class Out> contender scanner(sweeper &h, const In &in, const Out &out, const int &n) {
    return GPU_OR_CPU(BY_CUB(DeviceScan::InclusiveScan, in, out, Op(), n),
                      BY_THRUST(thrust::inclusive_scan(h.pooled(), in, in + n, out, Op())));
}

template <class T, class Operator = sum_operator>
void scan_row(sweeper &h, const char *job, const char *type, const placement &place) {
    const int n = place.count;
    T *in = h.at<T>(0) + place.input_offset, *out = h.output<T>() + place.output_offset;
    h.compare(
        row_at(job, type, place, 2 * sizeof(T)), [&] { h.fill(in, n, noise<T>()); }, out, n * sizeof(T),
        [&] { return lw_inclusive_scan(h.ctx, wrap(in, n), wrap(out, n), Operator::ours(), nullptr); },
        scanner<typename Operator::peer>(h, in, out, n));
}

void zip_row(sweeper &h) {
    const placement place = aligned<columns::item>(h);
    const columns in{h.at<uint32_t>(0), place.count}, out{h.output<uint32_t>(), place.count};
    h.compare(
        row_at("scan", columns::name, place, 16), [&] { in.fill(h); }, out.first, h.large,
        [&] { return lw_inclusive_scan(h.ctx, in.ours(), out.ours(), LW_SUM, nullptr); },
        scanner<columns::sum>(h, in.peer(), out.peer(), in.count));
}

void u32_rows(sweeper &h) {
    const placement place = aligned<uint32_t>(h);
    const int n = place.count;
    uint32_t *in = h.at<uint32_t>(0), *out = h.output<uint32_t>();
    const lw_array input = wrap(in, n), output = wrap(out, n);
    const auto prepare = [&] { h.fill(in, n, noise<uint32_t>()); };

    uint8_t *bytes = h.at<uint8_t>(0);
    const cuda::std::plus<uint32_t> wide_sum;
    h.compare(
        row_at("scan", "u8 to u32", place, 5), [&] { h.fill(bytes, n, noise<uint8_t>()); }, out, h.large,
        [&] { return lw_inclusive_scan(h.ctx, wrap(bytes, n), output, LW_SUM, nullptr); },
        GPU_OR_CPU(BY_CUB(DeviceScan::InclusiveScan, bytes, out, wide_sum, n),
                   BY_THRUST(thrust::inclusive_scan(h.pooled(), bytes, bytes + n, out, 0U, wide_sum))));

    h.compare(
        row_at("scan exclusive", "u32", place, 8), prepare, out, h.large,
        [&] { return lw_exclusive_scan(h.ctx, input, output, LW_SUM, nullptr); },
        GPU_OR_CPU(BY_CUB(DeviceScan::ExclusiveSum, in, out, n),
                   BY_THRUST(thrust::exclusive_scan(h.pooled(), in, in + n, out))));

    lw_scan_options backwards{};
    backwards.reverse = true;
    using cuda::std::make_reverse_iterator;
    h.compare(
        row_at("scan reverse", "u32", place, 8), prepare, out, h.large,
        [&] { return lw_inclusive_scan(h.ctx, input, output, LW_SUM, &backwards); },
        scanner<sum_operator::peer>(h, make_reverse_iterator(in + n), make_reverse_iterator(out + n), n));

    const cuda::std::minus<> minus;
    h.compare(
        row_at("adjacent difference", "u32", place, 8), prepare, out, h.large,
        [&] { return lw_adjacent_difference(h.ctx, input, output, LW_DIFFERENCE, nullptr); },
        GPU_OR_CPU(BY_CUB(DeviceAdjacentDifference::SubtractLeftCopy, in, out, n, minus),
                   BY_THRUST(thrust::adjacent_difference(h.pooled(), in, in + n, out, minus))));
    h.compare(
        row_at("adjacent difference in place", "u32", place, 8), prepare, in, h.large,
        [&] { return lw_adjacent_difference(h.ctx, input, input, LW_DIFFERENCE, nullptr); },
        GPU_OR_CPU(BY_CUB(DeviceAdjacentDifference::SubtractLeft, in, n, minus),
                   BY_THRUST(thrust::adjacent_difference(h.pooled(), in, in + n, in, minus))));
}

void repeatability_row(sweeper &h) {
    const int n = 1 << 24;
    float *in = h.at<float>(0), *out = h.output<float>();
    count_results(
        h, {"scan repeatably", "f32", "aligned", n, 0}, n,
        [&] { return lw_inclusive_scan(h.ctx, wrap(in, n), wrap(out, n), LW_SUM, nullptr); },
        scanner<sum_operator::peer>(h, in, out, n));
}

} // namespace

void scan_rows(sweeper &h) {
    for (const placement &place : {aligned<uint8_t>(h), misaligned<uint8_t>(h)})
        scan_row<uint8_t>(h, "scan", "u8", place);
    scan_row<uint16_t>(h, "scan", "u16", aligned<uint16_t>(h));
    for (const placement &place : {aligned<uint32_t>(h), misaligned<uint32_t>(h)})
        scan_row<uint32_t>(h, "scan", "u32", place);
    scan_row<float>(h, "scan", "f32", aligned<float>(h));
    scan_row<double>(h, "scan", "f64", aligned<double>(h));
    scan_row<affine, compose_operator>(h, "scan", "16-byte struct", aligned<affine>(h));
    scan_row<sums, parts_operator>(h, "scan", "64-byte struct", aligned<sums>(h));
    zip_row(h);
    scan_row<uint32_t, max_operator>(h, "scan max", "u32", aligned<uint32_t>(h));
    scan_row<uint32_t, user_operator>(h, "scan user operator", "u32", aligned<uint32_t>(h));
    u32_rows(h);
    repeatability_row(h);
    for (const placement &place : small_placements()) scan_row<uint32_t>(h, "scan", "u32", place);
}
