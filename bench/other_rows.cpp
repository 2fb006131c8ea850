// The other element-wise calls, and items and views of other shapes.
#include "harness.hpp"

#include <thrust/copy.h>
#include <thrust/fill.h>
#include <thrust/for_each.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/replace.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>
#include <thrust/tuple.h>

LW_STRUCT(struct3, uint8_t part[3];);
LW_STRUCT(struct12, uint32_t part[3];);
LW_STRUCT(struct20, uint32_t part[5];);
LW_STRUCT(struct32, uint64_t part[4];);
LW_STRUCT(struct104, uint64_t part[13];);
LW_STRUCT(struct256, uint64_t part[32];);

namespace {

template <class T> struct below {
    unsigned limit;
    BOTH T operator()(size_t i) const { return T(scramble(i) % limit); }
};

template <class To> struct convert {
    template <class From> BOTH To operator()(From x) const { return To(x); }
};

struct bump_first {
    template <class T> BOTH T operator()(T x) const { return x.part[0]++, x; }
};

struct axpy {
    BOTH float operator()(float x, float y) const { return 2 * x + y; }
};

struct add_to {
    float *sum;
    const float *term;
    BOTH void operator()(size_t i) const { sum[i] += term[i]; }
};

struct is_zero {
    BOTH bool operator()(uint8_t x) const { return x == 0; }
};

struct split_digits {
    BOTH thrust::tuple<uint16_t, uint16_t> operator()(uint32_t x) const { return {uint16_t(x / 10), uint16_t(x % 10)}; }
};

// A permutation of a power of two of items: near itself when the stride is 1, and all over memory when it is large.
struct strided {
    size_t stride, count;
    BOTH int32_t operator()(size_t i) const { return int32_t((i * stride + 5) % count); }
};

template <class T> lw_array wrap(T *items, size_t n) { return lw_wrap(lw_type_of(LW_HOST(items, 0)), items, n); }

template <class From, class To> void conversion_row(harness &h, const char *name) {
    const size_t n = h.large / std::max(sizeof(From), sizeof(To));
    From *in = h.at<From>(0);
    To *out = h.at<To>(1);
    h.compare(
        {"copy", name, "aligned", n, double(n) * (sizeof(From) + sizeof(To))}, [&] { h.fill(in, n, below<From>{200}); },
        out, n * sizeof(To), [&] { return lw_copy(h.ctx, wrap(in, n), wrap(out, n)); },
        {{"Thrust", [&] { thrust::transform(h.policy(), in, in + n, out, convert<To>()); }}});
}

template <class T> void struct_row(harness &h, lw_type type) {
    const size_t n = h.large / sizeof(T);
    T *in = h.at<T>(0), *out = h.at<T>(1);
    h.compare(
        {"transform", std::to_string(sizeof(T)) + "-byte struct", "aligned", n, 2.0 * n * sizeof(T)},
        [&] { h.fill(h.at<uint64_t>(0), h.large / 8, harness::random_words()); }, out, n * sizeof(T),
        [&] {
            return lw_transform(h.ctx, lw_wrap(type, in, n), lw_wrap(type, out, n),
                                LW_FN("{ x.part[0]++; return x; }"));
        },
        {{"Thrust", [&] { thrust::transform(h.policy(), in, in + n, out, bump_first()); }}});
}

template <class T> void generator_rows(harness &h, const char *name) {
    const size_t n = h.large / sizeof(T);
    T *out = h.at<T>(1);
    h.compare(
        {"fill", name, "aligned", n, double(h.large)}, [] {}, out, h.large,
        [&] { return lw_fill(h.ctx, wrap(out, n), LW_VALUE(9)); },
        {{"Thrust", [&] { thrust::fill(h.policy(), out, out + n, T(9)); }}});
    h.compare(
        {"sequence", name, "aligned", n, double(h.large)}, [] {}, out, h.large,
        [&] { return lw_sequence(h.ctx, wrap(out, n), LW_VALUE(4), LW_VALUE(3)); },
        {{"Thrust", [&] { thrust::sequence(h.policy(), out, out + n, T(4), T(3)); }}});
}

void zip_rows(harness &h) {
    const size_t n = h.large / 4;
    float *left = h.at<float>(0, 4), *right = h.at<float>(1, 8), *out = h.at<float>(2);
    const lw_array p = wrap(left, n), q = wrap(right, n);
    const auto prepare = [&] { h.fill(left, n, below<float>{999}), h.fill(right, n, below<float>{77}); };
    h.compare({"transform of a zip", "f32", "offsets 1 and 2", n, 3.0 * h.large}, prepare, out, h.large,
              [&] { return lw_transform(h.ctx, LW_ZIP(p, q), wrap(out, n), LW_FN("2 * x.p + x.q")); },
              {{"Thrust", [&] { thrust::transform(h.policy(), left, left + n, right, out, axpy()); }}});
    h.compare({"for_each", "f32", "offsets 1 and 2", n, 3.0 * h.large}, prepare, left, h.large,
              [&] { return lw_for_each(h.ctx, n, LW_FN("p[i] += q[i]", p, q)); },
              {{"Thrust", [&] {
                    thrust::for_each_n(h.policy(), thrust::counting_iterator<size_t>(0), n, add_to{left, right});
                }}});

    uint32_t *in = h.at<uint32_t>(0);
    uint16_t *first = h.at<uint16_t>(1), *second = first + n + 3;
    const lw_array tens = wrap(first, n), ones = wrap(second, n);
    h.compare(
        {"transform to a zip", "u32 to u16 and u16", "offsets 0 and 3", n, 2.0 * h.large},
        [&] { h.fill(in, n, below<uint32_t>{9999}); }, first, h.large + 6,
        [&] {
            return lw_transform(h.ctx, wrap(in, n), LW_ZIP(tens, ones),
                                LW_FN("{ lw_result r; r.tens = x / 10; r.ones = x % 10; return r; }"));
        },
        {{"Thrust", [&] {
              thrust::transform(h.policy(), in, in + n, thrust::make_zip_iterator(first, second), split_digits());
          }}});
}

void stencil_rows(harness &h) {
    const size_t n = h.large / 4;
    uint8_t *marks = h.at<uint8_t>(0);
    float *data = h.at<float>(1);
    for (const unsigned one_in : {2, 256})
        h.compare(
            {"replace_if_stencil 1 in " + std::to_string(one_in), "f32 by u8", "aligned", n, 0},
            [&] { h.fill(marks, n, below<uint8_t>{one_in}); }, data, h.large,
            [&] { return lw_replace_if_stencil(h.ctx, wrap(data, n), wrap(marks, n), LW_FN("x == 0"), LW_VALUE(1.5)); },
            {{"Thrust", [&] { thrust::replace_if(h.policy(), data, data + n, marks, is_zero(), 1.5F); }}});
}

// Pageable host memory, which both sides copy to the GPU and back.
void host_rows(harness &h) {
#if defined(__CUDACC__)
    for (const size_t n : {h.large / 1024, h.large / 64, h.large}) {
        const row r{"replace in host memory", "u8", "pageable", n, 0};
        if (!h.wants(r)) continue;
        std::vector<uint8_t> ours(n);
        for (size_t i = 0; i < n; i++) ours[i] = uint8_t(scramble(i));
        std::vector<uint8_t> theirs = ours;
        uint8_t *staged = h.at<uint8_t>(0);
        std::vector<double> times[2];
        for (int run = 0; run < 7; run++) {
            times[0].push_back(
                wall_us([&] { must(lw_replace(h.ctx, LW_HOST(ours.data(), n), LW_VALUE(run), LW_VALUE(run + 1))); }));
            times[1].push_back(wall_us([&] {
                h.copy(staged, theirs.data(), n);
                thrust::replace(h.policy(), staged, staged + n, uint8_t(run), uint8_t(run + 1));
                h.copy(theirs.data(), staged, n);
                must(lw_wait(h.ctx));
            }));
        }
        if (ours != theirs) stop(report::label(r) + ": Lanework and Thrust disagree");
        h.add(r, median(times[0]), "Thrust", median(times[1]));
    }
#else
    (void)h;
#endif
}

template <class T> void indexed_rows(harness &h, const char *name, lw_type type, size_t n) {
    int32_t *indices = h.at<int32_t>(2);
    T *in = h.at<T>(0), *out = h.at<T>(1);
    const lw_array source = lw_wrap(type, in, n), output = lw_wrap(type, out, n);
    for (const size_t stride : {1, 40503 * 641}) {
        const char *order = stride == 1 ? "in order" : "spread";
        const double bytes = stride == 1 ? double(n) * (4 + 2 * sizeof(T)) : 0;
        const auto prepare = [&] { h.fill(indices, n, strided{stride, n}); };
        h.compare({"gather", name, order, n, bytes}, prepare, out, n * sizeof(T),
                  [&] { return lw_gather(h.ctx, source, wrap(indices, n), output, nullptr); },
                  {{"Thrust", [&] { thrust::gather(h.policy(), indices, indices + n, in, out); }}});
        for (const bool is_promised : {false, true}) {
            if (is_promised && std::is_scalar<T>()) continue;
            lw_scatter_options options{};
            options.indices_are_unique = is_promised;
            h.compare({is_promised ? "scatter with unique indices" : "scatter", name, order, n, bytes}, prepare, out,
                      n * sizeof(T), [&] { return lw_scatter(h.ctx, source, wrap(indices, n), output, &options); },
                      {{"Thrust", [&] { thrust::scatter(h.policy(), in, in + n, indices, out); }}});
        }
    }
}

} // namespace

void other_rows(harness &h) {
    conversion_row<uint8_t, float>(h, "u8 to f32");
    conversion_row<float, uint8_t>(h, "f32 to u8");
    conversion_row<float, double>(h, "f32 to f64");
    conversion_row<int64_t, int16_t>(h, "i64 to i16");
    struct_row<struct3>(h, LW_TYPE(struct3));
    struct_row<struct12>(h, LW_TYPE(struct12));
    struct_row<struct20>(h, LW_TYPE(struct20));
    struct_row<struct32>(h, LW_TYPE(struct32));
    struct_row<struct104>(h, LW_TYPE(struct104));
    struct_row<struct256>(h, LW_TYPE(struct256));
    generator_rows<uint8_t>(h, "u8");
    generator_rows<uint32_t>(h, "u32");
    zip_rows(h);
    stencil_rows(h);
    host_rows(h);
    indexed_rows<uint32_t>(h, "u32", LW_U32, h.large / 4);
    indexed_rows<struct12>(h, "12-byte struct", LW_TYPE(struct12), h.large / 16);
}
