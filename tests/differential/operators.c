#include "operators.h"

/* Neither commutes. On integers, the first composes maps x * scale + shift, whose halves they hold, so that no item is
 * ever forgotten; on other fields it keeps the last that is not zero. The second keeps the first field of `a`, and adds
 * up other integers with a capture. */
enum { COMPOSITION = 'c', SALTED_SUM = 's' };

static bool is_integer(lw_type type) { return type >= LW_I8 && type <= LW_U64; }
static bool is_built_in(const folding *op) { return op->symbol != COMPOSITION && op->symbol != SALTED_SUM; }
static bool keeps_a(const folding *op, int column) {
    return op->symbol == SALTED_SUM &&
           (!is_integer(op->working.fields[column].type) || (!column && op->working.width > 1));
}

static const char *field_text(const folding *op, int column) {
    const field *f = &op->working.fields[column];
    const char *a = text("a%s", f->path), *b = text("b%s", f->path);
    if (keeps_a(op, column)) return a;
    if (op->symbol == SALTED_SUM) return text("salt + %s + %s", a, b);
    if (!is_integer(f->type)) return text("%s != 0 ? %s : %s", b, b, a);
    const int half = 4 * (int)f->size;
    const char *scale = text("((lw_u64)(lw_u%d)%s >> %d | 1)", 2 * half, b, half);
    return text("((lw_u64)%s >> %d | 1) * %s << %d | (((lw_u64)%s * %s + %s) & %#llxu)", a, half, scale, half, a, scale,
                b, (1ULL << half) - 1);
}

static cell combine_cells(const folding *op, int column, cell a, cell b) {
    const field *f = &op->working.fields[column];
    const unsigned half = 4 * (unsigned)f->size;
    const cell all = all_ones(f), scale = b >> half | 1;
    if (keeps_a(op, column)) return a;
    if (op->symbol == SALTED_SUM) return (op->salt + a + b) & all;
    if (!is_integer(f->type)) return number_in(f->type, b) != 0 ? b : a;
    return (((a >> half | 1) * scale << half) & all) | ((a * scale + b) & all >> half);
}

static lw_function custom_function(const folding *op) {
    const char *code = "{ lw_result r;";
    for (int f = 0; f < op->working.width; f++)
        code = text("%s r%s = %s;", code, op->working.fields[f].path, field_text(op, f));
    return LW_FN(text("%s return r; }", code), LW_AS(salt, op->salt));
}

bool beats(const layout *l, const cell *a, const cell *b, bool is_minimum) {
    for (int f = 0; f < l->width; f++) {
        const long double left = number_in(l->fields[f].type, a[f]), right = number_in(l->fields[f].type, b[f]);
        if (left != right && !(isnan(left) && isnan(right)))
            return is_minimum ? is_less(-left, -right) : is_less(left, right);
    }
    return false;
}

void combine(const folding *op, cell *a, const cell *b) {
    if (op->symbol == '<' || op->symbol == '>') {
        if (beats(&op->working, a, b, op->symbol == '<')) copy_row(&op->working, a, b);
        return;
    }
    for (int f = 0; f < op->working.width; f++) {
        if (is_built_in(op))
            op->built_ins[f].combine(&op->built_ins[f], &a[f], &b[f]);
        else
            a[f] = combine_cells(op, f, a[f], b[f]);
    }
}

/* That of a minimum or maximum must survive being stored. */
static cell identity_cell(const operation *own) {
    const operation stored = built_in(own->symbol, own->input, own->output, own->output);
    if (own->symbol == '<') return cell_of(own->accumulator, fminl(identity(own), identity(&stored)));
    return cell_of(own->accumulator, own->symbol == '>' ? fmaxl(identity(own), identity(&stored)) : identity(own));
}

static bool must_be_tame(const folding *op, int column) {
    return is_float(op->working.fields[column].type) && strchr("+-*", op->symbol);
}

/* Sums stay below 2^24, and products near 1. */
static void tame_column(const table *t, int column, bool is_product) {
    const lw_type type = t->layout->fields[column].type;
    const int sign = is_float(type) || is_signed(type) ? -1 : 1;
    const cell common[] = {cell_of(type, 1), cell_of(type, sign), cell_of(type, is_product),
                           cell_of(type, is_product ? sign : 2)};
    const long double rare[] = {2, 2, 0, INFINITY, -INFINITY, NAN};
    const uint64_t rare_kinds = is_float(type) && case_one_in(4) ? LENGTH(rare) : 2;
    for (size_t i = 0; i < t->count; i++) row_of(t, i)[column] = common[case_below(LENGTH(common))];
    for (uint64_t k = t->count ? case_below(4) : 0; k > 0; k--) {
        cell *row = row_of(t, case_below(t->count));
        row[column] = cell_of(type, rare[case_below(rare_kinds)]);
    }
}

