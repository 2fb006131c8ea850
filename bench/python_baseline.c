/* The C calls that python.py holds the package against, timed here from the call until the GPU is idle. */
#include <lanework.h>
#include <string.h>
#include <time.h>

/* As python.py's Data has them. `floats` and `places` are written. */
typedef struct {
    lw_array items, sorted, order, floats, places;
} arrays;

static lw_status make_call(lw_context *ctx, const char *job, const arrays *on) {
    const float limit = 0.5F;
    int64_t count;
#define IS(name) (strcmp(job, name) == 0)
    if (IS("empty kernel")) return lw_launch(ctx, "LW_KERNEL void k(void) {}", "k", (lw_dim3){0}, (lw_dim3){0}, NULL);
    if (IS("replace_if")) return lw_replace_copy_if(ctx, on->items, on->floats, LW_FN("x < limit", limit), LW_VALUE(0));
    if (IS("transform")) return lw_transform(ctx, on->items, on->floats, LW_FN("2 * x + 1"));
    if (IS("gather")) return lw_gather(ctx, on->items, on->order, on->floats, NULL);
    if (IS("reduce")) return lw_reduce(ctx, on->items, lw_slice(on->floats, 0, 1), LW_SUM, NULL);
    if (IS("inclusive_scan")) return lw_inclusive_scan(ctx, on->items, on->floats, LW_SUM, NULL);
    if (IS("select")) return lw_select(ctx, on->items, on->floats, LW_HOST(&count, 1), LW_FN("x < limit", limit), NULL);
    if (IS("sort")) return lw_sort(ctx, on->items, on->floats, NULL);
    if (IS("argsort"))
        return lw_sort(ctx, on->items, lw_discard(lw_count(on->items)),
                       &(lw_sort_options){.values = lw_indices(lw_count(on->items)), .values_out = on->places});
    if (IS("top_k"))
        return lw_top_k(ctx, on->items, lw_slice(on->floats, 0, 10),
                        &(lw_top_k_options){.indices = lw_slice(on->places, 0, 10)});
    if (IS("lower_bound")) return lw_lower_bound(ctx, on->sorted, on->items, on->places, NULL);
    if (IS("histogram"))
        return lw_histogram(ctx, on->items, lw_slice(on->places, 0, 100),
                            &(lw_histogram_options){.lower = LW_VALUE(0), .upper = LW_VALUE(1)});
    return LW_ERROR_ARGUMENT;
}

/* In seconds, or -1 if the call fails or is not among these. */
double time_c_call(const char *job, uint64_t count, void *items, void *sorted, void *order, void *floats,
                   void *places) {
    static lw_context *ctx;
    const arrays on = {lw_wrap(LW_F32, items, count), lw_wrap(LW_F32, sorted, count), lw_wrap(LW_I64, order, count),
                       lw_wrap(LW_F32, floats, count), lw_wrap(LW_I64, places, count)};
    struct timespec start, end;
    if (!ctx && lw_adopt("cuda", NULL, &ctx)) return -1;
    clock_gettime(CLOCK_MONOTONIC, &start);
    if (make_call(ctx, job, &on) || lw_wait(ctx)) return -1;
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9;
}
