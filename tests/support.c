#include "support.h"

lw_context *ctx;
static uint64_t random_state;

void expect_status(lw_status got, lw_status wanted, const char *text, const char *file, int line) {
    if (got == wanted && strstr(lw_last_error(), text)) return;
    print_error("status %d, not %d with \"%s\": %s\n", got, wanted, text, lw_last_error());
    _fail(file, line);
}

int run_suite(const char *name, const struct CMUnitTest *tests, size_t count) {
    const char *seed = getenv("LANEWORK_TEST_SEED");
    random_state = seed ? strtoull(seed, NULL, 10) : 1;
    if (lw_open(NULL, &ctx) != LW_OK) {
        fprintf(stderr, "%s\n", lw_last_error());
        return 1;
    }
    cmocka_set_test_filter(getenv("LANEWORK_TEST_FILTER"));
    const int failures = _cmocka_run_group_tests(name, tests, count, NULL, NULL);
    if (lw_close(ctx) == LW_OK) return failures;
    fprintf(stderr, "%s\n", lw_last_error());
    return 1;
}

bool runs_on(const char *backend) { return strncmp(lw_device_of(ctx)->name, backend, strlen(backend)) == 0; }

uint32_t warp_size(void) { return lw_device_of(ctx)->warp_size; }

size_t kernel_stride(void) {
    const char *given = getenv("LANEWORK_TEST_STRIDE");
    const long stride = given ? strtol(given, NULL, 10) : 1;
    assert_true(stride > 0);
    return (size_t)stride;
}

uint64_t random_below(uint64_t limit) {
    random_state = random_state * 2862933555777941757U + 3037000493U;
    const uint64_t mixed = (random_state ^ random_state >> 32) * 0xD6E8FEB86659FD93U;
    return (mixed ^ mixed >> 32) % limit;
}

size_t tiled_count(void) {
    return (device()->is_gpu ? 300000 : runs_on("opencl") ? 20000 : 4000) + random_below(40000);
}

size_t random_count(void) {
    switch (random_below(6)) {
    case 0: return random_below(3);
    case 1: return random_below(300);
    case 2: return ((size_t)1 << (9 + random_below(7))) - 1 + random_below(3);
    default: return tiled_count();
    }
}

char *kernel_source(const char *prefix, const char *path) {
    enum { ROOM = 1 << 16 };
    char *source = calloc(ROOM, 1);
    FILE *file = fopen(path, "r");
    assert_true(source && file);
    const size_t used = (size_t)snprintf(source, ROOM, "%s", prefix);
    assert_in_range(fread(source + used, 1, ROOM - used, file), 1, ROOM - used - 1);
    fclose(file);
    return source;
}

void launch_only(const char *path, const char *name, const char *defines, lw_dim3 grid, lw_dim3 block,
                 const lw_value *arguments) {
    char prefix[160];
    snprintf(prefix, sizeof prefix, "#define ONLY\n#define ONLY_%s\n%s", name, defines);
    char *source = kernel_source(prefix, path);
    OK(lw_launch(ctx, source, name, grid, block, arguments));
    free(source);
}

static long double small_float_value(uint16_t bits, int fraction_bits) {
    const int top = (1 << (15 - fraction_bits)) - 1, exponent = (bits & 0x7FFF) >> fraction_bits;
    const int fraction = bits & ((1 << fraction_bits) - 1), scale = (exponent ? exponent : 1) - top / 2 - fraction_bits;
    long double value = ldexpl(fraction + (exponent ? 1 << fraction_bits : 0), scale);
    if (exponent == top) value = fraction ? NAN : INFINITY;
    return bits >> 15 ? -value : value;
}

/* The bits are ordered like the values, so the nearest is found by bisection. */
static uint16_t small_float_bits(long double number, int fraction_bits) {
    if (isnan(number)) return 0x7FFF;
    const long double magnitude = fabsl(number);
    const uint16_t infinity = (uint16_t)(0x8000 - (1 << fraction_bits));
    uint16_t low = 0, high = infinity;
    while (high - low > 1) {
        const uint16_t middle = (uint16_t)((low + high) / 2);
        *(small_float_value(middle, fraction_bits) <= magnitude ? &low : &high) = middle;
    }
    const long double below = small_float_value(low, fraction_bits);
    const long double gap = high == infinity ? below - small_float_value(low - 1, fraction_bits)
                                             : small_float_value(high, fraction_bits) - below;
    const bool goes_up = magnitude > below + gap / 2 || (magnitude == below + gap / 2 && low % 2);
    return (uint16_t)((goes_up ? high : low) | (signbit(number) ? 0x8000 : 0));
}