static table draw_suitable(const folding *op, const layout *l, size_t count) {
    const table t = draw_items(l, count);
    for (int f = 0; f < l->width; f++) {
        const cell ones = all_ones(&l->fields[f]);
        const uint64_t odds = 1 + case_skewed(16);
        if (must_be_tame(op, f)) tame_column(&t, f, op->symbol == '*');
        if (must_be_tame(op, f) || !strchr("*&|", op->symbol) || is_float(l->fields[f].type)) continue;
        for (size_t i = 0; i < count; i++) {
            cell *bits = &row_of(&t, i)[f];
            const cell rare = case_one_in(odds) ? (cell)1 << case_below(8 * l->fields[f].size) & ones : 0;
            *bits = op->symbol == '*' ? *bits | 1 : op->symbol == '&' ? ones ^ rare : rare;
        }
    }
    return t;
}

view draw_operands(const folding *op, size_t count) {
    unsigned rules = 0;
    for (int f = 0; f < op->working.width; f++) rules |= must_be_tame(op, f) ? FIXED : 0;
    return draw_input("input", draw_suitable(op, op->input, count), rules);
}

static lw_type default_accumulator(const field *input, const field *output) {
    const bool loses = output->size < input->size || output->type == LW_BOOL;
    return loses ? input->type : output->type;
}

static void draw_types(folding *op) {
    op->input = draw_computed_layout();
    const layout *chosen = draw_converted(op->input);
    op->accumulator = shape_one_in(3) ? chosen->type : 0;
    op->output = draw_stored(op->accumulator ? chosen : op->input);
    op->working = op->accumulator ? *chosen : *op->output;
    for (int k = 0; k < op->working.width; k++) {
        field *f = &op->working.fields[k];
        f->type = widened(op->accumulator ? f->type : default_accumulator(&op->input->fields[k], f));
        f->size = lw_size_of(f->type);
        if (f->type != op->input->fields[k].type) allow_any_nan();
    }
    if (op->accumulator) describe(" accumulator=%s", chosen->name);
}

/* The value has the input's layout, so it takes numbers that every field of the accumulator holds too. */
static void draw_init(folding *op) {
    cell *row = draw_suitable(op, op->input, 1).cells;
    for (int f = 0; f < op->input->width; f++) {
        const lw_type from = op->input->fields[f].type, to = op->working.fields[f].type;
        if (!is_float(to) && compare_cells(from, row[f], to, converted(from, row[f], to))) row[f] = 1;
    }
    convert_row(op->input, row, &op->working, op->start);
    op->init = value_of(op->input, row);
}

const folding *draw_folding(unsigned needs) {
    folding *op = memset(temporary(sizeof *op), 0, sizeof *op);
    draw_types(op);
    bool has_floats = false;
    for (int f = 0; f < op->working.width; f++) has_floats |= is_float(op->working.fields[f].type);
    const char *symbols = has_floats ? "cccs+++*<>" : "ccccs+++*<>&|^";
    op->symbol = symbols[shape_below(strlen(symbols))];
    if (needs & MAY_SUBTRACT && shape_one_in(3)) op->symbol = '-';
    op->salt = case_bits();
    for (int f = 0; is_built_in(op) && f < op->working.width; f++)
        op->built_ins[f] =
            built_in(op->symbol, op->input->fields[f].type, op->working.fields[f].type, op->output->fields[f].type);
    op->function = is_built_in(op) ? op->built_ins->function : custom_function(op);
    describe(" function=%s", is_built_in(op)            ? text("%c", op->symbol)
                             : op->symbol == SALTED_SUM ? "salted sum"
                                                        : "composition");
    if (strchr("+-*", op->symbol)) allow_any_nan();

    const bool has_identity = is_built_in(op) && op->symbol != '-';
    op->has_init = draw_option("init", needs & NEEDS_START && !has_identity ? 1 : 3);
    op->has_start = op->has_init || has_identity;
    for (int f = 0; has_identity && f < op->working.width; f++) op->start[f] = identity_cell(&op->built_ins[f]);
    if (op->has_init) draw_init(op);
    return op;
}

void expect_totals(const folding *op, const table *input, const size_t *bounds, size_t count, const view *output) {
    for (size_t k = 0; k < count; k++) {
        cell total[MOST_FIELDS], next[MOST_FIELDS];
        copy_row(&op->working, total, op->start);
        for (size_t i = bounds[k]; i < bounds[k + 1]; i++) {
            const bool is_first = i == bounds[k] && !op->has_init;
            convert_row(op->input, row_of(input, i), &op->working, is_first ? total : next);
            if (!is_first) combine(op, total, next);
        }
        expect_row(output, k, &op->working, total);
    }
}
