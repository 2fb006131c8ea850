// Reductions of a whole array, and the searches that are built on them.
#include "sweeps.hpp"

#include <thrust/count.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/logical.h>
#include <thrust/transform_reduce.h>
#if defined(__CUDACC__)
#include <cub/device/device_find.cuh>
#include <cub/device/device_reduce.cuh>
#include <cuda/iterator>
#endif

namespace {

struct square {
    BOTH double operator()(float x) const { return double(x) * x; }
};

template <class T, class Op, class In, class Out>
contender reducer(sweeper &h, const In &in, const Out &out, const int &n) {
    return GPU_OR_CPU(BY_CUB(DeviceReduce::Reduce, in, out, n, Op(), T()),
                      BY_THRUST(*out = thrust::reduce(h.pooled(), in, in + n, T(), Op())));
}

// CUB's reduce reorders its operands. Its reduce by key does not.
template <>
contender reducer<affine, compose_operator::peer>(sweeper &h, affine *const &in, affine *const &out, const int &n) {
    using compose = compose_operator::peer;
    return GPU_OR_CPU(BY_CUB(DeviceReduce::ReduceByKey, cuda::constant_iterator<int>(0), h.at<int>(2), in, out,
                             h.count(), compose(), n),
                      BY_THRUST(*out = thrust::reduce(h.pooled(), in, in + n, affine{{1, 0}}, compose())));
}

template <class T, class Operator = sum_operator>
void reduce_row(sweeper &h, const char *job, const char *type, const placement &place) {
    const int n = place.count;
    T *in = h.at<T>(0) + place.input_offset, *out = h.output<T>() + place.output_offset;
    h.compare(
        row_at(job, type, place, sizeof(T)), [&] { h.fill(in, n, noise<T>()); }, out, sizeof(T),
        [&] { return lw_reduce(h.ctx, wrap(in, n), wrap(out, 1), Operator::ours(), nullptr); },
        reducer<T, typename Operator::peer>(h, in, out, n));
}

void zip_row(sweeper &h) {
    const placement place = aligned<columns::item>(h);
    const columns in{h.at<uint32_t>(0), place.count}, out{h.output<uint32_t>(), 1};
    h.compare(
        row_at("reduce", columns::name, place, 8), [&] { in.fill(h); }, out.first, 8,
        [&] { return lw_reduce(h.ctx, in.ours(), out.ours(), LW_SUM, nullptr); },
        reducer<columns::item, columns::sum>(h, in.peer(), out.peer(), in.count));
}

void float_rows(sweeper &h) {
    const placement place = aligned<float>(h);
    const int n = place.count;
    float *in = h.at<float>(0);
    double *energy = h.output<double>();
    const sum_operator::peer plus;
    h.compare(
        row_at("reduce squares", "f32 to f64", place, 4), [&] { h.fill(in, n, noise<float>()); }, energy, 8,
        [&] {
            return lw_reduce(h.ctx, LW_MAP(LW_F64, wrap(in, n), LW_FN("(lw_f64)x * x")), wrap(energy, 1), LW_SUM,
                             nullptr);
        },
        GPU_OR_CPU(BY_CUB(DeviceReduce::TransformReduce, in, energy, n, plus, square(), 0.0),
                   BY_THRUST(*energy = thrust::transform_reduce(h.pooled(), in, in + n, square(), 0.0, plus))));

    int64_t *index = h.output<int64_t>();
    h.compare(
        row_at("argmin", "f32", place, 4), [&] { h.fill(in, n, fractions()); }, index, 8,
        [&] { return lw_argmin(h.ctx, wrap(in, n), wrap(index, 1), nullptr); },
        GPU_OR_CPU(BY_CUB(DeviceReduce::ArgMin, in, h.at<float>(2), index, n),
                   BY_THRUST(*index = thrust::min_element(h.pooled(), in, in + n) - in)));

    const int some = 1 << 24;
    float *total = h.output<float>();
    count_results(
        h, {"reduce repeatably", "f32", "aligned", some, 0}, 1,
        [&] { return lw_reduce(h.ctx, wrap(in, some), wrap(total, 1), LW_SUM, nullptr); },
        reducer<float, sum_operator::peer>(h, in, total, some));
}

// Thrust as it is usually called: it allocates its own scratch.
void host_row(sweeper &h, const placement &place) {
    const int n = place.count;
    const row r = row_at("reduce to the host", "u32", place, 4);
    uint32_t *in = h.at<uint32_t>(0), ours = 0, theirs = 0;
    h.compare(
        r, [&] { h.fill(in, n, noise<uint32_t>()); }, h.count(), 0,
        [&] { return lw_reduce(h.ctx, wrap(in, n), LW_HOST(&ours, 1), LW_SUM, nullptr); },
        BY_THRUST(theirs = thrust::reduce(h.policy(), in, in + n)));
    if (ours != theirs) h.fail(r, "Lanework and Thrust disagree");
}

struct one_if_below {
    uint32_t limit;
    BOTH int operator()(uint32_t x) const { return x < limit; }
};

// Items from `first_hit` on are zero.
struct hits_from {
    size_t first_hit;
    BOTH uint32_t operator()(size_t i) const { return i < first_hit ? uint32_t(scramble(i)) | 1 : 0; }
};

void predicate_rows(sweeper &h) {
    const placement place = aligned<uint32_t>(h);
    const int n = place.count;
    uint32_t *in = h.at<uint32_t>(0), *number = h.output<uint32_t>();
    const auto below = [](uint32_t limit) { return LW_FN("x < limit", limit); };
    const uint32_t half = 1U << 31;
    h.compare(
        row_at("count_if", "u32", place, 4), [&] { h.fill(in, n, noise<uint32_t>()); }, number, 4,
        [&] { return lw_count_if(h.ctx, wrap(in, n), wrap(number, 1), below(half)); },
        GPU_OR_CPU(BY_CUB(DeviceReduce::TransformReduce, in, number, n, sum_operator::peer(), one_if_below{half}, 0),
                   BY_THRUST(*number = thrust::count_if(h.pooled(), in, in + n, one_if_below{half}))));

    const less_than<uint32_t> is_hit{1};
    bool *found = h.output<bool>();
    for (const int first_hit : {n, 100000}) {
        const placement search{first_hit == n ? "no hit" : "early hit", n};
        const double bytes = first_hit == n ? 4 : 0;
        const auto prepare = [&] { h.fill(in, n, hits_from{size_t(first_hit)}); };
        h.compare(
            row_at("find_if", "u32", search, bytes), prepare, number, 4,
            [&] { return lw_find_if(h.ctx, wrap(in, n), wrap(number, 1), below(1)); },
            GPU_OR_CPU(BY_CUB(DeviceFind::FindIf, in, number, is_hit, n),
                       BY_THRUST(*number = thrust::find_if(h.pooled(), in, in + n, is_hit) - in)));
        h.compare(
            row_at("any_of", "u32", search, bytes), prepare, found, 1,
            [&] { return lw_any_of(h.ctx, wrap(in, n), wrap(found, 1), below(1)); },
            GPU_OR_CPU(BY_CUB(DeviceFind::FindIf, in,
                              thrust::make_transform_output_iterator(found, less_than<uint32_t>{uint32_t(n)}), is_hit,
                              n),
                       BY_THRUST(*found = thrust::any_of(h.pooled(), in, in + n, is_hit))));
    }
}

} // namespace

