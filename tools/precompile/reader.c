#include "reader.h"

#include "core/built_in.h"
#include "core/intern.h"
#include "core/text.h"
#include <stdio.h>
#include <stdlib.h>

enum { MAX_DEPTH = 100, PLACE_BITS = 55 };

/* After the first problem it reads nothing more. */
typedef struct {
    const char *at, *problem;
    unsigned depth, fixings; /* counts stay as written within a fixing */
    resizing resize;
    recorded_call *call;
} parser;

static void complain(parser *p, const char *problem) {
    if (!p->problem) p->problem = problem;
}

static bool accept(parser *p, char mark) {
    p->at = lw_skip_space(p->at);
    if (p->problem || *p->at != mark) return false;
    p->at++;
    return true;
}

static void expect(parser *p, char mark) {
    if (!accept(p, mark)) complain(p, "a bracket or sign is missing");
}

/* Of a list that ends with a bracket, and holds `count` of at most `most` so far. */
static bool has_more(parser *p, unsigned count, unsigned most) {
    if (accept(p, ')')) return false;
    if (count == most) complain(p, "the list is too long");
    return !p->problem;
}

static const char *name(parser *p) {
    p->at = lw_skip_space(p->at);
    const size_t length = p->problem ? 0 : lw_identifier_length(p->at);
    const char *interned = length && length <= LW_MAX_NAME ? lw_intern(p->at, length) : NULL;
    if (!interned) complain(p, "expected a name");
    p->at += length;
    return interned ? interned : "";
}

static uint64_t number(parser *p) {
    p->at = lw_skip_space(p->at);
    if (!lw_is_digit(*p->at)) complain(p, "expected a number");
    return p->problem ? 0 : strtoull(p->at, (char **)&p->at, 10);
}

static uint64_t count(parser *p) {
    const uint64_t written = number(p);
    if (p->fixings) return written;
    if (p->call->count_count < LW_MAX_NODES) p->call->counts[p->call->count_count++] = written;
    if (written < p->resize.least) return written;
    return (p->resize.unit ? written / p->resize.unit : 1) * p->resize.times;
}

static const char *text(parser *p) {
    expect(p, '"');
    const size_t length = p->problem ? 0 : strcspn(p->at, "\"");
    char *plain = malloc(length + 1);
    size_t used = 0;
    for (size_t k = 0; plain && k < length; k++) {
        const bool is_escape = p->at[k] == '%' && strspn(p->at + k + 1, "0123456789ABCDEF") >= 2;
        plain[used++] = (char)(is_escape ? strtol((char[]){p->at[k + 1], p->at[k + 2], 0}, NULL, 16) : p->at[k]);
        k += is_escape ? 2 : 0;
    }
    const char *interned = plain ? lw_intern(plain, used) : NULL;
    free(plain);
    if (!interned) complain(p, "out of host memory");
    p->at += length;
    expect(p, '"');
    return interned;
}

static void enter(parser *p) {
    if (++p->depth > MAX_DEPTH) complain(p, "it nests too deeply");
    expect(p, '(');
}

static lw_type type(parser *p);

static lw_field field(parser *p) {
    lw_field result = {.name = name(p), .length = 1};
    const char *bounds = p->at;
    while (accept(p, '[')) {
        const uint64_t bound = number(p);
        if (!bound || bound > LW_MAX_ITEM_SIZE / result.length) complain(p, "a bound is out of range");
        if (!p->problem) result.length *= (uint32_t)bound;
        expect(p, ']');
    }
    if (*bounds == '[') result.bounds = lw_intern(bounds, (size_t)(p->at - bounds));
    expect(p, '=');
    result.type = type(p);
    return result;
}

static lw_type type(parser *p) {
    const char *word = name(p);
    for (lw_type scalar = LW_BOOL; scalar <= LW_F64; scalar++)
        if (strcmp(word, lw_info(scalar)->name) == 0) return scalar;
    const char *struct_name = strcmp(word, "struct") == 0 ? name(p) : NULL;
    if (!struct_name && strcmp(word, "item") != 0) complain(p, "expected a type");
    lw_field fields[LW_MAX_FIELDS];
    unsigned used = 0;
    enter(p);
    do fields[used++] = field(p);
    while (has_more(p, used, LW_MAX_FIELDS));
    p->depth--;
    return p->problem ? 0 : lw_record_type(struct_name, fields, used);
}

static lw_term term(parser *p);

/* Up to the closing bracket. `values` has room for LW_MAX_CHILDREN and the end. */
static const lw_value *list(parser *p, bool has_names, lw_value *values) {
    unsigned used = 0;
    for (; has_more(p, used, LW_MAX_CHILDREN); used++) {
        values[used].name = has_names ? name(p) : NULL;
        if (has_names) expect(p, '=');
        values[used].term = term(p);
    }
    values[used] = (lw_value){.name = NULL};
    return values;
}

static lw_value zero_of(lw_type item) {
    static const char zeros[LW_MAX_ITEM_SIZE];
    return lw_value_of(item, zeros, lw_size_of(item));
}

static lw_term function(parser *p) {
    lw_value captures[LW_MAX_CHILDREN + 1];
    const char *code = text(p);
    p->fixings++;
    list(p, true, captures);
    p->fixings--;
    return lw_make_function(code, captures).term;
}

