/* Lanework: whole-array algorithms for GPUs and CPUs. The manual is in docs/. */
#ifndef LANEWORK_H
#define LANEWORK_H

#include <lanework/half.h>
#include <stddef.h>
#include <stdint.h>

#define LW_VERSION "0.1.0"
#define LW_API __attribute__((visibility("default")))

#if defined(__cplusplus)
extern "C" {
#endif

/* Errors */

typedef enum lw_status {
    LW_OK,
    LW_ERROR_ARGUMENT,    /* bad input; nothing was written */
    LW_ERROR_COMPILE,     /* a mistake in a function's or kernel's text; nothing was written */
    LW_ERROR_UNAVAILABLE, /* no such device, driver or compiler */
    LW_ERROR_MEMORY,      /* out of host or device memory */
    LW_ERROR_FAULT,       /* bad input that only the device could see, such as an index out of range */
    LW_ERROR_DEVICE       /* the driver or the system failed */
} lw_status;

/* Why this thread's last failed call failed. */
LW_API const char *lw_last_error(void);
/* Sets that message, for a library that is built on this one. Arguments may point into the old message. */
LW_API void lw_set_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Contexts: one queue on one device, for one thread at a time */

typedef struct lw_context lw_context;

typedef struct lw_device_info {
    char name[16];         /* for lw_open */
    char description[496]; /* the hardware, or why it is unavailable */
    lw_bool is_available, is_gpu;
    /* Only an OpenCL device can lack any of these. Without the last, a whole block must reach each shuffle and vote. */
    lw_bool has_f64, has_64_bit_atomics, has_shuffles, has_independent_warps;
    uint32_t warp_size, max_block_threads, max_shared_bytes;
    uint32_t multiprocessors; /* of a GPU, or the threads of a CPU */
} lw_device_info;

/* `name` is "cuda", "hip" or "opencl", each also with ":N", or "cpu", or "sim", also with ":8", ":16" or ":64"
 * for its lanes. NULL means LANEWORK_DEVICE, else the best GPU, else "cpu". */
LW_API lw_status lw_open(const char *name, lw_context **ctx);
/* The same, but where the name leaves the GPU open, it is the back end's nth, modulo their number. */
LW_API lw_status lw_open_nth(const char *name, uint32_t n, lw_context **ctx);
/* A context on the caller's CUDA or HIP stream, which must outlive it, or in-order cl_command_queue, which it retains.
 * `name` is "cuda", "hip" or "opencl", each also with ":N". A NULL stream is the default one of that GPU, or else of
 * the current one. */
LW_API lw_status lw_adopt(const char *name, void *stream, lw_context **ctx);
/* Waits, frees the context and its arrays, and returns any fault not yet reported. */
LW_API lw_status lw_close(lw_context *ctx);
LW_API lw_status lw_wait(lw_context *ctx);
/* While this is set, an algorithm or lw_launch checks its operands, compiles, takes its scratch memory, and returns
 * without touching an array. */
LW_API lw_status lw_set_dry_run(lw_context *ctx, lw_bool is_dry);
LW_API lw_bool lw_is_dry_run(const lw_context *ctx);
LW_API const lw_device_info *lw_device_of(const lw_context *ctx);
/* The context's CUstream, hipStream_t or cl_command_queue, or NULL where there is none. */
LW_API void *lw_stream(const lw_context *ctx);
/* Fills up to `capacity` entries and returns how many there are. An unavailable back end has one. */
LW_API size_t lw_list_devices(lw_device_info *devices, size_t capacity);

/* Both functions get the context's stream, and must be ordered on it: work that is queued may still use what is
 * released. `allocate` returns device memory that is aligned to 256 bytes, or NULL. */
typedef struct lw_allocator {
    void *(*allocate)(void *user, size_t size, void *stream);
    void (*release)(void *user, void *memory, size_t size, void *stream);
    void *user;
} lw_allocator;

/* For the context's arrays and scratch, before it has any. Not for OpenCL. */
LW_API lw_status lw_set_allocator(lw_context *ctx, const lw_allocator *allocator);

/* Types */

typedef uint32_t lw_type;
enum { LW_BOOL = 1, LW_I8, LW_I16, LW_I32, LW_I64, LW_U8, LW_U16, LW_U32, LW_U64, LW_F16, LW_BF16, LW_F32, LW_F64 };

/* Behind LW_STRUCT. `fields` is the text between the braces. */
LW_API lw_type lw_struct_type(const char *name, const char *fields, size_t size, size_t alignment);
/* An item's bytes, or 0 for no valid type. */
LW_API size_t lw_size_of(lw_type type);

/* Arrays, values and functions are plain values that may be stored, copied and returned. Building one cannot fail: a
 * bad one is refused by the call that uses it. All zeros means none. */

#define LW_TERM_WORDS 32

typedef struct lw_term {
    const struct lw_shape *shape;
    uint64_t count;
    uint64_t words[LW_TERM_WORDS];
} lw_term;

typedef struct lw_array {
    lw_term term;
} lw_array;

typedef struct lw_function {
    lw_term term;
} lw_function;

/* A scalar, a struct, a zip's item or an array, with the name that it has as a capture or a column. Lists of values end
 * with one that is all zeros; NULL is the empty list. */
typedef struct lw_value {
    lw_term term;
    const char *name;
} lw_value;

LW_API lw_status lw_alloc(lw_context *ctx, lw_type type, uint64_t count, lw_array *array);
/* The same, but from outside CUDA's or HIP's memory pool, so that MPI can map it into other processes. It may wait. */
LW_API lw_status lw_alloc_unpooled(lw_context *ctx, lw_type type, uint64_t count, lw_array *array);
/* Frees after the calls already queued. */
LW_API lw_status lw_free(lw_context *ctx, lw_array array);
/* Host memory that CUDA and HIP copy at the bus's full speed; elsewhere it is ordinary. Free it before lw_close. */
LW_API lw_status lw_alloc_pinned(lw_context *ctx, size_t size, void **memory);
LW_API lw_status lw_free_pinned(lw_context *ctx, void *memory);
/* The first item's address for plain memory or a slice of it. NULL for an OpenCL buffer and for any other view. */
LW_API void *lw_data(lw_array array);
/* The cl_mem of an OpenCL array or a slice of it, else NULL. `byte_offset`, unless NULL, gets the first item's place.
 */
LW_API void *lw_cl_mem(lw_array array, uint64_t *byte_offset);
LW_API uint64_t lw_count(lw_array array);
LW_API lw_type lw_type_of(lw_array array);

LW_API lw_array lw_wrap(lw_type type, void *device_pointer, uint64_t count);
LW_API lw_array lw_wrap_cl_mem(lw_type type, void *buffer, uint64_t byte_offset, uint64_t count);
/* Behind LW_HOST and lw_host. */
LW_API lw_array lw_host_memory(lw_type type, void *pointer, uint64_t count, lw_bool is_read_only);
LW_API lw_array lw_slice(lw_array array, uint64_t first, uint64_t count);
LW_API lw_array lw_indices(uint64_t count);
LW_API lw_array lw_constant(lw_value value, uint64_t count);
LW_API lw_array lw_discard(uint64_t count);
LW_API lw_array lw_permute(lw_array array, lw_array indices);
LW_API lw_array lw_zip(const lw_value *columns);
LW_API lw_array lw_map(lw_type type, lw_array source, lw_function function);
/* For lw_launch alone: `count` items of each block's shared memory. */
LW_API lw_array lw_shared(lw_type type, uint64_t count);

LW_API lw_value lw_value_of(lw_type type, const void *item, size_t size);
LW_API lw_value lw_array_value(lw_array array);
LW_API lw_value lw_item(const lw_value *fields);
/* `name` must last until the value has been used. lw_spelled names it only if `spelling` is a plain name, or it has
 * none. */
LW_API lw_value lw_named(const char *name, lw_value value);
LW_API lw_value lw_spelled(const char *spelling, lw_value value);
LW_API lw_function lw_make_function(const char *code, const lw_value *captures);

/* Element-wise algorithms. The arrays of a call have the same count, but for a gather's source and a scatter's output.
 */

LW_API lw_status lw_replace(lw_context *ctx, lw_array data, lw_value old_value, lw_value new_value);
LW_API lw_status lw_replace_if(lw_context *ctx, lw_array data, lw_function predicate, lw_value new_value);
LW_API lw_status lw_replace_if_stencil(lw_context *ctx, lw_array data, lw_array stencil, lw_function predicate,
                                       lw_value new_value);
LW_API lw_status lw_replace_copy(lw_context *ctx, lw_array input, lw_array output, lw_value old_value,
                                 lw_value new_value);
LW_API lw_status lw_replace_copy_if(lw_context *ctx, lw_array input, lw_array output, lw_function predicate,
                                    lw_value new_value);
LW_API lw_status lw_replace_copy_if_stencil(lw_context *ctx, lw_array input, lw_array stencil, lw_array output,
                                            lw_function predicate, lw_value new_value);

LW_API lw_status lw_copy(lw_context *ctx, lw_array input, lw_array output);
LW_API lw_status lw_fill(lw_context *ctx, lw_array output, lw_value value);
/* output[i] = start + i * step */
LW_API lw_status lw_sequence(lw_context *ctx, lw_array output, lw_value start, lw_value step);
LW_API lw_status lw_transform(lw_context *ctx, lw_array input, lw_array output, lw_function function);
/* Runs `function` for each `i` below `count`, in any order. It may write to the arrays that it captures. */
LW_API lw_status lw_for_each(lw_context *ctx, uint64_t count, lw_function function);

/* With a stencil, item i moves only if the predicate holds for stencil[i], or without one if that is not zero. */
typedef struct lw_gather_options {
    lw_array stencil;
    lw_function predicate;
} lw_gather_options;

typedef struct lw_scatter_options {
    lw_array stencil;
    lw_function predicate;
    lw_bool indices_are_unique; /* a promise that saves a pass when items are structs or zips */
} lw_scatter_options;

/* output[i] = source[indices[i]] */
LW_API lw_status lw_gather(lw_context *ctx, lw_array source, lw_array indices, lw_array output,
                           const lw_gather_options *options);
/* output[indices[i]] = source[i] */
LW_API lw_status lw_scatter(lw_context *ctx, lw_array source, lw_array indices, lw_array output,
                            const lw_scatter_options *options);

/* Operators of `a` and `b` that know their identity, behind LW_SUM and its kin. They take structs and zips field by
 * field, but for the minimum and maximum, which compare them lexicographically. The difference is b - a, and is for
 * lw_adjacent_difference alone. */

LW_API lw_function lw_sum(void);
LW_API lw_function lw_product(void);
LW_API lw_function lw_minimum(void);
LW_API lw_function lw_maximum(void);
LW_API lw_function lw_bit_and(void);
LW_API lw_function lw_bit_or(void);
LW_API lw_function lw_bit_xor(void);
LW_API lw_function lw_difference(void);

/* The type of `a` and `b` in a reduction or scan whose option `accumulator` is `chosen`, which may be 0. It is 0 if an
 * array is bad. */
LW_API lw_type lw_accumulator_of(lw_array input, lw_array output, lw_function function, lw_type chosen);

/* Reductions. An output has one item, or one for each segment. A `count` or `index` has integers that can hold the
 * input's count. Here and in selections, a predicate that is all zeros tests for an item that is not zero. */

typedef struct lw_reduce_options {
    lw_value init;       /* the leftmost operand of each segment */
    lw_type accumulator; /* the type of `a` and `b` */
    lw_array segments;   /* S + 1 offsets that do not decrease */
    uint64_t row_length; /* or segments of this length, which divides the input's count */
} lw_reduce_options;

typedef struct lw_extreme_options {
    lw_array segments;
    uint64_t row_length;
} lw_extreme_options;

LW_API lw_status lw_reduce(lw_context *ctx, lw_array input, lw_array output, lw_function function,
                           const lw_reduce_options *options);
LW_API lw_status lw_count_if(lw_context *ctx, lw_array input, lw_array count, lw_function predicate);
LW_API lw_status lw_any_of(lw_context *ctx, lw_array input, lw_array output, lw_function predicate);
LW_API lw_status lw_all_of(lw_context *ctx, lw_array input, lw_array output, lw_function predicate);
/* The first index where the predicate holds, or the input's count. */
LW_API lw_status lw_find_if(lw_context *ctx, lw_array input, lw_array index, lw_function predicate);
/* The first index of the least or greatest item, or of the first NaN, counted from its segment's start. */
LW_API lw_status lw_argmin(lw_context *ctx, lw_array input, lw_array index, const lw_extreme_options *options);
LW_API lw_status lw_argmax(lw_context *ctx, lw_array input, lw_array index, const lw_extreme_options *options);

/* Scans. The output has the input's count. */

typedef struct lw_scan_options {
    lw_value init;
    lw_type accumulator;
    lw_bool reverse;   /* as if the arrays were reversed */
    lw_array segments; /* outside them the output is left as it is */
    uint64_t row_length;
    lw_array keys;     /* or a segment for each run of equal keys */
    lw_function equal; /* of neighbouring keys `a` and `b` */
} lw_scan_options;

LW_API lw_status lw_inclusive_scan(lw_context *ctx, lw_array input, lw_array output, lw_function function,
                                   const lw_scan_options *options);
LW_API lw_status lw_exclusive_scan(lw_context *ctx, lw_array input, lw_array output, lw_function function,
                                   const lw_scan_options *options);
/* output[i] = function(a = input[i - 1], b = input[i]). A segment's first item follows `init`, or is copied. */
LW_API lw_status lw_adjacent_difference(lw_context *ctx, lw_array input, lw_array output, lw_function function,
                                        const lw_scan_options *options);

/* Selections. They are stable, fill an output from its start, and leave the remainder as it is. `count` gets the number
 * of items selected, or of runs. */

typedef struct lw_select_options {
    lw_array stencil; /* what the predicate looks at, if not the input */
    lw_array rest;    /* gets the other items */
} lw_select_options;

typedef struct lw_partition_options {
    lw_array stencil;
} lw_partition_options;

typedef struct lw_unique_options {
    lw_array keys; /* what is compared, if not the input */
    lw_function equal;
} lw_unique_options;

typedef struct lw_run_length_options {
    lw_function equal;
} lw_run_length_options;

typedef struct lw_reduce_by_key_options {
    lw_value init;
    lw_type accumulator;
    lw_function equal;
} lw_reduce_by_key_options;

LW_API lw_status lw_select(lw_context *ctx, lw_array input, lw_array output, lw_array count, lw_function predicate,
                           const lw_select_options *options);
/* The selected items, then the others. The output has the input's count. */
LW_API lw_status lw_partition(lw_context *ctx, lw_array input, lw_array output, lw_array count, lw_function predicate,
                              const lw_partition_options *options);
/* The first item of each run of equal neighbours. */
LW_API lw_status lw_unique(lw_context *ctx, lw_array input, lw_array output, lw_array count,
                           const lw_unique_options *options);
LW_API lw_status lw_run_length_encode(lw_context *ctx, lw_array input, lw_array values, lw_array lengths,
                                      lw_array count, const lw_run_length_options *options);
/* The first key, and the reduced input, of each run of equal keys. */
LW_API lw_status lw_reduce_by_key(lw_context *ctx, lw_array keys, lw_array input, lw_array unique_keys, lw_array output,
                                  lw_array count, lw_function function, const lw_reduce_by_key_options *options);

/* Sorted arrays. Numbers compare by value, with -0 equal to +0 and all NaNs equal and greatest; structs and zips
 * compare field by field. */

typedef struct lw_order_options {
    lw_bool descending;
    lw_function less; /* of `a` and `b`, in place of that order */
} lw_order_options;

typedef struct lw_sort_options {
    lw_array values, values_out; /* move with the keys; lw_indices as values gives an argsort */
    lw_bool descending;
    lw_function less;
    lw_array segments; /* each is sorted by itself; outside them the outputs are left as they are */
    uint64_t row_length;
} lw_sort_options;

/* Stable. Each output has the keys' count, and may be its input. */
LW_API lw_status lw_sort(lw_context *ctx, lw_array keys, lw_array output, const lw_sort_options *options);
/* The device memory that this sort would take for itself. Nothing is compiled, allocated or run. */
LW_API lw_status lw_sort_scratch(lw_context *ctx, lw_array keys, lw_array output, const lw_sort_options *options,
                                 uint64_t *bytes);

typedef struct lw_merge_options {
    lw_array first_values, second_values, values_out;
    lw_bool descending;
    lw_function less;
} lw_merge_options;

/* Of two sorted arrays. Among equal keys, those of `first` come first. */
LW_API lw_status lw_merge(lw_context *ctx, lw_array first, lw_array second, lw_array output,
                          const lw_merge_options *options);

typedef struct lw_top_k_options {
    lw_array indices; /* gets each result's place in its row */
    lw_bool smallest;
    uint64_t row_length;
} lw_top_k_options;

/* The k greatest keys of the array or of each row, the greatest first, and among equals the earliest. The output has k
 * items for each row. */
LW_API lw_status lw_top_k(lw_context *ctx, lw_array keys, lw_array output, const lw_top_k_options *options);

LW_API lw_status lw_is_sorted(lw_context *ctx, lw_array keys, lw_array output, const lw_order_options *options);
/* output[i] = the first place, or the last, where needles[i] could be put among the sorted keys */
LW_API lw_status lw_lower_bound(lw_context *ctx, lw_array keys, lw_array needles, lw_array output,
                                const lw_order_options *options);
LW_API lw_status lw_upper_bound(lw_context *ctx, lw_array keys, lw_array needles, lw_array output,
                                const lw_order_options *options);

/* Histograms. `counts` has an integer for each bin. */

typedef struct lw_histogram_options {
    lw_value lower, upper; /* the bins divide this range evenly */
    lw_array edges;        /* or B bins lie between B + 1 edges that do not decrease */
    lw_array weights;      /* integers that the items add, in place of 1 */
} lw_histogram_options;

typedef struct lw_bincount_options {
    lw_array weights;
} lw_bincount_options;

/* A bin has its lower edge, and the last its upper edge too. Items outside the bins are left out. Even
 * edges are rounded to float for items of float or 16-bit floats. */
LW_API lw_status lw_histogram(lw_context *ctx, lw_array input, lw_array counts, const lw_histogram_options *options);
/* The items are the bins' numbers, and one that is out of range is a fault. */
LW_API lw_status lw_bincount(lw_context *ctx, lw_array input, lw_array counts, const lw_bincount_options *options);

/* The user's own kernels */

/* Zero counts as one. */
typedef struct lw_dim3 {
    uint32_t x, y, z;
} lw_dim3;

LW_API lw_status lw_launch(lw_context *ctx, const char *source, const char *name, lw_dim3 grid, lw_dim3 block,
                           const lw_value *arguments);

#if defined(__cplusplus)
}
#endif

#include <lanework/macros.h>

#endif
