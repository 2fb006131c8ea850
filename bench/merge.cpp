// Merges, and sorts by a comparison, beside CUB or libstdc++'s parallel mode. Writes CSV.
#include "sweeps.hpp"

void merge_rows(sweeper &h);

int main(int argc, char **argv) {
    sweeper h(argc, argv, size_t(1) << GPU_OR_CPU(30, 28));
    h.is_brief = true;
    merge_rows(h);
}
