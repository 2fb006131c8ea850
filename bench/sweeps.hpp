// What the rows of all but element-wise calls share: their data, their operators, and how a peer is called.
#pragma once

#include "harness.hpp"

#include <cuda/functional>
#include <cuda/std/functional>
#include <cuda/std/tuple>
#include <set>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>

// The peers' scratch. It is kept between calls, so that no timed call allocates.
class scratch_pool {
  public:
    using value_type = char;
    explicit scratch_pool(lw_context *context) : ctx(context) {}

    char *allocate(size_t size) {
        for (block &b : blocks)
            if (!b.is_taken && b.size >= size) return b.is_taken = true, b.data;
        lw_array array;
        must(lw_alloc(ctx, LW_U8, size + 1, &array));
        blocks.push_back({static_cast<char *>(lw_data(array)), size, true});
        return blocks.back().data;
    }

    void deallocate(char *data, size_t) {
        for (block &b : blocks)
            if (b.data == data) b.is_taken = false;
    }

  private:
    struct block {
        char *data;
        size_t size;
        bool is_taken;
    };
    lw_context *ctx;
    std::vector<block> blocks;
};

// Inputs lie in buffers 0 and 2. Buffer 1 has a count and then the outputs, so that one comparison covers them all.
struct sweeper : harness {
    static constexpr size_t count_bytes = 1024;
    scratch_pool pool{ctx};

    using harness::harness;
    void compare(const row &r, const std::function<void()> &prepare, void *compared, size_t size,
                 const std::function<lw_status()> &lanework, const contender &peer) {
        harness::compare(r, prepare, compared, size, lanework, std::vector<contender>(1, peer));
    }
    int *count() const { return at<int>(1); }
    template <class T> T *output(size_t byte = 0) const { return at<T>(1, count_bytes + byte); }
#if defined(__CUDACC__)
    auto pooled() { return thrust::cuda::par_nosync(pool).on(stream()); }
#else
    auto pooled() { return thrust::device(pool); }
#endif
};

#if defined(__CUDACC__)
template <class Call> contender cub_peer(sweeper &h, Call call) {
    return {"CUB", [&h, call, scratch = static_cast<char *>(nullptr), size = size_t(0)]() mutable {
                if (!scratch) {
                    must(call(nullptr, size));
                    scratch = h.pool.allocate(size);
                    h.pool.deallocate(scratch, size); // contenders never overlap, so they can share it
                }
                must(call(scratch, size));
            }};
}
#define GPU_OR_CPU(gpu, cpu) gpu
#else
#define GPU_OR_CPU(gpu, cpu) cpu
#endif

// Thrust is left out on a GPU where it only wraps CUB's call. Both macros use the sweeper `h`.
#define BY_CUB(call, ...) \
    cub_peer(h, [&](void *scratch, size_t &room) { return cub::call(scratch, room, __VA_ARGS__, h.stream()); })
#define BY_THRUST(...) (contender{"Thrust", [&] { __VA_ARGS__; }})

// Where a row's items lie. Counts are ints because the peers are fastest with those.
struct placement {
    std::string name;
    int count;
    int input_offset = 0, output_offset = 0; // in items
};

template <class T> placement aligned(const harness &h) { return {"aligned", int(h.large / sizeof(T))}; }
template <class T> placement misaligned(const harness &h) { return {"offsets 3 and 6", aligned<T>(h).count, 3, 6}; }

inline std::vector<placement> small_placements() {
    std::vector<placement> list;
    for (const int n : {1 << 10, 1 << 13, 1 << 16, 70001, 1 << 18, 1 << 20, 1300003, 1 << 22, 1 << 24})
        list.push_back({harness::waited, n});
    return list;
}

inline row row_at(const std::string &job, const char *type, const placement &place, double bytes_per_item) {
    return {job, type, place.name, size_t(place.count), bytes_per_item * place.count};
}

LW_STRUCT(affine_map, uint64_t scale, shift;);
LW_STRUCT(eight_sums, uint64_t part[8];);

// The peers get their structs aligned to 16 bytes, which is their fastest form.
struct alignas(16) affine : affine_map {};
struct alignas(16) sums : eight_sums {};

inline lw_array wrap(affine *items, size_t n) { return lw_wrap(LW_TYPE(affine_map), items, n); }
inline lw_array wrap(sums *items, size_t n) { return lw_wrap(LW_TYPE(eight_sums), items, n); }
template <class T> lw_array wrap(T *items, size_t n) { return lw_wrap(lw_type_of(LW_HOST(items, 0)), items, n); }

