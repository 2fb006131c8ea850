/* Writes calls to a record. */
#include "record/record.h"

#include "core/built_in.h"
#include "core/stream.h"
#include "core/value.h"
#include "jit/file.h"
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *const lw_term_words[] = {
    [LW_SHAPE_VALUE] = "value",       [LW_SHAPE_FUNCTION] = "function", [LW_SHAPE_SHARED] = "shared",
    [LW_SHAPE_CONSTANT] = "constant", [LW_SHAPE_INDICES] = "indices",   [LW_SHAPE_DISCARD] = "discard",
    [LW_SHAPE_PERMUTE] = "permute",   [LW_SHAPE_ZIP] = "zip",           [LW_SHAPE_MAP] = "map",
    [LW_SHAPE_WRAPPED] = "memory",    [LW_SHAPE_HOST] = "host",         [LW_SHAPE_CONST_HOST] = "const_host"};
const char *const lw_built_in_words[LW_BUILT_INS] = {
    [LW_BUILT_IN_SUM] = "sum", [LW_BUILT_IN_PRODUCT] = "product",
    [LW_BUILT_IN_MIN] = "min", [LW_BUILT_IN_MAX] = "max",
    [LW_BUILT_IN_AND] = "and", [LW_BUILT_IN_OR] = "or",
    [LW_BUILT_IN_XOR] = "xor", [LW_BUILT_IN_DIFFERENCE] = "difference"};

struct lw_record {
    int file;
    lw_table written; /* the hashes of lines */
};

/* Memory is numbered in the order that it is met, which keeps only whether two operands are the same. */
typedef struct {
    FILE *out;
    unsigned place_count;
    uint64_t places[LW_MAX_REGIONS][3];
} writer;

static void write_text(FILE *out, const char *text) {
    fputc('"', out);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        fprintf(out, *c < ' ' || *c > '~' || *c == '"' || *c == '%' ? "%%%02X" : "%c", *c);
    fputc('"', out);
}

static void write_type(FILE *out, lw_type type) {
    const lw_type_info *info = lw_info(type);
    if (!lw_is_record(type)) {
        fputs(info->name, out);
        return;
    }
    fprintf(out, info->kind == LW_KIND_STRUCT ? "struct %s(" : "item(", info->name);
    for (const lw_field *field = info->fields; field < info->fields + info->field_count; field++) {
        fprintf(out, "%s%s%s=", field == info->fields ? "" : " ", field->name, field->bounds ? field->bounds : "");
        write_type(out, field->type);
    }
    fputc(')', out);
}

static unsigned number_of_place(writer *w, const lw_term *memory) {
    const uint64_t place[] = {memory->shape->kind, memory->words[0], memory->words[1]};
    unsigned number = 0;
    while (number < w->place_count && memcmp(w->places[number], place, sizeof place) != 0) number++;
    if (number == w->place_count && number < LW_MAX_REGIONS) memcpy(w->places[w->place_count++], place, sizeof place);
    return number;
}

static void write_term(writer *w, const lw_term *term) {
    const lw_shape *shape = term->shape;
    if (!shape || shape->built_in) {
        fputs(shape ? lw_built_in_words[shape->built_in] : "none", w->out);
        return;
    }
    const lw_shape_kind kind = lw_term_words[shape->kind] ? shape->kind : LW_SHAPE_WRAPPED;
    const bool has_type = lw_is_memory(shape) || kind == LW_SHAPE_MAP || kind == LW_SHAPE_VALUE ||
                          kind == LW_SHAPE_CONSTANT || kind == LW_SHAPE_SHARED;
    fprintf(w->out, "%s(", lw_term_words[kind]);
    if (has_type) write_type(w->out, shape->type);
    if (kind == LW_SHAPE_FUNCTION) write_text(w->out, shape->code);
    if (kind >= LW_SHAPE_SHARED && !shape->child_count) fprintf(w->out, &" %" PRIu64[!has_type], term->count);
    if (lw_is_memory(shape)) fprintf(w->out, " %u", number_of_place(w, term));
    for (unsigned k = 0; k < shape->child_count; k++) {
        const lw_term child = lw_child_term(term, k);
        if (k || has_type || kind == LW_SHAPE_FUNCTION) fputc(' ', w->out);
        if (kind == LW_SHAPE_ZIP) fprintf(w->out, "%s=", lw_info(shape->type)->fields[k].name);
        if (kind == LW_SHAPE_FUNCTION) fprintf(w->out, "%s=", shape->children[k].name);
        write_term(w, &child);
    }
    fputc(')', w->out);
}

