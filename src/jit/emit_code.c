/* Keys as unsigned numbers that have their order. A key's scalars fill words from the first on, and none straddles two.
 */
#include "jit/emit.h"

/* How far the words are filled. */
typedef struct {
    uint32_t word, bits;
} filling;

static uint32_t bits_of(lw_type scalar) { return 8 * (uint32_t)lw_size_of(scalar); }

static void fill(filling *filled, lw_type type) {
    const lw_type_info *info = lw_info(type);
    for (unsigned k = 0; k < info->field_count; k++)
        for (uint32_t item = 0; item < info->fields[k].length; item++) fill(filled, info->fields[k].type);
    if (lw_is_record(type)) return;
    if (filled->bits + bits_of(type) > 64) *filled = (filling){filled->word + 1, 0};
    filled->bits += bits_of(type);
}

static filling filling_of(lw_type key) {
    filling filled = {0, 0};
    fill(&filled, key);
    return filled;
}

uint32_t lw_code_words(lw_type key) { return filling_of(key).word + 1; }
uint32_t lw_code_bits(lw_type key) { return lw_code_words(key) > 1 ? 64 : filling_of(key).bits; }

bool lw_has_decoder(lw_type key) {
    const lw_type_info *info = lw_info(key);
    bool has_decoder = info->kind != LW_KIND_STRUCT && lw_code_words(key) == 1;
    for (unsigned k = 0; k < info->field_count; k++) has_decoder &= lw_has_decoder(info->fields[k].type);
    return has_decoder;
}

static const char *unsigned_name(lw_type scalar) {
    const size_t size = lw_size_of(scalar);
    return lw_info(size == 1 ? LW_U8 : size == 2 ? LW_U16 : size == 4 ? LW_U32 : LW_U64)->c_name;
}

/* Emits an expression that turns the scalar's `bits` into their code, or back. */
static void emit_recoding(lw_program *program, lw_type scalar, const char *direction) {
    const lw_type_info *info = lw_info(scalar);
    if (info->kind == LW_KIND_FLOAT)
        lw_emit(program, "lw_%s_%s(bits)", info->name, direction);
    else
        lw_emit(program, "(bits ^ (%s)%d << %u)", unsigned_name(scalar), info->kind == LW_KIND_SIGNED,
                bits_of(scalar) - 1);
}

static void emit_encoding(lw_program *program, lw_type type, const char *variable, filling *filled) {
    const lw_type_info *info = lw_info(type);
    for (const lw_field *field = info->fields; field < info->fields + info->field_count; field++) {
        for (uint32_t item = 0; item < field->length; item++) {
            const lw_name part = lw_new_name(program, "part"), part_type = lw_emit_type(program, field->type);
            lw_emit(program, "const %s %s = ((const %s *)&%s.%s)[%u];\n", part_type.text, part.text, part_type.text,
                    variable, field->name, item);
            emit_encoding(program, field->type, part.text, filled);
        }
    }
    if (lw_is_record(type)) return;
    fill(filled, type);
    lw_emit(program, "{ %s bits; lw_copy_bytes(&bits, &%s, sizeof bits); ", unsigned_name(type), variable);
    if (filled->bits > bits_of(type)) lw_emit(program, "words[%u] <<= %u; ", filled->word, bits_of(type));
    lw_emit(program, "words[%u] |= ", filled->word);
    emit_recoding(program, type, "code");
    lw_emit(program, "; }\n");
}

lw_name lw_emit_code(lw_program *program, lw_type key) {
    lw_emit_file(program, "jit/kernel/code.h");
    const lw_name type = lw_emit_type(program, key), name = lw_new_name(program, "code");
    const char *code = lw_info(lw_code_type(key))->c_name;
    lw_emit(program, "LW_DEVICE %s %s(%s key, lw_u32 word) {\n%s words[%u] = {0};\n", code, name.text, type.text, code,
            lw_code_words(key));
    emit_encoding(program, key, "key", &(filling){0, 0});
    for (uint32_t word = 1; word < lw_code_words(key); word++)
        lw_emit(program, "if (word == %u) return words[%u];\n", word, word);
    lw_emit(program, "return words[0];\n}\n");
    return name;
}

lw_name lw_emit_decoder(lw_program *program, lw_type key) {
    const lw_type_info *info = lw_info(key);
    const lw_name type = lw_emit_type(program, key);
    lw_name fields[LW_MAX_FIELDS];
    for (unsigned k = 0; k < info->field_count; k++) fields[k] = lw_emit_decoder(program, info->fields[k].type);

    lw_emit_file(program, "jit/kernel/code.h");
    const lw_name name = lw_new_name(program, "decode");
    lw_emit(program, "LW_DEVICE %s %s(%s code) {\n%s key;\n", type.text, name.text, lw_info(lw_code_type(key))->c_name,
            type.text);
    uint32_t later_bits = lw_code_bits(key);
    for (unsigned k = 0; k < info->field_count; k++) {
        later_bits -= lw_code_bits(info->fields[k].type);
        lw_emit(program, "key.%s = %s(code >> %u);\n", info->fields[k].name, fields[k].text, later_bits);
    }
    if (!lw_is_record(key)) {
        lw_emit(program, "%s bits = code; bits = ", unsigned_name(key));
        emit_recoding(program, key, "of_code");
        lw_emit(program, "; lw_copy_bytes(&key, &bits, sizeof bits);\n");
    }
    lw_emit(program, "return key;\n}\n");
    return name;
}

lw_name lw_emit_twin_test(lw_program *program, lw_type key) {
    const lw_type_info *info = lw_info(key);
    const lw_name type = lw_emit_type(program, key);
    lw_name fields[LW_MAX_FIELDS];
    for (unsigned k = 0; k < info->field_count; k++) fields[k] = lw_emit_twin_test(program, info->fields[k].type);

    lw_emit_file(program, "jit/kernel/code.h");
    const lw_name name = lw_new_name(program, "is_twin");
    lw_emit(program, "LW_DEVICE lw_bool %s(%s key) { ", name.text, type.text);
    if (info->kind == LW_KIND_FLOAT) {
        lw_emit(program, "%s bits; lw_copy_bytes(&bits, &key, sizeof bits); return lw_%s_is_twin(bits); }\n",
                unsigned_name(key), info->name);
        return name;
    }
    lw_emit(program, "return false");
    for (unsigned k = 0; k < info->field_count; k++)
        lw_emit(program, " | %s(key.%s)", fields[k].text, info->fields[k].name);
    lw_emit(program, "; }\n");
    return name;
}
