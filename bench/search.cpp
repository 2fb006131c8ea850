// Searches and histograms beside CUB and Thrust. Writes CSV.
#include "sweeps.hpp"

int main(int argc, char **argv) {
    sweeper h(argc, argv, size_t(1) << GPU_OR_CPU(30, 28));
    h.is_brief = true;
    search_rows(h);
    histogram_rows(h);
}
