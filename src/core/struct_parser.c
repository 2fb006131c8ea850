/* Reads the fields of an LW_STRUCT, so that kernels can declare it and compare it field by field. */
#include "core/intern.h"
#include "core/text.h"
#include "core/type.h"
#include <stdio.h>
#include <stdlib.h>

enum { MAX_TEXT = 16384, MAX_NESTING = 16 };

typedef struct {
    const char *at;
    const char *problem; /* the first one */
    unsigned nesting;
} parser;

static void complain(parser *p, const char *problem) {
    if (!p->problem) p->problem = problem;
}

static bool accept(parser *p, const char *token) {
    const bool is_word = lw_is_word_character(*token);
    if (p->problem || !(is_word ? lw_starts_with_word(p->at, token) : lw_starts_with(p->at, token))) return false;
    p->at = lw_skip_space(p->at + strlen(token));
    return true;
}

static const char *intern(parser *p, const char *text, size_t length) {
    const char *interned = lw_intern(text, length);
    if (!interned) complain(p, LW_NO_MEMORY);
    return interned;
}

static const char *identifier(parser *p) {
    const size_t length = lw_identifier_length(p->at);
    if (length > LW_MAX_NAME) complain(p, LW_NAME_LIMIT);
    const char *name = length && !p->problem ? intern(p, p->at, length) : NULL;
    if (name) p->at = lw_skip_space(p->at + length);
    return name;
}

/* Any order of signed, unsigned, char, short, int and long; 0 if there is none of them. */
static lw_type keyword_integer(parser *p) {
    const char *start = p->at;
    bool is_signed = false, is_unsigned = false;
    lw_type type = LW_I32;
    for (;;) {
        if (accept(p, "signed"))
            is_signed = true;
        else if (accept(p, "unsigned"))
            is_unsigned = true;
        else if (accept(p, "char"))
            type = LW_I8;
        else if (accept(p, "short"))
            type = LW_I16;
        else if (accept(p, "long"))
            type = LW_I64;
        else if (!accept(p, "int"))
            break;
    }
    if (lw_starts_with_word(p->at, "double") && p->at != start) complain(p, "long double is no item type");
    if (type == LW_I8 && !is_signed && (char)-1 > 0) is_unsigned = true;
    return p->at == start ? 0 : is_unsigned ? type - LW_I8 + LW_U8 : type;
}

static lw_type field_type(parser *p) {
    static const struct {
        const char *name;
        lw_type type;
    } aliases[] = {{"_Bool", LW_BOOL}, {"bool", LW_BOOL},    {"float", LW_F32},    {"double", LW_F64},
                   {"int8_t", LW_I8},  {"int16_t", LW_I16},  {"int32_t", LW_I32},  {"int64_t", LW_I64},
                   {"uint8_t", LW_U8}, {"uint16_t", LW_U16}, {"uint32_t", LW_U32}, {"uint64_t", LW_U64},
                   {"size_t", LW_U64}, {"ptrdiff_t", LW_I64}};
    for (size_t k = 0; k < sizeof aliases / sizeof *aliases; k++)
        if (accept(p, aliases[k].name)) return aliases[k].type;
    for (lw_type type = LW_BOOL; type <= LW_F64; type++)
        if (accept(p, lw_info(type)->c_name)) return type;
    lw_type type = keyword_integer(p);
    if (type) return type;
    accept(p, "struct");
    const size_t length = lw_identifier_length(p->at);
    type = lw_struct_named(p->at, length);
    if (type)
        p->at = lw_skip_space(p->at + length);
    else
        complain(p, "a field's type must be a scalar or an earlier LW_STRUCT");
    return type;
}

static double sum(parser *p);

/* Bounds are doubles so that no text can overflow them. */
static double factor(parser *p) {
    if (++p->nesting < MAX_NESTING && accept(p, "(")) {
        const double value = sum(p);
        p->nesting--;
        return accept(p, ")") ? value : 0;
    }
    p->nesting--;
    char *end;
    const double value = (double)strtoull(p->at, &end, 0);
    if (lw_is_digit(*p->at))
        p->at = lw_skip_space(end + strspn(end, "uUlL"));
    else
        complain(p, "a bound must be made of numbers, + - * and parentheses");
    return value;
}

static double product(parser *p) {
    double value = factor(p);
    while (accept(p, "*")) value *= factor(p);
    return value;
}

static double sum(parser *p) {
    double value = product(p);
    for (;;) {
        if (accept(p, "+"))
            value += product(p);
        else if (accept(p, "-"))
            value -= product(p);
        else
            return value;
    }
}

static lw_field declarator(parser *p, lw_type type) {
    lw_field field = {.name = identifier(p), .type = type, .length = 1};
    if (!field.name) complain(p, "expected a field's name; pointers and unions are not items");
    char bounds[64];
    size_t used = 0;
    while (accept(p, "[")) {
        const double bound = sum(p);
        if (!(bound >= 1 && bound * field.length <= LW_MAX_ITEM_SIZE) || used + 8 > sizeof bounds || !accept(p, "]")) {
            complain(p, "a bound must be a number, for an item of at most 4096 bytes");
            return field;
        }
        field.length *= (uint32_t)bound;
        used += (size_t)snprintf(bounds + used, sizeof bounds - used, "[%u]", (unsigned)bound);
    }
    if (used) field.bounds = intern(p, bounds, used);
    return field;
}

static unsigned parse_fields(parser *p, lw_field *fields) {
    unsigned count = 0;
    do {
        const lw_type type = field_type(p);
        do {
            if (count == LW_MAX_FIELDS)
                complain(p, "a struct may have at most 64 fields");
            else
                fields[count++] = declarator(p, type);
        } while (accept(p, ","));
        if (!accept(p, ";")) complain(p, "expected ';'; bit-fields and attributes are not supported");
    } while (*p->at && !p->problem);
    return count;
}

lw_type lw_struct_type(const char *name, const char *fields_text, size_t size, size_t alignment) {
    if (lw_starts_with_long_name(name)) return lw_bad_type(LW_NAME_LIMIT);
    if (!lw_is_name(name) || !fields_text) return lw_bad_type("a struct needs a name and fields");
    if (strnlen(fields_text, MAX_TEXT + 1) > MAX_TEXT)
        return lw_bad_type("a struct's text may have 16384 bytes at most");
    char why[256];
    lw_field fields[LW_MAX_FIELDS];
    parser p = {.at = lw_skip_space(fields_text)};
    const unsigned count = parse_fields(&p, fields);
    const char *interned_name = intern(&p, name, strlen(name));
    if (p.problem) {
        snprintf(why, sizeof why, "struct %s, at '%.24s': %s", name, p.at, p.problem);
        return lw_bad_type(why);
    }
    const lw_type type = lw_record_type(interned_name, fields, count);
    const lw_type_info *info = lw_info(type);
    if (info->kind == LW_KIND_BAD || (info->size == size && info->alignment == alignment)) return type;
    snprintf(why, sizeof why, "struct %s has size %zu and alignment %zu, but its fields give %u and %u; is it packed?",
             name, size, alignment, info->size, info->alignment);
    return lw_bad_type(why);
}
