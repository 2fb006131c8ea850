/* Calls that are made again and again leave the process as large as it was. */
#include "folders.h"
#include <malloc.h>

typedef struct {
    long heap_bytes, mapped_pages, files;
} footprint;

static footprint measure(void) {
    OK(lw_wait(ctx));
    const int files = count_files("/proc/self/fd", "", NULL);
    char text[128];
    FILE *sizes = fopen("/proc/self/statm", "r");
    assert_true(sizes && fgets(text, sizeof text, sizes) && fclose(sizes) == 0);
    const struct mallinfo2 heap = mallinfo2();
    return (footprint){(long)(heap.uordblks + heap.hblkhd), strtol(text, NULL, 10), files};
}

/* The first tenth fills the caches. The slack is for those of malloc and of a driver. */
static void expect_no_growth(void (*round)(int), int rounds) {
    const long slack = runs_on_fibers() ? 8 << 10 : 1 << 20;
    for (int k = 0; k < rounds / 10; k++) round(k);
    const footprint before = measure();
    for (int k = 0; k < rounds; k++) round(k);
    const footprint after = measure();
    print_message("the heap grew by %ld bytes\n", after.heap_bytes - before.heap_bytes);
    assert_true(after.heap_bytes <= before.heap_bytes + slack && after.files <= before.files);
    if (runs_on_fibers()) assert_true(after.mapped_pages <= before.mapped_pages + 256);
}

enum { CALLS_IN_A_ROUND = 10 };

static void make_calls(int k) {
    const int64_t count = 1 + k % 50, shift = k;
    int64_t total = 0;
    lw_array first, second;
    OK(lw_alloc(ctx, LW_I64, count, &first));
    OK(lw_alloc(ctx, LW_I64, count, &second));
    OK(lw_transform(ctx, lw_indices(count), LW_ZIP(first, second), LW_FN("(lw_result){-x, x + shift}", shift)));
    OK(lw_sort(ctx, first, first, NULL));
    OK(lw_launch(ctx, "LW_KERNEL void add(LW_GLOBAL lw_i64 *to, lw_i64 k) { *to += k; }", "add", (lw_dim3){.x = 1},
                 (lw_dim3){.x = 1}, LW_ARGS(second, shift)));
    OK(lw_reduce(ctx, second, LW_HOST(&total, 1), LW_SUM, NULL));
    assert_int_equal(total, count * (count - 1) / 2 + (count + 1) * shift);
    REFUSED(lw_fill(ctx, first, LW_VALUE(k + 0.5)), "cannot hold");
    REFUSED(lw_copy(ctx, lw_slice(first, count + k, 1), second), "does not lie within");
    OK(lw_free(ctx, first));
    OK(lw_free(ctx, second));
}

TEST(a_million_calls_do_not_grow_memory) { expect_no_growth(make_calls, 1000000 / CALLS_IN_A_ROUND); }

static void use_a_new_context(int k) {
    lw_context *const lasting = ctx;
    lw_array forgotten;
    OK(lw_open(NULL, &ctx));
    make_calls(k);
    OK(lw_alloc(ctx, LW_U8, 1 << 16, &forgotten));
    OK(lw_close(ctx));
    ctx = lasting;
}

TEST(contexts_leave_nothing_behind) { expect_no_growth(use_a_new_context, 50); }

SUITE(T(a_million_calls_do_not_grow_memory), T(contexts_leave_nothing_behind))
