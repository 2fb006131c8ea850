// Histograms.
#include "histogram_peer.hpp"
#include "sweeps.hpp"

#if defined(__CUDACC__)
#include <cub/device/device_histogram.cuh>
#endif

namespace {

enum shape { uniform, one_bin, zipf };

// A bin has `width` whole numbers. Floats lie half way between those, where every way to round agrees.
template <class T> struct binned {
    int bins, width;
    shape spread;
    BOTH T operator()(size_t i) const {
        const float fraction = fractions()(i);
        const size_t rank = spread == uniform   ? scramble(i)
                            : spread == one_bin ? 1
                                                : size_t(powf(float(bins), fraction));
        const size_t bin = rank * 2654435761U % bins;
        return T(T(bin * width + scramble(~i) % width) + T(std::is_floating_point_v<T> ? 0.5 : 0));
    }
};

template <class T>
void histogram_row(sweeper &h, const char *type, int n, binned<T> data, bool has_edges = false, int offset = 0) {
    using level = std::conditional_t<sizeof(T) < 4, int, T>;
    const int bins = data.bins;
    const std::string layout = std::to_string(bins) + " bins" + std::vector{"", " all in one", " Zipf"}[data.spread];
    T *in = h.at<T>(0) + offset;
    level *edges = h.at<level>(2), upper = level(bins * data.width);
    uint32_t *out = h.output<uint32_t>();
    lw_histogram_options options{};
    if (has_edges)
        options.edges = wrap(edges, bins + 1);
    else
        options.lower = LW_VALUE(0), options.upper = LW_VALUE(upper);
    [[maybe_unused]] const auto by_edges = [=](int i) {
        return std::upper_bound(edges, edges + bins + 1, in[i]) - edges - 1;
    };
    [[maybe_unused]] const auto by_width = [=](int i) { return unsigned(in[i] / level(data.width)); };
    h.compare(
        row_at(has_edges ? "histogram by edges" : "histogram", type, {layout + (offset ? " offset" : ""), n},
               sizeof(T)),
        [&] { h.fill(in, n, data), h.fill(edges, bins + 1, multiples_of<level>{data.width}); }, out, bins * sizeof *out,
        [&] { return lw_histogram(h.ctx, wrap(in, n), wrap(out, bins), &options); },
        has_edges ? GPU_OR_CPU(BY_CUB(DeviceHistogram::HistogramRange, in, out, bins + 1, edges, n),
                               loop_peer(out, bins, n, by_edges))
                  : GPU_OR_CPU(BY_CUB(DeviceHistogram::HistogramEven, in, out, bins + 1, level(0), upper, n),
                               loop_peer(out, bins, n, by_width)));
}

} // namespace

void histogram_rows(sweeper &h) {
    const int n = int(h.large / 8);
    for (const int bins : {256, 4000, 65536, 1000003})
        for (const shape spread : {uniform, one_bin, zipf}) histogram_row<uint32_t>(h, "u32", n, {bins, 49, spread});
    histogram_row<uint32_t>(h, "u32", n - 5, {256, 1, uniform}, false, 3);
    for (const shape spread : {uniform, one_bin}) histogram_row<uint8_t>(h, "u8", 4 * n, {256, 1, spread});
    histogram_row<uint16_t>(h, "u16", 2 * n, {1024, 64, uniform});
    histogram_row<float>(h, "f32", n, {256, 4, uniform});
    histogram_row<double>(h, "f64", n, {256, 4, uniform});
    for (const int bins : {10, 256, 4000}) histogram_row<float>(h, "f32", n, {bins, 4, uniform}, true);
    for (const int count : {1 << 10, 1 << 16, 1300003})
        for (const int bins : {256, 65536}) histogram_row<uint32_t>(h, "u32", count, {bins, 49, uniform});
}
