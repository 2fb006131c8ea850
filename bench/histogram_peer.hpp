// Thrust has no histogram, so a CPU's peer is the loop that a user would write with OpenMP.
#pragma once

#include "harness.hpp"

#if !defined(__CUDACC__)
template <class Bin> contender loop_peer(uint32_t *counts, int bins, int n, Bin bin_of) {
    return {"OpenMP", [=] {
                std::fill_n(counts, bins, 0);
#pragma omp parallel if (n > 1 << 14)
                {
                    std::vector<uint32_t> own(bins);
#pragma omp for nowait
                    for (int i = 0; i < n; i++)
                        if (const unsigned bin = bin_of(i); bin < unsigned(bins)) own[bin]++;
#pragma omp critical
                    for (int k = 0; k < bins; k++) counts[k] += own[k];
                }
            }};
}
#endif
