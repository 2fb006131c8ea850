/* The constructor of functions. Their text is checked when it is first compiled. */
#include "core/intern.h"
#include "core/shape.h"
#include "core/text.h"
#include "core/tuning.h"

enum { MAX_CODE = 65536 };

#define BAD(...) ((lw_function){lw_bad_term(__VA_ARGS__)})

/* Loops and calls make few items worth several CPU threads. */
static uint32_t guess_work(const char *code) {
    uint32_t work = 0;
    while (*code) {
        const size_t length = lw_identifier_length(code);
        if (length && *lw_skip_space(code + length) == '(') {
            if (lw_starts_with_word(code, "for") || lw_starts_with_word(code, "while"))
                work += LW_LOOP_WORK;
            else if (!lw_starts_with_word(code, "if") && !lw_starts_with(code, "is"))
                work += LW_CALL_WORK;
        }
        code += length ? length : 1;
    }
    return work;
}

lw_function lw_make_function(const char *code, const lw_value *captures) {
    if (!code || !*lw_skip_space(code)) return BAD("it has no code");
    if (strnlen(code, MAX_CODE + 1) > MAX_CODE) return BAD("its code is past the limit of %d bytes", MAX_CODE);
    lw_builder builder;
    lw_build_begin(&builder, LW_SHAPE_FUNCTION, 0, 0, 0);
    builder.shape.code = lw_intern_text(code);
    builder.shape.work = guess_work(code);
    if (!builder.shape.code) return BAD(LW_NO_MEMORY);

    for (const lw_value *capture = captures; capture && capture->term.shape; capture++) {
        const lw_shape *shape = capture->term.shape;
        if (lw_starts_with_long_name(capture->name)) return BAD("the capture %.24s...: " LW_NAME_LIMIT, capture->name);
        if (!lw_is_name(capture->name))
            return BAD("the capture '%.64s' is no plain name; use LW_AS(name, expression)",
                       capture->name ? capture->name : "");
        const char *name = lw_intern_text(capture->name);
        if (!name) return BAD(LW_NO_MEMORY);
        if ((!name[1] && strchr("xiab", name[0])) || lw_starts_with(name, "lw_"))
            return BAD("the capture %s would hide x, i, a, b or an lw_ name; rename it with LW_AS", name);
        if (lw_is_bad(&capture->term)) return BAD("the capture %s: %s", name, lw_flaw(&capture->term));
        if (shape->kind != LW_SHAPE_VALUE && !lw_is_memory(shape))
            return BAD("the capture %s is a view; only plain memory and its slices can be captured", name);
        for (unsigned k = 0; k < builder.shape.child_count; k++)
            if (builder.shape.children[k].name == name) return BAD("%s is captured twice", name);
        lw_build_child(&builder, name, &capture->term, lw_is_memory(shape));
    }
    return (lw_function){lw_build_end(&builder)};
}
