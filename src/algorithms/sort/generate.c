/* Writes the definitions that kernel/items.h builds on, and finds kernels that start with them. */
#include "algorithms/sort/job.h"

#include "jit/kernel_cache.h"
#include <string.h>

typedef struct {
    lw_program *program;
    const char *space, *move;
    unsigned next_column;
} column_walk;

/* A statement for each column, on the part of the item that the pointer `item` shows.  */
static void emit_moves(column_walk *walk, const lw_shape *guide) {
    lw_program *program = walk->program;
    if (guide->kind != LW_SHAPE_ZIP) {
        lw_emit(program, "%s(item, at.column_%u + i);\n", walk->move, walk->next_column++);
        return;
    }
    for (unsigned k = 0; k < guide->child_count; k++) {
        const lw_field *field = &lw_info(guide->type)->fields[k];
        const lw_name type = lw_emit_type(program, field->type);
        lw_emit(program, "{ %s %s *field = &item->%s; { %s %s *item = field;\n", walk->space, type.text, field->name,
                walk->space, type.text);
        emit_moves(walk, guide->children[k].shape);
        lw_emit(program, "} }\n");
    }
}

/* `name` is "key" or "value". */
static void define_cursor(lw_program *program, const lw_sorted_items *items, const char *name, const lw_shape *guide) {
    lw_emit(program, "typedef struct { lw_u32 store; lw_u64 first;");
    for (unsigned k = 0; k < items->column_count; k++)
        lw_emit(program, " LW_GLOBAL %s *column_%u;", lw_emit_type(program, items->columns[k].type).text, k);
    lw_emit(program, " } lw_%s_cursor;\n", name);
    lw_emit(program, "LW_DEVICE lw_%s_cursor lw_%ss_at(const lw_env *env, lw_u32 store, lw_u64 first) {\n", name, name);
    lw_emit(program, "const lw_%s_cursor at = {store, first", name);
    for (unsigned k = 0; k < items->column_count; k++) {
        const unsigned *words = items->columns[k].words;
        lw_emit(program, ", (LW_GLOBAL %s *)lw_column(env, store, %u, %u, %u, first * %zu)",
                lw_emit_type(program, items->columns[k].type).text, words[items->is_input_plain ? LW_INPUT : LW_HOME],
                words[LW_SPARE], words[LW_HOME], lw_size_of(items->columns[k].type));
    }
    lw_emit(program, "};\nreturn at;\n}\n#define LW_%s_COLUMNS(X, env, store)", *name == 'k' ? "KEY" : "VALUE");
    for (unsigned k = 0; k < items->column_count; k++)
        lw_emit(program, " X(lw_%ss_at(env, store, 0).column_%u)", name, k);
    static const char *const ways[][3] = {
        {"get", "", "LW_GET_"}, {"put", "", "LW_PUT_"}, {"stage", "LW_LOCAL", "LW_STAGE_"}};
    for (unsigned k = 0; k < sizeof ways / sizeof *ways; k++) {
        lw_emit(program, "\nLW_DEVICE void lw_%s_%s_columns(lw_%s_cursor at, lw_u64 i, %s lw_%s *item) {\n", ways[k][0],
                name, name, ways[k][1], name);
        emit_moves(&(column_walk){program, ways[k][1], ways[k][2], 0}, guide);
        lw_emit(program, "}\n");
    }
}

static void define_ends(lw_program *program, const lw_sort_job *job, lw_node input, lw_node output, lw_type type,
                        const char *name) {
    const bool is_key = *name == 'k';
    const lw_name read = lw_emit_reader(program, is_key ? "keys" : "values", input, LW_DIRECTLY);
    const lw_name write = lw_emit_writer(program, is_key ? "output" : "values_out", output, LW_DIRECTLY, &job->claims);
    const lw_name from_input = lw_emit_converter(program, input.shape->type, type),
                  to_output = lw_emit_converter(program, type, output.shape->type);
    lw_emit(program, "typedef %s lw_%s;\n", lw_emit_type(program, type).text, name);
    lw_emit(program, "LW_DEVICE lw_%s lw_read_%s(lw_env *env, lw_u64 i) { return %s(%s(env, (lw_i64)i, 0)); }\n", name,
            name, from_input.text, read.text);
    lw_emit(program,
            "LW_DEVICE void lw_write_%s(lw_env *env, lw_u64 i, lw_%s item) { %s(env, (lw_i64)i, 0, %s(item)); }\n",
            name, name, write.text, to_output.text);
}

