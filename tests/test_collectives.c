/* Warp and block collectives, against their definitions. Results are spans, which say what items went into them. */
#include "support.h"

LW_STRUCT(span, int32_t first; uint16_t count, inits;);

enum { REDUCE, INCLUSIVE, EXCLUSIVE, SEGMENTED, HEAD_FLAG = 2 * SEGMENTED, DIFFERENCE, FORMS };

#define SPANS(array) lw_host(LW_TYPE(span), array, sizeof(array) / sizeof(span))
static const span no_item = {-9, 1, 0};

static void launch(const char *name, const char *defines, lw_dim3 grid, lw_dim3 block, const lw_value *arguments) {
    launch_only("tests/kernels/collectives.h", name, defines, grid, block, arguments);
}

static span run_of(int begin, int end, int inits) {
    return (span){begin < end ? begin : 0, (uint16_t)(end - begin), (uint16_t)inits};
}

/* For item i of those from `begin` to `end`. */
static span expected(int form, int i, int begin, int end, const uint8_t *heads) {
    if (form == HEAD_FLAG) return (span){i == begin || i % 5 == 0, 0, 0};
    if (form == DIFFERENCE) return run_of(i - (i > begin), i + 1, 0);
    int head = i, next = i + 1;
    while (head > begin && !(form >= SEGMENTED && heads[head])) head--;
    while (next < end && !(form >= SEGMENTED && heads[next])) next++;
    const int kind = form % SEGMENTED;
    return run_of(head, kind == REDUCE ? next : i + (kind == INCLUSIVE), kind == EXCLUSIVE);
}

static void expect_span(span got, span wanted, int form, int i) {
    if (memcmp(&got, &wanted, sizeof got) == 0) return;
    fail_msg("form %d gives %d {%d, %d, %d}, not {%d, %d, %d}", form, i, got.first, got.count, got.inits, wanted.first,
             wanted.count, wanted.inits);
}

/* From every item a head to several warps without one. */
static void draw_heads(uint8_t *heads, int count) {
    const uint64_t spacing = (uint64_t)1 << random_below(10);
    for (int i = 0; i < count; i++) heads[i] = random_below(spacing) ? 0 : 6;
}

static void check_warp_forms(lw_dim3 block, int width, int valid) {
    enum { BLOCKS = 2, ROOM = BLOCKS * 140 };
    static span all[ROOM], some[ROOM], out[FORMS + SEGMENTED][ROOM];
    static uint8_t heads[ROOM];
    static int faults[ROOM];
    const int threads = (int)(block.x * block.y), count = BLOCKS * threads;
    draw_heads(heads, count);
    for (int i = 0; i < count; i++) {
        all[i] = run_of(i, i + 1, 0);
        some[i] = i % threads % width < valid ? all[i] : no_item;
    }
    launch("warp_forms", "", (lw_dim3){.x = BLOCKS}, block,
           LW_ARGS(SPANS(all), SPANS(some), ALL(heads), SPANS(out), ALL(faults), (int)ROOM, width, valid));
    for (int i = 0; i < count; i++) {
        const int begin = i - i % threads % width, left = threads - begin % threads;
        const int end = begin + (width < left ? width : left), valid_end = begin + valid < end ? begin + valid : end;
        const span idle[] = {run_of(begin, valid_end, 0), no_item, run_of(0, 0, 1)};
        for (int form = 0; form < FORMS; form++)
            expect_span(out[form][i], expected(form, i, begin, end, heads), form, i);
        for (int form = 0; form < SEGMENTED; form++)
            expect_span(out[FORMS + form][i], i < valid_end ? expected(form, i, begin, valid_end, heads) : idle[form],
                        FORMS + form, i);
        assert_int_equal(faults[i], 0);
    }
}

TEST(warp_forms_at_every_width_and_in_partial_warps) {
    const lw_dim3 blocks[] = {{16, 8, 1}, {1, 65, 1}, {3, 2, 1}, {9, 7, 1}, {20, 7, 1}};
    for (int width = 1; width <= (int)warp_size(); width *= 2)
        for (size_t k = 0; k < LENGTH(blocks); k++)
            check_warp_forms(blocks[k], width, 1 + (int)random_below((uint64_t)width + 1));
}

/* The tile's items are numbered from `first`, and those from `begin` came before as the carry. */
static void check_tile(const span *out, int threads, int items, int begin, int first, int end, const uint8_t *heads) {
    for (int form = 0; form < FORMS; form++) {
        const int carried = form < SEGMENTED ? INCLUSIVE : SEGMENTED + INCLUSIVE;
        const span carry = begin == end        ? run_of(0, 0, 0)
                           : form >= HEAD_FLAG ? run_of(end - 1, end, 0)
                                               : expected(carried, end - 1, begin, end, heads);
        for (int n = 0; n < threads * items; n++) {
            const int i = first + n, kept = (n / items * FORMS + form) * (items + 1);
            const span idle = form == HEAD_FLAG ? (span){heads[i] != 0, 0, 0} : no_item;
            const span wanted = i >= end         ? idle
                                : form == REDUCE ? run_of(i, i + 1, 0)
                                                 : expected(form, i, begin, end, heads);
            expect_span(out[kept + n % items], wanted, form, i);
            expect_span(out[kept + items], carry, FORMS + form, i);
        }
    }
}

