/* The CPU's radix sort, at sizes and thread counts that reach each of its paths. An argsort is checked against the
 * definition, and a sort of the keys alone against that. */
#include "support.h"

#include <omp.h>

typedef enum {
    RANDOM,
    SMALL,
    RISING,
    FALLING,
    EQUAL,
    FEW,
    HEAVY,
    NEARLY_HALF,
    CLUSTERED,
    STRAYS,
    SCALES,
    TWO_HUMPS,
    NEARLY_RISING,
    SPREADS
} spread;

/* u64 keys lie in rows, and f32 keys in segments. */
typedef struct {
    lw_type type;
    size_t count, row_length, segment_count;
    int64_t *offsets;
    bool descending, in_place;
    char *keys;
} sort_case;

static uint64_t random_bits(void) { return random_below(1UL << 32) << 32 | random_below(1UL << 32); }
static uint64_t mixed(uint64_t number) { return (number + 1) * 0x9E3779B97F4A7C15U; }

/* Floats take the upper half, which gives NaNs and zeros of both signs too. */
static uint64_t draw(spread kind, size_t i, size_t count) {
    const uint64_t bits = random_bits(), step = INT64_MAX / count, low = bits >> 20 & 0xFF000000FF;
    switch (kind) {
    case SMALL: return bits & 0x800000FF000000FF;
    case RISING: return i / 3 * step;
    case FALLING: return (count - i) / 3 * step;
    case EQUAL: return 77UL << 50;
    case FEW: return bits % 7 ? mixed(bits % 7) : bits & 1UL << 63;
    case HEAVY: return bits % 8 ? mixed(0) : bits;
    /* A sample may take this key for the most, which leaves the true most to an outer bucket. */
    case NEARLY_HALF: return bits % 100 < 49 ? 0 : bits >> 2;
    case CLUSTERED: return mixed(bits % 50) + low;
    case STRAYS: return bits % 100 ? 1UL << 62 | bits >> 16 : bits;
    case SCALES: return bits >> random_below(64);
    case TWO_HUMPS: return (bits & 1) << 63 | ((1UL << 62) + (bits >> 10) * (1 + bits % 6));
    case NEARLY_RISING: return (i == count / 2 - 1 ? i + 2 : i) * step;
    default: return bits;
    }
}

static sort_case make_case(lw_type type, size_t count, spread kind) {
    const size_t size = lw_size_of(type);
    const sort_case c = {type, count, count, 1, NULL, random_below(3) == 0, random_below(2), malloc(count * size)};
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = draw(kind, i, count) >> (64 - 8 * size);
        memcpy(c.keys + i * size, &bits, size);
    }
    return c;
}

static int compare(const sort_case *c, size_t i, size_t j) {
    const uint64_t *integers = (const uint64_t *)c->keys;
    const float *floats = (const float *)c->keys;
    const int order = c->type == LW_U64                      ? (integers[i] > integers[j]) - (integers[i] < integers[j])
                      : isnan(floats[i]) || isnan(floats[j]) ? !isnan(floats[j]) - !isnan(floats[i])
                                                             : (floats[i] > floats[j]) - (floats[i] < floats[j]);
    return c->descending ? -order : order;
}

static size_t start_of(const sort_case *c, size_t k) { return c->offsets ? (size_t)c->offsets[k] : k * c->row_length; }

static void check_argsort(const sort_case *c, const char *sorted, const uint32_t *order) {
    const size_t size = lw_size_of(c->type);
    for (size_t k = 0; k < c->segment_count; k++)
        for (size_t begin = start_of(c, k), end = start_of(c, k + 1), i = begin; i < end; i++) {
            if (order[i] < begin || order[i] >= end) fail_msg("item %zu of %zu is from %u", i, c->count, order[i]);
            const int step = i > begin ? compare(c, order[i - 1], order[i]) : -1;
            if (step > 0 || (!step && order[i - 1] >= order[i]))
                fail_msg("item %zu of %zu is out of order", i, c->count);
        }
    for (size_t i = 0; i < c->count; i++) {
        if (i < start_of(c, 0) || i >= start_of(c, c->segment_count)) assert_int_equal(order[i], i);
        if (memcmp(sorted + i * size, c->keys + order[i] * size, size) != 0) fail_msg("item %zu has another's key", i);
    }
}

/* Without `order` it sorts the keys alone. The outputs start as the inputs. */
static lw_status sort(lw_context *context, const sort_case *c, char *sorted, uint32_t *order) {
    uint32_t *indices = malloc(c->count * sizeof *indices);
    for (uint32_t i = 0; order && i < c->count; i++) indices[i] = order[i] = i;
    memcpy(sorted, c->keys, c->count * lw_size_of(c->type));
    lw_sort_options options = {.descending = c->descending, .row_length = c->offsets ? 0 : c->row_length};
    if (c->offsets) options.segments = LW_HOST(c->offsets, c->segment_count + 1);
    if (order) {
        options.values = LW_HOST(c->in_place ? order : indices, c->count);
        options.values_out = LW_HOST(order, c->count);
    }
    const lw_array keys = lw_host(c->type, c->in_place ? sorted : c->keys, c->count);
    const lw_status status = lw_sort(context, keys, lw_host(c->type, sorted, c->count), &options);
    free(indices);
    return status;
}

