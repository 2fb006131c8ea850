/* What the tests share. They run on LANEWORK_DEVICE, from the repository's root, with the seed LANEWORK_TEST_SEED. */
#ifndef LW_TESTS_SUPPORT_H
#define LW_TESTS_SUPPORT_H

#include <lanework.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

extern lw_context *ctx;

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define ALL(array) LW_HOST(array, LENGTH(array))
#define HOLDS(got, type, ...) assert_memory_equal(got, ((type[]){__VA_ARGS__}), sizeof((type[]){__VA_ARGS__}))

void expect_status(lw_status got, lw_status wanted, const char *text, const char *file, int line);
#define OK(call) expect_status(call, LW_OK, "", __FILE__, __LINE__)
/* The call fails with this status, and its message holds `text`. */
#define FAILS(call, status, text) expect_status(call, status, text, __FILE__, __LINE__)
#define REFUSED(call, text) FAILS(call, LW_ERROR_ARGUMENT, text)

#define TEST(name) static void name(__attribute__((unused)) void **state)
int run_suite(const char *name, const struct CMUnitTest *tests, size_t count);
#define SUITE(...)                                        \
    int main(void) {                                      \
        const struct CMUnitTest tests[] = {__VA_ARGS__};  \
        return run_suite(__FILE__, tests, LENGTH(tests)); \
    }
#define T(name) cmocka_unit_test(name)

bool runs_on(const char *backend);
static inline const lw_device_info *device(void) { return lw_device_of(ctx); }
/* The cpu and sim back ends, which run in this process and on its fibers. */
static inline bool runs_on_fibers(void) { return runs_on("cpu") || runs_on("sim"); }
uint32_t warp_size(void);
uint64_t random_below(uint64_t limit);
/* Of a long row of similar kernels or large cases, a run takes one in this many: LANEWORK_TEST_STRIDE, or else 1. */
size_t kernel_stride(void);
/* Enough items that the device works in tiles, and not with a thread for each. */
size_t tiled_count(void);
/* Anything from nothing to several tiles. */
size_t random_count(void);
/* `prefix`, then the file's text. The caller frees it. */
char *kernel_source(const char *prefix, const char *path);
/* Compiles just that kernel of the file. */
void launch_only(const char *path, const char *name, const char *defines, lw_dim3 grid, lw_dim3 block,
                 const lw_value *arguments);

/* Scalars as numbers, by means that share nothing with the library. Storing rounds to nearest even. */
long double number_at(lw_type type, const void *item);
void store_number(lw_type type, void *item, long double number);
/* The default order, on such numbers. */
static inline bool is_less(long double a, long double b) { return !isnan(a) && (isnan(b) || a < b); }

/* An array of random bytes at a random alignment, on the device or the host, between guard bytes or at the very edge
 * of its allocation. A test edits `items`, publishes them, makes them what it expects, and checks. */
typedef struct {
    lw_type type;
    size_t size, count, before, total;
    char *items;
    lw_array whole, array;
    char *host;
} sample;

sample make_sample(lw_type type, size_t alignment, size_t count);
sample scalar_sample(lw_type type, size_t count, unsigned numbers_below);
static inline char *item_of(const sample *s, size_t i) { return s->items + i * s->size; }
static inline long double number_of(const sample *s, size_t i) { return number_at(s->type, item_of(s, i)); }
static inline void set_number(const sample *s, size_t i, long double number) {
    store_number(s->type, item_of(s, i), number);
}
lw_array publish(const sample *s);
/* Also frees it. */
#define CHECK(sample) check_sample(&(sample), __FILE__, __LINE__)
void check_sample(sample *s, const char *file, int line);

#endif
