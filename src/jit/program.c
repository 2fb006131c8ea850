#include "jit/program.h"

#include "core/stream.h"
#include "core/text.h"
#include "jit/diagnostics.h"
#include "jit/translate.h"
#include <stdarg.h>
#include <stdlib.h>

void lw_emit(lw_program *program, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(program->out, format, arguments);
    va_end(arguments);
}

lw_name lw_new_name(lw_program *program, const char *stem) {
    lw_name name;
    snprintf(name.text, sizeof name.text, "lw_%s_%u", stem, ++program->name_count);
    return name;
}

void lw_emit_alias(lw_program *program, const char *alias, lw_name name) {
    lw_emit(program, "#define %s %s\n", alias, name.text);
}

void lw_emit_constants(lw_program *program, const lw_constant_macro *constants, size_t count) {
    for (size_t k = 0; k < count; k++) lw_emit(program, "#define LW_%s %u\n", constants[k].name, constants[k].value);
}

void lw_emit_strided(lw_program *program, uint32_t threads) {
    const lw_constant_macro constants[] = {{"IS_LOOP", program->device->backend->run_loop != NULL},
                                           {"THREADS", threads}};
    lw_emit_constants(program, constants, sizeof constants / sizeof *constants);
    lw_emit(program, "typedef void lw_row;\n");
}

/* What follows the opening < or " of an #include line, or NULL for any other line. */
static const char *included_path(const char *line) {
    line += strspn(line, " \t");
    if (*line != '#') return NULL;
    line += 1 + strspn(line + 1, " \t");
    if (!lw_starts_with_word(line, "include")) return NULL;
    line += strlen("include");
    line += strspn(line, " \t");
    return *line == '<' || *line == '"' ? line + 1 : line;
}

static bool is_path(const char *text, const char *path) {
    return lw_starts_with(text, path) && strchr(">\"", text[strlen(path)]);
}

static const lw_embedded_file *find_embedded(const char *path) {
    for (const lw_embedded_file *file = lw_embedded_files; file->path; file++)
        if (is_path(path, file->path)) return file;
    return NULL;
}

static size_t line_length(const char *line) { return strcspn(line, "\n"); }
static const char *next_line(const char *line) { return line + line_length(line) + (line[line_length(line)] != 0); }

static void emit_line(lw_program *program, const char *line) {
    lw_emit(program, "%.*s\n", (int)line_length(line), line);
}

static void emit_embedded(lw_program *program, const lw_embedded_file *file) {
    if (program->is_included[file - lw_embedded_files]) return;
    program->is_included[file - lw_embedded_files] = true;
    lw_emit(program, "#line 1 \"%s\"\n", file->path);
    unsigned number = 1;
    for (const char *line = (const char *)file->text; *line; line = next_line(line), number++) {
        const lw_embedded_file *inner = included_path(line) ? find_embedded(included_path(line)) : NULL;
        if (inner) {
            emit_embedded(program, inner);
            lw_emit(program, "#line %u \"%s\"\n", number + 1, file->path);
        } else {
            emit_line(program, line);
        }
    }
}

static void emit_generated_mark(lw_program *program) { lw_emit(program, "#line 1 \"generated\"\n"); }

void lw_emit_file(lw_program *program, const char *path) {
    emit_embedded(program, find_embedded(path));
    emit_generated_mark(program);
}

void lw_emit_template(lw_program *program, const char *path) {
    program->is_included[find_embedded(path) - lw_embedded_files] = false;
    lw_emit_file(program, path);
}

static void emit_user_mark(lw_program *program, unsigned line) {
    lw_emit(program, "#line %u \"" LW_USER_FILE "%u\"\n", line, program->text_count - 1);
}

void lw_begin_user_text(lw_program *program, const char *label, const char *code) {
    if (program->text_count == LW_MAX_USER_TEXTS) {
        program->status = lw_refuse("the call is past the limit of %d uses of functions", LW_MAX_USER_TEXTS);
        program->text_count--;
    }
    program->texts[program->text_count++] = (lw_user_text){label, code};
    emit_user_mark(program, 1);
}

void lw_end_user_text(lw_program *program) { emit_generated_mark(program); }

/* Any other header could change without the cache noticing, and NVRTC would not find it. */
static void emit_user_include(lw_program *program, const char *path) {
    static const char *const standard[] = {"math.h", "stdint.h", "stdbool.h", "stddef.h", "float.h", "limits.h"};
    for (size_t k = 0; k < sizeof standard / sizeof *standard; k++)
        if (is_path(path, standard[k])) return;
    if (lw_starts_with(path, "lanework/") && find_embedded(path))
        emit_embedded(program, find_embedded(path));
    else
        lw_emit(program, "#error only the headers of Lanework and for numbers can be included; paste others in\n");
}

void lw_emit_user_text(lw_program *program) {
    const lw_user_text *text = &program->texts[program->text_count - 1];
    if (program->status == LW_OK) program->status = lw_check_brackets(text);
    const char *line = text->code + lw_byte_order_mark_length(text->code);
    lw_emit(program, "\n");
    emit_user_mark(program, 1);
    for (unsigned number = 1; *line; line = next_line(line), number++) {
        if (included_path(line)) {
            emit_user_include(program, included_path(line));
            emit_user_mark(program, number + 1);
        } else {
            lw_translate_line(program, text->code, line);
        }
    }
    /* The blank line ends a trailing backslash. */
    lw_emit(program, "\n");
}

lw_status lw_program_begin(lw_program *program, const lw_call *call, const char *entry, bool has_flat_blocks) {
    *program = (lw_program){.device = call->ctx->device};
    program->out = lw_open_stream(&program->source);
    if (!program->out) return lw_out_of_memory();
    snprintf(program->entry.text, sizeof program->entry.text, "%s", entry);
    lw_emit(program, "#define LW_ENTRY_NAME %s\n#define LW_WORD_COUNT %u\n", entry, call->word_count);
    if (has_flat_blocks) lw_emit(program, "#define LW_FLAT_BLOCKS\n");
    lw_emit(program, "#define LW_BUFFER_WORDS(X)");
    const lw_words words = lw_call_words(call);
    for (unsigned k = 0; k < words.buffer_count; k++) lw_emit(program, " X(%u)", words.buffer_words[k]);
    lw_emit(program, "\n");
    lw_emit_file(program, "jit/kernel/entry.h");
    return LW_OK;
}

lw_status lw_program_end(lw_program *program) {
    LW_TRY(lw_close_stream(program->out));
    return program->status;
}

void lw_program_free(lw_program *program) {
    free(program->source.data);
    lw_table_clear(&program->declared_types, NULL, NULL);
}
