/* Where the arrays of a case lie: apart, in place, or with an overlap that the call must refuse. */
#ifndef LW_TESTS_DIFFERENTIAL_REGIONS_H
#define LW_TESTS_DIFFERENTIAL_REGIONS_H

#include "arena.h"

/* What a call does with an array, and so what its view may be. */
enum {
    FIXED = 1,    /* it has the items given, and no constant or indices in their place */
    APART = 2,    /* it is never in place */
    CAPTURED = 4, /* plain memory, or a slice of it */
    PERMUTED = 8, /* it is reached through indices */
    WRITTEN = 16,
    UNCHECKED = 32, /* no overlap is refused */
    SLICED = 64,    /* a part of it is left out */
    IN_ORDER = 128  /* no part of it may be permuted */
};

/* The part of some memory that the call is given. */
typedef struct {
    const char *operand;
    char *start;
    size_t count, item_size;
    unsigned rules;
} region;

void begin_regions(void);
/* The regions that follow belong to this operand. */
void begin_operand(const char *name);
/* Room for items, which the caller then writes. */
region *place_items(const layout *l, size_t count, unsigned rules);
/* Room for results. It may be that of an earlier operand, so the caller leaves it as it is. */
region *place_results(const layout *l, size_t count, unsigned rules);
size_t region_count(void);
/* Slices the regions from `first_region` on, but for those within a permutation or a capture of their own. */
void slice_regions(size_t first_region, size_t first, size_t count);
/* Takes the regions from `first_region` on out of the reach of slice_regions. */
void seal_regions(size_t first_region);
bool has_forbidden_overlap(void);
/* Says which item of which operand a byte belongs to. */
const char *name_byte(const char *model);

#endif
