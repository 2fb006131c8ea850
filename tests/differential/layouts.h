/* Random item types. The references see any item as a flat row of scalar fields. */
#ifndef LW_TESTS_DIFFERENTIAL_LAYOUTS_H
#define LW_TESTS_DIFFERENTIAL_LAYOUTS_H

#include "draw.h"

enum { MOST_FIELDS = 12, MOST_ZIPPED = 3 };

typedef struct {
    lw_type type;
    size_t size, offset; /* a zip's fields have no offsets */
    const char *path;    /* what follows `x` in a function's text */
    bool is_raw;         /* a function sees its 16-bit float as it is stored */
} field;

typedef struct layout {
    lw_type type; /* 0 for a zip */
    const char *name;
    size_t size, alignment;
    int width, column_count;
    field fields[MOST_FIELDS];
    const struct layout *columns[MOST_ZIPPED];
    bool is_discarded; /* an output that throws such items away */
} layout;

static inline bool is_scalar(const layout *l) { return l->type && l->type <= LW_F64; }
static inline bool is_half(lw_type type) { return type == LW_F16 || type == LW_BF16; }
/* As a function sees it. */
static inline lw_type widened(lw_type type) { return is_half(type) ? LW_F32 : type; }

/* The text that gives this field of a variable as a number. */
const char *number_text(const char *variable, const field *f);

const layout *scalar_layout(lw_type type);
const layout *zip_layout(const layout *const *columns, int count);

lw_type draw_integer_type(void);
const layout *draw_scalar_layout(void);
/* A scalar or a struct. */
const layout *draw_memory_layout(void);
const layout *draw_layout(void);
/* Its structs have no 16-bit floats, so a function can assign to every field. */
const layout *draw_computed_layout(void);
/* One that any such item converts to. No float becomes an integer, which C leaves undefined for most. */
const layout *draw_converted(const layout *from);
/* The same, but it or its columns may be discarded. */
const layout *draw_stored(const layout *from);
/* For an output of indices or counts. */
const layout *draw_counter(void);

static inline size_t draw_count(const layout *l) { return draw_count_with_odds(l->size, 400); }

#endif