/* Also frees its keys. */
static void check_case(lw_context *context, sort_case c) {
    int64_t whole[] = {0, (int64_t)c.count};
    if (c.type == LW_F32 && !c.offsets) c.offsets = whole;
    const size_t size = lw_size_of(c.type), bytes = c.count * size, shift = random_below(16) * size;
    char *paired = malloc(shift + bytes), *alone = malloc(shift + bytes);
    uint32_t *order = malloc(c.count * sizeof *order);
    OK(sort(context, &c, paired + shift, order));
    check_argsort(&c, paired + shift, order);
    OK(sort(context, &c, alone + shift, NULL));
    assert_true(memcmp(alone + shift, paired + shift, bytes) == 0);
    free(order);
    free(alone);
    free(paired);
    free(c.keys);
}

static lw_context *open_with(int threads) {
    lw_context *context;
    omp_set_num_threads(threads);
    OK(lw_open("cpu", &context));
    return context;
}

static void check_spreads(lw_context *context, size_t count) {
    for (spread kind = 0; kind < SPREADS; kind++) {
        check_case(context, make_case(LW_U64, count, kind));
        check_case(context, make_case(LW_F32, count, kind));
    }
}

TEST(leaves_of_every_kind) {
    lw_context *context = open_with(1);
    for (size_t count = 1; count < 20000; count += count < 100 ? 1 + count / 16 : 2 * count)
        check_spreads(context, count);
    check_spreads(context, 1 << 16);
    OK(lw_close(context));
}

TEST(splits_by_any_number_of_threads) {
    const int threads[] = {1, 5, 40};
    for (size_t k = 0; k < LENGTH(threads); k++) {
        lw_context *context = open_with(threads[k]);
        check_spreads(context, (k ? 70000 : 140000) + random_below(9000));
        OK(lw_close(context));
    }
}

TEST(the_threads_may_change_after_opening) {
    lw_context *context = open_with(4);
    for (int threads = 1; threads < 8; threads += 2) {
        omp_set_num_threads(threads);
        check_case(context, make_case(LW_U64, 100001, SCALES));
    }
    OK(lw_close(context));
}

/* These are written past the cache, and their heavy buckets are split by one thread. */
TEST(large_arrays) {
    lw_context *context = open_with(3);
    check_case(context, make_case(LW_U64, 2200003, SCALES));
    check_case(context, make_case(LW_F32, 4300003, CLUSTERED));
    OK(lw_close(context));
}

/* Lengths from 0 to half of all, and items outside at both ends. */
static sort_case make_segments(size_t count, spread kind, int64_t *offsets, size_t most) {
    sort_case c = make_case(LW_F32, count, kind);
    c.offsets = offsets;
    offsets[0] = 5;
    for (c.segment_count = 0; c.segment_count + 1 < most; c.segment_count++) {
        const uint64_t left = count - 7 - (size_t)offsets[c.segment_count];
        const uint64_t length = c.segment_count % 100 == 50 ? left / 2 : random_below(1 << random_below(9));
        offsets[c.segment_count + 1] = offsets[c.segment_count] + (int64_t)(length < left ? length : left);
    }
    return c;
}

TEST(segments_and_rows_of_mixed_lengths) {
    const size_t lengths[] = {1, 3, 32, 33, 1000, 16000, 70000};
    int64_t offsets[1000];
    for (int threads = 1; threads < 8; threads += 5) {
        lw_context *context = open_with(threads);
        for (size_t k = 0; k < LENGTH(lengths); k++) {
            check_case(context, make_segments(140000, random_below(SPREADS), offsets, LENGTH(offsets)));
            sort_case rows = make_case(LW_U64, 140000 / lengths[k] * lengths[k], random_below(SPREADS));
            rows.row_length = lengths[k];
            rows.segment_count = rows.count / lengths[k];
            check_case(context, rows);
        }
        OK(lw_close(context));
    }
}

/* Threads that sorted these at once would move each other's items in mid-split. */
TEST(long_segments_that_overlap_are_a_fault) {
    enum { COUNT = 200000 };
    static float sorted[COUNT];
    int64_t offsets[101];
    lw_context *context = open_with(64);
    sort_case c = make_case(LW_F32, COUNT, RANDOM);
    for (size_t k = 0; k < LENGTH(offsets); k++) offsets[k] = k % 2 ? COUNT : 0;
    c.offsets = offsets;
    c.segment_count = LENGTH(offsets) - 1;
    FAILS(sort(context, &c, (char *)sorted, NULL), LW_ERROR_FAULT, "offsets");
    free(c.keys);
    OK(lw_close(context));
}

TEST(scratch_is_bounded_at_any_thread_count) {
    for (int threads = 1; threads <= 1024; threads *= 4) {
        lw_context *context = open_with(threads);
        for (uint64_t count = 1, bytes; count < 1UL << 34; count += 1 + count / 2)
            for (lw_type type = LW_U8; type <= LW_U64; type++) {
                const lw_array keys = lw_wrap(type, (void *)(1UL << 40), count);
                const lw_array values = lw_wrap(LW_U32, (void *)(1UL << 44), count);
                OK(lw_sort_scratch(context, keys, keys, NULL, &bytes));
                assert_in_range(bytes, 1, count * lw_size_of(type) * 11 / 10 + (4 << 20));
                OK(lw_sort_scratch(context, keys, keys, &(lw_sort_options){.values = values, .values_out = values},
                                   &bytes));
                assert_in_range(bytes, 1, count * (lw_size_of(type) + 4) * 11 / 10 + (4 << 20));
            }
        OK(lw_close(context));
    }
}

SUITE(T(leaves_of_every_kind), T(splits_by_any_number_of_threads), T(the_threads_may_change_after_opening),
      T(large_arrays), T(segments_and_rows_of_mixed_lengths), T(long_segments_that_overlap_are_a_fault),
      T(scratch_is_bounded_at_any_thread_count))
