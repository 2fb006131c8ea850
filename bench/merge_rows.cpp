// lw_merge, and lw_sort with a comparison. Every contender reads an input that it does not change.
#include "sort_data.hpp"
#include "sweeps.hpp"

#if defined(__CUDACC__)
#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#else
#include <parallel/algorithm>
#include <thrust/sort.h>
#endif

LW_STRUCT(particle, float place[3]; uint32_t number;);

namespace {

struct alignas(16) aligned_particle : particle {};

// Each order as the peers take it, and as Lanework does.
struct by_value {
    template <class T> BOTH bool operator()(T a, T b) const { return a < b; }
    static lw_function ours() { return LW_FN("a < b"); }
};

struct by_height {
    BOTH bool operator()(const particle &a, const particle &b) const { return a.place[2] < b.place[2]; }
    static lw_function ours() { return LW_FN("a.place[2] < b.place[2]"); }
};

struct particles {
    BOTH aligned_particle operator()(size_t i) const { return {{{1, 2, fractions()(i)}, uint32_t(i)}}; }
};

// Rising by random steps, so that two such arrays interleave unevenly.
template <class T> struct rising {
    size_t count, seed;
    BOTH T operator()(size_t i) const {
        const size_t step = (size_t(1) << 32) / count;
        return T(i * step + scramble(i + seed) % step);
    }
};

using ::wrap;
lw_array wrap(aligned_particle *items, size_t n) { return lw_wrap(LW_TYPE(particle), items, n); }

// Any values follow their keys, in the input and in the output.
template <class T, bool HasValues> struct arrays {
    static constexpr size_t item_bytes = sizeof(T) + HasValues * sizeof(uint32_t);
    T *keys, *out;
    uint32_t *values, *values_out;

    arrays(const sweeper &h, int n)
        : keys(h.at<T>(0)), out(h.at<T>(1)), values(h.at<uint32_t>(2)), values_out(h.at<uint32_t>(1, n * sizeof(T))) {}
};

template <class T, bool HasValues> void merge_row(sweeper &h, const char *type, int m, int n) {
    const int count = m + n;
    const arrays<T, HasValues> a(h, count);
    const auto prepare = [&] {
        h.fill(a.keys, m, rising<T>{size_t(m), 0});
        h.fill(a.keys + m, n, rising<T>{size_t(n), size_t(count)});
        h.fill(a.values, count, multiples_of<uint32_t>{1});
    };
    lw_merge_options options = {};
    if (HasValues) {
        options.first_values = wrap(a.values, m), options.second_values = wrap(a.values + m, n);
        options.values_out = wrap(a.values_out, count);
    }
    contender peer;
#if defined(__CUDACC__)
    if constexpr (HasValues)
        peer = BY_CUB(DeviceMerge::MergePairs, a.keys, a.values, m, a.keys + m, a.values + m, n, a.out, a.values_out,
                      by_value());
    else
        peer = BY_CUB(DeviceMerge::MergeKeys, a.keys, m, a.keys + m, n, a.out, by_value());
#else
    peer = {"libstdc++", [&] { __gnu_parallel::merge(a.keys, a.keys + m, a.keys + m, a.keys + count, a.out); }};
#endif
    h.compare(
        row_at("merge", type, {std::to_string(m) + " and " + std::to_string(n), count}, 2 * a.item_bytes), prepare,
        a.out, count * a.item_bytes,
        [&] { return lw_merge(h.ctx, wrap(a.keys, m), wrap(a.keys + m, n), wrap(a.out, count), &options); }, peer);
}

template <class T, bool HasValues, class Order = by_value, class Make>
void sort_row(sweeper &h, const char *type, const char *data, int n, Make make) {
    const arrays<T, HasValues> a(h, n);
    const auto prepare = [&] { h.fill(a.keys, n, make), h.fill(a.values, n, multiples_of<uint32_t>{1}); };
    lw_sort_options options = {};
    options.less = Order::ours();
    if (HasValues) options.values = wrap(a.values, n), options.values_out = wrap(a.values_out, n);
    std::vector<contender> peers;
#if defined(__CUDACC__)
    // CUB's SortPairsCopy runs the code of its StableSortPairs.
    if constexpr (HasValues)
        peers = {BY_CUB(DeviceMergeSort::SortPairsCopy, a.keys, a.values, a.out, a.values_out, n, Order())};
    else
        peers = {BY_CUB(DeviceMergeSort::StableSortKeysCopy, a.keys, a.out, n, Order())};
#else
    const auto copy = [&] { h.copy(a.out, a.keys, n * sizeof(T)); };
    // Thrust allocates on several threads here, which the pool does not allow.
    if constexpr (HasValues)
        peers = {BY_THRUST(copy(), h.copy(a.values_out, a.values, n * sizeof *a.values),
                           thrust::stable_sort_by_key(h.policy(), a.out, a.out + n, a.values_out, Order()))};
    else
        peers = {{"libstdc++", [&] { copy(), __gnu_parallel::stable_sort(a.out, a.out + n, Order()); }}};
#endif
    h.harness::compare(
        row_at("sort by less", type, {data, n}, 2 * a.item_bytes), prepare, a.out, n * a.item_bytes,
        [&] { return lw_sort(h.ctx, wrap(a.keys, n), wrap(a.out, n), &options); }, peers);
}

template <class T, bool HasValues> void sort_row(sweeper &h, const char *type, int n, spread kind = spread::uniform) {
    sort_row<T, HasValues>(h, type, name_of(kind), n, keys_of<T>{kind, size_t(n)});
}

} // namespace

void merge_rows(sweeper &h) {
    const int n = GPU_OR_CPU(1 << 27, 1 << 24);
    for (const int count : {GPU_OR_CPU(1 << 10, 1 << 18), GPU_OR_CPU(1 << 16, 1 << 19), 1300003, n / 8, n})
        merge_row<uint32_t, false>(h, "u32", count / 2, count - count / 2);
    merge_row<uint32_t, false>(h, "u32", n / 100, n - n / 100);
    merge_row<uint64_t, false>(h, "u64", n / 3, n / 2);
#if defined(__CUDACC__)
    for (const int count : {1 << 16, n}) merge_row<uint32_t, true>(h, "u32 pairs", count / 2, count / 2);
#endif

#if defined(__CUDACC__)
    const std::vector<int> counts = {1 << 8, 1 << 12, 20011, 1 << 16, 1 << 18, 1300003, n / 32, n / 8, n},
                           other_counts = {1 << 10, 1 << 16, n / 3};
#else
    // A CPU would learn the branches of a smaller input by heart, as it is sorted again and again.
    const std::vector<int> counts = {1 << 16, 400009, n}, other_counts = {1 << 16, n / 3};
#endif
    for (const int count : counts) {
        sort_row<uint32_t, false>(h, "u32", count);
        sort_row<uint32_t, true>(h, "u32 pairs", count);
    }
    for (const spread kind : {spread::sorted, spread::reversed, spread::few})
        sort_row<uint32_t, false>(h, "u32", n / 3, kind);
    for (const int count : other_counts) {
        sort_row<double, false>(h, "f64", count, spread::normal);
        sort_row<aligned_particle, false, by_height>(h, "16-byte struct", "uniform", count, particles());
    }
}
