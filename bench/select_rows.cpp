// Select, unique and partition.
#include "sweeps.hpp"

#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/partition.h>
#include <thrust/remove.h>
#include <thrust/unique.h>
#if defined(__CUDACC__)
#include <cub/device/device_select.cuh>
#endif

namespace {

template <class T> void select_row(sweeper &h, const char *type, const placement &place, int percent) {
    const int n = place.count;
    T *in = h.at<T>(0) + place.input_offset, *out = h.output<T>() + place.output_offset;
    const T limit = T(percent);
    const less_than<T> test{limit};
    h.compare(
        row_at("select " + std::to_string(percent) + "%", type, place, sizeof(T) * (1 + percent / 100.0)),
        [&] {
            h.fill(in, n, numbers_in<T>{0, 100});
        },
        h.count(), h.count_bytes + n * sizeof(T),
        [&] {
            return lw_select(h.ctx, wrap(in, n), wrap(out, n), wrap(h.count(), 1), LW_FN("x < limit", limit), nullptr);
        },
        GPU_OR_CPU(BY_CUB(DeviceSelect::If, in, out, h.count(), n, test),
                   BY_THRUST(*h.count() = thrust::copy_if(h.pooled(), in, in + n, out, test) - out)));
}

template <class T> void unique_row(sweeper &h, const char *type, const placement &place) {
    const int n = place.count;
    T *in = h.at<T>(0), *out = h.output<T>();
    h.compare(
        row_at("unique", type, place, sizeof(T) * 1.125), [&] { h.fill(in, n, runs_of<T>{8}); }, h.count(),
        h.count_bytes + n * sizeof(T),
        [&] { return lw_unique(h.ctx, wrap(in, n), wrap(out, n), wrap(h.count(), 1), nullptr); },
        GPU_OR_CPU(BY_CUB(DeviceSelect::Unique, in, out, h.count(), n),
                   BY_THRUST(*h.count() = thrust::unique_copy(h.pooled(), in, in + n, out) - out)));
}

template <class T> void rows_for(sweeper &h, const char *type) {
    for (const int percent : {50, 1}) select_row<T>(h, type, aligned<T>(h), percent);
    unique_row<T>(h, type, {"runs of 8", aligned<T>(h).count});
}

void stencil_row(sweeper &h) {
    const placement place = aligned<uint32_t>(h);
    const int n = place.count;
    uint32_t *in = h.at<uint32_t>(0), *out = h.output<uint32_t>();
    uint8_t *marks = h.at<uint8_t>(2);
    lw_select_options options{};
    options.stencil = wrap(marks, n);
    h.compare(
        row_at("select with stencil", "u32 by u8", place, 7),
        [&] {
            h.fill(in, n, noise<uint32_t>()), h.fill(marks, n, numbers_in<uint8_t>{0, 2});
        },
        h.count(), h.count_bytes + h.large,
        [&] { return lw_select(h.ctx, wrap(in, n), wrap(out, n), wrap(h.count(), 1), lw_function(), &options); },
        GPU_OR_CPU(
            BY_CUB(DeviceSelect::Flagged, in, marks, out, h.count(), n),
            BY_THRUST(*h.count() = thrust::copy_if(h.pooled(), in, in + n, marks, out, cuda::std::identity()) - out)));
}

// Holds for half of the items, and for another half with each salt.
struct coin {
    uint32_t salt;
    BOTH bool operator()(uint32_t x) const { return x * salt >> 31; }
    lw_function ours() const { return LW_FN("x * salt >> 31 != 0", salt); }
};

// CUB's partition reverses the rest, so Thrust is the peer. It has its count on the host, so only items are compared.
void splitting_rows(sweeper &h) {
    const placement place = aligned<uint32_t>(h);
    const int n = place.count;
    uint32_t *in = h.at<uint32_t>(0), *out = h.output<uint32_t>();
    const lw_array input = wrap(in, n), count = wrap(h.count(), 1);

    // A new test for each call, or a call in place would find the items already sorted out.
    size_t calls = 0;
    const auto toss = [&] { return coin{uint32_t(scramble(calls++)) | 1}; };
    const auto prepare = [&] { calls = 0, h.fill(in, n, noise<uint32_t>()); };

    // CUB's first call, without scratch, only asks for its size.
    h.compare(
        row_at("select in place", "u32", place, 6), prepare, in, h.large,
        [&] { return lw_select(h.ctx, input, input, count, toss().ours(), nullptr); },
        GPU_OR_CPU(BY_CUB(DeviceSelect::If, in, h.count(), n, scratch ? toss() : coin()),
                   BY_THRUST(thrust::remove_if(h.pooled(), in, in + n, cuda::std::not_fn(toss())))));

    // A little under the full size, so that one buffer has both outputs with room to spare.
    const int most = n - n / 64, room_each = n / 2;
    lw_select_options options{};
    options.rest = wrap(out + room_each, room_each);
    h.compare(
        row_at("select with rest", "u32", {place.name, most}, 8), prepare, out, h.large,
        [&] { return lw_select(h.ctx, wrap(in, most), wrap(out, room_each), count, toss().ours(), &options); },
        BY_THRUST(thrust::stable_partition_copy(h.pooled(), in, in + most, out, out + room_each, toss())));

    const auto count_and_split = [&] {
        const coin test = toss();
        uint32_t *rest = out + thrust::count_if(h.pooled(), in, in + n, test);
        thrust::stable_partition_copy(h.pooled(), in, in + n, out, rest, test);
    };
    h.compare(
        row_at("partition", "u32", place, 8), prepare, out, h.large,
        [&] { return lw_partition(h.ctx, input, wrap(out, n), count, toss().ours(), nullptr); },
        BY_THRUST(count_and_split()));
    h.compare(
        row_at("partition in place", "u32", place, 8), prepare, in, h.large,
        [&] { return lw_partition(h.ctx, input, input, count, toss().ours(), nullptr); },
        BY_THRUST(thrust::stable_partition(h.pooled(), in, in + n, toss())));
}

} // namespace

void select_rows(sweeper &h) {
    rows_for<uint8_t>(h, "u8");
    rows_for<uint16_t>(h, "u16");
    rows_for<uint32_t>(h, "u32");
    rows_for<double>(h, "f64");
    select_row<uint8_t>(h, "u8", misaligned<uint8_t>(h), 50);
    select_row<uint32_t>(h, "u32", misaligned<uint32_t>(h), 50);
    stencil_row(h);
    splitting_rows(h);
    for (const placement &place : small_placements()) select_row<uint32_t>(h, "u32", place, 50);
    unique_row<uint32_t>(h, "u32", {harness::waited, 1 << 16});
}
