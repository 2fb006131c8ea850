/* Random cases and a serial reference for sorts. */
#ifndef LW_TESTS_SORT_SUPPORT_H
#define LW_TESTS_SORT_SUPPORT_H

#include "sweep_support.h"

/* How a column's keys are drawn. Floats are such bits, but for those that are BELL_SHAPED. */
typedef enum {
    UNIFORM,
    NARROW,
    BELL_SHAPED,
    RISING,
    FALLING,
    ALL_EQUAL,
    FEW,
    REPEATED,
    CLUSTERED,
    NESTED,        /* each length of the bits is as likely */
    RARE_OUTLIERS, /* that a sample misses */
    SPECIAL,       /* with zeros, infinities and NaNs of both signs, or an integer's extremes */
    SPREADS
} spread;

enum { MOST_COLUMNS = 5 };

sample make_keys(lw_type type, spread kind, size_t count);
/* Several are zipped. */
lw_array publish_columns(const sample *columns, int count);
/* Where each result comes from, or SIZE_MAX outside the segments. The caller frees it. */
size_t *sorted_places(const sample *keys, int columns, const sample *offsets, size_t length, bool descending);

typedef struct {
    lw_type keys[MOST_COLUMNS]; /* several are zipped */
    lw_type value;
    bool descending;
    bool is_argsort; /* the values are indices, and the keys are discarded */
    split by;
    lw_function less; /* which has the default order */
} sorting;

/* A case, in place or not. Segments are around `length` long, or of any length if that is 0. */
void check_sort(const sorting *s, spread kind, size_t count, size_t length);
/* Every spread at sizes of one leaf and of several, and more sizes for some. */
void check_sorts(sorting s);

#endif
