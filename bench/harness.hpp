// Times Lanework and its peers on the same data in one run, and checks that they agree. Built by nvcc it uses the GPU;
// built as C++ it uses the CPU and Thrust's OpenMP back end.
#pragma once

#include "report.hpp"

#include <cstring>
#include <omp.h>
#include <thrust/equal.h>
#include <thrust/execution_policy.h>
#include <thrust/tabulate.h>

#if defined(__CUDACC__)
#include "cuda_timer.cuh"
#define BOTH __host__ __device__
#else
#define BOTH
#endif

BOTH inline uint64_t scramble(uint64_t i) {
    for (int round = 0; round < 3; round++) i = (i ^ i >> 29) * 0xD1342543DE82EF95U + 1;
    return i >> 16;
}

struct contender {
    std::string name;
    std::function<void()> run;
};

class harness : public report {
  public:
    lw_context *ctx = nullptr;
    size_t large;          // bytes of items in a large row
    bool is_brief = false; // fewer repeats, for a program with many rows

    // The layout of rows that are timed from the call until the device is idle, whatever their size.
    static constexpr const char *waited = "call and wait";

#if defined(__CUDACC__)
    static constexpr const char *device = "cuda", *copier = "cudaMemcpy";
    cudaStream_t stream() const { return static_cast<cudaStream_t>(lw_stream(ctx)); }
    auto policy() const { return thrust::cuda::par_nosync.on(stream()); }
    void copy(void *to, const void *from, size_t size) const {
        must(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream()));
    }
    static bool is_waited(const row &r) { return r.items < 1 << 22 || r.layout == waited; }
    double repeated_us(const std::function<void()> &work, const row &r) const {
        return is_waited(r) ? call_and_wait_us(stream(), work) : device_us(stream(), work);
    }
    int turns(const row &r) const { return is_brief && !is_waited(r) ? 1 : 3; }
    static constexpr double slow_us = 4e3;
#else
    static constexpr const char *device = "cpu", *copier = "parallel memcpy";
    static auto policy() { return thrust::device; }
    static void copy(void *to, const void *from, size_t size) {
#pragma omp parallel
        {
            const size_t share = size / omp_get_num_threads() / 64 * 64 + 64,
                         at = std::min(size, share * omp_get_thread_num());
            std::memcpy(static_cast<char *>(to) + at, static_cast<const char *>(from) + at, std::min(share, size - at));
        }
    }
    static double repeated_us(const std::function<void()> &work, const row &r) {
        std::vector<double> times(r.items < 1 << 22 ? 101 : 5);
        for (double &us : times) us = wall_us(work);
        return median(times);
    }
    static int turns(const row &) { return 3; }
    static constexpr double slow_us = 50e3;
#endif

    harness(int argc, char **argv, size_t large_bytes) : report(argc, argv), large(large_bytes) {
        must(lw_open(device, &ctx));
        for (char *&buffer : buffers) {
            lw_array array;
            must(lw_alloc(ctx, LW_U8, large + 4096, &array));
            buffer = static_cast<char *>(lw_data(array));
            fill(reinterpret_cast<uint64_t *>(buffer), large / 8, random_words());
        }
        copy_bytes_per_us = 2.0 * large / copy_us();
        std::fprintf(stderr, "%s; Thrust %d.%d; %s moves %.0f GB/s\n", lw_device_of(ctx)->description,
                     THRUST_MAJOR_VERSION, THRUST_MINOR_VERSION, copier, copy_bytes_per_us / 1e3);
    }
    harness(const harness &) = delete;
    harness &operator=(const harness &) = delete;
    ~harness() {
        lw_close(ctx);
        if (has_failed) std::exit(1);
    }

    // The other rows still run, and then the program fails.
    void fail(const row &r, const std::string &why) {
        std::fprintf(stderr, "%s: %s\n", label(r).c_str(), why.c_str());
        has_failed = true;
    }

    // Buffers 0 to 2 are the rows' to use.
    template <class T> T *at(int buffer, size_t byte = 0) const {
        return reinterpret_cast<T *>(buffers[buffer] + byte);
    }

    template <class T, class Make> void fill(T *items, size_t count, Make make) const {
        thrust::tabulate(policy(), items, items + count, make);
    }

    // `prepare` sets the inputs. Every contender must leave the same bytes in `output`. The fastest peer is reported.
    void compare(const row &r, const std::function<void()> &prepare, void *output, size_t size,
                 const std::function<lw_status()> &lanework, const std::vector<contender> &peers) {
        if (!wants(r)) return;
        const auto start = [&] {
            fill(static_cast<uint8_t *>(output), size, random_words());
            prepare();
        };
        start();
        if (lanework() != LW_OK || lw_wait(ctx) != LW_OK) return fail(r, lw_last_error());
        copy(buffers[3], output, size);
        for (const contender &peer : peers) {
            start();
            peer.run();
            if (!thrust::equal(policy(), buffers[3], buffers[3] + size, static_cast<char *>(output)))
                return fail(r, "Lanework and " + peer.name + " disagree");
        }

        // Taking turns spreads any drift in the machine's speed over all contenders, and over the copy that they are
        // held to.
        std::vector<double> ours, copies;
        std::vector<std::vector<double>> theirs(peers.size());
        for (int turn = 0; turn < turns(r); turn++) {
            copies.push_back(copy_us());
            ours.push_back(time([&] { must(lanework()); }, r));
            for (size_t k = 0; k < peers.size(); k++) theirs[k].push_back(time(peers[k].run, r));
        }
        must(lw_wait(ctx));
        size_t fastest = 0;
        for (size_t k = 1; k < peers.size(); k++)
            if (median(theirs[k]) < median(theirs[fastest])) fastest = k;
        copy_bytes_per_us = 2.0 * large / median(copies);
        add(r, median(ours), peers[fastest].name, median(theirs[fastest]));
    }

    struct random_words {
        BOTH uint64_t operator()(size_t i) const { return scramble(i) * 0x9E3779B97F4A7C15U >> 7; }
    };

  private:
    double time(const std::function<void()> &work, const row &r) const {
        if (is_brief) {
            must(lw_wait(ctx));
            const double once_us = wall_us([&] { work(), must(lw_wait(ctx)); });
            if (once_us > slow_us) return once_us;
        }
        return repeated_us(work, r);
    }

    double copy_us() const {
        return repeated_us([&] { copy(buffers[4], buffers[3], large); }, {"copy", "u8", "aligned", large, 0});
    }

    char *buffers[5] = {};
    bool has_failed = false;
};

void replace_rows(harness &h);
void other_rows(harness &h);