static void write_operand(writer *w, lw_parameter_kind kind, const void *place) {
    const lw_operand *operand = place;
    switch (kind) {
    case LW_IS_number: fprintf(w->out, "%" PRIu64, *(const uint64_t *)place); break;
    case LW_IS_type: write_type(w->out, *(const lw_type *)place); break;
    case LW_IS_bool: fputc('1', w->out); break;
    case LW_IS_text: write_text(w->out, operand->as_text); break;
    case LW_IS_dim3: {
        const lw_dim3 *size = place;
        fprintf(w->out, "(%u %u %u)", size->x, size->y, size->z);
        break;
    }
    case LW_IS_list:
        fputc('(', w->out);
        for (const lw_value *value = operand->as_list; value && value->term.shape; value++) {
            if (value != operand->as_list) fputc(' ', w->out);
            write_term(w, &value->term);
        }
        fputc(')', w->out);
        break;
    default: write_term(w, place);
    }
    if (kind == LW_IS_limit) fprintf(w->out, " %" PRIu64, ((const lw_term *)place)->words[0]);
}

static bool is_set(lw_parameter_kind kind, const void *option) {
    if (kind == LW_IS_number) return *(const uint64_t *)option;
    if (kind == LW_IS_type) return *(const lw_type *)option;
    return kind == LW_IS_bool ? *(const lw_bool *)option : ((const lw_term *)option)->shape != NULL;
}

static void write_call(writer *w, const lw_signature *signature, const void *const *operands) {
    unsigned positions = 0;
    fputs(signature->name, w->out);
    for (const lw_parameter *parameter = signature->parameters; parameter->name; parameter++) {
        const char *given = operands[parameter->is_option ? positions : positions++];
        if (!given || (parameter->is_option && !is_set(parameter->kind, given + parameter->offset))) continue;
        fprintf(w->out, " %s=", parameter->name);
        write_operand(w, parameter->kind, given + parameter->offset);
    }
    fputc('\n', w->out);
}

static lw_status cannot_record(void) { return lw_fail_by_errno(LW_ERROR_DEVICE, "LANEWORK_RECORD"); }

/* Each line is one appending write, so that several processes can share a file. */
static lw_status add_line(lw_record *record, const char *line, size_t size) {
    const lw_hash hash = lw_hash_of(line, size, 0);
    lw_entry *entry = lw_table_entry(&record->written, &hash, sizeof hash);
    if (!entry) return lw_out_of_memory();
    if (!entry->value && !lw_write_all(record->file, line, size)) return cannot_record();
    entry->value = record;
    return LW_OK;
}

lw_status lw_record_call(const lw_call *call) {
    lw_bytes line;
    writer w = {.out = lw_open_stream(&line)};
    if (!w.out) return lw_out_of_memory();
    write_call(&w, lw_find_signature((const char *)call->words[LW_CALL_NAME_WORD]), call->ctx->operands);
    lw_status status = lw_close_stream(w.out);
    if (status == LW_OK) status = add_line(call->ctx->record, line.data, line.size);
    free(line.data);
    return status;
}

/* A mistyped name must not spoil another file, nor a bundle, whose calls come before a zero byte. */
static lw_status begin_file(int file) {
    char start[sizeof LW_RECORD_HEADER] = {0};
    struct stat status;
    if (fstat(file, &status) != 0) return cannot_record();
    if (!status.st_size) return lw_write_all(file, LW_RECORD_HEADER, sizeof start - 1) ? LW_OK : cannot_record();
    if (pread(file, start, sizeof start - 1, 0) < 0) return cannot_record();
    return strcmp(start, LW_RECORD_HEADER) ? lw_refuse("LANEWORK_RECORD: the file exists, and is no record") : LW_OK;
}

lw_status lw_open_record(lw_context *ctx) {
    const char *path = secure_getenv("LANEWORK_RECORD");
    if (!path || !*path) return LW_OK;
    ctx->record = calloc(1, sizeof *ctx->record);
    if (!ctx->record) return lw_out_of_memory();
    ctx->record->file = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    return ctx->record->file < 0 ? cannot_record() : begin_file(ctx->record->file);
}

void lw_close_record(lw_context *ctx) {
    if (!ctx->record) return;
    if (ctx->record->file >= 0) close(ctx->record->file);
    lw_table_clear(&ctx->record->written, NULL, NULL);
    free(ctx->record);
}
