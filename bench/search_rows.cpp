// Lower and upper bounds, and is_sorted.
#include "sweeps.hpp"

#include <thrust/binary_search.h>
#include <thrust/sort.h>

namespace {

// One number from each of `count` equal steps up to 2^31, in order or at random.
template <class T> struct spread_numbers {
    size_t count;
    bool is_sorted;
    BOTH T operator()(size_t i) const {
        const size_t step = (size_t(1) << 31) / count;
        return T((is_sorted ? i : scramble(~i) % count) * step + scramble(i + count + is_sorted) % step);
    }
};

template <class T>
void bound_row(sweeper &h, const char *type, int key_count, int n, bool are_sorted, bool is_upper = false) {
    const placement place{std::string(are_sorted ? "sorted" : "random") + " among " + std::to_string(key_count), n};
    T *keys = h.at<T>(0), *needles = h.at<T>(2);
    uint32_t *out = h.output<uint32_t>();
    const auto prepare = [&] {
        h.fill(keys, key_count, spread_numbers<T>{size_t(key_count), true});
        h.fill(needles, n, spread_numbers<T>{size_t(n), are_sorted});
    };
    h.compare(
        row_at(is_upper ? "upper_bound" : "lower_bound", type, place, 0), prepare, out, n * sizeof *out,
        [&] {
            return (is_upper ? lw_upper_bound : lw_lower_bound)(h.ctx, wrap(keys, key_count), wrap(needles, n),
                                                                wrap(out, n), nullptr);
        },
        is_upper ? BY_THRUST(thrust::upper_bound(h.pooled(), keys, keys + key_count, needles, needles + n, out))
                 : BY_THRUST(thrust::lower_bound(h.pooled(), keys, keys + key_count, needles, needles + n, out)));
}

// Thrust gives its answer to the host, so both do.
template <class T> void is_sorted_row(sweeper &h, const char *type, int n, bool is_sorted) {
    const row r =
        row_at(is_sorted ? "is_sorted" : "is_sorted on random keys", type, {harness::waited, n}, is_sorted * sizeof(T));
    T *keys = h.at<T>(0);
    bool ours = is_sorted, theirs = is_sorted;
    h.compare(
        r,
        [&] {
            h.fill(keys, n, spread_numbers<T>{size_t(n), is_sorted});
        },
        h.count(), 0, [&] { return lw_is_sorted(h.ctx, wrap(keys, n), LW_HOST(&ours, 1), nullptr); },
        BY_THRUST(theirs = thrust::is_sorted(h.pooled(), keys, keys + n)));
    if (ours != is_sorted || theirs != is_sorted) h.fail(r, "an answer is wrong");
}

} // namespace

void search_rows(sweeper &h) {
    const int n = GPU_OR_CPU(1 << 27, 1 << 24);
    for (const bool are_sorted : {false, true}) {
        bound_row<uint32_t>(h, "u32", n, n, are_sorted);
        bound_row<float>(h, "f32", n / 4 * 3 + 7, n / 3, are_sorted, true);
        bound_row<uint64_t>(h, "u64", n / 2, n / 2, are_sorted);
        for (const int keys : {1000, 1000003}) bound_row<uint32_t>(h, "u32", keys, n, are_sorted);
        for (const int needles : {1 << 10, 1 << 16, 1300003, n / 32, n / 7})
            bound_row<uint32_t>(h, "u32", n, needles, are_sorted);
    }
    for (const int count : {1 << 10, 1 << 16, 1300003}) bound_row<uint32_t>(h, "u32", count, count, false);
    for (const int count : {1 << 16, n}) is_sorted_row<uint32_t>(h, "u32", count, true);
    is_sorted_row<double>(h, "f64", n, true);
    is_sorted_row<uint32_t>(h, "u32", n, false);
}
