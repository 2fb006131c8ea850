#include "sort_support.h"

static uint64_t random_bits(void) { return random_below(1UL << 32) << 32 | random_below(1UL << 32); }
static uint64_t hashed(uint64_t number) { return (number + 1) * 0x9E3779B97F4A7C15U; }

/* Its top `bits` count. */
static uint64_t draw(spread kind, unsigned bits, size_t i, size_t count, uint64_t salt) {
    const unsigned low = 64 - bits;
    switch (kind) {
    case NARROW: return salt + (random_below(salt % 2 ? 200 : 20000) << low);
    case RISING: return UINT64_MAX / count * i;
    case FALLING: return UINT64_MAX / count * (count - 1 - i);
    case ALL_EQUAL: return salt;
    case FEW: return hashed(salt + random_below(3));
    case REPEATED: return hashed(salt + random_below(count / 150 + 1));
    case CLUSTERED: return hashed(salt + random_below(salt % 2 ? 4 : count / 3 + 1)) + (random_below(1000) << low);
    case NESTED: return random_bits() >> random_below(bits);
    case RARE_OUTLIERS: return random_below(count) < 3 ? random_bits() : salt ^ random_bits() >> bits / 2;
    default: return random_bits();
    }
}

sample make_keys(lw_type type, spread kind, size_t count) {
    const long double floats[] = {0, -0.0L, INFINITY, -INFINITY, NAN, -NAN, 1, -1};
    const uint64_t salt = random_bits(), integers[] = {0, UINT64_MAX, INT64_MAX, 1UL << 63};
    const unsigned bits = type == LW_BOOL ? 1 : 8 * lw_size_of(type);
    sample s = make_sample(type, lw_size_of(type), count);
    for (size_t i = 0; i < count; i++) {
        const bool is_special = kind == SPECIAL && random_below(4) == 0;
        const uint64_t key = (is_special ? integers[random_below(4)] : draw(kind, bits, i, count, salt)) >> (64 - bits);
        memcpy(item_of(&s, i), &key, s.size);
        if (is_special && is_float(type)) set_number(&s, i, floats[random_below(LENGTH(floats))]);
        if (kind == BELL_SHAPED && type != LW_BOOL)
            set_number(&s, i,
                       ((long double)random_below(1 << 24) - random_below(1 << 24)) / (is_float(type) ? 1 << 22 : 1));
    }
    return s;
}

/* Offsets that leave items out at both ends. */
static sample make_offsets(size_t count, size_t length) {
    size_t *list = malloc((2 * count + 2) * sizeof *list), found = 0;
    assert_non_null(list);
    const size_t end = count - random_below(count / 50 + 1);
    for (size_t at = random_below(count / 50 + 1); at < end && found < 2 * count;) {
        list[found++] = at;
        at += random_below(length ? 2 * length + 1 : (size_t)2 << random_below(16));
    }
    list[found++] = end;
    sample s = make_sample(LW_I32, sizeof(int32_t), found);
    for (size_t k = 0; k < found; k++) set_number(&s, k, list[k]);
    free(list);
    return s;
}

typedef struct {
    long double (*numbers)[MOST_COLUMNS];
    int direction;
} ordering;

static int compare_places(const void *first, const void *second, void *data) {
    const ordering *o = data;
    const size_t a = *(const size_t *)first, b = *(const size_t *)second;
    for (int k = 0; k < MOST_COLUMNS; k++) {
        const int order = is_less(o->numbers[b][k], o->numbers[a][k]) - is_less(o->numbers[a][k], o->numbers[b][k]);
        if (order) return o->direction * order;
    }
    return (a > b) - (a < b);
}

size_t *sorted_places(const sample *keys, int columns, const sample *offsets, size_t length, bool descending) {
    const size_t count = keys->count, segments = offsets ? offsets->count - 1 : count / length;
    size_t *places = malloc((count + 1) * sizeof *places);
    ordering o = {calloc(count + 1, sizeof *o.numbers), descending ? -1 : 1};
    assert_true(places && o.numbers);
    for (size_t i = 0; i < count; i++) {
        places[i] = SIZE_MAX;
        for (int k = 0; k < columns; k++) o.numbers[i][k] = number_of(&keys[k], i);
    }
    for (size_t k = 0; k < segments; k++) {
        const size_t begin = offsets ? (size_t)number_of(offsets, k) : k * length,
                     end = offsets ? (size_t)number_of(offsets, k + 1) : begin + length;
        for (size_t i = begin; i < end; i++) places[i] = i;
        qsort_r(places + begin, end - begin, sizeof *places, compare_places, &o);
    }
    free(o.numbers);
    return places;
}

