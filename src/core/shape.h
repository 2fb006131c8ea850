/* A term (an array, value or function) is an interned shape, which decides the kernel, beside words, which become the
 * kernel's arguments. A shape's own words come first and its children's follow. */
#ifndef LW_CORE_SHAPE_H
#define LW_CORE_SHAPE_H

#include "core/error.h"
#include "core/type.h"

enum { LW_MAX_CHILDREN = 32, LW_MAX_NODES = 128 };

typedef enum {
    LW_SHAPE_BAD,       /* words: the message */
    LW_SHAPE_VALUE,     /* words: the item */
    LW_SHAPE_FUNCTION,  /* children: the captures */
    LW_SHAPE_SHARED,    /* words: an offset, set at launch */
    LW_SHAPE_CONSTANT,  /* words: the item */
    LW_SHAPE_INDICES,   /* words: the first index */
    LW_SHAPE_DISCARD,   /* no words */
    LW_SHAPE_PERMUTE,   /* children: the array, the indices */
    LW_SHAPE_ZIP,       /* children: the columns */
    LW_SHAPE_MAP,       /* words: the first item's `i`; children: the source, the function */
    LW_SHAPE_ALLOCATED, /* words: an allocation's handle, a byte offset */
    LW_SHAPE_CL_MEM,    /* words: someone else's OpenCL buffer, a byte offset */
    LW_SHAPE_WRAPPED,   /* words: an address, a byte offset */
    LW_SHAPE_HOST,      /* likewise */
    LW_SHAPE_CONST_HOST /* likewise */
} lw_shape_kind;

typedef struct {
    const char *name;
    const struct lw_shape *shape;
    uint32_t word;          /* where its words start among the parent's */
    uint32_t has_own_count; /* kept in the word before; otherwise it has the parent's */
} lw_child;

typedef struct lw_shape {
    lw_shape_kind kind;
    lw_type type;
    uint32_t word_count, node_count, child_count;
    uint32_t work;     /* a guess at the time its functions take, in bytes that could be copied meanwhile */
    uint32_t built_in; /* a function's lw_built_in, or 0 */
    uint32_t unused;   /* shapes are compared as bytes, so they have no padding */
    const char *code;
    lw_child children[LW_MAX_CHILDREN]; /* an interned shape ends after those that it has */
} lw_shape;

static inline bool lw_is_array(const lw_shape *shape) { return shape->kind >= LW_SHAPE_CONSTANT; }
static inline bool lw_is_memory(const lw_shape *shape) { return shape->kind >= LW_SHAPE_ALLOCATED; }
static inline bool lw_is_host_memory(const lw_shape *shape) { return shape->kind >= LW_SHAPE_HOST; }
static inline bool lw_is_bad(const lw_term *term) { return !term->shape || term->shape->kind == LW_SHAPE_BAD; }

/* An option's address, or NULL if it is not set. */
#define LW_GIVEN(option) ((option).term.shape ? &(option) : NULL)

/* A shape within some list of words. */
typedef struct {
    const lw_shape *shape;
    unsigned word;
} lw_node;

static inline lw_node lw_child_of(lw_node parent, unsigned k) {
    return (lw_node){parent.shape->children[k].shape, parent.word + parent.shape->children[k].word};
}

static inline bool lw_is_within(lw_node node, unsigned word) {
    return node.shape && word >= node.word && word < node.word + node.shape->word_count;
}

/* Of operands that may be absent. */
static inline uint64_t lw_work_of(const lw_node *nodes, size_t count) {
    uint64_t work = 0;
    for (size_t k = 0; k < count; k++) work += nodes[k].shape ? nodes[k].shape->work : 0;
    return work;
}

static inline uint64_t lw_child_count(lw_node parent, unsigned k, const uint64_t *words, uint64_t parent_count) {
    return parent.shape->children[k].has_own_count ? words[lw_child_of(parent, k).word - 1] : parent_count;
}

lw_term lw_bad_term(const char *format, ...) LW_PRINTF(1);
/* Why a bad term is bad. */
const char *lw_flaw(const lw_term *term);
static inline lw_status lw_check_term(const char *name, const lw_term *term) {
    return lw_is_bad(term) ? lw_within(name, lw_reject(lw_flaw(term))) : LW_OK;
}
lw_term lw_child_term(const lw_term *parent, unsigned k);
bool lw_same_term(const lw_term *a, const lw_term *b);

/* Builds a term child by child. The first bad part makes it bad. */
typedef struct {
    lw_term term;
    lw_shape shape;
} lw_builder;

void lw_build_begin(lw_builder *builder, lw_shape_kind kind, lw_type type, uint64_t count, unsigned own_words);
/* `name` lasts, or is NULL. */
void lw_build_child(lw_builder *builder, const char *name, const lw_term *child, bool has_own_count);
lw_term lw_build_end(lw_builder *builder);

/* A term without children. */
lw_term lw_leaf_term(lw_shape_kind kind, lw_type type, uint64_t count, const void *bytes, size_t size);

#endif
