#include "draw.h"

#include <sys/mman.h>

#define TEMPORARY_ROOM ((size_t)4 << 30)

static uint64_t shape_state, case_state;
static unsigned narrowest_index;
static char *temporaries, words[4096];
static size_t temporaries_used;

uint64_t scrambled(uint64_t number) {
    number = (number ^ number >> 32) * 0xD6E8FEB86659FD93U;
    number = (number ^ number >> 32) * 0xD6E8FEB86659FD93U;
    return number ^ number >> 32;
}

static uint64_t next(uint64_t *state) { return scrambled(*state += 0x9E3779B97F4A7C15U); }
static uint64_t scaled(uint64_t bits, uint64_t limit) { return (uint64_t)((unsigned __int128)bits * limit >> 64); }

uint64_t shape_below(uint64_t limit) { return scaled(next(&shape_state), limit); }
uint64_t case_bits(void) { return next(&case_state); }
uint64_t case_below(uint64_t limit) { return scaled(case_bits(), limit); }
uint64_t case_skewed(unsigned bits) { return case_below((uint64_t)2 << case_below(bits)); }

void begin_draws(uint64_t shape, uint64_t number) {
    shape_state = scrambled(shape);
    case_state = scrambled(shape_state + number + 1);
    narrowest_index = shape_one_in(25) ? 0 : shape_one_in(8) ? 1 : 2;
    temporaries_used = 0;
    words[0] = 0;
}

lw_type draw_index_type(void) {
    const lw_type narrowest = (shape_one_in(2) ? LW_I8 : LW_U8) + narrowest_index;
    return narrowest + (lw_type)shape_below(4 - narrowest_index);
}

size_t most_items(void) { return (size_t)greatest(LW_I8 + narrowest_index); }

size_t draw_count_with_odds(size_t item_bytes, unsigned large_odds) {
    const bool is_fast = device()->is_gpu || runs_on("cpu");
    size_t count = case_skewed(15);
    if (case_one_in(4)) {
        const size_t tiles = 1 + case_skewed(3), tile = (size_t)32 << case_below(9);
        count = tiles * tile - 1 + case_below(3);
    }
    if (case_one_in(25)) count = 30000 + case_below(is_fast ? 600000 : 40000);
    if (case_one_in(large_odds) && is_fast) count = 2000000 + case_below(4500000);
    /* Halving keeps a count near the edge of a tile. */
    for (size_t bytes = item_bytes; bytes > 12 && count > 10000; bytes /= 2) count /= 2;
    return count > most_items() ? most_items() - case_skewed(6) : count;
}

size_t *draw_distinct(size_t count, size_t limit) {
    size_t *numbers = temporary(limit * sizeof *numbers);
    const bool is_shuffled = !case_one_in(4), is_reversed = case_one_in(2);
    for (size_t i = 0; i < limit; i++) numbers[i] = is_reversed ? limit - 1 - i : i;
    for (size_t i = 0; is_shuffled && i < count; i++) {
        const size_t other = i + case_below(limit - i), number = numbers[other];
        numbers[other] = numbers[i];
        numbers[i] = number;
    }
    return numbers;
}

char *reserve(size_t size) {
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(memory != MAP_FAILED);
    return memory;
}

void *temporary(size_t size) {
    if (!temporaries) temporaries = reserve(TEMPORARY_ROOM);
    char *memory = temporaries + temporaries_used;
    temporaries_used += (size + 15) / 16 * 16;
    assert_true(temporaries_used <= TEMPORARY_ROOM);
    return memory;
}

const char *text(const char *format, ...) {
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(line, sizeof line, format, arguments) + 1;
    va_end(arguments);
    assert_true(size <= sizeof line);
    return memcpy(temporary(size), line, size);
}

void describe(const char *format, ...) {
    const size_t used = strlen(words);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words + used, sizeof words - used, format, arguments);
    va_end(arguments);
}

const char *description(void) { return words; }

bool draw_option(const char *name, uint64_t odds) {
    const bool is_set = shape_one_in(odds);
    if (is_set) describe(" %s", name);
    return is_set;
}