/* Checks and frees both, which may be the same. */
static void check_column(sample *input, sample *output, const size_t *places) {
    char *original = malloc(input->count * input->size + 1);
    assert_non_null(original);
    memcpy(original, input->items, input->count * input->size);
    for (size_t i = 0; i < input->count; i++)
        if (places[i] != SIZE_MAX) memcpy(item_of(output, i), original + places[i] * input->size, input->size);
    free(original);
    if (output != input) CHECK(*input);
    CHECK(*output);
}

lw_array publish_columns(const sample *columns, int count) {
    lw_value list[MOST_COLUMNS + 1] = {0};
    for (int k = 0; k < count; k++) list[k] = lw_array_value(publish(&columns[k]));
    return count > 1 ? lw_zip(list) : columns->array;
}

static sample like(const sample *s) { return make_sample(s->type, s->size < 8 ? s->size : 8, s->count); }

void check_sort(const sorting *s, spread kind, size_t count, size_t length) {
    const bool is_in_place = random_below(2) && !s->is_argsort;
    if (s->by != ROWS) length = s->by == WHOLE ? count + !count : length;
    if (s->by == ROWS) count -= count % length;
    lw_sort_options options = {.descending = s->descending, .less = s->less, .row_length = s->by == ROWS ? length : 0};
    sample keys[MOST_COLUMNS + 1], others[MOST_COLUMNS + 1], *outputs = is_in_place || s->is_argsort ? keys : others,
                                                             offsets;
    int columns = 0;
    for (; !columns || (columns < MOST_COLUMNS && s->keys[columns]); columns++) {
        /* Later columns matter only where the first ones tie. */
        const bool is_last = columns == MOST_COLUMNS - 1 || !s->keys[columns + 1];
        keys[columns] = make_keys(s->keys[columns], is_last || random_below(2) ? kind : FEW, count);
        if (outputs == others) others[columns] = like(&keys[columns]);
    }
    sample *values = &keys[columns], *values_out = is_in_place ? values : &others[columns];
    if (s->value) {
        *values = like(&(sample){.type = s->value, .size = lw_size_of(s->value), .count = count});
        for (size_t i = 0; s->is_argsort && i < count; i++) set_number(values, i, i);
        if (!is_in_place) *values_out = like(values);
        options.values = publish(values);
        options.values_out = publish(values_out);
        if (s->is_argsort) options.values = lw_indices(count);
    }
    if (s->by == OFFSETS) offsets = make_offsets(count, length), options.segments = publish(&offsets);
    OK(lw_sort(ctx, publish_columns(keys, columns),
               s->is_argsort ? lw_discard(count) : publish_columns(outputs, columns), &options));

    size_t *places = sorted_places(keys, columns, s->by == OFFSETS ? &offsets : NULL, length, options.descending);
    for (int k = 0; k < columns; k++) s->is_argsort ? CHECK(keys[k]) : check_column(&keys[k], &outputs[k], places);
    if (s->value) check_column(values, values_out, places);
    if (s->by == OFFSETS) CHECK(offsets);
    free(places);
}

static size_t some_length(const sorting *s, size_t count) {
    const size_t length = 1 + random_below((size_t)2 << random_below(15));
    return s->by == OFFSETS && random_below(3) == 0 ? 0 : length > count ? count + !count : length;
}

void check_sorts(sorting s) {
    /* The simulator sorts a whole array of up to 16,384 or 32,768 items from the lowest digit. */
    const size_t large = device()->is_gpu ? 600000
                         : runs_on("cpu") ? 100000
                                          : 12000,
                 more = runs_on("sim") && s.by == WHOLE && !s.less.term.shape ? 21000 : 0;
    for (size_t count = 0; count < 4; count++) check_sort(&s, UNIFORM, count, 1);
    for (spread kind = 0; kind < SPREADS; kind++) {
        const size_t few = 1 + random_below((size_t)64 << random_below(8)), many = large + random_below(large) + more;
        check_sort(&s, kind, few, some_length(&s, few));
        if (kind % kernel_stride()) continue;
        if (more && kind % 2) check_sort(&s, kind, many - more, 0);
        check_sort(&s, kind, many, s.by == WHOLE || kind % 3 ? some_length(&s, many) : many / 2 - many / 20);
    }
}
