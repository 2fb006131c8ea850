/* Defines what the library calls in place of a function that is among the suite's WRAPS in CMakeLists.txt. */
#ifndef LW_TESTS_WRAP_H
#define LW_TESTS_WRAP_H

#define WRAP(result, name, ...)        \
    result __real_##name(__VA_ARGS__); \
    result __wrap_##name(__VA_ARGS__)

#endif
