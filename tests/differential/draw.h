/* The two streams of random numbers, and what else lasts for one case.
 *
 * Whatever decides the kernel (types, views, options, the text of functions) comes from the shape's stream, which
 * starts over for each case. All else comes from the case's. So the cases of a shape share their kernels, as long as no
 * draw from the case's stream decides whether the shape's is drawn from. */
#ifndef LW_TESTS_DIFFERENTIAL_DRAW_H
#define LW_TESTS_DIFFERENTIAL_DRAW_H

#include "../sweep_support.h"

void begin_draws(uint64_t shape, uint64_t number);
uint64_t shape_below(uint64_t limit);
uint64_t case_bits(void);
uint64_t case_below(uint64_t limit);
/* Below 2^bits, and each length of the number is about as likely. */
uint64_t case_skewed(unsigned bits);
uint64_t scrambled(uint64_t number);
static inline bool shape_one_in(uint64_t odds) { return shape_below(odds) == 0; }
static inline bool case_one_in(uint64_t odds) { return case_below(odds) == 0; }
static inline size_t at_most(size_t number, size_t limit) { return number < limit ? number : limit; }

/* A type for indices, offsets and counts. It holds most_items(), which no array of the shape exceeds. */
lw_type draw_index_type(void);
size_t most_items(void);
/* Millions come once in `large_odds`, where the device is fast enough. */
size_t draw_count_with_odds(size_t item_bytes, unsigned large_odds);
/* The first `count` of the numbers below `limit`, shuffled or not. */
size_t *draw_distinct(size_t count, size_t limit);

/* Address space that costs nothing until it is touched. */
char *reserve(size_t size);
/* These last until the next case. */
void *temporary(size_t size);
__attribute__((format(printf, 1, 2))) const char *text(const char *format, ...);
/* Adds to the case's description. */
__attribute__((format(printf, 1, 2))) void describe(const char *format, ...);
const char *description(void);
/* An option of the shape, which the description names if it is set. */
bool draw_option(const char *name, uint64_t odds);

#endif
