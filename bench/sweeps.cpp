// Reductions, scans and selections beside CUB and Thrust. Writes CSV.
#include "sweeps.hpp"

int main(int argc, char **argv) {
    sweeper h(argc, argv, size_t(1) << GPU_OR_CPU(30, 28));
    h.is_brief = true;
    reduce_rows(h);
    scan_rows(h);
    select_rows(h);
    segment_rows(h);
}
