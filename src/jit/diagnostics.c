#include "jit/diagnostics.h"

#include "core/text.h"
#include <stdlib.h>

enum { MAX_DEPTH = 128, MAX_ERRORS = 4, MAX_SHOWN = 200 };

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
    char problem[80];
    snprintf(problem, sizeof problem, "'%c' %s", *place, format);
    lw_set_error("%s", "");
    add_problem(text, number, problem);
    return LW_ERROR_COMPILE;
}

/* The last character of a comment or literal that starts here; `at` itself for anything else; NULL if it is open. */
static const char *token_end(const char *at) {
    if (lw_starts_with(at, "//")) return at + strcspn(at, "\n") - 1;
    if (lw_starts_with(at, "/*")) return strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 1 : NULL;
    return *at == '"' || *at == '\'' ? lw_closing_quote(at) : at;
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
            if (depth == MAX_DEPTH) return fail_at(text, at, "is past the limit of 128 brackets inside each other");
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

/* What follows "error:" or "error #N-D:" on the next line that reports one, whose start goes to *line. `at` is within
 * `log`. PoCL starts the line with that word, and puts the place between it and the problem. */
static const char *next_error(const char *log, const char *at, const char **line) {
    for (; (at = strstr(at, "error")); at++) {
        const char *rest = at + strlen("error");
        if (*rest == ' ' && rest[1] == '#') rest += strcspn(rest, ":\n");
        for (*line = at; *line > log && (*line)[-1] != '\n';) --*line;
        if (*rest != ':' || **line == ' ' || (at != *line && at[-1] != ' ')) continue;
        const char *after_place = at == *line ? strstr(rest + 1, ": ") : NULL;
        return lw_skip_space((after_place && after_place < rest + strcspn(rest, "\n") ? after_place : rest) + 1);
    }
    return NULL;
}

/* The kernel headers mark what a device cannot do with words that then show in an error. A later error may only follow
 * from the compiler's guess at a mistake. */
static lw_status check_lacks(const lw_program *program, const char *log) {
    const char *line, *problem = next_error(log, log, &line);
    const char *lack = problem ? memmem(problem, strcspn(problem, "\n"), LW_LACKS_, strlen(LW_LACKS_)) : NULL;
    if (!lack) return LW_OK;
    lack += strlen(LW_LACKS_);
    return lw_fail(LW_ERROR_UNAVAILABLE, "the call needs %.*s, which %s lacks%s", (int)strcspn(lack, "\r\n"), lack,
                   program->device->info.name,
                   lw_starts_with(lack, "fp64") ? "; 0.5 and sqrt(2) are doubles, but 0.5f and sqrt(2.0f) are not"
                                                : "");
}

/* NVIDIA's OpenCL counts the lines of the whole source. This follows the #line marks down to one of them. */
static const char *follow_marks(const char *source, unsigned long physical, unsigned long *number) {
    const char *file = "";
    for (const char *line = source; line && physical > 1; physical--, line = strchr(line, '\n'), line += line != NULL) {
        char *end;
        ++*number;
        if (!lw_starts_with(line, "#line ")) continue;
        *number = strtoul(line + strlen("#line "), &end, 10);
        file = end + strspn(end, " \"");
    }
    return file;
}

/* The user's text that the error on `line` is in, or NULL. The next error starts at `following`, unless that is NULL.
 */
static const lw_user_text *find_text(const lw_program *program, const char *line, const char *following,
                                     unsigned long *number) {
    const bool is_physical = lw_starts_with(line, "<kernel>:");
    /* GCC puts an error inside one of our macros at its definition, and then names the line that used it. */
    const char *file = is_physical
                           ? follow_marks(program->source.data, strtoul(line + strlen("<kernel>:"), NULL, 10), number)
                           : strstr(line, LW_USER_FILE);
    if (!file || !lw_starts_with(file, LW_USER_FILE) || (!is_physical && following && following <= file)) return NULL;
    char *end;
    const unsigned long text = strtoul(file + strlen(LW_USER_FILE), &end, 10);
    if (text >= program->text_count || !*end) return NULL;
    if (!is_physical) *number = strtoul(end + 1, NULL, 10);
    return &program->texts[text];
}

lw_status lw_explain_log(const lw_program *program, const char *log) {
    LW_TRY(check_lacks(program, log));
    lw_set_error("%s", "");
    const char *line, *problem = log;
    for (unsigned shown = 0; shown < MAX_ERRORS && (problem = next_error(log, problem, &line)); shown++) {
        const char *following;
        unsigned long number = 0;
        const lw_user_text *text =
            find_text(program, line, next_error(log, problem, &following) ? following : NULL, &number);
        /* GCC drops a return that it could not compile, and then misses it. */
        if (!text || (shown && lw_starts_with(problem, "control reaches end"))) break;
        add_problem(text, number, problem);
    }
    return *lw_last_error() ? LW_ERROR_COMPILE : lw_fail(LW_ERROR_COMPILE, "the kernel does not compile:\n%s", log);
}
