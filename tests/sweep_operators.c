/* The operators that the sweeps are tested with, each beside a reference in plain C. */
#include "sweep_support.h"

LW_STRUCT(affine, uint32_t scale, shift;);
LW_STRUCT(matrix2, uint32_t m[4];);
LW_STRUCT(matrix8, uint32_t m[64];);

long double greatest(lw_type type) {
    if (is_float(type)) return INFINITY;
    return type == LW_BOOL ? 1 : ldexpl(1, 8 * (int)lw_size_of(type) - is_signed(type)) - 1;
}

static uint64_t as_bits(long double number) { return number < 0 ? (uint64_t)(int64_t)number : (uint64_t)number; }

static long double apply(char symbol, bool wraps, long double a, long double b) {
    switch (symbol) {
    case '+': return wraps ? (long double)(as_bits(a) + as_bits(b)) : a + b;
    case '-': return wraps ? (long double)(as_bits(b) - as_bits(a)) : b - a;
    case '*': return wraps ? (long double)(as_bits(a) * as_bits(b)) : a * b;
    case '&': return (long double)(as_bits(a) & as_bits(b));
    case '|': return (long double)(as_bits(a) | as_bits(b));
    case '^': return (long double)(as_bits(a) ^ as_bits(b));
    case '<': return b < a ? b : a;
    default: return b > a ? b : a;
    }
}

static void combine_numbers(const operation *op, void *a, const void *b) {
    const lw_type type = op->accumulator;
    store_number(type, a, apply(op->symbol, !is_float(type), number_at(type, a), number_at(type, b)));
}

/* Floats stay exact in any grouping, and results do not settle after the first few items. */
static void randomize_number(const operation *op, void *item, size_t count) {
    const uint64_t bit = (uint64_t)1 << random_below(8 * lw_size_of(op->input));
    uint64_t bits = random_below(UINT64_MAX);
    if (op->symbol == '*') bits |= 1;
    if (op->symbol == '&') bits = rarely(count) ? ~bit : UINT64_MAX;
    if (op->symbol == '|') bits = rarely(count) ? bit : 0;
    long double number = (long double)bits;
    if (op->input == LW_BOOL || is_float(op->accumulator)) number = (long double)random_below(2);
    if (is_float(op->input)) {
        const int reach = op->symbol == '<' || op->symbol == '>' ? 30000 : 8;
        number = op->symbol == '*' ? 2 * number - 1 : ((long double)random_below(2 * reach + 1) - reach) / 4;
    }
    store_number(op->input, item, number);
}

operation built_in(char symbol, lw_type input, lw_type accumulator, lw_type output) {
    static const char symbols[] = "+*<>&|^-";
    const lw_function functions[] = {LW_SUM,     LW_PRODUCT, LW_MIN,     LW_MAX,
                                     LW_BIT_AND, LW_BIT_OR,  LW_BIT_XOR, LW_DIFFERENCE};
    const lw_function function = functions[strchr(symbols, symbol) - symbols];
    return (operation){input, accumulator, output, function, symbol, combine_numbers, randomize_number};
}

long double identity(const operation *op) {
    const long double top = greatest(op->accumulator);
    switch (op->symbol) {
    case '*': return 1;
    case '&': return -1;
    case '<': return top;
    case '>': return is_float(op->accumulator) || is_signed(op->accumulator) ? -top - 1 : 0;
    default: return 0;
    }
}

static operation custom(lw_type type, lw_function function, void (*combine)(const operation *, void *, const void *),
                        void (*randomize)(const operation *, void *, size_t)) {
    return (operation){type, type, type, function, 0, combine, randomize};
}

#define UNUSED __attribute__((unused))

static void compose(UNUSED const operation *op, void *a, const void *b) {
    affine *first = a;
    const affine *second = b;
    *first = (affine){first->scale * second->scale, first->shift * second->scale + second->shift};
}

static void randomize_map(UNUSED const operation *op, void *item, UNUSED size_t count) {
    const uint64_t bits = random_below(UINT64_MAX);
    *(affine *)item = (affine){(uint32_t)bits | 1, (uint32_t)(bits >> 32)};
}

operation affine_maps(void) {
    return custom(LW_TYPE(affine), LW_FN("(affine){a.scale * b.scale, a.shift * b.scale + b.shift}"), compose,
                  randomize_map);
}

static int side_of(const operation *op) { return op->input == LW_TYPE(matrix2) ? 2 : 8; }

static void multiply(const operation *op, void *a, const void *b) {
    const int n = side_of(op);
    const uint32_t *left = a, *right = b;
    uint32_t product[64] = {0};
    for (int row = 0; row < n; row++)
        for (int column = 0; column < n; column++)
            for (int k = 0; k < n; k++) product[row * n + column] += left[row * n + k] * right[k * n + column];
    memcpy(a, product, lw_size_of(op->input));
}

/* An odd diagonal over even entries makes the determinant odd, so that long products do not decay to zero. */
static void randomize_matrix(const operation *op, void *item, UNUSED size_t count) {
    const int n = side_of(op);
    uint32_t *entries = item;
    for (int k = 0; k < n * n; k++) {
        const uint32_t bits = (uint32_t)random_below(UINT32_MAX);
        entries[k] = k / n == k % n ? bits | 1 : k / n > k % n ? bits & ~1U : bits;
    }
}

operation matrices(int side) {
    const lw_function product =
        LW_FN("{ const int n = sizeof a.m == 16 ? 2 : 8; lw_result c;"
              "  for (int e = 0; e < n * n; e++) {"
              "      c.m[e] = 0;"
              "      for (int k = 0; k < n; k++) c.m[e] += a.m[e / n * n + k] * b.m[k * n + e % n];"
              "  }"
              "  return c; }");
    return custom(side == 2 ? LW_TYPE(matrix2) : LW_TYPE(matrix8), product, multiply, randomize_matrix);
}

static void keep_nonzero(UNUSED const operation *op, void *a, const void *b) {
    if (*(const int32_t *)b) *(int32_t *)a = *(const int32_t *)b;
}

static void randomize_sparse(UNUSED const operation *op, void *item, size_t count) {
    *(int32_t *)item = rarely(count / 8) ? (int32_t)random_below(1000) : 0;
}

operation last_nonzero(void) { return custom(LW_I32, LW_FN("b ? b : a"), keep_nonzero, randomize_sparse); }

static const int32_t entries[] = {-1, 9, 4, 6, 4, 9, 2, 2};

static void keep_smaller_entry(UNUSED const operation *op, void *a, const void *b) {
    if (entries[*(const int32_t *)b] < entries[*(int32_t *)a]) *(int32_t *)a = *(const int32_t *)b;
}

static void randomize_entry(UNUSED const operation *op, void *item, size_t count) {
    *(int32_t *)item = 1 + (int32_t)random_below(rarely(count) ? 7 : 5);
}

operation smaller_entry(void) {
    return custom(LW_I32, LW_FN("table[b] < table[a] ? b : a", LW_AS(table, ALL(entries))), keep_smaller_entry,
                  randomize_entry);
}
