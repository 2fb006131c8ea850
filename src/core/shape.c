#include "core/shape.h"

#include "core/intern.h"
#include <inttypes.h>
#include <string.h>

lw_term lw_bad_term(const char *format, ...) {
    static const lw_shape bad = {.kind = LW_SHAPE_BAD};
    lw_term term = {.shape = &bad};
    va_list arguments;
    va_start(arguments, format);
    lw_format((char *)term.words, sizeof term.words, format, arguments);
    va_end(arguments);
    return term;
}

const char *lw_flaw(const lw_term *term) { return term->shape ? (const char *)term->words : "it was never set"; }

lw_term lw_child_term(const lw_term *parent, unsigned k) {
    const lw_node root = {parent->shape, 0}, child = lw_child_of(root, k);
    lw_term term = {.shape = child.shape, .count = lw_child_count(root, k, parent->words, parent->count)};
    memcpy(term.words, parent->words + child.word, child.shape->word_count * sizeof(uint64_t));
    return term;
}

bool lw_same_term(const lw_term *a, const lw_term *b) {
    return a->shape == b->shape && a->count == b->count &&
           memcmp(a->words, b->words, a->shape->word_count * sizeof(uint64_t)) == 0;
}

static void build_fail(lw_builder *builder, lw_term flaw) {
    if (!builder->term.shape) builder->term = flaw;
}

static lw_term too_large(void) {
    return lw_bad_term("it is past the limit of %zu bytes of captures and views", sizeof(uint64_t) * LW_TERM_WORDS);
}

void lw_build_begin(lw_builder *builder, lw_shape_kind kind, lw_type type, uint64_t count, unsigned own_words) {
    builder->term = (lw_term){.count = count};
    /* Every call builds a few of these, so the children are not cleared. */
    memset(&builder->shape, 0, offsetof(lw_shape, children));
    builder->shape.kind = kind;
    builder->shape.type = type;
    builder->shape.word_count = own_words;
    builder->shape.node_count = 1;
    if (own_words > LW_TERM_WORDS) build_fail(builder, too_large());
    if (count > INT64_MAX) build_fail(builder, lw_bad_term("its count is negative: %" PRId64, (int64_t)count));
}

void lw_build_child(lw_builder *builder, const char *name, const lw_term *child, bool has_own_count) {
    lw_shape *shape = &builder->shape;
    if (lw_is_bad(child)) build_fail(builder, lw_bad_term("%s", lw_flaw(child)));
    if (builder->term.shape) return;
    const uint32_t word = shape->word_count + has_own_count;
    if (word + child->shape->word_count > LW_TERM_WORDS) {
        build_fail(builder, too_large());
    } else if (shape->child_count == LW_MAX_CHILDREN || shape->node_count + child->shape->node_count > LW_MAX_NODES) {
        build_fail(builder,
                   lw_bad_term("it is past the limit of %d columns or %d parts", LW_MAX_CHILDREN, LW_MAX_NODES));
    } else {
        if (has_own_count) builder->term.words[word - 1] = child->count;
        memcpy(builder->term.words + word, child->words, child->shape->word_count * sizeof(uint64_t));
        shape->children[shape->child_count++] = (lw_child){name, child->shape, word, has_own_count};
        shape->word_count = word + child->shape->word_count;
        shape->node_count += child->shape->node_count;
        shape->work += child->shape->work;
    }
}

lw_term lw_build_end(lw_builder *builder) {
    const lw_shape *shape = &builder->shape;
    /* LW_DISCARDED is no type that a user may name. */
    const lw_type type = shape->type == LW_DISCARDED && shape->kind >= LW_SHAPE_MAP ? 0 : shape->type;
    if (shape->kind != LW_SHAPE_FUNCTION && lw_info(type)->kind == LW_KIND_BAD)
        build_fail(builder, lw_bad_term("%s", lw_info(type)->name));
    if (!builder->term.shape)
        builder->term.shape = lw_intern(shape, offsetof(lw_shape, children) + shape->child_count * sizeof(lw_child));
    return builder->term.shape ? builder->term : lw_bad_term(LW_NO_MEMORY);
}

lw_term lw_leaf_term(lw_shape_kind kind, lw_type type, uint64_t count, const void *bytes, size_t size) {
    /* Leaves of scalars are most of what programs build, and these skip the table and its lock. */
    static const lw_shape *_Atomic known[LW_SHAPE_CONST_HOST + 1][LW_F64 + 1];
    lw_term term = {.shape = type <= LW_F64 && count <= INT64_MAX ? known[kind][type] : NULL, .count = count};
    if (!term.shape) {
        lw_builder builder;
        lw_build_begin(&builder, kind, type, count, (unsigned)((size + sizeof(uint64_t) - 1) / sizeof(uint64_t)));
        term = lw_build_end(&builder);
        if (lw_is_bad(&term)) return term;
        if (type <= LW_F64) known[kind][type] = term.shape;
    }
    if (size) memcpy(term.words, bytes, size);
    return term;
}