#define INTEGERS(X)     \
    X(LW_I8, int8_t)    \
    X(LW_I16, int16_t)  \
    X(LW_I32, int32_t)  \
    X(LW_I64, int64_t)  \
    X(LW_U8, uint8_t)   \
    X(LW_U16, uint16_t) \
    X(LW_U32, uint32_t) \
    X(LW_U64, uint64_t)

long double number_at(lw_type type, const void *item) {
#define LOAD(code, scalar) \
    case code: return (long double)*(const scalar *)item;
    switch (type) {
        INTEGERS(LOAD)
        LOAD(LW_BOOL, bool)
        LOAD(LW_F32, float)
        LOAD(LW_F64, double)
    default: return small_float_value(*(const uint16_t *)item, type == LW_F16 ? 10 : 7);
    }
}

void store_number(lw_type type, void *item, long double number) {
#define STORE_AS(code, scalar, value)      \
    case code:                             \
        *(scalar *)item = (scalar)(value); \
        break;
#define WRAP(code, scalar) STORE_AS(code, scalar, number < 0 ? (uint64_t)(int64_t)number : (uint64_t)number)
    switch (type) {
        INTEGERS(WRAP)
        STORE_AS(LW_BOOL, bool, number)
        STORE_AS(LW_F32, float, number)
        STORE_AS(LW_F64, double, number)
    default: *(uint16_t *)item = small_float_bits(number, type == LW_F16 ? 10 : 7);
    }
}

sample make_sample(lw_type type, size_t alignment, size_t count) {
    sample s = {.type = type, .size = lw_size_of(type), .count = count};
    s.before = random_below(3) ? random_below(40) * alignment : 0;
    s.total = s.before + count * s.size + random_below(2) * 64;
    char *bytes = malloc(s.total + 1);
    assert_non_null(bytes);
    for (size_t k = 0; k < s.total; k++) bytes[k] = (char)random_below(256);
    s.items = bytes + s.before;
    if (random_below(4) == 0) {
        s.host = malloc(s.total ? s.total : 1);
        s.whole = LW_HOST(s.host, s.total);
        s.array = lw_host(type, s.host + s.before, count);
    } else {
        OK(lw_alloc(ctx, lw_type_of(LW_HOST(bytes, 0)), s.total, &s.whole));
        s.array = runs_on("opencl") ? lw_wrap_cl_mem(type, lw_cl_mem(s.whole, NULL), s.before, count)
                                    : lw_wrap(type, (char *)lw_data(s.whole) + s.before, count);
    }
    return s;
}

sample scalar_sample(lw_type type, size_t count, unsigned numbers_below) {
    sample s = make_sample(type, lw_size_of(type), count);
    for (size_t i = 0; i < count; i++) set_number(&s, i, (long double)random_below(numbers_below));
    return s;
}

lw_array publish(const sample *s) {
    if (s->host)
        memcpy(s->host, s->items - s->before, s->total);
    else
        OK(lw_copy(ctx, LW_HOST(s->items - s->before, s->total), s->whole));
    return s->array;
}

void check_sample(sample *s, const char *file, int line) {
    char *expected = s->items - s->before, *got = s->host ? s->host : malloc(s->total + 1);
    if (!s->host) {
        OK(lw_copy(ctx, s->whole, LW_HOST(got, s->total)));
        OK(lw_free(ctx, s->whole));
    }
    size_t at = 0;
    while (at < s->total && got[at] == expected[at]) at++;
    if (at < s->total)
        print_error("byte %td of %zu items of type %u, %zu bytes into their buffer, is %#x and not %#x\n",
                    (ptrdiff_t)(at - s->before), s->count, s->type, s->before, got[at] & 255, expected[at] & 255);
    free(got);
    free(expected);
    if (at < s->total) _fail(file, line);
}
