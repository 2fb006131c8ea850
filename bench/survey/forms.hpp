// The kinds of array that the survey uses, as Lanework and as the peers take them.
#pragma once

#include "surveyor.hpp"

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

LW_STRUCT(triple, uint32_t p, q, r;);

BOTH inline bool operator==(const triple &a, const triple &b) { return a.p == b.p && a.q == b.q && a.r == b.r; }
BOTH inline bool operator<(const triple &a, const triple &b) {
    return a.p != b.p ? a.p < b.p : a.q != b.q ? a.q < b.q : a.r < b.r;
}

// `is_odd` holds for about half of the items, and for `fresh`. `is_absent` holds for none.
template <class T> struct numbers {
    using item = T;
    using sum = cuda::std::plus<T>;
    using difference = cuda::std::minus<T>;
    struct is_odd {
        BOTH bool operator()(T x) const { return x & 1; }
    };
    struct is_absent {
        T never;
        BOTH bool operator()(T x) const { return x < never; }
    };
    struct changed {
        BOTH T operator()(T x) const { return T(3 * x + 1); }
    };
    static constexpr bool is_number = true, is_memory = true;
    static constexpr const char *is_odd_text = "x & 1", *is_absent_text = "x < never", *changed_text = "3 * x + 1";

    static const form &read() {
        static const form narrow = {"u16", {LW_U16}, "key >> 16"};
        return sizeof(T) == 2 ? narrow : plain_u32;
    }
    static const form &written() { return read(); }
    static T *in(const surveyor &h, buffer place) { return h.column<T>(place); }
    static T *out(const surveyor &h, buffer place) { return h.column<T>(place); }
    static T fresh(unsigned seed) { return T(seed); }
    static lw_value value(T x) { return LW_VALUE(x); }
};

struct mapped : numbers<uint32_t> {
    struct widen {
        BOTH uint32_t operator()(uint16_t x) const { return 40503U * x; }
    };
    static constexpr bool is_memory = false;
    static const form &read() {
        static const form items = {"map of u16", {LW_U16}, "key >> 16", "40503U * x"};
        return items;
    }
    static auto in(const surveyor &h, buffer place) {
        return thrust::make_transform_iterator(h.column<uint16_t>(place), widen());
    }
};

// What structs and zips share: their fields are p, q and perhaps more.
template <class Fields> struct records : Fields {
    using item = typename Fields::item;
    struct sum {
        BOTH item operator()(const item &a, const item &b) const { return Fields::add(a, b, 1); }
    };
    struct difference {
        BOTH item operator()(const item &b, const item &a) const { return Fields::add(b, a, -1); }
    };
    struct is_odd {
        BOTH bool operator()(const item &x) const { return Fields::second(x) & 1; }
    };
    struct is_absent {
        uint32_t never;
        BOTH bool operator()(const item &x) const { return Fields::second(x) < never; }
    };
    struct changed {
        BOTH item operator()(item x) const { return Fields::second(x) += 7, x; }
    };
    static constexpr bool is_number = false, is_memory = true;
    static constexpr const char *is_odd_text = "x.q & 1", *is_absent_text = "x.q < never",
                                *changed_text = "{ x.q += 7; return x; }";

    static const form &written() { return Fields::read(); }
    static auto out(const surveyor &h, buffer place) { return Fields::in(h, place); }
};

struct triple_fields {
    using item = triple;
    BOTH static item add(item a, item b, int sign) { return {a.p + sign * b.p, a.q + sign * b.q, a.r + sign * b.r}; }
    template <class Item> BOTH static auto &second(Item &x) { return x.q; }
    static const form &read() {
        static const form items = {"12-byte struct", {LW_TYPE(triple)}, "(lw_result){key >> 20, key, key * 77}"};
        return items;
    }
    static triple *in(const surveyor &h, buffer place) { return h.column<triple>(place); }
    static item fresh(unsigned seed) { return {seed, seed, seed}; }
    static lw_value value(item x) { return LW_TYPED(LW_TYPE(triple), x); }
};

struct zip_fields {
    using item = cuda::std::tuple<uint32_t, uint16_t>;
    BOTH static item add(item a, item b, int sign) {
        using cuda::std::get;
        return {get<0>(a) + sign * get<0>(b), uint16_t(get<1>(a) + sign * get<1>(b))};
    }
    template <class Item> BOTH static auto &second(Item &x) { return cuda::std::get<1>(x); }
    static const form &read() {
        static const form items = {
            "zip of u32 and u16", {LW_U32, LW_U16}, "(lw_result){key >> 12, (lw_u16)(key & 4095)}"};
        return items;
    }
    static auto in(const surveyor &h, buffer place) {
        return thrust::make_zip_iterator(h.column<uint32_t>(place), h.column<uint16_t>(place, 1));
    }
    static item fresh(unsigned seed) { return {seed, uint16_t(seed)}; }
    static lw_value value(item x) { return LW_ITEM(cuda::std::get<0>(x), cuda::std::get<1>(x)); }
};

// The usual operands of a job on `n` items of the form F.
template <class F> struct sized {
    size_t n;
    operand reads(keys content = keys::random) const { return {input, F::read(), n, use::read, content}; }
    operand also_reads(keys content = keys::random) const { return {other, F::read(), n, use::read, content}; }
    operand writes(use access = use::written) const { return {output, F::written(), n, access}; }
    operand writes(size_t results) const { return {output, F::written(), results, use::written}; }
    operand counts() const { return {counter, plain_i32, 1, use::written}; }
    operand stencil() const { return {other, plain_u8, n, use::read, keys::random}; }
    int segments() const { return int(n / 37); }
    operand offsets() const { return {other, plain_i32, size_t(segments() + 1), use::read, keys::offsets, n}; }
};

template <class... Forms, class Jobs> void survey_each(surveyor &h, Jobs jobs) {
    (h.for_each_count(Forms::read(), [&](int n) { jobs(sized<Forms>{size_t(n)}); }), ...);
}

template <class Jobs> void survey_forms(surveyor &h, Jobs jobs) {
    survey_each<numbers<uint32_t>, numbers<uint16_t>, mapped, records<triple_fields>, records<zip_fields>>(h, jobs);
}

// A call on the job's arrays, `a`.
#define OURS(call, ...) [&](const arrays &a) { return call(a.ctx, __VA_ARGS__); }
