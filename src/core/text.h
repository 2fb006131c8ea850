/* Small facts about C text, the same in every locale. */
#ifndef LW_CORE_TEXT_H
#define LW_CORE_TEXT_H

#include <stdbool.h>
#include <string.h>

enum { LW_MAX_NAME = 63 };
#define LW_NAME_LIMIT "a name may have at most 63 characters"

static inline bool lw_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool lw_is_word_character(char c) {
    return lw_is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline const char *lw_skip_space(const char *text) { return text + strspn(text, " \t\r\n\f\v"); }
static inline bool lw_starts_with(const char *text, const char *start) { return !strncmp(text, start, strlen(start)); }

/* Of the byte order mark that some editors put before `text`, or 0. */
static inline size_t lw_byte_order_mark_length(const char *text) {
    const char *mark = "\xEF\xBB\xBF";
    return lw_starts_with(text, mark) ? strlen(mark) : 0;
}

/* The length of the identifier that starts `text`, or 0. */
static inline size_t lw_identifier_length(const char *text) {
    size_t length = 0;
    while (lw_is_word_character(text[length])) length++;
    return lw_is_digit(*text) ? 0 : length;
}

static inline bool lw_starts_with_long_name(const char *text) {
    return text && lw_identifier_length(text) > LW_MAX_NAME;
}

static inline bool lw_is_name(const char *text) {
    const size_t length = text ? lw_identifier_length(text) : 0;
    return length && length <= LW_MAX_NAME && !text[length];
}

/* Whether `text` starts with this whole identifier. */
static inline bool lw_starts_with_word(const char *text, const char *word) {
    return lw_starts_with(text, word) && !lw_is_word_character(text[strlen(word)]);
}

/* Where the string or character that opens here ends, or NULL if its line ends first. */
static inline const char *lw_closing_quote(const char *at) {
    for (const char *c = at + 1; *c && *c != '\n'; c += *c == '\\' && c[1] ? 2 : 1)
        if (*c == *at) return c;
    return NULL;
}

#endif
