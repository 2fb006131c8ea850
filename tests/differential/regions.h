/* Where the arrays of a case lie: apart, in place, or with an overlap that the call must refuse. */
#ifndef LW_TESTS_DIFFERENTIAL_REGIONS_H
#define LW_TESTS_DIFFERENTIAL_REGIONS_H

#include "arena.h"

/* What a call does with an array, and so what its view may be. */
enum {
    FIXED = 1, /* it has the items given, and no constant or indices in their place */
    WRITTEN = 2,
    MAY_REPEAT = 4, /* it is written, and yet its indices may repeat */
    APART = 8,      /* it is never in place */
    UNCHECKED = 16, /* no overlap is refused */
    CAPTURED = 32,  /* it is plain memory, or a slice of it */
    PERMUTED = 64,  /* it is reached through indices */
    SLICED = 128,   /* a part of it is left out */
    IN_ORDER = 256  /* no part of it may be permuted */
};

/* The part of some memory that the call is given. */
typedef struct {
    const char *operand;
    char *start;
    size_t count, item_size;
    unsigned rules;
    bool is_sealed, is_overwritten;
} region;

void begin_regions(void);
/* The regions that follow belong to this operand. */
void begin_operand(const char *name);
/* Room for items, which the caller then writes. */
region *place_items(const layout *l, size_t count, unsigned rules);
/* Room for results. It may be that of an earlier operand, so the caller leaves it as it is. */
region *place_results(const layout *l, size_t count, unsigned rules);
size_t region_count(void);
/* Slices the regions from `first_region` on, but for those that are sealed. */
void slice_regions(size_t first_region, size_t first, size_t count);
/* For what a view permutes or captures, which stays whole when that view is sliced. */
void seal_regions(size_t first_region);
bool has_forbidden_overlap(void);
/* Says which item of which operand a byte belongs to. */
const char *name_byte(const char *model);

#endif
