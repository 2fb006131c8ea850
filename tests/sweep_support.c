#include "sweep_support.h"

/* Room for any accumulator. */
typedef struct {
    _Alignas(8) char bytes[256];
} operand;

size_t many_tiles(void) {
    /* The simulator's tiles have some 11,000 of them, so a thinned run stays within one level. */
    const size_t simulated = kernel_stride() == 1 ? 420000 : 150000;
    const size_t count = device()->is_gpu ? 12000000 : runs_on("sim") ? simulated : runs_on("cpu") ? 3000000 : 300000;
    return count + random_below(5000);
}

void accept_items(const sample *s) {
    const size_t bytes = s->count * s->size;
    if (s->host)
        memcpy(s->items, s->host + s->before, bytes);
    else
        OK(lw_copy(ctx, lw_slice(s->whole, s->before, bytes), LW_HOST(s->items, bytes)));
}

void check_number(sample *s, size_t expected) {
    set_number(s, 0, (long double)expected);
    CHECK(*s);
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/* The structs of these tests hold bytes or 32-bit words. */
static sample random_bytes(lw_type type, size_t count) {
    const size_t size = lw_size_of(type);
    return make_sample(type, type <= LW_F64 ? size : size % 4 ? 1 : 4, count);
}

/* Sizes and segments */

enum { POWER_LAW, EMPTY_STRETCHES, NEAR_MULTIPLES, ONE_HUGE, SHORT, ALL_EMPTY, LONG, SINGLES, MIXES };

static int rounds(bool is_brief) { return is_brief ? 5 : 2 * MIXES + 2; }

/* The first case is the largest, and the last has no items. Large items come in smaller tiles. */
static size_t count_in(int round, bool is_brief, lw_type type) {
    const size_t size = lw_size_of(type);
    if (round == rounds(is_brief) - 1) return 0;
    if (!is_brief && (round == POWER_LAW || round == ONE_HUGE))
        return many_tiles() / ((size + 3) / 4) / (round ? 2 : 1);
    return (round < (is_brief ? 2 : MIXES) ? tiled_count() : random_count()) / (1 + size / 32);
}

static size_t count_of(const plan *p, int round, lw_type type) {
    return round == 0 && p->first_count ? p->first_count : count_in(round, p->is_brief, type);
}

static size_t next_length(int mix, size_t part, size_t at, size_t count) {
    switch (mix) {
    case POWER_LAW: return count / (1 + random_below(count)) - random_below(2);
    case EMPTY_STRETCHES: return part % 6000 < 5990 ? 0 : random_below(count / 8 + 2);
    case NEAR_MULTIPLES: {
        const size_t unit = random_below(2) ? 32 : 256;
        return unit * (1 + random_below(4)) - at % unit - 1 + random_below(3);
    }
    case ONE_HUGE: return part == 5 ? count - smaller(count, 40) : random_below(4);
    case SHORT: return random_below(5);
    case LONG: return random_below(count / 3 + 2);
    case SINGLES: return 1;
    default: return 0;
    }
}

/* One case: `parts` segments of the input, with the options that describe them. */
typedef struct {
    size_t parts, *bounds, row_length;
    sample input, marks;
    lw_array segments, keys;
    lw_function equal;
    lw_type accumulator;
    lw_value init;
    operand start; /* `init`, or else the identity */
    bool has_start;
} problem;

static void add_bound(problem *c, size_t bound) {
    c->parts++;
    if ((c->parts & (c->parts - 1)) == 0) c->bounds = realloc(c->bounds, 2 * c->parts * sizeof *c->bounds);
    assert_non_null(c->bounds);
    c->bounds[c->parts] = bound;
}

static void cut(problem *c, int mix, size_t end, bool allows_empty) {
    const size_t count = end - c->bounds[0];
    if (mix == ALL_EMPTY && allows_empty) {
        for (size_t k = tiled_count(); k > 0; k--) add_bound(c, c->bounds[0]);
        return;
    }
    for (size_t at = c->bounds[0]; at < end;) {
        const size_t length = next_length(mix, c->parts, at, count);
        at = smaller(end, at + (length || allows_empty ? length : 1));
        add_bound(c, at);
    }
    for (size_t k = allows_empty ? random_below(3) : 0; k > 0; k--) add_bound(c, end);
}

/* Keys come back in later runs. Floats have runs of mixed zeros and of mixed NaNs. */
static void write_keys(const problem *c) {
    uint64_t key = random_below(4);
    for (size_t part = 0; part < c->parts; part++) {
        key = (key + 1 + random_below(3)) % 4;
        const bool is_special = is_float(c->marks.type) && key < 2;
        const long double number = is_special && key ? NAN : (long double)key;
        for (size_t i = c->bounds[part]; i < c->bounds[part + 1]; i++)
            set_number(&c->marks, i, is_special && random_below(2) ? -number : number);
    }
}

/* For an `equal` that is not symmetric, and holds for no keys but neighbours. */
static void write_rising_keys(const problem *c) {
    long double key = 0;
    for (size_t part = 0; part < c->parts; part++) {
        key -= (long double)(1 + random_below(2));
        for (size_t i = c->bounds[part]; i < c->bounds[part + 1]; i++) set_number(&c->marks, i, ++key);
    }
}

/* Returns the input's count, which rows round down. */
static size_t make_segments(problem *c, const plan *p, int round, size_t count, bool allows_empty) {
    static const size_t row_lengths[] = {1000, 1, 33, 20011, 2, 256, 7, 4096, 32, 255, 3, 1025};
    const int mix = p->is_brief && round ? (int)random_below(MIXES) : round % MIXES;
    c->bounds = calloc(1, sizeof *c->bounds);
    assert_non_null(c->bounds);
    if (p->by == WHOLE) add_bound(c, count);
    if (p->by == ROWS) {
        c->row_length = smaller(row_lengths[(size_t)round % LENGTH(row_lengths)], count ? count : 5);
        count -= count % c->row_length;
        for (size_t at = 0; at < count; at += c->row_length) add_bound(c, at + c->row_length);
    }
    if (p->by == OFFSETS) {
        size_t end = (size_t)fminl((long double)count, greatest(p->marks));
        if (random_below(2)) c->bounds[0] = random_below(end / 3 + 1);
        if (random_below(2)) end -= random_below(end / 3 + 1);
        cut(c, mix, end, allows_empty);
        c->marks = random_bytes(p->marks, c->parts + 1);
        for (size_t k = 0; k <= c->parts; k++) set_number(&c->marks, k, (long double)c->bounds[k]);
        c->segments = publish(&c->marks);
    }
    if (p->by == KEYS) {
        cut(c, mix, count, false);
        c->marks = random_bytes(p->marks, count);
        (p->has_equal ? write_rising_keys : write_keys)(c);
        if (p->has_equal) c->equal = LW_FN("b == a + 1");
        c->keys = publish(&c->marks);
    }
    return count;
}

static void convert(lw_type from, const void *item, lw_type to, void *result) {
    if (from == to)
        memcpy(result, item, lw_size_of(to));
    else
        store_number(to, result, number_at(from, item));
}

/* Items outside the segments stay random bytes. */
static problem make_problem(const operation *op, const plan *p, int round, bool allows_empty) {
    problem c = {.has_start = p->has_init || op->symbol, .accumulator = p->names_accumulator ? op->accumulator : 0};
    const size_t count = make_segments(&c, p, round, count_of(p, round, op->input), allows_empty);
    c.input = random_bytes(op->input, count);
    for (size_t i = c.bounds[0]; i < c.bounds[c.parts]; i++) op->randomize(op, item_of(&c.input, i), count);
    publish(&c.input);
    if (p->has_init) {
        operand item;
        op->randomize(op, &item, 0);
        convert(op->input, &item, op->accumulator, &c.start);
        c.init = lw_value_of(op->accumulator, &c.start, lw_size_of(op->accumulator));
    } else if (op->symbol) {
        store_number(op->accumulator, &c.start, identity(op));
    }
    return c;
}

static void check_inputs(problem *c) {
    if (c->input.items) CHECK(c->input);
    if (c->marks.items) CHECK(c->marks);
    free(c->bounds);
}

static sample published(lw_type type, size_t count) {
    const sample s = random_bytes(type, count);
    publish(&s);
    return s;
}

/* An output that is just long enough, or longer, even than the input. */
static sample room_for(lw_type type, size_t results, size_t count) {
    return published(type, results + (random_below(2) ? 0 : random_below(count - results + 10)));
}

/* Reductions and scans */

static void expect_reductions(const operation *op, const problem *c, const sample *output) {
    for (size_t part = 0; part < c->parts; part++) {
        operand total = c->start, item;
        size_t i = c->bounds[part];
        if (!c->has_start) convert(op->input, item_of(&c->input, i++), op->accumulator, &total);
        for (; i < c->bounds[part + 1]; i++) {
            convert(op->input, item_of(&c->input, i), op->accumulator, &item);
            op->combine(op, &total, &item);
        }
        convert(op->accumulator, &total, op->output, item_of(output, part));
    }
}

void check_reduce(operation op, plan p) {
    for (int round = 0; round < rounds(p.is_brief); round++) {
        problem c = make_problem(&op, &p, round, p.has_init || op.symbol);
        sample output = published(op.output, c.parts);
        const lw_reduce_options options = {c.init, c.accumulator, c.segments, c.row_length};
        const lw_status status = lw_reduce(ctx, c.input.array, output.array, op.function, &options);
        if (p.by == WHOLE && c.input.count == 0 && !c.has_start) {
            REFUSED(status, "identity");
        } else {
            OK(status);
            expect_reductions(&op, &c, &output);
        }
        CHECK(output);
        check_inputs(&c);
    }
}

/* The extremes are rare, so that they lie anywhere, and they repeat. */
static void randomize_extreme(const operation *op, void *item, size_t count) {
    long double number = (long double)(40 + random_below(20));
    if (rarely(count)) number = is_float(op->input) && random_below(5) == 0 ? NAN : random_below(2) ? 10 : 90;
    store_number(op->input, item, is_signed(op->input) || is_float(op->input) ? number - 50 : number);
}

static size_t first_extreme(const sample *input, size_t begin, size_t end, bool is_max) {
    size_t best = begin;
    for (size_t i = begin; i < end; i++) {
        const long double number = number_of(input, i);
        if (isnan(number)) return i - begin;
        if (is_max ? number > number_of(input, best) : number < number_of(input, best)) best = i;
    }
    return best - begin;
}

static void check_extreme(lw_type type, const plan *p, bool is_max) {
    const operation op = {.input = type, .randomize = randomize_extreme};
    for (int round = 0; round < rounds(p->is_brief); round++) {
        problem c = make_problem(&op, p, round, false);
        sample index = published(is_max ? LW_U32 : LW_I64, c.parts);
        const lw_extreme_options options = {c.segments, c.row_length};
        const lw_status status = (is_max ? lw_argmax : lw_argmin)(ctx, c.input.array, index.array, &options);
        if (p->by == WHOLE && c.input.count == 0) {
            REFUSED(status, "empty");
        } else {
            OK(status);
            for (size_t k = 0; k < c.parts; k++)
                set_number(&index, k, (long double)first_extreme(&c.input, c.bounds[k], c.bounds[k + 1], is_max));
        }
        CHECK(index);
        check_inputs(&c);
    }
}

void check_argmin(lw_type type, plan p) { check_extreme(type, &p, false); }
void check_argmax(lw_type type, plan p) { check_extreme(type, &p, true); }

static void expect_scan(scan_kind kind, const operation *op, const plan *p, const problem *c, const sample *output) {
    const size_t size = lw_size_of(op->accumulator);
    for (size_t part = 0; part < c->parts; part++) {
        const size_t begin = c->bounds[part], end = c->bounds[part + 1];
        operand left = c->start, item;
        for (size_t k = 0; k < end - begin; k++) {
            const size_t i = p->reverse ? end - 1 - k : begin + k;
            convert(op->input, item_of(&c->input, i), op->accumulator, &item);
            if (kind == EXCLUSIVE) convert(op->accumulator, &left, op->output, item_of(output, i));
            if (k == 0 && !p->has_init)
                memcpy(&left, &item, size);
            else
                op->combine(op, &left, &item);
            if (kind != EXCLUSIVE) convert(op->accumulator, &left, op->output, item_of(output, i));
            if (kind == ADJACENT) memcpy(&left, &item, size);
        }
    }
}

void check_scan(scan_kind kind, operation op, plan p) {
    for (int round = 0; round < rounds(p.is_brief); round++) {
        problem c = make_problem(&op, &p, round, true);
        sample output = p.in_place ? c.input : published(op.output, c.input.count);
        const lw_scan_options options = {c.init, c.accumulator, p.reverse, c.segments, c.row_length, c.keys, c.equal};
        OK((kind == INCLUSIVE   ? lw_inclusive_scan
            : kind == EXCLUSIVE ? lw_exclusive_scan
                                : lw_adjacent_difference)(ctx, c.input.array, output.array, op.function, &options));
        expect_scan(kind, &op, &p, &c, &output);
        if (!p.in_place) CHECK(output);
        check_inputs(&c);
    }
}

void check_same_bits(size_t count, size_t results, lw_status (*sum)(lw_array input, lw_array output)) {
    sample numbers = random_bytes(LW_F32, count), first = published(LW_F32, results);
    long double total = 0;
    for (size_t i = 0; i < count; i++) {
        set_number(&numbers, i, ldexpl((long double)random_below(1 << 24), -(int)random_below(12)));
        total += number_of(&numbers, i);
    }
    OK(sum(publish(&numbers), first.array));
    accept_items(&first);
    assert_true(fabsl(number_of(&first, results - 1) - total) < total / 1000);
    for (int round = 0; round < 4; round++) {
        sample input = random_bytes(LW_F32, count), output = published(LW_F32, results);
        memcpy(input.items, numbers.items, count * sizeof(float));
        OK(sum(publish(&input), output.array));
        memcpy(output.items, first.items, results * sizeof(float));
        CHECK(input);
        CHECK(output);
    }
    CHECK(numbers);
    CHECK(first);
}

/* Runs of keys */

static problem make_runs(plan *p, int round) {
    problem c = {0};
    p->by = KEYS;
    make_segments(&c, p, round, count_of(p, round, p->marks), false);
    return c;
}

static sample room_for_keys(const plan *p, const problem *c) {
    return p->in_place ? c->marks : room_for(p->marks, c->parts, c->marks.count);
}

/* Ends a case. In place, check_inputs looks at the keys. */
static void check_first_keys(const plan *p, problem *c, sample *firsts, sample *count) {
    for (size_t k = 0; k < c->parts; k++) memmove(item_of(firsts, k), item_of(&c->marks, c->bounds[k]), firsts->size);
    if (!p->in_place) CHECK(*firsts);
    check_number(count, c->parts);
    check_inputs(c);
}

void check_unique(plan p) {
    for (int round = 0; round < rounds(p.is_brief); round++) {
        problem c = make_runs(&p, round);
        sample firsts = room_for_keys(&p, &c), count = published(LW_I64, 1);
        OK(lw_unique(ctx, c.keys, firsts.array, count.array, &(lw_unique_options){.equal = c.equal}));
        check_first_keys(&p, &c, &firsts, &count);
    }
}

void check_run_lengths(plan p) {
    for (int round = 0; round < rounds(p.is_brief); round++) {
        problem c = make_runs(&p, round);
        sample firsts = room_for_keys(&p, &c), count = published(LW_I64, 1);
        sample lengths = room_for(LW_I32, c.parts, c.marks.count);
        OK(lw_run_length_encode(ctx, c.keys, firsts.array, lengths.array, count.array,
                                &(lw_run_length_options){c.equal}));
        for (size_t k = 0; k < c.parts; k++) set_number(&lengths, k, (long double)(c.bounds[k + 1] - c.bounds[k]));
        CHECK(lengths);
        check_first_keys(&p, &c, &firsts, &count);
    }
}

void check_reduce_by_key(operation op, plan p) {
    p.by = KEYS;
    for (int round = 0; round < rounds(p.is_brief); round++) {
        problem c = make_problem(&op, &p, round, false);
        sample firsts = room_for_keys(&p, &c), count = published(LW_I64, 1);
        sample output = p.in_place ? c.input : room_for(op.output, c.parts, c.input.count);
        OK(lw_reduce_by_key(ctx, c.keys, c.input.array, firsts.array, output.array, count.array, op.function,
                            &(lw_reduce_by_key_options){c.init, c.accumulator, c.equal}));
        expect_reductions(&op, &c, &output);
        if (!p.in_place) CHECK(output);
        check_first_keys(&p, &c, &firsts, &count);
    }
}

/* Selections */

/* Flags, in the stencil and in the items' lowest bit. The last density changes every few thousand items. */
static size_t choose(const sample *input, const sample *stencil, int round) {
    static const unsigned percents[] = {50, 1, 100, 0, 99};
    const size_t density = (size_t)round % (LENGTH(percents) + 1);
    size_t chosen = 0;
    for (size_t i = 0; i < input->count; i++) {
        const bool is_chosen = random_below(100) < percents[density < LENGTH(percents) ? density : i / 3000 % density];
        *item_of(stencil, i) = (char)(is_chosen ? 1 + random_below(255) : 0);
        *item_of(input, i) = (char)((*item_of(input, i) & ~1) | is_chosen);
        chosen += is_chosen;
    }
    return chosen;
}

/* `others` may be NULL. Either output may be the input. */
static void expect_selection(const sample *input, const sample *stencil, char *chosen, char *others) {
    const size_t size = input->size;
    char *items = malloc(input->count * size + 1);
    assert_non_null(items);
    memcpy(items, input->items, input->count * size);
    for (size_t i = 0; i < input->count; i++) {
        char **next = *item_of(stencil, i) ? &chosen : &others;
        if (*next) *next = (char *)memcpy(*next, items + i * size, size) + size;
    }
    free(items);
}

static void check_one_selection(const selection *s, int round) {
    const size_t n = count_in(round, s->is_brief, s->type);
    sample input = random_bytes(s->type, n), stencil = random_bytes(LW_U8, n), count = published(LW_I64, 1);
    const size_t chosen = choose(&input, &stencil, round);
    publish(&input);
    publish(&stencil);
    sample output = s->in_place ? input : s->partitions ? published(s->type, n) : room_for(s->type, chosen, n);
    sample rest = s->rest_in_place ? input : s->has_rest ? room_for(s->type, n - chosen, n) : (sample){0};
    const lw_array marks = s->has_stencil ? stencil.array : (lw_array){0};
    const lw_function predicate = s->has_stencil ? NO_PREDICATE : IS_ODD;
    if (s->partitions)
        OK(lw_partition(ctx, input.array, output.array, count.array, predicate, &(lw_partition_options){marks}));
    else
        OK(lw_select(ctx, input.array, output.array, count.array, predicate, &(lw_select_options){marks, rest.array}));
    expect_selection(&input, &stencil, output.items, s->partitions ? item_of(&output, chosen) : rest.items);
    check_number(&count, chosen);
    if (!s->in_place) CHECK(output);
    if (s->has_rest && !s->rest_in_place) CHECK(rest);
    CHECK(input);
    CHECK(stencil);
}

void check_select(selection s) {
    for (int round = 0; round < rounds(s.is_brief); round++) check_one_selection(&s, round);
}
