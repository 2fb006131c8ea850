// What the benchmarks of <lanework/device.h> share: timing two kernels, which must agree.
#pragma once

#define LW_FLAT_BLOCKS // as CUB's defaults assume
#include "cuda_timer.cuh"

#include <lanework/device.h>
#include <random>
#include <thrust/device_vector.h>
#include <thrust/equal.h>

constexpr int blocks = 132 * 32, rounds = 64;

template <class T> using kernel = void (*)(T *, const int *);

template <class T>
void compare(const report &out, const row &r, int threads, kernel<T> ours, kernel<T> theirs, const char *peer = "CUB") {
    if (!out.wants(r)) return;
    std::vector<int> ranks(r.items);
    for (size_t k = 0; k < ranks.size(); k++) ranks[k] = int(k);
    std::shuffle(ranks.begin() + 2, ranks.end(), std::mt19937(1));
    const thrust::device_vector<int> table(ranks);
    thrust::device_vector<T> results[2] = {thrust::device_vector<T>(blocks * threads, 1),
                                           thrust::device_vector<T>(blocks * threads, 2)};
    const bool is_profiled = std::getenv("LANEWORK_BENCH_ONCE");
    const auto time = [&](kernel<T> run, thrust::device_vector<T> &result) {
        const auto launch = [&] { run<<<blocks, threads>>>(result.data().get(), table.data().get()); };
        return is_profiled ? wall_us(launch) : device_us(nullptr, launch);
    };
    std::vector<double> times[2];
    for (int turn = 0; turn < (is_profiled ? 2 : 10); turn++)
        times[turn % 2].push_back(time(turn % 2 ? theirs : ours, results[turn % 2]));
    if (results[0] != results[1]) stop(report::label(r) + ": Lanework and CUB disagree");
    cudaFuncAttributes attributes;
    must(cudaFuncGetAttributes(&attributes, ours));
    if (attributes.localSizeBytes) stop(report::label(r) + " uses local memory");
    out.add(r, median(times[0]), peer, median(times[1]));
}

void collective_rows(const report &out);
