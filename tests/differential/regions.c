#include "regions.h"

enum { MOST_REGIONS = 128 };

static region regions[MOST_REGIONS];
static size_t found, finished;
static const char *operand;
static uint64_t host_share;
static bool works_in_place, wants_overlap, has_overlap;

void begin_regions(void) {
    found = 0;
    host_share = shape_one_in(2) ? 0 : 1 + shape_below(4);
    works_in_place = shape_one_in(3);
    wants_overlap = case_one_in(16);
    has_overlap = false;
}

void begin_operand(const char *name) {
    operand = name;
    finished = found;
}

static size_t size_of(const region *r) { return r->count * r->item_size; }
static bool draw_is_on_host(void) { return shape_below(4) < host_share; }

static region *add_region(char *start, const layout *l, size_t count, unsigned rules) {
    assert_true(found < MOST_REGIONS);
    describe("%s %s[%zu]@%zu", is_on_host(start) ? "host" : "device", l->name, count, (size_t)start % 256);
    regions[found] = (region){operand, start, count, l->size, .rules = rules, .is_overwritten = rules & WRITTEN};
    return &regions[found++];
}

region *place_items(const layout *l, size_t count, unsigned rules) {
    return add_region(take_bytes(draw_is_on_host(), count * l->size, l->alignment), l, count, rules);
}

static bool must_be_apart(unsigned rules) { return rules & (APART | CAPTURED | PERMUTED); }
static bool is_aligned(const char *start, const layout *l) { return (size_t)start % l->alignment == 0; }

static region *find_input(const layout *l, size_t size, size_t first) {
    for (size_t k = 0; k < finished; k++) {
        region *r = &regions[(first + k) % finished];
        if (!must_be_apart(r->rules) && !r->is_overwritten && size_of(r) == size && is_aligned(r->start, l)) return r;
    }
    return NULL;
}

/* A start that shares at least a byte with the other region, and is not in place. It may be NULL. */
static char *draw_overlap(const region *other, const layout *l, size_t size, unsigned rules) {
    if (!size || !size_of(other)) return NULL;
    char *const starts[] = {other->start, other->start + l->size, other->start + size_of(other) - 1,
                            other->start - at_most(size - 1, 200), other->start + case_below(size_of(other))};
    char *start = starts[case_below(LENGTH(starts))];
    start -= (size_t)start % l->alignment;
    const bool overlaps = start < other->start + size_of(other) && other->start < start + size;
    const bool is_in_place = start == other->start && size == size_of(other) && !other->is_overwritten &&
                             !must_be_apart(rules | other->rules);
    return overlaps && !is_in_place ? start : NULL;
}

region *place_results(const layout *l, size_t count, unsigned rules) {
    const size_t size = count * l->size, first = shape_below(finished);
    const bool on_host = draw_is_on_host(), may_share = finished && !(rules & (SLICED | UNCHECKED));
    const bool is_in_place = works_in_place && !shape_one_in(6) && may_share && !must_be_apart(rules);

    const region *other = may_share && wants_overlap && !has_overlap ? &regions[case_below(finished)] : NULL;
    char *start = other ? draw_overlap(other, l, size, rules) : NULL;
    if (start) {
        describe("overlapping %s: ", other->operand);
        has_overlap = true;
        cover_bytes(start, size);
        return add_region(start, l, count, rules);
    }
    region *input = is_in_place ? find_input(l, size, first) : NULL;
    if (input) {
        describe("in place of %s: ", input->operand);
        input->is_overwritten = true;
        return add_region(input->start, l, count, rules);
    }
    start = take_bytes(on_host, size, l->alignment);
    for (const field *f = l->fields; f < l->fields + l->width; f++)
        for (size_t i = 0; f->type == LW_BOOL && i < count; i++) start[i * l->size + f->offset] &= 1;
    return add_region(start, l, count, rules);
}

size_t region_count(void) { return found; }

void slice_regions(size_t first_region, size_t first, size_t count) {
    for (region *r = regions + first_region; r < regions + found; r++) {
        if (r->is_sealed) continue;
        r->start += first * r->item_size;
        r->count = count;
    }
}

void seal_regions(size_t first_region) {
    for (size_t k = first_region; k < found; k++) regions[k].is_sealed = true;
}

bool has_forbidden_overlap(void) { return has_overlap; }

const char *name_byte(const char *model) {
    const region *nearest = regions;
    for (const region *r = regions; r < regions + found; r++)
        if (r->start <= model && (nearest->start > model || r->start >= nearest->start)) nearest = r;
    const ptrdiff_t offset = model - nearest->start, size = (ptrdiff_t)nearest->item_size;
    return text("byte %td of item %td of %zu in %s's memory @%zu", offset % size, offset / size, nearest->count,
                nearest->operand, (size_t)nearest->start % 256);
}
