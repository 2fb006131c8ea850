/* What the tests of ranks share. Every rank draws the same random numbers, and so knows the whole input. It works out
 * the whole result on its one device, and compares its own part. */
#ifndef LW_TESTS_MPI_RANKS_H
#define LW_TESTS_MPI_RANKS_H

#include "../support.h"
#include "traffic.h"
#include <lanework/mpi.h>

enum { MOST_RANKS = 64 };

extern lw_group *group;
extern int rank, ranks;

/* Where each rank's part begins. */
typedef struct {
    uint64_t at[MOST_RANKS + 1];
} layout;

/* In turn: even, uneven, with empty ranks, and all on one rank. */
layout make_layout(uint64_t total, unsigned kind);
enum { LAYOUT_KINDS = 4 };
static inline uint64_t own_count(const layout *parts) { return parts->at[rank + 1] - parts->at[rank]; }
static inline lw_array own_part(lw_array whole, const layout *parts) {
    return lw_slice(whole, parts->at[rank], own_count(parts));
}

/* These arrays last until free_arrays. The first is zeros on the host; the second is on the device. */
lw_array on_host(lw_type type, uint64_t count);
lw_array on_device(lw_type type, uint64_t count);
/* A copy of plain memory, on the host on some ranks and on the device on the others. */
lw_array placed(lw_array items);
void free_arrays(void);

/* `wanted` is on the host. */
#define SAME(got, wanted) expect_same(got, wanted, __FILE__, __LINE__)
void expect_same(lw_array got, lw_array wanted, const char *file, int line);

/* Runs a case for each kind of layout, at totals from nothing to many tiles. */
void for_each_layout(void (*run)(uint64_t total, const layout *parts, unsigned number));

int run_on_ranks(const char *name, const struct CMUnitTest *tests, size_t count);
#define ON_RANKS(...)                                        \
    int main(void) {                                         \
        const struct CMUnitTest tests[] = {__VA_ARGS__};     \
        return run_on_ranks(__FILE__, tests, LENGTH(tests)); \
    }

#endif
