/* Random cases and serial references for reductions, scans and selections. Each check_ function runs many cases on one
 * kernel, since a kernel costs far more to compile than to run. */
#ifndef LW_TESTS_SWEEP_SUPPORT_H
#define LW_TESTS_SWEEP_SUPPORT_H

#include "support.h"

#define NO_PREDICATE ((lw_function){0})

/* A fault shows at once where a call touches host memory, and otherwise at the next wait. */
static inline lw_status settled(lw_status status) { return status == LW_OK ? lw_wait(ctx) : status; }
#define FAULTS(call, text) FAILS(settled(call), LW_ERROR_FAULT, text)

/* Enough items of 4 bytes for tiles that look back through several levels. */
size_t many_tiles(void);
/* Makes a sample expect the items that it holds now, so that CHECK looks at its guard bytes alone. */
void accept_items(const sample *s);
/* Checks and frees a sample of one number. */
void check_number(sample *s, size_t expected);

/* An operator with the types of a call, and its serial twin. */
typedef struct operation {
    lw_type input, accumulator, output;
    lw_function function;
    char symbol; /* of a built-in operator on scalars: + * & | ^ -, or < for the minimum and > for the maximum */
    void (*combine)(const struct operation *op, void *a, const void *b);
    void (*randomize)(const struct operation *op, void *item, size_t count);
} operation;

static inline bool is_float(lw_type type) { return type >= LW_F16 && type <= LW_F64; }
static inline bool is_signed(lw_type type) { return type >= LW_I8 && type <= LW_I64; }
/* True for a handful of `count` items. */
static inline bool rarely(size_t count) { return random_below(count + 8) < 6; }
long double greatest(lw_type type);
long double identity(const operation *op);

operation built_in(char symbol, lw_type input, lw_type accumulator, lw_type output);
/* These do not commute, and no item is ever forgotten: maps x * scale + shift, and matrices of side 2 or 8. */
operation affine_maps(void);
operation matrices(int side);
/* "b ? b : a" */
operation last_nonzero(void);
/* Keeps the index of a table's smaller entry. A zero that is no item would win, and other bytes index far outside. */
operation smaller_entry(void);

typedef enum { WHOLE, OFFSETS, ROWS, KEYS } split;

typedef struct {
    split by;
    lw_type marks; /* the type of the offsets or keys */
    bool has_init, has_equal, names_accumulator, reverse, in_place;
    bool is_brief;      /* fewer cases, and none of many tiles */
    size_t first_count; /* of the first case's items, unless it is 0 */
} plan;

typedef enum { INCLUSIVE, EXCLUSIVE, ADJACENT } scan_kind;

void check_reduce(operation op, plan p);
void check_argmin(lw_type type, plan p);
void check_argmax(lw_type type, plan p);
void check_scan(scan_kind kind, operation op, plan p);
/* These three split by keys whatever the plan says. */
void check_unique(plan p);
void check_run_lengths(plan p);
void check_reduce_by_key(operation op, plan p);

/* Without a stencil, the items are integers and the odd ones are selected. */
typedef struct {
    lw_type type;
    bool has_stencil, has_rest, partitions, in_place, rest_in_place, is_brief;
} selection;

#define IS_ODD LW_FN("x % 2")
void check_select(selection s);

/* Sums floats that round, from several alignments, and compares the bits of the `results` outputs. */
void check_same_bits(size_t count, size_t results, lw_status (*sum)(lw_array input, lw_array output));

#endif