/* Each block has its own count and heads, and every other one a carry. */
static void check_block_forms(lw_dim3 block, int items) {
    enum { BLOCKS = 48, ROOM = BLOCKS * 640 };
    static span input[ROOM], carries[BLOCKS], out[2 * FORMS * ROOM];
    static uint8_t heads[ROOM];
    static int faults[ROOM];
    const int threads = (int)(block.x * block.y * block.z), tile = threads * items, warp = (int)warp_size() * items;
    const int64_t edges[] = {tile, INT64_MAX, 0, -5, 1, tile - 1, warp - items, warp, warp + 1, 1L << 32};
    int64_t valids[BLOCKS];
    int ends[BLOCKS];
    for (int b = 0; b < BLOCKS; b++) {
        const int first = b * tile;
        valids[b] = b < 2 * (int)LENGTH(edges) ? edges[b / 2] : b % 3 ? (int64_t)random_below((uint64_t)tile) : tile;
        ends[b] = first + (valids[b] < 0 ? 0 : valids[b] < tile ? (int)valids[b] : tile);
        carries[b] = run_of(first - b % 2, first, 0);
        draw_heads(heads + first, tile);
        if (b % 8 == 1) heads[first] = 1;
        for (int i = first; i < first + tile; i++) input[i] = i < ends[b] ? run_of(i, i + 1, 0) : no_item;
    }
    char shape[64];
    snprintf(shape, sizeof shape, "#define THREADS %d\n#define ITEMS %d\n", threads, items);
    launch("block_forms", shape, (lw_dim3){BLOCKS / 2, 2, 1}, block,
           LW_ARGS(SPANS(input), ALL(heads), SPANS(carries), ALL(valids), SPANS(out), ALL(faults)));
    for (int b = 0, kept = 0; b < BLOCKS; b++, kept += threads * FORMS * (items + 1))
        check_tile(out + kept, threads, items, b * tile - b % 2, b * tile, ends[b], heads);
    for (int t = 0; t < BLOCKS * threads; t++) assert_int_equal(faults[t], 0);
}

/* The rakers' last run is partial too. */
TEST(block_forms_with_a_partial_warp) { check_block_forms((lw_dim3){11, 7, 2}, 3); }

TEST(block_forms_with_many_warps_and_single_items) { check_block_forms((lw_dim3){20, 32, 1}, 1); }

TEST(single_values_over_50_threads) {
    int out[13][50];
    launch("single_values", device()->has_independent_warps ? "" : "#define WARPS_DEPEND\n", (lw_dim3){0},
           (lw_dim3){.x = 50}, LW_ARGS(LW_HOST(out[0], sizeof out / sizeof(int))));
    for (int t = 0; t < 50; t++) {
        const int warp_start = t - t % (int)warp_size(), head = t / 20 * 20;
        assert_int_equal(out[0][t], 1275);
        assert_int_equal(out[1][t], t < 4 ? 0 : t - (t - 4) % 9);
        assert_int_equal(out[2][t], 100 + t * (t + 1) / 2);
        assert_int_equal(out[3][t], t < 40 ? head + 19 : 49);
        assert_int_equal(out[4][t], head);
        assert_int_equal(out[5][t], 7 + t - head);
        assert_int_equal(out[6][t], t % 3 == 0);
        assert_int_equal(out[7][t], t ? 2 * t - 1 : 5);
        assert_int_equal(out[8][t], -3 - warp_start);
        assert_int_equal(out[9][t], 89 - warp_start);
        assert_int_equal(out[10][t], 7 + t % 4 * 2);
        assert_int_equal(out[11][t], 3331);
        if (device()->has_independent_warps) assert_int_equal(out[12][t], t / 8 == 1 ? 92 : t);
    }
}

/* Copies of `value`, with a NaN at `nan_at`. */
static void check_running(float value, int count, int nan_at) {
    static float input[65 * 128], maxima[LENGTH(input)];
    static int64_t sums[LENGTH(input)];
    for (int i = 0; i < count; i++) input[i] = i == nan_at ? NAN : value;
    launch("running", "", (lw_dim3){0}, (lw_dim3){.x = 64}, LW_ARGS(ALL(input), ALL(sums), ALL(maxima), count));
    for (int i = 0; i < count; i++) {
        assert_int_equal(sums[i], value < 0 ? -i - 1 : i + 1);
        assert_true(i < nan_at ? maxima[i] == value : isnan(maxima[i]));
    }
}

TEST(a_carry_runs_through_many_tiles) {
    const int tiles[] = {1, 32, 33, 64, 65};
    for (size_t k = 0; k < LENGTH(tiles); k++) check_running(1, 128 * tiles[k], INT32_MAX);
}

TEST(zero_is_not_taken_as_an_identity) { check_running(-3, 1025, INT32_MAX); }

TEST(a_nan_wins_the_maximum) { check_running(2, 300, 77); }

SUITE(T(warp_forms_at_every_width_and_in_partial_warps), T(block_forms_with_a_partial_warp),
      T(block_forms_with_many_warps_and_single_items), T(single_values_over_50_threads),
      T(a_carry_runs_through_many_tiles), T(zero_is_not_taken_as_an_identity), T(a_nan_wins_the_maximum))
