/* Warp and block sorts against qsort, and radix ranks against their definition. */
#include "support.h"

LW_STRUCT(card, int32_t rank; uint32_t number;);

enum { BLOCKS = 12, ROOM = BLOCKS * 700 };
#define CARDS(array) lw_host(LW_TYPE(card), array, LENGTH(array))

static void launch(const char *name, const char *defines, lw_dim3 grid, lw_dim3 block, const lw_value *arguments) {
    launch_only("tests/kernels/sort.h", name, defines, grid, block, arguments);
}

static int by_rank(const void *first, const void *second) {
    const card *a = first, *b = second;
    return a->rank != b->rank ? a->rank - b->rank : (int)a->number - (int)b->number;
}

/* Cards are numbered by their place, and a value is its card's number. With noise any order will do. */
static void expect_sorted(card *given, card *keys, card *paired, const uint64_t *values, size_t count, bool is_noisy) {
    for (size_t i = 0; i < count; i++) assert_int_equal(values[i], paired[i].number);
    qsort(given, count, sizeof(card), by_rank);
    if (is_noisy) qsort(keys, count, sizeof(card), by_rank), qsort(paired, count, sizeof(card), by_rank);
    assert_memory_equal(keys, given, count * sizeof(card));
    assert_memory_equal(paired, given, count * sizeof(card));
}

/* Each group of `width` threads has its own count of valid items. */
static void check_sorts(const char *name, lw_dim3 block, int items, int width, unsigned noise) {
    static card given[ROOM], keys[ROOM], paired[ROOM];
    static uint64_t values[ROOM];
    static int64_t valids[ROOM];
    static int faults[ROOM], counts[ROOM];
    const int threads = (int)(block.x * block.y * block.z), full = width * items;
    const int64_t edges[] = {full, INT64_MAX, 0, -5, 1, full - 1, full / 2 + 1, 1L << 32};
    for (int t = 0, groups = 0; t < BLOCKS * threads; t++) {
        const int leader = t - t % threads % width, left = (threads - leader % threads) * items;
        const int room = full < left ? full : left, kind = groups % BLOCKS;
        if (t == leader) {
            valids[t] = kind < (int)LENGTH(edges) ? edges[kind] : (int64_t)random_below((uint64_t)full);
            counts[t] = valids[t] < 0 ? 0 : valids[t] < room ? (int)valids[t] : room;
            groups++;
        } else {
            counts[t] = 0;
        }
        for (int i = t * items; i < (t + 1) * items; i++) {
            const int rank = i - leader * items < counts[leader] ? (int)random_below(groups % 2 ? 1000 : 7) : -1;
            given[i] = keys[i] = paired[i] = (card){rank, values[i] = (uint64_t)i};
        }
    }
    char shape[64];
    snprintf(shape, sizeof shape, "#define THREADS %d\n#define ITEMS %d\n", threads, items);
    launch(name, shape, (lw_dim3){.x = BLOCKS}, block,
           LW_ARGS(CARDS(keys), CARDS(paired), ALL(values), ALL(valids), ALL(faults), width, noise));
    for (int t = 0, i = 0; t < BLOCKS * threads; t++, i += items) {
        expect_sorted(given + i, keys + i, paired + i, values + i, (size_t)counts[t], noise);
        assert_int_equal(faults[t], 0);
    }
    for (int i = 0; i < BLOCKS * threads * items; i++)
        if (given[i].rank < 0) expect_sorted(given + i, keys + i, paired + i, values + i, 1, false);
}

static const unsigned noises[] = {0, 1, 20, 128};

TEST(block_sorts_with_a_partial_warp) {
    for (size_t k = 0; k < LENGTH(noises); k++) check_sorts("block_sorts", (lw_dim3){11, 7, 2}, 4, 154, noises[k]);
}

TEST(warp_sorts_at_every_width_and_in_partial_warps) {
    for (int width = 1; width <= (int)warp_size(); width *= 2)
        for (size_t k = 0; k < LENGTH(noises); k += 2)
            check_sorts("warp_sorts", (lw_dim3){25, 3, 1}, 3, width, noises[k]);
}

TEST(single_keys_over_40_threads) {
    int out[2][40];
    launch("single_keys", device()->has_independent_warps ? "" : "#define WARPS_DEPEND\n", (lw_dim3){0},
           (lw_dim3){.x = 40}, LW_ARGS(LW_HOST(out[0], sizeof out / sizeof(int))));
    for (int t = 0; t < 40; t++) {
        assert_int_equal(out[0][t], t);
        if (device()->has_independent_warps) assert_int_equal(out[1][t], t / 8 == 1 ? 23 - t : t);
    }
}

/* Ranks the `digits` of each of BLOCKS tiles in place. */
static void check_ranks(lw_dim3 block, int items, int bits, uint32_t *digits, const int64_t *valids) {
    static uint32_t given[ROOM], starts[BLOCKS << 8];
    const int threads = (int)(block.x * block.y), tile = threads * items;
    char shape[80];
    snprintf(shape, sizeof shape, "#define THREADS %d\n#define ITEMS %d\n#define BITS %d\n", threads, items, bits);
    for (int i = 0; i < BLOCKS * tile; i++) given[i] = digits[i] % (1U << bits);
    launch("radix_ranks", shape, (lw_dim3){.x = BLOCKS}, block,
           LW_ARGS(LW_HOST(digits, (size_t)BLOCKS * (size_t)tile), LW_HOST(valids, BLOCKS), ALL(starts)));
    for (int b = 0, first = 0; b < BLOCKS; b++, first += tile) {
        uint32_t rank = 0;
        for (uint32_t digit = 0; digit < 1U << bits; digit++) {
            assert_int_equal(starts[((uint32_t)b << bits) + digit], rank);
            for (int i = 0; i < tile && i < valids[b]; i++)
                if (given[first + i] == digit) assert_int_equal(digits[first + i], rank++);
        }
        for (int i = (int)rank; i < tile; i++) assert_int_equal(digits[first + i], i);
    }
}

TEST(forty_threads_rank_their_keys) {
    uint32_t keys[BLOCKS * 40];
    int64_t valids[BLOCKS];
    if (!device()->has_shuffles) skip();
    for (uint32_t i = 0; i < LENGTH(keys); i++) keys[i] = 7 * i % 40, valids[i / 40] = 40;
    check_ranks((lw_dim3){40, 1, 1}, 1, 6, keys, valids);
    for (uint32_t i = 0; i < LENGTH(keys); i++) assert_int_equal(keys[i], 7 * i % 40);
}

TEST(ranks_are_stable_and_ignore_high_bits) {
    enum { ITEMS = 3, TILE = 150 * ITEMS };
    static uint32_t digits[BLOCKS * TILE];
    const int64_t valids[BLOCKS] = {TILE, TILE, INT64_MAX, 0, -5, 1, TILE - 1, 96, 193, 400, 1L << 32, TILE};
    if (!device()->has_shuffles) skip();
    for (size_t i = 0; i < LENGTH(digits); i++)
        digits[i] = (uint32_t)(i / TILE % 2 ? random_below(1L << 32) : 255 - random_below(3));
    check_ranks((lw_dim3){25, 6, 1}, ITEMS, 8, digits, valids);
}

SUITE(T(block_sorts_with_a_partial_warp), T(warp_sorts_at_every_width_and_in_partial_warps),
      T(single_keys_over_40_threads), T(forty_threads_rank_their_keys), T(ranks_are_stable_and_ignore_high_bits))
