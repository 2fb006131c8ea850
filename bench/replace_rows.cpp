// The replace family and transform, for items of 1 to 16 bytes, aligned or not.
#include "harness.hpp"

#include <thrust/replace.h>
#include <thrust/transform.h>
#if defined(__CUDACC__)
#include <cub/device/device_transform.cuh>
#endif

LW_STRUCT(pair16, uint64_t key, rest;);

// The peers get their items aligned to 16 bytes where the data allows it, which is their fastest form.
template <size_t Alignment> struct alignas(Alignment) peer_pair {
    uint64_t key, rest;
    peer_pair() = default;
    BOTH peer_pair(uint64_t number) : key(number), rest(number) {}
    BOTH bool operator==(const peer_pair &other) const { return key == other.key && rest == other.rest; }
    BOTH bool operator<(const peer_pair &other) const { return key < other.key; }
    BOTH peer_pair operator+(peer_pair other) const {
        other.key += key;
        other.rest += rest;
        return other;
    }
};

namespace {

// Items are numbers below 200; `hit` is one of them for `percent` of the items, and `spare` never is.
constexpr int hit = 201, spare = 202, middle = 100;

template <class T> struct numbers {
    unsigned percent;
    BOTH T operator()(size_t i) const { return T(scramble(i) % 100 < percent ? hit : scramble(~i) % 200); }
};

template <class T> struct is_below {
    T limit;
    BOTH bool operator()(T x) const { return x < limit; }
};

template <class T> struct plus {
    T step;
    BOTH T operator()(T x) const { return T(x + step); }
};

template <class T> struct is_equal {
    T value;
    BOTH bool operator()(T x) const { return x == value; }
};

template <class T, class Test> struct replaced {
    Test test;
    T value;
    BOTH T operator()(T x) const { return test(x) ? value : x; }
};

// Thrust's call, and on a GPU the same job by CUB's transform.
template <class T, class Op>
std::vector<contender> peers(harness &h, std::function<void()> thrust, T *in, T *out, size_t n, Op op) {
    std::vector<contender> list{{"Thrust", std::move(thrust)}};
#if defined(__CUDACC__)
    list.push_back({"CUB", [=, &h] { must(cub::DeviceTransform::Transform(in, out, n, op(), h.stream())); }});
#else
    (void)h, (void)in, (void)out, (void)n, (void)op;
#endif
    return list;
}

struct item_kind {
    const char *name;
    lw_type type;
    const char *below, *plus;
};

struct layout {
    const char *name;
    size_t input_byte, output_byte;
};

template <class T> lw_value value(const item_kind &kind, int number) {
    const T item(number);
    return lw_value_of(kind.type, &item, sizeof item);
}

template <class T> void in_place_rows(harness &h, const item_kind &kind, const layout &place, size_t n) {
    T *data = h.at<T>(0, place.input_byte);
    const lw_array array = lw_wrap(kind.type, data, n);
    const double size = double(n) * sizeof(T);
    // Each call undoes the one before, so that every timed call has its hits.
    int from = hit;
    const auto to = [&] { return hit + spare - from; };
    const auto flip = [&] {
        from = to();
        return replaced<T, is_equal<T>>{{T(to())}, T(from)};
    };
    for (const unsigned percent : {0, 1, 50})
        h.compare(
            {"replace " + std::to_string(percent) + "%", kind.name, place.name, n,
             percent == 1 ? 0
             : percent    ? 2 * size
                          : size},
            [&] { from = hit, h.fill(data, n, numbers<T>{percent}); }, data, n * sizeof(T),
            [&] { return flip(), lw_replace(h.ctx, array, value<T>(kind, to()), value<T>(kind, from)); },
            peers(
                h, [&] { flip(), thrust::replace(h.policy(), data, data + n, T(to()), T(from)); }, data, data, n,
                flip));

    const is_below<T> test{T(middle)};
    h.compare(
        {"replace_if 50%", kind.name, place.name, n, 2 * size}, [&] { h.fill(data, n, numbers<T>{0}); }, data,
        n * sizeof(T),
        [&] {
            return lw_replace_if(h.ctx, array, LW_FN(kind.below, LW_AS(limit, value<T>(kind, middle))),
                                 value<T>(kind, 7));
        },
        peers(
            h, [&] { thrust::replace_if(h.policy(), data, data + n, test, T(7)); }, data, data, n,
            [=] {
                return replaced<T, is_below<T>>{test, T(7)};
            }));
}

template <class T> void copying_rows(harness &h, const item_kind &kind, const layout &place, size_t n) {
    T *in = h.at<T>(0, place.input_byte), *out = h.at<T>(1, place.output_byte);
    const lw_array input = lw_wrap(kind.type, in, n), output = lw_wrap(kind.type, out, n);
    const size_t size = n * sizeof(T);
    const auto prepare = [&] { h.fill(in, n, numbers<T>{50}); };
    h.compare(
        {"replace_copy", kind.name, place.name, n, 2.0 * size}, prepare, out, size,
        [&] { return lw_replace_copy(h.ctx, input, output, value<T>(kind, hit), value<T>(kind, spare)); },
        peers(
            h, [&] { thrust::replace_copy(h.policy(), in, in + n, out, T(hit), T(spare)); }, in, out, n,
            [] {
                return replaced<T, is_equal<T>>{{T(hit)}, T(spare)};
            }));
    h.compare(
        {"transform", kind.name, place.name, n, 2.0 * size}, prepare, out, size,
        [&] { return lw_transform(h.ctx, input, output, LW_FN(kind.plus, LW_AS(step, value<T>(kind, 3)))); },
        peers(
            h, [&] { thrust::transform(h.policy(), in, in + n, out, plus<T>{T(3)}); }, in, out, n,
            [] { return plus<T>{T(3)}; }));
}

template <class Aligned, class T = Aligned> void rows_for(harness &h, const item_kind &kind) {
    const size_t n = h.large / sizeof(T), unit = alignof(T);
    in_place_rows<Aligned>(h, kind, {"aligned", 0, 0}, n);
    copying_rows<Aligned>(h, kind, {"aligned", 0, 0}, n);
    in_place_rows<T>(h, kind, {"offset 3", 3 * unit, 0}, n);
    copying_rows<T>(h, kind, {"offsets 3 and 6", 3 * unit, 6 * unit}, n);
    copying_rows<T>(h, kind, {"offsets 6 and 3", 6 * unit, 3 * unit}, n);
    for (const size_t small : {1000, 70001, 1300003, 20000003}) {
        if (kind.type != LW_U8 && kind.type != LW_U32) break;
        in_place_rows<T>(h, kind, {"small", 0, 0}, small);
        copying_rows<T>(h, kind, {"small", 0, 0}, small);
    }
}

} // namespace

void replace_rows(harness &h) {
    const char *below = "x < limit", *sum = "x + step";
    rows_for<uint8_t>(h, {"u8", LW_U8, below, sum});
    rows_for<uint16_t>(h, {"u16", LW_U16, below, sum});
    rows_for<uint32_t>(h, {"u32", LW_U32, below, sum});
    rows_for<double>(h, {"f64", LW_F64, below, sum});
    rows_for<peer_pair<16>, peer_pair<8>>(h, {"16-byte struct", LW_TYPE(pair16), "x.key < limit.key",
                                              "{ x.key += step.key; x.rest += step.rest; return x; }"});
}
