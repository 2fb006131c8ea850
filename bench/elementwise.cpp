// The element-wise algorithms beside CUB and Thrust. Writes CSV.
#include "harness.hpp"

int main(int argc, char **argv) {
#if defined(__CUDACC__)
    harness h(argc, argv, size_t(1) << 30);
#else
    harness h(argc, argv, size_t(1) << 28);
#endif
    replace_rows(h);
    other_rows(h);
}