// Floats are small whole numbers around zero, so that their sums are exact in any order.
template <class T> struct noise {
    BOTH T operator()(size_t i) const {
        T item;
        if constexpr (std::is_same_v<T, affine>)
            item = {{scramble(i) | 1, scramble(~i)}}; // an even scale would erase what came before
        else if constexpr (std::is_same_v<T, sums>)
            for (int k = 0; k < 8; k++) item.part[k] = scramble(8 * i + k);
        else if constexpr (std::is_floating_point_v<T>)
            item = T(int(scramble(i) % 7) - 3);
        else
            item = T(scramble(i));
        return item;
    }
};

template <class T> struct numbers_in {
    unsigned first, count;
    BOTH T operator()(size_t i) const { return T(first + scramble(~i) % count); }
};

struct fractions {
    BOTH float operator()(size_t i) const { return float(scramble(i) % (1 << 24)) / (1 << 24); }
};

template <class T> struct multiples_of {
    int step;
    BOTH T operator()(size_t i) const { return T(i * step); }
};

template <class T> struct runs_of {
    unsigned length;
    BOTH T operator()(size_t i) const { return T(unsigned(i) / length); }
};

template <class T> struct less_than {
    T limit;
    BOTH bool operator()(T x) const { return x < limit; }
};

// Each operator as the peers take it, and as Lanework does.
struct sum_operator {
    using peer = cuda::std::plus<>;
    static lw_function ours() { return LW_SUM; }
};

struct max_operator {
    using peer = cuda::maximum<>;
    static lw_function ours() { return LW_MAX; }
};

struct user_operator {
    struct peer {
        BOTH uint32_t operator()(uint32_t a, uint32_t b) const { return a ^ b; }
    };
    static lw_function ours() { return LW_FN("a ^ b"); }
};

struct compose_operator {
    struct peer {
        BOTH affine operator()(affine a, affine b) const { return {{a.scale * b.scale, a.shift * b.scale + b.shift}}; }
    };
    static lw_function ours() {
        return LW_FN("{ a.scale *= b.scale; a.shift = a.shift * b.scale + b.shift; return a; }");
    }
};

struct parts_operator {
    struct peer {
        BOTH sums operator()(sums a, const sums &b) const {
            for (int k = 0; k < 8; k++) a.part[k] += b.part[k];
            return a;
        }
    };
    static lw_function ours() { return LW_FN("{ for (int k = 0; k < 8; k++) a.part[k] += b.part[k]; return a; }"); }
};

// Two columns, one after the other.
struct columns {
    using item = cuda::std::tuple<uint32_t, float>;
    struct sum {
        BOTH item operator()(const item &a, const item &b) const {
            using cuda::std::get;
            return {get<0>(a) + get<0>(b), get<1>(a) + get<1>(b)};
        }
    };
    static constexpr const char *name = "zip of u32 and f32";

    uint32_t *first;
    int count;

    float *second() const { return reinterpret_cast<float *>(first + count); }
    auto peer() const { return thrust::make_zip_iterator(first, second()); }
    lw_array ours() const { return LW_ZIP(LW_AS(p, wrap(first, count)), LW_AS(q, wrap(second(), count))); }
    void fill(const harness &h) const {
        h.fill(first, count, noise<uint32_t>()), h.fill(second(), count, noise<float>());
    }
};

// Says how many different results 100 runs give on floats whose sums are rounded. Lanework must give one.
inline void count_results(sweeper &h, const row &r, size_t outputs, const std::function<lw_status()> &lanework,
                          const contender &peer) {
    if (!h.wants(r)) return;
    h.fill(h.at<float>(0), r.items, fractions());
    const auto distinct = [&](const std::function<void()> &run) {
        const uint32_t *bits = h.output<uint32_t>();
        std::set<uint32_t> checksums;
        for (int k = 0; k < 100; k++) run(), checksums.insert(thrust::reduce(h.pooled(), bits, bits + outputs));
        return checksums.size();
    };
    if (lanework() != LW_OK) return h.fail(r, lw_last_error());
    const size_t ours = distinct([&] { must(lanework()); }), theirs = distinct(peer.run);
    std::fprintf(stderr, "%s: distinct results in 100 runs: Lanework %zu, %s %zu\n", report::label(r).c_str(), ours,
                 peer.name.c_str(), theirs);
    if (ours != 1) h.fail(r, "Lanework's result varies");
}

void reduce_rows(sweeper &h);
void scan_rows(sweeper &h);
void select_rows(sweeper &h);
void segment_rows(sweeper &h);
void search_rows(sweeper &h);
void histogram_rows(sweeper &h);
