// The survey's element-wise jobs.
#include "forms.hpp"

#include <thrust/copy.h>
#include <thrust/fill.h>
#include <thrust/for_each.h>
#include <thrust/gather.h>
#include <thrust/replace.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>

namespace {

template <class T> struct add_at {
    T *to;
    const T *from;
    BOTH void operator()(int i) const { to[i] += from[i]; }
};

// Thrust's copying replacements are such transforms, but do not compile for zips.
template <class T, class Test> struct replaced {
    Test test;
    T fresh;
    BOTH T operator()(const T &x) const { return test(x) ? fresh : x; }
    BOTH T operator()(const T &x, uint8_t mark) const { return test(mark) ? fresh : x; }
};
template <class T, class Test> replaced(Test, T) -> replaced<T, Test>;

template <class T> struct equals {
    T old;
    BOTH bool operator()(const T &x) const { return x == old; }
};

template <class F> void replace_jobs(surveyor &h, sized<F> s) {
    const int n = int(s.n);
    const auto in = F::in(h, input);
    const auto out = F::out(h, output);
    const auto old = F::fresh(2), fresh = F::fresh(3);
    const lw_value old_value = F::value(old), new_value = F::value(fresh);
    const lw_function is_odd = LW_FN(F::is_odd_text), is_marked = LW_FN("x < 26");
    const typename F::is_odd peer_is_odd;
    const less_than<uint8_t> peer_is_marked{26};
    const uint8_t *marks = h.column<uint8_t>(other);
    if constexpr (F::is_memory) {
        const operand data = {output, F::read(), s.n, use::changed, keys::random};
        h.time("replace", data, OURS(lw_replace, a.output, old_value, new_value),
               BY_THRUST(thrust::replace(h.pooled(), out, out + n, old, fresh)));
        h.time("replace_if", data, OURS(lw_replace_if, a.output, is_odd, new_value),
               BY_THRUST(thrust::replace_if(h.pooled(), out, out + n, peer_is_odd, fresh)));
        h.time("replace_if_stencil", {data, s.stencil()},
               OURS(lw_replace_if_stencil, a.output, a.other, is_marked, new_value),
               BY_THRUST(thrust::replace_if(h.pooled(), out, out + n, marks, peer_is_marked, fresh)));
    }
    h.time("replace_copy", {s.reads(), s.writes()}, OURS(lw_replace_copy, a.input, a.output, old_value, new_value),
           BY_THRUST(thrust::transform(h.pooled(), in, in + n, out, replaced{equals<typename F::item>{old}, fresh})));
    h.time("replace_copy_if", {s.reads(), s.writes()}, OURS(lw_replace_copy_if, a.input, a.output, is_odd, new_value),
           BY_THRUST(thrust::transform(h.pooled(), in, in + n, out, replaced{peer_is_odd, fresh})));
    h.time("replace_copy_if_stencil", {s.reads(), s.stencil(), s.writes()},
           OURS(lw_replace_copy_if_stencil, a.input, a.other, a.output, is_marked, new_value),
           BY_THRUST(thrust::transform(h.pooled(), in, in + n, marks, out, replaced{peer_is_marked, fresh})));
}

template <class F> void copy_jobs(surveyor &h, sized<F> s) {
    const int n = int(s.n);
    const auto in = F::in(h, input);
    const auto out = F::out(h, output);
    const auto fresh = F::fresh(3);
    const lw_value value = F::value(fresh);
    const lw_function change = LW_FN(F::changed_text);
    h.time("copy", {s.reads(), s.writes()}, OURS(lw_copy, a.input, a.output),
           BY_THRUST(thrust::copy(h.pooled(), in, in + n, out)));
    h.time("transform", {s.reads(), s.writes()}, OURS(lw_transform, a.input, a.output, change),
           BY_THRUST(thrust::transform(h.pooled(), in, in + n, out, typename F::changed())));
    if constexpr (F::is_memory)
        h.time("fill", s.writes(), OURS(lw_fill, a.output, value),
               BY_THRUST(thrust::fill(h.pooled(), out, out + n, fresh)));
    if constexpr (F::is_memory && F::is_number) {
        h.time("sequence", s.writes(), OURS(lw_sequence, a.output, value, value),
               BY_THRUST(thrust::sequence(h.pooled(), out, out + n, fresh, fresh)));
        const add_at<typename F::item> add{out, in};
        h.time("for_each", {s.reads(), s.writes(use::changed)},
               OURS(lw_for_each, n, LW_FN("to[i] += from[i]", LW_AS(to, a.output), LW_AS(from, a.input))),
               BY_THRUST(thrust::for_each_n(h.pooled(), thrust::counting_iterator<int>(0), n, add)));
    }
}

template <class F> void indexed_jobs(surveyor &h, sized<F> s) {
    const int n = int(s.n);
    const auto in = F::in(h, input);
    const auto out = F::out(h, output);
    const int *places = h.column<int>(other);
    const operand indices = {other, plain_i32, s.n, use::read, keys::places, s.n};
    h.time("gather", {s.reads(), indices, s.writes()}, OURS(lw_gather, a.input, a.other, a.output, nullptr),
           BY_THRUST(thrust::gather(h.pooled(), places, places + n, in, out)));
    // Thrust's scatter is only defined for indices that do not repeat, and skewed ones do.
    lw_scatter_options unique{};
    unique.indices_are_unique = true;
    if (h.data != setting::skewed)
        h.time("scatter", {s.reads(), indices, s.writes(use::changed)},
               OURS(lw_scatter, a.input, a.other, a.output, &unique),
               BY_THRUST(thrust::scatter(h.pooled(), in, in + n, places, out)));
}

} // namespace

void elementwise_jobs(surveyor &h) {
    survey_forms(h, [&](auto s) { replace_jobs(h, s), copy_jobs(h, s), indexed_jobs(h, s); });
}
