// Median times of GPU work.
#pragma once

#include "report.hpp"
#include <cuda_runtime.h>

inline void must(cudaError_t error) {
    if (error != cudaSuccess) stop(cudaGetErrorString(error));
}

// By events between calls that are queued back to back, so the host's time is hidden.
inline double device_us(cudaStream_t stream, const std::function<void()> &work) {
    std::vector<cudaEvent_t> events(10);
    for (cudaEvent_t &event : events) must(cudaEventCreate(&event));
    work();
    for (cudaEvent_t event : events) {
        work();
        must(cudaEventRecord(event, stream));
    }
    must(cudaStreamSynchronize(stream));
    must(cudaGetLastError());
    std::vector<double> times;
    for (size_t k = 1; k < events.size(); k++) {
        float ms = 0;
        must(cudaEventElapsedTime(&ms, events[k - 1], events[k]));
        times.push_back(1e3 * ms);
    }
    for (cudaEvent_t event : events) must(cudaEventDestroy(event));
    return median(times);
}

// By the host's clock, from the call until the stream is idle.
inline double call_and_wait_us(cudaStream_t stream, const std::function<void()> &work) {
    std::vector<double> times(501);
    for (double &us : times)
        us = wall_us([&] {
            work();
            must(cudaStreamSynchronize(stream));
        });
    return median(times);
}
