// lw_sort on the CPU: on all cores beside libstdc++'s parallel sort and Thrust's, and on one beside Highway's vqsort.
// numpy_sort.py times NumPy.
#include "sort_data.hpp"

#include <hwy/contrib/sort/vqsort.h>
#include <memory>
#include <parallel/algorithm>
#include <thrust/sort.h>

namespace {

template <class T> const char *const type_name = nullptr;
template <> const char *const type_name<uint32_t> = "u32";
template <> const char *const type_name<uint64_t> = "u64";
template <> const char *const type_name<float> = "f32";
template <> const char *const type_name<double> = "f64";

constexpr size_t most_items = size_t(1) << 26, fresh_items = 1 << 20;

// Peers sort in place. Their copy of the input is not timed, and neither is `collect`.
struct peer {
    std::string name;
    std::function<void()> prepare;
    std::function<void(size_t first)> sort;
    std::function<void()> collect = [] {};
};

// Small sorts each get other keys, which the branch predictor has not seen.
template <class T> class sort_row {
  public:
    sort_row(harness &owner, spread kind, size_t items, bool with_values = false, size_t row_items = 0)
        : h(owner), count(items), total(items * std::clamp<size_t>(fresh_items / items, 1, 4096)),
          row_length(row_items), has_values(with_values), make{kind, items} {}

    void on_all_cores() {
        const row r = named(row_length ? "segmented sort" : "sort");
        if (row_length) return run(r, h.ctx, {rows_peer()});
        run(r, h.ctx, {has_values ? gnu_pairs_peer() : gnu_peer(), thrust_peer()});
    }

    void on_one_core(lw_context *lone) {
        const hwy::Sorter sorter;
        const auto sort = [&](size_t first) { sorter(their_keys + first, count, hwy::SortAscending()); };
        run(named("sort on one core"), lone, {{"vqsort", [&] { copy_input(); }, sort}});
    }

  private:
    struct pair {
        T key;
        uint32_t value;
    };

    row named(const std::string &job) const {
        return {job + (has_values ? " pairs" : ""), type_name<T>,
                row_length ? "rows of " + std::to_string(row_length) : name_of(make.kind), count, 0};
    }

    void copy_input() const {
        h.copy(their_keys, keys, total * sizeof(T));
        if (has_values) h.copy(their_values, values, total * sizeof *values);
    }

    peer gnu_peer() const {
        return {"libstdc++ parallel", [this] { copy_input(); },
                [this](size_t first) { __gnu_parallel::sort(their_keys + first, their_keys + first + count); }};
    }

    peer gnu_pairs_peer() const {
        const std::shared_ptr<pair[]> pairs(new pair[total]);
        const auto sort = [=](size_t first) {
            __gnu_parallel::stable_sort(&pairs[first], &pairs[first] + count,
                                        [](const pair &a, const pair &b) { return a.key < b.key; });
        };
        return {"libstdc++ parallel",
                [=] { h.fill(pairs.get(), total, [=](size_t i) {
                          return pair{keys[i], values[i]};
                      }); }, sort,
                [=] {
                    h.fill(their_keys, total, [&](size_t i) { return pairs[i].key; });
                    h.fill(their_values, total, [&](size_t i) { return pairs[i].value; });
                }};
    }

    peer thrust_peer() const {
        return {"Thrust", [this] { copy_input(); },
                [this](size_t first) {
                    T *begin = their_keys + first;
                    if (has_values)
                        thrust::stable_sort_by_key(h.policy(), begin, begin + count, their_values + first);
                    else
                        thrust::sort(h.policy(), begin, begin + count);
                }};
    }

    peer rows_peer() const {
        return {"std::sort in an OpenMP loop", [this] { copy_input(); },
                [this](size_t) {
#pragma omp parallel for
                    for (size_t i = 0; i < count; i += row_length)
                        std::sort(their_keys + i, their_keys + i + row_length);
                }};
    }

    void sort_ours(lw_context *ctx, size_t first) const {
        lw_sort_options options = {};
        options.row_length = row_length;
        if (has_values) options.values = LW_HOST(values + first, count);
        if (has_values) options.values_out = LW_HOST(our_values + first, count);
        must(lw_sort(ctx, LW_HOST(keys + first, count), LW_HOST(our_keys + first, count), &options));
    }

    // For one sort. Slow contenders get fewer turns.
    double time_us(const peer &contender, double budget_us) const {
        std::vector<double> times;
        for (double spent = 0; times.size() % 2 == 0 || (times.size() < 7 && spent < budget_us);
             spent += times.back()) {
            contender.prepare();
            times.push_back(wall_us([&] {
                for (size_t first = 0; first < total; first += count) contender.sort(first);
            }));
        }
        contender.collect();
        return median(times) / double(total / count);
    }

    bool agree() const {
        return thrust::equal(h.policy(), our_keys, our_keys + total, their_keys) &&
               (!has_values || thrust::equal(h.policy(), our_values, our_values + total, their_values));
    }

    void run(const row &r, lw_context *ctx, const std::vector<peer> &peers) {
        if (!h.wants(r)) return;
        h.fill(keys, total, make);
        if (has_values) h.fill(values, total, [](size_t i) { return uint32_t(i); });
        sort_ours(ctx, 0);
        const double our_us = time_us({"Lanework", [] {}, [&](size_t first) { sort_ours(ctx, first); }}, 4 * h.slow_us);
        std::pair<double, std::string> best = {INFINITY, ""};
        for (const peer &other : peers) {
            best = std::min(best, {time_us(other, h.slow_us / 2), other.name});
            if (!agree()) return h.fail(r, "Lanework and " + other.name + " disagree");
        }
        h.add(r, our_us, best.second, best.first);
    }

    harness &h;
    const size_t count, total, row_length;
    const bool has_values;
    const keys_of<T> make;
    T *const keys = h.at<T>(0), *const our_keys = h.at<T>(1), *const their_keys = h.at<T>(2);
    uint32_t *const values = h.at<uint32_t>(0, 8 * most_items), *const our_values = h.at<uint32_t>(1, 8 * most_items),
                    *const their_values = h.at<uint32_t>(2, 8 * most_items);
};

template <class Integer, class Float> void parallel_rows(harness &h) {
    sort_row<Integer>(h, spread::uniform, most_items).on_all_cores();
    sort_row<Integer>(h, spread::uniform, most_items, true).on_all_cores();
    for (size_t count : {1 << 4, 1 << 8, 1 << 12, 1 << 16, 1 << 20, 1 << 23})
        sort_row<Integer>(h, spread::uniform, count).on_all_cores();
    sort_row<Float>(h, spread::normal, 1 << 23).on_all_cores();
    for (spread kind : {spread::below_million, spread::sorted, spread::reversed, spread::equal, spread::few,
                        spread::zipf, spread::clustered, spread::huge_bucket})
        sort_row<Integer>(h, kind, 1 << 23).on_all_cores();
}

template <class Integer, class Float> void lone_rows(harness &h, lw_context *lone) {
    for (size_t count : {1 << 4, 1 << 8, 1 << 12, 1 << 16, 1 << 20, 1 << 23, 1 << 26})
        sort_row<Integer>(h, spread::uniform, count).on_one_core(lone);
    sort_row<Float>(h, spread::normal, 1 << 23).on_one_core(lone);
    for (spread kind : {spread::few, spread::zipf}) sort_row<Integer>(h, kind, 1 << 23).on_one_core(lone);
}

} // namespace

int main(int argc, char **argv) {
    harness h(argc, argv, 12 * most_items);
    parallel_rows<uint32_t, float>(h);
    parallel_rows<uint64_t, double>(h);
    for (size_t length : {4, 32, 256, 4096, 1 << 18})
        sort_row<uint32_t>(h, spread::uniform, 1 << 23, false, length).on_all_cores();

    lw_context *lone;
    omp_set_num_threads(1);
    must(lw_open("cpu", &lone));
    lone_rows<uint32_t, float>(h, lone);
    lone_rows<uint64_t, double>(h, lone);
    must(lw_close(lone));
}