static void define_order(lw_program *program, const lw_sort_job *job) {
    const lw_type key = job->keys.type;
    if (job->sorter == &lw_merge_sorter) {
        lw_emit(program, "#define LW_PRECEDES(env, a, b) %s(env, %s)\n",
                lw_emit_order(program, job->less, key, key).text, job->descending ? "b, a" : "a, b");
        return;
    }
    lw_emit_typedef(program, "lw_code", lw_code_type(key));
    lw_emit_alias(program, "LW_ENCODE", lw_emit_code(program, key));
    lw_emit_constants(program, &(lw_constant_macro){"CODE_BITS", lw_code_bits(key)}, 1);
    if (!lw_has_decoder(key)) return;
    lw_emit_alias(program, "LW_DECODE", lw_emit_decoder(program, key));
    lw_emit_alias(program, "LW_IS_TWIN", lw_emit_twin_test(program, key));
}

void lw_emit_sorted_items(lw_program *program, const lw_sort_job *job, uint32_t threads) {
    const lw_sorted_items *keys = &job->keys, *values = &job->values;
    const lw_constant_macro constants[] = {{"HAS_VALUES", values->type != 0},
                                           {"HAS_OFFSETS", job->offsets.shape != NULL},
                                           {"ROUNDS", job->rounds},
                                           {"IS_DESCENDING", job->descending},
                                           {"KEYS_ARE_PLAIN", keys->is_input_plain},
                                           {"VALUES_ARE_PLAIN", values->is_input_plain},
                                           {"KEYS_END_AT_HOME", keys->is_home_output},
                                           {"VALUES_END_AT_HOME", values->is_home_output}};
    lw_emit_strided(program, threads);

    lw_emit_constants(program, constants, sizeof constants / sizeof *constants);
    lw_emit_file(program, "algorithms/sort/kernel/column.h");
    define_ends(program, job, keys->input, keys->output, keys->type, "key");
    define_cursor(program, keys, "key", keys->input.shape);
    if (values->type) {
        define_ends(program, job, values->input, values->output, values->type, "value");
        define_cursor(program, values, "value", values->output.shape);
    }
    if (job->fetched.shape)
        define_ends(program, job, job->fetched, job->fetched_output, job->fetched_output.shape->type, "fetched");
    if (job->offsets.shape)
        lw_emit_alias(program, "LW_OFFSET", lw_emit_reader(program, "segments", job->offsets, LW_DIRECTLY));
    define_order(program, job);
    lw_emit_file(program, "algorithms/sort/kernel/items.h");
}

lw_status lw_find_sort_kernel(lw_sort_variant variant, const char *entry, void (*generate)(lw_program *, const void *),
                              lw_kernel **kernel) {
    const lw_sort_job *job = variant.job;
    const lw_call *call = job->call;
    const lw_node nodes[] = {job->keys.input, job->keys.output, job->values.input, job->values.output,
                             job->offsets,    job->less,        job->fetched,      job->fetched_output};
    enum { NODES = sizeof nodes / sizeof *nodes };
    struct {
        uintptr_t numbers[6], nodes[NODES][2];
        uint16_t buffer_words[1 + LW_MAX_REGIONS];
    } key = {.numbers = {(uintptr_t)generate, variant.traits, (uintptr_t)job->sorter, job->descending,
                         job->claims.owner_type, call->word_count}};
    for (unsigned k = 0; k < NODES; k++) key.nodes[k][0] = (uintptr_t)nodes[k].shape, key.nodes[k][1] = nodes[k].word;
    const size_t buffers_size = (1 + call->region_count) * sizeof *key.buffer_words;
    memcpy(key.buffer_words, call->buffer_words, buffers_size);
    const size_t key_size = sizeof key.numbers + sizeof key.nodes + buffers_size;
    return lw_find_kernel(call, &(lw_recipe){entry, &key, key_size, generate, &variant, true}, kernel);
}
