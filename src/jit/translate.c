#include "jit/translate.h"

#include "core/text.h"

/* The word that ends where only space is left before `at`; else what follows that space. */
static const char *word_before(const char *code, const char *at) {
    const char *word = at;
    while (word > code && lw_skip_space(word - 1) == at) word--;
    while (word > code && lw_is_word_character(word[-1])) word--;
    return word;
}

/* Whether this is the `(type)` of a compound literal of a struct or of lw_result, and not, say, `if (point) {`. */
static bool starts_literal(const char *code, const char *at) {
    const size_t length = *at == '(' ? lw_identifier_length(at + 1) : 0;
    if (!length || at[1 + length] != ')' || *lw_skip_space(at + 2 + length) != '{') return false;
    const char *word = word_before(code, at);
    if (lw_identifier_length(word) && !lw_starts_with_word(word, "return")) return false;
    return lw_starts_with_word(at + 1, "lw_result") || lw_struct_named(at + 1, length);
}

/* Whether another `long` follows this one within a type, as in `long unsigned long`. */
static bool is_first_of_two_longs(const char *at) {
    static const char *const between[] = {"int", "signed", "unsigned", "const", "volatile"};
    if (!lw_starts_with_word(at, "long")) return false;
    for (bool is_type = true; is_type;) {
        at = lw_skip_space(at + lw_identifier_length(at));
        is_type = false;
        for (size_t k = 0; k < sizeof between / sizeof *between; k++) is_type |= lw_starts_with_word(at, between[k]);
    }
    return lw_starts_with_word(at, "long");
}

/* Of a number as the preprocessor sees it, or 0. */
static size_t number_length(const char *at) {
    if (!lw_is_digit(at[*at == '.'])) return 0;
    size_t length = 1;
    while (lw_is_word_character(at[length]) || at[length] == '.' ||
           ((at[length] == '+' || at[length] == '-') && strchr("eEpP", at[length - 1])))
        length++;
    return length;
}

static bool is_double(const char *number, size_t length) {
    const char *marks = number[0] == '0' && (number[1] == 'x' || number[1] == 'X') ? "pP" : ".eE";
    for (size_t k = 0; k < length; k++)
        if (strchr(marks, number[k])) return !strchr("fFhH", number[length - 1]);
    return false;
}

/* Without fp64 a compiler would take a double for a float; the cast makes it refuse. */
static void emit_number(lw_program *program, const char *number, size_t length) {
    if (!program->device->info.has_f64 && is_double(number, length)) lw_emit(program, "(lw_f64)");
    for (size_t k = 0; k < length; k++) {
        const bool is_second_l = k && number[k] == number[k - 1] && strchr("lL", number[k]);
        if (!is_second_l || !program->device->speaks_opencl_c) fputc(number[k], program->out);
    }
}

/* Of a string or character that closes on its line; else 0. */
static size_t quoted_length(const char *at) {
    const char *end = *at == '"' || *at == '\'' ? lw_closing_quote(at) : NULL;
    return end && !memchr(at, '\n', (size_t)(end - at)) ? (size_t)(end + 1 - at) : 0;
}

void lw_translate_line(lw_program *program, const char *code, const char *line) {
    for (const char *at = line; *at && *at != '\n';) {
        const size_t number = number_length(at), other = lw_identifier_length(at) + quoted_length(at);
        const size_t length = number ? number : other ? other : 1;
        /* NVRTC has no compound literals, so they go through a macro. */
        if (starts_literal(code, at)) lw_emit(program, " LW_LITERAL");
        if (*at == '?' && program->device->speaks_opencl_c && *lw_skip_space(at + 1) != ':') lw_emit(program, " || 0 ");
        if (number)
            emit_number(program, at, number);
        else if (!program->device->speaks_opencl_c || !is_first_of_two_longs(at))
            fwrite(at, 1, length, program->out);
        at += length;
    }
    lw_emit(program, "\n");
}
