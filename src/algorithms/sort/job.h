/* A checked sort, and the engines that run one. */
#ifndef LW_ALGORITHMS_SORT_JOB_H
#define LW_ALGORITHMS_SORT_JOB_H

#include "algorithms/sort/protocol.h"
#include "jit/emit.h"

enum { LW_MAX_SORT_KERNELS = 4 };

/* Keys, or values. The spare and home stores hold each column of a zip by itself. */
typedef struct {
    lw_node input, output; /* without shapes if there are no values */
    lw_type type;          /* as they are moved: keys have their input's type, and values their output's */
    bool is_input_plain;   /* every column is memory of that type */
    bool is_home_output;   /* likewise, so what is at home has been put out */
    unsigned column_count;
    struct {
        lw_type type;
        unsigned words[LW_OUTPUT]; /* by store */
    } columns[LW_MAX_NODES];
} lw_sorted_items;

typedef struct lw_sorter lw_sorter;

typedef struct {
    /* The caller of lw_plan_sort sets these, with the input and output of `keys` and `values`. */
    lw_call *call;
    uint64_t count, segment_count, row_length; /* a whole array is one row; with offsets the length is 0 */
    lw_node offsets, less;
    bool descending;
    lw_sorted_items keys, values;

    /* Values too wide to move are fetched last, and `values` are then their indices. */
    lw_node fetched, fetched_output;
    lw_claims claims;
    bool is_in_place; /* some output is some input's memory */
    uint32_t rounds;  /* stable sorts, each by one word of the codes; 1 for the merge sorter */
    const lw_sorter *sorter;
    lw_kernel *kernels[LW_MAX_SORT_KERNELS], *chores;
} lw_sort_job;

typedef struct {
    uint64_t table_bytes; /* at LW_TABLES_WORD */
    bool uses_stores;     /* or else items go straight from the input to the output */
} lw_sort_needs;

/* An engine sees only jobs with items and segments. It keeps no plan between these steps, but works it out again. */
struct lw_sorter {
    lw_sort_needs (*needs)(const lw_sort_job *job);
    lw_status (*find_kernels)(lw_sort_job *job);
    /* One round, from lw_source() to lw_target() of kernel/items.h. */
    lw_status (*launch)(lw_sort_job *job);
};

extern const lw_sorter lw_gpu_radix_sorter, lw_cpu_radix_sorter, lw_merge_sorter, lw_place_sorter;
bool lw_suits_counted_places(const lw_sort_job *job);

/* The steps of a sort within any call. That call begins with lw_begin_sort, and may keep `own_words` words from
 * LW_OWN_SORT_WORD. Planning follows the call's last operand and its check for overlap; launching follows staging. */
enum { LW_OWN_SORT_WORD = LW_TABLES_WORD + 2 };
lw_status lw_begin_sort(lw_sort_job *job, lw_call *call, lw_context *ctx, const char *name, unsigned own_words);
lw_status lw_plan_sort(lw_sort_job *job);
lw_status lw_find_sort_kernels(lw_sort_job *job);
lw_status lw_launch_sort(lw_sort_job *job);

/* The columns are those of `guide`, which is the input or the output. */
void lw_lay_out_columns(lw_sorted_items *items, lw_node guide);
lw_status lw_add_stores(lw_call *call, lw_sorted_items *items, uint64_t count);

static inline uint32_t lw_sorted_size(const lw_sorted_items *items) { return (uint32_t)lw_size_of(items->type); }

/* True of no values too. */
static inline bool lw_is_one_column(const lw_sorted_items *items) {
    return !items->type || items->columns[0].type == items->type;
}

/* For an engine's generator: everything up to and with kernel/items.h. */
void lw_emit_sorted_items(lw_program *program, const lw_sort_job *job, uint32_t threads);

typedef struct {
    const lw_sort_job *job;
    uint64_t traits; /* whatever decides the source, besides the job's operands and the device */
} lw_sort_variant;
/* `generate` gets an lw_sort_variant. */
lw_status lw_find_sort_kernel(lw_sort_variant variant, const char *entry, void (*generate)(lw_program *, const void *),
                              lw_kernel **kernel);

#endif
