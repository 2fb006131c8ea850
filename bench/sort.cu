// Radix sorts on a GPU beside CUB. Writes CSV.
#include "sort_data.hpp"
#include "sweeps.hpp"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

namespace {

// Keys lie in buffer 0 and values in buffer 2. Buffer 1 gets both results.
template <class Key, bool has_values> struct sorted_arrays {
    sweeper &h;
    int n;
    Key *keys = h.at<Key>(0), *keys_out = h.at<Key>(1);
    uint32_t *values = h.at<uint32_t>(2), *values_out = reinterpret_cast<uint32_t *>(keys_out + n);

    void compare(const std::string &job, const char *type, const std::string &layout, spread kind,
                 lw_sort_options options, const std::function<void()> &prepare, const contender &peer) {
        const size_t size = sizeof(Key) + has_values * sizeof *values;
        if (has_values) options.values = wrap(values, n), options.values_out = wrap(values_out, n);
        h.compare(
            row_at(job + (has_values ? " pairs" : " keys"), type, {layout, n}, 2.0 * size),
            [&] {
                h.fill(keys, n, keys_of<Key>{kind, size_t(n)});
                if (has_values) h.fill(values, n, multiples_of<uint32_t>{1});
                prepare();
            },
            keys_out, n * size, [&] { return lw_sort(h.ctx, wrap(keys, n), wrap(keys_out, n), &options); }, peer);
    }
};

template <class Key, bool has_values> void sort_row(sweeper &h, const char *type, int n, spread kind) {
    sorted_arrays<Key, has_values> a{h, n};
    const auto compare = [&](const contender &peer) {
        a.compare(
            "sort", type, name_of(kind), kind, {}, [] {}, peer);
    };
    if constexpr (has_values)
        compare(BY_CUB(DeviceRadixSort::SortPairs, a.keys, a.keys_out, a.values, a.values_out, n, 0, 8 * sizeof(Key)));
    else
        compare(BY_CUB(DeviceRadixSort::SortKeys, a.keys, a.keys_out, n, 0, 8 * sizeof(Key)));
}

template <class Key> void sort_rows(sweeper &h, const char *type, int n, spread kind) {
    sort_row<Key, false>(h, type, n, kind);
    sort_row<Key, true>(h, type, n, kind);
}

// Lengths from 1 to 2^20 in which each power of two has as many items.
std::vector<int> mixed_offsets(int n) {
    std::vector<int> offsets = {0};
    for (size_t k = 0; offsets.back() < n; k++) {
        const int power = 1 << std::min(20, __builtin_ctzl(random_bits(k) | 1 << 20));
        offsets.push_back(std::min(n, offsets.back() + power + int(scramble(k) % power)));
    }
    return offsets;
}

// A length of 0 stands for that mix.
template <class Key, bool has_values>
void segment_row(sweeper &h, const char *type, int n, int length, spread kind, bool by_rows = false) {
    sorted_arrays<Key, has_values> a{h, n};
    const std::vector<int> mixed = length ? std::vector<int>() : mixed_offsets(n);
    const int segments = length ? n / length : int(mixed.size()) - 1;
    int *offsets = reinterpret_cast<int *>(a.values + n);
    lw_sort_options options = {};
    if (by_rows)
        options.row_length = length;
    else
        options.segments = wrap(offsets, segments + 1);
    const auto prepare = [&] {
        length ? h.fill(offsets, segments + 1, multiples_of<int>{length})
               : h.copy(offsets, mixed.data(), mixed.size() * sizeof(int));
    };
    const auto compare = [&](const contender &peer) {
        a.compare(by_rows ? "sort rows of" : "sort segments of", type,
                  std::string(name_of(kind)) + " in " + (length ? std::to_string(length) : "a mix"), kind, options,
                  prepare, peer);
    };
    if constexpr (has_values)
        compare(BY_CUB(DeviceSegmentedSort::StableSortPairs, a.keys, a.keys_out, a.values, a.values_out, n, segments,
                       offsets, offsets + 1));
    else
        compare(BY_CUB(DeviceSegmentedSort::SortKeys, a.keys, a.keys_out, n, segments, offsets, offsets + 1));
}

} // namespace

int main(int argc, char **argv) {
    sweeper h(argc, argv, size_t(1) << 32);
    h.is_brief = true;
    const int n = 1 << 27;
    for (int kind = 0; kind <= int(spread::huge_bucket); kind++) {
        if (spread(kind) == spread::normal) {
            sort_rows<float>(h, "f32", n, spread::normal), sort_rows<double>(h, "f64", n, spread::normal);
        } else {
            sort_rows<uint32_t>(h, "u32", n, spread(kind)), sort_rows<uint64_t>(h, "u64", n, spread(kind));
        }
        for (const int count : {1 << 12, 70001, 1 << 20})
            if (kind) sort_row<uint32_t, false>(h, "u32", count, spread(kind));
        if (spread(kind) != spread::zipf && spread(kind) != spread::huge_bucket) continue;
        for (const int count : {70001, 1 << 20}) sort_row<uint64_t, false>(h, "u64", count, spread(kind));
        for (const int count : {1 << 22, 1 << 23, 1 << 25}) sort_rows<uint32_t>(h, "u32", count, spread(kind));
    }
    for (const int count : {1 << 8, 1 << 10, 1 << 12, 5001, 1 << 13, 9001, 1 << 14, 1 << 16, 1 << 18, 1 << 20, 1300003,
                            1 << 21, 3000017, 1 << 22, 1 << 23, 1 << 24, 50000017, 1 << 28})
        sort_rows<uint32_t>(h, "u32", count, spread::uniform), sort_rows<uint64_t>(h, "u64", count, spread::uniform);
    for (const int count : {1 << 12, 70001, 1 << 20, 1 << 24}) sort_rows<float>(h, "f32", count, spread::normal);
    for (const int count : {1 << 29, 1 << 30}) sort_row<uint32_t, false>(h, "u32", count, spread::uniform);
    sort_row<uint64_t, false>(h, "u64", 1 << 29, spread::uniform);
    for (const int count : {1 << 20, n})
        sort_rows<uint8_t>(h, "u8", count, spread::uniform), sort_rows<uint16_t>(h, "u16", count, spread::uniform);

    for (const int length : {4, 32, 256, 4096, 1 << 20, 1 << 24, 0})
        segment_row<uint32_t, false>(h, "u32", n / 2, length, spread::uniform);
    for (const int length : {2, 11, 100, 5000, 9000, 50000}) {
        segment_row<uint32_t, false>(h, "u32", n / 2 / length * length, length, spread::uniform, true);
        segment_row<float, true>(h, "f32", n / 2 / length * length, length, spread::normal);
    }
    for (const int length : {32, 4096}) segment_row<uint32_t, false>(h, "u32", 1 << 16, length, spread::uniform);
}
