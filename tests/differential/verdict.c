#include "verdict.h"

static const char *complaint;
static bool is_any_nan_right;

void begin_verdict(void) {
    complaint = NULL;
    is_any_nan_right = false;
}

void allow_any_nan(void) { is_any_nan_right = true; }

bool has_results(lw_status status) {
    const bool is_forbidden = has_forbidden_overlap();
    const bool is_refused = status == LW_ERROR_ARGUMENT && strstr(lw_last_error(), "overlaps");
    if (status != LW_OK && !(is_forbidden && is_refused)) complaint = text("%.2000s", lw_last_error());
    if (status == LW_OK && is_forbidden) complaint = "the overlap was not refused";
    if (download() != LW_OK) complaint = text("%.2000s", lw_last_error());
    return !complaint && !is_forbidden;
}

static char *model_of(const sink *s, size_t i) { return s->start + (s->places ? s->places[i] : i) * s->stride; }

static cell actual_cell(const char *model, const field *f) {
    cell bits = 0;
    memcpy(&bits, actual(model), f->size);
    return bits;
}

static bool will_do(cell got, lw_type from, cell wanted, lw_type type) {
    return got == wanted ||
           ((is_any_nan_right || from != type) && isnan(number_in(type, got)) && isnan(number_in(type, wanted)));
}

static void expect_cell(const view *output, size_t i, int column, lw_type from, cell bits) {
    const sink *s = &output->sinks[column];
    const field *f = &output->items.layout->fields[column];
    if (!s->start) return;
    char *model = model_of(s, i);
    const cell wanted = converted(from, bits, f->type);
    if (will_do(actual_cell(model, f), from, wanted, f->type))
        memcpy(model, actual(model), f->size + s->padding);
    else
        memcpy(model, &wanted, f->size);
}

void expect_row(const view *output, size_t i, const layout *l, const cell *row) {
    for (int f = 0; f < l->width; f++) expect_cell(output, i, f, l->fields[f].type, row[f]);
}

void expect_count(const view *output, size_t i, size_t number) { expect_cell(output, i, 0, LW_U64, number); }

bool holds_row(const view *output, size_t i, const layout *l, const cell *row) {
    for (int k = 0; k < l->width; k++) {
        const field *f = &output->items.layout->fields[k];
        const lw_type from = l->fields[k].type;
        if (output->sinks[k].start &&
            !will_do(actual_cell(model_of(&output->sinks[k], i), f), from, converted(from, row[k], f->type), f->type))
            return false;
    }
    return true;
}

const char *verdict(void) {
    const char *model = complaint ? NULL : first_difference();
    return model ? text("%s is 0x%02x, not 0x%02x", name_byte(model), *actual(model) & 255, *model & 255) : complaint;
}