void reduce_rows(sweeper &h) {
    for (const placement &place : {aligned<uint8_t>(h), misaligned<uint8_t>(h)})
        reduce_row<uint8_t>(h, "reduce", "u8", place);
    reduce_row<uint16_t>(h, "reduce", "u16", aligned<uint16_t>(h));
    for (const placement &place : {aligned<uint32_t>(h), misaligned<uint32_t>(h)})
        reduce_row<uint32_t>(h, "reduce", "u32", place);
    reduce_row<float>(h, "reduce", "f32", aligned<float>(h));
    reduce_row<double>(h, "reduce", "f64", aligned<double>(h));
    reduce_row<affine, compose_operator>(h, "reduce", "16-byte struct", aligned<affine>(h));
    reduce_row<sums, parts_operator>(h, "reduce", "64-byte struct", aligned<sums>(h));
    zip_row(h);
    reduce_row<uint32_t, max_operator>(h, "reduce max", "u32", aligned<uint32_t>(h));
    reduce_row<uint32_t, user_operator>(h, "reduce user operator", "u32", aligned<uint32_t>(h));
    float_rows(h);
    predicate_rows(h);
    for (const placement &place : small_placements()) reduce_row<uint32_t>(h, "reduce", "u32", place);
    for (const placement &place : small_placements()) host_row(h, place);
}
