#include "jit/diagnostics.h"

#include "core/text.h"
#include <stdlib.h>

enum { MAX_DEPTH = 256, MAX_ERRORS = 4, MAX_SHOWN = 200 };

static int shown_length(const char *line) {
    const size_t length = strcspn(line, "\r\n");
    return length < MAX_SHOWN ? (int)length : MAX_SHOWN;
}

/* Adds a problem and its line to the message. A number past the end means the last line. */
static void add_problem(const lw_user_text *text, unsigned long number, const char *problem) {
    const char *line = text->code;
    unsigned long reached = 1;
    for (const char *end; reached < number && (end = strchr(line, '\n')) && end[1]; reached++) line = end + 1;
    lw_set_error("%s%s%s, line %lu: %.*s\n    %.*s", lw_last_error(), *lw_last_error() ? "\n" : "", text->label,
                 reached, shown_length(problem), problem, shown_length(line), line);
}

static lw_status fail_at(const lw_user_text *text, const char *place, const char *format) {
    unsigned long number = 1;
    for (const char *c = text->code; c < place; c++) number += *c == '\n';
    char problem[64];
    snprintf(problem, sizeof problem, "'%c' %s", *place, format);
    lw_set_error("%s", "");
    add_problem(text, number, problem);
    return LW_ERROR_COMPILE;
}

/* The last character of a comment or literal that starts here; `at` itself for anything else; NULL if it is open. */
static const char *token_end(const char *at) {
    if (lw_starts_with(at, "//")) return at + strcspn(at, "\n") - 1;
    if (lw_starts_with(at, "/*")) return strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 1 : NULL;
    if (*at != '"' && *at != '\'') return at;
    for (const char *c = at + 1; *c && *c != '\n'; c += *c == '\\' && c[1] ? 2 : 1)
        if (*c == *at) return c;
    return NULL;
}

lw_status lw_check_brackets(const lw_user_text *text) {
    const char *opened[MAX_DEPTH], *openers = "([{", *closers = ")]}";
    unsigned depth = 0;
    for (const char *at = text->code; *at; at++) {
        /* Conditionals and macros can balance brackets in ways that only the compiler sees. */
        if (*at == '#' && !lw_starts_with(at, "#include") && !lw_starts_with(at, "#pragma")) return LW_OK;
        const char *end = token_end(at);
        if (!end) return fail_at(text, at, *at == '/' ? "starts a comment that never ends" : "is never closed");
        if (strchr(openers, *at)) {
            if (depth == MAX_DEPTH) return fail_at(text, at, "is nested too deeply");
            opened[depth++] = at;
        } else if (strchr(closers, *at)) {
            if (!depth) return fail_at(text, at, "closes nothing");
            if (*opened[--depth] != openers[strchr(closers, *at) - closers])
                return fail_at(text, opened[depth], "is never closed");
        }
        at = end;
    }
    return depth ? fail_at(text, opened[depth - 1], "is never closed") : LW_OK;
}

/* What follows "error:" or "error #N-D:" on the next line that reports one, whose start goes to *line. */
static const char *next_error(const char *log, const char **line) {
    for (const char *at = log; (at = strstr(at, " error")); at++) {
        const char *rest = at + strlen(" error");
        if (*rest == ' ' && rest[1] == '#') rest += strcspn(rest, ":\n");
        for (*line = at; *line > log && (*line)[-1] != '\n';) --*line;
        if (*rest == ':' && **line != ' ') return lw_skip_space(rest + 1);
    }
    return NULL;
}

lw_status lw_explain_log(const lw_program *program, const char *log) {
    lw_set_error("%s", "");
    const char *line, *problem = log;
    for (unsigned shown = 0; shown < MAX_ERRORS && (problem = next_error(problem, &line)); shown++) {
        /* GCC puts an error inside one of our macros at its definition, and then names the line that used it. */
        const char *place = strstr(line, LW_USER_FILE), *following;
        if (!place || (next_error(problem, &following) && following <= place)) break;
        /* GCC drops a return that it could not compile, and then misses it. */
        if (shown && lw_starts_with(problem, "control reaches end")) break;
        char *end;
        const unsigned long number = strtoul(place + strlen(LW_USER_FILE), &end, 10);
        if (number >= program->text_count || !*end) break;
        add_problem(&program->texts[number], strtoul(end + 1, NULL, 10), problem);
    }
    return *lw_last_error() ? LW_ERROR_COMPILE : lw_fail(LW_ERROR_COMPILE, "the kernel does not compile:\n%s", log);
}
