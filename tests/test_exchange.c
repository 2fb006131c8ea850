/* Block exchanges, loads and stores, against the definitions of their arrangements. */
#include "support.h"

typedef enum { BLOCKED, STRIPED, WARP_STRIPED, RANKED, GUARDED } arrangement;

typedef struct {
    lw_dim3 block;
    size_t items, part_size, parts;
} shape;

static size_t threads_of(const shape *s) { return (size_t)s->block.x * s->block.y * s->block.z; }

/* The number of the item at `position`, which counts thread by thread. */
static size_t number_in(const shape *s, arrangement how, size_t position, const int *ranks) {
    const size_t threads = threads_of(s), t = position / s->items, k = position % s->items;
    const size_t warp_start = t / warp_size() * warp_size();
    const size_t lanes = threads - warp_start < warp_size() ? threads - warp_start : warp_size();
    switch (how) {
    case BLOCKED: return position;
    case STRIPED: return k * threads + t;
    case WARP_STRIPED: return warp_start * s->items + k * lanes + t - warp_start;
    default: return (size_t)ranks[position];
    }
}

static void launch(const shape *s, const char *name, const lw_value *arguments) {
    char defines[120];
    snprintf(defines, sizeof defines,
             "#define THREADS %zu\n#define ITEMS %zu\n#define PART lw_u%zu\n#define PARTS %zu\n", threads_of(s),
             s->items, 8 * s->part_size, s->parts);
    launch_only("tests/kernels/exchange.h", name, defines, (lw_dim3){0}, s->block, arguments);
}

static void check_exchanges(const shape *s) {
    static const arrangement steps[][2] = {
        {BLOCKED, STRIPED}, {STRIPED, BLOCKED}, {BLOCKED, WARP_STRIPED}, {WARP_STRIPED, BLOCKED}, {RANKED, BLOCKED},
        {GUARDED, STRIPED}, {STRIPED, RANKED},  {GUARDED, STRIPED},      {RANKED, STRIPED},       {GUARDED, STRIPED}};
    enum { MAX_TILE = 8192, MAX_BYTES = 40000 };
    static _Alignas(16) uint8_t input[MAX_BYTES], output[LENGTH(steps) * MAX_BYTES], flags[MAX_TILE];
    static int ranks[MAX_TILE], holder[MAX_TILE];
    const size_t tile = threads_of(s) * s->items, size = s->part_size * s->parts;
    for (size_t k = 0; k < tile * size; k++) input[k] = (uint8_t)random_below(256);
    for (size_t k = 0; k < tile; k++) {
        const size_t other = random_below(k + 1);
        ranks[k] = ranks[other];
        ranks[other] = (int)k;
        flags[k] = random_below(3) != 0;
    }
    launch(s, "exchange_all", LW_ARGS(ALL(input), ALL(ranks), ALL(flags), ALL(output)));
    for (size_t step = 0; step < LENGTH(steps); step++) {
        for (size_t k = 0; k < tile; k++)
            holder[number_in(s, steps[step][0], k, ranks)] = steps[step][0] != GUARDED || flags[k] ? (int)k : -1;
        for (size_t k = 0; k < tile; k++) {
            const int from = holder[number_in(s, steps[step][1], k, ranks)];
            if (from >= 0) assert_memory_equal(output + (step * tile + k) * size, input + (size_t)from * size, size);
        }
    }
}

static void check_load_and_store(const shape *s, int layout, int64_t valid) {
    static const arrangement layouts[] = {BLOCKED, BLOCKED, BLOCKED, STRIPED, WARP_STRIPED};
    const size_t tile = threads_of(s) * s->items, size = s->part_size * s->parts;
    const size_t count = valid < 0 ? 0 : (size_t)valid < tile ? (size_t)valid : tile;
    sample input = make_sample(LW_U8, s->part_size, count * size),
           output = make_sample(LW_U8, s->part_size, count * size);
    sample registers = make_sample(LW_U8, s->part_size, tile * size);
    launch(s, "load_and_store", LW_ARGS(publish(&input), publish(&registers), publish(&output), valid, layout));
    memcpy(output.items, input.items, count * size);
    for (size_t k = 0; k < tile; k++) {
        const size_t number = number_in(s, layouts[layout], k, NULL);
        if (number < count) memcpy(registers.items + k * size, input.items + number * size, size);
    }
    CHECK(input);
    CHECK(registers);
    CHECK(output);
}

static void check_shape(const shape *s) {
    check_exchanges(s);
    const int64_t tile = (int64_t)(threads_of(s) * s->items);
    for (int layout = 0; layout < 5; layout++) {
        const int64_t counts[] = {tile, INT64_MAX, tile - 1, (int64_t)random_below((uint64_t)tile), 0, -5};
        for (size_t k = 0; k < LENGTH(counts); k++) check_load_and_store(s, layout, counts[k]);
    }
}

TEST(chosen_shapes) {
    const shape shapes[] = {{{128, 1, 1}, 8, 4, 1}, {{1, 1, 1}, 1, 2, 1},  {{40, 1, 1}, 16, 8, 1},
                            {{3, 2, 7}, 32, 1, 1},  {{8, 8, 1}, 24, 4, 1}, {{32, 16, 2}, 4, 8, 1},
                            {{65, 1, 1}, 8, 4, 3},  {{16, 1, 1}, 6, 8, 4}};
    for (size_t k = 0; k < LENGTH(shapes); k += kernel_stride()) check_shape(&shapes[k]);
}

TEST(random_shapes) {
    for (size_t round = 0; round < 4; round += kernel_stride()) {
        shape s = {
            .items = 1 + random_below(8), .part_size = (size_t)1 << random_below(4), .parts = 1 + random_below(3)};
        s.block =
            (lw_dim3){1 + (uint32_t)random_below(20), 1 + (uint32_t)random_below(4), 1 + (uint32_t)random_below(2)};
        check_shape(&s);
    }
}

TEST(items_convert_on_the_way) {
    _Alignas(16) int16_t input[160];
    double output[160];
    for (int k = 0; k < 160; k++) input[k] = (int16_t)(k - 80);
    launch(&(shape){{40, 1, 1}, 4, 4, 1}, "convert", LW_ARGS(ALL(input), ALL(output)));
    for (int k = 0; k < 160; k++) assert_true(output[k] == k - 80);
}

SUITE(T(chosen_shapes), T(random_shapes), T(items_convert_on_the_way))
