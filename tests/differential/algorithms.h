/* A case of each algorithm: it draws the operands, makes the call, and expects what the serial reference gives. */
#ifndef LW_TESTS_DIFFERENTIAL_ALGORITHMS_H
#define LW_TESTS_DIFFERENTIAL_ALGORITHMS_H

enum { MOST_SHARE = 4 };

/* X(name, its share: how many shapes it gets in a round) */
#define ALGORITHMS(X)             \
    X(replace, 1)                 \
    X(replace_if, 1)              \
    X(replace_if_stencil, 1)      \
    X(replace_copy, 1)            \
    X(replace_copy_if, 1)         \
    X(replace_copy_if_stencil, 1) \
    X(copy, 1)                    \
    X(fill, 1)                    \
    X(sequence, 1)                \
    X(transform, 2)               \
    X(for_each, 1)                \
    X(gather, 1)                  \
    X(scatter, 2)                 \
    X(reduce, 3)                  \
    X(count_if, 1)                \
    X(any_of, 1)                  \
    X(all_of, 1)                  \
    X(find_if, 1)                 \
    X(argmin, 1)                  \
    X(argmax, 1)                  \
    X(inclusive_scan, 2)          \
    X(exclusive_scan, 2)          \
    X(adjacent_difference, 1)     \
    X(select, 2)                  \
    X(partition, 1)               \
    X(unique, 1)                  \
    X(run_length_encode, 1)       \
    X(reduce_by_key, 2)           \
    X(sort, 4)                    \
    X(merge, 1)                   \
    X(top_k, 2)                   \
    X(is_sorted, 1)               \
    X(lower_bound, 1)             \
    X(upper_bound, 1)             \
    X(histogram, 2)               \
    X(bincount, 1)

#define DECLARATION(name, share) void try_##name(void);
ALGORITHMS(DECLARATION)

#endif