static lw_term typed_term(parser *p, lw_shape_kind kind) {
    const lw_type item = type(p);
    if (kind == LW_SHAPE_VALUE) return zero_of(item).term;
    if (kind == LW_SHAPE_MAP) {
        const lw_array source = {term(p)};
        return lw_map(item, source, (lw_function){term(p)}).term;
    }
    const uint64_t items = count(p);
    if (kind == LW_SHAPE_CONSTANT) return lw_constant(zero_of(item), items).term;
    if (kind == LW_SHAPE_SHARED) return lw_shared(item, items).term;
    void *place = (void *)((number(p) + 1) << PLACE_BITS);
    if (kind == LW_SHAPE_WRAPPED) return lw_wrap(item, place, items).term;
    return lw_host_memory(item, place, items, kind == LW_SHAPE_CONST_HOST).term;
}

static lw_term term_in_brackets(parser *p, lw_shape_kind kind) {
    if (kind == LW_SHAPE_FUNCTION) return function(p);
    if (kind == LW_SHAPE_ZIP) return lw_zip(list(p, true, (lw_value[LW_MAX_CHILDREN + 1]){0})).term;
    lw_term result;
    if (kind == LW_SHAPE_PERMUTE) {
        const lw_array array = {term(p)};
        result = lw_permute(array, (lw_array){term(p)}).term;
    } else if (kind == LW_SHAPE_INDICES || kind == LW_SHAPE_DISCARD) {
        result = (kind == LW_SHAPE_INDICES ? lw_indices : lw_discard)(count(p)).term;
    } else {
        result = typed_term(p, kind);
    }
    expect(p, ')');
    return result;
}

static unsigned find_word(const char *word, const char *const *words, unsigned word_count) {
    for (unsigned k = 0; k < word_count; k++)
        if (words[k] && strcmp(words[k], word) == 0) return k;
    return 0;
}

static bool is_among(const char *word, const char *const *words, unsigned word_count) {
    return strcmp(word, words[find_word(word, words, word_count)]) == 0;
}

static lw_term term(parser *p) {
    const char *word = name(p);
    const lw_built_in built_in = find_word(word, lw_built_in_words, LW_BUILT_INS);
    const lw_shape_kind kind = find_word(word, lw_term_words, LW_SHAPE_CONST_HOST + 1);
    if (built_in) return lw_built_in_function(built_in).term;
    if (!kind && strcmp(word, "none") != 0) complain(p, "expected an array, a value or a function");
    if (kind) enter(p);
    if (!kind || p->problem) return (lw_term){0};
    const lw_term result = term_in_brackets(p, kind);
    p->depth--;
    return result;
}

/* An array in place of a function, or the reverse, is a mistake that C's types would not have let through. */
static lw_term term_for(parser *p, lw_parameter_kind kind) {
    lw_term result = term(p);
    if (kind == LW_IS_limit) result.words[0] = number(p);
    if (!lw_is_bad(&result) && ((result.shape->kind == LW_SHAPE_FUNCTION) != (kind == LW_IS_function) ||
                                (kind == LW_IS_array && result.shape->kind == LW_SHAPE_VALUE)))
        complain(p, "the operand is of the wrong kind");
    return result;
}

static lw_dim3 dimensions(parser *p) {
    uint32_t sizes[3];
    expect(p, '(');
    for (int k = 0; k < 3; k++) sizes[k] = (uint32_t)number(p);
    expect(p, ')');
    return (lw_dim3){sizes[0], sizes[1], sizes[2]};
}

static void operand(parser *p, const lw_parameter *parameter) {
    void *place = lw_place_of(&p->call->operands, parameter);
    switch (parameter->kind) {
    case LW_IS_number:
        *(uint64_t *)place = number(p);
        if (parameter->is_option) p->call->row_length = *(uint64_t *)place;
        break;
    case LW_IS_type: *(lw_type *)place = type(p); break;
    case LW_IS_bool: *(lw_bool *)place = number(p); break;
    case LW_IS_text: *(const char **)place = text(p); break;
    case LW_IS_dim3: *(lw_dim3 *)place = dimensions(p); break;
    case LW_IS_list:
        expect(p, '(');
        *(const lw_value **)place = list(p, false, p->call->list);
        break;
    default: *(lw_term *)place = term_for(p, parameter->kind);
    }
}

/* Whether this operand's count says what is asked, and not how much input there is. */
static bool is_fixed(const lw_signature *signature, const lw_parameter *parameter, bool has_rows) {
    static const char *const always[] = {"segments", "edges", "counts", "count"};
    static const char *const summaries[] = {"lw_reduce", "lw_any_of", "lw_all_of", "lw_find_if",
                                            "lw_argmin", "lw_argmax", "lw_top_k",  "lw_is_sorted"};
    if (is_among(parameter->name, always, sizeof always / sizeof *always)) return true;
    return !has_rows && parameter != signature->parameters &&
           is_among(signature->name, summaries, sizeof summaries / sizeof *summaries);
}

lw_status read_call(const char *line, resizing resize, recorded_call *call) {
    parser p = {.at = line, .resize = resize, .call = call};
    memset(&call->operands, 0, sizeof call->operands);
    call->count_count = 0;
    call->row_length = 0;
    call->signature = lw_find_signature(name(&p));
    if (!call->signature) return lw_refuse("'%.24s' is no call of Lanework " LW_VERSION, line);
    while (!p.problem && *lw_skip_space(p.at)) {
        const lw_parameter *parameter = lw_find_parameter(call->signature, name(&p));
        if (!parameter) complain(&p, "the call has no such operand");
        expect(&p, '=');
        if (p.problem) break;
        p.fixings = is_fixed(call->signature, parameter, resize.has_rows);
        operand(&p, parameter);
    }
    return p.problem ? lw_refuse("before '%.24s': %s", p.at, p.problem) : LW_OK;
}
